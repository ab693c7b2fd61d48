"""The online perceptron rule: for one pair at a time, W += rate (target - output) input^T.

`online_rule` is the rule as a textbook has it. The two learners take the very same steps, but a
block of B pairs at a time, which is far faster.

That is possible because the update for pair j changes the pre-activations of a later pair i by
rate (x_i . x_j) error_j. So a block needs only its pre-activations under the old weights and its
Gram matrix, each of which is one matrix product, and the weights are updated once at its end.
"""

from collections.abc import Iterable

import numpy as np

from perceptron_cli.core.activations import THRESHOLD, Activation, Function
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, flat, overlaps, to_patterns

# Larger blocks make fewer calls to NumPy, but their Gram matrices grow with the square.
BLOCK_SIZE = 32
# Entry (i, j) is 1 if pair j comes before pair i. The last pair precedes none, so has no column.
COMES_EARLIER = np.tri(BLOCK_SIZE, BLOCK_SIZE - 1, k=-1, dtype=np.float32)
# With more threshold units than this, mistakes are so frequent that a loop over the pairs is
# faster than fixed-point iteration.
MOST_FIXED_POINT_UNITS = 64
# Taken off the right class's score, so that a tie counts as a mistake.
TIE_HANDICAP = np.float32(1e-3)


def online_rule(
    weights: Array, pairs: Iterable[tuple[Array, Array]], activation: Activation, rate: float
) -> Array:
    """Return W (K, N) after a step for each pair of an input (N,) and its target (K,)."""
    for pattern, target in pairs:
        output = activation.function(weights @ pattern)
        weights = weights + rate * np.outer(target - output, pattern)
    return weights


def _block_errors(
    scores: Array, gram: Array, targets: Array, activation: Activation, rate: float
) -> Array:
    """Return target - output (B, K) for a block of pairs, just as if they came one at a time.

    scores: (B, K), the pre-activations W x / rate under the weights from before the block.
    gram: (B, B - 1), the dot products x_i . x_j with every pair j but the last.
    """
    if activation.binary and scores.shape[1] <= MOST_FIXED_POINT_UNITS:
        return _fixed_point_errors(scores, gram, targets, decide=np.sign)
    errors = np.empty_like(scores)
    for i in range(len(gram)):
        pre_activations = rate * (scores[i] + gram[i, :i] @ errors[:i])
        errors[i] = targets[i] - activation.function(pre_activations)
    return errors


def _multiclass_errors(scores: Array, gram: Array, targets: Array, one_hot: Array) -> Array:
    """Return `_block_errors` for the multiclass perceptron, where only the top score gives 1.

    A mistake therefore moves the right class's weights towards the input, and the winner's away.
    one_hot: (K, K), the output for each class that may win.
    """

    def winner_takes_all(current_scores: Array) -> Array:
        winners: Array = current_scores.argmax(axis=1)
        return one_hot.take(winners, axis=0)

    return _fixed_point_errors(scores - targets * TIE_HANDICAP, gram, targets, winner_takes_all)


def _fixed_point_errors(scores: Array, gram: Array, targets: Array, decide: Function) -> Array:
    """Guess all the discrete outputs of a block at once, and correct them until none changes.

    A pair depends only on earlier ones, so each round makes at least one more pair final. Mistakes
    are rare, so a few rounds are usually enough, and they beat a loop over the pairs.
    """
    count = len(gram)
    earlier_gram = gram * COMES_EARLIER[:count, : count - 1]
    outputs = decide(scores)
    for _ in range(count):
        errors: Array = targets - outputs
        corrected = decide(scores + earlier_gram.dot(errors[:-1]))
        # For arrays this small, comparing bytes is much faster than np.array_equal.
        if corrected.tobytes() == outputs.tobytes():
            break
        outputs = corrected
    return errors


class PairLearner:
    """The rule to the letter: from W = 0, with no bias. inputs X: (M, N). targets Z: (M, K).

    Every update adds a multiple of an input, so W = A^T X for some A (M, K). With M < N, this dual
    form is the smaller, so the learner keeps A and the Gram matrix X X^T in place of W.
    """

    def __init__(
        self,
        inputs: Array,
        targets: Array,
        activation: Activation = THRESHOLD,
        rate: float | None = None,
        start: Layer | None = None,
    ) -> None:
        count, width = flat(inputs).shape
        self.inputs = inputs
        self.targets = to_patterns(targets)
        self.activation = activation
        self.rate = rate or 1 / width
        self.gram = overlaps(inputs, inputs) if count < width else None
        unit_count = self.targets.shape[1]
        # The indices of the units that may still change.
        self.units = np.arange(unit_count)
        # A / rate in the dual form, and otherwise W^T / rate. Leaving the rate out keeps the sums
        # whole for whole-number inputs, so that a pre-activation of exactly 0 stays exact.
        self.update_sums = np.zeros((min(count, width), unit_count))
        if start is not None:
            self.update_sums += start.weights.T / self.rate

    def learn(self, order: Array | list[int]) -> Array:
        """Take a step for each pair in `order`, and return each one's largest absolute error."""
        order = np.asarray(order)
        update_sums = self.update_sums.take(self.units, axis=1)
        largest_errors = np.empty(len(order))
        unit_erred = np.zeros(len(self.units), bool)
        for start in range(0, len(order), BLOCK_SIZE):
            part = slice(start, start + BLOCK_SIZE)
            errors = self._learn_block(order[part], update_sums)
            largest_errors[part] = np.abs(errors).max(axis=1, initial=0)
            unit_erred |= errors.any(axis=0)
        self.update_sums[:, self.units] = update_sums

        # A threshold unit that got every pair right will never change again.
        if self.activation.binary and len(set(order.tolist())) == len(self.inputs):
            self.units = self.units[unit_erred]
        return largest_errors

    def _learn_block(self, rows: Array, update_sums: Array) -> Array:
        """Add these pairs' updates to `update_sums`, and return the errors of `self.units`."""
        targets = self.targets[rows].take(self.units, axis=1)
        if self.gram is None:
            block = to_patterns(self.inputs[rows])
            gram = block @ block[:-1].T
            errors = _block_errors(block @ update_sums, gram, targets, self.activation, self.rate)
            update_sums += block.T @ errors
            return errors

        gram_rows = self.gram[rows]
        gram = gram_rows[:, rows[:-1]]
        errors = _block_errors(gram_rows @ update_sums, gram, targets, self.activation, self.rate)
        # A pair may occur twice in a block, and `update_sums[rows] += errors` would count it once.
        for row, error in zip(rows, errors, strict=True):
            update_sums[row] += error
        return errors

    def layers(self) -> list[Layer]:
        """Return the output layer as it is now."""
        inputs = None if self.gram is None else self.inputs
        return [Layer(self.rate * self.update_sums.T, self.activation, inputs=inputs)]


class ExampleLearner:
    """The averaged perceptron: the rule with a bias, whose result is the mean W over all steps.

    labels: (M,), each example's class. targets: (C, K), the outputs wanted for each class.
    The bias is the weight of one more input, a constant.

    Threshold units learn as a multiclass perceptron, because one-versus-rest units could not learn
    a class that lies between two others.
    """

    def __init__(
        self,
        inputs: Centred,
        labels: Array,
        targets: Array,
        activation: Activation,
        *,
        rate: float,
        start: Layer | None = None,
    ) -> None:
        self.inputs = inputs
        self.labels = labels
        self.activation = activation
        self.rate = rate
        # The multiclass rule wants one-hot rows, where threshold targets have -1 and +1.
        self.targets = (targets > 0 if activation.binary else targets).astype(np.float32)
        # [W b] / rate, (K, F + 1).
        self.update_sums = np.zeros((targets.shape[1], inputs.width + 1), np.float32)
        # The sum of each update times the step at which it came. `layers` gets the mean from this.
        self.timed_update_sums = np.zeros_like(self.update_sums)
        self.steps = 0
        if start is not None:
            weights, bias = inputs.unfolded(start)
            self.update_sums += np.column_stack([weights, bias / inputs.constant]) / rate

    def learn(self, order: Array) -> Array:
        """Take a step for each example in `order`, and return each one's largest absolute error."""
        largest_errors = []
        for rows, chunk in self.inputs.chunks(order, constant=True):
            targets = self.targets[self.labels[rows]]
            errors = np.empty_like(targets)
            for start in range(0, len(rows), BLOCK_SIZE):
                part = slice(start, start + BLOCK_SIZE)
                errors[part] = self._learn_block(chunk[part], targets[part])
            largest_errors.append(np.abs(errors).max(axis=1))

            mistakes = np.flatnonzero(largest_errors[-1])
            times = (self.steps + mistakes).astype(np.float32)
            self.timed_update_sums += (errors[mistakes].T * times) @ chunk[mistakes]
            self.steps += len(rows)
        return np.concatenate(largest_errors)

    def _learn_block(self, block: Array, targets: Array) -> Array:
        """Update the weights for a block of inputs (B, F + 1), and return the errors (B, C)."""
        # On small matrices, `dot` has less overhead than `@`.
        scores = block.dot(self.update_sums.T)
        gram = block.dot(block[:-1].T)
        if self.activation.binary:
            errors = _multiclass_errors(scores, gram, targets, one_hot=self.targets)
        else:
            errors = _block_errors(scores, gram, targets, self.activation, self.rate)
        self.update_sums += errors.T.dot(block)
        return errors

    def extend_average(self) -> None:
        """Move the mean towards the last weights, as if as many clean steps again had followed."""
        self.steps *= 2

    def layers(self) -> list[Layer]:
        """Return the output layer, with averaged weights.

        An update u at step t is in the weights for T - t of the T steps. So their mean is
        sum(u) - sum(t u) / T, and there is no need to add up the weights at every step.
        """
        mean = self.rate * (self.update_sums - self.timed_update_sums / max(self.steps, 1))
        weights = mean[:, :-1]
        bias = mean[:, -1] * self.inputs.constant
        return [self.inputs.folded(weights, bias, self.activation)]

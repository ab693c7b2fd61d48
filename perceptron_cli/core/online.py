"""The online rule: for one pair at a time, W += rate (target - R) input^T.

`online_rule` is the rule as a textbook has it. The two learners take the very same steps, but a
block at a time, which is far faster.
"""

from collections.abc import Iterable

import numpy as np

from perceptron_cli.core.activations import THRESHOLD, Activation, Function
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, flat, overlaps, to_patterns

BLOCK = 32  # pairs whose fields come from one matrix product
EARLIER = np.tri(BLOCK, BLOCK - 1, k=-1, dtype=np.float32)
HANDICAP = np.float32(1e-3)  # of the right unit's field, so that it loses a tie


def online_rule(
    weights: Array, pairs: Iterable[tuple[Array, Array]], activation: Activation, rate: float
) -> Array:
    """Return W (K, N) after a step for each pair of an input (N,) and its target (K,)."""
    for pattern, target in pairs:
        output = activation.function(weights @ pattern)
        weights = weights + rate * np.outer(target - output, pattern)
    return weights


def block_errors(
    fields: Array, gram: Array, targets: Array, activation: Activation, rate: float
) -> Array:
    """Return target - R (B, K) for a block of pairs, just as if they came one at a time.

    `fields` (B, K) are W x / rate before the block. The update for pair j adds (x_i . x_j) error_j
    to the field of each later pair i. `gram` (B, B - 1) holds those overlaps.
    """
    if activation.binary and fields.shape[1] <= 64:
        return _settled_errors(fields, gram, targets, np.sign)
    errors = np.empty_like(fields)
    for i in range(len(gram)):
        errors[i] = targets[i] - activation.function(rate * (fields[i] + gram[i, :i] @ errors[:i]))
    return errors


def rival_errors(fields: Array, gram: Array, targets: Array, outputs: Array) -> Array:
    """Return `block_errors` for the rule of rivals, in which only the highest unit gives 1.

    So a mistake moves the right unit towards the input and its rival away. A tie is a mistake.
    `outputs` (K, K) has a row for each unit that may be the highest.
    """
    return _settled_errors(
        fields - targets * HANDICAP, gram, targets, lambda sums: outputs.take(sums.argmax(1), 0)
    )


def _settled_errors(fields: Array, gram: Array, targets: Array, decide: Function) -> Array:
    """Guess every output of a block at once, and correct the guess until it stands.

    Each round makes at least one more pair final. Mistakes are rare, so a few rounds are enough,
    and they beat a loop over the pairs.
    """
    earlier, outputs = gram * EARLIER[: len(gram), : len(gram) - 1], decide(fields)
    for _ in range(len(gram)):
        errors: Array = targets - outputs
        previous, outputs = outputs, decide(fields + earlier.dot(errors[:-1]))
        if outputs.tobytes() == previous.tobytes():
            break
    return errors


class PairLearner:
    """The rule to the letter: from W = 0, with no bias. inputs X: (M, N). targets Z: (M, K).

    Every update adds a multiple of an input, so W = A^T X. With M < N only A (M, K) is kept.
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
        self.inputs, self.targets, self.activation = inputs, to_patterns(targets), activation
        self.rate = rate or 1 / width
        self.gram = overlaps(inputs, inputs) if count < width else None
        # A or W^T, over the rate: with whole-number inputs, a field of exactly 0 then stays exact.
        self.sums = np.zeros((min(count, width), self.targets.shape[1]))
        self.units = np.arange(self.targets.shape[1])  # those that may still change
        if start is not None:
            self.sums += start.weights.T / self.rate

    def learn(self, order: Array | list[int]) -> Array:
        """Take a step for each pair in `order`, and return each one's largest error."""
        order, units = np.asarray(order), self.units
        sums, largest = self.sums.take(units, 1), np.empty(len(order))
        erred = np.zeros(len(units), bool)
        for start in range(0, len(order), BLOCK):
            rows = order[start : start + BLOCK]
            block = to_patterns(self.inputs[rows]) if self.gram is None else self.gram[rows]
            gram = block @ block[:-1].T if self.gram is None else block[:, rows[:-1]]
            targets = self.targets[rows].take(units, 1)
            errors = block_errors(block @ sums, gram, targets, self.activation, self.rate)
            if self.gram is None:
                sums += block.T @ errors
            else:
                for row, error in zip(rows, errors, strict=True):
                    sums[row] += error
            largest[start : start + BLOCK] = np.abs(errors).max(axis=1, initial=0)
            erred |= errors.any(axis=0)
        self.sums[:, units] = sums
        if self.activation.binary and len(set(order.tolist())) == len(self.inputs):
            self.units = units[erred]  # a unit that got every pair right is finished
        return largest

    def layers(self) -> list[Layer]:
        """Return the output units as they are now."""
        inputs = None if self.gram is None else self.inputs
        return [Layer(self.rate * self.sums.T, self.activation, inputs=inputs)]


class ExampleLearner:
    """The rule with a bias. Its result is the average of the weights over all steps.

    The bias is the weight of one more input, a constant. targets: (C, C), a row for each name.
    Threshold units learn as rivals: one unit against all the rest could not learn a middle name.
    """

    def __init__(
        self,
        inputs: Centred,
        labels: Array,
        targets: Array,
        activation: Activation,
        rate: float,
        start: Layer | None = None,
    ) -> None:
        self.inputs, self.labels, self.targets = inputs, labels, targets.astype(np.float32)
        self.activation, self.rate, self.own = activation, rate, (targets > 0).astype(np.float32)
        self.sums = np.zeros((len(targets), inputs.width + 1), np.float32)  # [W b] / rate
        self.timed_sums = np.zeros_like(self.sums)  # each update times the step it came at
        self.steps = 0
        if start is not None:
            weights, bias = inputs.unfolded(start)
            self.sums += np.column_stack([weights, bias / inputs.constant]) / rate

    def learn(self, order: Array) -> Array:
        """Take a step for each example in `order`, and return each one's largest error."""
        all_errors = []
        for rows, chunk in self.inputs.chunks(order, constant=True):
            targets = (self.own if self.activation.binary else self.targets)[self.labels[rows]]
            errors = np.empty_like(targets)
            for start in range(0, len(rows), BLOCK):
                part = slice(start, start + BLOCK)
                block = chunk[part]
                fields, gram = block.dot(self.sums.T), block.dot(block[:-1].T)
                if self.activation.binary:
                    errors[part] = rival_errors(fields, gram, targets[part], self.own)
                else:
                    errors[part] = block_errors(
                        fields, gram, targets[part], self.activation, self.rate
                    )
                self.sums += errors[part].T.dot(block)
            all_errors.append(np.abs(errors).max(axis=1))
            wrong = np.flatnonzero(all_errors[-1])
            times = (self.steps + wrong).astype(np.float32)
            self.timed_sums += (errors[wrong].T * times) @ chunk[wrong]
            self.steps += len(rows)
        return np.concatenate(all_errors)

    def extend_average(self) -> None:
        """Count as many steps again without an update, as if clean epochs had followed."""
        self.steps *= 2

    def layers(self) -> list[Layer]:
        """Return the output units, with averaged weights."""
        mean = self.rate * (self.sums - self.timed_sums / max(self.steps, 1))
        return [
            self.inputs.folded(mean[:, :-1], mean[:, -1] * self.inputs.constant, self.activation)
        ]

"""`train`: whole shuffled epochs, until everything is learned or there is a reason to stop."""

from collections.abc import Callable

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core import backprop
from perceptron_cli.core.activations import TANH, THRESHOLD
from perceptron_cli.core.lesson import Lesson, tolerance
from perceptron_cli.core.model import Ending, Model, Outcome, Settings
from perceptron_cli.core.network import Layer, feature_count, features
from perceptron_cli.core.online import ExampleLearner, PairLearner
from perceptron_cli.core.patterns import Array, blocks, to_patterns
from perceptron_cli.core.separability import separable
from perceptron_cli.core.standardised import Standardised
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener

Learner = PairLearner | ExampleLearner | backprop.Backprop

PROOF_WORK = 4 * 10**8  # M min(M, N)^2, over all units tried: about a second
FIRST_PROOF = 256  # the epoch at which a memory first looks for a proof, and then at each double


def train(
    lesson: Lesson,
    widths: tuple[int, ...],
    settings: Settings,
    start: Model | None,
    learned: Callable[[list[Layer]], bool],
    listener: Listener,
) -> tuple[list[Layer], Outcome]:
    """Return the trained layers and how it went. `learned` checks layers against the lesson."""
    count = len(lesson.inputs)
    planned = settings.steps or count * (settings.epochs or _default_epochs(lesson, bool(widths)))
    if widths:
        learner: Learner = _backprop(lesson, widths, settings, start, planned, listener)
        safe_rate = min(backprop.DEFAULT_RATE, learner.rate / 10)
    else:
        learner, safe_rate = _online(lesson, settings, start, listener)
    allowed = lesson.coding.scale * tolerance(lesson.targets, lesson.activation)
    wild = 1000 * (1 + float(np.abs(lesson.coded()).max()))
    provable = lesson.activation is THRESHOLD and not widths

    steps, curve = (start.outcome.steps, list(start.outcome.curve)) if start else (0, [])
    first, last = steps, steps + planned
    ending: Ending = "epoch_limit"
    while steps < last and ending == "epoch_limit":
        epoch, done = divmod(steps, count)
        order = np.random.default_rng([settings.seed, epoch]).permutation(count)[done:][
            : last - steps
        ]
        with np.errstate(all="ignore"):
            errors = learner.learn(order)
        if not errors.max() < wild:
            raise InputError(
                f"Learning diverges at a rate of {learner.rate:g}. --rate {safe_rate:.2g} is safe."
            )
        steps += len(order)
        curve.append(int((errors > allowed).sum()) + (curve.pop() if done and curve else 0))
        listener.progress("Learning", steps - first, planned)
        if len(order) == count and not curve[-1] and _settle(learner, learned):
            ending = "converged"
        elif provable and (steps == last or _time_for_proof(lesson, epoch + 1)):
            ending = "not_separable" if _shown_not_separable(lesson, learner) else ending
    return learner.layers(), Outcome(rate=learner.rate, steps=steps, ending=ending, curve=curve)


def _default_epochs(lesson: Lesson, layered: bool) -> int:
    count = len(lesson.inputs)
    if lesson.job == "examples":
        return min(300, max(20 if layered else 10, 200_000 // count))
    if lesson.activation is THRESHOLD and not layered:
        return max(100, 10**7 // count)
    return min(5000, max(100, 10**6 // count))


def _online(
    lesson: Lesson, settings: Settings, start: Model | None, listener: Listener
) -> tuple[Learner, float]:
    """Return the learner, and the safe rate 1 / max |x|^2. Linear units diverge at twice that."""
    units = start.network.output if start else None
    bounded = lesson.activation is THRESHOLD  # for these units, the rate only scales W
    if lesson.job == "pairs":
        inputs = features(lesson.hidden, lesson.inputs)
        rate = 1 / inputs[0].size
        parts = (to_patterns(inputs[part]) for part in blocks(len(inputs), inputs[0].size))
        safe = rate if bounded else 1 / (max(_largest_square(part) for part in parts) or 1)
        rate = settings.rate or (rate if rate < 2 * safe else safe)
        return PairLearner(inputs, lesson.coded(), lesson.activation, rate, units), safe
    rows = Standardised(lesson.hidden, lesson.inputs, listener)
    safe = 1 / rows.width
    if not bounded:
        chunks = rows.chunks(np.arange(len(lesson.inputs)))
        safe = 1 / (max(_largest_square(chunk) for _, chunk in chunks) + rows.width / 9)
    rate = settings.rate or safe
    return ExampleLearner(rows, lesson.labels, lesson.coded(), lesson.activation, rate, units), safe


def _largest_square(rows: Array) -> float:
    return float(np.einsum("ij,ij->i", rows, rows).max())


def _backprop(
    lesson: Lesson,
    widths: tuple[int, ...],
    settings: Settings,
    start: Model | None,
    planned: int,
    listener: Listener,
) -> backprop.Backprop:
    rows, targets = Standardised(lesson.hidden, lesson.inputs, listener), lesson.coded()
    sizes = np.array([rows.width, *widths, targets.shape[1]])
    limits.check(int(sizes[:-1] @ sizes[1:]), limits.DENSE_WEIGHTS, "weights for --hidden")
    if start is None:
        kind = TANH if lesson.job == "pairs" else backprop.hidden_activation(widths)
        rng = np.random.default_rng(settings.seed)
        layers = backprop.random_layers(sizes.tolist(), kind, lesson.activation, rng)
    else:
        saved = (*start.network.hidden, start.network.output)
        layers = [
            Layer(x.weights.copy(), x.activation, np.array(x.bias))
            for x in saved
            if isinstance(x, Layer)
        ]
        weights, bias = rows.unfolded(layers[0])
        layers[0] = Layer(weights, layers[0].activation, bias)
    # Few inputs and few units leave few weights, each of which has further to go.
    rate = settings.rate or backprop.DEFAULT_RATE * (5 if rows.width * widths[0] < 1000 else 1)
    return backprop.Backprop(rows, lambda at: targets[lesson.labels[at]], layers, rate, planned)


def _settle(learner: Learner, learned: Callable[[list[Layer]], bool]) -> bool:
    """After an epoch with no mistake, check the result. Averaged weights may have to catch up."""
    for _ in range(30):
        if learned(learner.layers()):
            return True
        if not isinstance(learner, ExampleLearner):
            break
        learner.rest()
    return False


def _time_for_proof(lesson: Lesson, epochs: int) -> bool:
    """A recogniser runs its epochs whatever the answer, because its average goes on improving."""
    return lesson.job == "pairs" and epochs >= FIRST_PROOF and epochs.bit_count() == 1


def _shown_not_separable(lesson: Lesson, learner: Learner) -> bool:
    """Look for a unit that no weights can satisfy. A proof on part of the data is a proof."""
    count, width = len(lesson.inputs), feature_count(lesson.hidden, lesson.inputs)
    if (
        count * min(count, width) * width > 10 * PROOF_WORK
        or count * min(count, width) ** 2 > PROOF_WORK
    ):
        count = PROOF_WORK // width**2
        if count < 3 * width:
            return False
    rows = np.random.default_rng(0).permutation(len(lesson.inputs))[:count]
    patterns = to_patterns(features(lesson.hidden, lesson.inputs[rows]))
    if lesson.job == "examples":
        patterns = np.hstack([patterns, np.ones((count, 1))])
    if patterns.shape[1] > count:
        patterns = np.transpose(
            np.linalg.qr(patterns.T, mode="r")
        )  # the same overlaps, in M dimensions
    targets = np.sign(lesson.coded())[lesson.labels[rows]]
    if isinstance(learner, PairLearner):
        targets = targets[:, learner.units]
    tries = min(64, max(1, PROOF_WORK // (count * patterns.shape[1] ** 2)))
    return any(separable(patterns, signs) is False for signs in targets.T[:tries])

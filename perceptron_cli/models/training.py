"""`train`: whole shuffled epochs, until everything is learned or there is a reason to stop."""

from collections.abc import Callable

import numpy as np

from perceptron_cli.core.activations import THRESHOLD
from perceptron_cli.core.learners import Learner, layered_learner, online_learner
from perceptron_cli.core.network import Layer, feature_count, features
from perceptron_cli.core.online import ExampleLearner, PairLearner
from perceptron_cli.core.patterns import to_patterns
from perceptron_cli.core.separability import separable
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener
from perceptron_cli.models.model import Ending, Model, Outcome, Settings
from perceptron_cli.models.targets import Lesson, tolerance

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
        learner, safe_rate = layered_learner(lesson, widths, settings, start, planned, listener)
    else:
        learner, safe_rate = online_learner(lesson, settings, start, listener)
    allowed = lesson.coding.scale * tolerance(lesson.targets, lesson.activation)
    risky = not widths and learner.rate > 2 * safe_rate
    wild = (10 if risky else 1000) * (1 + float(np.abs(lesson.coded()).max()))
    provable = lesson.activation is THRESHOLD and not widths

    steps, curve = (start.outcome.steps, list(start.outcome.curve)) if start else (0, [])
    first, last = steps, steps + planned
    ending: Ending = "epoch_limit"
    while steps < last and ending == "epoch_limit":
        epoch, done = divmod(steps, count)
        shuffled = np.random.default_rng([settings.seed, epoch]).permutation(count)
        order = shuffled[done : done + last - steps]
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
    side = min(count, width)
    if count * side * max(side, width / 10) > PROOF_WORK:
        count = PROOF_WORK // width**2
        if count < 3 * width:
            return False
    rows = np.random.default_rng(0).permutation(len(lesson.inputs))[:count]
    patterns = to_patterns(features(lesson.hidden, lesson.inputs[rows]))
    if lesson.job == "examples":
        patterns = np.hstack([patterns, np.ones((count, 1))])
    if patterns.shape[1] > count:  # keep the same overlaps, in M dimensions
        patterns = np.transpose(np.linalg.qr(patterns.T, mode="r"))
    targets = np.sign(lesson.coded())[lesson.labels[rows]]
    if isinstance(learner, PairLearner):
        targets = targets[:, learner.units]
    tries = min(64, max(1, PROOF_WORK // (count * patterns.shape[1] ** 2)))
    return any(separable(patterns, signs) is False for signs in targets.T[:tries])

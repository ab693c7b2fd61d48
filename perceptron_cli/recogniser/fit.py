"""From examples to a recogniser. Each step has a file of its own in this folder."""

from perceptron_cli.core.activations import SOFTMAX, Activation
from perceptron_cli.inputs.clashes import check_album
from perceptron_cli.inputs.dataset import Album, Dataset
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Settings
from perceptron_cli.recogniser.calibration import calibrate
from perceptron_cli.recogniser.candidates import candidates_for
from perceptron_cli.recogniser.linear import LinearFit, fit_linear
from perceptron_cli.recogniser.novelty_limits import (
    NO_NOVELTY_FIT,
    NoveltyFit,
    fit_novelty_detector,
)
from perceptron_cli.recogniser.people import fit_people_detector
from perceptron_cli.recogniser.recogniser import Recogniser
from perceptron_cli.recogniser.rules import OutputUnits
from perceptron_cli.recogniser.selection import FEW_GROUPS, select
from perceptron_cli.recogniser.suspects import find_suspects
from perceptron_cli.recogniser.task import Task


def fit_recogniser(
    examples: Dataset,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Recogniser:
    """Return a recogniser of the examples. Training goes on from `start` if there is one."""
    task = Task(examples, settings, listener)
    if isinstance(examples, Album):
        check_album(examples, listener)
    activation = activation or settings.default_activation(SOFTMAX)

    candidates = candidates_for(task, start)
    finalists = select(candidates, task)
    linear = fit_linear(finalists, task)
    best = linear.trial
    units = OutputUnits(best.features, activation, task).fit(linear, start)
    calibration = calibrate(units.held_out, activation, task)
    novelty = _fit_novelty(linear, task)

    outcome = units.outcome._replace(
        known_refused=novelty.known_refused, strangers_named=novelty.strangers_named
    )
    suspects = find_suspects(units.held_out, calibration, examples)
    if _is_too_small_to_test(task):
        outcome = outcome._replace(held_out=None)
        suspects = []

    data = examples.with_cards_like(best.candidate.encoding)
    return Recogniser(
        encoding=best.candidate.encoding,
        fixed=best.layer,
        network=units.network,
        coding=units.coding,
        targets=units.targets.with_cards(data.targets),
        names=data.names,
        counts=data.counts.tolist(),
        settings=settings,
        outcome=outcome,
        data=data,
        novelty_detector=novelty.detector,
        calibration=calibration,
        suspects=suspects,
    )


def _is_too_small_to_test(task: Task) -> bool:
    """In a table as small as a truth table, no row can be foretold from the others.

    A user who asks for --hold-out gets its figure all the same.
    """
    is_small_table = not task.has_pictures and len(task.labels) <= FEW_GROUPS
    return is_small_table and not task.settings.hold_out


def _fit_novelty(linear: LinearFit, task: Task) -> NoveltyFit:
    """Only a recogniser of people, or one from folders of pictures, says "unknown"."""
    if task.examples.faces and task.names_are_people:
        return fit_people_detector(linear, task.examples.faces)
    if isinstance(task.examples, Album):
        return fit_novelty_detector(linear, task)
    return NO_NOVELTY_FIT

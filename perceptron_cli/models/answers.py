"""From cues to names: run the network, score the names, repair, and decide what is unknown."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.activations import THRESHOLD
from perceptron_cli.core.network import features
from perceptron_cli.core.patterns import (
    Array,
    binarize,
    blocks,
    flat,
    overlaps,
    squared_lengths,
    to_patterns,
)
from perceptron_cli.errors import InputError
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.models.model import Model
from perceptron_cli.models.targets import name_targets, tolerance
from perceptron_cli.models.unknown import familiar
from perceptron_cli.repair.speckle import despeckled, speckled


class Response(NamedTuple):
    """One pass of P cues through the network."""

    outputs: Array  # (P, K), decoded into the units of the targets
    scores: Array  # (P, C): 1 for a stored cue's name, and near 0 for the others
    familiar: Array  # (P,)


class Answers(NamedTuple):
    """The verdicts on P cues."""

    cues: Array
    seen: Array  # what the network was given: the cues, after any repair
    outputs: Array
    scores: Array
    known: Array
    repaired: Array

    @property
    def best(self) -> Array:
        return np.asarray(self.scores.argmax(axis=1))


class _Signals(NamedTuple):
    """What P cues become on their way through the network."""

    fixed: Array  # the features that familiarity is judged on
    coefficients: Array
    fields: Array
    outputs: Array  # decoded


def _signals(model: Model, cues: Array) -> _Signals:
    hidden, output = model.network.hidden, model.network.output
    depth = model.familiarity.depth if model.familiarity else 0
    with np.errstate(all="ignore"):
        fixed = features(hidden[:depth], binarize(cues) if model.settings.binarize else cues)
        coefficients = output.coefficients(features(hidden[depth:], fixed))
        fields = output.fields_from(coefficients)
        outputs = model.coding.decode(output.activation.function(fields))
    if not np.isfinite(outputs).all():
        raise InputError("The network's output is not finite. Look for huge numbers in the input.")
    return _Signals(fixed, coefficients, fields, outputs)


def _scores(model: Model, signals: _Signals) -> Array:
    outputs = signals.outputs
    if model.name_units and model.network.output.activation is THRESHOLD:
        # Threshold units can tie, but their fields still rank the names.
        ranks: Array = (signals.fields / np.float64(model.spread) + 1) / 2
        return ranks if model.job == "examples" else np.asarray(outputs + 1e-9 * np.tanh(ranks))
    if model.name_units:
        return outputs
    if model.unmix is None:
        return signals.coefficients  # the exact rule mixes the targets in these shares
    assert model.targets is not None
    # Where the targets are not independent many mixes fit. Take that nearest to one target.
    nearest = nearest_targets(outputs, model.targets)
    scores = model.unmix.fields(outputs - to_patterns(model.targets[nearest]))
    scores[np.arange(len(scores)), nearest] += 1
    return scores


def respond(model: Model, cues: Array) -> Response:
    """Return R = g(W S) for each cue, and what it says of each name."""
    signals = _signals(model, cues)
    scores, known = _scores(model, signals), np.zeros(len(cues), bool)
    if model.familiarity:
        known = familiar(model.familiarity, signals.fixed, scores.argmax(axis=1))
    return Response(signals.outputs, scores, known)


def nearest_targets(outputs: Array, targets: Array) -> Array:
    """Return the index of the target that is closest to each output."""
    parts = (to_patterns(targets[part]) for part in blocks(len(targets), targets[0].size))
    squares = np.concatenate([squared_lengths(part) for part in parts])
    return np.asarray((squares - 2 * overlaps(outputs, targets)).argmin(axis=1))


def answer(
    model: Model,
    cues: Array,
    repair: bool = True,
    guess: bool = False,
    threshold: float | None = None,
) -> Iterator[Answers]:
    """Yield the answers for a batch of cues at a time."""
    repairs = repair and model.job == "pairs" and model.encoding.pictures
    for part in model.network.batches(len(cues), 2**17 if repairs else len(model.names)):
        outputs, scores, known = respond(model, cues[part])
        answers = Answers(cues[part], cues[part], outputs, scores, known, np.zeros_like(known))
        if repairs:
            answers = _with_repair(model, answers)
        elif repair and model.familiarity:
            answers = _without_speckle(model, answers)
        if threshold is not None:
            answers = answers._replace(known=answers.scores.max(axis=1) >= threshold)
        elif guess or model.encoding.source != "folder":
            answers = answers._replace(known=np.ones_like(known))
        yield answers


def _with_repair(model: Model, plain: Answers) -> Answers:
    """Repair the cues that are not copies of a stored picture, and ask the network again."""
    assert model.inputs is not None
    cues, stored = plain.cues, model.inputs[plain.best]
    if model.settings.binarize:
        cues, stored = binarize(cues), binarize(stored)
    copies = np.abs(flat(cues).astype(np.int16) - flat(stored)).max(axis=1) <= 2
    result = plain._replace(seen=plain.cues.copy(), known=plain.known | copies)
    if copies.all():
        return result
    from perceptron_cli.repair.matching import Repairer

    repairer = Repairer(model.inputs)
    repairs = {row: repairer.repair(plain.cues[row]) for row in np.flatnonzero(~copies)}
    again = respond(model, np.array([fix.picture for fix in repairs.values()]))
    for (row, fix), outputs, scores in zip(repairs.items(), *again[:2], strict=True):
        # Repair makes any cue look stored, so a doubtful one counts only as much as its lead.
        if fix.explained:
            result.known[row] = _same_answer(model, int(scores.argmax()), fix.stored)
        elif result.known[row] or (scores := scores * fix.lead).max() <= plain.scores[row].max():
            continue
        result.seen[row], result.repaired[row] = fix.picture, fix.changed
        result.outputs[row], result.scores[row] = outputs, scores
    return result


def _without_speckle(model: Model, plain: Answers) -> Answers:
    """Give a recogniser's unknown cues a second chance, if they are speckled."""
    rows = np.flatnonzero(~plain.known)
    rows = rows[speckled(plain.cues[rows])]
    if not len(rows):
        return plain
    result = plain._replace(seen=plain.cues.copy())
    result.seen[rows], result.repaired[rows] = despeckled(plain.cues[rows]), True
    result.outputs[rows], result.scores[rows], result.known[rows] = respond(
        model, result.seen[rows]
    )
    return result


def _same_answer(model: Model, name: int, other: int) -> bool:
    if model.targets is None:
        return name == other
    return np.array_equal(model.targets[name], model.targets[other])


def come_back(model: Model, inputs: Array, labels: Array, listener: Listener = SILENT) -> Array:
    """Mark the pairs that come back within one grey level, or the examples named rightly."""
    good = np.empty(len(inputs), bool)
    targets = name_targets(len(model.names)) if model.targets is None else model.targets
    allowed = tolerance(targets, model.network.output.activation)
    for part in model.network.batches(len(inputs)):
        signals = _signals(model, inputs[part])
        if model.job == "examples":
            good[part] = _scores(model, signals).argmax(axis=1) == labels[part]
        else:
            errors = signals.outputs - to_patterns(targets[labels[part]])
            good[part] = np.abs(errors).max(axis=1) <= allowed
        listener.progress("Checking", part.stop, len(inputs))
    return good

"""From a dataset to a model. `store` and `train` share everything here but the rule."""

from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core import storing
from perceptron_cli.core.activations import LINEAR, SOFTMAX, THRESHOLD, Activation
from perceptron_cli.core.exact import unmixing
from perceptron_cli.core.network import Hidden, Layer, Network, feature_count, features
from perceptron_cli.core.patterns import Array, binarize, first_copies
from perceptron_cli.core.ridge import sample_rows, solve_ridge
from perceptron_cli.errors import InputError
from perceptron_cli.hidden.choice import Request, candidates, choose, parse_request
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.models.answers import come_back
from perceptron_cli.models.model import Dataset, Familiarity, Model, Outcome, Settings
from perceptron_cli.models.targets import Lesson, name_targets, reachable, target_coding
from perceptron_cli.models.unknown import calibrate

PROBE_EXAMPLES = 1500  # about this many are left out in turn


class Solution(NamedTuple):
    """The fixed layer, and linear units for the names if they had to be solved for."""

    hidden: Hidden
    scorer: Layer | None = None
    familiarity: Familiarity | None = None
    outcome: Outcome = Outcome()


def fit(
    data: Dataset,
    settings: Settings,
    activation: Activation | None = None,
    start: Model | None = None,
    listener: Listener = SILENT,
) -> Model:
    """Return a model of the data. Training goes on from `start` if there is one."""
    trains = settings.rule == "online"
    request, widths = _request(data, settings)
    activation = activation or _default_activation(data, trains, bool(widths))
    inputs, labels, targets = _prepared(data, settings, activation, listener)
    if start:
        _check_resumable(start, data._replace(targets=targets))
    wanted = name_targets(len(data.names)) if targets is None or data.job == "examples" else targets
    coding = start.coding if start else target_coding(wanted, activation)

    if start:
        options = [() if widths else start.network.hidden]
    else:
        options = candidates(request, inputs, settings.seed)
    # Ridge regression is the exact rule for examples. It also picks layers and sets "unknown".
    solves = data.job == "examples" and settings.rule == "exact"
    refuses = data.encoding.source == "folder" and (data.job == "examples" or request.filters > 0)
    if solves or refuses or (request.auto and not start):
        solution = _solve(options, inputs, labels, settings, listener)
    else:
        solution = Solution(options[0])
    lesson = Lesson(data.job, inputs, labels, wanted, solution.hidden, activation, coding)
    keeps_inputs = data.job == "pairs" or (data.encoding.source == "folder" and not trains)

    def model_with(layers: list[Layer], outcome: Outcome) -> Model:
        return Model(
            job=data.job,
            encoding=data.encoding,
            names=data.names,
            counts=np.bincount(data.labels).tolist(),
            settings=settings,
            outcome=outcome,
            network=Network(layers[-1], (*solution.hidden, *layers[:-1])),
            coding=coding,
            inputs=data.inputs if keeps_inputs else None,
            targets=targets,
            familiarity=solution.familiarity if refuses else None,
        )

    def learned(layers: list[Layer]) -> bool:
        return bool(come_back(model_with(layers, Outcome()), data.inputs, data.labels).all())

    if trains:
        from perceptron_cli.models.training import train

        model = model_with(*train(lesson, widths, settings, start, learned, listener))
    elif data.job == "pairs":
        model = model_with([storing.store_pairs(lesson, settings)], Outcome(settings.ridge))
    elif solves and solution.scorer:
        model = model_with([storing.aimed(solution.scorer, lesson)], solution.outcome)
    else:
        model = model_with([storing.aimed(storing.hebb_examples(lesson), lesson)], Outcome())
    return _with_scoring(model, inputs)


def _request(data: Dataset, settings: Settings) -> tuple[Request, tuple[int, ...]]:
    """Split --hidden into the fixed layer and the widths of the layers that learn."""
    request = parse_request(settings.hidden or ("none" if settings.rule == "online" else "auto"))
    if data.job == "pairs":
        request = request._replace(auto=False)
    if settings.rule == "online":
        return request._replace(widths=()), request.widths
    return request, ()


def _check_resumable(start: Model, data: Dataset) -> None:
    if start.settings.rule != "online":
        raise InputError("--resume goes on from `train`, and this model was made by `store`.")
    if (start.job, list(start.names)) != (data.job, list(data.names)):
        raise InputError("--resume needs the same names as the model has.")
    same_pairs = all(
        np.array_equal(np.asarray(old), np.asarray(new))
        for old, new in ((start.inputs, data.inputs), (start.targets, data.targets))
    )
    if data.job == "pairs" and not same_pairs:
        raise InputError("--resume needs the same pairs as the memory has. Train anew for others.")


def _default_activation(data: Dataset, trains: bool, layered: bool) -> Activation:
    if not trains:
        return LINEAR
    return SOFTMAX if layered and data.job == "examples" else THRESHOLD


def _prepared(
    data: Dataset, settings: Settings, activation: Activation, listener: Listener
) -> tuple[Array, Array, Array | None]:
    """Return the inputs, labels and targets as the rule will see them."""
    inputs, labels, targets = data.inputs, data.labels, data.targets
    if data.job == "examples" and data.encoding.source == "folder":
        # A copy of a picture would vouch for it when it is left out.
        distinct = np.unique(first_copies(inputs) * len(data.names) + labels, return_index=True)[1]
        inputs, labels = inputs[np.sort(distinct)], labels[np.sort(distinct)]
    if settings.binarize:
        if not data.encoding.pictures:
            raise InputError("--binarize is for pictures, and these inputs are numbers.")
        inputs, targets = binarize(inputs), None if targets is None else binarize(targets)
    if data.job == "pairs" and targets is not None:
        targets = reachable(targets, activation, listener)
    return inputs, labels, targets


def _solve(
    options: list[Hidden], inputs: Array, labels: Array, settings: Settings, listener: Listener
) -> Solution:
    """Choose a fixed layer and a ridge, solve for the names, and see how left-out examples fare."""
    rng = np.random.default_rng([settings.seed, 1])
    for hidden in options:
        side = min(len(inputs), feature_count(hidden, inputs))
        limits.check(side, limits.UNITS, "inputs to each unit for so many examples", "Try --size.")
    hidden, ridge, known = choose(options, inputs, labels, rng)
    ridge = ridge if settings.ridge is None else settings.ridge
    rows, counts = sample_rows(labels, PROBE_EXAMPLES, rng), np.bincount(labels)
    source = (hidden, inputs) if known is None else ((), known)
    scorer, probe = solve_ridge(*source, labels, ridge, rows, listener)
    right = (probe.left_out().argmax(axis=1) == probe.labels)[counts[probe.labels] > 1]
    outcome = Outcome(ridge, float(right.mean()) if len(right) else None, len(right))
    return Solution(hidden, scorer, calibrate(len(hidden), scorer, probe, counts), outcome)


def _with_scoring(model: Model, inputs: Array) -> Model:
    """Add what is needed to turn this network's outputs into scores."""
    output = model.network.output
    if model.name_units and output.activation is THRESHOLD:
        fields = output.fields(features(model.network.hidden, inputs[:: len(inputs) // 500 + 1]))
        return model._replace(spread=float(np.abs(fields.max(axis=1)).mean()) or 1.0)
    if model.name_units or (model.settings.rule == "exact" and output.targets is not None):
        return model
    assert model.targets is not None
    return model._replace(unmix=unmixing(model.targets))

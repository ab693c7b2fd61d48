"""From examples to a recogniser, by formula or by learning."""

import numpy as np

from perceptron_cli.core.activations import SOFTMAX, Activation, Coding
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.patterns import first_copies
from perceptron_cli.core.ridge import nearest_mean
from perceptron_cli.listener import Listener
from perceptron_cli.models.dataset import Album, Dataset
from perceptron_cli.models.held_out import solve_names
from perceptron_cli.models.model import Model
from perceptron_cli.models.recogniser import Recogniser
from perceptron_cli.models.repeats import note_clashes
from perceptron_cli.models.settings import Outcome, Settings
from perceptron_cli.models.targets import NameUnits


def fit_recogniser(
    examples: Dataset,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Model:
    """Return a recogniser of the examples. Training goes on from `start` if there is one."""
    request, album = settings.request(), isinstance(examples, Album)
    activation = activation or settings.default_activation(SOFTMAX)
    inputs, labels = examples.encoding.encode(examples.values), examples.labels
    if album:
        note_clashes(examples, listener)
        # A copy of a picture would vouch for it when it is left out.
        copies = first_copies(examples.values) * len(examples.names) + labels
        distinct = np.sort(np.unique(copies, return_index=True)[1])
        inputs, labels = inputs[distinct], labels[distinct]

    layers = [start.fixed] if start else request.candidates(inputs, settings.seed)
    fixed, features, solution = layers[0], layers[0].features(inputs), None
    # Ridge regression is the exact rule for examples. It also picks layers and sets "unknown".
    if settings.rule == "exact" or album or len(layers) > 1:
        solution = solve_names(layers, inputs, labels, settings, listener)
        fixed, features = solution.fixed, solution.features
    targets = NameUnits(len(examples.names), examples.targets)
    coding, counts = targets.coding(activation), np.bincount(examples.labels).tolist()
    familiarity = solution.familiarity if solution and album else None

    def recogniser(network: Network, outcome: Outcome) -> Recogniser:
        parts = examples.encoding, fixed, network, coding, targets
        return Recogniser(*parts, examples.names, counts, settings, outcome, familiarity, examples)

    if settings.learns:
        from perceptron_cli.models.training import ExampleTraining

        training = ExampleTraining(features, labels, targets, activation, settings, listener)
        network, outcome = training.run(start, examples, recogniser)
    elif solution and settings.rule == "exact":
        network, outcome = _activated(solution.scorer, activation, coding), solution.outcome
    else:
        network, outcome = _activated(nearest_mean(features, labels), activation, coding), Outcome()
    if activation.binary:
        fields = network.signals(features.sample(500)).fields
        targets.spread = float(np.abs(fields.max(axis=1)).mean()) or 1.0
    return recogniser(network, outcome)


def _activated(scorer: Layer, activation: Activation, coding: Coding) -> Network:
    """Turn linear units that give 0 and 1 into units with this activation that do."""
    low, high = activation.field_for(coding.encode(np.array([0.0, 1.0]))).tolist()
    assert scorer.bias is not None
    return Network(
        Layer(scorer.weights * (high - low), activation, scorer.bias * (high - low) + low)
    )

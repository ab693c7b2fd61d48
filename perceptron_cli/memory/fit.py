"""From pairs to a memory, by formula or by learning."""

from dataclasses import replace

import numpy as np

from perceptron_cli.core.activations import THRESHOLD, Activation
from perceptron_cli.core.exact import exact_rule, hebb_rule, unmixing
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.patterns import Array, binarize, to_patterns
from perceptron_cli.core.pixels import grey, is_colour
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.clashes import check_pairs
from perceptron_cli.inputs.dataset import Pairs
from perceptron_cli.inputs.distinctions import loses_distinctions
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.faces import FaceLayer
from perceptron_cli.layers.kinds import LayerSpec
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.listener import Listener
from perceptron_cli.memory.face_memory import FaceMemory
from perceptron_cli.memory.memory import Memory
from perceptron_cli.memory.picture_memory import PictureMemory
from perceptron_cli.model.model import Model
from perceptron_cli.model.outcome import Outcome
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import NameUnits, PatternUnits, Targets


def fit_memory(
    pairs: Pairs,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Memory:
    """Return a memory of the pairs. Training goes on from `start` if there is one."""
    if settings.balance or settings.hold_out:
        raise InputError(
            "--balance and --hold-out need examples, and these are pairs: one input for each name."
        )
    activation = activation or settings.default_activation(THRESHOLD)
    encoding = start.encoding if start else _choose_encoding(pairs, settings, listener)
    pairs = replace(pairs, encoding=encoding, originals=None).with_cards_like(encoding)
    check_pairs(pairs, listener)
    targets: Targets = NameUnits(len(pairs.names))
    if pairs.targets is not None:
        targets = PatternUnits(_reachable(pairs.targets, activation, listener))
        pairs = replace(pairs, targets=targets.wanted)

    inputs = encoding.encode(pairs.values)
    fixed = start.fixed if start else _build_layer(inputs, settings)
    fixed.prepare(listener)
    features = fixed.features(inputs)
    if settings.learns:
        from perceptron_cli.memory.training import PairTraining
        from perceptron_cli.model.training import TrainingSet

        if start:
            _check_same_pairs(start, pairs)
        rows = _rows_to_learn(features, targets, activation, settings)
        data = TrainingSet(features, pairs.labels, rows, targets)
        network, record = PairTraining(data, activation, settings, listener).run(start)
        outcome = Outcome(training=record)
    else:
        network = Network(_by_formula(features, targets, activation, settings, listener))
        outcome = Outcome(ridge=settings.ridge)

    # Only the exact rule's factors give each pair's share of an output directly.
    has_shares = settings.rule == "exact" and network.output.targets is not None
    if pairs.targets is not None and not has_shares:
        targets = PatternUnits(pairs.targets, unmixing(pairs.targets))
    return _memory_type(pairs)(
        encoding=encoding,
        fixed=fixed,
        network=network,
        coding=targets.coding(activation),
        targets=targets,
        names=pairs.names,
        counts=[1] * len(pairs.names),
        settings=settings,
        outcome=outcome,
        data=pairs,
    )


def _memory_type(pairs: Pairs) -> type[Memory]:
    if pairs.faces:
        return FaceMemory
    return PictureMemory if isinstance(pairs.encoding, Pictures) else Memory


def _choose_encoding(pairs: Pairs, settings: Settings, listener: Listener) -> Encoding:
    """The textbook's network is grey, unless only colour tells some of the pictures apart."""
    stored, pictures = pairs.encoding, pairs.values
    if not isinstance(stored, Pictures):
        return stored
    if settings.colour is not None:
        colour = settings.colour
    elif stored.binarize or not is_colour(pictures):
        colour = False
    elif loses_distinctions(grey(pictures), pictures, pairs.labels):
        listener.note("Only colour tells some of the pictures apart, so they are stored in colour.")
        colour = True
    else:
        colour = settings.hidden_option.asks_for(PretrainedLayer)
    return stored.variant(stored.size, colour=colour)


def _build_layer(inputs: Array, settings: Settings) -> FixedLayer:
    """The textbook's network has no hidden layer, so a memory gets one only if the user asks."""
    layer = settings.hidden_option.fixed
    if layer is None or layer.kind is FaceLayer:  # Only the second look uses the faces layer.
        layer = LayerSpec(NoLayer)
    layer.check_takes(inputs.shape[1:])
    return layer.kind.build(inputs, layer.argument, settings.seed)


def _reachable(targets: Array, activation: Activation, listener: Listener) -> Array:
    """Return cards or numbers that units with this activation can give."""
    if activation.sums_to_one:
        raise InputError(
            "Softmax outputs add up to 1, so they suit names but not cards or numbers. "
            "Leave out TARGETS, or choose another --activation."
        )
    if not activation.binary:
        return targets
    are_cards = targets.dtype == np.uint8
    low, high = (0, 255) if are_cards else (targets.min(), targets.max())
    if ((targets == low) | (targets == high)).all():
        return targets
    if are_cards:
        listener.note("Threshold units give only +1 or -1, so the cards are now black and white.")
        return binarize(targets)
    listener.note("Threshold units give only +1 or -1: targets above 0 are now +1, the rest -1.")
    return np.where(targets > 0, 1.0, -1.0)


def _by_formula(
    features: Features,
    targets: Targets,
    activation: Activation,
    settings: Settings,
    listener: Listener,
) -> Layer:
    """Return units whose weighted sums aim at the values that g turns into the targets."""
    coding = targets.coding(activation)
    sums = targets.wanted  # Where g changes nothing, cards stay in their compact grey levels.
    if not coding.is_identity or activation.inverse:
        sums = activation.field_for(coding.encode(to_patterns(targets.wanted)))
    if settings.rule == "hebb":
        return hebb_rule(features.all(), sums, activation)
    return exact_rule(features.all(), sums, activation, settings.ridge or 0.0, listener)


def _rows_to_learn(
    features: Features, targets: Targets, activation: Activation, settings: Settings
) -> Array:
    """Leave out a pair such as 00 -> 00, which one layer of threshold units always gets right.

    Its sums are 0 for any weights, so no unit fires. Learning would take that for a mistake.
    """
    rows = np.arange(len(features))
    coding = targets.coding(activation)
    gives_low_at_zero = targets.are_numbers and activation.binary and not coding.is_identity
    if not gives_low_at_zero or settings.hidden_option.learned_widths:
        return rows
    needs_learning = features.all().any(axis=1) | (coding.encode(targets.wanted) > 0).any(axis=1)
    return rows[needs_learning] if needs_learning.any() else rows


def _check_same_pairs(start: Model, pairs: Pairs) -> None:
    """The saved weights are coefficients of the stored inputs, so they fit no other pairs."""
    old = start.saved_data
    assert old is not None
    same_inputs = np.array_equal(old.inputs(start.encoding), pairs.inputs(start.encoding))
    same_targets = np.array_equal(np.asarray(old.targets), np.asarray(pairs.targets))
    if not (same_inputs and same_targets):
        raise InputError("--resume needs the same pairs as the memory has. Train anew for others.")

"""From pairs to a memory, by formula or by learning."""

import math
from dataclasses import replace

import numpy as np

from perceptron_cli.core.activations import THRESHOLD, Activation
from perceptron_cli.core.exact import exact_rule, hebb_rule, overlap_matrix, unmixing
from perceptron_cli.core.network import Network
from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.core.pixels import grey
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Dataset, Pairs
from perceptron_cli.inputs.encodings import Pictures
from perceptron_cli.inputs.repeats import refuse_clashes
from perceptron_cli.layers.kinds import NO_LAYER
from perceptron_cli.listener import Listener
from perceptron_cli.memory.memory import Memory
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Outcome, Settings
from perceptron_cli.model.targets import NameUnits, PatternUnits, Targets, reachable

LOST_IN_GREY = 0.02  # of an eigenvalue of Q
MOST_COMPARED = 1000


def fit_memory(
    pairs: Pairs,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Model:
    """Return a memory of the pairs. Training goes on from `start` if there is one."""
    if settings.balance or settings.hold_out:
        raise InputError(
            "--balance and --hold-out need examples, and these are pairs: one input for each name."
        )
    if isinstance(pairs.encoding, Pictures) and not start:
        pairs = replace(
            pairs, encoding=_grey_or_colour(pairs.encoding, pairs.values, settings, listener)
        )
    pairs = pairs.with_encoded_cards()
    refuse_clashes(pairs, listener)
    activation = activation or settings.default_activation(THRESHOLD)
    targets: Targets = NameUnits(len(pairs.names))
    if pairs.targets is not None:
        wanted = reachable(pairs.targets, activation, listener)
        pairs = replace(pairs, targets=wanted)
        targets = PatternUnits(wanted, unmixing(wanted) if settings.learns else None)
    inputs, request = pairs.encoding.encode(pairs.values), settings.request()
    request = NO_LAYER if request.option == "auto" else request
    fixed = start.fixed if start else request.candidates(inputs, settings.seed)[0]
    fixed.prepare(listener)
    features = fixed.features(inputs)
    coding, counts = targets.coding(activation), [1] * len(pairs.names)

    def memory(network: Network, outcome: Outcome) -> Memory:
        parts = pairs.encoding, fixed, network, coding, targets
        return Memory(*parts, pairs.names, counts, settings, outcome, None, pairs)

    if settings.learns:
        from perceptron_cli.model.training import PairTraining

        if start and start.kept and not _same_pairs(start.kept, pairs):
            raise InputError(
                "--resume needs the same pairs as the memory has. Train anew for others."
            )
        parts = features, pairs.labels, pairs.labels, targets, activation
        return memory(*PairTraining(*parts, settings, listener).run(start))
    aims = targets.wanted
    if coding != (1, 0) or activation.inverse:
        aims = activation.field_for(coding.encode(to_patterns(aims)))
    if settings.rule == "hebb":
        output, shares_at_hand = hebb_rule(features.all(), aims, activation), False
    else:
        output = exact_rule(features.all(), aims, activation, settings.ridge or 0.0, listener)
        shares_at_hand = output.targets is not None
    if pairs.targets is not None and not shares_at_hand:
        targets = PatternUnits(pairs.targets, unmixing(pairs.targets))
    return memory(Network(output), Outcome(settings.ridge))


def _grey_or_colour(
    encoding: Pictures, pictures: Array, settings: Settings, listener: Listener
) -> Pictures:
    """The textbook's network is grey, unless pictures that are independent are not so in grey."""
    colour = settings.colour
    if colour is None and pictures.ndim == 4 and not encoding.binarize:
        step = math.isqrt(pictures[0].size // 12_000) + 1
        some = np.ascontiguousarray(pictures[:MOST_COMPARED, ::step, ::step])
        in_grey, in_colour = (np.linalg.eigvalsh(overlap_matrix(x)) for x in (grey(some), some))
        if colour := bool((in_grey + 1e-6 < LOST_IN_GREY * in_colour).any()):
            listener.note(
                "Only colour tells some of the pictures apart, so they are stored in colour."
            )
        colour = colour or settings.request().pretrained
    return encoding.in_shape(*(*encoding.shape[:2], 3)[: 2 + bool(colour)])


def _same_pairs(old: Dataset, new: Dataset) -> bool:
    before, now = map(old.encoding.encode, (old.values, new.values))
    return np.array_equal(before, now) and np.array_equal(
        np.asarray(old.targets), np.asarray(new.targets)
    )

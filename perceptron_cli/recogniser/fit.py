"""From examples to a recogniser, by formula or by learning."""

import numpy as np

from perceptron_cli.core.activations import SOFTMAX, Activation
from perceptron_cli.core.patterns import Array, first_copies
from perceptron_cli.inputs.dataset import Album, Dataset
from perceptron_cli.inputs.groups import Groups
from perceptron_cli.inputs.repeats import note_clashes
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import NameUnits
from perceptron_cli.recogniser.candidates import chosen, inputs_of, is_open
from perceptron_cli.recogniser.recogniser import Recogniser
from perceptron_cli.recogniser.rules import Rules
from perceptron_cli.recogniser.solving import PROBE_EXAMPLES, Choice, Solution, choose


def fit_recogniser(
    examples: Dataset,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Model:
    """Return a recogniser of the examples. Training goes on from `start` if there is one."""
    activation = activation or settings.default_activation(SOFTMAX)
    album = isinstance(examples, Album)
    rows: Array | slice = slice(None)
    groups = Groups(
        examples.encoding.encode_kept(examples.values)
        if examples.values.ndim == 2
        else examples.values,
        examples.labels,
        examples.ids,
    )
    if album:
        firsts = first_copies(examples.values)
        note_clashes(examples, firsts, listener)
        rows, groups = _without_copies(groups, firsts)
    examples, choice = _choice(examples, rows, groups, settings, start, listener)
    fixed, features, examples = choice.layer, choice.features, examples.with_encoded_cards()
    # Ridge regression is the exact rule for examples, and it also sets "unknown".
    solves = settings.rule == "exact"
    solution = Solution(choice, groups, settings, listener) if solves or album else None

    rules = Rules(
        features, groups, activation, settings, NameUnits(len(examples.names), examples.targets)
    )
    if solution and solves:
        network, outcome, left_out = rules.by_ridge(solution)
    elif settings.learns:
        network, outcome, left_out = rules.by_learning(start, listener)
    else:
        network, outcome, left_out = rules.by_means()
    familiarity = None
    if solution and album:
        familiarity, refused, named = solution.familiarity()
        outcome = outcome._replace(known_refused=refused, strangers_named=named)
    encoding = examples.embedding.encoding if examples.embedding else examples.encoding
    parts = encoding, fixed, network, rules.coding, rules.scoring(network)
    counts = np.bincount(examples.labels).tolist()
    return Recogniser(
        *parts,
        examples.names,
        counts,
        settings,
        outcome,
        familiarity,
        examples,
        rules.calibrated(left_out),
    )


def _choice(
    examples: Dataset,
    rows: Array | slice,
    groups: Groups,
    settings: Settings,
    start: Model | None,
    listener: Listener,
) -> tuple[Dataset, Choice]:
    """Choose the encoding, the layer and the ridge, but try nothing where nothing is open."""
    request = settings.request()
    needs_ridge = settings.rule == "exact" or isinstance(examples, Album)
    if not start and (needs_ridge or request.option != "none" or is_open(examples, settings)):
        return chosen(examples, rows, groups, settings, listener)
    inputs = inputs_of(examples, rows, groups)
    fixed = start.fixed if start else request.candidates(inputs, settings.seed)[0]
    if needs_ridge:
        return examples, choose([fixed], inputs, groups, settings)
    return examples, Choice(fixed, 0, inputs, fixed.features(inputs), 0, 0)


def _without_copies(groups: Groups, firsts: Array) -> tuple[Array, Groups]:
    """Keep one of a picture's copies. In a large album, only exact ones are looked for."""
    inputs, labels = groups.inputs, groups.labels
    small = len(labels) <= PROBE_EXAMPLES
    copies = groups.of(np.arange(len(labels))) if small else firsts * len(labels) + labels
    rows = np.sort(np.unique(copies, return_index=True)[1])
    return rows, Groups(inputs[rows], labels[rows], np.arange(len(rows)) if small else None)

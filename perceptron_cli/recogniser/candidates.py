"""Choose how a recogniser sees its examples: as marks, grey or colour, and through what layer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.marks import are_marks, are_solid
from perceptron_cli.core.patterns import Array, squared_distances, squared_lengths, to_patterns
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, grey
from perceptron_cli.core.ridge import one_hot
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encodings import Marks, Pictures
from perceptron_cli.inputs.groups import Groups, ranks
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.layers.pretrained import SIDE, PretrainedLayer
from perceptron_cli.layers.weights import NoWeights
from perceptron_cli.listener import Listener
from perceptron_cli.model.settings import Settings
from perceptron_cli.recogniser.solving import TRIAL_EXAMPLES, Choice, choose

MARKS_SLACK = 0.02  # marks are centred unless that costs more mistakes than this, beyond luck
FIRM_RIDGE = 1.5  # times the variance of the pretrained features
FALLS_SHORT = 0.05  # the share of mistakes at which the pretrained layer is tried
ALIKE = 0.1  # of their contrast, and of their former distance: two names so near are confused


def is_open(data: Dataset, settings: Settings) -> bool:
    """Say whether the examples could be seen in another form than the one they were read in."""
    return data.values.ndim > 2 and (
        data.values.ndim == 4 or bool(settings.colour) or are_marks(data.values)
    )


def inputs_of(data: Dataset, rows: Array | slice, groups: Groups) -> Array:
    """Return the inputs for these rows. A table's were already encoded to find its groups."""
    return groups.inputs if data.values.ndim == 2 else data.encoding.encode_kept(data.values[rows])


def forms(data: Dataset, settings: Settings) -> Iterator[Dataset]:
    """Yield the examples in each encoding worth trying, the one that asks least of a cue first."""
    plain = data.encoding
    if type(plain) is not Pictures or data.embedding:
        yield data
        return
    height, width = plain.shape[:2]
    colour = _may_use_colour(data, settings)
    if not settings.colour:
        if are_marks(data.values) and not settings.request().pretrained:
            marks = Marks(plain.shape, plain.span, plain.binarize).from_table(plain.heading)
            batches = data.reread(data.sources, marks) if data.reread else [data.values]
            values = np.concatenate([marks.kept(batch) for batch in batches])
            things = data.values.ndim == 4 and are_solid(values)  # their colour may matter later
            if not things and not _confuses(values, data.values, data.labels):
                yield replace(data, encoding=marks, values=values)
        if not (colour and _confuses(grey(data.values), data.values, data.labels)):
            yield replace(data, encoding=plain.in_shape(height, width))
    if colour:
        yield replace(data, encoding=plain.in_shape(height, width, 3))


def chosen(
    data: Dataset, rows: Array | slice, groups: Groups, settings: Settings, listener: Listener
) -> tuple[Dataset, Choice]:
    """Return the examples in the best form, and the best layer and ridge for these `rows` of it."""
    request = settings.request()
    if data.embedding or request.pretrained:
        layer = data.embedding.layer if data.embedding else request.candidates(data.values, 0)[0]
        return _pretrained(data, layer, rows, groups, settings, listener)
    trials: list[tuple[Dataset, Choice]] = []
    for form in forms(data, settings):
        inputs = inputs_of(form, rows, groups)
        trials.append(
            (form, choose(request.candidates(inputs, settings.seed), inputs, groups, settings))
        )
        if not trials[-1][1].mistakes:
            break
    form, choice = min(trials, key=lambda trial: (trial[1].mistakes > 0, trial[1].loss))
    luck = min(0.25, 2 / min(len(inputs), TRIAL_EXAMPLES[0])) + choice.mistakes / 4
    if (
        isinstance(trials[0][0].encoding, Marks)
        and trials[0][1].mistakes <= choice.mistakes + luck + MARKS_SLACK
    ):
        return trials[0]
    if (
        request.option == "auto"
        and choice.mistakes > FALLS_SHORT
        and data.reread
        and _are_photos(data.values)
    ):
        try:
            other = _pretrained(data, PretrainedLayer(None), rows, groups, settings, listener)
            return other if other[1].loss < choice.loss else (form, choice)
        except NoWeights as error:
            listener.note(
                f"{error} Going on with the built-in layers, which name photos less well."
            )
    return form, choice


def _pretrained(
    data: Dataset,
    layer: FixedLayer,
    rows: Array | slice,
    groups: Groups,
    settings: Settings,
    listener: Listener,
) -> tuple[Dataset, Choice]:
    assert isinstance(data.encoding, Pictures)
    colour = _may_use_colour(data, settings)
    if not data.embedding:
        data = data.embedded(
            layer, data.encoding.in_shape(*(SIDE, SIDE, 3)[: 2 + colour]), listener
        )
    assert data.embedding is not None
    features = data.embedding.features[rows]
    choice = choose([NoLayer(features.shape[1:])], features, groups, settings)
    # Its features are made for telling things apart, and do best under a firm ridge.
    return data, choice._replace(
        ridge=max(choice.ridge, FIRM_RIDGE * float(features.var(axis=0).mean())),
        layer=layer,
        inputs=data.values[rows],
        features=Features.of(features),
    )


def _may_use_colour(data: Dataset, settings: Settings) -> bool:
    assert isinstance(data.encoding, Pictures)
    has_colour = data.values.ndim == 4 and not data.encoding.binarize
    return has_colour if settings.colour is None else settings.colour


def _are_photos(pictures: Array) -> bool:
    """Photos are in colour, are larger than icons, and have few areas of one flat colour."""
    if pictures.ndim < 4 or pictures.shape[1] * pictures.shape[2] < 0.9 * RECOGNISER_PIXELS:
        return False
    some = pictures[:: len(pictures) // 50 + 1]
    return bool((some[:, 1:] == some[:, :-1]).all(axis=3).mean() < 0.3)


def _confuses(simpler: Array, pictures: Array, labels: Array) -> bool:
    """Say whether two names would look the same on average that did not before.

    Left-out examples cannot show that where a name has only one.
    """
    rows = np.flatnonzero(ranks(labels, np.arange(len(labels))) < 20)
    rows = rows[labels[rows] < 500]
    shares = one_hot(labels[rows], labels[rows].max() + 1)

    def apart(some: Array) -> Array:
        means = (shares / shares.sum(axis=0)).T @ to_patterns(some[rows], np.float32)
        contrasts = squared_lengths(means - means.mean(axis=1, keepdims=True))
        return np.asarray(squared_distances(means, means) / (contrasts[:, None] + contrasts + 1e-3))

    return bool((apart(simpler) + 1e-4 < ALIKE * np.minimum(apart(pictures), 0.5)).any())

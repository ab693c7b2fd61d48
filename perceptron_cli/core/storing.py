"""`store`: output units by formula."""

import numpy as np

from perceptron_cli.core.activations import LINEAR, linear
from perceptron_cli.core.exact import exact_rule, hebb_rule
from perceptron_cli.core.network import Layer, feature_count, features
from perceptron_cli.core.patterns import Array, blocks, squared_lengths, to_patterns
from perceptron_cli.core.ridge import one_hot
from perceptron_cli.models.model import Settings
from perceptron_cli.models.targets import Lesson


def store_pairs(lesson: Lesson, settings: Settings) -> Layer:
    """Return the units of a memory, by the exact rule or the Hebb rule."""
    inputs = features(lesson.hidden, lesson.inputs)
    aims = lesson.targets
    if lesson.coding != (1, 0) or lesson.activation.inverse is not linear:
        aims = lesson.activation.inverse(lesson.coded())
    if settings.rule == "hebb":
        return hebb_rule(inputs, aims, lesson.activation)
    return exact_rule(inputs, aims, lesson.activation, settings.ridge or 0.0)


def hebb_examples(lesson: Lesson) -> Layer:
    """Return linear units that name the nearest mean.

    That is the Hebb rule, averaged over each name's examples, with a bias of -|w|^2 / 2 for each.
    """
    inputs, labels, counts = lesson.inputs, lesson.labels, np.bincount(lesson.labels)
    width = feature_count(lesson.hidden, inputs)
    means = np.zeros((len(counts), width))
    for part in blocks(len(inputs), max(means.shape)):
        block = to_patterns(features(lesson.hidden, inputs[part]), np.float32)
        means += (one_hot(labels[part], len(counts)) / counts).T @ block
    centre = means.mean(axis=0)
    means -= centre
    sizes = squared_lengths(means)
    scale = float(sizes.mean()) or 1.0
    return Layer(means / scale, LINEAR, 0.5 - (means @ centre + sizes / 2) / scale)


def aimed(scorer: Layer, lesson: Lesson) -> Layer:
    """Turn linear units that give 0 and 1 into units with the lesson's activation that do."""
    if lesson.activation is LINEAR:
        return scorer
    ends: Array = lesson.activation.inverse(lesson.coding.encode(np.array([0.0, 1.0])))
    low, high = ends.tolist()
    assert scorer.bias is not None
    return Layer(scorer.weights * (high - low), lesson.activation, scorer.bias * (high - low) + low)

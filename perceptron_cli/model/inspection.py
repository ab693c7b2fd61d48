"""What `inspect` looks at: how full a model is, what is alike in it, and its weights."""

import math
from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.exact import overlap_matrix
from perceptron_cli.core.patterns import Array
from perceptron_cli.model.model import Model

MOST_OVERLAPS = 3000  # inputs; of more, an even sample is taken


def capacity(model: Model) -> int:
    """Return how many inputs the output units can hold."""
    output = model.network.output
    learned_signs = output.activation.binary and model.settings.learns
    return (output.shape[1] + (output.bias is not None)) * (1 + learned_signs)


def stored_overlaps(model: Model) -> tuple[Array | None, list[str]]:
    """Return Q and the name of each of its rows, if the model keeps its inputs."""
    if (data := model.kept) is None:
        return None, []
    step = (len(data.values) - 1) // MOST_OVERLAPS + 1
    overlap = overlap_matrix(data.encoding.encode_kept(data.values[::step]))
    return overlap, [model.names[label] for label in data.labels[::step]]


def most_alike(overlap: Array, names: Sequence[str], most: int) -> list[tuple[str, str, float]]:
    """Return the pairs of different names whose inputs have the highest cosine."""
    sizes, labels = np.sqrt(np.maximum(overlap.diagonal(), 1e-300)), np.array(names)
    cosines = overlap / sizes / sizes[:, None]
    pairs: list[tuple[str, str, float]] = []
    cosines[labels[:, None] == labels] = -np.inf
    while len(pairs) < most and cosines.max() > -np.inf:
        i, j = sorted(divmod(int(cosines.argmax()), len(names)))
        pairs.append((names[i], names[j], float(cosines[i, j])))
        both = (labels == names[i]) | (labels == names[j])
        cosines[np.ix_(both, both)] = -np.inf
    return pairs


def input_effects(model: Model, weights: Array, most: int) -> Array:
    """Carry weights on hidden units back to the first inputs: the change from -1 to +1, halved."""
    width = math.prod(model.encoding.shape)
    steps = np.eye(min(most, width), width)
    up, down = (model.network.last_inputs(model.fixed.run(step)) for step in (steps, -steps))
    return np.asarray(weights @ (up - down).T / 2)

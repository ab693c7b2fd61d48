"""What `inspect` looks at: how full a model is, what is alike in it, and its weights."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.activations import THRESHOLD
from perceptron_cli.core.exact import overlap_matrix
from perceptron_cli.core.network import Layer, features
from perceptron_cli.core.patterns import Array, binarize, mixed
from perceptron_cli.hidden.patches import GRID, SIDE, PatchLayer
from perceptron_cli.models.model import Model

MOST_OVERLAPS = 3000  # inputs; of more, an even sample is taken


def fullness(model: Model) -> tuple[int, int]:
    """Return how many inputs the model was given, and how many its output units can hold."""
    output = model.network.output
    learned_signs = output.activation is THRESHOLD and model.settings.rule == "online"
    return sum(model.counts), (output.shape[1] + (output.bias is not None)) * (1 + learned_signs)


def stored_overlaps(model: Model) -> tuple[Array | None, list[str]]:
    """Return Q and the name of each of its rows, if the model keeps its inputs."""
    if model.inputs is None:
        return None, []
    step = (len(model.inputs) - 1) // MOST_OVERLAPS + 1
    inputs, labels = model.inputs[::step], model.labels
    overlap = overlap_matrix(binarize(inputs) if model.settings.binarize else inputs)
    return overlap, [model.names[label] for label in labels[::step]]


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


def name_weights(model: Model, most: int) -> Array:
    """Return, for the first names, the weights from the last layer's inputs to their scores."""
    output = model.network.output
    if model.name_units:
        shares = np.eye(min(most, len(model.names)), len(model.names))
    elif model.unmix is None:
        return output._replace(weights=output.weights[:most], targets=None).dense()
    else:
        shares = model.unmix._replace(weights=model.unmix.weights[:most]).dense()
    if output.targets is not None:
        shares = Layer(np.eye(len(output.targets)), inputs=output.targets).fields(shares)
    weights = shares @ output.weights
    return weights if output.inputs is None else mixed(weights, output.inputs)


def input_effects(model: Model, weights: Array, most: int) -> Array:
    """Carry weights on hidden units back to the first inputs: the change from -1 to +1, halved."""
    (width,) = model.encoding.shape
    steps, hidden = np.eye(min(most, width), width), model.network.hidden
    return np.asarray(weights @ (features(hidden, steps) - features(hidden, -steps)).T / 2)


def patch_mosaics(layer: PatchLayer, weights: Array) -> Array:
    """Return a picture for each row of weights: in each grid cell, the patch that it favours."""
    signed = weights.reshape(len(weights), 2, len(layer.filters), GRID, GRID)
    filters = layer.filters.reshape(-1, SIDE, SIDE)
    mosaics = np.einsum("cfij,fyx->ciyjx", signed[:, 0] - signed[:, 1], filters)
    return np.asarray(mosaics.reshape(len(weights), GRID * SIDE, GRID * SIDE))

"""What `inspect` looks at: how full a model is, what is alike in it, and its weights."""

import math
from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.exact import overlap_matrix
from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.encoding import Numbers
from perceptron_cli.model.model import Model

MOST_OVERLAPS = 3000  # Of more inputs than this, an even sample is compared.
MOST_INPUTS = 1000  # The effect of each takes two passes through the network.
LONGEST_PRINTED_SIDE = 16  # of W. This takes in a picture of 4 by 4, or a letter of 3 by 5.


def capacity(model: Model) -> int:
    """Return how many inputs the output units can hold: N, or 2 N for learned threshold units."""
    output = model.network.output
    weights_per_unit = output.shape[1] if output.bias is None else output.shape[1] + 1
    if output.activation.binary and model.settings.learns:
        return 2 * weights_per_unit
    return weights_per_unit


def has_printable_weights(model: Model) -> bool:
    """Say whether the model is one small matrix W, from vectors as given to vectors."""
    is_one_matrix = model.job == "pairs" and model.hidden == "none" and model.targets.are_numbers
    return is_one_matrix and max(model.network.output.shape) <= LONGEST_PRINTED_SIDE


def input_titles(model: Model) -> list[str]:
    """Return a title for each input. A memory's inputs are its table's columns, if it had one."""
    heading = model.encoding.heading
    if heading and isinstance(model.encoding, Numbers):
        return [column.name for column in heading.columns]
    return model.encoding.input_names()


def stored_overlaps(model: Model) -> tuple[Array | None, list[str]]:
    """Return Q and the name of each of its rows, if the model's file holds its inputs."""
    data = model.saved_data
    if data is None:
        return None, []
    # A pretrained layer's features say what the model finds alike, and its pixels do not.
    if model.finds_faces and data.faces:
        inputs = data.faces.features
    elif model.fixed.match_distance():
        inputs = data.features(model.encoding, model.fixed).all()
    else:
        inputs = data.inputs(model.encoding)
    step = math.ceil(len(inputs) / MOST_OVERLAPS)
    return overlap_matrix(inputs[::step]), [model.names[label] for label in data.labels[::step]]


def most_alike(overlap: Array, names: Sequence[str], most: int) -> list[tuple[str, str, float]]:
    """Return the pairs of different names whose inputs have the highest cosine."""
    lengths = np.sqrt(np.maximum(overlap.diagonal(), 1e-300))
    cosines = overlap / lengths / lengths[:, None]
    row_names = np.array(names)
    cosines[row_names[:, None] == row_names] = -np.inf
    pairs: list[tuple[str, str, float]] = []
    while len(pairs) < most and cosines.max() > -np.inf:
        first, second = sorted(divmod(int(cosines.argmax()), len(names)))
        pairs.append((names[first], names[second], float(cosines[first, second])))
        of_either = (row_names == names[first]) | (row_names == names[second])
        cosines[np.ix_(of_either, of_either)] = -np.inf
    return pairs


def input_effects(model: Model, weights: Array) -> Array:
    """Carry weights on hidden units back to the first `MOST_INPUTS` inputs.

    An input's effect is half the change in the score when it goes from -1 to +1, with the others 0.
    """
    width = math.prod(model.encoding.shape)
    unit_inputs = np.eye(min(MOST_INPUTS, width), width)
    raised = model.network.last_inputs(model.fixed.run(unit_inputs))
    lowered = model.network.last_inputs(model.fixed.run(-unit_inputs))
    return np.asarray(weights @ (raised - lowered).T / 2)

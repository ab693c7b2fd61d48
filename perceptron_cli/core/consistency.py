"""Check that the parts of a model, as read from a file, fit each other."""

import math
from collections.abc import Iterable
from typing import get_args

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.activations import BUILT_IN
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array
from perceptron_cli.hidden.patches import SIDE, PatchLayer
from perceptron_cli.models.model import Encoding, Ending, Job, Model


def check_model(model: Model) -> None:
    """Raise ValueError, naming the part, if the model could not be run or shown."""
    _check_record(model)
    _check_encoding(model.encoding)
    names, encoding = len(model.names), model.encoding

    widths = [math.prod(encoding.shape)]
    for layer in model.network.hidden:
        if isinstance(layer, PatchLayer):
            _need(encoding.pictures and len(widths) == 1, "patch layer")
            _check_array(layer.filters, (len(layer.filters), SIDE * SIDE), "filters")
        else:
            _check_layer(layer, widths[-1])
            _need(layer.activation.name in BUILT_IN, "hidden layer")
        widths.append(layer.shape[0])
    _check_layer(model.network.output, widths[-1])
    units = model.network.output.shape[0]

    if model.inputs is not None or model.job == "pairs":
        shape = (sum(model.counts), *encoding.shape)
        _check_array(model.inputs, shape, "inputs", grey=encoding.pictures)
    if model.targets is not None:
        cards = model.targets.ndim == 3
        _check_array(model.targets, (names, *model.targets.shape[1 : 2 + cards]), "targets", cards)
    if model.name_units:
        _need(units == names, "output units")
    else:
        _need(model.targets is not None and units == model.targets[0].size, "output units")
        if model.unmix:
            _check_layer(model.unmix, units)
        mix = model.unmix.shape[0] if model.unmix else len(model.network.output.weights)
        _need(mix == names, "scores")
    if bounds := model.familiarity:
        _need(type(bounds.depth) is int and bounds.depth in range(len(widths)), "familiarity")
        _need(_finite([bounds.threshold, bounds.reach], 1e30), "familiarity")
        _check_layer(bounds.scorer, widths[bounds.depth])
        _need(bounds.scorer.shape[0] == names, "familiarity")
        _check_array(bounds.centres, (names, widths[bounds.depth]), "centres")


def _check_record(model: Model) -> None:
    settings, outcome, counts = model.settings, model.outcome, model.counts
    _need(model.job in get_args(Job), "job")
    _need(_all(model.names, str) and len(model.names) > 0, "names")
    _need(_all(counts, int) and len(counts) == len(model.names) and min(counts) > 0, "counts")
    _need(_finite(model.coding) and model.coding.scale > 0 and model.spread > 0, "coding")
    _need(settings.rule in ("exact", "hebb", "online") and type(settings.seed) is int, "settings")
    _need(isinstance(settings.hidden, str | None), "settings")
    optional = (settings.ridge, settings.rate, outcome.ridge, outcome.rate, outcome.held_out)
    _need(_finite(value for value in optional if value is not None), "settings")
    _need(outcome.ending in (None, *get_args(Ending)) and _all(outcome.curve, int), "outcome")
    _need(_all([outcome.steps, outcome.held_out_examples], int), "outcome")


def _check_encoding(encoding: Encoding) -> None:
    shape, (black, white) = encoding.shape, encoding.span
    _need(encoding.source in ("folder", "array", "table"), "encoding")
    _need(_all(shape, int) and len(shape) in (1, 2) and min(shape) > 0, "shape")
    _need(not encoding.pictures or math.prod(shape) <= limits.WORKING_PIXELS, "shape")
    _need(_finite([black, white]) and black < white, "span")
    if encoding.mean is not None or encoding.source == "table":
        _check_array(encoding.mean, shape, "mean")
        _check_array(encoding.scale, shape, "scale")
    if encoding.source == "table":
        assert encoding.label is not None, "it has no label column"
        width = encoding.width
        _need(encoding.decimal in (None, ".", ","), "decimal mark")
        _need(_all(encoding.header, str) and _all([width], int), "header")
        for column in (*encoding.columns, encoding.label):
            _need(_all([column.name], str) and _all(column.values or [], str), "columns")
            _need(column.position in range(min(len(encoding.header) or width, width)), "columns")
        inputs = sum(column.inputs for column in encoding.columns)
        _need(shape == (inputs,), "columns")


def _check_layer(layer: Layer, width: int) -> None:
    rows, columns = layer.weights.shape
    _check_array(layer.weights, (rows, columns), "weights")
    for factor, count in ((layer.inputs, columns), (layer.targets, rows)):
        _need(factor is None or (len(factor) == count and factor.dtype.kind in "uf"), "factors")
    _need(layer.shape[1] == width and isinstance(layer.activation.name, str), "layers")
    if layer.bias is not None:
        _check_array(layer.bias, layer.shape[:1], "bias")


def _check_array(
    array: Array | None, shape: tuple[int, ...], part: str, grey: bool = False
) -> None:
    types = (np.uint8,) if grey else (np.float32, np.float64)
    _need(array is not None and array.shape == shape and array.dtype in types, part)


def _all(values: Iterable[object], kind: type) -> bool:
    return isinstance(values, list | tuple) and all(type(value) is kind for value in values)


def _finite(values: Iterable[float], bound: float = math.inf) -> bool:
    return all(abs(value) < bound for value in values)


def _need(condition: bool, part: str) -> None:
    if not condition:
        raise ValueError(f"bad {part}")

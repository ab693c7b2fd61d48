"""The activation functions g, and how targets are coded into their range."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array

Function = Callable[[Array], Array]


def linear(fields: Array) -> Array:
    """g(x) = x."""
    return fields


def step(fields: Array) -> Array:
    """g(x) = 1 if x > 0, else 0."""
    return (fields > 0).astype(fields.dtype)


def sigmoid(fields: Array) -> Array:
    """g(x) = 1 / (1 + e^-x), written so that no exponent is positive."""
    return np.asarray(np.exp(np.minimum(fields, 0)) / (1 + np.exp(-np.abs(fields))))


def relu(fields: Array) -> Array:
    """g(x) = max(x, 0)."""
    return np.asarray(np.maximum(fields, 0))


def softmax(fields: Array) -> Array:
    """g(x)_i = e^x_i / sum of e^x_j, along the last axis. Equal infinities share equally."""
    largest = fields.max(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore", over="ignore"):
        powers = np.exp(np.where(fields == largest, 0, fields - largest))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


class Activation(NamedTuple):
    """A function g, with what the rules need to know about it."""

    name: str
    function: Function
    inverse: Function | None = None  # a field at which g gives the value, unless that is the value
    span: tuple[float, float] | None = None  # the outputs to aim for, where g is bounded
    slope: Function = np.ones_like  # g', from g's output, for hidden units that learn
    tolerance: float = 1 / 255  # of the targets' range: an output so near counts as right
    binary: bool = False  # it gives only the two ends of its span
    sums_to_one: bool = False

    def field_for(self, outputs: Array) -> Array:
        return self.inverse(outputs) if self.inverse else outputs


LINEAR = Activation("linear", linear)
THRESHOLD = Activation("threshold", np.sign, span=(-1, 1), binary=True)
TANH = Activation("tanh", np.tanh, np.arctanh, (-0.9, 0.9), lambda outputs: 1 - outputs**2)
SIGMOID = Activation("sigmoid", sigmoid, lambda outputs: -np.log(1 / outputs - 1), (0.05, 0.95))
RELU = Activation("relu", relu, span=(0, np.inf), slope=lambda outputs: outputs > 0)
# Softmax only ever approaches 0 and 1. A lead of 16 in the fields is as good as reaching them.
SOFTMAX = Activation("softmax", softmax, lambda y: 16 * y, tolerance=0.1, sums_to_one=True)

BUILT_IN = {g.name: g for g in (LINEAR, THRESHOLD, TANH, SIGMOID, RELU, SOFTMAX)}
FUNCTIONS = {"step": step, **{name: g.function for name, g in BUILT_IN.items()}}


class Coding(NamedTuple):
    """The map from targets into the range of g: coded = scale * target + offset."""

    scale: float = 1.0
    offset: float = 0.0

    def encode(self, targets: Array) -> Array:
        return targets if self == (1, 0) else targets * self.scale + self.offset

    def decode(self, outputs: Array) -> Array:
        return outputs if self == (1, 0) else (outputs - self.offset) / self.scale


def coding_for(activation: Activation, low: float, high: float) -> Coding:
    """Return a coding that brings targets from `low` to `high` within the span of g."""
    if activation.span is None:
        return Coding()
    bottom, top = activation.span
    if activation.binary and low == high:  # one value alone goes to the end on its own side of 0
        low, high = (low, low + 2) if low <= 0 else (high - 2, high)
    elif bottom <= low and high <= top and not activation.binary:
        return Coding()
    scale = (min(top, 1) - bottom) / (high - low or 1)
    return Coding(scale, bottom - scale * low)

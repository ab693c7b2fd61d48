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
    inverse: Function = linear  # a field at which g gives the value
    reach: tuple[float, float] | None = None  # the outputs to aim for, where g is bounded


LINEAR = Activation("linear", linear)
THRESHOLD = Activation("threshold", np.sign, reach=(-1, 1))
TANH = Activation("tanh", np.tanh, np.arctanh, (-0.9, 0.9))
SIGMOID = Activation("sigmoid", sigmoid, lambda outputs: -np.log(1 / outputs - 1), (0.05, 0.95))
RELU = Activation("relu", relu, reach=(0, np.inf))
SOFTMAX = Activation("softmax", softmax, lambda outputs: 16 * outputs)  # e^-16 is as good as 0
COSINE = Activation("cosine", np.cos)  # for random hidden units only

OUTPUTS = {g.name: g for g in (LINEAR, THRESHOLD, TANH, SIGMOID, RELU, SOFTMAX)}
FUNCTIONS = {"step": step, **{name: g.function for name, g in OUTPUTS.items()}}
BUILT_IN = {**OUTPUTS, COSINE.name: COSINE}


class Coding(NamedTuple):
    """The map from targets into the range of g: coded = scale * target + offset."""

    scale: float = 1.0
    offset: float = 0.0

    def encode(self, targets: Array) -> Array:
        return targets if self == (1, 0) else targets * self.scale + self.offset

    def decode(self, outputs: Array) -> Array:
        return outputs if self == (1, 0) else (outputs - self.offset) / self.scale


def coding_for(activation: Activation, low: float, high: float) -> Coding:
    """Return a coding that brings targets from `low` to `high` within the reach of g."""
    if activation.reach is None:
        return Coding()
    bottom, top = activation.reach
    if bottom <= low and high <= top and activation is not THRESHOLD:
        return Coding()
    scale = (min(top, 1) - bottom) / (high - low or 1)
    return Coding(scale, bottom - scale * low)

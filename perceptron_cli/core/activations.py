"""The activation functions g, and how targets are scaled into their range.

A unit's "field" is its pre-activation W x + b, and its output is g(field).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array

Function = Callable[[Array], Array]

# Softmax only approaches 0 and 1. With a lead of 16 over the other logits, each of their outputs
# is e^-16, or about 1e-7, which is as good as reaching them.
SOFTMAX_LEAD = 16


def linear(fields: Array) -> Array:
    """g(x) = x."""
    return fields


def step(fields: Array) -> Array:
    """g(x) = 1 if x > 0, else 0."""
    return (fields > 0).astype(fields.dtype)


def sigmoid(fields: Array) -> Array:
    """g(x) = 1 / (1 + e^-x), written so that no exponent is positive and none can overflow."""
    return np.asarray(np.exp(np.minimum(fields, 0)) / (1 + np.exp(-np.abs(fields))))


def relu(fields: Array) -> Array:
    """g(x) = max(x, 0)."""
    return np.asarray(np.maximum(fields, 0))


def softmax(fields: Array) -> Array:
    """g(x)_i = e^x_i / sum of e^x_j, along the last axis. Equal infinities share equally."""
    largest = fields.max(axis=-1, keepdims=True)
    # Subtracting the largest prevents overflow. It is set to 0 outright, because inf - inf is NaN.
    with np.errstate(invalid="ignore", over="ignore"):
        exponentials = np.exp(np.where(fields == largest, 0, fields - largest))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))


def _logit(outputs: Array) -> Array:
    """Invert the sigmoid."""
    return -np.log(1 / outputs - 1)


def _softmax_logits(one_hot: Array) -> Array:
    """Return logits whose softmax is almost exactly these one-hot outputs."""
    return SOFTMAX_LEAD * one_hot


def _tanh_derivative(outputs: Array) -> Array:
    return np.asarray(1 - outputs**2)


def _relu_derivative(outputs: Array) -> Array:
    return outputs > 0


class Activation(NamedTuple):
    """A function g, with what the learning rules need to know about it."""

    name: str
    function: Function
    # Maps an output to a field that gives it. None means that the output itself will do.
    inverse: Function | None = None
    # The range that targets are scaled into, or None if g is unbounded.
    span: tuple[float, float] | None = None
    # The derivative g', as a function of g's output. Backpropagation needs it for hidden units.
    slope: Function = np.ones_like
    # An output counts as right within this share of the targets' range: by default one grey level.
    tolerance: float = 1 / 255
    # Whether g gives only the two ends of its span.
    binary: bool = False
    sums_to_one: bool = False

    def field_for(self, outputs: Array) -> Array:
        """Return pre-activations at which g gives these outputs."""
        return self.inverse(outputs) if self.inverse else outputs


LINEAR = Activation("linear", linear)
THRESHOLD = Activation("threshold", np.sign, span=(-1, 1), binary=True)
# The spans of tanh and sigmoid stop short of the asymptotes, which would need infinite weights.
TANH = Activation("tanh", np.tanh, inverse=np.arctanh, span=(-0.9, 0.9), slope=_tanh_derivative)
SIGMOID = Activation("sigmoid", sigmoid, inverse=_logit, span=(0.05, 0.95))
RELU = Activation("relu", relu, span=(0, np.inf), slope=_relu_derivative)
# Gradient steps approach a one-hot target slowly, so a probability of 0.9 counts as right.
SOFTMAX = Activation("softmax", softmax, inverse=_softmax_logits, tolerance=0.1, sums_to_one=True)

BUILT_IN = {g.name: g for g in (LINEAR, THRESHOLD, TANH, SIGMOID, RELU, SOFTMAX)}
FUNCTIONS = {"step": step, **{name: g.function for name, g in BUILT_IN.items()}}


class Coding(NamedTuple):
    """The affine map from targets into the range of g: coded = scale * target + offset."""

    scale: float = 1.0
    offset: float = 0.0

    def encode(self, targets: Array) -> Array:
        """Map targets into the range of g."""
        return targets if self.is_identity else targets * self.scale + self.offset

    def decode(self, outputs: Array) -> Array:
        """Map outputs of g back to the targets' own scale."""
        return outputs if self.is_identity else (outputs - self.offset) / self.scale

    @property
    def is_identity(self) -> bool:
        return self.scale == 1 and self.offset == 0


def coding_for(activation: Activation, low: float, high: float) -> Coding:
    """Return a coding that brings targets from `low` to `high` within the span of g."""
    if activation.span is None:
        return Coding()
    bottom, top = activation.span
    already_fits = bottom <= low and high <= top
    if already_fits and not activation.binary:
        return Coding()
    if activation.binary and low == high:
        # A single target value goes to the end of the span on its own side of 0.
        if low <= 0:
            high = low + 2
        else:
            low = high - 2
    top = min(top, 1)  # ReLU has no upper end, so its targets are scaled to at most 1.
    scale = (top - bottom) / (high - low or 1)
    return Coding(scale=scale, offset=bottom - scale * low)

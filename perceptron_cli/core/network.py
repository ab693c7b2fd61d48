"""The network: R = g(W S), after any hidden layers that were learned."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.activations import LINEAR, Activation
from perceptron_cli.core.patterns import Array, mixed, overlaps, to_patterns


class Layer(NamedTuple):
    """Units that compute g(W S + b), with W = Z^T weights X.

    The factors X (M, N) and Z (M, K) may each be absent; with neither, `weights` is W (K, N).
    """

    weights: Array
    activation: Activation = LINEAR
    bias: Array | None = None
    inputs: Array | None = None  # X
    targets: Array | None = None  # Z

    @property
    def shape(self) -> tuple[int, int]:
        """(K, N): the numbers of units and of inputs."""
        return (
            len(self.weights) if self.targets is None else self.targets[0].size,
            self.weights.shape[1] if self.inputs is None else self.inputs[0].size,
        )

    def coefficients(self, stimuli: Array) -> Array:
        """Return weights X S for each stimulus: how much of each row of Z is in the fields."""
        dtype = self.weights.dtype if self.weights.dtype == np.float32 else np.float64
        if self.inputs is None:
            return np.asarray(to_patterns(stimuli, dtype) @ self.weights.T)
        return np.asarray(overlaps(stimuli, self.inputs, dtype) @ self.weights.T)

    def fields(self, stimuli: Array) -> Array:
        """Return W S + b, (P, K), for P stimuli."""
        return self.fields_from(self.coefficients(stimuli))

    def fields_from(self, coefficients: Array) -> Array:
        """Return the fields that go with these coefficients."""
        fields = coefficients if self.targets is None else mixed(coefficients, self.targets)
        return fields if self.bias is None else fields + self.bias

    def run(self, stimuli: Array) -> Array:
        """Return R = g(W S + b), (P, K), for P stimuli."""
        return self.activation.function(self.fields(stimuli))

    def dense(self) -> Array:
        """Return W (K, N), multiplied out."""
        weights = self.weights if self.targets is None else mixed(self.weights.T, self.targets).T
        return weights if self.inputs is None else mixed(weights, self.inputs)


class Signals(NamedTuple):
    """What P stimuli become in the output units."""

    coefficients: Array  # as in `Layer.coefficients`
    fields: Array  # (P, K)
    outputs: Array  # (P, K)


class Network(NamedTuple):
    """Hidden layers, if any, and then the output units."""

    output: Layer
    hidden: tuple[Layer, ...] = ()

    @property
    def layers(self) -> tuple[Layer, ...]:
        return *self.hidden, self.output

    def last_inputs(self, stimuli: Array) -> Array:
        """Return what reaches the output units."""
        for layer in self.hidden:
            stimuli = layer.run(stimuli)
        return stimuli

    def signals(self, stimuli: Array) -> Signals:
        """The forward pass."""
        coefficients = self.output.coefficients(self.last_inputs(stimuli))
        fields = self.output.fields_from(coefficients)
        return Signals(coefficients, fields, self.output.activation.function(fields))

    def run(self, stimuli: Array) -> Array:
        """Return the outputs R (P, K) for P stimuli."""
        return self.signals(stimuli).outputs

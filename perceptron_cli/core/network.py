"""The forward pass: dense layers, each of which computes g(W s + b).

The words are those of associative memories. A "stimulus" s is an input, and a unit's "field" is
its pre-activation W s + b. There are P stimuli, N inputs, K units and M stored pairs.
"""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.activations import LINEAR, Activation
from perceptron_cli.core.patterns import Array, mixed, overlaps, to_patterns


class Layer(NamedTuple):
    """Units that compute g(W s + b), where W (K, N) may be kept in factors: W = Z^T weights X.

    For a few large pictures, the stored pairs X and Z are far smaller than W. Either factor may be
    absent, which gives `weights` one of these shapes:

        neither: (K, N)     only X: (K, M)     only Z: (M, N)     both: (M, M)
    """

    weights: Array
    activation: Activation = LINEAR
    bias: Array | None = None  # b (K,)
    inputs: Array | None = None  # X (M, N)
    targets: Array | None = None  # Z (M, K)

    @property
    def shape(self) -> tuple[int, int]:
        """(K, N): the numbers of units and of inputs."""
        units = len(self.weights) if self.targets is None else self.targets[0].size
        inputs = self.weights.shape[1] if self.inputs is None else self.inputs[0].size
        return units, inputs

    def coefficients(self, stimuli: Array) -> Array:
        """Return weights X s for each stimulus, which is the product W s without its factor Z^T.

        With Z, the result (P, M) says how much of each stored target is in the pre-activations.
        Without Z, it is W s itself, (P, K).
        """
        # Any other type is widened, so that whole-number weights do not round the stimuli.
        dtype = np.float32 if self.weights.dtype == np.float32 else np.float64
        if self.inputs is None:
            return np.asarray(to_patterns(stimuli, dtype) @ self.weights.T)
        return np.asarray(overlaps(stimuli, self.inputs, dtype) @ self.weights.T)

    def fields(self, stimuli: Array) -> Array:
        """Return the pre-activations W s + b, (P, K)."""
        return self.fields_from(self.coefficients(stimuli))

    def fields_from(self, coefficients: Array) -> Array:
        """Return the pre-activations Z^T c + b, (P, K), for the result c of `coefficients`."""
        fields = coefficients if self.targets is None else mixed(coefficients, self.targets)
        return fields if self.bias is None else fields + self.bias

    def run(self, stimuli: Array) -> Array:
        """Return the outputs g(W s + b), (P, K)."""
        return self.activation.function(self.fields(stimuli))

    def dense(self) -> Array:
        """Return W (K, N), with its factors multiplied out."""
        weights = self.weights
        if self.targets is not None:
            weights = mixed(weights.T, self.targets).T
        if self.inputs is not None:
            weights = mixed(weights, self.inputs)
        return weights


class Signals(NamedTuple):
    """The three stages of the output layer's work, for P stimuli."""

    coefficients: Array  # as in `Layer.coefficients`
    fields: Array  # the pre-activations, (P, K)
    outputs: Array  # (P, K)


class Network(NamedTuple):
    """Learned hidden layers, if there are any, and then the output layer."""

    output: Layer
    hidden: tuple[Layer, ...] = ()

    @property
    def layers(self) -> tuple[Layer, ...]:
        """All the layers, in the order in which they run."""
        return *self.hidden, self.output

    def last_inputs(self, stimuli: Array) -> Array:
        """Run the hidden layers, and return the inputs of the output layer."""
        for layer in self.hidden:
            stimuli = layer.run(stimuli)
        return stimuli

    def signals(self, stimuli: Array) -> Signals:
        """Run the forward pass, and keep the output layer's intermediate results."""
        coefficients = self.output.coefficients(self.last_inputs(stimuli))
        fields = self.output.fields_from(coefficients)
        return Signals(coefficients, fields, self.output.activation.function(fields))

    def run(self, stimuli: Array) -> Array:
        """Return the outputs (P, K)."""
        return self.signals(stimuli).outputs

"""Inputs as the learners like them: centred, of unit size, and a chunk at a time."""

from collections.abc import Iterator

import numpy as np

from perceptron_cli.core.activations import Activation
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, blocks, flat, to_patterns
from perceptron_cli.listener import SILENT, Listener


class Centred:
    """(features - mean) / size. Both are folded into the weights in the end, so cost nothing."""

    def __init__(self, features: Features, listener: Listener = SILENT) -> None:
        self.features, self.width, self.listener = features, features.width, listener
        # The bias is the weight of this constant input. At 1 among many, it would hardly move.
        self.constant = self.width**0.5 / 3
        sample = features.sample(1000)
        patterns = to_patterns(sample, np.float32)
        self.mean = patterns.mean(axis=0)
        self.size = float(np.sqrt(np.mean((patterns - self.mean) ** 2))) or 1.0
        # The same map as slope * (row - stored_mean), so that grey levels need no patterns.
        self.stored_mean = flat(sample).mean(axis=0).astype(np.float32)
        self.slope = float(np.diff(to_patterns(np.array([[0, 1]], sample.dtype)))[0, 0]) / self.size

    def chunks(self, order: Array, constant: bool = False) -> Iterator[tuple[Array, Array]]:
        """Yield some rows of `order` and their inputs, followed by the constant if it is wanted."""
        mean = np.append(self.stored_mean, np.zeros(int(constant), np.float32))
        for part in blocks(len(order), 1, 1024 if self.features.layer else 256):
            rows = order[part]
            chunk = np.empty((len(rows), self.width + constant), np.float32)
            chunk[:, : self.width] = flat(self.features[rows])
            chunk[:, self.width :] = self.constant / self.slope
            chunk -= mean
            chunk *= self.slope
            yield rows, chunk
            if self.features.layer:
                self.listener.progress("This epoch", part.stop, len(order))

    def folded(self, weights: Array, bias: Array, activation: Activation) -> Layer:
        """Return the layer that does to plain features what these weights do to centred ones."""
        weights = weights / self.size
        return Layer(weights, activation, bias - weights @ self.mean)

    def unfolded(self, layer: Layer) -> tuple[Array, Array]:
        """Return the weights and bias that `folded` would turn into this layer."""
        weights = layer.dense()
        return weights * self.size, weights @ self.mean + (0 if layer.bias is None else layer.bias)

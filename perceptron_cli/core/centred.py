"""Standardised inputs for the rules that learn step by step, served a chunk at a time."""

from collections.abc import Iterator

import numpy as np

from perceptron_cli.core.activations import Activation
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, blocks, flat, to_patterns
from perceptron_cli.listener import SILENT, Listener

# The mean and the scale only have to be roughly right, so they come from this many rows.
SAMPLE_ROWS = 1000
# Stored rows come in chunks that stay in the cache. Rows that a fixed layer has to compute come in
# larger ones, which spread the cost of each call.
STORED_CHUNK_ROWS = 256
COMPUTED_CHUNK_ROWS = 1024
# The bias is learned as the weight of a constant input. A constant of 1 among many features would
# hardly move it, so the constant is the length of a typical row divided by this.
ROW_LENGTH_OVER_CONSTANT = 3


class Centred:
    """The standardised features (x - mean) / size.

    `mean` (F,) has a value for each feature, and `size` is one standard deviation for them all.
    After training, both are folded into the weights, so they cost the saved model nothing.
    """

    def __init__(self, features: Features, listener: Listener = SILENT) -> None:
        self.features = features
        self.width = features.width
        self.listener = listener
        self.constant = self.width**0.5 / ROW_LENGTH_OVER_CONSTANT

        sample = features.sample(SAMPLE_ROWS)
        patterns = to_patterns(sample, np.float32)
        self.mean = patterns.mean(axis=0)
        self.size = float(np.sqrt(np.mean((patterns - self.mean) ** 2))) or 1.0

        # Grey levels become patterns by an affine map too. `chunks` applies both maps in one go,
        # as raw_scale * (row - raw_mean).
        self.raw_mean = flat(sample).mean(axis=0).astype(np.float32)
        pattern_of_0, pattern_of_1 = to_patterns(np.array([[0, 1]], sample.dtype))[0]
        self.raw_scale = float(pattern_of_1 - pattern_of_0) / self.size

    def chunks(self, order: Array, constant: bool = False) -> Iterator[tuple[Array, Array]]:
        """Yield successive indices (B,) from `order`, with their standardised rows (B, F).

        With `constant`, each row ends in the constant input, and so has F + 1 numbers.
        """
        # The constant's column is not centred, and is set so that scaling gives it its value.
        # Whole rows can then be processed, which is faster than a slice of each.
        mean = np.append(self.raw_mean, np.float32(0)) if constant else self.raw_mean
        chunk_rows = COMPUTED_CHUNK_ROWS if self.features.layer else STORED_CHUNK_ROWS
        for part in blocks(len(order), width=1, size=chunk_rows):
            rows = order[part]
            chunk = np.empty((len(rows), len(mean)), np.float32)
            chunk[:, : self.width] = flat(self.features[rows])
            if constant:
                chunk[:, -1] = self.constant / self.raw_scale
            chunk -= mean
            chunk *= self.raw_scale
            yield rows, chunk
            if self.features.layer:
                self.listener.progress("This epoch", part.stop, len(order))

    def folded(self, weights: Array, bias: Array, activation: Activation) -> Layer:
        """Return the layer that does to plain features what W and b do to standardised ones.

        W (x - mean) / size + b = W' x + (b - W' mean), where W' = W / size.
        """
        weights = weights / self.size
        return Layer(weights, activation, bias - weights @ self.mean)

    def unfolded(self, layer: Layer) -> tuple[Array, Array]:
        """Return the weights and bias that `folded` would turn into this layer."""
        weights = layer.dense()
        bias = 0 if layer.bias is None else layer.bias
        return weights * self.size, weights @ self.mean + bias

"""The forward pass of a DINOv2 vision transformer, in NumPy.

The weights have the names that Hugging Face's `transformers` gives them. In the shapes, M counts
pictures, T counts tokens (the class token, then one for each patch), and D is a token's width.
"""

from collections.abc import Mapping

import numpy as np

from perceptron_cli.core.patterns import Array

PATCH_PROJECTION = "embeddings.patch_embeddings.projection"
# The model was trained on pictures normalised by ImageNet's statistics for red, green and blue.
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255
LAYER_NORM_EPSILON = 1e-6  # as in DINOv2's configuration

# The coefficients in the usual tanh approximation of GELU, which NumPy needs for want of erf.
GELU_LINEAR = 0.7978845608  # sqrt(2 / pi)
GELU_CUBIC = 0.0356774081  # 0.044715 sqrt(2 / pi)
# GELU makes eight passes over its input, so it takes few enough rows to stay in the cache.
GELU_ROWS = 32


class Transformer:
    """A pre-norm vision transformer, for square pictures of one size."""

    def __init__(self, weights: Mapping[str, Array], heads: int, side: int) -> None:
        """`side` is that of the pictures in pixels. It must be a multiple of the patches' side."""
        self.weights = weights
        self.heads = heads
        # `width` is D, and `patch` is the side of a patch in pixels.
        self.width, _, self.patch, _ = weights[f"{PATCH_PROJECTION}.weight"].shape
        self.depth = sum(key.endswith("norm1.bias") for key in weights)

        positions = weights["embeddings.position_embeddings"][0]
        self.patch_positions = self._resampled_positions(positions[1:], side // self.patch)
        self.class_token = positions[0] + weights["embeddings.cls_token"][0, 0]

    def run(self, pictures: Array) -> Array:
        """Return the final class token (M, D) for colour pictures (M, side, side, 3)."""
        tokens = self._embed(pictures)
        for index in range(self.depth):
            block = f"encoder.layer.{index}."
            normed = self._layer_norm(block + "norm1", tokens)
            querying = normed
            if index == self.depth - 1:
                # Only the class token is returned, so the last block need not update the others.
                tokens = tokens[:, :1]
                querying = normed[:, :1]
            tokens += self._attention(block, querying, context=normed)
            tokens += self._mlp(block, self._layer_norm(block + "norm2", tokens))
        return self._layer_norm("layernorm", tokens[:, 0])

    def _resampled_positions(self, positions: Array, new_side: int) -> Array:
        """Resize the square grid of position embeddings, from (old^2, D) to (new^2, D)."""
        old_side = round(len(positions) ** 0.5)
        resampling = _bicubic_matrix(old_side, new_side)
        new_rows = resampling @ positions.reshape(old_side, -1)
        new_grid: Array = resampling @ new_rows.reshape(-1, old_side, self.width)
        return new_grid.reshape(-1, self.width)

    def _embed(self, pictures: Array) -> Array:
        """Return the tokens (M, T, D) that enter the first block."""
        count = len(pictures)
        grid_side = pictures.shape[1] // self.patch
        normalised = (pictures - IMAGENET_MEAN) / IMAGENET_DEVIATION
        grid = normalised.reshape(count, grid_side, self.patch, grid_side, self.patch, 3)
        # The projection wants each patch's numbers ordered by channel, row and column.
        patches = grid.transpose(0, 1, 3, 5, 2, 4).reshape(count, grid_side**2, -1)

        tokens = np.empty((count, 1 + grid_side**2, self.width), np.float32)
        tokens[:, 0] = self.class_token
        tokens[:, 1:] = self._linear(PATCH_PROJECTION, patches) + self.patch_positions
        return tokens

    def _attention(self, block: str, tokens: Array, context: Array) -> Array:
        """Return multi-head attention, softmax(Q K^T / sqrt(d)) V, projected and layer-scaled.

        The queries come from `tokens`, and the keys and values from `context`. d is D / heads.
        """
        prefix = block + "attention.attention."
        queries = self._split_heads(self._linear(prefix + "query", tokens))
        keys = self._split_heads(self._linear(prefix + "key", context))
        values = self._split_heads(self._linear(prefix + "value", context))
        queries *= queries.shape[-1] ** -0.5

        # The softmax runs in place on (M, heads, keys, queries), since NumPy reduces the columns
        # of a matrix faster than its rows.
        attention = keys @ queries.swapaxes(2, 3)
        attention -= attention.max(axis=2, keepdims=True)
        np.exp(attention, out=attention)
        attention /= attention.sum(axis=2, keepdims=True)

        by_head = attention.swapaxes(2, 3) @ values
        concatenated = by_head.swapaxes(1, 2).reshape(tokens.shape)
        outputs = self._linear(block + "attention.output.dense", concatenated)
        outputs *= self.weights[block + "layer_scale1.lambda1"]
        return outputs

    def _split_heads(self, tokens: Array) -> Array:
        """View (M, T, D) as (M, heads, T, D / heads)."""
        return tokens.reshape(*tokens.shape[:2], self.heads, -1).swapaxes(1, 2)

    def _mlp(self, block: str, tokens: Array) -> Array:
        """Return the block's two-layer perceptron of each token, layer-scaled."""
        hidden = _gelu_in_place(self._linear(block + "mlp.fc1", tokens))
        outputs = self._linear(block + "mlp.fc2", hidden)
        outputs *= self.weights[block + "layer_scale2.lambda1"]
        return outputs

    def _linear(self, name: str, tokens: Array) -> Array:
        """Return W x + b for each token x along the last axis."""
        weights = self.weights[name + ".weight"]
        weights = weights.reshape(len(weights), -1)  # The patch projection is a convolution kernel.
        # One large product is faster than one for each picture.
        outputs: Array = tokens.reshape(-1, tokens.shape[-1]) @ weights.T
        outputs += self.weights[name + ".bias"]
        return outputs.reshape(*tokens.shape[:-1], -1)

    def _layer_norm(self, name: str, tokens: Array) -> Array:
        """Return weight (x - mean) / sqrt(variance + epsilon) + bias for each token x."""
        # These two products are faster than `mean` and `var`.
        means = tokens @ np.full(self.width, 1 / self.width, np.float32)
        outputs: Array = tokens - means[..., None]
        variances = np.einsum("...i,...i", outputs, outputs)[..., None] / self.width
        outputs *= (variances + LAYER_NORM_EPSILON) ** -0.5
        outputs *= self.weights[name + ".weight"]
        outputs += self.weights[name + ".bias"]
        return outputs


def _gelu_in_place(pre_activations: Array) -> Array:
    """Overwrite x with x (1 + tanh(0.798 x + 0.0357 x^3)) / 2, and return it."""
    rows = pre_activations.reshape(-1, pre_activations.shape[-1])
    for start in range(0, len(rows), GELU_ROWS):
        x = rows[start : start + GELU_ROWS]
        gate = x * x
        gate *= GELU_CUBIC
        gate += GELU_LINEAR
        gate *= x
        np.tanh(gate, out=gate)
        gate += 1
        x *= gate
        x *= 0.5
    return pre_activations


def _bicubic_matrix(old: int, new: int) -> Array:
    """Return the (new, old) matrix that resamples one axis as PyTorch's bicubic mode does."""
    # Each new sample has its centre somewhere on the old axis, and reads the four nearest there.
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    taps = np.floor(centres)[:, None] + np.arange(-1, 3)  # (new, 4)

    # This is Keys's cubic kernel with a = -0.75, at the distance d of each tap.
    d = np.abs(centres[:, None] - taps)
    near = (1.25 * d - 2.25) * d * d + 1
    far = -0.75 * (((d - 5) * d + 8) * d - 4)
    tap_weights = np.where(d <= 1, near, far)

    # A tap beyond either end reads the sample at that end.
    tap_reads = taps.clip(0, old - 1)[..., None] == np.arange(old)  # (new, 4, old)
    return np.asarray((tap_weights[..., None] * tap_reads).sum(axis=1), np.float32)

"""The forward pass of a DINOv2 vision transformer. Its weights have the names of `transformers`."""

from collections.abc import Mapping

import numpy as np

from perceptron_cli.core.patterns import Array

PROJECTION = "embeddings.patch_embeddings.projection"
MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255  # of the colours that it was trained on
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


class Transformer:
    def __init__(self, weights: Mapping[str, Array], heads: int, side: int) -> None:
        """`side` is that of the square pictures, a multiple of the patches' side."""
        self.weights, self.heads = weights, heads
        self.width, _, self.patch, _ = weights[f"{PROJECTION}.weight"].shape
        self.depth = sum(key.endswith("norm1.bias") for key in weights)
        table = weights["embeddings.position_embeddings"][0]
        old = round((len(table) - 1) ** 0.5)
        resampling = _bicubic(old, side // self.patch)
        places = resampling @ (resampling @ table[1:].reshape(old, -1)).reshape(-1, old, self.width)
        self.first = table[0] + weights["embeddings.cls_token"][0, 0]
        self.places = places.reshape(-1, self.width)

    def run(self, pictures: Array) -> Array:
        """Return the class token (M, width) for colour pictures (M, side, side, 3)."""
        count, cells = len(pictures), pictures.shape[1] // self.patch
        split = ((pictures - MEAN) / DEVIATION).reshape(
            count, cells, self.patch, cells, self.patch, 3
        )
        patches = split.transpose(0, 1, 3, 5, 2, 4).reshape(count, cells * cells, -1)
        tokens = np.empty((count, 1 + cells * cells, self.width), np.float32)
        tokens[:, 0] = self.first
        tokens[:, 1:] = self._linear(PROJECTION, patches) + self.places
        for depth in range(self.depth):
            block = f"encoder.layer.{depth}."
            normed = self._normed(block + "norm1", tokens)
            if depth == self.depth - 1:  # only the class token is wanted of the last block
                tokens = tokens[:, :1]
            tokens += self._attention(block, normed[:, : tokens.shape[1]], normed)
            hidden = _gelu(self._linear(block + "mlp.fc1", self._normed(block + "norm2", tokens)))
            tokens += (
                self._linear(block + "mlp.fc2", hidden)
                * self.weights[block + "layer_scale2.lambda1"]
            )
        return self._normed("layernorm", tokens[:, 0])

    def _attention(self, block: str, asking: Array, asked: Array) -> Array:
        """softmax(Q K^T / sqrt(d)) V for each head, and then the mix of the heads."""
        queries, keys, values = (
            self._linear(f"{block}attention.attention.{part}", tokens)
            .reshape(*tokens.shape[:2], self.heads, -1)
            .swapaxes(1, 2)
            for part, tokens in (("query", asking), ("key", asked), ("value", asked))
        )
        queries *= queries.shape[-1] ** -0.5
        shares = keys @ queries.swapaxes(2, 3)  # a column for each query, which NumPy sums fastest
        shares -= shares.max(axis=2, keepdims=True)
        np.exp(shares, out=shares)
        shares /= shares.sum(axis=2, keepdims=True)
        mixed = (shares.swapaxes(2, 3) @ values).swapaxes(1, 2).reshape(asking.shape)
        outputs = self._linear(block + "attention.output.dense", mixed)
        outputs *= self.weights[block + "layer_scale1.lambda1"]
        return outputs

    def _linear(self, name: str, tokens: Array) -> Array:
        weights, rows = self.weights[name + ".weight"], tokens.reshape(-1, tokens.shape[-1])
        outputs: Array = rows @ weights.reshape(len(weights), -1).T
        outputs += self.weights[name + ".bias"]
        return outputs.reshape(*tokens.shape[:-1], -1)

    def _normed(self, name: str, tokens: Array) -> Array:
        centred: Array = (
            tokens - (tokens @ np.full(self.width, 1 / self.width, np.float32))[..., None]
        )
        centred *= (np.einsum("...i,...i", centred, centred)[..., None] / self.width + 1e-6) ** -0.5
        centred *= self.weights[name + ".weight"]
        centred += self.weights[name + ".bias"]
        return centred


def _gelu(fields: Array) -> Array:
    """x / 2 (1 + tanh(0.798 x + 0.0357 x^3)), in place, a cache's worth of rows at a time."""
    rows = fields.reshape(-1, fields.shape[-1])
    for start in range(0, len(rows), 32):
        x = rows[start : start + 32]
        gate = x * x
        gate *= 0.0356774081
        gate += 0.7978845608
        gate *= x
        np.tanh(gate, out=gate)
        gate += 1
        x *= gate
        x *= 0.5
    return fields


def _bicubic(old: int, new: int) -> Array:
    """Return (new, old) weights that resample as PyTorch's bicubic mode does, with a = -0.75."""
    places = (np.arange(new) + 0.5) * old / new - 0.5
    taps = np.floor(places)[:, None] + np.arange(-1, 3)
    d = np.abs(places[:, None] - taps)
    kernel = np.where(d <= 1, (1.25 * d - 2.25) * d * d + 1, -0.75 * (((d - 5) * d + 8) * d - 4))
    chosen = taps.clip(0, old - 1)[..., None] == np.arange(old)
    return np.asarray((kernel[..., None] * chosen).sum(axis=1), np.float32)

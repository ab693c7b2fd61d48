"""Fixed hidden layers, and the choice among them."""

import re
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.activations import COSINE
from perceptron_cli.core.network import Hidden, Layer, features
from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.core.ridge import choose_ridge, sample_rows
from perceptron_cli.errors import InputError
from perceptron_cli.hidden.patches import DEFAULT_FILTERS, learn_patch_layer

TRIAL_EXAMPLES = 600
FREQUENCIES = (0.25, 0.5, 1.0, 2.0, 4.0)  # of random units, in radians for a typical input


class Request(NamedTuple):
    """The --hidden option. With no field set, it is "none"."""

    auto: bool = False
    filters: int = 0
    widths: tuple[int, ...] = ()


def parse_request(text: str) -> Request:
    """Read auto, none, patches[:FILTERS] or N[,N...]."""
    text = text.lower().replace(" ", "")
    if text in ("auto", "none"):
        return Request(auto=text == "auto")
    if match := re.fullmatch(r"patches(?::([1-9][0-9]{0,17}))?", text):
        filters = int(match[1] or DEFAULT_FILTERS)
        limits.check(filters, limits.FILTERS, "filters in --hidden")
        return Request(filters=filters + filters % 2)
    if not re.fullmatch(r"[1-9][0-9]{0,17}(,[1-9][0-9]{0,17})*", text):
        raise InputError(f"--hidden {text} is not auto, none, patches, patches:256, 100 or 200,50.")
    widths = tuple(map(int, text.split(",")))
    limits.check(len(widths), limits.HIDDEN_LAYERS, "layers in --hidden")
    limits.check(max(widths), limits.UNITS, "units in --hidden")
    return Request(widths=widths)


def random_layers(inputs: Array, units: int, rng: "np.random.Generator") -> list[Layer]:
    """Return units cos(w . x + b) with Gaussian w, at each frequency: a Gaussian kernel."""
    sample = to_patterns(inputs[:: len(inputs) // 1000 + 1])
    limits.check(units * sample.shape[1], limits.DENSE_WEIGHTS, "weights in the hidden layer")
    size = float(np.sqrt(sample.var(axis=0).sum())) or 1.0
    weights = rng.standard_normal((units, sample.shape[1]), np.float32) / size
    phases = rng.uniform(0, 2 * np.pi, units).astype(np.float32)
    return [Layer(weights * frequency, COSINE, phases) for frequency in FREQUENCIES]


def candidates(request: Request, inputs: Array, seed: int) -> list[Hidden]:
    """Return the fixed layers that would meet the request, the one to prefer in a tie first."""
    if request == Request():
        return [()]
    pictures, rng = inputs.ndim == 3, np.random.default_rng(seed)
    if request.filters:
        if not pictures:
            raise InputError("--hidden patches needs pictures. Try --hidden auto.")
        return [(learn_patch_layer(inputs, request.filters, rng),)]
    if len(request.widths) > 1:
        raise InputError("`store` has one fixed hidden layer at most. For more, use `train`.")
    if request.widths:
        layers = random_layers(inputs, request.widths[0], rng)
        return [(layer,) for layer in layers[2:] + layers[:2]]
    if pictures:
        return [(learn_patch_layer(inputs, DEFAULT_FILTERS, rng),), ()]
    # More units are always closer to the kernel, but cost time for many rows or many columns.
    units = min(6000 if len(inputs) <= 1000 else 2000, 2**23 // inputs.shape[1])
    return [(), *((layer,) for layer in random_layers(inputs, units, rng))]


class Choice(NamedTuple):
    """A fixed layer and a ridge. `features` are those of all inputs, if the trial took all."""

    hidden: Hidden
    ridge: float
    features: Array | None


def choose(
    options: list[Hidden], inputs: Array, labels: Array, rng: "np.random.Generator"
) -> Choice:
    """Return the layer and ridge with the least leave-one-out loss on a sample of the examples."""
    rows = sample_rows(labels, TRIAL_EXAMPLES, rng)
    trials: list[tuple[float, Choice]] = []
    for hidden in options:
        sample = features(hidden, inputs[rows])
        ridge, loss = choose_ridge(sample, labels[rows])
        ridge *= (len(rows) / len(inputs)) ** 0.5  # more examples need less restraint
        loss *= 1 + 10 / len(rows) if trials else 1  # a few examples can mislead
        trials.append((loss, Choice(hidden, ridge, sample if len(rows) == len(inputs) else None)))
    return min(trials, key=lambda trial: trial[0])[1]

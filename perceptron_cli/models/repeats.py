"""Inputs that clash, and why pairs do not come back."""

import numpy as np

from perceptron_cli.core.activations import OUTPUTS
from perceptron_cli.core.exact import mid_grey
from perceptron_cli.core.network import feature_count
from perceptron_cli.core.patterns import (
    Array,
    blocks,
    first_copies,
    flat,
    squared_lengths,
    to_patterns,
)
from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.model import Dataset, Model

NEARLY_THE_SAME = 0.03  # root mean square difference of two patterns: four grey levels


def check_repeats(data: Dataset, listener: Listener) -> None:
    """Refuse a memory with one input for two targets, and point out near misses."""
    if data.job == "examples" and data.encoding.source != "folder":
        return
    answers = data.labels
    if data.job == "pairs" and data.targets is not None:
        answers = first_copies(data.targets)
    firsts = first_copies(data.inputs)
    clashes = [
        f"{data.sources[firsts[row]]} and {data.sources[row]}"
        for row in np.flatnonzero(answers != answers[firsts]).tolist()
    ]
    if clashes and data.job == "pairs":
        raise InputError(
            f"The same input has two different targets: {listing(clashes)}. Remove one of the two."
        )
    if clashes:
        listener.note(f"The same picture is filed under two names: {listing(clashes)}.")
    elif data.job == "pairs" and data.encoding.pictures:
        close = [
            f"{data.sources[first]} and {data.sources[second]}"
            for first, second in _nearly_the_same(data.inputs)
            if answers[first] != answers[second]
        ]
        if close:
            listener.note(f"Nearly the same input has different targets: {listing(close)}.")


def _nearly_the_same(pictures: Array) -> list[tuple[int, int]]:
    """Pair each picture with its nearest earlier one on a sample of pixels, then check in full."""
    sample = to_patterns(flat(pictures)[:, :: (pictures[0].size // 2000) | 1], np.float32)
    squares, pairs = squared_lengths(sample), []
    for part in blocks(len(sample), len(sample)):
        distances = squares[part, None] + squares - 2 * sample[part] @ sample.T
        for row in range(max(1, part.start), part.stop):
            nearest = int(distances[row - part.start, :row].argmin())
            first, second = to_patterns(pictures[[nearest, row]], np.float32)
            if np.mean((first - second) ** 2) < NEARLY_THE_SAME**2:
                pairs.append((nearest, row))
    return pairs


def why_not_back(model: Model, missing: Array) -> str:
    """Say why the pairs in the rows `missing` do not come back, and what to try."""
    assert model.inputs is not None
    activation, ending = model.network.output.activation, model.outcome.ending
    width = feature_count(model.network.hidden, model.inputs)
    if ending == "not_separable":
        return "No single layer of threshold units can learn these pairs. Try --hidden 100."
    if ending is not None:
        return "Training reached its limit first. Go on with --resume, or allow more --epochs."
    if model.settings.rule == "hebb":
        return "The Hebb rule needs nearly uncorrelated inputs. Try --rule exact."
    if model.settings.ridge:
        return "--ridge gives up exact recall for smaller weights. Lower it, or leave it out."
    if len(model.inputs) > width:
        column = model.targets is not None and model.targets[0].size == 1
        hint = " If the targets are labels, save them with the shape (M,)." * column
        return f"The exact rule holds only {width:,} here, and `train` up to twice that.{hint}"
    if mid_grey(model.inputs[missing]).any():
        return "A mid-grey picture is the pattern 0, and W times 0 is 0 for every W."
    if activation.name not in OUTPUTS:
        return f"The rule puts the targets in the fields, and {activation.name} then changes them."
    return "Their inputs are not independent: one is a mix of others, as a picture's negative is."

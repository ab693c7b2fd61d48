"""Inputs that are given twice, with different answers."""

from collections.abc import Iterable

import numpy as np

from perceptron_cli.core.patterns import (
    Array,
    blocks,
    distances_to,
    first_copies,
    flat,
    to_patterns,
)
from perceptron_cli.errors import InputError, listing
from perceptron_cli.inputs.dataset import Dataset, Pairs
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.listener import Listener

NEARLY_THE_SAME = 0.03  # This root mean square difference of two patterns is four grey levels.
SAMPLED_PIXELS = 2000


def check_pairs(pairs: Pairs, listener: Listener) -> None:
    """Refuse one input for two targets, and point out pictures that are nearly the same."""
    encoding = pairs.encoding
    inputs = pairs.values
    if isinstance(encoding, Pictures):
        inputs = encoding.to_model_channels(inputs)
    answers = pairs.labels if pairs.targets is None else first_copies(pairs.targets)
    if clashes := _describe(pairs, answers, enumerate(first_copies(inputs))):
        raise InputError(
            f"The same input has two different targets: {clashes}. Remove one of the two."
        )
    if not isinstance(encoding, Pictures):
        return
    if clashes := _describe(pairs, answers, _nearly_the_same(inputs)):
        listener.note(
            f"Nearly the same input has different targets: {clashes}. The model may confuse them, "
            "so check that both are right."
        )


def check_album(album: Dataset, listener: Listener) -> None:
    if clashes := _describe(album, album.labels, enumerate(first_copies(album.values))):
        listener.note(
            f"The same picture is filed under two names: {clashes}. Remove the copy that has the "
            "wrong name."
        )


def _describe(data: Dataset, answers: Array, twins: Iterable[tuple[int, int]]) -> str:
    """List the twins, each a row and an earlier row like it, whose answers differ."""
    return listing(
        [
            f"{data.origins[earlier]} and {data.origins[row]}"
            for row, earlier in twins
            if answers[row] != answers[earlier]
        ]
    )


def _nearly_the_same(pictures: Array) -> list[tuple[int, int]]:
    """Find each picture's nearest earlier one on a sample of pixels, then compare them in full."""
    step = (pictures[0].size // SAMPLED_PIXELS) | 1  # An odd step seldom stays in one column.
    sample = to_patterns(flat(pictures)[:, ::step], np.float32)
    distances = distances_to(sample)
    twins = []
    for part in blocks(len(sample), len(sample)):
        squares = distances(sample[part])
        for row in range(max(1, part.start), part.stop):
            nearest = int(squares[row - part.start, :row].argmin())
            first, second = to_patterns(pictures[[nearest, row]], np.float32)
            if np.mean((first - second) ** 2) < NEARLY_THE_SAME**2:
                twins.append((row, nearest))
    return twins

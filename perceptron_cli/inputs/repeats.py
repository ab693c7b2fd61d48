"""Inputs that are given twice, with different answers."""

import numpy as np

from perceptron_cli.core.patterns import (
    Array,
    blocks,
    distances_to,
    first_copies,
    flat,
    to_patterns,
)
from perceptron_cli.core.pixels import grey
from perceptron_cli.errors import InputError, listing
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.listener import Listener

NEARLY_THE_SAME = 0.03  # root mean square difference of two patterns: four grey levels


def refuse_clashes(pairs: Dataset, listener: Listener) -> None:
    """Refuse one input for two targets, and point out near misses."""
    inputs = pairs.values if pairs.encoding.shape[2:] else grey(pairs.values)
    answers = pairs.labels if pairs.targets is None else first_copies(pairs.targets)
    if same := _clashes(pairs, answers, list(enumerate(first_copies(inputs)))):
        raise InputError(
            f"The same input has two different targets: {same}. Remove one of the two."
        )
    if pairs.values.ndim > 2 and (close := _clashes(pairs, answers, _nearly_the_same(inputs))):
        listener.note(f"Nearly the same input has different targets: {close}.")


def note_clashes(album: Dataset, firsts: Array, listener: Listener) -> None:
    """`firsts` are the `first_copies` of its pictures."""
    if same := _clashes(album, album.labels, list(enumerate(firsts))):
        listener.note(f"The same picture is filed under two names: {same}.")


def _clashes(data: Dataset, answers: Array, twins: list[tuple[int, int]]) -> str:
    """List the twins, each a row and an earlier one like it, whose answers differ."""
    sources = data.sources
    return listing([f"{sources[b]} and {sources[a]}" for a, b in twins if answers[a] != answers[b]])


def _nearly_the_same(pictures: Array) -> list[tuple[int, int]]:
    """Pair each picture with its nearest earlier one on a sample of pixels, then check in full."""
    sample = to_patterns(flat(pictures)[:, :: (pictures[0].size // 2000) | 1], np.float32)
    distances, pairs = distances_to(sample), []
    for part in blocks(len(sample), len(sample)):
        squares = distances(sample[part])
        for row in range(max(1, part.start), part.stop):
            nearest = int(squares[row - part.start, :row].argmin())
            first, second = to_patterns(pictures[[nearest, row]], np.float32)
            if np.mean((first - second) ** 2) < NEARLY_THE_SAME**2:
                pairs.append((row, nearest))
    return pairs

"""What a model says of cues."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array


class Answer(NamedTuple):
    """The answer for one cue, with the keys of `recall --json`."""

    cue: str
    name: str | None  # None if the cue is unknown
    best: str
    score: float
    runner_up: str | None
    runner_up_score: float | None
    repaired: bool


class Answers(NamedTuple):
    """The answers for P cues, as arrays."""

    cues: Array
    seen: Array  # what the network was given: the cues, after any repair
    outputs: Array  # (P, K), in the units of the targets
    scores: Array  # (P, C)
    known: Array
    repaired: Array
    sources: Sequence[str] = ()  # what to call each cue

    @property
    def best(self) -> Array:
        return np.asarray(self.scores.argmax(axis=1))

    def revised(self, rows: Array, new: "Answers", used: Array | slice = slice(None)) -> "Answers":
        """Return the answers with new ones for these rows, or for those of them that are `used`."""
        changes = {}
        for field in ("seen", "outputs", "scores", "known", "repaired"):
            changes[field] = getattr(self, field).copy()
            changes[field][rows[used]] = getattr(new, field)[used]
        return self._replace(**changes)

    def each(self, names: Sequence[str]) -> Iterator[Answer]:
        """Yield the two leading names for each cue."""
        best, scores = self.best, self.scores.astype(float)
        top = scores.max(axis=1).round(6) + 0  # adding 0 turns -0.0 into 0.0
        scores[np.arange(len(best)), best] = -np.inf
        seconds = scores.argmax(axis=1), scores.max(axis=1).round(6) + 0
        columns = (column.tolist() for column in (best, top, *seconds, self.known, self.repaired))
        for cue, first, score, second, other, known, repaired in zip(
            self.sources, *columns, strict=True
        ):
            runner_up, other = (names[second], other) if len(names) > 1 else (None, None)
            name = names[first] if known else None
            yield Answer(cue, name, names[first], score, runner_up, other, repaired)

"""What a model says of cues."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array


class Candidate(NamedTuple):
    name: str
    score: float
    probability: float | None


class Answer(NamedTuple):
    """The answer for one cue, with the keys of `recall --json`."""

    cue: str
    name: str | None  # None if the cue is unknown
    best: str
    score: float
    runner_up: str | None
    runner_up_score: float | None
    repaired: bool
    second_look: bool
    probability: float | None  # that `best` is right, if the cue has one of the model's names
    top: Sequence[Candidate]  # as many of the best names as were asked for

    def summary(self) -> dict[str, Any]:
        """Return the facts that --json gives."""
        facts = self._asdict()
        top = [candidate._asdict() for candidate in facts.pop("top")]
        return facts | {"top": top} if top else facts


class Answers(NamedTuple):
    """The answers for P cues, as arrays."""

    cues: Array
    seen: Array  # what the network was given: the cues, or what repair or a second look found
    outputs: Array  # (P, K), in the units of the targets
    scores: Array  # (P, C)
    known: Array
    repaired: Array
    second_look: Array
    probabilities: Array | None = None  # (P, C)
    sources: Sequence[str] = ()  # what to call each cue

    @property
    def best(self) -> Array:
        return np.asarray(self.scores.argmax(axis=1))

    def revised(self, rows: Array, new: "Answers", used: Array | slice = slice(None)) -> "Answers":
        """Return the answers with new ones for these rows, or for those of them that are `used`."""
        changes = {}
        for field in ("seen", "outputs", "scores", "known", "repaired", "second_look"):
            changes[field] = getattr(self, field).copy()
            changes[field][rows[used]] = getattr(new, field)[used]
        return self._replace(**changes)

    def each(self, names: Sequence[str], top: int = 0) -> Iterator[Answer]:
        """Yield each cue's answer, with its `top` best names."""
        ranking = self.scores.round(6)  # so that the dust of floats does not order equal scores
        np.put_along_axis(ranking, self.best[:, None], np.inf, axis=1)
        order = np.argsort(-ranking, axis=1, kind="stable")[:, : max(2, top)]
        unstated: list[list[Any]] = [[None] * len(order)]
        # Each is a list for the best names, one for the next best, and so on.
        named: list[list[Any]] = np.array(names, object)[order].T.tolist()
        scores = _rounded(self.scores, order)
        chances = (
            unstated * len(named)
            if self.probabilities is None
            else _rounded(self.probabilities, order)
        )
        places = [map(Candidate, *place) for place in zip(named, scores, chances, strict=True)]
        return map(
            Answer,
            self.sources,
            [
                name if known else None
                for name, known in zip(named[0], self.known.tolist(), strict=True)
            ],
            named[0],
            scores[0],
            (named + unstated)[1],
            (scores + unstated)[1],
            self.repaired.tolist(),
            self.second_look.tolist(),
            chances[0],
            map(list, zip(*places[:top], strict=True)) if top else repeat(()),
        )


def _rounded(values: Array, order: Array) -> list[list[Any]]:
    """Adding 0 turns -0.0 into 0.0."""
    return list((np.take_along_axis(values, order, 1).astype(float).round(6) + 0).T.tolist())

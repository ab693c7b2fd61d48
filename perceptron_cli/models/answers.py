"""What a model says of cues."""

from collections.abc import Iterator, Sequence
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
        order = np.argsort(-self.scores, axis=1, kind="stable")[:, : max(2, top)]
        scores = _rounded(self.scores, order)
        unstated = [[None] * order.shape[1]] * len(order)
        chances = unstated if self.probabilities is None else _rounded(self.probabilities, order)
        flags = (column.tolist() for column in (self.known, self.repaired, self.second_look))
        for cue, places, score, chance, known, repaired, second_look in zip(
            self.sources, order.tolist(), scores, chances, *flags, strict=True
        ):
            best, runner_up = (
                names[places[0]],
                (names[places[1]], score[1]) if places[1:] else (None, None),
            )
            leaders = [Candidate(names[p], score[i], chance[i]) for i, p in enumerate(places[:top])]
            yield Answer(
                cue,
                best if known else None,
                best,
                score[0],
                runner_up[0],
                runner_up[1],
                repaired,
                second_look,
                chance[0],
                leaders,
            )


def _rounded(values: Array, order: Array) -> list[list[Any]]:
    """Adding 0 turns -0.0 into 0.0."""
    return list((np.take_along_axis(values, order, 1).astype(float).round(6) + 0).tolist())

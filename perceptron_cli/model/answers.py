"""What a model says of cues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.model.reasons import Reason

DECIMALS = 6  # of scores and probabilities
JSON_KEYS = (
    "cue",
    "name",
    "best",
    "score",
    "runner_up",
    "runner_up_score",
    "repaired",
    "second_look",
    "probability",
    "box",
)


class AnswerPolicy(NamedTuple):
    """The options of `recall` that say when a cue gets a name. At most one of them is set."""

    raw: bool = False  # One pass through the network, and always a name.
    guess: bool = False  # Always a name.
    threshold: float | None = None  # A name from this score up.


class RankedName(NamedTuple):
    name: str
    score: float
    probability: float | None


class Neighbour(NamedTuple):
    """A stored example that is near to a cue."""

    name: str
    similarity: float
    picture: Array


@dataclass(slots=True)
class Answer:
    """The answer for one cue, or for one face in it."""

    origin: Origin
    name: str | None  # None if the cue is unknown
    best: str
    score: float
    runner_up: str | None
    runner_up_score: float | None
    repaired: bool
    second_look: bool
    probability: float | None  # that `best` is right, if the cue has one of the model's names
    top: Sequence[RankedName]  # as many of the best names as were asked for
    nearest: Sequence[Neighbour] = ()  # for a picture, if an explanation was asked for
    because: Sequence[Reason] = ()  # the same for a row
    # The network's output R. Only the Python interface fills it in.
    output: Array | None = field(default=None, compare=False, repr=False)

    @property
    def cue(self) -> str:
        """The cue's file, and its row if it is one."""
        return str(self.origin)

    @property
    def box(self) -> list[int] | None:
        """The left, top, width and height of the face, if the answer is for one."""
        return list(self.origin.box) if self.origin.box else None

    def summary(self) -> dict[str, Any]:
        """Return the facts that --json gives."""
        facts = {key: getattr(self, key) for key in JSON_KEYS}
        if self.because:
            facts["because"] = [reason._asdict() for reason in self.because]
        if self.top:
            facts["top"] = [ranked._asdict() for ranked in self.top]
        if self.nearest:
            facts["nearest"] = [
                {"name": near.name, "similarity": near.similarity} for near in self.nearest
            ]
        return facts


class _Place(NamedTuple):
    """One place in the ranking of names, such as the runner-up, as lists over all the cues."""

    names: list[Any]
    scores: list[Any]
    probabilities: list[Any]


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
    features: Array | None = None  # the fixed layer's outputs for the cues

    def rows(self, start: int, stop: int) -> "Answers":
        parts: list[Any] = [None if array is None else array[start:stop] for array in self]
        return Answers(*parts)

    @property
    def best(self) -> Array:
        return np.asarray(self.scores.argmax(axis=1))

    def revised(self, rows: Array, new: "Answers", accepted: Array | None = None) -> "Answers":
        """Put `new` answers in the place of these rows, or of those of them that are `accepted`."""
        taken = slice(None) if accepted is None else accepted
        changes = {}
        for key in ("seen", "outputs", "scores", "known", "repaired", "second_look"):
            changes[key] = getattr(self, key).copy()
            changes[key][rows[taken]] = getattr(new, key)[taken]
        return self._replace(**changes)

    def under(self, policy: AnswerPolicy) -> "Answers":
        """Put the user's rule for "unknown" in the place of the model's, if there is one."""
        if policy.threshold is not None:
            return self._replace(known=self.scores.max(axis=1) >= policy.threshold)
        if policy.raw or policy.guess:
            return self._replace(known=np.ones_like(self.known))
        return self

    def each(self, origins: Sequence[Origin], names: Sequence[str], top: int) -> Iterator[Answer]:
        """Yield each cue's answer, with its `top` best names.

        Each field is made as a list over all the cues, which is much faster than cue by cue.
        """
        places = self._places(names, max(2, top))
        first = places[0]
        nothing = [None] * len(self.known)
        second = places[1] if len(places) > 1 else _Place(nothing, nothing, nothing)
        known = self.known.tolist()
        given = [
            name if is_known else None for name, is_known in zip(first.names, known, strict=True)
        ]
        ranked = [map(RankedName, *place) for place in places[:top]]
        return map(
            Answer,
            origins,
            given,
            first.names,
            first.scores,
            second.names,
            second.scores,
            self.repaired.tolist(),
            self.second_look.tolist(),
            first.probabilities,
            map(list, zip(*ranked, strict=True)) if top else repeat(()),
        )

    def _places(self, names: Sequence[str], count: int) -> list[_Place]:
        # Scores that differ only by rounding error stay in the order of their names.
        keys = self.scores.round(DECIMALS)
        np.put_along_axis(keys, self.best[:, None], np.inf, axis=1)
        ranking = np.argsort(-keys, axis=1, kind="stable")[:, :count]
        name_array = np.array(names, object)
        return [
            _Place(
                names=name_array[labels].tolist(),
                scores=_rounded(self.scores, labels),
                probabilities=_rounded(self.probabilities, labels),
            )
            for labels in ranking.T
        ]


def _rounded(table: Array | None, columns: Array) -> list[Any]:
    """Return one number from each row of a table, or None for each if there is no table."""
    if table is None:
        return [None] * len(columns)
    numbers = table[np.arange(len(columns)), columns].astype(float).round(DECIMALS)
    return list((numbers + 0).tolist())  # Adding 0 turns -0.0 into 0.0.

"""Choose what a plot of many cues shows: the answers that most need a look."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from perceptron_cli.model.answers import Answer

Item = TypeVar("Item")


class Doubt(NamedTuple):
    is_unknown: bool
    certainty: float  # Among named answers, or among unknown ones, a lower one is more doubtful.


def doubt_of(answer: Answer) -> Doubt:
    """A name is doubtful if it hardly leads, and "unknown" is if it came near to a name."""
    if answer.name is None:
        return Doubt(True, -answer.score)
    return Doubt(False, answer.score - (answer.runner_up_score or 0))


@dataclass
class _Entry(Generic[Item]):
    item: Item
    certainty: float
    place: int  # among all that were offered


class MostDoubtful(Generic[Item]):
    """Keeps a few of many items: as many named as unknown ones, where there are enough."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.count = 0
        # Each of these has the most doubtful first.
        self._named: list[_Entry[Item]] = []
        self._unknown: list[_Entry[Item]] = []

    def offer(self, doubt: Doubt, make: Callable[[], Item]) -> None:
        """Consider one more item, which is made only if it is kept."""
        self.count += 1
        kept = self._unknown if doubt.is_unknown else self._named
        if len(kept) < self.most or doubt.certainty < kept[-1].certainty:
            kept.append(_Entry(make(), doubt.certainty, self.count))
            kept.sort(key=lambda entry: entry.certainty)
            del kept[self.most :]

    def items(self) -> list[Item]:
        """Return all in the order given if they are few, and else the most doubtful first."""
        if self.count <= self.most:
            entries = sorted(self._named + self._unknown, key=lambda entry: entry.place)
        else:
            room_for_named = max(self.most // 2, self.most - len(self._unknown))
            entries = self._named[:room_for_named] + self._unknown
        return [entry.item for entry in entries[: self.most]]

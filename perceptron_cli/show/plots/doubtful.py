"""Choose what a plot of many cues shows: the answers that most need a look."""

from collections.abc import Callable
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


class MostDoubtful(Generic[Item]):
    """Keeps a few of many items: as many named as unknown ones, where there are enough."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.count = 0
        # For the named and for the unknown: each item, after its certainty and its place.
        self._kept: tuple[list[tuple[float, int, Item]], ...] = ([], [])

    def offer(self, doubt: Doubt, make: Callable[[], Item]) -> None:
        """Consider one more item, which is made only if it is kept."""
        self.count += 1
        kept = self._kept[doubt.is_unknown]
        if len(kept) < self.most or doubt.certainty < kept[-1][0]:
            kept.append((doubt.certainty, self.count, make()))
            kept.sort(key=lambda entry: entry[:2])
            del kept[self.most :]

    def items(self) -> list[Item]:
        """Return all in the order given if they are few, and else the most doubtful first."""
        named, unknown = self._kept
        if self.count <= self.most:
            return [item for _, _, item in sorted(named + unknown, key=lambda entry: entry[1])]
        named = named[: max(self.most // 2, self.most - len(unknown))]
        return [item for _, _, item in named + unknown][: self.most]

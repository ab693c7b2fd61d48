"""The interface of everything that `recall` sends its answers to."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from perceptron_cli.errors import BadCue
from perceptron_cli.model.answers import Answer, Answers
from perceptron_cli.read.cues import Cues


class AnsweredBatch(NamedTuple):
    cues: Cues  # all that were read together. A large table is answered in several batches.
    arrays: Answers
    answers: list[Answer]  # the same answers, one by one


class AnswerWriter(ABC):
    @abstractmethod
    def write(self, batch: AnsweredBatch) -> None: ...

    def write_error(self, error: BadCue) -> None:  # noqa: B027
        """Take note of a cue that could not be read, in its place among the others."""

    def finish(self) -> None:  # noqa: B027
        """Write whatever had to wait for the last answer."""

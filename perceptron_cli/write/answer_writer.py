"""The interface of everything that `recall` sends its answers to."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

from perceptron_cli.errors import BadCue
from perceptron_cli.inputs.originals import Photo
from perceptron_cli.model.answers import Answer, Answers
from perceptron_cli.read.cues import Cues
from perceptron_cli.regression.regressor import Estimate


class AnsweredBatch(NamedTuple):
    cues: Cues  # all that were read together. A large table is answered in several batches.
    arrays: Answers
    answers: list[Answer]  # the same answers, one by one
    photo: Photo | None = None  # the only cue, if the answers are those for its faces

    @property
    def is_photo_with_no_face(self) -> bool:
        return self.photo is not None and self.answers[0].box is None and not self.arrays.known[0]

    @property
    def has_unknown_cue(self) -> bool:
        return not self.one_for_each_cue().arrays.known.all()

    def one_for_each_cue(self) -> "AnsweredBatch":
        """Let a photo's largest named face stand for it, or else its largest face."""
        if self.photo is None:
            return self
        row = int(self.arrays.known.argmax())
        return self._replace(arrays=self.arrays.rows(row, row + 1), answers=[self.answers[row]])


class EstimatedBatch(NamedTuple):
    """The answers of a model of numbers."""

    cues: Cues
    answers: list[Estimate]

    @property
    def has_unknown_cue(self) -> bool:
        return False


Batch = TypeVar("Batch", bound=AnsweredBatch | EstimatedBatch)


class Writer(ABC, Generic[Batch]):
    @abstractmethod
    def write(self, batch: Batch) -> None: ...

    def write_error(self, error: BadCue) -> None:
        """Take note of a cue that could not be read, in its place among the others."""

    def finish(self) -> None:
        """Write whatever had to wait for the last answer."""


AnswerWriter = Writer[AnsweredBatch]
EstimateWriter = Writer[EstimatedBatch]

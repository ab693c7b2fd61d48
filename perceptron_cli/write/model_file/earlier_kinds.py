"""The rules by which models of earlier format versions answer, where today's rules differ.

Only `upgrade.py` gives a model these kinds. `add` and `forget` store it anew with today's.
"""

from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.memory.picture_memory import PictureMemory
from perceptron_cli.model.answers import Answers
from perceptron_cli.model.novelty import NoveltyDetector
from perceptron_cli.recogniser.recogniser import Recogniser

if TYPE_CHECKING:
    from perceptron_cli.memory.second_look import SecondLook


class Version1Pictures(Pictures):
    """Cues are turned grey before they are resized."""

    kind = "version 1 pictures"

    @property
    def stored_shape(self) -> Shape:
        return self.shape


class Version2Table(Table):
    """Missing or new text gets the mean of each of its column's inputs, as a number does."""

    kind = "version 2 table"

    def encode(self, values: Array) -> Array:
        inputs = super().encode(values)
        inputs[np.isnan(values[:, self.input_map.sources])] = 0
        return inputs


class Version1Detector(NoveltyDetector):
    """The doubt is the distance over the best name's score."""

    kind = "version 1"

    @staticmethod
    def doubts(distances: Array, scores: Array, best: Array) -> Array:
        return np.asarray(distances / np.maximum(scores[np.arange(len(best)), best], 1e-12))


class Version2Detector(NoveltyDetector):
    """The doubt is the distance over the square root of the best name's score."""

    kind = "version 2"

    @staticmethod
    def doubts(distances: Array, scores: Array, best: Array) -> Array:
        return np.asarray(distances / np.sqrt(scores[np.arange(len(best)), best].clip(1e-12, 1)))


class Version1Recogniser(Recogniser):
    """It holds no estimate of how often it says "unknown", so its report is silent on that."""

    kind = "version 1 recogniser"

    @property
    def says_unknown(self) -> bool:
        return False


class Version1Memory(PictureMemory):
    """It takes no second look, and fully trusts a repair that explains the cue."""

    kind = "version 1 memory"

    @property
    def says_unknown(self) -> bool:
        return False

    def trust_in_repairs(self, leads: Array, explained: Array) -> Array:
        return np.where(explained, 1, leads)

    def look_again(self, answers: Answers, rows: Array, listener: Listener) -> Answers:
        return answers


class Version2Memory(PictureMemory):
    kind = "version 2 memory"

    def new_second_look(self, listener: Listener) -> "SecondLook":
        from perceptron_cli.write.model_file.version2_look import Version2Look

        return Version2Look(self, listener)


EARLIER_KINDS = (
    Version1Pictures,
    Version2Table,
    Version1Detector,
    Version2Detector,
    Version1Recogniser,
    Version1Memory,
    Version2Memory,
)

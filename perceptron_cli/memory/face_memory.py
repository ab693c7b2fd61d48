"""A memory of photos of people. The face in a new photo says which stored picture is meant."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import Array, flat
from perceptron_cli.core.pixels import grey
from perceptron_cli.inputs.faces import StoredFaces
from perceptron_cli.listener import Listener
from perceptron_cli.memory.picture_memory import COPY_LEVELS, PictureMemory
from perceptron_cli.model.answers import AnswerPolicy, Answers

if TYPE_CHECKING:
    from perceptron_cli.memory.repair.matching import Repair

# A cue may be a damaged copy of a stored picture only if this share of the face is untouched.
# Otherwise anyone in front of the same background would pass for one.
UNTOUCHED_SHARE = 0.25
SEARCHED_PICTURES = 8
GRID = np.linspace(0.15, 0.85, 16)  # where a face's box is sampled, across and down


class FaceMemory(PictureMemory):
    """Its network is the textbook's, on whole pictures. `faces/answering.py` gives it its cues."""

    kind = "face memory"

    @property
    def finds_faces(self) -> bool:
        return True

    @property
    def faces(self) -> StoredFaces:
        assert self.data.faces is not None
        return self.data.faces

    @property
    def hidden(self) -> str:
        return "faces"

    def answers_each_face(self, policy: AnswerPolicy) -> bool:
        """--raw is one pass of the whole picture through the network."""
        return not policy.raw

    def answer_faces(self, faces: Array, listener: Listener) -> Answers:
        """Answer straightened faces with the stored pictures of the same people."""
        second_look = self.second_look(listener)
        found = second_look.look(faces)
        return self.answers_by_look(found)._replace(cues=faces, features=found.features)

    def look_again(self, answers: Answers, rows: Array, listener: Listener) -> Answers:
        """A whole picture gets no second look. `answer_faces` uses it on each face instead."""
        return answers

    def resembled_by(self, cue: Array) -> Array:
        """Mark the stored pictures that a cue, of their size, could be a damaged copy of."""
        return self._untouched_shares(cue) >= UNTOUCHED_SHARE

    def repairs_of(self, cues: Array) -> "list[Repair]":
        """Only the few pictures that a cue most resembles can be its original."""
        from perceptron_cli.memory.repair.matching import Repairer

        repairs = []
        for cue, own_planes in zip(cues, self.planes_of(cues), strict=True):
            likeliest = np.argsort(-self._untouched_shares(cue), kind="stable")[:SEARCHED_PICTURES]
            repair = Repairer(self.planes_of(self.data.values[likeliest])).repair(own_planes)
            repairs.append(repair._replace(stored=int(likeliest[repair.stored])))
        return repairs

    def _untouched_shares(self, cue: Array) -> Array:
        places, stored = self._face_samples
        differences = np.abs(grey(cue[None]).take(places) - stored)
        return np.asarray(np.count_nonzero(differences <= COPY_LEVELS, axis=1) / places.shape[1])

    @cached_property
    def _face_samples(self) -> tuple[Array, Array]:
        """A grid on each stored face, as places in the flat picture, and the grey levels there."""
        whole_picture = (0, 0, 1, 1)
        boxes = np.where(self.faces.found[:, None], self.faces.boxes, whole_picture)
        left, top, width, height = boxes.T[:, :, None]
        picture_height, picture_width = self.encoding.size
        rows = ((top + height * GRID) * picture_height).astype(int)[:, :, None]
        columns = ((left + width * GRID) * picture_width).astype(int)[:, None, :]
        pictures = np.arange(len(boxes))[:, None, None]
        levels = grey(self.data.values[pictures, rows, columns]).astype(np.int16)
        return flat(rows * picture_width + columns), flat(levels)

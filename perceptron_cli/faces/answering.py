"""Answer photos face by face, for a memory or a recogniser."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks
from perceptron_cli.core.pixels import resized, stacked
from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.faces.finder import SEARCH_SIDE, Face, FaceFinder
from perceptron_cli.inputs.faces import FACE_SIDE
from perceptron_cli.inputs.origin import Box
from perceptron_cli.inputs.originals import Photo, View
from perceptron_cli.layers.opencv import opencv_map
from perceptron_cli.layers.weights import NoWeights
from perceptron_cli.listener import Listener
from perceptron_cli.memory.face_memory import FaceMemory
from perceptron_cli.model.answers import AnswerPolicy, Answers
from perceptron_cli.model.model import Model

PHOTOS_AT_ONCE = 50  # This many keep the cores busy, and the first answers still come soon.
# A batch costs a pass over all the weights, however few photos it has. So it grows with the model,
# by one photo for so many names.
NAMES_FOR_A_PHOTO = 4
BLANK_FACE = np.zeros((FACE_SIDE, FACE_SIDE, 3), np.uint8)


class AnsweredPhoto(NamedTuple):
    """A row of answers for each face, largest first. With no face, there is one row, and no box."""

    photo: Photo
    boxes: Sequence[Box | None]
    answers: Answers


class _Seen(NamedTuple):
    """A photo after reading.

    One that resembles a memory's stored picture has a `copy`, and is searched for `faces` only if
    the memory does not know that copy.
    """

    own_size: Shape
    faces: Sequence[Face] = ()
    copy: Array | None = None  # the photo at a memory's size, if it resembles a stored picture


class PhotoAnswerer:
    def __init__(self, model: Model, policy: AnswerPolicy, listener: Listener) -> None:
        self.model = model
        self.policy = policy
        self.listener = listener
        self._finder = FaceFinder(listener)

    def answer(self, photos: Sequence[Photo]) -> Iterator[AnsweredPhoto | BadCue]:
        """Yield each photo's answers in order, or an error if it cannot be read."""
        batch_size = max(PHOTOS_AT_ONCE, len(self.model.names) // NAMES_FOR_A_PHOTO)
        for part in blocks(len(photos), 1, batch_size):
            yield from self._answer_batch(photos[part])

    def _answer_batch(self, photos: Sequence[Photo]) -> list[AnsweredPhoto | BadCue]:
        results: dict[int, AnsweredPhoto | BadCue] = {}
        seen: dict[int, _Seen] = {}
        for place, read in enumerate(opencv_map(self._read, photos)):
            if isinstance(read, BadCue):
                results[place] = read
            else:
                seen[place] = read
        if isinstance(self.model, FaceMemory):
            results |= self._answer_copies(self.model, photos, seen)

        faces = {}
        for place in seen.keys() - results.keys():
            was_searched = seen[place].copy is None
            faces[place] = seen[place].faces if was_searched else self._faces_in(photos[place])
        if faces:
            results |= self._answer_faces(photos, faces)
        return [results[place] for place in range(len(photos))]

    def _read(self, photo: Photo) -> _Seen | BadCue:
        try:
            view = photo.original.view(SEARCH_SIDE)
            if isinstance(self.model, FaceMemory) and _resembles(self.model, view):
                # It is read again just as the stored pictures were, so that a copy is exact.
                return _Seen(view.own_size, copy=photo.original.read(self.model.encoding))
            return _Seen(view.own_size, faces=self._finder.faces(photo.original, view))
        except NoWeights:
            raise
        except InputError as error:
            return BadCue(str(photo.origin), str(error))

    def _faces_in(self, photo: Photo) -> list[Face]:
        return self._finder.faces(photo.original, photo.original.view(SEARCH_SIDE))

    def _answer_copies(
        self, memory: FaceMemory, photos: Sequence[Photo], seen: dict[int, _Seen]
    ) -> dict[int, AnsweredPhoto]:
        """Answer the stored pictures and damaged copies of them, which need no face found."""
        copies = {place: own.copy for place, own in seen.items() if own.copy is not None}
        if not copies:
            return {}
        batches = memory.answer(stacked(list(copies.values())), listener=self.listener)
        rows = (batch.rows(row, row + 1) for batch in batches for row in range(len(batch.known)))
        results = {}
        for (place, cue), answers in zip(copies.items(), rows, strict=True):
            (stored,) = answers.best
            if answers.known[0] and memory.resembled_by(cue)[stored]:
                box = memory.faces.box_in(stored, seen[place].own_size)
                answers = answers._replace(features=memory.faces.features[[stored]])
                results[place] = AnsweredPhoto(photos[place], [box], answers.under(self.policy))
        return results

    def _answer_faces(
        self, photos: Sequence[Photo], faces: dict[int, Sequence[Face]]
    ) -> dict[int, AnsweredPhoto]:
        # A photo with no face gets a blank one, so that it too has a row of answers.
        pixels = [[face.pixels for face in own] or [BLANK_FACE] for own in faces.values()]
        answers = self.model.answer_faces(np.concatenate(pixels), self.listener)
        results = {}
        start = 0
        for place, own in faces.items():
            rows = answers.rows(start, start + max(1, len(own)))
            start += len(rows.known)
            if own:
                boxes = [face.box for face in own]
                results[place] = AnsweredPhoto(photos[place], boxes, rows.under(self.policy))
            else:
                results[place] = AnsweredPhoto(photos[place], [None], _for_no_face(rows))
        return results


def _resembles(memory: FaceMemory, view: View) -> bool:
    return bool(memory.resembled_by(resized(view.pixels[None], memory.encoding.size)[0]).any())


def _for_no_face(answers: Answers) -> Answers:
    """No policy names a photo with no face, since any name would be arbitrary."""
    return answers._replace(
        scores=np.zeros_like(answers.scores),
        known=np.array([False]),
        second_look=np.array([False]),
        probabilities=None,
    )

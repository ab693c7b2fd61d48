"""The work of `recall`: read the cues, and answer them a batch at a time."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple, cast

import numpy as np

from perceptron_cli import checks
from perceptron_cli.errors import BadCue, listing
from perceptron_cli.inputs.faces import Faces
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.originals import Photo
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.inputs.speckle import speckle
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.answers import AnswerPolicy
from perceptron_cli.model.model import Model
from perceptron_cli.read.cues import Cues, in_stored_units, read_cues
from perceptron_cli.read.objects import each_cue, given
from perceptron_cli.read.source import TableOptions
from perceptron_cli.write.answer_writer import AnsweredBatch

Batches = Iterator[AnsweredBatch | BadCue]


class RecallOptions(NamedTuple):
    policy: AnswerPolicy
    table: TableOptions
    top: int
    noise: float
    seed: int
    explain: bool

    def check(self) -> None:
        checks.one_of(**self.policy._asdict())
        checks.number("--threshold", self.policy.threshold)
        checks.whole("--top", self.top, 0)
        checks.number("--noise", self.noise, 0, 1)
        checks.whole("--seed", self.seed, 0)


def recall_batches(model: Model, cues: Any, options: RecallOptions, listener: Listener) -> Batches:
    """Yield answers as they are found, with an error in the place of a cue that cannot be read."""
    options.check()
    model.fixed.prepare(listener)
    recall = _face_by_face if model.answers_each_face(options.policy) else _cue_by_cue
    batches = recall(model, cues, options, listener)
    if not options.explain:
        return batches
    explained = _with_reasons if isinstance(model.encoding, Table) else _with_nearest
    return explained(model, batches)


def _with_reasons(model: Model, batches: Batches) -> Batches:
    for batch in batches:
        if isinstance(batch, AnsweredBatch):
            for answer, because in zip(batch.answers, model.reasons_for(batch.arrays), strict=True):
                answer.because = because
        yield batch


def _with_nearest(model: Model, batches: Batches) -> Batches:
    from perceptron_cli.model.nearest import NearestExamples

    examples = NearestExamples(model)
    for batch in batches:
        if isinstance(batch, AnsweredBatch) and not batch.is_photo_with_no_face:
            for answer, nearest in zip(batch.answers, examples.of(batch.arrays), strict=True):
                answer.nearest = nearest
        yield batch


def _face_by_face(model: Model, cues: Any, options: RecallOptions, listener: Listener) -> Batches:
    """Yield a batch for each photo."""
    from perceptron_cli.faces.answering import PhotoAnswerer
    from perceptron_cli.faces.noise import with_noise
    from perceptron_cli.read.photos import list_photos

    assert isinstance(model.encoding, Pictures)
    answerer = PhotoAnswerer(model, options.policy, listener)
    listed = list_photos(cues, Faces.like(model.encoding), listener)
    for is_bad, run in groupby(listed, lambda photo: isinstance(photo, BadCue)):
        if is_bad:
            yield from cast(Iterator[BadCue], run)
            continue
        photos = with_noise(cast(list[Photo], list(run)), options.noise, options.seed)
        for done, result in enumerate(answerer.answer(photos), 1):
            if isinstance(result, BadCue):
                yield result
            else:
                photo, boxes, arrays = result
                origins = [photo.origin._replace(box=box) for box in boxes]
                has_ranking = boxes[0] is not None or arrays.known[0]
                answers = list(arrays.each(origins, model.names, options.top if has_ranking else 0))
                yield AnsweredBatch(Cues([photo.origin], arrays.cues), arrays, answers, photo)
            listener.progress("Recalling", done, len(photos))


def prepared_cues(
    model: Model, cues: Any, options: RecallOptions, listener: Listener
) -> Iterator[Cues | BadCue]:
    """Read the cues, check their units unless an answer is demanded, and add any noise."""
    rng = np.random.default_rng(options.seed) if options.noise else None
    for read in read_cues([given(cue) for cue in each_cue(cues)], model, options.table, listener):
        if not (options.policy.guess or options.policy.raw):
            read = in_stored_units(read, model)
        if rng and isinstance(read, Cues):
            noisy = speckle(read.values, options.noise, model.encoding.extremes(), rng)
            read = read._replace(values=noisy)
        yield read


def _cue_by_cue(model: Model, cues: Any, options: RecallOptions, listener: Listener) -> Batches:
    unknown_and_stretched: list[Origin] = []
    answered = 0
    for read in prepared_cues(model, cues, options, listener):
        if isinstance(read, BadCue):
            yield read
            continue
        stretched = {read.origins[row] for row in read.stretched}
        total = read.file_count or len(read.values)
        for batch in _answer(model, read, options, listener):
            yield batch
            if stretched:
                unknown = [answer.origin for answer in batch.answers if answer.name is None]
                unknown_and_stretched += [origin for origin in unknown if origin in stretched]
            answered += len(batch.answers)
            listener.progress("Recalling", answered, total)
            if answered >= total:  # The count starts again for the next file or folder.
                answered = 0

    if unknown_and_stretched and model.minds_stretching:
        listener.note(
            f"{listing(unknown_and_stretched, 3)} had a different shape from the model's pictures "
            "and got stretched, which may be why the answer is unknown. Crop to the same "
            f"proportions as the model's {model.encoding.description}."
        )


def _answer(
    model: Model, cues: Cues, options: RecallOptions, listener: Listener
) -> Iterator[AnsweredBatch]:
    start = 0
    for arrays in model.answer(cues.values, options.policy, listener):
        stop = start + len(arrays.known)
        answers = arrays.each(cues.origins[start:stop], model.names, options.top or 0)
        yield AnsweredBatch(cues, arrays, list(answers))
        start = stop

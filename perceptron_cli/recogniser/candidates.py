"""List the ways in which a recogniser could see its examples. `selection.py` chooses one."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from perceptron_cli.core.marks import are_marks
from perceptron_cli.core.pixels import grey, is_colour
from perceptron_cli.inputs.distinctions import loses_distinctions
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.faces import Faces
from perceptron_cli.inputs.photos import are_colour_photos
from perceptron_cli.inputs.pictures import Handwriting, Pictures
from perceptron_cli.layers import pretrained
from perceptron_cli.layers.faces import FaceLayer
from perceptron_cli.layers.kernel import KernelUnits
from perceptron_cli.layers.kinds import LayerSpec
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.manhattan import ManhattanUnits
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.layers.patches import PatchLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.layers.random import RandomUnits, SharpRandomUnits, SmoothRandomUnits
from perceptron_cli.layers.steps import StepUnits
from perceptron_cli.model.model import Model
from perceptron_cli.recogniser.augmentation import (
    CROPS,
    CROPS_AND_MIRRORS,
    NO_AUGMENTATION,
    SLIGHT_CROPS,
    Augmentation,
    rows_to_augment,
)
from perceptron_cli.recogniser.task import Task

# A preference is the factor by which a candidate's held-out loss may exceed another's. It stands
# for an assumption about new cues that a few examples cannot test.
HANDWRITING_PREFERENCE = 1.5  # Marks will come in other inks, sizes and places.
PRETRAINED_PREFERENCE = 1.25  # A built-in layer that does as well on a few photos was lucky.
MOST_STEP_COLUMNS = 300  # In a wider table, each column would get too few cuts.
# Manhattan distances are not matrix products, so a larger table would be slow to fit.
MOST_MANHATTAN_CELLS = 2**15


class Cost(Enum):
    """The more a candidate costs, the worse the best so far must be before it is tried."""

    FREE = auto()
    SOME_TIME = auto()
    DOWNLOAD = auto()


@dataclass(frozen=True)
class Candidate:
    """One way from an example to the features that the output units weigh."""

    encoding: Encoding  # Its shape is the size of the input.
    layer: LayerSpec | FixedLayer
    augmentation: Augmentation = NO_AUGMENTATION
    cost: Cost = Cost.FREE
    preference: float = 1.0


def candidates_for(task: Task, start: Model | None = None) -> list[Candidate]:
    """Return the candidates in the order in which they are to be tried."""
    if start:  # Training goes on with what was chosen before.
        return [Candidate(start.encoding, start.fixed)]
    encoding = task.examples.encoding
    asked = task.settings.hidden_option.fixed
    if asked:
        asked.check_takes(encoding.shape)
    if not isinstance(encoding, Pictures):
        return [Candidate(encoding, layer) for layer in layers_for_rows(task)]
    if not task.examples.faces:
        return _for_whole_pictures(task, encoding, asked)
    faces = Candidate(Faces.like(encoding), FaceLayer())
    if task.names_are_people or task.settings.hidden_option.asks_for(FaceLayer):
        return [faces]
    # The names may be kinds of face, such as "mask", which other layers may tell apart better.
    return [faces, *_for_whole_pictures(task, encoding, asked)]


def _for_whole_pictures(task: Task, encoding: Pictures, asked: LayerSpec | None) -> list[Candidate]:
    if asked and asked.kind is PretrainedLayer:
        return [_pretrained(task, encoding, asked)]

    built_in = _built_in_candidates(task, encoding, asked or LayerSpec(PatchLayer))
    if asked or not are_colour_photos(task.examples.values):
        return built_in
    if task.can_compare:
        return [*built_in, _pretrained(task, encoding, LayerSpec(PretrainedLayer))]
    # With nothing to measure, the first candidate is used. For photos, that must be the strongest.
    layer = PretrainedLayer(None, side=pretrained.FULL_SIDE)
    return [_pretrained(task, encoding, layer, layer.side), *built_in]


def layers_for_rows(task: Task) -> list[LayerSpec]:
    """A line can extrapolate, kernel units follow curves, and step units follow jumps."""
    asked = task.settings.hidden_option.fixed
    if asked and asked.kind is RandomUnits:
        kinds = (RandomUnits, SmoothRandomUnits, SharpRandomUnits)
        return [LayerSpec(kind, asked.argument) for kind in kinds]
    if asked:
        return [asked]
    layers = [LayerSpec(NoLayer), LayerSpec(KernelUnits)]
    (width,) = task.examples.encoding.shape
    if len(task.labels) * width <= MOST_MANHATTAN_CELLS:
        layers.append(LayerSpec(ManhattanUnits))
    if width <= MOST_STEP_COLUMNS:
        layers.append(LayerSpec(StepUnits))
    return layers


def _built_in_candidates(task: Task, stored: Pictures, layer: LayerSpec) -> list[Candidate]:
    # To any layer but patches, a crop is an unrelated input.
    augments = layer.kind is PatchLayer and len(rows_to_augment(task.labels)) > 0
    candidates = []
    for place, encoding in enumerate(_picture_encodings(task, stored)):
        plain = Candidate(encoding, layer, cost=Cost.FREE if place == 0 else Cost.SOME_TIME)
        if isinstance(encoding, Handwriting):
            augmentation = SLIGHT_CROPS if augments else NO_AUGMENTATION
            preference = HANDWRITING_PREFERENCE
            candidates.append(replace(plain, augmentation=augmentation, preference=preference))
        elif augments:
            candidates.append(replace(plain, augmentation=CROPS_AND_MIRRORS))
            candidates.append(replace(plain, augmentation=CROPS))
        else:
            candidates.append(plain)
    return candidates


def _picture_encodings(task: Task, stored: Pictures) -> list[Pictures]:
    """Return handwriting, grey and colour, as far as they apply.

    Each ignores less of a picture than the one before, so a cue must resemble the examples more.
    """
    if isinstance(stored, Handwriting):  # Only the centred marks were stored.
        return [stored]
    pictures = task.examples.values
    in_colour = stored.variant(stored.size, colour=True)
    if task.settings.colour:
        return [in_colour]

    encodings: list[Pictures] = [stored.as_handwriting()] if are_marks(pictures) else []
    encodings.append(stored.variant(stored.size, colour=False))
    if _may_use_colour(task, stored):
        if len(task.counts) == 1:  # One name cannot show that its colour does not matter.
            return [in_colour]
        encodings.append(in_colour)
    if task.counts.min() > 1:
        return encodings

    # A name's only picture cannot be held out to show what a simpler encoding loses.
    *simpler, fullest = encodings
    reference = pictures if fullest.in_colour else grey(pictures)
    lossless = [
        encoding
        for encoding in simpler
        if not loses_distinctions(task.inputs(encoding), reference, task.labels)
    ]
    return [*lossless, fullest]


def _pretrained(
    task: Task, stored: Pictures, layer: LayerSpec | FixedLayer, side: int = pretrained.SIDE
) -> Candidate:
    if earlier := task.examples.derived.get((Pictures.kind, PretrainedLayer.kind)):
        # In `add` and `forget`, the model file already held these features, so they cost nothing.
        return Candidate(earlier.encoding, earlier.layer, preference=PRETRAINED_PREFERENCE)
    encoding = stored.variant((side, side), colour=_may_use_colour(task, stored))
    return Candidate(encoding, layer, cost=Cost.DOWNLOAD, preference=PRETRAINED_PREFERENCE)


def _may_use_colour(task: Task, stored: Pictures) -> bool:
    if task.settings.colour is not None:
        return task.settings.colour
    return is_colour(task.examples.values) and not stored.binarize

"""Decide whether to look for faces. OpenCV and the weights are needed only once that is settled."""

import math

from perceptron_cli.core.pixels import is_colour
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.originals import one_by_one
from perceptron_cli.inputs.photos import look_photographed
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.faces import FaceLayer
from perceptron_cli.layers.kinds import LayerSpec
from perceptron_cli.listener import Listener
from perceptron_cli.model.settings import Settings

# Grey photos up to this size are the textbook's example, so they are stored as whole pictures.
SMALL_GREY_PIXELS = 65_536


def with_wanted_faces(data: Dataset, settings: Settings, listener: Listener) -> Dataset:
    """Return the dataset with its faces, if --hidden asks for them or the pictures call for it."""
    if settings.hidden_option.asks_for(FaceLayer):
        from perceptron_cli.faces.storing import with_faces

        _check_takes_faces(data)
        return with_faces(data, None, listener)
    if settings.leaves_layer_open and _are_real_photos(data):
        from perceptron_cli.faces.storing import with_faces_if_most_have_one

        return with_faces_if_most_have_one(data, listener)
    return data


def with_faces_for_adding(
    old: Dataset, new: Dataset, settings: Settings, listener: Listener
) -> tuple[Dataset, Dataset]:
    """Return a model's pictures and those to be added, both with their faces or both without.

    A model that was made without faces takes them up if its own small pictures still show them.
    """
    if not old.faces:
        old = with_wanted_faces(old, settings, listener)
    if not old.faces:
        return old, new
    from perceptron_cli.faces.storing import with_faces

    return old, with_faces(new, old, listener)


def _check_takes_faces(data: Dataset) -> None:
    LayerSpec(FaceLayer).check_takes(data.encoding.shape)
    if isinstance(data.encoding, Pictures) and data.encoding.binarize:
        raise InputError(
            "--hidden faces cannot find faces in pure black and white, so leave out --binarize."
        )


def _are_real_photos(data: Dataset) -> bool:
    if not isinstance(data.encoding, Pictures) or data.encoding.binarize:
        return False
    if not is_colour(data.values) and _usual_pixels(data) <= SMALL_GREY_PIXELS:
        return False
    return look_photographed(data.values)


def _usual_pixels(data: Dataset) -> int:
    """Return the median number of pixels in a few of the original pictures."""
    sample = data.best_pictures[:: len(data.labels) // 5 + 1]
    pixels = sorted(math.prod(picture.own_size()) for picture in one_by_one(sample))
    return pixels[len(pixels) // 2]

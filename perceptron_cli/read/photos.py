"""List the cues of a model of faces. Each is a whole photo, which is decoded only later."""

import os
from collections.abc import Iterator
from typing import Any

from PIL import Image

from perceptron_cli.errors import BadCue, InputError, describe
from perceptron_cli.files import is_folder
from perceptron_cli.inputs.faces import Faces
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.originals import Photo, PictureInMemory
from perceptron_cli.listener import Listener
from perceptron_cli.read.array_sets import array_rows
from perceptron_cli.read.arrays import loaded
from perceptron_cli.read.objects import each_cue, given
from perceptron_cli.read.pictures.folders import SUFFIXES, cue_files
from perceptron_cli.read.pictures.originals import PictureFile, PillowImage
from perceptron_cli.read.source import Frame, Given, called


def list_photos(cues: Any, encoding: Faces, listener: Listener) -> Iterator[Photo | BadCue]:
    """Yield the photos in the order given, with an error in the place of each bad source."""
    for cue in each_cue(cues):
        if isinstance(cue, Image.Image):
            yield Photo(Origin("array", 0), PillowImage.loaded(cue))
            continue
        source = given(cue)
        try:
            yield from _photos_in(source, encoding, listener)
        except (InputError, OSError) as error:
            yield BadCue(called(source, "array"), describe(error))


def _photos_in(source: Given, encoding: Faces, listener: Listener) -> list[Photo]:
    name = called(source, "array")
    if isinstance(source, str):
        if is_folder(source):
            return [Photo(Origin(path), PictureFile(path)) for path in cue_files(source, listener)]
        if SUFFIXES.search(source) and os.path.isfile(source):
            return [Photo(Origin(source), PictureFile(source))]
    data = loaded(source)
    if isinstance(data, Frame):
        raise InputError(
            f"This model names the faces in photos, but {name} is a table. Give photos."
        )
    if isinstance(data, bytes):
        return [Photo(Origin(name), PictureFile(name, data))]
    pictures = array_rows(data, name, encoding)
    return [Photo(Origin(name, row), PictureInMemory(own)) for row, own in enumerate(pictures)]

"""Where `recall -o` puts the network's outputs."""

import io
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import grey
from perceptron_cli.errors import InputError
from perceptron_cli.write import safeguards as files
from perceptron_cli.write.signature import SIGNATURE, is_signed

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".webp")
# `AnswerTable` writes the tables. They are here so that an error lists all that -o takes.
OUTPUT_SUFFIXES = (*PICTURE_SUFFIXES, ".npy", ".csv", ".tsv")
# A cue is called face.png, or rows.npy:3 if it is a row of a file.
CUE_SUFFIX = re.compile(r"\.[^.:]*(?=:|$)")


class Destination:
    """A picture file for one cue, an `.npy` file with a row for each, or a folder of pictures."""

    def __init__(self, option: str, model: str, cues: Sequence[str], force: bool) -> None:
        if option in ("", "-"):
            raise InputError("-o needs the name of a file or a folder. The answers go to stdout.")
        self.path = Path(option)
        self.is_folder = (
            option.endswith(("/", os.sep)) or self.path.is_dir() or not self.path.suffix
        )
        self.numbers = not self.is_folder and self.path.suffix.lower() == ".npy"
        self.rows: list[Array] = []  # for the .npy file

        inputs = [model, *cues]
        self._input_identities = files.identities(inputs) if self.path.is_dir() else set()
        self._names_written: set[str] = set()

        if not self.is_folder:
            files.check_output(self.path, OUTPUT_SUFFIXES, inputs, force)
        elif self.path.is_dir():
            files.check_writable(self.path / "output.png")
        elif self.path.exists():
            raise InputError(f"Cannot write pictures into {option}: it is not a folder.")
        else:
            files.check_writable(self.path)
        self.check_room(len(cues))

    def check_room(self, cues: int) -> None:
        """Refuse several cues for one picture file."""
        if cues > 1 and not (self.is_folder or self.numbers):
            raise InputError(f"{self.path} holds one picture. For more cues, give -o a folder.")

    def add_picture(self, cue: str, picture: Array) -> None:
        """Write the output for one cue."""
        if picture.ndim < 2:
            raise InputError("This model's outputs are numbers, so -o must name an .npy file.")
        path = self.path
        if self.is_folder:
            self.path.mkdir(exist_ok=True)
            path = self._claim_path(cue)
        with files.replacing(path) as file:
            file.write(_signed_picture(picture, path.suffix.lower()))

    def finish(self) -> None:
        """Write the rows of numbers, if there are any."""
        if self.rows:
            files.save_array(self.path, np.concatenate(self.rows))

    def _claim_path(self, cue: str) -> Path:
        """Return a path in the folder that is named after the cue, and numbered if need be."""
        stem = _output_stem(cue)
        path = self.path / f"{stem}.png"
        number = 1
        while not self._may_write(path):
            number += 1
            path = self.path / f"{stem}-{number}.png"
        self._names_written.add(path.name.casefold())
        return path

    def _may_write(self, path: Path) -> bool:
        """Say whether the path is free, or holds an output of an earlier run that is no input."""
        if path.name.casefold() in self._names_written:
            return False
        if not path.exists():
            return True
        is_input = files.identity(path) in self._input_identities
        return path.is_file() and not is_input and is_signed(path)


def _output_stem(cue: str) -> str:
    """Return face for photos/face.png, and rows-3 for rows.npy:3."""
    if cue == files.STANDARD_INPUT:
        return "stdin"
    return CUE_SUFFIX.sub("", Path(cue).name).replace(":", "-")


def _signed_picture(picture: Array, suffix: str) -> bytes:
    """Return the bytes of a picture file, with the signature wherever its format has room."""
    from PIL import Image, PngImagePlugin

    # Looking a suffix up loads every Pillow plugin, which the usual PNG does not need.
    file_format = "PNG" if suffix == ".png" else Image.registered_extensions()[suffix]
    png_text = PngImagePlugin.PngInfo()
    png_text.add_text("Software", SIGNATURE)
    options: dict[str, dict[str, Any]] = {
        "PNG": {"pnginfo": png_text},
        "JPEG": {"comment": SIGNATURE, "quality": 95},
        "GIF": {"comment": SIGNATURE},
        "TIFF": {"software": SIGNATURE},
        "WEBP": {"xmp": f"<!-- {SIGNATURE} -->".encode(), "lossless": True},
    }
    if suffix == ".pgm":
        picture = grey(picture[None])[0]
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, file_format, **options.get(file_format, {}))
    data = buffer.getvalue()

    if suffix == ".pgm":  # A comment may follow the first line.
        return data.replace(b"\n", f"\n# {SIGNATURE}\n".encode(), 1)
    if suffix == ".bmp":  # It has no metadata, but readers ignore bytes after the pixels.
        return data + SIGNATURE.encode()
    return data

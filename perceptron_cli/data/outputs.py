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
from perceptron_cli.data import files
from perceptron_cli.data.files import STANDARD_INPUT, check_writable, replacing, save_array
from perceptron_cli.data.signature import SIGNATURE, is_signed
from perceptron_cli.errors import InputError

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".webp")


class Destination:
    """A picture file for one cue, an `.npy` file with a row for each, or a folder of pictures."""

    def __init__(self, option: str, model: str, cues: Sequence[str], force: bool) -> None:
        if option in ("", "-"):
            raise InputError("-o needs the name of a file or a folder. The answers go to stdout.")
        self.path, inputs = Path(option), [model, *cues]
        self.folder = option.endswith(("/", os.sep)) or self.path.is_dir() or not self.path.suffix
        self.numbers = not self.folder and self.path.suffix.lower() == ".npy"
        self.inputs = files.identities(inputs) if self.path.is_dir() else set()
        self.rows: list[Array] = []
        self.taken: set[str] = set()
        if not self.folder:
            files.check_output(
                self.path, (*PICTURE_SUFFIXES, ".npy", ".csv", ".tsv"), inputs, force
            )
        elif self.path.exists() and not self.path.is_dir():
            raise InputError(f"Cannot write pictures into {option}: it is not a folder.")
        else:
            check_writable(self.path / "output.png" if self.path.exists() else self.path)
        self.check_room(len(cues))

    def check_room(self, cues: int) -> None:
        """Refuse several cues for one picture file."""
        if cues > 1 and not (self.folder or self.numbers):
            raise InputError(f"{self.path} holds one picture. For more cues, give -o a folder.")

    def add_picture(self, cue: str, picture: Array) -> None:
        """Write the output for one cue."""
        if picture.ndim < 2:
            raise InputError("This model's outputs are numbers, so -o must name an .npy file.")
        path = self._free_name(cue) if self.folder else self.path
        with replacing(path) as file:
            file.write(_signed_picture(picture, path.suffix.lower()))

    def finish(self) -> None:
        """Write the rows of numbers, if there are any."""
        if self.rows:
            save_array(self.path, np.concatenate(self.rows))

    def _free_name(self, cue: str) -> Path:
        """Name the output after its cue, but never replace a file of the user's or of this run."""
        self.path.mkdir(exist_ok=True)
        stem = "stdin" if cue == STANDARD_INPUT else re.sub(r"\.[^.:]*(?=:|$)", "", Path(cue).name)
        stem = stem.replace(":", "-")
        name, copies = stem, 1
        while name.casefold() in self.taken or not self._replaceable(self.path / f"{name}.png"):
            copies += 1
            name = f"{stem}-{copies}"
        self.taken.add(name.casefold())
        return self.path / f"{name}.png"

    def _replaceable(self, path: Path) -> bool:
        if not path.exists():
            return True
        return path.is_file() and files.identity(path) not in self.inputs and is_signed(path)


def _signed_picture(picture: Array, suffix: str) -> bytes:
    from PIL import Image, PngImagePlugin

    kind = "PNG" if suffix == ".png" else Image.registered_extensions()[suffix]
    text, file = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_text("Software", SIGNATURE)
    options: dict[str, dict[str, Any]] = {
        "PNG": {"pnginfo": text},
        "JPEG": {"comment": SIGNATURE, "quality": 95},
        "GIF": {"comment": SIGNATURE},
        "TIFF": {"software": SIGNATURE},
        "WEBP": {"xmp": f"<!-- {SIGNATURE} -->".encode(), "lossless": True},
    }
    picture = grey(picture[None])[0] if suffix == ".pgm" else picture
    Image.fromarray(picture).save(file, kind, **options.get(kind, {}))
    if kind == "PPM":
        return file.getvalue().replace(b"\n", f"\n# {SIGNATURE}\n".encode(), 1)
    return file.getvalue() + (SIGNATURE.encode() if kind == "BMP" else b"")

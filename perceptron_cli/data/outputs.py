"""Where `recall -o` puts the network's outputs."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from perceptron_cli.core.patterns import Array
from perceptron_cli.data.files import STANDARD_INPUT, check_writable, replacing, save_array
from perceptron_cli.errors import InputError

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".webp")
MARK = ("Software", "perceptron")  # in the PNG files that we write, and may therefore replace


class Destination:
    """A picture file for one cue, an `.npy` file with a row for each, or a folder of pictures."""

    def __init__(self, option: str, inputs: Sequence[str], has_pictures: bool) -> None:
        if option in ("", "-"):
            raise InputError("-o needs the name of a file or a folder. The answers go to stdout.")
        self.path = Path(option)
        self.folder = option.endswith(("/", os.sep)) or self.path.is_dir() or not self.path.suffix
        self.numbers = not self.folder and self.path.suffix.lower() == ".npy"
        self.inputs = {os.path.realpath(source) for source in inputs}
        self.rows: list[Array] = []
        self.taken: set[str] = set()
        if not self.folder:
            check_writable(self.path, inputs, (*PICTURE_SUFFIXES, ".npy"))
        elif self.path.exists() and not self.path.is_dir():
            raise InputError(f"Cannot write pictures into {option}: it is not a folder.")
        else:
            check_writable(self.path / "output.png" if self.path.exists() else self.path)
        if not (self.numbers or has_pictures):
            raise InputError("This model's outputs are numbers, so -o must name an .npy file.")

    def check_room(self, cues: int) -> None:
        """Refuse several cues for one picture file."""
        if cues > 1 and not (self.folder or self.numbers):
            raise InputError(f"{self.path} holds one picture. For more cues, give -o a folder.")

    def add_picture(self, cue: str, picture: Array) -> None:
        """Write the output for one cue."""
        path = self._free_name(cue) if self.folder else self.path
        text = PngImagePlugin.PngInfo()
        text.add_text(*MARK)
        kind = (
            "PNG" if path.suffix == ".png" else Image.registered_extensions()[path.suffix.lower()]
        )
        options = {"PNG": {"pnginfo": text}, "JPEG": {"quality": 95}, "WEBP": {"lossless": True}}
        with replacing(path) as file:
            Image.fromarray(picture).save(file, kind, **options.get(kind, {}))  # type: ignore[arg-type]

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
        if {
            os.path.realpath(path),
            os.path.realpath(self.path),
        } & self.inputs or not path.is_file():
            return False
        with path.open("rb") as file:
            return "\0".join(MARK).encode() in file.read(100)

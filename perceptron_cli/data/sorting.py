"""`recall --sort-into`: copy each picture to the folder of its name, and lose nothing."""

import filecmp
import os
import re
import shutil
import zlib
from pathlib import Path

from perceptron_cli.data.files import check_writable, replacing
from perceptron_cli.errors import InputError

UNKNOWN = "unknown"  # the folder for pictures that got no name
UNSAFE_CHARACTER = re.compile(
    r"""
      [<>:"/\\|?*\x00-\x1f]  # Some system forbids these.
    | %                      # This begins an escape.
    | ^\.                    # A leading dot hides a folder, or leads out of it.
    | [. ]$                  # Windows drops these from the end.
    | ^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).  # Windows keeps these names for devices.
    | ^(?=unknown$).         # A model's name must not pass for the folder of unnamed pictures.
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Most file systems allow 255 bytes in a name, and a character takes up to four.
LONGEST_NAME_BYTES = 200
SHORTENED_NAME_CHARACTERS = 45


class Sorter:
    """Copies pictures into a folder, which has a sub-folder for each name."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"Cannot sort into {folder}: it is not a folder.")
        # The folder is made later, inside the nearest one that exists.
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        check_writable(nearest / "-")
        self.folder = folder

    def add(self, cue: str, name: str | None) -> None:
        """Copy the picture to the sub-folder of this name, or to `unknown` if it has none."""
        source = Path(cue)
        if not source.is_file():
            raise InputError(f"--sort-into copies picture files, and {cue} is not one.")
        sub_folder = self.folder / (UNKNOWN if name is None else _folder_name(name))
        if not sub_folder.resolve().is_relative_to(self.folder.resolve()):
            raise InputError(
                f"{sub_folder} is a link out of {self.folder}, so nothing is copied there."
            )
        sub_folder.mkdir(parents=True, exist_ok=True)
        _copy_once(source, sub_folder)


def _copy_once(source: Path, folder: Path) -> None:
    """Copy a file, unless it is there already. If another has its name, the copy is numbered."""
    copy = folder / source.name
    number = 1
    while os.path.lexists(copy):
        if copy.is_file() and filecmp.cmp(source, copy, shallow=False):
            return
        number += 1
        copy = folder / f"{source.stem}-{number}{source.suffix}"
    with source.open("rb") as original, replacing(copy) as file:
        shutil.copyfileobj(original, file)
    shutil.copystat(source, copy)


def _folder_name(name: str) -> str:
    """Escape what a folder's name cannot hold, as in a%2Fb. Different names stay different."""
    escaped = UNSAFE_CHARACTER.sub(lambda match: f"%{ord(match[0]):02X}", name)
    encoded = os.fsencode(escaped)
    if len(encoded) <= LONGEST_NAME_BYTES:
        return escaped
    return f"{escaped[:SHORTENED_NAME_CHARACTERS]}-{zlib.crc32(encoded):08x}"

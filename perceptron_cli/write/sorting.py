"""`recall --sort-into`: copy each picture to the folder of its name, and read such folders back."""

import filecmp
import os
import re
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from perceptron_cli.errors import InputError
from perceptron_cli.files import replacing
from perceptron_cli.write.safeguards import check_writable

UNKNOWN = "unknown"  # the folder for pictures that got no name
# This file tells a sorted folder from one in which the user has a name or strangers called unknown.
MARKER = ".perceptron-sorted"
MARKER_TEXT = b"While this file is here, perceptron does not take the folder unknown for a name.\n"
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
        if not is_sorted_folder(self.folder):
            (self.folder / MARKER).write_bytes(MARKER_TEXT)
        _copy_once(source, sub_folder)


def is_sorted_folder(folder: str | Path) -> bool:
    """Say whether `--sort-into` has put pictures into this folder."""
    return os.path.lexists(Path(folder, MARKER))


def original_names(sub_folders: Sequence[str], known: Sequence[str]) -> list[str]:
    """Return the name that each sub-folder of a sorted folder stands for.

    A name that was shortened can be found only among the model's `known` names.
    """
    known_by_folder = {_folder_name(name): name for name in known}
    return [known_by_folder.get(folder) or _unescaped(folder) for folder in sub_folders]


def _unescaped(folder: str) -> str:
    """Undo `_folder_name`. A folder that it cannot have named is the user's, and keeps its name."""
    name = unquote(folder)
    return name if _folder_name(name) == folder else folder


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

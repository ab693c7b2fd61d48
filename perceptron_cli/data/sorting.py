"""`recall --sort-into`: copy each picture to the folder of its name, and lose nothing."""

import filecmp
import os
import re
import shutil
import zlib
from itertools import count
from pathlib import Path

from perceptron_cli.data.files import check_writable, replacing
from perceptron_cli.errors import InputError

UNKNOWN = "unknown"
# What no folder may be called on some system, and the start of a name that would pass for ours.
UNSAFE = re.compile(
    r'(?i)[%<>:"/\\|?*\0-\x1f]|^\.|[. ]$'
    r"|^(?=unknown$|(con|prn|aux|nul|com\d|lpt\d)(\.|$))."
)


class Sorter:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"Cannot sort into {folder}: it is not a folder.")
        check_writable(
            next(above for above in (folder, *folder.absolute().parents) if above.exists()) / "-"
        )
        self.folder = folder

    def add(self, cue: str, name: str | None) -> None:
        """Copy the picture, unless it is there already. A different file keeps its place."""
        source = Path(cue)
        if not source.is_file():
            raise InputError(f"--sort-into copies picture files, and {cue} is not one.")
        folder = self.folder / (UNKNOWN if name is None else _folder_name(name))
        if not folder.resolve().is_relative_to(self.folder.resolve()):
            raise InputError(
                f"{folder} is a link out of {self.folder}, so nothing is copied there."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            copy = folder / (
                source.name if number == 1 else f"{source.stem}-{number}{source.suffix}"
            )
            if not os.path.lexists(copy):
                with source.open("rb") as original, replacing(copy) as file:
                    shutil.copyfileobj(original, file)
                shutil.copystat(source, copy)
                return
            if copy.is_file() and filecmp.cmp(source, copy, shallow=False):
                return


def _folder_name(name: str) -> str:
    """Spell out as %2F whatever could leave the folder. Different names stay different."""
    safe = UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name)
    if len(os.fsencode(safe)) <= 200:
        return safe
    return f"{safe[:45]}-{zlib.crc32(os.fsencode(safe)):08x}"

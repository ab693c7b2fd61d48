"""`recall --sort-into`: copy each picture to the folder of its name, and lose nothing."""

import filecmp
import os
import shutil
from pathlib import Path

from perceptron_cli.errors import InputError
from perceptron_cli.files import replacing
from perceptron_cli.inputs.folder_names import UNKNOWN, folder_name
from perceptron_cli.write.answer_writer import AnsweredBatch, AnswerWriter
from perceptron_cli.write.safeguards import check_writable


class Sorter(AnswerWriter):
    """Copies pictures into a folder, which has a sub-folder for each name."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"Cannot sort into {folder}: it is not a folder.")
        # The folder is made later, inside the nearest one that exists.
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        check_writable(nearest / "-")
        self.folder = folder

    def write(self, batch: AnsweredBatch) -> None:
        for answer in batch.answers:
            self._copy(answer.cue, answer.name)

    def _copy(self, cue: str, name: str | None) -> None:
        """Copy the picture to the sub-folder of this name, or to `unknown` if it has none."""
        source = Path(cue)
        if not source.is_file():
            raise InputError(f"--sort-into copies picture files, and {cue} is not one.")
        sub_folder = self.folder / (UNKNOWN if name is None else folder_name(name))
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

"""`recall --sort-into`: copy each picture to the folder of each name in it, and lose nothing."""

import filecmp
import itertools
import os
import shutil
from pathlib import Path

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.files import replacing
from perceptron_cli.inputs.folder_names import UNKNOWN, folder_name
from perceptron_cli.read.pictures.folders import entries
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
        # Unknown faces wait for the last photo, so that they can be grouped by person.
        self._strangers: list[tuple[Path, Array]] = []  # each face's photo and features
        self._named_photos: set[Path] = set()

    def write(self, batch: AnsweredBatch) -> None:
        features = batch.arrays.features
        for row, answer in enumerate(batch.answers):
            source = Path(answer.cue)
            if not source.is_file():
                raise InputError(f"--sort-into copies picture files, and {answer.cue} is not one.")
            if answer.name is not None:
                self._copy(source, self.folder / folder_name(answer.name))
                self._named_photos.add(source)
            elif answer.box and features is not None:
                self._strangers.append((source, features[row]))
            else:
                self._copy(source, self.folder / UNKNOWN)

    def finish(self) -> None:
        """Give each unknown person with several photos a numbered folder."""
        if not self._strangers:
            return
        from perceptron_cli.faces.grouping import group_faces

        sources, features = zip(*self._strangers, strict=True)
        people = [
            sorted({sources[row] for row in rows}) for rows in group_faces(np.array(features))
        ]
        placed = set(self._named_photos)
        taken: set[Path] = set()
        for photos in sorted(people, key=len, reverse=True):
            if len(photos) > 1:
                group_folder = self._folder_for_group(photos, taken)
                taken.add(group_folder)
                placed.update(photos)
                for photo in photos:
                    self._copy(photo, group_folder)
        for photo in sorted(set(sources) - placed):
            self._copy(photo, self.folder / UNKNOWN)

    def _folder_for_group(self, photos: list[Path], taken: set[Path]) -> Path:
        """Return the folder that an earlier run made for these photos, or else a new one.

        A folder with any other picture in it may be another person's, so it is left alone.
        """
        unknown = self.folder / UNKNOWN
        for folder in sorted(unknown.glob("[0-9]*")):
            if folder not in taken and _holds_only(folder, photos):
                return folder
        folders = (unknown / str(number) for number in itertools.count(1))
        return next(folder for folder in folders if _is_unused(folder))

    def _copy(self, source: Path, sub_folder: Path) -> None:
        if not sub_folder.resolve().is_relative_to(self.folder.resolve()):
            raise InputError(
                f"{sub_folder} is a link out of {self.folder}, so nothing is copied there."
            )
        sub_folder.mkdir(parents=True, exist_ok=True)
        _copy_once(source, sub_folder)


def _is_unused(folder: Path) -> bool:
    """Say whether a folder is yet to be made, or is empty, as a run that was stopped leaves it."""
    if folder.is_dir():
        return not folder.is_symlink() and not entries(str(folder))
    return not os.path.lexists(folder)


def _holds_only(folder: Path, photos: list[Path]) -> bool:
    """Say whether a folder has pictures, and each is a copy of one of these photos."""
    if not folder.is_dir():
        return False
    files = [entry.path for entry in entries(str(folder))]
    return bool(files) and all(
        any(filecmp.cmp(file, photo, shallow=False) for photo in photos) for file in files
    )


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

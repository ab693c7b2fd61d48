"""Whose picture is each file in a folder? The layout of the folder says, or else a table."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.files import contents
from perceptron_cli.inputs.folder_names import UNKNOWN, folder_name, original_names
from perceptron_cli.inputs.names import ABSENT, name_key, places_in
from perceptron_cli.listener import Listener
from perceptron_cli.read.arrays import label_texts
from perceptron_cli.read.pictures.folders import composed, entries, picture_files, stem
from perceptron_cli.read.source import Given, TableOptions

# A part of a data set, such as train, test_set or seg_val. Its prefix is the data set's name.
PART_NAME = re.compile(
    r"(?P<prefix>.*[ _-]|)(train(ing)?|test(ing)?|val(id(ation)?)?)([ _-]?(set|data|images))?", re.I
)
NUMBERED_STEM = re.compile(
    r"""
      (.*?[^\W\d_]) [ ._-]* \(?[0-9]+\)?  # After a letter, a separator is optional: box1, box (2).
    | (.+?)         [ ._-]+ \(?[0-9]+\)?  # After anything else, it is needed: 7_1.
    """,
    re.VERBOSE,
)
# Cameras and scanners number their files after these words, which name nobody.
CAMERA_PREFIX = re.compile(r"_?(img|dsc[a-z]?|pxl|image|photo|scan|screenshot)\b.*", re.I)

Groups = dict[str, list[str]]  # the paths of each name's pictures


class Named(NamedTuple):
    """The pictures of each name, and whether a name may have several."""

    files: Groups
    album: bool


def named_files(
    source: str, known: Sequence[str], by_stem: bool, listener: Listener, *, adding: bool = False
) -> Named:
    """Name the pictures of a folder, or one picture, for a model that has the `known` names.

    Pictures in sub-folders get the sub-folder's name. See `_name_loose_files` for the others.
    `adding` says that the pictures are to be added to that model, which must not learn the folder
    `unknown` of `recall --sort-into` as a name.
    """
    paths = [source]
    if os.path.isdir(source):
        paths = picture_files(source, listener, suggest_labels=not by_stem)
    loose: list[str] = []
    by_sub_folder: Groups = {}
    for path in paths:
        relative = path[len(os.path.join(source, "")) :]
        sub_folder, separator, _ = relative.partition(os.sep)
        if separator:
            by_sub_folder.setdefault(composed(sub_folder), []).append(path)
        else:
            loose.append(path)

    if adding and UNKNOWN in by_sub_folder and not _unknown_folder_is_a_name(source, known):
        _note_skipped_unknown(source, by_sub_folder.pop(UNKNOWN), len(paths), listener)
    if loose and by_sub_folder:
        raise InputError(
            f"{source} has both sub-folders of pictures ({listing(list(by_sub_folder), 3)}) and "
            f"pictures of its own ({listing(loose, 3)}). Move those pictures into sub-folders, or "
            "use one picture for each name and no sub-folders."
        )
    if loose:
        return _name_loose_files(loose, known, by_stem, listener)
    # The user may have emptied `unknown` by moving each picture to the folder of its name.
    _refuse_empty_sub_folders(source, by_sub_folder, exempt=UNKNOWN if adding else None)
    groups = _under_original_names(by_sub_folder, known)
    if not _any_known(list(groups), known):
        _refuse_parts(source, groups)
    if not known and UNKNOWN in groups:
        listener.note(
            f'{os.path.join(source, UNKNOWN)} is learned as the name "{UNKNOWN}". '
            "If it holds pictures that --sort-into could not name, move it out first."
        )
    return Named(groups, album=True)


def _unknown_folder_is_a_name(source: str, known: Sequence[str]) -> bool:
    """Say whether the sub-folder `unknown` holds pictures of a model's own name "unknown".

    `--sort-into` puts those into `%75nknown`, so beside that folder it holds unnamed pictures.
    """
    escaped = [folder_name(name) for name in known if name_key(name) == UNKNOWN]
    return bool(escaped) and not any(Path(source, folder).is_dir() for folder in escaped)


def _note_skipped_unknown(source: str, skipped: list[str], total: int, listener: Listener) -> None:
    """Tell of the pictures skipped in `unknown`, or refuse a folder that has no others."""
    unknown_folder = os.path.join(source, UNKNOWN)
    advice = "Move each to the folder of its name."
    if len(skipped) == total:
        raise InputError(f"{source} has pictures only in {unknown_folder}. {advice}")
    listener.note(
        f"Skipped {counted(len(skipped), 'picture')} in {unknown_folder}, "
        f"the folder for pictures with no name. {advice}"
    )


def _under_original_names(by_sub_folder: Groups, known: Sequence[str]) -> Groups:
    """Put the pictures of an escaped folder, such as a%2Fb, under the model's name for them."""
    folders = list(by_sub_folder)
    names = dict(zip(folders, original_names(folders, known), strict=True))
    has_escaped_unknown = any(
        name != folder and name_key(name) == UNKNOWN for folder, name in names.items()
    )
    if has_escaped_unknown:
        # The plain folder then holds strangers. The slash keeps them apart from the model's name.
        names[UNKNOWN] = f"{UNKNOWN}/"
    groups: Groups = {}
    for folder, paths in by_sub_folder.items():
        groups.setdefault(names[folder], []).extend(paths)
    return groups


def _any_known(names: Sequence[str], known: Sequence[str]) -> bool:
    return any(place != ABSENT for place in places_in(known, names))


def _refuse_empty_sub_folders(source: str, groups: Groups, exempt: str | None) -> None:
    for entry in entries(source):
        if entry.is_dir() and entry.name != exempt and composed(entry.name) not in groups:
            raise InputError(f"{entry.path} has no pictures. Add some, or remove the folder.")


def _refuse_parts(source: str, groups: Groups) -> None:
    """Refuse sub-folders whose names differ only in a word such as train or test."""
    parts_by_prefix: dict[str, list[str]] = {}
    for name in groups:
        if match := PART_NAME.fullmatch(name):
            parts_by_prefix.setdefault(name_key(match["prefix"]), []).append(name)
    for parts in parts_by_prefix.values():
        part = max(parts, key=lambda name: ("train" in name.lower(), len(groups[name])))
        path = os.path.join(source, part)
        # A data set may have only one part, which then holds a folder for each name.
        is_only_part = len(groups) == 1 and _has_several_folders(groups[part])
        if len(parts) > 1 or is_only_part:
            raise InputError(
                f"{source} looks like a data set in parts: {listing(parts)}. Give one of them, "
                f"such as {path}. If these really are the names to learn, rename the folders."
            )


def _has_several_folders(paths: list[str]) -> bool:
    return len({os.path.dirname(path) for path in paths}) > 1


def _name_loose_files(
    paths: list[str], known: Sequence[str], by_stem: bool, listener: Listener
) -> Named:
    """Name the pictures that lie side by side in one folder. The first rule that fits decides.

    1. If every stem is a known name, the stems are the names.
    2. If the folder has a known name, all the pictures get that name.
    3. Unless `by_stem` is set, box.1 and box.2 are two pictures of box.
    4. Otherwise the stems are the names.
    """
    stems = [stem(path) for path in paths]
    # Files called 1.png and 2.png are counted, not named, even where 1 and 2 are names.
    only_numbers = "".join(stems).isdecimal()
    if ABSENT not in places_in(known, stems) and not only_numbers:
        return _name_by_stem(paths)

    folder = Path(os.path.abspath(paths[0])).parent
    (name,) = original_names([composed(folder.name)], known)
    if _any_known([name], known):
        return Named({name: paths}, album=True)

    if not by_stem:
        groups = _group_by_prefix(paths)
        if known:
            prefixes_are_names = _any_known(list(groups), known) and not _any_known(stems, known)
        else:
            prefixes_are_names = _prefixes_look_like_names(groups, listener)
        if prefixes_are_names:
            return Named(groups, album=True)
    return _name_by_stem(paths)


def _name_by_stem(paths: list[str]) -> Named:
    seen: dict[str, str] = {}
    for path in paths:
        key = name_key(stem(path))
        if key in seen:
            raise InputError(
                f"{seen[key]} and {path} have the same name. To give a name several pictures, "
                "put each name's pictures in a sub-folder."
            )
        seen[key] = path
    return Named({stem(path): [path] for path in paths}, album=False)


def _group_by_prefix(paths: list[str]) -> Groups:
    """Group pictures by their stem without its number. A group is spelled as its first file is."""
    groups: Groups = {}
    spellings: dict[str, str] = {}
    for path in paths:
        match = NUMBERED_STEM.fullmatch(stem(path))
        prefix = (match[1] or match[2]) if match else stem(path)
        spelling = spellings.setdefault(name_key(prefix), prefix)
        groups.setdefault(spelling, []).append(path)
    return groups


def _prefixes_look_like_names(groups: Groups, listener: Listener) -> bool:
    """Say whether there are several prefixes with several pictures each, and note the guess."""
    repeated = [
        prefix
        for prefix, paths in groups.items()
        if len(paths) > 1 and not CAMERA_PREFIX.fullmatch(prefix)
    ]
    if len(groups) < 2 or not repeated:
        return False
    if len(repeated) < len(groups):
        listener.note(
            f"Each file is learned as a separate name. If the {repeated[0]} files are examples of "
            "one name, put each name's pictures in a sub-folder."
        )
        return False
    listener.note(
        f"Going by their file names, the pictures are examples of {listing(repeated)}. To learn "
        "each file as a separate name instead, add --pair order."
    )
    return True


def labelled_files(folder: str, table: str, options: TableOptions, listener: Listener) -> Named:
    """Name pictures by a table that has a column of files and a column of labels."""
    from perceptron_cli.read.tables.picture_labels import files_and_labels
    from perceptron_cli.read.tables.sheet import open_sheet

    paths = picture_files(folder, listener, table)
    index = _PictureIndex(folder, paths)
    sheet = open_sheet(contents(table), table, options, None, listener)
    rows = files_and_labels(sheet, index.find, options, listener)

    missing = [file for file, _ in rows if not index.find(file)]
    if missing:
        raise InputError(
            f"{table} lists pictures that are missing from {folder}, or that match several files "
            f"there: {listing(missing)}. Give each picture's path within the folder."
        )
    groups: Groups = {}
    for file, label in rows:
        path = index.find(file)
        if path and label:
            groups.setdefault(label, []).append(path)

    labelled = {path for group in groups.values() for path in group}
    unlabelled = sorted(set(paths) - labelled)
    if unlabelled:
        listener.note(
            f"Left out {counted(len(unlabelled), 'picture')} with no label in {table}: "
            f"{listing(unlabelled, 3)}."
        )
    if not groups:
        raise InputError(f"{table} has no label for any picture in {folder}.")
    return Named(groups, album=True)


class _PictureIndex:
    """Finds the picture that a table's cell refers to by its path, its file name or its stem."""

    def __init__(self, folder: str, paths: list[str]) -> None:
        self._paths: dict[str, str | None] = {}  # None stands for several pictures.
        for path in paths:
            relative = Path(path).relative_to(folder)
            with_folder = f"{Path(folder).name}/{relative.as_posix()}"
            for reference in {with_folder, relative.as_posix(), relative.name, relative.stem}:
                key = name_key(reference)
                self._paths[key] = None if key in self._paths else path

    def find(self, cell: str) -> str | None:
        """Return the picture's path, if the cell refers to exactly one."""
        key = name_key(cell.replace("\\", "/")).removeprefix("./")
        file_name = key.rpartition("/")[2]
        return self._paths.get(key) or self._paths.get(file_name)


def listed_files(paths: Array, labels: Given | None) -> Named:
    """Name a list of picture files from Python by a list of labels."""
    if not isinstance(labels, np.ndarray) or labels.shape != paths.shape:
        raise InputError(
            "INPUTS is a list of picture files, so TARGETS must be a list with a label for each."
        )
    names, codes = label_texts(labels, "targets")
    groups = {name: [str(path) for path in paths[codes == code]] for code, name in enumerate(names)}
    return Named(groups, album=True)


def files_of_one_name(inputs: Given, name: str, listener: Listener) -> Named:
    """Give one name to all these picture files, and to all the pictures in these folders."""
    if not name.strip():
        raise InputError("--name needs a name.")
    paths = []
    for path in map(str, np.ravel(np.asarray(inputs))):
        paths += picture_files(path, listener) if os.path.isdir(path) else [path]
    return Named({composed(name.strip()): paths}, album=True)

"""Whose picture is each file in a folder? The layout of the folder says, or else a table."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.data.arrays import label_texts
from perceptron_cli.data.files import contents
from perceptron_cli.data.pictures.folders import composed, entries, picture_files, stem
from perceptron_cli.data.source import Given, TableOptions
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.names import ABSENT, name_key, places_in

PARTS = re.compile(
    r"(.*[ _-])?(train(ing)?|test(ing)?|val(id(ation)?)?)([ _-]?(set|data|images))?", re.I
)
COUNTED = re.compile(r"(.*?[^\W\d_])[ ._-]*\(?[0-9]+\)?|(.+?)[ ._-]+\(?[0-9]+\)?")
CAMERAS = re.compile(r"_?(img|dsc[a-z]?|pxl|image|photo|scan|screenshot)\b.*", re.I)


class Named(NamedTuple):
    """The pictures of each name, and whether a name may have several."""

    files: dict[str, list[str]]
    album: bool


def named_files(source: str, known: Sequence[str], by_stem: bool, listener: Listener) -> Named:
    """Name pictures by their sub-folder, by their folder if that is `known`, or by their stem.

    Unless they are to be named `by_stem`, box.1 and box.2 are two pictures of box.
    """
    loose: list[str] = []
    groups: dict[str, list[str]] = {}
    for path in picture_files(source, listener) if os.path.isdir(source) else [source]:
        folder, inside, _ = path[len(os.path.join(source, "")) :].partition(os.sep)
        (groups.setdefault(composed(folder), []) if inside else loose).append(path)
    if loose and groups:
        raise InputError(
            f"{source} has both sub-folders of pictures ({listing(list(groups), 3)}) and pictures "
            f"of its own ({listing(loose, 3)}). Keep one picture, or one sub-folder, for each name."
        )
    if groups:
        for entry in entries(source):
            if entry.is_dir() and composed(entry.name) not in groups:
                raise InputError(f"{entry.path} has no pictures. Add some, or remove the folder.")
        if max(places_in(known, list(groups))) == ABSENT:
            _refuse_parts(source, groups)
        return Named(groups, True)
    own, stems = composed(Path(os.path.abspath(loose[0])).parent.name), list(map(stem, loose))
    # Files called 1.png and 2.png are counted, not named, even where 1 and 2 are names.
    files_named = ABSENT not in places_in(known, stems) and not "".join(stems).isdecimal()
    if places_in(known, [own]) != [ABSENT] and not files_named:
        return Named({own: loose}, True)
    if not (by_stem or files_named) and (groups := _by_prefix(loose, known, listener)):
        return Named(groups, True)
    seen: dict[str, str] = {}
    for path in loose:
        if (other := seen.setdefault(name_key(stem(path)), path)) != path:
            raise InputError(
                f"{other} and {path} have the same name. To give a name several pictures, "
                "put each name's pictures in a sub-folder."
            )
    return Named({stem(path): [path] for path in loose}, False)


def labelled_files(folder: str, table: str, options: TableOptions, listener: Listener) -> Named:
    """Name pictures by a table with a column of files, by path, name or stem, and one of labels."""
    from perceptron_cli.data.tables.labels import label_position, read_labels
    from perceptron_cli.data.tables.reading import open_sheet

    paths, keys = picture_files(folder, listener, table), {}
    for path in paths:
        relative = Path(path).relative_to(folder)
        for key in {
            relative.as_posix(),
            relative.name,
            relative.stem,
            f"{Path(folder).name}/{relative.as_posix()}",
        }:
            keys[name_key(key)] = "" if name_key(key) in keys else path  # "" if it is not just one

    def found(cell: str) -> str:
        key = name_key(cell.replace("\\", "/")).removeprefix("./")
        return keys.get(key) or keys.get(key.rpartition("/")[2], "")

    sheet = open_sheet(contents(table), table, options, None, listener)
    column = max(range(sheet.filled), key=lambda p: len({*map(found, sheet.text(p).values)}))
    if not (among := [p for p in range(sheet.filled) if p != column]):
        raise InputError(f"{table} needs a column of files and a column of labels.")
    position = label_position(sheet, options.label, among, listener) if among[1:] else among[0]
    files, labels = sheet.text(column), read_labels(sheet, position)
    rows = [
        (files.values[a], labels.values[b]) for a, b in zip(files.codes, labels.codes, strict=True)
    ]
    # Among words alone, only a file that is there can show that the first row is no header.
    first = [(sheet.header[column], sheet.header[position])] if sheet.header else [rows.pop(0)]
    rows = [row for row in first if found(row[0])] + rows
    if missing := [file for file, _ in rows if not found(file)]:
        raise InputError(
            f"{table} lists pictures of which {folder} does not have just one: {listing(missing)}."
        )
    groups: dict[str, list[str]] = {}
    for file, label in rows:
        if label:
            groups.setdefault(label, []).append(found(file))
    if unlisted := sorted({*paths} - {path for group in groups.values() for path in group}):
        listener.note(
            f"Left out {counted(len(unlisted), 'picture')} with no label in {table}: "
            f"{listing(unlisted, 3)}."
        )
    if not groups:
        raise InputError(f"{table} has no label for any picture in {folder}.")
    return Named(groups, True)


def listed_files(paths: Array, labels: Given | None) -> Named:
    """Name the pictures of a list from Python by another of labels."""
    if not isinstance(labels, np.ndarray) or labels.shape != paths.shape:
        raise InputError("A list of picture files needs a list with a label for each as TARGETS.")
    names, codes = label_texts(labels, "targets")
    return Named({name: [*map(str, paths[codes == n])] for n, name in enumerate(names)}, True)


def _refuse_parts(source: str, groups: dict[str, list[str]]) -> None:
    """Refuse sub-folders that are the parts of a data set, such as train and test."""
    skipped = len(Path(source).parts) + 1
    inner = {
        top: {(*Path(folder).parts[skipped:], "")[0] for folder in {*map(os.path.dirname, paths)}}
        for top, paths in groups.items()
    }
    nested = [top for top, folders in inner.items() if len(folders) > 1 and "" not in folders]
    shared = len(nested) == len(groups) and len(set.intersection(*inner.values())) > 1
    parts = [top for top in groups if PARTS.fullmatch(top)]
    if shared or {*nested} & {*parts} or len(parts) == len(groups) > 1:
        best = max(nested or parts, key=lambda top: ("train" in top.lower(), len(groups[top])))
        raise InputError(
            f"{source} looks like a data set in parts: {listing(list(groups))}. "
            "Give one of them, such as "
            f"{os.path.join(source, best)}. If they are the names, put the pictures straight "
            "into folders that are not called train or test."
        )


def _by_prefix(paths: list[str], known: Sequence[str], listener: Listener) -> dict[str, list[str]]:
    """Return the pictures of each name, if the stems are names with counts: box.1, ring_1."""
    groups: dict[str, list[str]] = {}
    spelled: dict[str, str] = {}
    for path in paths:
        match = COUNTED.fullmatch(stem(path))
        prefix = (match[1] or match[2]) if match else stem(path)
        groups.setdefault(spelled.setdefault(name_key(prefix), prefix), []).append(path)
    several = [
        prefix for prefix, own in groups.items() if own[1:] and not CAMERAS.fullmatch(prefix)
    ]
    if known:
        named = max(places_in(known, list(map(stem, paths)))) != ABSENT
        return groups if max(places_in(known, list(groups))) != ABSENT and not named else {}
    if len(several) > 1 and len(several) == len(groups):
        listener.note(
            f"Took the files for examples of {listing(several)}. "
            "To give each file a name of its own, add --pair order."
        )
        return groups
    if several and len(groups) > 1:
        listener.note(
            "Each file has a name of its own. "
            f"If those of {several[0]} show one name, give each name a sub-folder."
        )
    return {}

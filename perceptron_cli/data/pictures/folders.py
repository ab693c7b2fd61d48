"""Find the pictures in folders, and pair them with cards."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from perceptron_cli.data.pictures.reading import picture_shape
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.names import ABSENT, name_key, natural_key, places_in

SUFFIXES = re.compile(r"\.(png|jpe?g|jfif|gif|bmp|tiff?|p[bgpn]m|webp|avif|hei[cf]|mpo)$", re.I)
SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "icon\r"}


def picture_files(folder: str, listener: Listener) -> list[str]:
    """Return the pictures in a folder and below it, in natural order."""
    pictures, skipped = [], []
    for path in _walk(folder, {os.path.realpath(folder)}):
        if SUFFIXES.search(path) or _holds_picture(path):
            pictures.append(path)
        else:
            skipped.append(os.path.relpath(path, folder))
    if skipped:
        files = counted(len(skipped), "file")
        listener.note(f"Skipped {files} in {folder} with no picture in it: {listing(skipped, 3)}.")
    if not pictures:
        raise InputError(f"{folder} has no pictures.")
    return pictures


class Named(NamedTuple):
    """The pictures of each name, and whether names are those of folders and not of files."""

    files: dict[str, list[str]]
    by_folder: bool


def named_files(source: str, known: Sequence[str], listener: Listener) -> Named:
    """Name pictures by their sub-folder, by their folder if that is `known`, or by their stem."""
    loose: list[str] = []
    groups: dict[str, list[str]] = {}
    for path in picture_files(source, listener) if os.path.isdir(source) else [source]:
        folder, inside, _ = path[len(os.path.join(source, "")) :].partition(os.sep)
        (groups.setdefault(_composed(folder), []) if inside else loose).append(path)
    if loose and groups:
        raise InputError(
            f"{source} has both sub-folders of pictures ({listing(list(groups), 3)}) and pictures "
            f"of its own ({listing(loose, 3)}). Keep one picture, or one sub-folder, for each name."
        )
    if groups:
        for entry in _entries(source):
            if entry.is_dir() and _composed(entry.name) not in groups:
                raise InputError(f"{entry.path} has no pictures. Add some, or remove the folder.")
        return Named(groups, True)
    own, stems = _composed(Path(os.path.abspath(loose[0])).parent.name), list(map(_stem, loose))
    # Files called 1.png and 2.png are counted, not named, even where 1 and 2 are names.
    files_named = ABSENT not in places_in(known, stems) and not "".join(stems).isdecimal()
    if places_in(known, [own]) != [ABSENT] and not files_named:
        return Named({own: loose}, True)
    seen: dict[str, str] = {}
    for path in loose:
        if (other := seen.setdefault(name_key(_stem(path)), path)) != path:
            raise InputError(
                f"{other} and {path} have the same name. To give a name several pictures, "
                "put each name's pictures in a sub-folder."
            )
    return Named({_stem(path): [path] for path in loose}, False)


def paired(
    inputs: dict[str, str], cards: dict[str, str], pairing: str, listener: Listener
) -> list[str]:
    """Return the name of each input's card. Both map a name to the path that messages show."""
    names, card_names = list(inputs), list(cards)
    if pairing == "order":
        if len(names) != len(cards):
            raise InputError(
                f"--pair order needs a card for each input, but there are "
                f"{counted(len(names), 'input')} and {counted(len(cards), 'card')}."
            )
        for path, card in zip(inputs.values(), cards.values(), strict=True):
            listener.note(f"Paired {path} with {card}")
        return card_names
    places = places_in(card_names, names)
    numbers, card_numbers = _numbers(names), _numbers(card_names)
    if numbers and card_numbers and ABSENT in places:
        places = places_in(card_numbers, numbers)
    alone = [inputs[name] for name, place in zip(names, places, strict=True) if place == ABSENT]
    alone += [cards[card_names[place]] for place in sorted(set(range(len(cards))) - set(places))]
    if alone or len(names) != len(cards):
        raise InputError(
            f"No partner for {listing(alone or names, 20)}. Give each input and its card the same "
            "name, or use --pair order to pair them in sorted order."
        )
    return [card_names[place] for place in places]


def _numbers(names: Sequence[str]) -> list[str]:
    """Return each name's number, if the names differ in nothing else: face1, face2, face10."""
    matches = [re.fullmatch(r"(.*?)([0-9]+)([^0-9]*)", name_key(name)) for name in names]
    numbers = [match[2].lstrip("0") for match in matches if match]
    frames = {(match[1], match[3]) for match in matches if match}
    return numbers if len(frames) == 1 and len(set(numbers)) == len(names) else []


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _stem(path: str) -> str:
    return _composed(Path(path).stem)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as found:
        visible = [e for e in found if e.name[0] != "." and e.name.lower() not in SYSTEM_FILES]
    return sorted(visible, key=lambda e: (natural_key(SUFFIXES.sub("", e.name)), e.name))


def _walk(folder: str, above: set[str]) -> Iterator[str]:
    """Yield files and broken links. A link back to a folder above is not followed."""
    for entry in _entries(folder):
        if entry.is_dir():
            if (real := os.path.realpath(entry)) not in above:
                yield from _walk(entry.path, above | {real})
        elif entry.is_file() or not os.path.exists(entry):
            yield entry.path


def _holds_picture(path: str) -> bool:
    """Go by content. A file that only begins as a picture does, like "P1 notes", is not one."""
    try:
        picture_shape(path)
    except InputError:
        return False
    return True

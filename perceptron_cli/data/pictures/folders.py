"""Find the pictures in folders, and pair them with cards."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from perceptron_cli.data.pictures.reading import picture_shape
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.names import ABSENT, name_key, natural_key, places_in

SUFFIXES = re.compile(r"\.(png|jpe?g|jfif|gif|bmp|tiff?|p[bgpn]m|webp|avif|hei[cf]|mpo)$", re.I)
TABLES = re.compile(r"\.(csv|tsv|xlsx?|ods)(\.gz)?$", re.I)
SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "icon\r"}


def picture_files(folder: str, listener: Listener, labels: str | None = None) -> list[str]:
    """Return the pictures in a folder and below it, in natural order. `labels` may be there too."""
    pictures, skipped = [], []
    for path in _walk(folder, {os.path.realpath(folder)}):
        if SUFFIXES.search(path) or _holds_picture(path):
            pictures.append(path)
        elif not (labels and os.path.exists(path) and os.path.samefile(path, labels)):
            skipped.append(os.path.relpath(path, folder))
    if skipped:
        files = counted(len(skipped), "file")
        tables = [os.path.join(folder, name) for name in skipped if TABLES.search(name)]
        hint = f" If {tables[0]} has their labels, give it as TARGETS." if tables else ""
        listener.note(
            f"Skipped {files} in {folder} with no picture in it: {listing(skipped, 3)}.{hint}"
        )
    if not pictures:
        raise InputError(f"{folder} has no pictures.")
    return pictures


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


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def stem(path: str) -> str:
    return composed(Path(path).stem)


def entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as found:
        visible = [e for e in found if e.name[0] != "." and e.name.lower() not in SYSTEM_FILES]
    return sorted(visible, key=lambda e: (natural_key(SUFFIXES.sub("", e.name)), e.name))


def _walk(folder: str, above: set[str]) -> Iterator[str]:
    """Yield files and broken links. A link back to a folder above is not followed."""
    for entry in entries(folder):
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

"""Find the pictures in folders, and pair them with cards."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.names import ABSENT, name_key, natural_key, places_in
from perceptron_cli.listener import Listener
from perceptron_cli.read.pictures.reading import picture_shape

SUFFIXES = re.compile(r"\.(png|jpe?g|jfif|gif|bmp|tiff?|p[bgpn]m|webp|avif|hei[cf]|mpo)$", re.I)
TABLES = re.compile(r"\.(csv|tsv|xlsx?|ods)(\.gz)?$", re.I)
SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "icon\r"}
LAST_NUMBER = re.compile(r"(?P<before>.*?)(?P<number>[0-9]+)(?P<after>[^0-9]*)")


def picture_files(
    folder: str, listener: Listener, labels: str | None = None, *, suggest_labels: bool = False
) -> list[str]:
    """Return the pictures in a folder and below it, in natural order.

    Other files are skipped with a note, except for `labels`, the table that names the pictures.
    With `suggest_labels`, the note says that a skipped table could be given as TARGETS.
    """
    pictures = _pictures_below(folder, listener, labels, suggest_labels)
    if not pictures:
        raise InputError(f"{folder} has no pictures.")
    return pictures


def cue_files(folder: str, listener: Listener) -> list[str]:
    """Do as `picture_files` does, but an empty folder is no error. It may be an inbox."""
    pictures = _pictures_below(folder, listener, labels=None, suggest_labels=False)
    if not pictures:
        listener.note(f"{folder} has no pictures.")
    return pictures


def _pictures_below(
    folder: str, listener: Listener, labels: str | None, suggest_labels: bool
) -> list[str]:
    pictures = []
    skipped = []
    for path in _walk(folder, {os.path.realpath(folder)}):
        if SUFFIXES.search(path) or _holds_picture(path):
            pictures.append(path)
        elif not (labels and os.path.exists(path) and os.path.samefile(path, labels)):
            skipped.append(os.path.relpath(path, folder))
    if skipped:
        listener.note(_skipped_note(folder, skipped, suggest_labels))
    return pictures


def _skipped_note(folder: str, skipped: list[str], suggest_labels: bool) -> str:
    files = counted(len(skipped), "file")
    what = "is not a picture" if len(skipped) == 1 else "are not pictures"
    note = f"Skipped {files} in {folder} that {what}: {listing(skipped, 3)}."
    tables = [os.path.join(folder, name) for name in skipped if TABLES.search(name)]
    if tables and suggest_labels:
        note += f" If {tables[0]} has the pictures' labels, give it as TARGETS, after the folder."
    return note


def paired(
    inputs: dict[str, str], cards: dict[str, str], pairing: str, listener: Listener
) -> list[str]:
    """Return the name of each input's card. Both map a name to the path that messages show."""
    if pairing == "order":
        return _paired_by_order(inputs, cards, listener)
    return _paired_by_name(inputs, cards)


def _paired_by_order(
    inputs: dict[str, str], cards: dict[str, str], listener: Listener
) -> list[str]:
    if len(inputs) != len(cards):
        raise InputError(
            f"--pair order needs a card for each input, but there are "
            f"{counted(len(inputs), 'input')} and {counted(len(cards), 'card')}."
        )
    for input_path, card_path in zip(inputs.values(), cards.values(), strict=True):
        listener.note(f"Paired {input_path} with {card_path}")
    return list(cards)


def _paired_by_name(inputs: dict[str, str], cards: dict[str, str]) -> list[str]:
    """Pair equal names, or failing that equal numbers, as in face1 and name01."""
    input_names = list(inputs)
    card_names = list(cards)
    places = places_in(card_names, input_names)
    if ABSENT in places:
        input_numbers = _serial_numbers(input_names)
        card_numbers = _serial_numbers(card_names)
        if input_numbers and card_numbers:
            places = places_in(card_numbers, input_numbers)

    unpaired = [
        path for path, place in zip(inputs.values(), places, strict=True) if place == ABSENT
    ]
    used_places = set(places)
    unpaired += [path for place, path in enumerate(cards.values()) if place not in used_places]
    if unpaired or len(inputs) != len(cards):
        raise InputError(
            f"No partner for {listing(unpaired or input_names, 20)}. Give each input and its card "
            "the same name, or use --pair order to pair them in sorted order."
        )
    return [card_names[place] for place in places]


def _serial_numbers(names: Sequence[str]) -> list[str] | None:
    """Return each name's number, if the names differ in nothing else: face1, face2, face10."""
    numbers = []
    surroundings = set()
    for name in names:
        match = LAST_NUMBER.fullmatch(name_key(name))
        if not match:
            return None
        numbers.append(match["number"].lstrip("0"))
        surroundings.add((match["before"], match["after"]))
    if len(surroundings) == 1 and len(set(numbers)) == len(names):
        return numbers
    return None


def composed(name: str) -> str:
    """Return a file's name with its accents composed, since macOS may store them apart."""
    return unicodedata.normalize("NFC", name)


def stem(path: str) -> str:
    """Return a file's name without its folder and its suffix."""
    return composed(Path(path).stem)


def entries(folder: str) -> list[os.DirEntry[str]]:
    """Return what a folder holds in natural order, without hidden files and the system's own."""
    with os.scandir(folder) as found:
        visible = [entry for entry in found if not _is_clutter(entry.name)]
    return sorted(
        visible, key=lambda entry: (natural_key(SUFFIXES.sub("", entry.name)), entry.name)
    )


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in SYSTEM_FILES


def _walk(folder: str, ancestors: set[str]) -> Iterator[str]:
    """Yield files and broken links. A link back to one of the `ancestors` is not followed."""
    for entry in entries(folder):
        if entry.is_dir():
            real_path = os.path.realpath(entry)
            if real_path not in ancestors:
                yield from _walk(entry.path, ancestors | {real_path})
        elif entry.is_file() or not os.path.exists(entry):
            yield entry.path


def _holds_picture(path: str) -> bool:
    """Go by content. A file that only begins as a picture does, like "P1 notes", is not one."""
    try:
        picture_shape(path)
    except InputError:
        return False
    return True

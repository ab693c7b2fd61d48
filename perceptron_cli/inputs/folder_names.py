"""How a model's names are spelled as folders, by `recall --sort-into` and when it is read back."""

import os
import re
import zlib
from collections.abc import Sequence

from perceptron_cli.inputs.names import ABSENT, places_in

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


def folder_name(name: str) -> str:
    """Escape what a folder's name cannot hold, as in a%2Fb. Different names stay different."""
    escaped = UNSAFE_CHARACTER.sub(lambda match: f"%{ord(match[0]):02X}", name)
    encoded = os.fsencode(escaped)
    if len(encoded) <= LONGEST_NAME_BYTES:
        return escaped
    return f"{escaped[:SHORTENED_NAME_CHARACTERS]}-{zlib.crc32(encoded):08x}"


def original_names(folders: Sequence[str], known: Sequence[str]) -> list[str]:
    """Return the `known` name that each folder is the escaped form of, or else the folder's name.

    Escapes are matched and not decoded, because a user's own folder may have a % in its name, and
    a shortened name cannot be decoded. A folder that is itself a known name keeps that name.
    """
    escaped_names = [name for name in known if folder_name(name) != name]
    places = places_in([folder_name(name) for name in escaped_names], folders)
    known_names = set(known)
    return [
        folder if place == ABSENT or folder in known_names else escaped_names[place]
        for folder, place in zip(folders, places, strict=True)
    ]

"""When two names are the same, and the order that they go in."""

import re
import unicodedata
from collections.abc import Sequence

ABSENT = -1  # the place of a name that is not there


def name_key(name: str) -> str:
    """Return what is left of a name without its letter case and its way of writing accents."""
    return unicodedata.normalize("NFC", name).casefold()


def natural_key(name: str) -> tuple[list[str], str]:
    """Sort as people do: face2 comes before face10."""
    parts = re.split(r"([0-9]+)", name_key(name))
    parts[1::2] = [digits.zfill(30) for digits in parts[1::2]]
    return parts, name


def places_in(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Return where each wanted name is among `names`. An exact spelling wins over a loose one."""
    exact = {name: place for place, name in enumerate(names)}
    loose = {name_key(name): place for place, name in enumerate(names)}
    return [exact.get(name, loose.get(name_key(name), ABSENT)) for name in wanted]

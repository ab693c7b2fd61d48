"""The errors that a user can fix, and helpers for wording messages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

# These move the cursor, break a line or turn its direction, or stand for a byte that is no text.
CONTROL_CHARACTERS = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class InputError(Exception):
    """Bad input or usage. The message names the cause and what to do about it."""


class BadCue(InputError):
    """One cue cannot be read. The others can still be answered."""

    def __init__(self, cue: str, message: str) -> None:
        super().__init__(message)
        self.cue = cue


def escaped(text: str) -> str:
    """Return text with its control characters, and any bytes that are not UTF-8, spelled out."""
    if text.isprintable():
        return text
    return re.sub(CONTROL_CHARACTERS, lambda match: ascii(match[0])[1:-1].replace("udc", "x"), text)


def listing(items: Sequence[object], most: int = 10) -> str:
    """Join up to `most` items for a message, and count the rest: "a, b and 7 more"."""
    shown = ", ".join(str(item) for item in items[:most])
    if len(items) <= most:
        return shown
    return f"{shown} and {len(items) - most:,} more"


def counted(count: int, noun: str) -> str:
    """Count things for a message: "1 pair", "2,000 pairs"."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def describe(error: Exception) -> str:
    """Return the message for an error. One from the operating system names its file, if any."""
    if isinstance(error, FileNotFoundError):
        return f"{error.filename} does not exist."
    if isinstance(error, OSError) and error.strerror:
        if error.filename:
            return f"{error.filename}: {error.strerror}."
        return f"{error.strerror}."
    return str(error)


@contextmanager
def as_input_error() -> Iterator[None]:
    """Turn an `OSError`, such as a missing file, into an `InputError`: the user can fix it."""
    try:
        yield
    except OSError as error:
        raise InputError(describe(error)) from error

"""The errors that a user can fix."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class InputError(Exception):
    """Bad input or usage. The message names the cause and what to do about it."""


class BadCue(InputError):
    """One cue cannot be read. The others can still be answered."""

    def __init__(self, cue: str, message: str) -> None:
        super().__init__(message)
        self.cue = cue


def listing(items: Sequence[object], most: int = 10) -> str:
    """Join items for a message: "a, b and 7 more"."""
    shown = ", ".join(str(item) for item in items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def counted(count: int, noun: str) -> str:
    """Count things for a message: "1 pair", "2,000 pairs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe(error: Exception) -> str:
    """Return the message for an error: the system's own ones get the file's name."""
    if isinstance(error, FileNotFoundError):
        return f"{error.filename} does not exist."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


@contextmanager
def as_input_error() -> Iterator[None]:
    """Raise the system's own errors, such as a missing file, as ones that the user can fix."""
    try:
        yield
    except OSError as error:
        raise InputError(describe(error)) from error

"""Keep an output from replacing an input, or any other file that perceptron did not write."""

import io
import os
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from perceptron_cli.errors import InputError
from perceptron_cli.files import STANDARD_INPUT, replacing
from perceptron_cli.write.signature import NPY_PADDING, is_signed

if TYPE_CHECKING:
    from perceptron_cli.core.patterns import Array

WRITE_PERMISSIONS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
NPY_LENGTH_BYTES = 2  # Version 1.0 of the .npy format gives its header's length in this many.


def check_writable(path: Path) -> None:
    """Refuse, before any work, a place where no file can be written."""
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if _is_read_only(folder):
        raise InputError(f"Cannot write {path}: the folder {path.parent} is read-only.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")


def _is_read_only(folder: Path) -> bool:
    if not os.access(folder, os.W_OK):
        return True
    if os.name == "nt":
        # On Windows, a folder's read-only attribute only marks it as customised.
        return False
    # `os.access` lets root write anywhere, but a folder that was made read-only is still respected.
    return not folder.stat().st_mode & WRITE_PERMISSIONS


def check_output(
    path: Path, suffixes: Sequence[str], others: Iterable[str | Path | None], force: bool
) -> None:
    """Refuse a picture, plot or array that would replace a file of the user's.

    `others` are the command's other inputs and outputs, which even `force` does not replace.
    """
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: its name must end in {', '.join(suffixes)}.")
    check_writable(path)
    check_apart(path, others)
    has_contents = path.exists() and path.stat().st_size > 0
    if has_contents and not (force or is_signed(path)):
        raise InputError(
            f"{path} exists, and perceptron did not write it. "
            "Choose another name, or replace it with --force."
        )


def check_apart(path: Path, others: Iterable[str | Path | None]) -> None:
    """Refuse an output that is another file of the same command, under whatever name."""
    other_paths = [other for other in others if other]
    if path.exists():
        clash = identity(path) in identities(other_paths)
    else:
        # Two outputs that are not yet written have no identity, so their paths are compared.
        clash = path.resolve() in (Path(other).resolve() for other in other_paths)
    if clash:
        raise InputError(f"{path} is one of the inputs or outputs. Choose another name.")


def identity(source: str | Path) -> tuple[int, int] | None:
    """Return a file's device and inode, or None if it does not exist.

    Unlike a path, these stay the same through links and changes of letter case. Standard input
    has them too, since it may be redirected from a file.
    """
    try:
        status = os.fstat(0) if source == STANDARD_INPUT else os.stat(source)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def identities(sources: Iterable[str | Path]) -> set[tuple[int, int] | None]:
    """Return the identities of these files, and of all within those that are folders."""
    found: set[tuple[int, int] | None] = set()
    pending = list(sources)
    while pending:
        source = pending.pop()
        source_identity = identity(source)
        # Each folder is entered only once, because links may form a cycle.
        if source_identity not in found and os.path.isdir(source):
            pending.extend(Path(source).iterdir())
        found.add(source_identity)
    return found


def save_array(path: Path, array: "Array") -> None:
    """Write an `.npy` file with our signature, so that `check_output` lets it be replaced later."""
    import numpy as np

    array = np.ascontiguousarray(array)
    buffer = io.BytesIO()
    np.lib.format.write_array_header_1_0(buffer, np.lib.format.header_data_from_array_1_0(array))

    # NumPy wrote the magic string, the header's length, and the header, which ends in a newline.
    # The signature is padding before that newline, so the length has to be written anew.
    buffer.seek(0)
    magic = buffer.read(np.lib.format.MAGIC_LEN)
    buffer.seek(NPY_LENGTH_BYTES, io.SEEK_CUR)
    header = buffer.read().removesuffix(b"\n") + NPY_PADDING + b"\n"
    header_length = len(header).to_bytes(NPY_LENGTH_BYTES, "little")
    with replacing(path) as file:
        file.write(magic + header_length + header)
        file.write(array.data)

"""Keep an output from replacing an input, or any other file that perceptron did not write."""

import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from perceptron_cli.errors import InputError
from perceptron_cli.files import STANDARD_INPUT as STANDARD_INPUT
from perceptron_cli.files import replacing as replacing
from perceptron_cli.write.signature import NPY_PADDING, is_signed

if TYPE_CHECKING:
    from perceptron_cli.core.patterns import Array


def check_writable(path: Path) -> None:
    """Refuse, before any work, a place where no file can be written."""
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    # On Windows, a folder's read-only attribute only marks it as customised.
    if not os.access(folder, os.W_OK) or (os.name != "nt" and not folder.stat().st_mode & 0o222):
        raise InputError(f"Cannot write {path}: the folder {path.parent} is read-only.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")


def check_output(
    path: Path, suffixes: Sequence[str], others: Iterable[str | Path | None], force: bool
) -> None:
    """Refuse a picture, plot or array that would replace a file of the user's."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: its name must end in {', '.join(suffixes)}.")
    check_writable(path)
    check_apart(path, others)
    if path.exists() and path.stat().st_size and not (force or is_signed(path)):
        raise InputError(
            f"{path} exists, and perceptron did not write it. "
            "Choose another name, or replace it with --force."
        )


def check_apart(path: Path, others: Iterable[str | Path | None]) -> None:
    """Refuse an output that is another file of the same command, under whatever name."""
    named = [other for other in others if other]
    if path.exists():
        clash = identity(path) in identities(named)
    else:
        clash = path.resolve() in (Path(other).resolve() for other in named)
    if clash:
        raise InputError(f"{path} is one of the inputs or outputs. Choose another name.")


def identity(source: str | Path) -> tuple[int, int] | None:
    """Return what a file keeps through links and changes of letter case, if it exists."""
    try:
        status = os.fstat(0) if source == STANDARD_INPUT else os.stat(source)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def identities(sources: Iterable[str | Path]) -> set[tuple[int, int] | None]:
    """Return the identities of these files, and of all within those that are folders."""
    found, pending = set(), list(sources)
    while pending:
        if (key := identity(source := pending.pop())) not in found and os.path.isdir(source):
            pending += Path(source).iterdir()
        found.add(key)
    return found


def save_array(path: Path, array: "Array") -> None:
    """Write a signed `.npy` file."""
    import numpy as np

    array, plain = np.ascontiguousarray(array), io.BytesIO()
    np.lib.format.write_array_header_1_0(plain, np.lib.format.header_data_from_array_1_0(array))
    header = plain.getvalue()[10:-1] + NPY_PADDING + b"\n"
    with replacing(path) as file:
        file.write(plain.getvalue()[:8] + len(header).to_bytes(2, "little") + header)
        file.write(array.data)

"""Read whole files, and write them so that nothing is ever lost."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from perceptron_cli import limits
from perceptron_cli.errors import InputError

if TYPE_CHECKING:
    from perceptron_cli.core.patterns import Array

STANDARD_INPUT = "-"
UNPACKED_AT_ONCE = 2**28


def is_folder(source: str) -> bool:
    """Say whether a source is a folder. "-" never is."""
    return source != STANDARD_INPUT and os.path.isdir(source)


def contents(source: str | Path) -> bytes:
    """Return the bytes of a file, or of standard input for "-", unpacked if they are gzipped."""
    if source == STANDARD_INPUT:
        data = sys.stdin.buffer.read()
    else:
        limits.check(os.stat(source).st_size, limits.FILE_BYTES, f"bytes in {source}")
        data = Path(source).read_bytes()
    if not data:
        raise InputError(f"{'Standard input' if source == STANDARD_INPUT else source} is empty.")
    if not data.startswith(b"\x1f\x8b"):
        return data
    from isal import igzip, isal_zlib

    packed = igzip.open(io.BytesIO(data))
    try:
        unpacked = packed.read(UNPACKED_AT_ONCE)
        if len(unpacked) == UNPACKED_AT_ONCE:  # measure a large one before making room for it
            size = packed.seek(limits.FILE_BYTES + 1)
            limits.check(size, limits.FILE_BYTES, f"bytes in {source} when unpacked")
            packed.seek(0)
            unpacked = packed.read(size)
    except (OSError, EOFError, isal_zlib.IsalError) as error:
        raise InputError(f"{source} is a damaged or cut-off gzip file ({error}).") from None
    return bytes(unpacked)


def check_writable(
    path: Path, inputs: Iterable[str | Path | None] = (), suffixes: tuple[str, ...] = ()
) -> None:
    """Refuse, before any work, an output that cannot be written or that is one of the inputs."""
    folder = path.resolve().parent
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: its name must end in {', '.join(suffixes)}.")
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not os.access(folder, os.W_OK) or not folder.stat().st_mode & 0o222:
        raise InputError(f"Cannot write {path}: the folder {path.parent} is read-only.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")
    for source in (Path(source).resolve() for source in inputs if source):
        inside = suffixes and path.exists() and folder.is_relative_to(source)
        if inside or path.resolve() == source:
            raise InputError(f"{path} is one of the inputs or outputs. Choose another name.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside the file, sync, and rename, so that it is always wholly old or wholly new."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        draft.unlink(missing_ok=True)


def save_array(path: Path, array: "Array") -> None:
    """Write an `.npy` file."""
    import numpy as np

    with replacing(path) as file:
        np.save(file, array)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make other changes of this file wait. The lock is on its folder, which outlives a rename."""
    import fcntl

    folder = os.open(path.resolve().parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)

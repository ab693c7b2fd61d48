"""Read a whole file, and replace one atomically. The readers and the writers share this."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from perceptron_cli import limits
from perceptron_cli.errors import InputError

STANDARD_INPUT = "-"
GZIP_MAGIC = b"\x1f\x8b"
# This many bytes are unpacked without measuring them first. It is enough for data sets such as
# MNIST, and little enough memory to waste on a file that turns out to be over the limit.
UNPACKED_AT_ONCE = 2**28
# A temporary file's name takes only this much of its target's. A character needs up to four bytes,
# and most file systems allow 255 in a name.
TEMPORARY_NAME_CHARACTERS = 40


def is_folder(source: str) -> bool:
    """Say whether a source is a folder. "-" is standard input, even if a folder has that name."""
    return source != STANDARD_INPUT and os.path.isdir(source)


def contents(source: str | Path) -> bytes:
    """Return the bytes of a file, or of standard input for "-", unpacked if they are gzipped."""
    if source == STANDARD_INPUT:
        data = sys.stdin.buffer.read()
    else:
        limits.check(os.stat(source).st_size, limits.FILE_BYTES, f"bytes in {source}")
        data = Path(source).read_bytes()
    if not data:
        name = "Standard input" if source == STANDARD_INPUT else source
        raise InputError(f"{name} is empty.")
    if data.startswith(GZIP_MAGIC):
        return _decompress(data, source)
    return data


def _decompress(data: bytes, source: str | Path) -> bytes:
    """Unpack gzipped bytes, unless the result would be over the limit for a file."""
    from isal import igzip, isal_zlib

    stream = igzip.open(io.BytesIO(data))
    try:
        unpacked = stream.read(UNPACKED_AT_ONCE)
        if len(unpacked) == UNPACKED_AT_ONCE:
            # Seeking discards what it unpacks and stops at the end, so it measures the size
            # without taking up that much memory.
            size = stream.seek(limits.FILE_BYTES + 1)
            limits.check(size, limits.FILE_BYTES, f"bytes in {source} when unpacked")
            stream.seek(0)
            unpacked = stream.read(size)
    except (OSError, EOFError, isal_zlib.IsalError) as error:
        raise InputError(f"{source} is a damaged or cut-off gzip file ({error}).") from None
    return bytes(unpacked)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file to write, which replaces `path` atomically if the block ends without an error.

    The new file keeps the old one's permissions. If `path` is a link, its target is replaced.
    """
    target = path.resolve()
    # A rename is atomic only within one file system, so the temporary file lies beside the target.
    short_name = target.name[:TEMPORARY_NAME_CHARACTERS]
    temporary = target.with_name(f".{short_name}.{os.urandom(4).hex()}.part")
    try:
        with temporary.open("xb") as file:
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            yield file
            # The data must reach the disk before the rename does, or a power cut could lose both
            # the old file and the new one.
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        temporary.unlink(missing_ok=True)

"""Read whole files, and write them so that nothing is ever lost."""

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

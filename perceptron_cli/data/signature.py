"""How we know a picture, plot or array that we wrote, and may therefore replace."""

import os
import zlib
from pathlib import Path

SIGNATURE = "Written by perceptron-cli"  # in the metadata of each format that has any
# An .npy header has no room for text, but may be padded at will. NumPy itself never pads so far.
NPY_PADDING = b" " * 256
LOOKED_AT = 2048  # bytes at each end. Further in, it would be our plot within the user's document


def is_signed(path: Path) -> bool:
    """Say whether we wrote this file."""
    if path.suffix.lower() in (".csv", ".tsv"):
        return path.stat().st_mtime_ns % 10**9 == _stamp(path)
    with path.open("rb") as file:
        start = file.read(LOOKED_AT)
        file.seek(max(0, path.stat().st_size - LOOKED_AT))
        end = file.read()
    if start.startswith(b"\x93NUMPY"):
        return b"}" + NPY_PADDING in start
    return SIGNATURE.encode() in start + end


def sign_table(path: Path) -> None:
    """A table has no metadata, so the fraction of a second in its time is made its checksum.

    Any correction by the user then makes it theirs.
    """
    time = (path.stat().st_mtime_ns // 10**9 - 1) * 10**9 + _stamp(path)
    os.utime(path, ns=(time, time))


def _stamp(path: Path) -> int:
    return (zlib.crc32(path.read_bytes()) % 999_999 + 1) * 1000

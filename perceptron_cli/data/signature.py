"""How we know a picture, plot or array that we wrote, and may therefore replace."""

import re
from pathlib import Path

SIGNATURE = "Written by perceptron-cli"  # in the metadata of each format that has any
# An .npy header has no room for text, but may be padded at will. NumPy itself never pads so far.
NPY_PADDING = b" " * 256
ANSWER_TITLES = ("predicted", "probability")  # a table has no metadata, but its header ends so
LOOKED_AT = 2048  # bytes at each end. Further in, it would be our plot within the user's document


def is_signed(path: Path) -> bool:
    """Say whether we wrote this file."""
    with path.open("rb") as file:
        if path.suffix.lower() in (".csv", ".tsv"):
            ending = r"[,;\t]{}(_\d+)?[,;\t]{}(_\d+)?\r\n".format(*ANSWER_TITLES)
            return bool(re.search(ending.encode(), file.read(2**20)))
        start = file.read(LOOKED_AT)
        file.seek(max(0, path.stat().st_size - LOOKED_AT))
        end = file.read()
    if start.startswith(b"\x93NUMPY"):
        return b"}" + NPY_PADDING in start
    return SIGNATURE.encode() in start + end

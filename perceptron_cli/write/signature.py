"""How we know a picture, plot, array or table that we wrote, and may therefore replace."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

SIGNATURE = "Written by perceptron-cli"  # in the metadata of each format that has any
# An .npy header has no room for text, but may be padded at will. NumPy itself never pads so far.
NPY_PADDING = b" " * 256
# Only the ends of a file are searched. Further in, it would be our plot within a user's document.
SEARCHED_BYTES = 2048

# A table has no metadata, so it is known by its last two columns.
ANSWER_TITLES = ("predicted", "probability")
ESTIMATE_TITLES = ("predicted", "low", "high")  # A model of numbers has these three instead.
TABLE_DELIMITERS = {".csv": ",;", ".tsv": "\t"}
PROBABILITY_CELL = re.compile(r"([01][.,][0-9]{4})?")
CHECKED_ROWS = 1000


def is_signed(path: Path) -> bool:
    """Say whether we wrote this file, or the file that it is a copy of."""
    delimiters = TABLE_DELIMITERS.get(path.suffix.lower())
    if delimiters:
        return any(_is_answer_table(path, delimiter) for delimiter in delimiters)
    with path.open("rb") as file:
        start = file.read(SEARCHED_BYTES)
        file.seek(max(0, path.stat().st_size - SEARCHED_BYTES))
        end = file.read()
    if start.startswith(b"\x93NUMPY"):
        return b"}" + NPY_PADDING in start
    return SIGNATURE.encode() in start + end


def _is_answer_table(path: Path, delimiter: str) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = islice(csv.reader(file, delimiter=delimiter), CHECKED_ROWS)
        try:
            return _ends_in_answers(rows)
        except csv.Error:
            return False


def _ends_in_answers(rows: Iterator[list[str]]) -> bool:
    """Say whether the last two columns are headed and filled as `recall` does it."""
    # Any lines of text above the header have these two cells empty.
    header = next((row for row in rows if any(row[-2:])), [])
    titles = tuple(re.sub(r"_[0-9]+$", "", title) for title in header[1:])
    if titles[-3:] == ESTIMATE_TITLES:
        return True
    if titles[-2:] != ANSWER_TITLES:
        return False
    # Another program may use the same titles, but will hardly also write four decimals throughout.
    return all(PROBABILITY_CELL.fullmatch(row[-1]) for row in rows if row)

"""How we know a picture, plot, array or table that we wrote, and may therefore replace."""

import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

SIGNATURE = "Written by perceptron-cli"  # in the metadata of each format that has any
# An .npy header has no room for text, but may be padded at will. NumPy itself never pads so far.
NPY_PADDING = b" " * 256
# Only the ends of a file are searched. Further in, it would be our plot within a user's document.
SEARCHED_BYTES = 2048

# A table has no metadata, so it is known by the columns that `recall` adds.
ANSWER_TITLES = ("predicted", "probability")
ESTIMATE_TITLES = ("predicted", "low", "high")  # A model of numbers has these three instead.
# Options may add these after them.
FURTHER_TITLE = re.compile(r"top_[0-9]+.*|probability_.*|because.*|output_[0-9]+.*", re.S)
TABLE_DELIMITERS = {".csv": ",;", ".tsv": "\t"}
PROBABILITY_CELL = re.compile(r"([01][.,][0-9]{4})?")
RANGE_TOLERANCE = 0.01  # Rounding may make the two halves of a range differ by this share.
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
    import csv

    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = islice(csv.reader(file, delimiter=delimiter), CHECKED_ROWS)
        try:
            return _ends_in_answers(rows)
        except csv.Error:
            return False


def _ends_in_answers(rows: Iterator[list[str]]) -> bool:
    """Say whether the last columns are headed and filled as `recall` does it."""
    # Any lines of text above the header have these cells empty.
    header = next((row for row in rows if any(row[-2:])), [])
    while header and FURTHER_TITLE.fullmatch(header[-1]) and not _ends_in_answer_titles(header):
        header = header[:-1]
    titles = _unnumbered(header[1:])
    if titles[-3:] == ESTIMATE_TITLES:
        estimates = (row[len(header) - 3 : len(header)] for row in rows)
        return all(_is_centred_range(cells) for cells in estimates if any(cells))
    # Another program may use the same titles, but will hardly also write four decimals throughout.
    last = len(header) - 1
    return titles[-2:] == ANSWER_TITLES and all(
        len(row) > last and PROBABILITY_CELL.fullmatch(row[last]) for row in rows if row
    )


def _is_centred_range(cells: list[str]) -> bool:
    """Our value lies in the middle of its range, up to rounding. Another's seldom does."""
    try:
        value, low, high = (float(cell.replace(",", ".")) for cell in cells)
    except ValueError:
        return False
    return math.isclose(value - low, high - value, rel_tol=RANGE_TOLERANCE)


def _ends_in_answer_titles(header: list[str]) -> bool:
    return _unnumbered(header[-2:]) == ANSWER_TITLES


def _unnumbered(titles: list[str]) -> tuple[str, ...]:
    return tuple(re.sub(r"_[0-9]+$", "", title) for title in titles)

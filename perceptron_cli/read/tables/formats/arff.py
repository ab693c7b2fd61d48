"""Weka's ARFF: a line for each column's name, and then rows with commas between the cells."""

import re

from perceptron_cli import limits
from perceptron_cli.errors import InputError
from perceptron_cli.read.tables.cells import Grid, ListedCells

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)")
CELL_OR_COMMENT = re.compile(rf"{QUOTED}|%.*|[^\s,%]+")


def read_arff(text: str, name: str) -> Grid:
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    titles = []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := ATTRIBUTE.match(line):
            titles.append(_unquoted(attribute[1]))
    limits.check(len(titles), limits.COLUMNS, f"columns in {name}")

    rows = []
    for number, line in lines:
        if line.startswith("{"):
            raise InputError(f"{name} is sparse ARFF, which is not read. Save it as LIBSVM or CSV.")
        cells = [_unquoted(cell) for cell in CELL_OR_COMMENT.findall(line) if cell[0] != "%"]
        if cells and len(cells) != len(titles):
            raise InputError(
                f"{name} has {len(titles)} attributes, but line {number} has {len(cells)} values."
            )
        if cells:
            rows.append(cells)
    if not rows:
        raise InputError(f"{name} has no rows after @data.")
    columns = [ListedCells(column) for column in zip(*rows, strict=True)]
    return Grid(name, columns, titles=titles, delimiter=",")


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if is_quoted else cell

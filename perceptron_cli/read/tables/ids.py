"""Find columns of ids and row numbers.

A model that saw them could learn the order of the rows, or whose each row is, in the place of
anything that holds for new rows.
"""

import re

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.read.tables.cells import shown
from perceptron_cli.read.tables.sheet import SheetColumn
from perceptron_cli.read.tables.text import MISSING

# Such a title makes an id of any column of text or whole numbers: "patient id", "patientId".
ID_TITLE = re.compile(r"(?i:(.*[ _.-])?(id|uuid)\.?|unnamed: 0)|.*[a-z]I[dD]")
# These words have other meanings too, so they count only where the values hardly repeat.
NUMBERING_TITLE = re.compile(r"(?i)(|#|index|num|number|row|serial|(.*[ _.-])?(no|nr|key))\.?")
DISTINCT_SHARE = 0.95
FEWEST_IDS = 10  # With fewer values, a column is a category, whatever its title.
LONG_NUMBER = re.compile(r"[0-9]{15,}")  # No measurement has so many digits.
SERIAL_CODE = re.compile(r"([^\W\d]+[-_ ]?)([0-9]+)")  # such as C0001
FEWEST_SERIAL_CODES = 31
FEWEST_SERIAL_DIGITS = 3  # Codes with fewer digits that repeat, such as W01 to W52, are categories.


def row_ids(column: SheetColumn) -> Array | None:
    """Return a number from 0 for each row's id, or None if the column holds no ids."""
    header = column.sheet.header
    title = header[column.position] if header else None
    is_index = title == "" and column.position == 0  # pandas and R write one with no title.
    is_called_id = is_index or bool(title and ID_TITLE.fullmatch(title))
    is_called_number = title is not None and bool(NUMBERING_TITLE.fullmatch(title))
    numbers = column.plain_numbers()
    looks_like_ids = _are_serial_codes(column) if numbers is None else _are_serial(column, numbers)
    if not (is_called_id or is_called_number or looks_like_ids):
        return None
    if numbers is not None and (numbers % 1 > 0).any():
        return None

    values, codes = column.cells.text
    is_missing = np.array([value in MISSING for value in values])
    count = len(values) - int(is_missing.sum())
    hardly_repeats = count >= DISTINCT_SHARE * np.count_nonzero(~is_missing[codes])
    if not (is_called_id or looks_like_ids or hardly_repeats):
        return None
    if count < FEWEST_IDS and not (is_index and count == len(codes)):
        return None
    # A row with no id shares it with no other row.
    codes = np.where(is_missing[codes], -1 - np.arange(len(codes)), codes)
    return np.unique(codes, return_inverse=True)[1]


def _are_serial(column: SheetColumn, numbers: Array) -> bool:
    """Say whether the numbers count up as the rows do, or are too long to be measurements."""
    rows = column.sheet.row_numbers
    if float(numbers[-1]) - float(numbers[0]) == rows[-1] - rows[0]:
        return not np.ptp(numbers - rows)
    first_cells = column.cells.in_rows(slice(FEWEST_IDS))
    return all(LONG_NUMBER.fullmatch(shown(cell).strip()) for cell in first_cells)


def _are_serial_codes(column: SheetColumn) -> bool:
    values = [value for value in column.cells.text.values if value not in MISSING]
    if len(values) < FEWEST_SERIAL_CODES:
        return False
    prefixes = set()
    most_digits = 0
    for value in values:
        match = SERIAL_CODE.fullmatch(value)
        if not match:
            return False
        prefixes.add(match[1])
        most_digits = max(most_digits, len(match[2]))
    return len(prefixes) == 1 and most_digits >= FEWEST_SERIAL_DIGITS

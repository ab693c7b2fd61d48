"""When two cells hold the same text, and when a cell holds nothing."""

import re
import unicodedata
from collections.abc import Collection

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!")
# These stand for a missing value in any column.
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", *SPREADSHEET_ERRORS]
)
# Among numbers or dates, so do these, in any letter case. Among text they may be real values.
GAPS = frozenset([*map(str.casefold, MISSING), "none", "nat", "<na>", "-", "--", "—", "."])

CODE = re.compile(r"(?!(YES|NO|TRUE|FALSE|POS|NEG|HIGH|LOW|PASS|FAIL)$)[A-Z]{2,5}")
WHOLE_NUMBER = re.compile(r"(-?[0-9]+)[.,](?!000$)0+")  # Three zeros could be thousands.
WHOLE_NUMBER_WITH_EXPONENT = re.compile(r"-?[0-9]\.[0-9]+e\+0[0-9]")  # as np.savetxt writes it


def tidy(text: str) -> str:
    """Return text without the spaces around it, and with its accents composed."""
    return unicodedata.normalize("NFC", text).strip().strip("\0")


def folded(text: str) -> str:
    """Return text without differences of letter case, character width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", tidy(text)).casefold().split())


def choice_key(text: str) -> str:
    """Return a key under which "Red" and "red" are one choice, and so are 2 and 2.0."""
    return without_zero_decimals(folded(text))


def title_key(text: str) -> str:
    """Return a key under which "Body mass g" and "body_mass_g" are the same column."""
    return re.sub(r"[\s_]+", " ", folded(text)).strip()


def without_zero_decimals(text: str) -> str:
    """Write a whole number such as 2.0 or 2.000e+00 as 2. Any other text stays as it is."""
    if WHOLE_NUMBER_WITH_EXPONENT.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    match = WHOLE_NUMBER.fullmatch(text)
    return match[1] if match else text


def is_gap(cell: object) -> bool:
    """Say whether this cell, among numbers or dates, stands for a missing one."""
    return isinstance(cell, str) and folded(cell) in GAPS


def missing_words(values: Collection[str], known: Collection[str] = ()) -> frozenset[str]:
    """Return the words that mean "missing" in a column of text with these values.

    NA is a real value if the model knows it as one, or if it stands among codes such as APAC.
    """
    others = set(values) - MISSING
    is_among_codes = bool(others) and all(map(CODE.fullmatch, others))
    if is_among_codes or "NA" in known or "na" in known:
        return MISSING - {"NA"}
    return MISSING

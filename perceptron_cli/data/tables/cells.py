"""What the text in a table's cell means."""

import re
import unicodedata

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")
MISSING_NUMBER = {
    *(word.casefold() for word in MISSING),
    "none",
    "-",
    "--",
    ".",
    "<na>",
    "\N{EM DASH}",
}


def _number_pattern(decimal: str, groups: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|\d+"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"([-+]?)[$€£¥]? ?([-+]?)({digits})([eE][-+]?\d+)? ?([%$€£¥]?)", re.ASCII)


NUMBERS = {".": _number_pattern(".", ", '"), ",": _number_pattern(",", ". '")}


def tidy(text: str) -> str:
    """Return text without the spaces around it, and with its accents composed."""
    return unicodedata.normalize("NFC", text).strip().strip("\0")


def value_key(text: str) -> str:
    """Return what is left of a value without differences of case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", tidy(text)).casefold().split())


def header_key(text: str) -> str:
    """Return a key under which "Body mass g" and "body_mass_g" are the same column."""
    return re.sub(r"[\s_]+", " ", value_key(text)).strip()


def is_gap(text: str) -> bool:
    """Say whether this text, in a column of numbers, stands for a missing one."""
    return value_key(text) in MISSING_NUMBER


def number(text: str, decimal: str) -> float | None:
    """Read a number as spreadsheets show them, such as 1,234.50, $12 or 5%."""
    match = NUMBERS[decimal].fullmatch(value_key(text).replace("\N{MINUS SIGN}", "-"))
    if not match:
        return None
    digits = re.sub(rf"[^\d{decimal}]", "", match[3]).replace(",", ".")
    value = float(digits + (match[4] or "")) / (100 if match[5] == "%" else 1)
    return -value if "-" in match[1] + match[2] else value


def is_number(text: str) -> bool:
    """Say whether the text is a number with either decimal mark."""
    return text.isdecimal() or number(text, ".") is not None or number(text, ",") is not None

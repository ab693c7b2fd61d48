"""What the text in a table's cell means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from perceptron_cli.errors import InputError

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")
MISSING_NUMBER = {*map(str.casefold, MISSING), *["none", "-", "--", ".", "<na>", "—"]}

CURRENCY = (
    r"[a-z]{0,2}[$¢-¥₠-₿฿﷼]|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln"
    r"|kr\.?|rs\.?|zł|kč|元|円"
)


def _number_pattern(decimal: str, groups: str) -> re.Pattern[str]:
    # 12,34,567 in India
    whole = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|\d+"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    unit = rf" ?(?:{CURRENCY})? ?"
    return re.compile(
        rf"([-+(]?){unit}([-+(]?)({digits})(e[-+]?\d+)? ?(%?){unit}([-)]?){unit}", re.ASCII
    )


NUMBERS = {".": _number_pattern(".", ", '\u2019"), ",": _number_pattern(",", ". '\u2019")}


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
    """Read a number as spreadsheets show them, such as 1,234.50, $12, (7.50) or 5%."""
    text = value_key(text).replace("\N{MINUS SIGN}", "-")
    if not (match := NUMBERS[decimal].fullmatch(text)):
        return 0.0 if re.fullmatch(rf"(?:{CURRENCY}) ?-", text) else None  # an accountant's zero
    signs, digits = match[1] + match[2] + match[6], re.sub(rf"[^\d{decimal}]", "", match[3])
    if signs not in ("", "+", "-", "()") or digits.count(decimal) > 1:
        return None
    value = float(digits.replace(",", ".") + (match[4] or "")) / (100 if match[5] else 1)
    return -value if signs in ("-", "()") else value


def decimal_mark(
    cells: Iterable[str], delimiter: str, assumed: str | None, name: str
) -> str | None:
    """Return the decimal mark that the cells show, or else the one to assume."""
    marked = sorted(cell for cell in set(cells) if ("," in cell or "." in cell) and is_number(cell))
    votes = Counter((number(cell, ".") is None, number(cell, ",") is None) for cell in marked)
    points, commas = votes[False, True], votes[True, False]
    if points or commas:
        return "." if points >= commas else ","
    if delimiter != ";" or not marked:
        return None if assumed == "," and delimiter == "," else assumed
    if all("," in cell for cell in marked):
        return None if assumed == "." else ","
    if assumed:
        return assumed
    raise InputError(
        f"{name}: the point in '{marked[0]}' could mark thousands or decimals. "
        "Save the numbers without thousands separators, or with commas between the columns."
    )


def is_number(text: str) -> bool:
    """Say whether the text is a number with either decimal mark."""
    return text.isdecimal() or number(text, ".") is not None or number(text, ",") is not None

"""Numbers as people write them, such as 1,234.50, $12, (7.50) or 5%."""

import re
from collections.abc import Iterable
from itertools import islice

from perceptron_cli.inputs.heading import Notation
from perceptron_cli.read.tables.text import folded

CURRENCY = (
    r"[a-z]{0,2}[$¢-¥₠-₿฿﷼]|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln"
    r"|kr\.?|rs\.?|zł|kč|元|円"
)
OTHER_MARK = {".": ",", ",": "."}
TRUTHS = {"true": 1.0, "false": 0.0}
PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
JUDGED_CELLS = 100  # The decimal mark is judged from so many cells that show it.


def _number_pattern(decimal_mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{OTHER_MARK[decimal_mark]} '\u2019]\d{{3}})+"
    grouped_as_in_india = r"[1-9]\d?(?:,\d\d)+,\d{3}"
    whole = rf"{grouped}|{grouped_as_in_india}|\d+"
    digits = rf"(?:{whole})(?:[{decimal_mark}]\d*)?|[{decimal_mark}]\d+"
    currency = rf" ?(?:{CURRENCY})? ?"
    return re.compile(
        rf"(?P<first_sign>[-+(]?){currency}(?P<second_sign>[-+(]?)"
        rf"(?P<digits>{digits})(?P<exponent>e[-+]?\d+)? ?(?P<percent>%?)"
        rf"{currency}(?P<last_sign>[-)]?){currency}",
        re.ASCII,
    )


NUMBER = {mark: _number_pattern(mark) for mark in OTHER_MARK}


def number(text: str, decimal_mark: str) -> float | None:
    """Return the number that the text is with this decimal mark, or None if it is none."""
    text = folded(text).replace("\N{MINUS SIGN}", "-")
    match = NUMBER[decimal_mark].fullmatch(text)
    if not match:
        is_accountants_zero = text.endswith("-") and re.fullmatch(rf"(?:{CURRENCY}) ?-", text)
        return 0.0 if is_accountants_zero else TRUTHS.get(text)
    signs = match["first_sign"] + match["second_sign"] + match["last_sign"]
    digits = re.sub(rf"[^\d{decimal_mark}]", "", match["digits"])
    if signs not in ("", "+", "-", "()") or digits.count(decimal_mark) > 1:
        return None
    value = float(digits.replace(",", ".") + (match["exponent"] or ""))
    if match["percent"]:
        value /= 100
    return -value if signs in ("-", "()") else value


def is_number(cell: object) -> bool:
    """Say whether the cell is a number, with either decimal mark."""
    if not isinstance(cell, str):
        return isinstance(cell, int | float)
    if PLAIN_NUMBER.fullmatch(cell):
        return True
    return any(number(cell, mark) is not None for mark in OTHER_MARK)


def is_in_doubt(text: str, notation: Notation) -> bool:
    """Say whether this is a number such as 1,234, whose mark the notation does not explain."""
    unexplained = [mark for mark in OTHER_MARK if mark != notation.decimal_mark]
    if notation.has_groups or not any(mark in text for mark in unexplained):
        return False
    with_point, with_comma = number(text, "."), number(text, ",")
    return None not in (with_point, with_comma) and with_point != with_comma


def shown_mark(cells: Iterable[object]) -> str | None:
    """Return the decimal mark that the cells show. 1,5 and 1.234,5 show it, but 1,234 does not."""
    marked = (cell for cell in cells if isinstance(cell, str) and _has_mark(cell))
    votes = list(islice(filter(None, map(_only_possible_mark, marked)), JUDGED_CELLS))
    return max(OTHER_MARK, key=votes.count) if votes else None


def marks_in(texts: Iterable[str], decimal_mark: str) -> set[str]:
    """Return the marks that stand in any of these that are numbers."""
    found: set[str] = set()
    for text in texts:
        new = {mark for mark in OTHER_MARK if mark in text} - found
        if new and number(text, decimal_mark) is not None:
            found |= new
    return found


def currency_of(text: str) -> str | None:
    match = re.search(CURRENCY, folded(text))
    return match[0] if match else None


def _has_mark(text: str) -> bool:
    return "." in text or "," in text


def _only_possible_mark(text: str) -> str | None:
    possible = [mark for mark in OTHER_MARK if number(text, mark) is not None]
    return possible[0] if len(possible) == 1 else None

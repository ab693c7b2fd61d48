"""Dates and times of day as numbers: days since 1970."""

import re
from datetime import UTC, datetime

ORDERS = ("ymd", "dmy", "mdy")
MONTHS = {
    month: n
    for n, month in enumerate(
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"], 1
    )
}
PART = r"(\d{1,4}|[a-z]{3,9})"
CLOCK = r"(?:[ t,]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(z|utc|[-+]\d\d:?\d\d)?)?"
DATE = re.compile(rf"{PART}([-/. ]) ?{PART}(?:(?:\2|,) ?{PART})?{CLOCK}")
TIME = r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?"
LIKE_A_DATE = re.compile(f"{DATE.pattern}|{TIME}")


def days(text: str, order: str) -> float | None:
    """Return the date if it is one in this order. A month's name may stand in either place."""
    text = f"1970-01-01 {text}" if re.fullmatch(TIME, text.lower()) else text
    if not (match := DATE.fullmatch(text.lower())):
        return None
    first, mark, second, third, hour, minute, seconds, half, zone = match.groups()
    if len(first) == 4 and first.isdecimal() and (third or mark == "-"):
        order = "ymd"  # such a date is never in doubt
    elif (
        not third or order == "ymd" or len(third) not in (2, 4) or (mark == "." and order == "mdy")
    ):
        return None
    elif (first + second)[0].isalpha() or second.isalpha():
        order = "mdy" if first.isalpha() else "dmy"
    parts = dict(zip(order, (first, second, third or "1"), strict=True))
    try:
        year, month = int(parts["y"]), MONTHS.get(parts["m"][:3]) or int(parts["m"])
        year += 0 if year > 99 else 2000 if year < 69 else 1900
        day = datetime(year, month, int(parts["d"]), tzinfo=UTC).timestamp() / 86400
    except ValueError:
        return None
    hours = int(hour or 0) % (12 if half else 25) + 12 * (half == "pm") + int(minute or 0) / 60
    if zone and zone[0] in "+-":
        hours -= int(zone[0] + "1") * (int(zone[1:3]) + int(zone[-2:]) / 60)
    return day + (hours + float(seconds or 0) / 3600) / 24

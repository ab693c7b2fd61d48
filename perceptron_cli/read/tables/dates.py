"""Dates and times of day as numbers: days since 1970."""

import re
from datetime import date

ORDERS = ("ymd", "dmy", "mdy")
NO_DATE = float("inf")
EPOCH = date(1970, 1, 1).toordinal()
MONTHS = {
    month: n
    for n, month in enumerate(
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"], 1
    )
}
PART = r"(\d{1,4}|[a-z]{3,9})"
CLOCK = r"(?:[ t,]+(\d{1,5}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(z|utc|[-+]\d\d:?\d\d)?)?"
DATE = re.compile(rf"{PART}([-/. ]) ?{PART}(?:(?:\2|,) ?{PART})?{CLOCK}")
TIME = re.compile(r"\d{1,5}:\d\d(:\d\d)?( ?[ap]m)?")
LIKE_A_DATE = re.compile(f"{DATE.pattern}|{TIME.pattern}")


def readings(text: str) -> list[float]:
    """Return the date in each of the `ORDERS`, or NO_DATE where it is none."""
    text = f"1970-01-01 {text}" if TIME.fullmatch(text := text.lower()) else text
    if not (match := DATE.fullmatch(text)):
        return [NO_DATE] * 3
    first, mark, second, third, *clock = match.groups()
    time = _time(*clock)
    if len(first) == 4 and first.isdecimal() and (third or mark == "-"):  # it is never in doubt
        return [_days(first, second, third or "1", time)] * 3
    if not third or len(third) not in (2, 4):
        return [NO_DATE] * 3
    day_first, month_first = _days(third, second, first, time), _days(third, first, second, time)
    if first.isalpha() or second.isalpha():  # a month's name may stand in either place
        day_first = month_first = month_first if first.isalpha() else day_first
    return [NO_DATE, day_first, NO_DATE if mark == "." else month_first]


def _days(year: str, month: str, day: str, time: float) -> float:
    try:
        full = int(year) + (0 if int(year) > 99 else 2000 if int(year) < 69 else 1900)
        return date(full, MONTHS.get(month[:3]) or int(month), int(day)).toordinal() - EPOCH + time
    except ValueError:
        return NO_DATE


def _time(hour: str, minute: str, seconds: str, half: str, zone: str) -> float:
    """Return the share of a day in UTC. Any part may be absent."""
    hours: float = int(hour) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    hours += int(minute or 0) / 60
    if zone and zone[0] in "+-":
        hours -= int(zone[0] + "1") * (int(zone[1:3]) + int(zone[-2:]) / 60)
    return (hours + float(seconds or 0) / 3600) / 24

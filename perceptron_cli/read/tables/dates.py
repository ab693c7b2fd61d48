"""Dates, times of day and durations as numbers of days. A date counts from 1 January 1970."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from perceptron_cli.inputs.columns import DATE_ORDERS, SECONDS_IN_A_DAY
from perceptron_cli.read.tables.cells import Cell

NO_DATE = float("inf")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

PART = r"\d{1,4}|[a-z]{3,9}"
CLOCK = (
    r"(?P<hours>\d{1,5}):(?P<minutes>\d\d)(?::(?P<seconds>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|[-+]\d\d:?\d\d)?"
)
DATE = re.compile(
    rf"(?P<first>{PART})(?P<mark>[-/. ]) ?(?P<second>{PART})"
    rf"(?:(?:(?P=mark)|,) ?(?P<third>{PART}))?(?:[ t,]+{CLOCK})?"
)
DURATION = re.compile(rf"(?:(?P<days>-?\d{{1,9}}) days?,? \+?)?(?P<minus>-)?{CLOCK}")
LAP_TIME = re.compile(r"(?P<minutes>\d{1,5}):(?P<seconds>\d\d[.,]\d+)")
YEAR_AND_TWO_DIGITS = re.compile(r"(\d{4})-(\d\d)")


def readings(cell: Cell, first_year: int) -> list[float]:
    """Return the cell's days in each of the `DATE_ORDERS`, or NO_DATE where it is no date.

    A year of two digits is one of the hundred that begin with `first_year`.
    """
    days = duration(cell)
    if days is None and isinstance(cell, date):
        days = _days_since_epoch(cell)
    if days is None and isinstance(cell, str) and (match := DATE.fullmatch(cell.lower())):
        return _written_date(match, first_year)
    return [NO_DATE if days is None else days] * len(DATE_ORDERS)


def duration(cell: Cell) -> float | None:
    """Return a time of day or a duration in days, or None if the cell is something else."""
    if isinstance(cell, timedelta):
        return cell.total_seconds() / SECONDS_IN_A_DAY
    if isinstance(cell, time):
        return _days_since_epoch(datetime.combine(EPOCH.date(), cell))
    if not isinstance(cell, str):
        return None
    if match := LAP_TIME.fullmatch(cell):
        return (60 * int(match["minutes"]) + _seconds(match)) / SECONDS_IN_A_DAY
    if match := DURATION.fullmatch(cell.lower()):
        return int(match["days"] or 0) + (-_clock(match) if match["minus"] else _clock(match))
    return None


def unclear_lap_time(cells: Sequence[Cell]) -> str | None:
    """Return a time such as 1:24, which is hours, if it stands among lap times such as 1:23.45."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not any(map(LAP_TIME.fullmatch, texts)):
        return None
    return next((text for text in texts if re.fullmatch(r"\d+:\d\d", text)), None)


def is_season(cell: Cell) -> bool:
    """Say whether this could be two years in a row, as 2009-10 could, though it is a month too."""
    match = YEAR_AND_TWO_DIGITS.fullmatch(cell) if isinstance(cell, str) else None
    return match is not None and (int(match[1]) + 1) % 100 == int(match[2])


def year_of(days: float) -> int:
    return EPOCH.year + int(days // 365.25)


def _days_since_epoch(moment: date) -> float:
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return moment.timestamp() / SECONDS_IN_A_DAY


def _written_date(match: re.Match[str], first_year: int) -> list[float]:
    first, second, third = match["first"], match["second"], match["third"]
    clock = _clock(match) if match["hours"] else 0

    def days(year: str, month: str, day: str) -> float:
        try:
            full_year = int(year) if len(year) > 2 else first_year + (int(year) - first_year) % 100
            month_number = MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month)
            return date(full_year, month_number, int(day)).toordinal() - EPOCH.toordinal() + clock
        except ValueError:
            return NO_DATE

    # A year in front, or a month's name, leaves no doubt about the order.
    if len(first) == 4 and first.isdecimal() and (third or match["mark"] == "-"):
        certain = days(first, second, third or "1")
    elif not third or len(third) not in (2, 4):
        certain = NO_DATE
    elif first.isalpha():
        certain = days(third, first, second)
    elif second.isalpha():
        certain = days(third, second, first)
    else:
        # Nobody who writes the month first puts points between the parts.
        month_first = NO_DATE if match["mark"] == "." else days(third, first, second)
        return [NO_DATE, days(third, second, first), month_first]
    return [certain] * len(DATE_ORDERS)


def _clock(match: re.Match[str]) -> float:
    """Return a match of `CLOCK` as a share of a day, in UTC."""
    hours = int(match["hours"])
    if match["half"]:
        hours = hours % 12 + (12 if match["half"] == "pm" else 0)
    minutes = 60 * hours + int(match["minutes"])
    zone = match["zone"] or ""
    if zone.startswith(("+", "-")):
        offset = 60 * int(zone[1:3]) + int(zone[-2:])
        minutes -= offset if zone[0] == "+" else -offset
    return (60 * minutes + _seconds(match)) / SECONDS_IN_A_DAY


def _seconds(match: re.Match[str]) -> float:
    return float((match["seconds"] or "0").replace(",", "."))

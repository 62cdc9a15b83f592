"""When each row of a form was submitted, and which of two came later."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from cribedu.classroom.reading.grid import Row
from cribedu.classroom.reading.headed import HeadedGrid
from cribedu.display.words import listed, quoted
from cribedu.notation import CribbageError

# Google's, Microsoft's, Moodle's and Canvas's. An attempt's end says more than its start.
_HEADINGS = ("timestamp", "completion time", "completed", "submitted", "start time", "started")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_DATE_OR_TIME = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d")
_MONTHS = 12


class Submitted(NamedTuple):
    """A time as it was written. It is read only if someone has submitted twice."""

    text: str
    day_first: bool | None
    """None unless some date in its column shows the order."""


def times_in(table: HeadedGrid, rows: Sequence[Row]) -> dict[int, Submitted]:
    """By the row's number."""
    headings = [text.casefold() for text in table.header.cells]
    column = next((headings.index(known) for known in _HEADINGS if known in headings), None)
    if column is None:
        return {}
    texts = {row.number: row.cells[column] for row in rows}
    dates = [date for text in texts.values() if (date := _DAY_AND_MONTH.match(text))]
    first, second = (any(int(date[place]) > _MONTHS for date in dates) for place in (1, 2))
    day_first = None if first == second else first
    return {number: Submitted(text, day_first) for number, text in texts.items()}


def latest(times: Sequence[Submitted]) -> Submitted:
    """The error says why, if that cannot be told."""
    found = {_latest(times, day_first) for day_first in (True, False)}
    if len(found) > 1:
        dates = listed(quoted(time.text) for time in times)
        raise CribbageError(f"Nothing shows whether {dates} have the day or the month first.")
    return found.pop()


def _latest(times: Sequence[Submitted], day_first: bool) -> Submitted:
    moments = {time: _moment(time, day_first) for time in times}
    last, *tied = (time for time in times if moments[time] == max(moments.values()))
    if tied:
        raise CribbageError("The times are the same.")
    return last


def _moment(time: Submitted, day_first_if_in_doubt: bool) -> datetime:
    from dateutil.parser import parse  # Late: few classes need it.

    day_first = day_first_if_in_doubt if time.day_first is None else time.day_first
    unreadable = CribbageError(f"{quoted(time.text)} cannot be read as a time.")
    if not _DATE_OR_TIME.search(time.text):  # dateutil would take any number for a day.
        raise unreadable
    try:
        moment: datetime = parse(
            time.text,
            default=datetime(2000, 1, 1),
            dayfirst=day_first and bool(_DAY_AND_MONTH.match(time.text)),  # Never in 2026-09-03.
            ignoretz=True,  # One form keeps to one zone.
        )
    except (ValueError, ArithmeticError) as error:
        raise unreadable from error
    return moment

"""What every kind of file is read into, and the limits on reading."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cribedu.notation import CribbageError

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 1000
MAX_FILES = 100_000
SAVE_AS = "Save it as CSV UTF-8 or as .xlsx."
A_DATE = "a date"
"""What a cell is read as if it is formatted as a date, but its date is not known."""
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff\ufffe\uffff]")


class TooBig(CribbageError):
    """This stops everything, where another fault would spoil only its own file."""


@dataclass
class Budget:
    """What has been read so far. A folder or a zip has one budget for all of its tables."""

    stored: int = 0
    unpacked: int = 0
    rows: int = 0
    files: int = 0

    def spend(self, *, stored: int = 0, unpacked: int = 0, rows: int = 0, files: int = 0) -> None:
        self.stored += stored
        self.unpacked += unpacked
        self.rows += rows
        self.files += files
        for over, what in (
            (self.stored > MAX_BYTES, "is over 10 MB, not counting any hand-ins"),
            (
                self.unpacked > MAX_UNPACKED_BYTES,
                "unpacks to over 100 MB, not counting any hand-ins",
            ),
            (self.rows > MAX_ROWS + 1, f"has over {MAX_ROWS:,} rows"),  # One more for the header.
            (self.files > MAX_FILES, f"has over {MAX_FILES:,} files"),
        ):
            if over:
                raise TooBig(f"What you gave {what}. Split it up, and take a part at a time.")


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: list[str]
    fault: str = ""


class Grid(NamedTuple):
    """One way to see a file as rows: a sheet of a workbook, or text split on one separator."""

    rows: Callable[[], Iterator[Row]]
    sheet: str = ""
    separator: str = ""
    how: str = ""
    """In words, for the report."""


def make_row(number: int, values: Iterable[str]) -> Row:
    cells = [tidy(value) if value else "" for value in values]
    if len(cells) > MAX_COLUMNS:
        raise CribbageError(
            f"Row {number} has over {MAX_COLUMNS:,} columns. Delete the spare ones."
        )
    return Row(number, cells)


def tidy(text: str) -> str:
    """One line, single spaces, and one spelling for each accented letter."""
    return unicodedata.normalize("NFC", _CONTROL.sub("", " ".join(text.split()))).strip()

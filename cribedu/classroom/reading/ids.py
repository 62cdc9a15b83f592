"""The columns by which a school's own systems know a student."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from cribedu.classroom._csv import unguarded
from cribedu.classroom.reading.grid import Row
from cribedu.classroom.reading.headed import HeadedGrid

Ids: TypeAlias = dict[str, str]
"""One student's, by their headings."""

ID, SIS_USER, SIS_LOGIN, SECTION, EMAIL = "ID", "SIS User ID", "SIS Login ID", "Section", "Email"
# Exports name these in several ways. They are kept under the headings of Canvas's gradebook.
_USUAL = {
    "id": ID,
    "sis user id": SIS_USER,
    "sis id": SIS_USER,
    "sis login id": SIS_LOGIN,
    "section": SECTION,
} | dict.fromkeys(("email", "e mail", "email address", "e mail address"), EMAIL)
_OTHERS = re.compile(
    r"(student|pupil|learner|user|candidate|admission|integration) ?(id|number|no|#)\.?|"
    r"id number|username|upn|org ?defined ?id"
)
_NO_VALUE = {"", "-", "anonymous"}


def id_columns(table: HeadedGrid) -> dict[int, str]:
    """Of those that have no other use."""
    plain = [re.sub("[-_]", " ", text.casefold()) for text in table.header.cells]
    counts_rows = "start time" in plain  # That is all that Microsoft Forms' own ID does.
    return {
        index: _USUAL.get(words, table.header.cells[index])
        for index, words in enumerate(plain)
        if words in _USUAL or _OTHERS.fullmatch(words)
        if index not in table.used and not (counts_rows and words == "id")
    }


def ids_in(row: Row, columns: dict[int, str]) -> Ids:
    cells = {heading: row.cells[index] for index, heading in columns.items()}
    return {heading: unguarded(text) for heading, text in cells.items() if text not in _NO_VALUE}


def agreed(each_rows: Iterable[Ids]) -> Ids:
    """What differs between one student's rows is not theirs."""
    return {heading: min(found) for heading, found in _values(each_rows).items() if len(found) == 1}


def clash(each_rows: Iterable[Ids]) -> str | None:
    """A heading by which rows with one name seem to be two people's."""
    values = _values(each_rows)
    spellings = {heading: set(map(str.casefold, found)) for heading, found in values.items()}
    return next((heading for heading, found in spellings.items() if len(found) > 1), None)


def _values(each_rows: Iterable[Ids]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for ids in each_rows:
        for heading, value in ids.items():
            values[heading].add(value)
    return values

"""The marks as a spreadsheet: a row for everyone, and a column for each question or lesson."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from cribedu.classroom._marks import TOTALS, Column, Outcome, Section, StudentMarks, Work
from cribedu.classroom.reading.ids import Ids

_Filled: TypeAlias = tuple[str, Mapping[str, object]]
"""A heading, and the cells under it by each student's name."""

_MOST_COLUMNS = 500
"""A section with more has only its total. A spreadsheet's width is limited."""
_NO_MARK = {Outcome.UNANSWERED, Outcome.UNREADABLE, Outcome.NOT_MARKED}


def marks_table(
    students: Sequence[StudentMarks], sections: Sequence[Section], ids: Mapping[str, Ids]
) -> list[Sequence[object]]:
    """`ids` has everyone, in the order of their rows."""
    totals = {each.name: (each.correct, each.answered, each.questions) for each in students}
    columns = [each for section in sections for each in _columns(section, len(sections) == 1)]
    for heading in dict.fromkeys(heading for own in ids.values() for heading in own):
        columns.append((heading, {name: own.get(heading, "") for name, own in ids.items()}))
    rows = (
        (name, *totals.get(name, (0, 0, 0)), *(cells.get(name, "") for _, cells in columns))
        for name in ids
    )
    return [(*TOTALS, *(heading for heading, _ in columns)), *rows]


def section_totals(section: Section) -> dict[str, int]:
    """Someone who is missing has no mark, which is not a mark of 0."""
    return {each.name: each.correct for each in section.students if each.took_part}


def _columns(section: Section, alone: bool) -> Iterator[_Filled]:
    prefix = "" if alone else f"{section.title}: "
    if not alone:
        yield f"{prefix}correct", section_totals(section)
    if len(section.columns) <= _MOST_COLUMNS:
        for column, cells in _marks(section).items():
            yield prefix + column.title + _out_of(section, column), cells


def _marks(section: Section) -> dict[Column, dict[str, int]]:
    marks: dict[str, dict[str, int]] = {column.heading: {} for column in section.columns}
    for student in section.students:
        for heading, answers in student.by_column().items():
            if section.kind is not Work.WORKSHEET or answers[0].outcome not in _NO_MARK:
                marks[heading][student.name] = sum(each.correct for each in answers)
    return {column: marks[column.heading] for column in section.columns}


def _out_of(section: Section, column: Column) -> str:
    if section.kind is not Work.LESSONS:
        return ""
    return f" (of {len(section.students[0].by_column()[column.heading])})"

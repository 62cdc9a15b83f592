"""The marks as a spreadsheet: a row for everyone, and a column for each question or lesson."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from cribedu.classroom._marks import (
    TOTALS,
    Column,
    MarkedAnswer,
    Outcome,
    Section,
    StudentMarks,
    Work,
)
from cribedu.classroom.reading.ids import Ids

AnswersByName: TypeAlias = dict[str, list[MarkedAnswer]]
Filled: TypeAlias = tuple[str, Mapping[str, object]]
"""A heading, and the cells under it by each student's name."""

_MOST_COLUMNS = 500
"""A section with more has only its total. A spreadsheet's width is limited."""
_NO_MARK = {Outcome.UNANSWERED, Outcome.UNREADABLE, Outcome.NOT_MARKED}


def marks_table(sections: Sequence[Section], ids: Mapping[str, Ids]) -> list[Sequence[object]]:
    """Add up the sections as the report shows them. `ids` has everyone, in the rows' order."""
    columns = [each for section in sections for each in _columns(section, len(sections) == 1)]
    for heading in dict.fromkeys(heading for own in ids.values() for heading in own):
        columns.append((heading, {name: own.get(heading, "") for name, own in ids.items()}))
    work = defaultdict(list)
    for student in (student for section in sections for student in section.students):
        work[student.name].append(student)
    rows = (
        (name, *_totals(work[name]), *(cells.get(name, "") for _, cells in columns)) for name in ids
    )
    return [(*TOTALS, *(heading for heading, _ in columns)), *rows]


def _totals(work: Sequence[StudentMarks]) -> tuple[int, int, int]:
    return (
        sum(each.correct for each in work),
        sum(each.answered for each in work),
        sum(each.questions for each in work),
    )


def section_totals(section: Section) -> dict[str, int]:
    """Someone who is missing has no mark, which is not a mark of 0."""
    return {each.name: each.correct for each in section.students if each.took_part}


def answers_by_column(section: Section) -> dict[Column, AnswersByName]:
    found: dict[str, AnswersByName] = {column.heading: {} for column in section.columns}
    for student in section.students:
        for heading, answers in student.by_column().items():
            found[heading][student.name] = answers
    return {column: found[column.heading] for column in section.columns}


def counted(answers: AnswersByName, outcome: Outcome) -> dict[str, int]:
    return {name: sum(each.outcome is outcome for each in own) for name, own in answers.items()}


def passes(title: str, answers: AnswersByName) -> Iterator[Filled]:
    """Give a column for the functions that the report shows after a plus, if there are any."""
    if any((passed := counted(answers, Outcome.PASSED_UNSEEN)).values()):
        yield f"{title}: functions that passed on the learner's device", passed


def _columns(section: Section, alone: bool) -> Iterator[Filled]:
    prefix = "" if alone else f"{section.title}: "
    if not alone:
        yield f"{prefix}correct", section_totals(section)
    if len(section.columns) > _MOST_COLUMNS:
        return
    for column, answers in answers_by_column(section).items():
        title, out_of = prefix + column.title, ""
        if section.kind is Work.WORKSHEET:
            answers = {name: own for name, own in answers.items() if own[0].outcome not in _NO_MARK}
        elif section.kind is Work.LESSONS:
            out_of = f" ({column.out_of(max(map(len, answers.values())))})"
        yield title + out_of, counted(answers, Outcome.RIGHT)
        yield from passes(title, answers)

"""The marks as Canvas's gradebook imports them."""

from collections.abc import Iterator, Mapping

from cribedu.classroom._csv import to_csv
from cribedu.classroom._marks import Outcome, Section, Work
from cribedu.classroom._report import ClassReport
from cribedu.classroom._saved_marks import (
    Filled,
    answers_by_column,
    counted,
    passes,
    section_totals,
)
from cribedu.classroom.reading.ids import ID, SECTION, SIS_LOGIN, SIS_USER
from cribedu.classroom.reading.names import unused


def has_canvas_ids(report: ClassReport) -> bool:
    return any(ids.keys() & {ID, SIS_USER, SIS_LOGIN} for ids in report.ids.values())


def canvas_file(report: ClassReport) -> bytes | None:
    """A CSV with a column for each piece of work. None if nobody has an ID that Canvas knows."""
    if not has_canvas_ids(report):
        return None
    known = {heading for ids in report.ids.values() for heading in ids}
    if SIS_USER in known:  # Canvas refuses a header that has the one without the other.
        known.add(SIS_LOGIN)
    # It finds these by their places, so ID and Section are there even if they are empty.
    headings = [ID, *(each for each in (SIS_USER, SIS_LOGIN) if each in known), SECTION]
    marks: dict[str, Mapping[str, object]] = {}
    for section in report.sections:
        for assignment, by_name in _assignments(section):
            marks[unused(assignment, marks)] = by_name
    rows = (
        (
            name,
            *(ids.get(each, "") for each in headings),
            *(m.get(name, "") for m in marks.values()),
        )
        for name, ids in report.ids.items()
    )
    return to_csv([("Student", *headings, *marks), *rows])


def _assignments(section: Section) -> Iterator[Filled]:
    """Give a column for a worksheet, or one for each lesson or practice topic.

    Canvas replaces the marks under a heading that it already has. So a heading depends on the work
    alone, and not on its file's name or on what else is marked with it.
    """
    if section.kind is Work.WORKSHEET:
        name = f"Cribbage: {section.title}" if section.link else f"Cribbage quiz {section.code}"
        yield name, section_totals(section)
        return
    start = "Cribbage practice" if section.kind is Work.PRACTICE else "Cribbage"
    for column, answers in answers_by_column(section).items():
        title = f"{start}: {column.title}"
        begun = {
            name: own
            for name, own in answers.items()
            if any(each.outcome is not Outcome.UNANSWERED for each in own)
        }
        yield title, counted(begun, Outcome.RIGHT)
        yield from passes(title, begun)

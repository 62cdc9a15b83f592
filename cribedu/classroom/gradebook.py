"""The marks as Canvas's gradebook imports them."""

from cribedu.classroom._csv import to_csv
from cribedu.classroom._marks import Section, Work
from cribedu.classroom._report import ClassReport
from cribedu.classroom._saved_marks import section_totals
from cribedu.classroom.reading.ids import ID, SECTION, SIS_LOGIN, SIS_USER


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
    totals = [section_totals(section) for section in report.sections]
    assignments = (_assignment(section, len(totals) == 1) for section in report.sections)
    rows = (
        (name, *(ids.get(each, "") for each in headings), *(each.get(name, "") for each in totals))
        for name, ids in report.ids.items()
    )
    return to_csv([("Student", *headings, *assignments), *rows])


def _assignment(section: Section, alone: bool) -> str:
    is_just_a_table = alone and section.kind is Work.WORKSHEET and not section.link
    return "Cribbage quiz" if is_just_a_table else f"Cribbage: {section.title}"

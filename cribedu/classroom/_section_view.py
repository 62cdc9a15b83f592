"""One piece of work as a teacher reads it: its grid, who is missing, and what to teach again."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from markupsafe import Markup

from cribedu.classroom._marks import Column, MarkedAnswer, Outcome, Section, Work
from cribedu.classroom._tallies import hardest_first, likeliest_first, who_made
from cribedu.display.html import RULE, aside, joined, line
from cribedu.display.tables import Table
from cribedu.kit.numbers import briefly

_MOST_SHOWN = 5
_MOST_NAMED = 40
_NARROW_COLUMNS = 12
_TITLE = f"font-size:1.15em;font-weight:bold;margin-top:1.2em;padding-top:0.5em;border-top:{RULE}"
_SUBTITLE = "font-weight:bold;margin-top:1em"
_CAVEAT = "A total can fit more than one mistake, so these are possibilities to ask about."
_SIGNS = {
    Outcome.RIGHT: "✓",
    Outcome.WRONG: "{}",
    Outcome.TOO_FEW_DIGITS: "≈{}",
    Outcome.UNREADABLE: "?",
    Outcome.UNANSWERED: "–",
    Outcome.NOT_MARKED: "!",
}
_LEGENDS = {
    Work.WORKSHEET: "✓ is right. A number is the wrong answer that was given. ≈ is close, but has "
    "too few digits right. ? is unreadable. – is unanswered.",
    Work.LESSONS: "Exercises done, of all that a lesson has.",
    Work.PRACTICE: "Questions that were right first time with no hint, of all that were finished.",
}
_RARER_LEGENDS = {
    (Work.WORKSHEET, Outcome.NOT_MARKED): "! could not be marked, for the reason that is reported.",
    (Work.LESSONS, Outcome.PASSED_UNSEEN): "A number after + counts functions that passed on the "
    "learner's own device. Code is never run in marking, so they earn nothing here.",
}


def as_text(section: Section) -> str:
    grids = "\n\n".join(grid.text() for grid in _grids(section))
    top = "\n".join(filter(None, (section.title, grids, *_legend(section), _missing(section))))
    return "\n\n".join([top, *(table.text() for table in _findings(section))])


def as_html(section: Section) -> Markup:
    return joined(
        line(section.title, _TITLE),
        line(_missing(section)) if section.missing else "",
        (grid.html() for grid in _grids(section)),
        map(aside, _legend(section)),
        (table.html(_SUBTITLE) for table in _findings(section)),
    )


def _missing(section: Section) -> str:
    return f"No answers from: {'; '.join(section.missing)}." if section.missing else ""


def _legend(section: Section) -> Iterator[str]:
    seen = {(section.kind, each.outcome) for s in section.students for each in s.answers}
    rarer = (words for case, words in _RARER_LEGENDS.items() if case in seen)
    yield " ".join([_LEGENDS[section.kind], *rarer])
    if section.kind is Work.LESSONS:
        yield from (column.title for column in section.columns)
    elif section.kind is Work.WORKSHEET and any(s.answers[0].group for s in section.students):
        yield "Students have different questions, so #1 is each one's first."


def _grids(section: Section) -> Iterator[Table]:
    """Students by columns, a few columns at a time."""
    columns = section.columns
    wide = _NARROW_COLUMNS // (1 if all(len(each.heading) < 5 for each in columns) else 2)
    total = Column("Correct", "Correct", all(each.is_complete for each in columns))
    left = [
        (each.name, each.by_column(), f"{each.correct} {total.out_of(each.questions)}")
        for each in section.students
    ]
    for start in range(0, len(columns), wide):
        some = columns[start : start + wide]
        rows = [
            (name, *(_cell(section.kind, each, cells.pop(each.heading, [])) for each in some), mark)
            for name, cells, mark in left
        ]
        header = ("Student", *(each.heading for each in (*some, total)))
        yield Table([header, *rows], 1, tight=True)
        left = [(name, cells, total) for name, cells, total in left if cells]


def _cell(kind: Work, column: Column, answers: Sequence[MarkedAnswer]) -> str:
    if not answers:
        return ""
    if kind is Work.WORKSHEET:
        answer = answers[0].answer
        shown = briefly(answer) if isinstance(answer, Fraction | int) else ""
        return _SIGNS[answers[0].outcome].format(shown)
    unseen = sum(each.outcome is Outcome.PASSED_UNSEEN for each in answers)
    done = sum(each.correct for each in answers)
    return f"{done}{f'+{unseen}' if unseen else ''} {column.out_of(len(answers))}"


def _findings(section: Section) -> Iterator[Table]:
    students = section.students
    if likely := [tally.mistake for tally in likeliest_first(students)[:_MOST_SHOWN]]:
        rows = [(m.wording.capitalize(), _some(who_made(m, students)), m.remedy) for m in likely]
        header = ("Likely mistake", "Students", "Go back to")
        yield Table([header, *rows], 3, "To teach again", _CAVEAT, wordy=True)
    # One student's third practice hand has nothing to do with another's.
    ranked = () if section.kind is Work.PRACTICE else hardest_first(students)
    if hard := [each for each in ranked if each.correct < each.answered][:_MOST_SHOWN]:
        yield Table([("Question", "Correct", "Answered"), *hard], 1, "Hardest questions")


def _some(names: Sequence[str]) -> str:
    named, more = "; ".join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return f"{named} and {more} more" if more > 0 else named

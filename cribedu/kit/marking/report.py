"""A class's marks as data, text, HTML, a spreadsheet or Canvas's gradebook."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias, overload

from markupsafe import Markup

from cribedu.display.colours import ORANGE
from cribedu.display.files import PathLike, checked_suffix, to_path, write_new
from cribedu.display.html import RULE, aside, callout, div, framed, joined, line, tag
from cribedu.display.results import hands_table
from cribedu.display.tables import Table
from cribedu.display.words import plural
from cribedu.explanation import Explanation
from cribedu.kit.marking import hand_ins
from cribedu.kit.marking.columns import ID, SECTION, SIS_LOGIN, SIS_USER, Ids, Problem, unused
from cribedu.kit.marking.layouts import read_hands
from cribedu.kit.marking.marks import (
    TOTALS,
    Column,
    MarkedAnswer,
    MistakeTally,
    Outcome,
    QuestionMarks,
    Section,
    StudentMarks,
    Work,
    hardest_first,
    likeliest_first,
    who_made,
)
from cribedu.kit.marking.papers import document
from cribedu.kit.marking.spreadsheets import to_csv
from cribedu.kit.numbers import briefly
from cribedu.kit.questions.mistakes import KnownMistake

# One piece of work as a teacher reads it: its grid, who is missing, and what to teach again.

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


# The marks as a spreadsheet: a row for everyone, and a column for each question or lesson.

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


# A class's marks, as data, text, HTML or a spreadsheet.

_MOST_UNFOLDED = 5


@dataclass(frozen=True, slots=True, repr=False)
class ClassReport:
    """What `mark` found. All but `sections` is about every piece of work taken together."""

    students: tuple[StudentMarks, ...]
    questions: tuple[QuestionMarks, ...]
    """Hardest first."""
    mistakes: tuple[MistakeTally, ...]
    """Likeliest first."""
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    reading: tuple[str, ...] = ()
    """How each file was read."""
    missing: tuple[str, ...] = ()
    """Those on the class list, or in the key, who have no answers."""
    sections: tuple[Section, ...] = ()
    ids: Mapping[str, Ids] = field(default_factory=dict, hash=False)
    """What the school's own systems know each student by. It has the missing too."""
    code: hand_ins.ByStudent = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return {
            "students": [student.to_dict() for student in self.students],
            "questions": [question._asdict() for question in self.questions],
            "mistakes": [
                tally._asdict()
                | {"names": self.who_made(tally.mistake)}
                | tally.mistake.remedy._asdict()
                for tally in self.mistakes
            ],
            "problems": [problem._asdict() for problem in self.problems],
            "notes": list(self.notes),
            "reading": list(self.reading),
            "missing": list(self.missing),
            "sections": [section.to_dict() for section in self.sections],
            "code": {name: [each._asdict() for each in own] for name, own in self.code.items()},
        }

    def who_made(self, mistake: KnownMistake) -> list[str]:
        """The students with an answer that this mistake would explain."""
        return who_made(mistake, self.students)

    def save(self, file: PathLike) -> None:
        """Write a new .csv or .xlsx of the marks, or a .html, .txt or .json of the whole report."""
        path = to_path(file)
        write_new({path: self.encoded(checked_suffix(path, _FORMATS))})

    def encoded(self, suffix: str) -> bytes:
        return _FORMATS[suffix](self)

    def __str__(self) -> str:
        sections = map(as_text, self.sections)
        return "\n\n".join([*sections, *hand_ins.as_text(self.code), *_remarks(self)])

    def __repr__(self) -> str:
        students, problems = len(self.students), len(self.problems)
        return f"<ClassReport: {plural(students, 'student')}, {plural(problems, 'problem')}>"

    def _repr_html_(self) -> str:
        return self.html()

    def html(self) -> str:
        warnings = _first_few(self.problems, "problem") + _first_few(self.notes, "note")
        sections = map(as_html, self.sections)
        top = callout(warnings, ORANGE) if warnings else ""
        end = div(map(aside, _remarks(self)), f"margin-top:1.2em;border-top:{RULE}")
        return framed(joined(top, sections, hand_ins.as_html(self.code), end))


def _first_few(remarks: Sequence[object], noun: str) -> Markup:
    """The rest are folded, or on a phone the marks would be many screens down."""
    shown, rest = remarks[:_MOST_UNFOLDED], remarks[_MOST_UNFOLDED:]
    summary = tag("summary", plural(len(rest), f"more {noun}"), style="padding:0.8em 0")
    return joined(map(aside, shown), tag("details", summary, map(aside, rest)) if rest else "")


def _as_workbook(report: ClassReport) -> bytes:
    from cribedu.kit.marking.spreadsheets import to_xlsx  # Late: openpyxl is slow to load.

    return to_xlsx({"Marks": _marks(report)})


_FORMATS: dict[str, Callable[[ClassReport], bytes]] = {
    ".csv": lambda report: to_csv(_marks(report)),
    ".xlsx": _as_workbook,
    ".html": lambda report: document("Marks", Markup(report.html())),
    ".txt": lambda report: "\n".join(
        map(str, (report, *report.problems, *report.notes, ""))
    ).encode(),
    ".json": lambda report: json.dumps(report.to_dict(), indent=2).encode(),
}


def _marks(report: ClassReport) -> list[Sequence[object]]:
    return marks_table(report.sections, report.ids)


def _remarks(report: ClassReport) -> list[str]:
    nothing = "Nobody has answered a worksheet, tried an exercise or finished a practice question."
    return [*([] if report.sections else [nothing]), *report.reading]


# The marks as Canvas's gradebook imports them.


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


# Score a whole table of hands.


@dataclass(frozen=True, slots=True, repr=False)
class ScoredFile(Sequence[Explanation]):
    """The explanations of a table's readable rows, in order."""

    _counts: tuple[Explanation, ...]
    rows: tuple[int, ...]
    """The row that each came from."""
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]

    @overload
    def __getitem__(self, index: int) -> Explanation: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Explanation]: ...
    def __getitem__(self, index: int | slice) -> Explanation | Sequence[Explanation]:
        return self._counts[index]

    def __len__(self) -> int:
        return len(self._counts)

    def __str__(self) -> str:
        return hands_table(self.rows, self).text()

    def __repr__(self) -> str:
        return f"<ScoredFile: {plural(len(self), 'hand')}, {plural(len(self.problems), 'problem')}>"

    def _repr_html_(self) -> str:
        remarks = joined(map(aside, (*self.problems, *self.notes)))
        return framed(remarks + hands_table(self.rows, self).html())


def score_file(file: PathLike, *, encoding: str | None = None) -> ScoredFile:
    """Explain each row of a CSV, TSV or xlsx table. Unreadable rows go in `.problems`."""
    counts, table = read_hands(file, encoding)
    return ScoredFile(
        tuple(counts.values()), tuple(counts), tuple(table.problems), tuple(table.notes)
    )

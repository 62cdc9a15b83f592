"""Everything that a teacher is given to read or to save.

`ClassReport` comes first, and then each way to show it: text, HTML, a spreadsheet and Canvas's
gradebook. At the end are two smaller things, a scored table of hands and a worksheet's files.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from textwrap import indent
from typing import Any, TypeAlias, overload

from markupsafe import Markup

from cribedu.display.colours import ORANGE
from cribedu.display.files import PathLike, checked_suffix, to_path, write_new
from cribedu.display.html import RULE, aside, callout, div, framed, joined, line, tag
from cribedu.display.results import hands_table
from cribedu.display.tables import Table
from cribedu.display.words import plural
from cribedu.explanation import Explanation
from cribedu.kit.marking.columns import ID, SECTION, SIS_LOGIN, SIS_USER, Ids
from cribedu.kit.marking.files import Problem
from cribedu.kit.marking.hand_ins import WrittenCode
from cribedu.kit.marking.marks import (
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
    unused_title,
    who_made,
)
from cribedu.kit.marking.papers import (
    ANY_STUDENT,
    PRINTED_PAGES,
    Worksheet,
    deal_paper,
    key_page,
    printable_page,
    worksheet_page,
)
from cribedu.kit.marking.rows import ANSWERS_HEADER, KEY_TITLE, TOTALS, to_csv, to_xlsx
from cribedu.kit.numbers import briefly
from cribedu.kit.questions.mistakes import KnownMistake
from cribedu.notation import CribbageError

_CodeByStudent: TypeAlias = Mapping[str, Sequence[WrittenCode]]

_MOST_UNFOLDED = 5


@dataclass(frozen=True, slots=True, repr=False)
class ClassReport:
    """What `mark` found. All but `sections` is about every piece of work taken together."""

    students: tuple[StudentMarks, ...]
    questions: tuple[QuestionMarks, ...]
    """The questions, hardest first."""
    mistakes: tuple[MistakeTally, ...]
    """The mistakes, likeliest first."""
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    reading: tuple[str, ...] = ()
    """How each file was read."""
    missing: tuple[str, ...] = ()
    """The students on the class list, or in the key, who have no answers."""
    sections: tuple[Section, ...] = ()
    ids: Mapping[str, Ids] = field(default_factory=dict, hash=False)
    """The IDs by which the school's own systems know each student, the missing included."""
    code: _CodeByStudent = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the report as plain data, for JSON."""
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
            "code": {
                name: [piece._asdict() for piece in pieces] for name, pieces in self.code.items()
            },
        }

    def who_made(self, mistake: KnownMistake) -> list[str]:
        """Name the students with an answer that this mistake would explain."""
        return who_made(mistake, self.students)

    def save(self, file: PathLike) -> None:
        """Write a new .csv or .xlsx of the marks, or a .html, .txt or .json of the whole report."""
        path = to_path(file)
        write_new({path: self.encoded(checked_suffix(path, _FORMATS))})

    def encoded(self, suffix: str) -> bytes:
        """Return the bytes that `save` would write to a file with this suffix."""
        return _FORMATS[suffix](self)

    def __str__(self) -> str:
        sections = map(_section_text, self.sections)
        return "\n\n".join([*sections, *_code_text(self.code), *_closing_remarks(self)])

    def __repr__(self) -> str:
        students, problems = len(self.students), len(self.problems)
        return f"<ClassReport: {plural(students, 'student')}, {plural(problems, 'problem')}>"

    def _repr_html_(self) -> str:
        return self.html()

    def html(self) -> str:
        warnings = _first_few(self.problems, "problem") + _first_few(self.notes, "note")
        sections = map(_section_html, self.sections)
        top = callout(warnings, ORANGE) if warnings else ""
        end = div(map(aside, _closing_remarks(self)), f"margin-top:1.2em;border-top:{RULE}")
        return framed(joined(top, sections, _code_html(self.code), end))


def _text_file(report: ClassReport) -> bytes:
    return "".join(f"{part}\n" for part in (report, *report.problems, *report.notes)).encode()


_FORMATS: dict[str, Callable[[ClassReport], bytes]] = {
    ".csv": lambda report: to_csv(_marks_table(report)),
    ".xlsx": lambda report: to_xlsx({"Marks": _marks_table(report)}),
    ".html": lambda report: printable_page("Marks", Markup(report.html())),
    ".txt": _text_file,
    ".json": lambda report: json.dumps(report.to_dict(), indent=2).encode(),
}


def _first_few(remarks: Sequence[object], noun: str) -> Markup:
    """Show a few remarks and fold the rest, or on a phone the marks would be many screens down."""
    shown, rest = remarks[:_MOST_UNFOLDED], remarks[_MOST_UNFOLDED:]
    summary = tag("summary", plural(len(rest), f"more {noun}"), style="padding:0.8em 0")
    return joined(map(aside, shown), tag("details", summary, map(aside, rest)) if rest else "")


def _closing_remarks(report: ClassReport) -> list[str]:
    nothing = "Nobody has answered a worksheet, tried an exercise or finished a practice question."
    return list(report.reading) if report.sections else [nothing, *report.reading]


# One piece of work as a teacher reads it: its grid, who is missing, and what to teach again.

_MOST_SHOWN = 5
_MOST_NAMED = 40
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


def _section_text(section: Section) -> str:
    grids = "\n\n".join(grid.text() for grid in _grids(section))
    top = "\n".join(filter(None, (section.title, grids, *_legend(section), _missing(section))))
    return "\n\n".join([top, *(table.text() for table in _findings(section))])


def _section_html(section: Section) -> Markup:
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
    """Return the lines that explain a section's grid."""
    outcomes = {marked.outcome for student in section.students for marked in student.answers}
    rarer = (
        words
        for (kind, outcome), words in _RARER_LEGENDS.items()
        if kind is section.kind and outcome in outcomes
    )
    yield " ".join([_LEGENDS[section.kind], *rarer])
    if section.kind is Work.LESSONS:
        yield from (column.title for column in section.columns if column.title != column.heading)
    elif section.kind is Work.WORKSHEET and any(s.answers[0].group for s in section.students):
        yield "Students have different questions, so #1 is each one's first."


def _grids(section: Section) -> Iterator[Table]:
    """Return the grid of students and columns, in slices that are narrow enough for a page."""
    columns = section.columns
    longest_heading = max((len(column.heading) for column in columns), default=0)
    width = 12 if longest_heading < 5 else 6 if longest_heading < 20 else 4
    total = Column("Correct", "Correct", all(column.is_complete for column in columns))
    # A student is left out of later slices once all of their answers have been shown.
    unshown = [
        (student.name, student.by_column(), f"{student.correct} {total.out_of(student.questions)}")
        for student in section.students
    ]
    for start in range(0, len(columns), width):
        in_slice = columns[start : start + width]
        rows = []
        for name, answers, mark in unshown:
            cells = [_cell(section.kind, c, answers.pop(c.heading, [])) for c in in_slice]
            rows.append((name, *cells, mark))
        header = ("Student", *(column.heading for column in (*in_slice, total)))
        yield Table([header, *rows], 1, tight=True)
        unshown = [(name, answers, mark) for name, answers, mark in unshown if answers]


def _cell(kind: Work, column: Column, answers: Sequence[MarkedAnswer]) -> str:
    if not answers:
        return ""
    if kind is Work.WORKSHEET:
        answer = answers[0].answer
        shown = briefly(answer) if isinstance(answer, Fraction | int) else ""
        return _SIGNS[answers[0].outcome].format(shown)
    unseen = sum(marked.outcome is Outcome.PASSED_UNSEEN for marked in answers)
    done = sum(marked.correct for marked in answers)
    plus = f"+{unseen}" if unseen else ""
    return f"{done}{plus} {column.out_of(len(answers))}"


def _findings(section: Section) -> Iterator[Table]:
    """Return the tables of a section's likeliest mistakes and hardest questions."""
    students = section.students
    if likely := [tally.mistake for tally in likeliest_first(students)[:_MOST_SHOWN]]:
        rows = [
            (mistake.wording.capitalize(), _cut_short(who_made(mistake, students)), mistake.remedy)
            for mistake in likely
        ]
        header = ("Likely mistake", "Students", "Go back to")
        yield Table([header, *rows], 3, "To teach again", _CAVEAT, wordy=True)
    # One student's third practice hand has nothing to do with another's.
    ranked = () if section.kind is Work.PRACTICE else hardest_first(students)
    if hard := [marks for marks in ranked if marks.correct < marks.answered][:_MOST_SHOWN]:
        yield Table([("Question", "Correct", "Answered"), *hard], 1, "Hardest questions")


def _cut_short(names: Sequence[str]) -> str:
    """List names, and only count those beyond the most that a cell should hold."""
    named, more = "; ".join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return f"{named} and {more} more" if more > 0 else named


# The code that students wrote. It is only ever shown, as text.

_CODE_TITLE = "Code that was written"
_CODE_CAVEAT = "It has not been run here. Each verdict is what the learner's own device said."


def _code_text(code: _CodeByStudent) -> list[str]:
    paragraphs = [
        f"{student}: {piece.place}\n{indent(piece.source.rstrip(), '    ')}\n{_verdict_seen(piece)}"
        for student, pieces in code.items()
        for piece in pieces
    ]
    return [f"{_CODE_TITLE}\n{_CODE_CAVEAT}", *map(_printable, paragraphs)] if paragraphs else []


def _printable(text: str) -> str:
    """Replace control characters, which must not reach a teacher's terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else "�" for c in text)


def _code_html(code: _CodeByStudent) -> Markup:
    def listing(piece: WrittenCode) -> Markup:
        source = tag("pre", piece.source, style="white-space:pre-wrap;overflow-wrap:anywhere")
        return line(piece.place, "font-weight:bold") + source + aside(_verdict_seen(piece))

    def fold(student: str, pieces: Sequence[WrittenCode]) -> Markup:
        title = f"{student}: {plural(len(pieces), 'piece')} of code"
        return tag("details", tag("summary", title, style="padding:0.8em 0"), map(listing, pieces))

    if not code:
        return Markup()
    title = line(_CODE_TITLE, "font-size:1.15em;font-weight:bold;margin-top:1.2em")
    return joined(title, aside(_CODE_CAVEAT), map(fold, code, code.values()))


def _verdict_seen(piece: WrittenCode) -> str:
    return f"The learner saw: {piece.verdict}" if piece.verdict else "The learner saw no verdict."


# The marks as a spreadsheet: a row for everyone, and a column for each question or lesson.

_AnswersByName: TypeAlias = dict[str, list[MarkedAnswer]]
_FilledColumn: TypeAlias = tuple[str, Mapping[str, object]]
"""A heading, and the cells under it by each student's name."""

_MOST_COLUMNS = 500
"""A section with more columns has only its total, since a spreadsheet's width is limited."""
_NO_MARK = {Outcome.UNANSWERED, Outcome.UNREADABLE, Outcome.NOT_MARKED}


def _marks_table(report: ClassReport) -> list[Sequence[object]]:
    """Add up the sections as the report shows them, with a row for the missing students too."""
    columns: list[_FilledColumn] = []
    work = defaultdict(list)
    for section in report.sections:
        columns += _section_columns(section, is_alone=len(report.sections) == 1)
        for student in section.students:
            work[student.name].append(student)
    for heading in dict.fromkeys(heading for ids in report.ids.values() for heading in ids):
        columns.append((heading, {name: ids.get(heading, "") for name, ids in report.ids.items()}))
    rows = (
        (name, *_totals(work[name]), *(cells.get(name, "") for _, cells in columns))
        for name in report.ids
    )
    return [(*TOTALS, *(heading for heading, _ in columns)), *rows]


def _totals(work: Sequence[StudentMarks]) -> tuple[int, int, int]:
    return (
        sum(marks.correct for marks in work),
        sum(marks.answered for marks in work),
        sum(marks.questions for marks in work),
    )


def _section_columns(section: Section, *, is_alone: bool) -> Iterator[_FilledColumn]:
    prefix = "" if is_alone else f"{section.title}: "
    if not is_alone:
        yield f"{prefix}correct", _section_totals(section)
    if len(section.columns) > _MOST_COLUMNS:
        return
    for column, answers in _answers_by_column(section).items():
        title, out_of = prefix + column.title, ""
        if section.kind is Work.WORKSHEET:
            answers = {
                name: cell for name, cell in answers.items() if cell[0].outcome not in _NO_MARK
            }
        elif section.kind is Work.LESSONS:
            exercises = max(map(len, answers.values()))
            out_of = f" ({column.out_of(exercises)})"
        yield title + out_of, _counted(answers, Outcome.RIGHT)
        yield from _passes(title, answers)


def _section_totals(section: Section) -> dict[str, int]:
    """Return each student's total. Someone who is missing has no mark, which is not a mark of 0."""
    return {student.name: student.correct for student in section.students if student.took_part}


def _answers_by_column(section: Section) -> dict[Column, _AnswersByName]:
    by_heading: dict[str, _AnswersByName] = {column.heading: {} for column in section.columns}
    for student in section.students:
        for heading, answers in student.by_column().items():
            by_heading[heading][student.name] = answers
    return {column: by_heading[column.heading] for column in section.columns}


def _counted(answers: _AnswersByName, outcome: Outcome) -> dict[str, int]:
    """Count each student's answers that had this outcome."""
    return {
        name: sum(marked.outcome is outcome for marked in cell) for name, cell in answers.items()
    }


def _passes(title: str, answers: _AnswersByName) -> Iterator[_FilledColumn]:
    """Return a column for the functions that the report shows after a plus, if there are any."""
    passed = _counted(answers, Outcome.PASSED_UNSEEN)
    if any(passed.values()):
        yield f"{title}: functions that passed on the learner's device", passed


# The marks as Canvas's gradebook imports them.


def has_canvas_ids(report: ClassReport) -> bool:
    """Whether anyone has an ID by which Canvas could find them."""
    return any(ids.keys() & {ID, SIS_USER, SIS_LOGIN} for ids in report.ids.values())


def canvas_file(report: ClassReport) -> bytes | None:
    """Write a CSV with a column for each piece of work, or give None if Canvas knows nobody."""
    if not has_canvas_ids(report):
        return None
    known = {heading for ids in report.ids.values() for heading in ids}
    if SIS_USER in known:  # Canvas refuses a header that has the one without the other.
        known.add(SIS_LOGIN)
    # Canvas finds these by their places, so ID and Section are there even if they are empty.
    headings = [ID, *(heading for heading in (SIS_USER, SIS_LOGIN) if heading in known), SECTION]
    marks: dict[str, Mapping[str, object]] = {}
    for section in report.sections:
        for assignment, by_name in _assignments(section):
            marks[unused_title(assignment, marks)] = by_name
    rows = (
        (
            name,
            *(ids.get(heading, "") for heading in headings),
            *(by_name.get(name, "") for by_name in marks.values()),
        )
        for name, ids in report.ids.items()
    )
    return to_csv([("Student", *headings, *marks), *rows])


def _assignments(section: Section) -> Iterator[_FilledColumn]:
    """Return a column for a worksheet, or one for each lesson or practice topic.

    Canvas replaces the marks under a heading that it already has. So a heading depends on the work
    alone, and not on its file's name or on what else is marked with it.
    """
    if section.kind is Work.WORKSHEET:
        name = f"Cribbage: {section.title}" if section.link else f"Cribbage quiz {section.code}"
        yield name, _section_totals(section)
        return
    start = "Cribbage practice" if section.kind is Work.PRACTICE else "Cribbage"
    for column, answers in _answers_by_column(section).items():
        title = f"{start}: {column.title}"
        begun = {
            name: cell
            for name, cell in answers.items()
            if any(marked.outcome is not Outcome.UNANSWERED for marked in cell)
        }
        yield title, _counted(begun, Outcome.RIGHT)
        yield from _passes(title, begun)


# A table of hands, scored.


@dataclass(frozen=True, slots=True, repr=False)
class ScoredFile(Sequence[Explanation]):
    """The explanations of a table's readable rows, in order."""

    _counts: tuple[Explanation, ...]
    rows: tuple[int, ...]
    """The number of the row that each explanation came from."""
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


# The files of a worksheet.

WORKSHEET_FILES = (*PRINTED_PAGES, "answers.csv", "answers.xlsx")
_MAX_QUESTIONS = 10_000


def worksheet_files(sheet: Worksheet, names: Sequence[str]) -> dict[str, bytes]:
    """Make the papers, the key and two sheets for the answers, each under its file's name."""
    if sheet.hands * len(names) > _MAX_QUESTIONS:
        raise CribbageError(
            f"{len(names):,} students with {sheet.hands} hands each is over {_MAX_QUESTIONS:,} "
            "questions. Split the class list."
        )
    papers = {name: deal_paper(sheet, name) for name in names or [""]}
    questions = [
        (name or ANY_STUDENT, number, *question.columns, "")
        for name, paper in papers.items()
        for number, question in enumerate(paper, 1)
    ]
    gradebook = [
        ["Name", *(f"Q{n + 1}" for n in range(sheet.hands))],
        *([name or ANY_STUDENT, *[""] * sheet.hands] for name in papers),
    ]
    key = [(KEY_TITLE, sheet.link), ANSWERS_HEADER, *questions]
    contents = (
        worksheet_page(papers, str(sheet)),
        key_page(papers, str(sheet)),
        to_csv([ANSWERS_HEADER, *questions]),
        to_xlsx({"Answers": gradebook, "Key": key}),
    )
    return dict(zip(WORKSHEET_FILES, contents, strict=True))

"""A class's marks, as data, text, HTML or a spreadsheet."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from markupsafe import Markup

from cribedu.classroom._csv import to_csv
from cribedu.classroom._marks import MarkedAnswer, MistakeTally, QuestionMarks, StudentMarks
from cribedu.classroom._printing import document
from cribedu.classroom.reading.headed import Problem
from cribedu.display.html import ORANGE, aside, callout, framed, joined
from cribedu.display.tables import Table
from cribedu.files import PathLike, checked_suffix, to_path, write_new
from cribedu.notation.rounding import briefly
from cribedu.notation.words import plural
from cribedu.questions.mistakes import KnownMistake

_MOST_SHOWN = 5
_MOST_NAMED = 40
_GRID_WIDTH = 12
_GRID_KEY = "A tick is right, a number is the wrong answer that was given, and a dash is no answer."
_CAVEAT = "A total can fit more than one mistake, so these are possibilities to ask about."


@dataclass(frozen=True, slots=True, repr=False)
class ClassReport:
    """What `mark` found."""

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

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return {
            "students": [
                {
                    "name": student.name,
                    "correct": student.correct,
                    "answered": student.answered,
                    "questions": student.questions,
                    "answers": [marked.to_dict() for marked in student.answers],
                }
                for student in self.students
            ],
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
        }

    def who_made(self, mistake: KnownMistake) -> list[str]:
        """The students with an answer that this mistake would explain."""
        return [s.name for s in self.students if any(mistake in a.mistakes for a in s.answers)]

    def save(self, file: PathLike) -> None:
        """Write a new .csv or .xlsx of the marks, or a .html, .txt or .json of the whole report."""
        path = to_path(file)
        write_new({path: self.encoded(checked_suffix(path, _FORMATS))})

    def encoded(self, suffix: str) -> bytes:
        return _FORMATS[suffix](self)

    def __str__(self) -> str:
        return "\n\n".join([*(table.text() for table in _tables(self)), *_remarks(self)])

    def __repr__(self) -> str:
        students, problems = len(self.students), len(self.problems)
        return f"<ClassReport: {plural(students, 'student')}, {plural(problems, 'problem')}>"

    def _repr_html_(self) -> str:
        return self.html()

    def html(self) -> str:
        warnings = joined(map(aside, (*self.problems, *self.notes)))
        tables = joined(table.html("font-weight:bold;margin-top:1em") for table in _tables(self))
        remarks = joined(map(aside, _remarks(self)))
        return framed((callout(warnings, ORANGE) if warnings else "") + tables + remarks)


def _as_workbook(report: ClassReport) -> bytes:
    from cribedu.classroom._workbook import to_xlsx  # Late: openpyxl is slow to load.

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
    rows = [(s.name, s.correct, s.answered, s.questions) for s in report.students]
    return [("Student", "Correct", "Answered", "Questions"), *rows]


def _tables(report: ClassReport) -> Iterator[Table]:
    yield from _grids(report)
    if likely := [tally.mistake for tally in report.mistakes[:_MOST_SHOWN]]:
        rows = [(m.wording.capitalize(), _some(report.who_made(m)), str(m.remedy)) for m in likely]
        yield Table(
            [("Likely mistake", "Students", "Go back to"), *rows],
            3,
            "To teach again",
            _CAVEAT,
            True,
        )
    if hard := [q for q in report.questions if q.correct < q.answered][:_MOST_SHOWN]:
        yield Table([("Question", "Correct", "Answered"), *hard], 1, "Hardest questions")


def _some(names: Sequence[str]) -> str:
    named, more = "; ".join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return f"{named} and {more} more" if more > 0 else named


def _grids(report: ClassReport) -> Iterator[Table]:
    """Students by questions. A lesson's exercises, or a topic's hands, share one column."""
    cells: dict[str, dict[str, list[MarkedAnswer]]] = defaultdict(lambda: defaultdict(list))
    for student in report.students:
        for marked in student.answers:
            cells[marked.group or marked.question][student.name].append(marked)
    headings = list(cells)
    wide = _GRID_WIDTH if all(len(heading) < 5 for heading in headings) else _GRID_WIDTH // 2
    place = {student.name: number for number, student in enumerate(report.students)}
    for start in range(0, max(len(headings), 1), wide):
        some = headings[start : start + wide]
        # The first grid has everyone. Empty rows in the rest would grow as the square of the class.
        names = {name for heading in some for name in cells[heading]} if start else place
        students = [report.students[number] for number in sorted(place[name] for name in names)]
        rows = [
            (
                s.name,
                *(_cell(cells[h].get(s.name, [])) for h in some),
                f"{s.correct} of {s.questions}",
            )
            for s in students
        ]
        last = start + wide >= len(headings)
        yield Table(
            [("Student", *some, "Correct"), *rows],
            1,
            "" if start else "Marks",
            _GRID_KEY if last else "",
        )


def _cell(answers: list[MarkedAnswer]) -> str:
    if len(answers) != 1 or answers[0].group:
        return f"{sum(each.correct for each in answers)}/{len(answers)}" if answers else ""
    answer = answers[0].answer
    shown = briefly(answer) if isinstance(answer, Fraction | int) else str(answer)
    return "✓" if answers[0].correct else "–" if answer is None else shown


def _remarks(report: ClassReport) -> list[str]:
    missing = [f"No answers from: {'; '.join(report.missing)}."] if report.missing else []
    return [*missing, *report.reading]

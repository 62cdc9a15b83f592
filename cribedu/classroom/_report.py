"""A class's marks, as data, text, HTML or a spreadsheet."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from cribedu.classroom import _section_view, _written_code
from cribedu.classroom._csv import to_csv
from cribedu.classroom._marks import Section, StudentMarks
from cribedu.classroom._printing import document
from cribedu.classroom._saved_marks import marks_table
from cribedu.classroom._tallies import MistakeTally, QuestionMarks, who_made
from cribedu.classroom.reading.headed import Problem
from cribedu.classroom.reading.ids import Ids
from cribedu.display.files import PathLike, checked_suffix, to_path, write_new
from cribedu.display.html import ORANGE, RULE, aside, callout, div, framed, joined, tag
from cribedu.display.words import plural
from cribedu.questions.mistakes import KnownMistake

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
    code: _written_code.ByStudent = field(default_factory=dict, hash=False)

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
        sections = map(_section_view.as_text, self.sections)
        return "\n\n".join([*sections, *_written_code.as_text(self.code), *_remarks(self)])

    def __repr__(self) -> str:
        students, problems = len(self.students), len(self.problems)
        return f"<ClassReport: {plural(students, 'student')}, {plural(problems, 'problem')}>"

    def _repr_html_(self) -> str:
        return self.html()

    def html(self) -> str:
        warnings = _first_few(self.problems, "problem") + _first_few(self.notes, "note")
        sections = map(_section_view.as_html, self.sections)
        top = callout(warnings, ORANGE) if warnings else ""
        end = div(map(aside, _remarks(self)), f"margin-top:1.2em;border-top:{RULE}")
        return framed(joined(top, sections, _written_code.as_html(self.code), end))


def _first_few(remarks: Sequence[object], noun: str) -> Markup:
    """The rest are folded, or on a phone the marks would be many screens down."""
    shown, rest = remarks[:_MOST_UNFOLDED], remarks[_MOST_UNFOLDED:]
    summary = tag("summary", plural(len(rest), f"more {noun}"), style="padding:0.8em 0")
    return joined(map(aside, shown), tag("details", summary, map(aside, rest)) if rest else "")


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
    return marks_table(report.sections, report.ids)


def _remarks(report: ClassReport) -> list[str]:
    nothing = "Nobody has answered a worksheet, tried an exercise or finished a practice question."
    return [*([] if report.sections else [nothing]), *report.reading]

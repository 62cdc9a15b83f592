"""A class's marks, as data, text, HTML or a spreadsheet."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cribedu._files import PathLike, checked_suffix, write_new
from cribedu._words import plural, text_table
from cribedu.classroom._pages import document
from cribedu.classroom._spreadsheets import to_csv, to_xlsx
from cribedu.classroom._table import Problem
from cribedu.display._cards import card_table
from cribedu.display._html import ORANGE, aside, callout, framed, line
from cribedu.practice._mistakes import MISREADINGS, Mistake

_MOST_SHOWN = 5
_CAVEAT = "A total can fit more than one mistake, so these are possibilities to ask about."


class MarkedAnswer(NamedTuple):
    question: str
    answer: int | None
    """None if it was blank or could not be marked."""
    right: int | None
    mistakes: tuple[Mistake, ...]

    @property
    def correct(self) -> bool:
        return self.answer is not None and self.answer == self.right


@dataclass(frozen=True, slots=True, repr=False)
class StudentMarks:
    name: str
    answers: tuple[MarkedAnswer, ...]

    @property
    def correct(self) -> int:
        return sum(marked.correct for marked in self.answers)

    @property
    def answered(self) -> int:
        return sum(marked.answer is not None for marked in self.answers)

    @property
    def questions(self) -> int:
        return len(self.answers)

    def __repr__(self) -> str:
        return f"<StudentMarks: {self.name}, {self.correct} of {self.questions}>"


class QuestionMarks(NamedTuple):
    question: str
    correct: int
    answered: int


class MistakeTally(NamedTuple):
    mistake: Mistake
    answers: int
    """The wrong answers that it would explain."""
    only: int
    """Those of them that no other mistake would."""
    students: int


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

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return {
            "students": [
                {
                    "name": student.name,
                    "correct": student.correct,
                    "answered": student.answered,
                    "questions": student.questions,
                    "answers": [
                        marked._asdict()
                        | {"correct": marked.correct, "mistakes": list(marked.mistakes)}
                        for marked in student.answers
                    ],
                }
                for student in self.students
            ],
            "questions": [question._asdict() for question in self.questions],
            "mistakes": [tally._asdict() for tally in self.mistakes],
            "problems": [problem._asdict() for problem in self.problems],
            "notes": list(self.notes),
        }

    def save(self, file: PathLike) -> None:
        """Write a new .csv or .xlsx of the marks, or a .html, .txt or .json of the whole report."""
        formats = {
            ".csv": lambda: to_csv(self._marks()),
            ".xlsx": lambda: to_xlsx(self._marks()),
            ".html": lambda: document("Marks", self._repr_html_()),
            ".txt": lambda: "\n".join(map(str, (self, *self.problems, *self.notes, ""))).encode(),
            ".json": lambda: json.dumps(self.to_dict(), indent=2).encode(),
        }
        path = Path(file)
        write_new({path: formats[checked_suffix(path, formats)]()})

    def _marks(self) -> list[Sequence[object]]:
        rows = [(s.name, s.correct, s.answered, s.questions) for s in self.students]
        return [("Student", "Correct", "Answered", "Questions"), *rows]

    def _sections(self) -> Iterator[tuple[str, list[Sequence[object]], str]]:
        yield "Marks", self._marks(), ""
        if hard := [q for q in self.questions if q.correct < q.answered][:_MOST_SHOWN]:
            yield "Hardest questions", [("Question", "Correct", "Answered"), *hard], ""
        if likely := self.mistakes[:_MOST_SHOWN]:
            rows = [
                (MISREADINGS[m.mistake].did.capitalize(), m.answers, m.students) for m in likely
            ]
            yield "To teach again", [("Likely mistake", "Answers", "Students"), *rows], _CAVEAT

    def __str__(self) -> str:
        return "\n\n".join(
            f"{title}\n{text_table(rows, left=1)}\n{note}".strip()
            for title, rows, note in self._sections()
        )

    def __repr__(self) -> str:
        students, problems = len(self.students), len(self.problems)
        return f"<ClassReport: {plural(students, 'student')}, {plural(problems, 'problem')}>"

    def _repr_html_(self) -> str:
        remarks = "".join(map(aside, (*self.problems, *self.notes)))
        sections = "".join(
            line(title, "font-weight:bold;margin-top:1em") + card_table(rows, left=1) + aside(note)
            for title, rows, note in self._sections()
        )
        return framed((callout(remarks, ORANGE) if remarks else "") + sections)

"""What a report is made of: each answer's mark, and their sums by student, question and mistake."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

from cribedu.notation.numbers import Number
from cribedu.questions.mistakes import KnownMistake
from cribedu.questions.question import DealtQuestion


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Fraction) else value


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    question: str
    """Its label, which is unique among one student's answers."""
    answer: Number | str | None
    """None if it was blank or could not be marked. That of a lesson's exercise is text."""
    right: Number | str | None
    mistakes: tuple[KnownMistake, ...] = ()
    group: str = ""
    """The column that it shares with others in the grid, such as its lesson's, if it does."""
    nearly: str = ""
    """What is amiss, if it is right but for its digits or its scale."""

    @classmethod
    def of(cls, label: str, question: DealtQuestion | None, answer: Number | None) -> Self:
        if question is None:
            return cls(label, None, None)
        if answer is None or answer == question.right:
            return cls(label, answer, question.right)
        mistakes = question.judge(answer).mistakes
        nearly = "" if mistakes else question.nearly(answer)
        return cls(label, answer, question.right, mistakes, nearly=nearly)

    def within(self, group: str) -> Self:
        return replace(self, question=f"{group}: {self.question}", group=group)

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": _plain(self.answer),
            "right": _plain(self.right),
            "mistakes": list(self.mistakes),
            "correct": self.correct,
        }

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
    mistake: KnownMistake
    answers: int
    """The wrong answers that it would explain."""
    only: int
    """Those of them that no other mistake would."""
    students: int

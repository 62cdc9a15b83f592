"""Step five, marks: what each answer earned, and their sums."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

from cribedu.kit.numbers import Number
from cribedu.kit.questions.mistakes import KnownMistake
from cribedu.kit.questions.question import LIKE_A_PERCENTAGE, DealtQuestion
from cribedu.notation import Keyword

# What a report is made of: each answer's mark, and their sums by student and by piece of work.

TOTALS = ("Student", "Correct", "Answered", "Questions")
"""The first headings of any saved marks."""


class Outcome(Keyword):
    RIGHT = "right"
    WRONG = "wrong"
    TOO_FEW_DIGITS = "too-few-digits"
    UNREADABLE = "unreadable"
    UNANSWERED = "unanswered"
    NOT_MARKED = "not-marked"
    """Its question is unreadable, its answers conflict, or it is code."""
    PASSED_UNSEEN = "passed-unseen"
    """Code that passed on the learner's own device. It is never run here, so it earns nothing."""


class Work(Keyword):
    WORKSHEET = "worksheet"
    LESSONS = "lessons"
    PRACTICE = "practice"


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Fraction) else value


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    question: str
    """Its label, which is unique among one student's answers."""
    outcome: Outcome
    answer: Number | str | None = None
    """None if it was blank or could not be marked. That of a lesson's exercise is text."""
    right: Number | str | None = None
    mistakes: tuple[KnownMistake, ...] = ()
    group: str = ""
    """Its column in the grid, such as its lesson's, if that is not its label."""
    nearly: str = ""
    """What is amiss, if it is right but for its digits or its scale."""

    @classmethod
    def of(cls, label: str, question: DealtQuestion, answer: Number) -> Self:
        if answer == question.right:
            return cls(label, Outcome.RIGHT, answer, question.right)
        mistakes = question.judge(answer).mistakes
        nearly = "" if mistakes else question.nearly(answer)
        outcome = Outcome.WRONG if nearly in ("", LIKE_A_PERCENTAGE) else Outcome.TOO_FEW_DIGITS
        return cls(label, outcome, answer, question.right, mistakes, nearly=nearly)

    def within(self, group: str) -> Self:
        return replace(self, question=f"{group}: {self.question}", group=group)

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": _plain(self.answer),
            "right": _plain(self.right),
            "mistakes": list(self.mistakes),
            "correct": self.correct,
            "outcome": self.outcome,
        }

    @property
    def correct(self) -> bool:
        return self.outcome is Outcome.RIGHT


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

    @property
    def took_part(self) -> bool:
        """Even if nothing that they wrote could be marked."""
        return any(marked.outcome is not Outcome.UNANSWERED for marked in self.answers)

    def by_column(self) -> dict[str, list[MarkedAnswer]]:
        cells = defaultdict(list)
        for marked in self.answers:
            cells[marked.group or marked.question].append(marked)
        return dict(cells)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "correct": self.correct,
            "answered": self.answered,
            "questions": self.questions,
            "answers": [marked.to_dict() for marked in self.answers],
        }

    def __repr__(self) -> str:
        return f"<StudentMarks: {self.name}, {self.correct} of {self.questions}>"


class Column(NamedTuple):
    heading: str
    """Short, for the grid."""
    title: str
    """In full, for a spreadsheet."""
    is_complete: bool = True
    """False if it holds just the exercises that someone tried, and more may have been set."""

    def out_of(self, questions: int) -> str:
        return f"of {questions}" if self.is_complete else f"of at least {questions}"


@dataclass(frozen=True, slots=True, repr=False)
class Section:
    """One piece of work."""

    kind: Work
    title: str
    columns: tuple[Column, ...]
    students: tuple[StudentMarks, ...]
    missing: tuple[str, ...]
    link: str = ""
    label: str = ""
    """What tells its questions from another worksheet's in the whole report, if any need to be."""
    code: str = ""
    """A few characters that stand for a worksheet's questions, whatever its file is called."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "title": self.title,
            "link": self.link,
            "label": self.label,
            "students": [student.to_dict() for student in self.students],
            "missing": list(self.missing),
        }

    def __repr__(self) -> str:
        return f"<Section: {self.title}>"


# What a class found hardest, and the mistakes that would explain it.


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


def hardest_first(students: Sequence[StudentMarks]) -> tuple[QuestionMarks, ...]:
    correct: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    for student in students:
        for marked in student.answers:
            correct[marked.question] += marked.correct
            answered[marked.question] += marked.answer is not None
    # A question that nobody answered says nothing of its difficulty, so it comes last.
    ranked = sorted(answered, key=lambda q: correct[q] / answered[q] if answered[q] else 2)
    return tuple(QuestionMarks(label, correct[label], answered[label]) for label in ranked)


def likeliest_first(students: Sequence[StudentMarks]) -> tuple[MistakeTally, ...]:
    """A wrong answer that fits several mistakes gives each an equal share of its weight."""
    rivals: dict[KnownMistake, Counter[int]] = defaultdict(Counter)
    names = defaultdict(set)
    for student in students:
        for marked in student.answers:
            for mistake in marked.mistakes:
                rivals[mistake][len(marked.mistakes)] += 1
                names[mistake].add(student.name)

    def weight(mistake: KnownMistake) -> Fraction | int:
        return sum(Fraction(answers, shares) for shares, answers in rivals[mistake].items())

    return tuple(
        MistakeTally(mistake, rivals[mistake].total(), rivals[mistake][1], len(names[mistake]))
        for mistake in sorted(rivals, key=lambda mistake: (-weight(mistake), mistake))
    )


def who_made(mistake: KnownMistake, students: Sequence[StudentMarks]) -> list[str]:
    return [s.name for s in students if any(mistake in each.mistakes for each in s.answers)]

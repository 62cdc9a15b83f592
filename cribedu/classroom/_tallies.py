"""What a class found hardest, and the mistakes that would explain it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cribedu.classroom._marks import StudentMarks
from cribedu.questions.mistakes import KnownMistake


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

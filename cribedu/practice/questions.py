"""What drills, worksheets and marking need of any question: a hand to count, or a task."""

from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from cribedu.cards import RANK_LABELS, Card
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation, explain
from cribedu.notation.numbers import read_points, readings
from cribedu.notation.rounding import stands_for
from cribedu.notation.words import quoted
from cribedu.practice.diagnosis import fitting_mistakes
from cribedu.practice.mistakes import MISREADINGS, Mistake, changes_total
from cribedu.practice.tasks import read_task
from cribedu.practice.tasks.task import SLIPS, Slip, Task

Question: TypeAlias = Explanation | Task
Fault: TypeAlias = Mistake | Slip
Number: TypeAlias = Fraction | int


def as_columns(question: Question) -> dict[str, str]:
    """In ASCII, so that it survives being saved in any encoding."""

    def plain(*cards: Card) -> str:
        return " ".join(RANK_LABELS[card.rank] + card.suit for card in cards)

    if isinstance(question, Task):
        return {"hand": question.code, "starter": "", "mode": question.topic}
    return {
        "hand": plain(*question.hand),
        "starter": plain(question.starter),
        "mode": question.mode,
    }


@lru_cache(maxsize=4096)  # A class often shares its questions.
def from_columns(hand: str, starter: str, mode: str) -> Question:
    if mode in ("hand", "crib"):
        return explain(hand, starter or None, crib=mode == "crib")
    if (task := read_task(hand)).topic != mode:
        raise CribbageError(f"{quoted(hand)} is a question on {task.topic}, not {quoted(mode)}.")
    return task


def right_answer(question: Question) -> Number:
    return question.right if isinstance(question, Task) else question.total


def written(number: Number) -> str:
    """A fraction comes with its decimal, since a student may give either."""
    return f"{int(number)}" if number.denominator == 1 else f"{number} ≈ {float(number):#.3g}"


def read_answer(question: Question | None, text: str) -> Number:
    """A decimal that is right to three figures, or is that near a known slip's, counts as it."""
    if not isinstance(question, Task):
        return read_points(text)
    given = readings(text)
    for known in (question.right, *question.slips.values()):
        if any(stands_for(n, known) for n in given):
            return int(known) if known.denominator == 1 else known
    return int(number) if (number := min(given)).denominator == 1 else number


@lru_cache(maxsize=4096)
def fitting(question: Question, answer: Number) -> tuple[Fault, ...]:
    """Every known mistake that would give this answer, if it is wrong."""
    if isinstance(question, Task):
        return tuple(s for s, gives in question.slips.items() if gives == answer != question.right)
    return fitting_mistakes(question, int(answer))


def catches(question: Question, fault: Fault) -> bool:
    """Whether someone who makes this mistake would get this question wrong."""
    if isinstance(question, Task):
        return (
            isinstance(fault, Slip) and question.slips.get(fault, question.right) != question.right
        )
    return isinstance(fault, Mistake) and changes_total(fault, question)


def did(fault: Fault) -> str:
    return SLIPS[fault][0] if isinstance(fault, Slip) else MISREADINGS[fault].did

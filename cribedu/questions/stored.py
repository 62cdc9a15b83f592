"""Bring a question back from a teacher's file or a learner's log."""

from functools import lru_cache

from cribedu.display.words import quoted
from cribedu.explanation import explain
from cribedu.notation import CribbageError
from cribedu.questions.hands import HandQuestion
from cribedu.questions.question import Columns, DealtQuestion
from cribedu.questions.tasks import read_task


@lru_cache(maxsize=4096)  # A class often shares its questions.
def from_columns(columns: Columns) -> DealtQuestion:
    hand, starter, mode = columns
    if mode in ("hand", "crib"):
        return HandQuestion(explain(hand, starter or None, crib=mode == "crib"))
    if (task := read_task(hand)).topic != mode:
        raise CribbageError(f"{quoted(hand)} is a question on {task.topic}, not {quoted(mode)}.")
    return task

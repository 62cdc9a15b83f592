"""`check`, which marks an exercise and notes the try in the log."""

import inspect
import linecache
import re
from collections.abc import Iterable, Iterator
from types import FrameType

from cribedu.kit.progress import log
from cribedu.kit.progress.entries import ExerciseEntry
from cribedu.kit.questions.exercise_kinds import as_text
from cribedu.kit.questions.exercises import EXERCISES, marked
from cribedu.kit.questions.question import Feedback
from cribedu.notation import CribbageError

NOT_A_POWER = "In Python, ^ does not mean a power. Write ** in its place."
_MAX_LOGGED = 1000


def check(exercise: str, answer: object) -> Feedback:
    """Mark an answer to a named exercise. A wrong one gets a hint, never the solution.

    >>> check("pairs", ...)
    <Feedback: not tried>
    >>> check("pairs", 8)
    <Feedback: correct>
    """
    if not isinstance(exercise, str) or exercise not in EXERCISES:
        raise CribbageError(
            f"There is no exercise called {exercise!r}. The name comes first, as the lesson "
            'gave it, like cb.check("pairs", answer).'
        )
    if answer is ...:
        message = "Not tried yet. Put your answer in place of the three dots, and run this again."
        return Feedback(False, message, tried=False)
    feedback = marked(exercise, answer)
    here = inspect.currentframe()
    if not feedback.correct and here and here.f_back and _answer_has_a_caret(here.f_back):
        return Feedback(False, NOT_A_POWER)
    if current := log.current():
        current.add(*new_tries([entry_for(exercise, answer, feedback)]))
    return feedback


def entry_for(exercise: str, answer: object, feedback: Feedback) -> ExerciseEntry:
    return ExerciseEntry(exercise, as_text(answer)[:_MAX_LOGGED], feedback.correct)


def _answer_has_a_caret(cell: FrameType) -> bool:
    """Python makes 48 of `answer = 50^2` with no complaint, so only the source can show it."""
    so_far = linecache.getlines(cell.f_code.co_filename)[: cell.f_lineno]
    answers = [line for line in so_far if re.match(r"answer\s*=", line)]
    return bool(answers and re.match(r"""[^#"']*\^""", answers[-1]))


def new_tries(entries: Iterable[ExerciseEntry]) -> Iterator[ExerciseEntry]:
    """Running a cell again is not a new try."""
    for entry in entries:
        last = log.latest(ExerciseEntry, entry.name)
        if not last or (last.answer, last.correct) != (entry.answer, entry.correct):
            yield entry

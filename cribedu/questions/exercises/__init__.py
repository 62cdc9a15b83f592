"""Mark a lesson's exercise."""

import re
from fractions import Fraction

from cribedu.kit.numbers import bounded
from cribedu.notation import CribbageError
from cribedu.questions.exercises.catalogue import EXERCISES
from cribedu.questions.feedback import Feedback
from cribedu.questions.question import Question


def marked(exercise: str, answer: object) -> Feedback:
    """The verdict alone. `check` also notes it in the log."""
    return verdict_on(EXERCISES[exercise], answer)


def verdict_on(question: Question, answer: object) -> Feedback:
    if isinstance(answer, str):  # A box may get all that the notebook's cell would hold.
        answer = re.sub(r"^\s*answer\s*=", "", answer).strip().strip("\"'“”‘’")
    try:
        if isinstance(answer, int):
            bounded(Fraction(answer))  # Or Python would refuse to quote it in a message.
        return question.mark(answer)
    except CribbageError as error:  # A beginner is better served by words than by a traceback.
        return Feedback(False, str(error))

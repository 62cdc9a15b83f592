"""A learner's work on one question, as immutable state."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from cribedu.notation import CribbageError
from cribedu.questions.feedback import Feedback
from cribedu.questions.mistakes import KnownMistake
from cribedu.questions.moves import GiveAnswer, Move, Reveal, Style, TakeHint
from cribedu.questions.question import DealtQuestion


@dataclass(frozen=True)
class Attempt:
    """Any question can be answered by typing. `Counting` adds the other ways to count a hand."""

    question: DealtQuestion
    style: Style
    hint: str = ""
    clean: bool = True
    """No wrong answer so far, and no hint."""
    done: bool = False
    feedback: Feedback | None = None
    typed: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The wrong answer that the feedback is about: its `total`, or each of its subtotals."""
    diagnoses: tuple[tuple[KnownMistake, ...], ...] = ()
    """For each wrong answer, the mistakes that would explain it."""

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        return tuple(dict.fromkeys(mistake for each in self.diagnoses for mistake in each))

    def restyled(self, style: Style) -> Self:
        return replace(self, style=style)

    def after(self, move: Move) -> Self:
        match move:
            case GiveAnswer(typed):
                return self._answered(typed)
            case TakeHint():
                return self._hinted()
            case Reveal():
                return replace(self._finished(None), clean=False)
        raise CribbageError("This question is not a hand to count. Type its answer.")

    def _answered(self, typed: str) -> Self:
        if not typed.strip():
            raise CribbageError("Type your answer in the box first.")
        feedback = self.question.mark(typed)
        if feedback.correct:
            return self._right()
        return replace(self._wrong(feedback, feedback.mistakes), typed={"total": typed})

    def _hinted(self) -> Self:
        return replace(self, clean=False, hint=self.question.hint)

    def _wrong(self, feedback: Feedback, mistakes: Iterable[KnownMistake]) -> Self:
        diagnoses = (*self.diagnoses, tuple(mistakes))
        return replace(self, clean=False, feedback=feedback, typed={}, diagnoses=diagnoses)

    def _right(self) -> Self:
        return self._finished(Feedback(True, self.question.praise))

    def _finished(self, feedback: Feedback | None) -> Self:
        return replace(self, done=True, hint="", feedback=feedback)

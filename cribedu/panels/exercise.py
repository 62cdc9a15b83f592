"""A box for an exercise's answer, where there is no cell to type it in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.faces import in_colour
from cribedu.display.html import NOTHING, div, joined
from cribedu.lessons import own_name
from cribedu.notation import CribbageError
from cribedu.panels import Event, Panel, unknown
from cribedu.panels._answer_box import AnswerBox
from cribedu.progress import log
from cribedu.progress.checking import entry_for
from cribedu.progress.entries import ExerciseEntry, LogEntry
from cribedu.questions.exercises.catalogue import EXERCISES
from cribedu.questions.exercises.own import own_question
from cribedu.questions.question import NumberQuestion, Question

_EMPTY_BOX = AnswerBox("Your answer", "answer")


@dataclass(frozen=True)
class ExercisePanel(Panel):
    name: str
    question: Question = field(compare=False)
    words: str = ""
    """Those of a teacher's own. Ours are in the lesson's prose."""
    box: AnswerBox = _EMPTY_BOX

    @classmethod
    def start(cls, name: str) -> Self:
        return cls(name, EXERCISES[name]).caught_up()

    @property
    def correct(self) -> bool:
        return bool(self.box.feedback)

    def caught_up(self) -> Self:
        last = log.latest(ExerciseEntry, self.name)
        if (typed := last.answer if last else "") == self.box.typed:
            return self
        return replace(self, box=self.box.judged(typed, self.question))

    def apply(self, event: Event) -> Self:
        if event.action != "check":
            raise unknown(event)
        return replace(self, box=self.box.checked(event, self.question))

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        if self.box.feedback is None or self.box.typed == before.box.typed:
            return ()
        entry = entry_for(self.name, self.box.typed, self.box.feedback)
        if self.words and isinstance(self.question, NumberQuestion):
            return [replace(entry, question=self.words, right=str(self.question.right))]
        return [entry]

    def draw(self) -> Markup:
        return self._asked() + self.box.draw()

    def picture(self) -> Markup:
        return joined(self._asked(), "Your answer: ", "_" * 16)

    def _asked(self) -> Markup:
        return div(in_colour(self.words), "margin:0.4em 0") if self.words else NOTHING


class OwnExercisePanel(ExercisePanel):
    @classmethod
    def start(  # type: ignore[override]
        cls,
        question: str,
        answer: object,
        *,
        hint: str = "",
        slips: Mapping[object, str] | None = None,
    ) -> Self:
        if not isinstance(question, str) or not question.strip():
            raise CribbageError('The question comes first, in words: Exercise("How many...?", 12).')
        return cls(own_name(question), own_question(answer, hint, slips), question).caught_up()

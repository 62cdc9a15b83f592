"""A box for an exercise's answer, where there is no cell to type it in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.faces import in_colour
from cribedu.display.html import NOTHING, div, joined
from cribedu.errors import CribbageError
from cribedu.lessons import own_name
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.progress import log
from cribedu.progress.checking import entry_for
from cribedu.progress.entries import ExerciseEntry, LogEntry
from cribedu.questions.exercises import verdict_on
from cribedu.questions.exercises.catalogue import EXERCISES
from cribedu.questions.exercises.own import own_question
from cribedu.questions.feedback import Feedback, draw_feedback
from cribedu.questions.question import NumberQuestion, Question


@dataclass(frozen=True)
class ExercisePanel(Panel):
    name: str
    question: Question = field(compare=False)
    words: str = ""
    """Those of a teacher's own. Ours are in the lesson's prose."""
    typed: str = ""
    feedback: Feedback | None = None

    @classmethod
    def start(cls, name: str) -> Self:
        return cls(name, EXERCISES[name]).caught_up()

    @property
    def correct(self) -> bool:
        return bool(self.feedback)

    def caught_up(self) -> Self:
        last = log.latest(ExerciseEntry, self.name)
        if not last or last.answer == self.typed:
            return self if last or not self.typed else replace(self, typed="", feedback=None)
        return self._answered(last.answer)

    def _answered(self, typed: str) -> Self:
        return replace(self, typed=typed, feedback=verdict_on(self.question, typed))

    def apply(self, event: Event) -> Self:
        if event.action != "check":
            raise unknown(event)
        if not (typed := event.fields["answer"].strip()):
            raise CribbageError("Type your answer in the box first.")
        return self._answered(typed)

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        if self.feedback is None or self.typed == before.typed:
            return ()
        entry = entry_for(self.name, self.typed, self.feedback)
        if self.words and isinstance(self.question, NumberQuestion):
            return [replace(entry, question=self.words, right=str(self.question.right))]
        return [entry]

    def draw(self) -> Markup:
        box = ui.field("Your answer", "answer", "check", example="", value=self.typed)
        verdict = ui.remark_on("answer", draw_feedback(self.feedback))
        controls = ui.box("row", box, ui.main_button("Check", "check"))
        return self._asked() + controls + ui.alert() + verdict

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

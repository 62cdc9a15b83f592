"""A box for an exercise's answer, where there is no cell to type it in."""

from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.html import joined
from cribedu.errors import CribbageError
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.progress import log
from cribedu.progress.checking import check
from cribedu.questions.exercises import marked
from cribedu.questions.feedback import Feedback, draw_feedback


@dataclass(frozen=True)
class ExercisePanel(Panel):
    name: str
    typed: str = ""
    feedback: Feedback | None = None

    @classmethod
    def start(cls, name: str) -> Self:
        last = current.last_answers().get(name) if (current := log.current()) else None
        return cls(name, last.answer, marked(name, last.answer)) if last else cls(name)

    def apply(self, event: Event) -> Self:
        if event.action != "check":
            raise unknown(event)
        if not (typed := event.fields["answer"].strip()):
            raise CribbageError("Type your answer in the box first.")
        return replace(self, typed=typed, feedback=check(self.name, typed))

    def draw(self) -> Markup:
        box = ui.field("Your answer", "answer", "check", example="", value=self.typed)
        verdict = ui.remark_on("answer", draw_feedback(self.feedback))
        return ui.box("row", box, ui.main_button("Check", "check")) + ui.alert() + verdict

    def picture(self) -> Markup:
        return joined("Your answer: ", "_" * 16)

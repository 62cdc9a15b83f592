"""A box for an exercise's answer, where there is no cell to type it in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.html import joined
from cribedu.errors import CribbageError
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.progress import log
from cribedu.progress.checking import entry_for
from cribedu.progress.entries import ExerciseEntry, LogEntry
from cribedu.questions.exercises import marked
from cribedu.questions.feedback import Feedback, draw_feedback


@dataclass(frozen=True)
class ExercisePanel(Panel):
    name: str
    typed: str = ""
    feedback: Feedback | None = None

    @classmethod
    def start(cls, name: str) -> Self:
        return cls(name).caught_up()

    def caught_up(self) -> Self:
        last = log.latest(ExerciseEntry, self.name)
        if not last or last.answer == self.typed:
            return self if last or not self.typed else type(self)(self.name)
        return type(self)(self.name, last.answer, marked(self.name, last.answer))

    def apply(self, event: Event) -> Self:
        if event.action != "check":
            raise unknown(event)
        if not (typed := event.fields["answer"].strip()):
            raise CribbageError("Type your answer in the box first.")
        return replace(self, typed=typed, feedback=marked(self.name, typed))

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        if self.feedback is None or self.typed == before.typed:
            return ()
        return [entry_for(self.name, self.typed, self.feedback)]

    def draw(self) -> Markup:
        box = ui.field("Your answer", "answer", "check", example="", value=self.typed)
        verdict = ui.remark_on("answer", draw_feedback(self.feedback))
        return ui.box("row", box, ui.main_button("Check", "check")) + ui.alert() + verdict

    def picture(self) -> Markup:
        return joined("Your answer: ", "_" * 16)

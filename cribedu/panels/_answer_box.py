"""The box in which a learner types a number: for an exercise, a tree, the race or a diagram."""

from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.html import tag
from cribedu.notation import CribbageError
from cribedu.panels import Event
from cribedu.panels import _controls as ui
from cribedu.questions.exercises import verdict_on
from cribedu.questions.feedback import Feedback, draw_feedback
from cribedu.questions.question import DealtQuestion, Question


@dataclass(frozen=True)
class AnswerBox:
    """What a learner typed in one box, and what they are told about it."""

    label: str
    name: str
    """The name under which the page sends the box's text."""
    typed: str = ""
    feedback: Feedback | None = None

    def checked(self, event: Event, question: Question) -> Self:
        """The box after a press of its Check button."""
        if not (typed := event.fields[self.name].strip()):
            raise CribbageError("Type your answer in the box first.")
        return self.judged(typed, question)

    def judged(self, typed: str, question: Question) -> Self:
        """The box with this text in it, and with the verdict on the text."""
        return replace(self, typed=typed, feedback=verdict_on(question, typed) if typed else None)

    def queried(self, typed: str, question: DealtQuestion) -> Self:
        """The box with this text in it, and with any query on how the number is written.

        The query never shows whether the number is right.
        """
        if not typed:
            return self.emptied()
        try:
            question.read(typed)
        except CribbageError as error:
            return replace(self, typed=typed, feedback=Feedback(False, str(error)))
        doubt = question.doubt_about(typed)
        query = Feedback(False, doubt, tried=False) if doubt else None
        return replace(self, typed=typed, feedback=query)

    def emptied(self, news: Feedback | None = None) -> Self:
        """The box for the next question. Any `news` of the last stays until the learner types."""
        return replace(self, typed="", feedback=news)

    def draw(self, *more_buttons: Markup, key: str = "") -> Markup:
        """The box, its Check button and the verdict. Each `key` gets a new box on the page."""
        box = ui.field(self.label, self.name, "check", key=key, example="", value=self.typed)
        return self._with_controls(box, ui.main_button("Check", "check"), *more_buttons)

    def draw_finished(self, button: Markup) -> Markup:
        """The verdict on the last answer of all, with a button where the box was."""
        return self._with_controls(button)

    def _with_controls(self, *controls: Markup) -> Markup:
        return tag("div", controls, kind="cb-row", data_home="") + ui.alert() + self.remark()

    def remark(self) -> Markup:
        """The verdict, which the page hides as soon as the text in the box is changed."""
        return ui.status(ui.about([self.name], draw_feedback(self.feedback)))

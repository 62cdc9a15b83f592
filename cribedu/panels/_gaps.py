"""The gaps in a question's diagram, as answer boxes. They hold working, which earns no mark."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from cribedu.display.html import NOTHING, aside, tag
from cribedu.panels import Event
from cribedu.panels import _controls as ui
from cribedu.panels._answer_box import AnswerBox
from cribedu.progress.entries import Working
from cribedu.questions.question import DealtQuestion

_MAX_TYPED = 200


@dataclass(frozen=True)
class Gaps:
    question: DealtQuestion
    place: str
    """It tells this diagram's boxes from those of any other that the panel shows."""
    typed: Working
    """The text in each gap that has any, by the gap's label."""

    def after(self, event: Event) -> Working:
        """The text in the gaps once a box has been left. The box may be another diagram's."""
        typed = dict(self.typed)
        for gap in self.question.gaps:
            if event.value == self._box(gap).name:
                typed[gap.prompt] = event.fields[event.value].strip()[:_MAX_TYPED]
        return {label: text for label, text in typed.items() if text}

    def diagram(self, action: str, note: str) -> Markup:
        """The diagram, with a `note` under it. Leaving one of its boxes sends `action`."""
        if not self.question.gaps:
            return NOTHING
        boxes = {
            box.label: ui.gap(box.label, box.name, action, box.typed)
            for box in map(self._box, self.question.gaps)
        }
        return tag("div", self.question.to_fill_in(boxes), aside(note), data_key=self.place)

    def remarks(self, *, judging: bool) -> Markup:
        """Queries on how the gaps' numbers are written or, if `judging`, a hint for each wrong one.

        They belong under a question's controls, where they cannot move a button as it is pressed.
        """
        remarks = []
        for gap in self.question.gaps:
            box = self._box(gap)
            box = box.judged(box.typed, gap) if judging else box.queried(box.typed, gap)
            if box.feedback is not None and not box.feedback.correct:
                named = replace(box.feedback, message=f"“{box.label}”: {box.feedback.message}")
                remarks.append(replace(box, feedback=named).remark())
        return tag("div", remarks, aria_live="polite") if self.question.gaps else NOTHING

    def _box(self, gap: DealtQuestion) -> AnswerBox:
        return AnswerBox(gap.prompt, f"{self.place}/{gap.prompt}", self.typed.get(gap.prompt, ""))

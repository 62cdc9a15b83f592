"""Solve a tiny race by hand, one square at a time, backward from the end."""

from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.html import RULE, div, joined, line, row, tag, verdict
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.questions.exercises import coin_race
from cribedu.questions.exercises.coin_race import TOSSES, Square, chance_after, mover_wins
from cribedu.questions.feedback import Feedback, draw_feedback

_NEEDS = (1, 2, 3)
# Each square leads only to those with less left to score. Whoever needs 1 wins at once.
_TO_SOLVE = sorted((Square(mover, other) for mover in _NEEDS[1:] for other in _NEEDS), key=sum)
_CELL = f"border:{RULE};width:3.4em;height:2.3em;padding:0;text-align:center"


@dataclass(frozen=True)
class RacePanel(Panel):
    solved: int = 0
    slip: Feedback | None = None
    shown: bool = False
    """Whether the last square was given away."""

    @classmethod
    def start(cls) -> Self:
        return cls()

    @property
    def square(self) -> Square | None:
        return _TO_SOLVE[self.solved] if self.solved < len(_TO_SOLVE) else None

    def apply(self, event: Event) -> Self:
        """A press that was meant for an earlier square does nothing."""
        match event.action:
            case "again":
                return self.start()
            case "check" if self.square and not event.fields["chance"].strip():
                return replace(self, slip=Feedback(False, "Type your chance first, like 2/5."))
            case "check" if self.square:
                feedback = coin_race.question(self.square).mark(event.fields["chance"])
                return (
                    type(self)(self.solved + 1)
                    if feedback.correct
                    else replace(self, slip=feedback)
                )
            case "show" if self.square and event.value == str(self.solved):
                return type(self)(self.solved + 1, shown=True)
            case "check" | "show":
                return self
        raise unknown(event)

    def draw(self) -> Markup:
        words = div(
            [ui.status(self._last(), self._task()), self._controls(), ui.alert()], "flex:1 1 19em"
        )
        return ui.box("page", row([self._table(), ui.reply(words)], "0.3em 2em"))

    def picture(self) -> Markup:
        return self._table() + self._task()

    def _controls(self) -> Markup:
        if not self.square:
            return ui.box("row", ui.button("Start again", "again"))
        box = ui.field("Your chance", "chance", "check", key=self.solved, example="2/5")
        buttons = ui.main_button("Check", "check"), ui.button("Show me", "show", self.solved)
        return tag("div", box, buttons, kind="cb-row", data_home="")

    def _last(self) -> Markup:
        if self.slip is not None or not self.solved:
            return draw_feedback(self.slip)
        square = _TO_SOLVE[self.solved - 1]
        halves = " + ".join(f"1/2 × {chance_after(square, points)}" for points in TOSSES.values())
        working = f"{halves} = {mover_wins(square)}"
        return (
            line(f"That square is {working}.")
            if self.shown
            else verdict(True, f"Right: {working}.")
        )

    def _task(self) -> Markup:
        if not (square := self.square):
            first = mover_wins(_TO_SOLVE[-1])
            return line(
                f"Solved. In a race to {_NEEDS[-1]}, the first to toss wins {first} of the time."
            )
        asked = f"Your toss. You need {square.mover}, and they need {square.other}."
        return line(asked, "font-weight:bold") + joined(
            line(f"{toss}: {_leads_to(square.after(points))}") for toss, points in TOSSES.items()
        )

    def _table(self) -> Markup:
        above = tag("th", "The other needs", colspan=len(_NEEDS), style="text-align:center")
        side = tag(
            "th", "The player", tag("br"), "to toss needs", rowspan=2, style="text-align:center"
        )
        columns = (tag("th", str(need), style="text-align:center") for need in _NEEDS)
        rows = (
            tag(
                "tr",
                tag("th", str(mover), style="text-align:center"),
                (self._cell(Square(mover, other)) for other in _NEEDS),
            )
            for mover in _NEEDS
        )
        head = tag("thead", tag("tr", side, above), tag("tr", columns))
        look = "border-collapse:collapse;table-layout:auto;font-size:1em;margin:0.3em 0"
        return div(tag("table", head, tag("tbody", rows), style=look))

    def _cell(self, square: Square) -> Markup:
        if square == self.square:
            return tag("td", "?", style=f"{_CELL};font-weight:bold;border:3px solid #2b8cc9")
        lit = self.square and square in map(self.square.after, TOSSES.values())
        look = f"{_CELL};background-color:rgba(230,159,0,0.4);font-weight:bold" if lit else _CELL
        known = square not in _TO_SOLVE[self.solved :]
        return tag("td", str(mover_wins(square)) if known else "", style=look)


def _leads_to(square: Square | None) -> str:
    if not square:
        return "you win."
    needs = f"needing {square.mover} to your {square.other}"
    return f"they toss, {needs}. Their chance is {mover_wins(square)}."

"""Solve a tiny race by hand, one square at a time, backward from the end."""

from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.html import RULE, div, joined, line, row, tag
from cribedu.panels import Event, unknown
from cribedu.panels import _controls as ui
from cribedu.panels._answer_box import AnswerBox
from cribedu.panels._working import WorkingPanel, read_count
from cribedu.progress.entries import Working
from cribedu.questions.exercises import coin_race
from cribedu.questions.exercises.coin_race import TOSSES, Square, chance_after, mover_wins
from cribedu.questions.feedback import Feedback

_NEEDS = (1, 2, 3)
# Each square leads only to those with less left to score. Whoever needs 1 wins at once.
_TO_SOLVE = sorted((Square(mover, other) for mover in _NEEDS[1:] for other in _NEEDS), key=sum)
_CELL = f"border:{RULE};width:3.4em;height:2.3em;padding:0;text-align:center"
_EMPTY_BOX = AnswerBox("Your chance", "chance")


@dataclass(frozen=True)
class RacePanel(WorkingPanel):
    solved: int = 0
    box: AnswerBox = _EMPTY_BOX

    @classmethod
    def start(cls) -> Self:
        return cls().resumed("race")

    @property
    def square(self) -> Square | None:
        return _TO_SOLVE[self.solved] if self.solved < len(_TO_SOLVE) else None

    @property
    def working(self) -> Working:
        return {"solved": str(self.solved), "answer": self.box.typed}

    def with_working(self, working: Working) -> Self:
        race = replace(self, solved=read_count(working["solved"], len(_TO_SOLVE)), box=_EMPTY_BOX)
        if not race.square:
            return race
        return replace(
            race, box=race.box.judged(working["answer"], coin_race.question(race.square))
        )

    def after(self, event: Event) -> Self:
        """A press of Show me that was meant for an earlier square does nothing."""
        match event.action:
            case "check" if self.square:
                if (box := self.box.checked(event, coin_race.question(self.square))).feedback:
                    return self._next_square(Feedback(True, f"Right: {_worked_out(self.square)}."))
                return replace(self, box=box)
            case "show" if self.square and event.value == str(self.solved):
                shown = f"That square is {_worked_out(self.square)}."
                return self._next_square(Feedback(False, shown, tried=False))
            case "check" | "show":
                return self
        raise unknown(event)

    def _next_square(self, news: Feedback) -> Self:
        return replace(self, solved=self.solved + 1, box=self.box.emptied(news))

    def draw(self) -> Markup:
        if self.square:
            show = ui.button("Show me", "show", self.solved)
            controls = self.box.draw(show, key=str(self.solved))
        else:
            controls = self.box.draw_finished(self.start_again_button())
        words = div([ui.status(self._task()), controls], "flex:1 1 19em")
        figures = row([self._table(), ui.reply(words)], "0.3em 2em")
        return ui.box("page", figures, ui.catching_up("This race", self.overtaken))

    def picture(self) -> Markup:
        return self._table() + self._task()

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


def _worked_out(square: Square) -> str:
    halves = " + ".join(f"1/2 × {chance_after(square, points)}" for points in TOSSES.values())
    return f"{halves} = {mover_wins(square)}"


def _leads_to(square: Square | None) -> str:
    if not square:
        return "you win."
    needs = f"needing {square.mover} to your {square.other}"
    return f"they toss, {needs}. Their chance is {mover_wins(square)}."

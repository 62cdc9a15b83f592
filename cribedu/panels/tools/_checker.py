"""Check a play that has been made: tap its ranks, or paste it in."""

from dataclasses import dataclass
from typing import Self

from markupsafe import Markup

from cribedu.display import results
from cribedu.display.html import aside, joined, line, verdict
from cribedu.display.words import plural
from cribedu.kit.typed import WrittenPlay, read_play
from cribedu.notation import RANK_LABELS
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.pegging import Plays


@dataclass(frozen=True)
class CheckerPanel(Panel):
    text: str = ""
    last: bool = False
    """Whether the final card ended its count."""
    read: WrittenPlay | None = None

    @classmethod
    def start(cls, text: str = "", last: bool = False) -> Self:
        text = " ".join(text.split())
        return cls(text, last, read_play(text, last=last)) if text else cls()

    def apply(self, event: Event) -> Self:
        match event.action:
            case "rank":
                return self.start(f"{self.text} {event.value}")
            case "type":
                return self.start(event.fields["play"])
            case "last":
                return self.start(self.text, not self.last)
            case "undo":
                cards = [str(play.card) for play in self.read.plays] if self.read else []
                return self.start(" ".join(cards[:-1]))
            case "clear":
                return self.start()
        raise unknown(event)

    def draw(self) -> Markup:
        ranks = (ui.button(label, "rank", label, repeats=True) for label in RANK_LABELS.values())
        box = ui.field("Or type it", "play", "type", example="7 8 (15-2) 9", value=self.text)
        laid = bool(self.read)
        return ui.box(
            "page",
            ui.box("total", ui.status(self._latest())),
            ui.box("ranks", ui.group("switch", "Ranks", ranks)),
            ui.box(
                "row",
                ui.button("Undo", "undo", enabled=laid, repeats=True),
                ui.button("Clear", "clear", enabled=laid),
                ui.button("Nobody can follow it", "last", enabled=laid, aria_pressed=self.last),
            ),
            ui.alert(),
            ui.box("row", box, ui.button("Check", "type")),
            ui.alert("type"),
            self.picture() if self.read else "",
        )

    def _latest(self) -> Markup:
        if not self.read:
            return line("Tap the cards in the order that they were laid.", "font-size:1.15em")
        play = self.read.plays[-1]
        pegs = (
            f"pegs {plural(play.points, 'point')}: {play.reason}" if play.points else "pegs nothing"
        )
        return line(f"The {play.card} makes {play.count}, and {pegs}.", "font-size:1.15em")

    def picture(self) -> Markup:
        plays, notes, differences = self.read or WrittenPlay(Plays(), (), ())
        remarks = joined(verdict(False, each) for each in differences) + joined(map(aside, notes))
        return ui.reply(ui.about(["play"], remarks)) + results.plays_table(plays).html()

"""A game against the computer, in which the learner counts, and a coach looks on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from markupsafe import Markup

from cribedu.cards import Card, codes, toggled
from cribedu.display.html import BLUE, ORANGE, callout, line, tag
from cribedu.display.html import NOTHING as NOTHING
from cribedu.display.html import Content as Content
from cribedu.display.html import headline as headline
from cribedu.display.html import joined as joined
from cribedu.display.html import verdict as verdict
from cribedu.errors import CribbageError, flag, whole_number
from cribedu.game.state import GameState
from cribedu.notation.words import listed
from cribedu.panels import Event, Panel, _counting, unknown
from cribedu.panels import _controls as ui
from cribedu.panels.game import _coaching, _table, _talk
from cribedu.pegging import LIMIT
from cribedu.practice import log
from cribedu.practice.coach import accounts, saved
from cribedu.practice.coach.sitting import OPTIONS, Answer, Sitting
from cribedu.practice.log.entries import Entry


@dataclass(frozen=True)
class GamePanel(Panel):
    sitting: Sitting
    name: str
    """Which game this is, so that it can pick up where it was left."""
    last: str = ""
    """The id of the latest move in the log."""
    made: tuple[Entry, ...] = ()
    """The entries that the last change made."""
    picked: tuple[Card, ...] = ()
    hint: str = ""
    warning: str = ""
    quitting: bool = False

    @classmethod
    def start(
        cls, level: str = "casual", *, seed: int | None = None, muggins: bool = False
    ) -> Self:
        number = Random().getrandbits(32) if seed is None else whole_number("seed", seed)
        options = {"level": level, "muggins": "on" if flag("muggins", muggins) else "off"}
        fresh = Sitting(GameState(number)).after("option", options)
        name = f"{fresh.level}/{fresh.muggins}/{seed}"
        left, last, whole = saved.resume(
            kept.entries("game") if (kept := log.current()) else (), name
        )
        warning = "" if whole else "Part of your saved game could not be read. This is what could."
        return cls(left or fresh, name, last, warning=warning)

    @property
    def scores(self) -> tuple[int, int]:
        return self.sitting.scores

    def entries_since(self, before: Self) -> Sequence[Entry]:
        return () if self.made is before.made else self.made

    def apply(self, event: Event) -> Self:
        sitting, action = self.sitting, event.action
        match action:
            case "quit" | "stay":
                return replace(self, quitting=action == "quit")
            case "new":
                return self._new_game() if self.quitting or sitting.stage == "over" else self
            case _ if action in OPTIONS:
                return replace(self._move("option", {action: event.value}), picked=self.picked)
            case "hint":
                return self._hint()
            case "pick" | "tap":
                return self._pick(Card.parse(event.value))
            case "next":  # A second press that was already on its way would skip a move.
                return self._next() if event.value == _talk.moment(sitting) else self
            case "go" if sitting.stage == "lay":
                fitting = listed(sitting.view.legal, "or")
                raise CribbageError(f"You may say go only when no card fits. Lay {fitting}.")
            case "lay" if sitting.stage == "go":
                raise CribbageError(f"That card would take the count past {LIMIT}. Say go.")
            case "complete" if sitting.counting and sitting.counting.tapped:
                raise CribbageError(
                    "Say what those cards make first, or tap them to put them back."
                )
            case "throw" | "lay" | "go" | "claim" | "complete" | "total":
                return self._move(action, self._answer(event)) if sitting.allows(action) else self
        raise unknown(event)

    def _answer(self, event: Event) -> Answer:
        if counting := self.sitting.counting:
            return _counting.answer(counting, event)
        if event.action != "throw":
            return {"card": event.value} if event.action == "lay" else {}
        if len(self.picked) != 2:
            raise CribbageError("Tap two cards to throw first.")
        return {"yours": codes(self.picked), "theirs": self.sitting.computers_move()}

    def _next(self) -> Self:
        stage = self.sitting.stage
        return self._move(
            stage, {"card": self.sitting.computers_move()} if stage == "reply" else {}
        )

    def _move(self, move: str, answer: Answer) -> Self:
        sitting = self.sitting.after(move, answer)
        made = [] if self.last else [saved.opening(self.name, self.sitting)]
        made.append(saved.move(self.name, made[-1]["id"] if made else self.last, move, answer))
        entries = (*made, *saved.miscounts(self.sitting, sitting))
        return type(self)(sitting, self.name, made[-1]["id"], entries)

    def _new_game(self) -> Self:
        """The options stay. The next seed keeps a class that shares one together."""
        fresh = Sitting(GameState(self.sitting.game.seed + 1)).after("option", self.sitting.options)
        opening = saved.opening(self.name, fresh)
        return type(self)(fresh, self.name, opening["id"], (opening,))

    def _pick(self, card: Card) -> Self:
        if counting := self.sitting.counting:
            return replace(self, sitting=replace(self.sitting, counting=counting.tap(card)))
        if self.sitting.stage != "throw" or card not in self.sitting.view.cards:
            return self
        if len(picked := toggled(self.picked, card)) > 2:
            raise CribbageError("You throw only two. Tap one of those to take it back.")
        return replace(self, picked=picked)

    def _hint(self) -> Self:
        if counting := self.sitting.counting:
            return replace(self, sitting=replace(self.sitting, counting=counting.take_hint()))
        return replace(self, hint=accounts.hint(self.sitting))

    def draw(self) -> Markup:
        sitting = self.sitting
        hint = sitting.counting.hint if sitting.counting else self.hint
        words = _coaching.review(sitting), _talk.prompt(sitting)
        table = ui.box(
            "table",
            _table.scene(sitting, self.picked),
            ui.status(_talk.news(sitting), *(words[::-1] if sitting.stage == "over" else words)),
            tag("div", self._controls(), data_home=""),
            ui.alert(),
            tag("div", callout(line(hint), BLUE) if hint else "", aria_live="polite"),
        )
        return ui.box(
            "page cb-game",
            callout(line(self.warning), ORANGE) if self.warning else "",
            _table.score(sitting),
            ui.box("columns", table, ui.box("count", _table.working(sitting))),
            self._options(),
            ui.log_trouble(),
        )

    def picture(self) -> Markup:
        return _table.picture(self.sitting)

    def _controls(self) -> Markup:
        sitting, hint = self.sitting, ui.button("Hint", "hint")
        match sitting.stage:
            case "count" if sitting.counting:
                styles = {style: _counting.STYLE_LABELS[style] for style in OPTIONS["style"]}
                switch = ui.switch("How to answer", "style", styles, sitting.style)
                return _counting.controls(sitting.counting) + ui.box("row", switch)
            case "throw":
                return ui.box(
                    "row", ui.main_button("Throw", "throw", enabled=len(self.picked) == 2), hint
                )
            case "lay":
                return ui.box("row", ui.button("Go", "go"), hint)
            case "go":
                return ui.box("row", ui.main_button("Go", "go"))
            case "over":
                return ui.box("row", ui.main_button("Play again", "new"))
        label = {"cut": "Cut", "deal": "Next deal"}.get(sitting.stage, "Next")
        return ui.box("row", ui.main_button(label, "next", _talk.moment(sitting)))

    def _options(self) -> Markup:
        sitting = self.sitting
        switches = ui.box(
            "row",
            _toggle("Muggins", "muggins", sitting.muggins),
            _toggle("Count for me", "counter", sitting.counter),
        )
        if sitting.stage == "cut":
            levels = {level: level.capitalize() for level in OPTIONS["level"]}
            return (
                ui.box("row", "Opponent", ui.switch("Opponent", "level", levels, sitting.level))
                + switches
            )
        quit_game = ui.box("row", ui.button("New game", "quit"))
        if self.quitting:
            quit_game = line("Give up this game?") + ui.box(
                "row", ui.button("No, play on", "stay"), ui.button("Yes, give up", "new")
            )
        return tag(
            "details", tag("summary", f"Options ({sitting.level} opponent)") + switches + quit_game
        )


def _toggle(label: str, option: str, value: str) -> Markup:
    off, on = OPTIONS[option]
    return ui.button(label, option, off if value == on else on, aria_pressed=value == on)

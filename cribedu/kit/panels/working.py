"""Keep a learner's working in the progress log, so that it is there again after a reload.

Working is whatever a learner has put into a widget that earns no mark, such as a half-built tree.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from markupsafe import Markup

from cribedu.cards import Card, Cards, codes, parse_cards
from cribedu.kit.numbers import read_whole
from cribedu.kit.panels import Event, Panel
from cribedu.kit.panels import controls as ui
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import LogEntry, Working, WorkingEntry
from cribedu.notation import CribbageError


def saved_working(name: str) -> Working:
    """Find the latest working under this name in the log. It is empty if the log has none."""
    latest = log.latest(WorkingEntry, name)
    return latest.working if latest else {}


@dataclass(frozen=True, kw_only=True)
class WorkingPanel(Panel):
    """A panel that keeps what a learner has filled in, and logs all of it after each change."""

    name: str = ""
    """The working's name in the log. A panel with no name keeps nothing."""
    at_first: Working = field(default_factory=dict, compare=False)
    """The working that the widget's arguments gave, which Start again brings back."""
    overtaken: bool = False
    """Whether another tab has just changed the working."""

    @property
    @abstractmethod
    def working(self) -> Working:
        """All of the panel's state that must come back after a reload."""

    @abstractmethod
    def with_working(self, working: Working) -> Self:
        """Put this working in place of the panel's own. Damaged working may raise an error."""

    @abstractmethod
    def after(self, event: Event) -> Self:
        """Return the state after a press of any button except "Start again"."""

    def resumed(self, *name_parts: object) -> Self:
        """Bring a new panel to where the learner left it.

        `name_parts` are the widget's name and its arguments, which together name its working.
        """
        named = replace(self, name="/".join(map(str, name_parts)), at_first=self.working)
        return replace(named.caught_up(), overtaken=False)

    def apply(self, event: Event) -> Self:
        panel = replace(self, overtaken=False) if self.overtaken else self
        return panel.with_working(self.at_first) if event.action == "again" else panel.after(event)

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        changed = self.name and self.working != before.working
        return [WorkingEntry(self.name, self.working)] if changed else ()

    def caught_up(self) -> Self:
        if not self.name:
            return self
        saved = saved_working(self.name) or self.at_first
        if saved == self.working:
            return self
        try:
            now = self.with_working(saved)
        except (CribbageError, LookupError, ValueError):  # A damaged entry is passed over.
            return self
        return self if now.working == self.working else replace(now, overtaken=True)

    def was_overtaken(self, before: Self) -> bool:
        return self.working != before.working

    def start_again_button(self) -> Markup:
        return ui.start_again("again", has_begun=self.working != self.at_first)

    def footer(self, what: str) -> Markup:
        """Draw Start again, and the notice that `what` was changed in another tab."""
        return ui.box("row", self.start_again_button()) + ui.catching_up(what, self.overtaken)


def read_count(text: str, most: int) -> int:
    """Read a whole number from 0 to `most` out of some working, or raise ValueError."""
    return read_whole(text, "A count", most=most)


class Picked(NamedTuple):
    """The cards that a learner has picked in a drill or a game, and not yet thrown or claimed."""

    where: str
    """The name of the drill or the game."""
    after: str
    """The id of the latest entry in the log for that drill or game."""
    cards: tuple[Card, ...] = ()

    @property
    def name(self) -> str:
        return f"picked/{self.where}/{self.after}"

    def saved_cards(self) -> Cards:
        """Read the cards that the log has as picked at this point in the drill or the game."""
        try:
            return parse_cards(saved_working(self.name).get("cards", ""))
        except CribbageError:  # A damaged entry is passed over.
            return Cards()

    def entries_since(self, before: "Picked") -> Sequence[LogEntry]:
        in_the_log = before.cards if before.after == self.after else ()
        changed = self.cards != in_the_log
        return [WorkingEntry(self.name, {"cards": codes(self.cards)})] if changed else ()

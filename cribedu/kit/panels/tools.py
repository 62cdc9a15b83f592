"""Tools for a real table: the counter, the pegging checker, the adviser and the analyser.

Only the pegging checker is defined here. The panel that holds all four follows it, and then the
links that open a tool at some cards.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self, TypeAlias
from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup

from cribedu.cards import Card, parse_cards
from cribedu.deal import Seat
from cribedu.display import results
from cribedu.display.html import NOTHING, aside, div, joined, line, tag, verdict
from cribedu.display.words import listed, plural, quoted
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.analyser import AnalyserPanel
from cribedu.kit.panels.counter import HandCounterPanel
from cribedu.kit.panels.trainer import DiscardAdviserPanel
from cribedu.kit.typed import BOXES, WrittenPlay, position_link, read_play
from cribedu.notation import RANK_LABELS, CribbageError, read_choice
from cribedu.odds.discarding import CARDS_DEALT, Opponent
from cribedu.pegging import Plays

# The pegging checker


@dataclass(frozen=True)
class PeggingCheckerPanel(Panel):
    """Check a play that has been made, from its ranks as they are tapped or pasted in."""

    text: str = ""
    last: bool = False
    """Whether the final card ended its count."""
    written: WrittenPlay | None = None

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
                cards = [str(play.card) for play in self.written.plays] if self.written else []
                return self.start(" ".join(cards[:-1]))
            case "clear":
                return self.start()
        raise unknown_action(event)

    def draw(self) -> Markup:
        ranks = (ui.button(label, "rank", label, repeats=True) for label in RANK_LABELS.values())
        box = ui.field("Or type it", "play", "type", example="7 8 (15-2) 9", value=self.text)
        laid = bool(self.written)
        return ui.box(
            "page",
            ui.box("total", ui.status(self._latest())),
            ui.box("ranks", ui.group("switch", "Ranks", ranks)),
            ui.box(
                "row",
                ui.quiet_button("Undo", "undo", enabled=laid, repeats=True),
                ui.quiet_button("Clear", "clear", enabled=laid),
                ui.quiet_button(
                    "Nobody can follow it", "last", enabled=laid, aria_pressed=self.last
                ),
            ),
            ui.alert(),
            ui.box("row", box, ui.button("Check", "type")),
            ui.alert("type"),
            self.picture() if self.written else "",
        )

    def _latest(self) -> Markup:
        if not self.written:
            return line("Tap the cards in the order that they were laid.", "font-size:1.15em")
        play = self.written.plays[-1]
        pegs = (
            f"pegs {plural(play.points, 'point')}: {play.reason}" if play.points else "pegs nothing"
        )
        return line(f"The {play.card} makes {play.count}, and {pegs}.", "font-size:1.15em")

    def picture(self) -> Markup:
        plays, notes, differences = self.written or WrittenPlay(Plays(), (), ())
        remarks = joined(verdict(False, difference) for difference in differences) + joined(
            map(aside, notes)
        )
        return ui.reply(ui.remark_on(["play"], remarks)) + results.plays_table(plays).html()


# The four tools together

Tool: TypeAlias = HandCounterPanel | PeggingCheckerPanel | DiscardAdviserPanel | AnalyserPanel
_LABELS = {"0": "Count", "1": "Pegging", "2": "Discard", "3": "Analyse"}


@dataclass(frozen=True)
class TableToolsPanel(Panel):
    """The counter, a pegging checker, a discard adviser and the analyser, for a real game."""

    declaration = Declaration("TableTools", takes_the_address=True)

    tools: tuple[Tool, ...]
    """All four tools, each of which keeps its cards while another is in use."""
    showing: int = 0
    page: str = ""
    """The page's address, when the panel is on the site."""
    bad_link: str = ""
    """The reason why the page's link could not be opened, if it could not."""

    @classmethod
    def start(cls, address: str = "") -> Self:
        page, _, fragment = address.partition("#")
        tools = HandCounterPanel.start(), PeggingCheckerPanel.start(), DiscardAdviserPanel.start()
        empty = cls((*tools, AnalyserPanel.start()), page=page)
        try:
            return empty.using(_tool_for(fragment)) if _is_for_a_tool(fragment) else empty
        except CribbageError as error:
            return replace(empty, bad_link=f"That link could not be opened. {error}")

    def using(self, tool: Tool) -> Self:
        """Show this tool, in place of the earlier state of the same tool."""
        place = list(map(type, self.tools)).index(type(tool))
        tools = (*self.tools[:place], tool, *self.tools[place + 1 :])
        return replace(self, tools=tools, showing=place, bad_link="")

    def apply(self, event: Event) -> Self:
        if event.action == "tool" and int(event.value) == self.showing:
            return self
        if event.action == "tool":
            return self.using(self.tools[int(event.value)])
        return self.using(self.tools[self.showing].apply(event))

    def draw(self) -> Markup:
        # A link that could not be opened stays in the address, so that it can be put right.
        address = None if self.bad_link else _address_of(self.tools[self.showing])
        return tag(
            "div",
            ui.box("row", ui.switch("Tool", "tool", _LABELS, str(self.showing))),
            div(verdict(False, self.bad_link) if self.bad_link else ""),
            tag("div", self.tools[self.showing].draw(), data_key=self.showing),
            self._link(),
            kind="cb-tools",
            data_fragment=address,
        )

    def _link(self) -> Markup:
        if not (self.page and _has_cards(tool := self.tools[self.showing])):
            return NOTHING
        link = f"{self.page}#{_address_of(tool)}"
        return ui.box("link", "To share these cards, copy this link: ", tag("a", link, href=link))

    def picture(self) -> Markup:
        return self.tools[self.showing].picture()


# Links


# What a link to each tool may have after its #. The first part of each is the cards.
_COUNTER_PARTS = ("hand", "starter", "mode")
_CHECKER_PARTS = ("play", "last")
_ADVISER_PARTS = ("deal", "seat", "opponent", "players")
_ANALYSER_PARTS = (*BOXES, "seat", "target", "uncalled")
_PARTS = (_COUNTER_PARTS, _CHECKER_PARTS, _ADVISER_PARTS, _ANALYSER_PARTS)


def _address_of(tool: Tool) -> str:
    """Write what follows the # in the address that opens this tool as it is now.

    A setting is left out where it is the usual one, unless nothing else would name the tool.
    """
    parts: dict[str, object]
    if isinstance(tool, HandCounterPanel):
        starter = tool.starter and tool.starter.code
        parts = {"hand": _unspaced(tool.hand), "starter": starter, "mode": tool.crib and "crib"}
    elif isinstance(tool, PeggingCheckerPanel):
        parts = {"play": tool.text, "last": tool.last and "yes"} if tool.text else {"last": "no"}
    elif isinstance(tool, AnalyserPanel):
        if tool.view:
            return position_link(tool.view)
        typed = {box: tool.typed.get(box, "").strip() for box in BOXES}
        parts = {**typed, "seat": Seat.of(tool.dealer), "target": tool.target}
    else:
        parts = {
            "deal": _unspaced(tool.deal),
            "seat": not (tool.dealer and tool.deal) and Seat.of(tool.dealer),
            "opponent": tool.opponent is not Opponent.RANDOM and tool.opponent,
            "players": tool.players != 2 and tool.players,
        }
    return urlencode({name: part for name, part in parts.items() if part})


def _has_cards(tool: Tool) -> bool:
    """Say whether the tool shows any cards that are worth sharing."""
    if isinstance(tool, HandCounterPanel):
        return bool(tool.hand or tool.starter)
    if isinstance(tool, PeggingCheckerPanel):
        return bool(tool.text)
    return bool(tool.view if isinstance(tool, AnalyserPanel) else tool.deal)


def _unspaced(cards: Iterable[Card]) -> str:
    return "".join(card.code for card in cards)


def _is_for_a_tool(fragment: str) -> bool:
    """Say whether what follows the # is meant for a tool, and is not a heading on the page."""
    return "=" in fragment or any(fragment == parts[0] for parts in _PARTS)


def _tool_for(fragment: str) -> Tool:
    """Start the tool that a link names, from text such as `hand=5C5D5HJS&starter=5S`."""
    pairs = [(name.lower(), part) for name, part in parse_qsl(fragment, keep_blank_values=True)]
    parts = dict(pairs)
    if blank := [name for name, part in pairs if not part.strip()]:
        raise CribbageError(
            f"The link has nothing after {quoted(blank[0])}. It may have been cut short."
        )
    if len(parts) < len(pairs) or not any(parts.keys() <= set(allowed) for allowed in _PARTS):
        raise CribbageError(
            f"The link has {listed(quoted(name) for name, _ in pairs[:6])}, "
            "and no tool takes that. "
            "A link ends like #hand=5C5D5HJS&starter=5S or #deal=2C3D7H8S8CKD."
        )
    if parts.keys() <= set(_COUNTER_PARTS):
        crib = read_choice("mode", parts.get("mode", "hand"), ("hand", "crib")) == "crib"
        return HandCounterPanel.start(parts.get("hand"), parts.get("starter"), crib=crib)
    if parts.keys() <= set(_CHECKER_PARTS):
        last = read_choice("last", parts.get("last", "no"), ("yes", "no")) == "yes"
        return PeggingCheckerPanel.start(parts.get("play", ""), last)
    return (
        _adviser(parts) if parts.keys() <= set(_ADVISER_PARTS) else AnalyserPanel.from_link(parts)
    )


def _adviser(parts: Mapping[str, str]) -> DiscardAdviserPanel:
    return DiscardAdviserPanel.start(
        parse_cards(parts.get("deal", "")),
        dealer=Seat.read(parts.get("seat", Seat.DEALER)) is Seat.DEALER,
        opponent=parts.get("opponent", Opponent.RANDOM),
        players=int(read_choice("players", parts.get("players", 2), list(map(str, CARDS_DEALT)))),
    )

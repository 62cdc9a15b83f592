"""The part of a link after its #, such as `hand=5C5D5HJS&starter=5S`, to a tool and back."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias
from urllib.parse import parse_qsl, urlencode

from cribedu.cards import Card, parse_cards
from cribedu.deal import Seat
from cribedu.display.words import listed, quoted
from cribedu.kit.typed import BOXES, position_link
from cribedu.notation import CribbageError, read_choice
from cribedu.odds.discarding import CARDS_DEALT, Opponent
from cribedu.panels.analyser import AnalyserPanel
from cribedu.panels.counter import CounterPanel
from cribedu.panels.tools._checker import CheckerPanel
from cribedu.panels.trainer import AdviserPanel

Tool: TypeAlias = CounterPanel | CheckerPanel | AdviserPanel | AnalyserPanel

# What a link to each tool may have. The first is the cards.
_PARTS = (
    ("hand", "starter", "mode"),
    ("play", "last"),
    ("deal", "seat", "opponent", "players"),
    (*BOXES, "seat", "target", "uncalled"),
)


def address_of(tool: Tool) -> str:
    """What follows the # in the address that opens this tool as it is now.

    A setting is left out where it is the usual one, unless nothing else would name the tool.
    """
    parts: dict[str, object]
    if isinstance(tool, CounterPanel):
        starter = tool.starter and tool.starter.code
        parts = {"hand": _run(tool.hand), "starter": starter, "mode": tool.crib and "crib"}
    elif isinstance(tool, CheckerPanel):
        parts = {"play": tool.text, "last": tool.last and "yes"} if tool.text else {"last": "no"}
    elif isinstance(tool, AnalyserPanel):
        if tool.view:
            return position_link(tool.view)
        typed = {box: tool.typed.get(box, "").strip() for box in BOXES}
        parts = {**typed, "seat": Seat.of(tool.dealer), "target": tool.target}
    else:
        parts = {
            "deal": _run(tool.deal),
            "seat": not (tool.dealer and tool.deal) and Seat.of(tool.dealer),
            "opponent": tool.opponent is not Opponent.RANDOM and tool.opponent,
            "players": tool.players != 2 and tool.players,
        }
    return urlencode({name: part for name, part in parts.items() if part})


def has_cards(tool: Tool) -> bool:
    """Whether the tool shows any cards that are worth sharing."""
    if isinstance(tool, CounterPanel):
        return bool(tool.hand or tool.starter)
    if isinstance(tool, CheckerPanel):
        return bool(tool.text)
    return bool(tool.view if isinstance(tool, AnalyserPanel) else tool.deal)


def _run(cards: Iterable[Card]) -> str:
    return "".join(card.code for card in cards)


def is_for_a_tool(fragment: str) -> bool:
    """Otherwise it names a heading on the page."""
    return "=" in fragment or any(fragment == parts[0] for parts in _PARTS)


def tool_for(fragment: str) -> Tool:
    pairs = [(name.lower(), part) for name, part in parse_qsl(fragment, keep_blank_values=True)]
    found = dict(pairs)
    if blank := [name for name, part in pairs if not part.strip()]:
        raise CribbageError(f"It has nothing after {quoted(blank[0])}. It may have been cut short.")
    if len(found) < len(pairs) or not any(found.keys() <= set(parts) for parts in _PARTS):
        raise CribbageError(
            f"It has {listed(quoted(name) for name, _ in pairs[:6])}, and no tool takes that. "
            "A link ends like #hand=5C5D5HJS&starter=5S or #deal=2C3D7H8S8CKD."
        )
    if found.keys() <= set(_PARTS[0]):
        crib = read_choice("mode", found.get("mode", "hand"), ("hand", "crib")) == "crib"
        return CounterPanel.start(found.get("hand"), found.get("starter"), crib=crib)
    if found.keys() <= set(_PARTS[1]):
        last = read_choice("last", found.get("last", "no"), ("yes", "no")) == "yes"
        return CheckerPanel.start(found.get("play", ""), last)
    return _adviser(found) if found.keys() <= set(_PARTS[2]) else AnalyserPanel.from_link(found)


def _adviser(found: Mapping[str, str]) -> AdviserPanel:
    return AdviserPanel.start(
        parse_cards(found.get("deal", "")),
        dealer=Seat.read(found.get("seat", Seat.DEALER)) is Seat.DEALER,
        opponent=found.get("opponent", Opponent.RANDOM),
        players=int(read_choice("players", found.get("players", 2), list(map(str, CARDS_DEALT)))),
    )

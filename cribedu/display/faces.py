"""Cards and the cribbage board, drawn with text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TypeAlias

from markupsafe import Markup, escape

from cribedu.cards import Card, Rank
from cribedu.display.colours import (
    CREAM,
    DARK_WOOD,
    DEEP_RED,
    GREY,
    INK,
    NAVY,
    OCHRE,
    PALE_BLUE,
    RED,
    RUST,
    WHITE,
    WOOD,
)
from cribedu.display.html import div, joined, row, span, tag
from cribedu.notation import RANK_LABELS, SUIT_SYMBOLS

_SIZE = "box-sizing:border-box;width:4.3em;height:6em;border-radius:0.4em"
_PAPER = f"background-color:{WHITE};border:1px solid {GREY}"
_COLUMN = "display:flex;flex-direction:column;align-items:center"
# Pips in the two outer columns, and down the middle, where "_" is a gap.
_PIPS = {
    2: (0, "x_x"),
    3: (0, "xxx"),
    4: (2, ""),
    5: (2, "_x_"),
    6: (3, ""),
    7: (3, "_x___"),
    8: (3, "_x_x_"),
    9: (4, "_x_"),
    10: (4, "_x_x_"),
}
_RED_IN_TEXT = re.compile(r"(?:\b(?:10|[2-9AJQK]))?[♦♥]")


def in_colour(text: str) -> Markup:
    """Escape text, and colour its hearts and diamonds in a red that suits either theme."""
    return Markup(red_suits(str(escape(text))))


def red_suits(html: str) -> str:
    return _RED_IN_TEXT.sub(rf'<span class="cribedu-red" style="color:{RED}">\g<0></span>', html)


def ink(card: Card | Rank) -> str:
    return DEEP_RED if isinstance(card, Card) and card.suit in "DH" else INK


def index(card: Card) -> Markup:
    """Draw the rank above the suit, as in a card's corner."""
    return RANK_LABELS[card.rank] + tag("br") + SUIT_SYMBOLS[card.suit]


@cache
def face(card: Card) -> Markup:
    """Draw a full-size card, with its corner index and its pips."""
    corner = span(
        index(card), "font-weight:bold;width:1.2em;letter-spacing:-0.08em;font-size:1.05em"
    )
    look = (
        f"display:inline-flex;{_SIZE};{_PAPER};color:{ink(card)};padding:0.25em 0.3em 0.3em 0.1em;"
        "line-height:1;text-align:center;vertical-align:top"
    )
    return tag("span", corner + _centre(card), kind="cribedu-card", title=card.name, style=look)


def _centre(card: Card) -> Markup:
    pip = SUIT_SYMBOLS[card.suit]
    middle = f"{_COLUMN};justify-content:center;flex-grow:1"
    if card.rank == 1:
        return span(pip, f"{middle};font-size:2.4em")
    if card.rank > 10:
        letter = span(RANK_LABELS[card.rank], "font-family:Georgia,serif;font-size:1.5em")
        frame = f"border:1px solid {ink(card)};background-color:{CREAM};margin:0.3em 0.1em"
        return span(letter + span(pip), f"{middle};{frame};font-size:1.2em")
    outer, inner = _PIPS[card.rank]
    columns = joined(
        span(
            joined(span(pip if mark == "x" else "") for mark in marks),
            f"{_COLUMN};justify-content:space-between;width:0.7em",
        )
        for marks in ("x" * outer, inner, "x" * outer)
    )
    return span(
        columns, "display:flex;justify-content:center;flex-grow:1;font-size:1.15em;margin:0.2em 0"
    )


def rank_face(rank: int) -> Markup:
    """Draw a card whose suit does not matter."""
    middle = "display:inline-flex;align-items:center;justify-content:center;vertical-align:top"
    label = span(RANK_LABELS[rank], "font-size:2.2em;font-weight:bold")
    return tag("span", label, kind="cribedu-card", style=f"{middle};{_SIZE};{_PAPER};color:{INK}")


def empty_slot() -> Markup:
    return span("", f"display:inline-block;{_SIZE};border:2px dashed {GREY};vertical-align:top")


def back() -> Markup:
    """Draw a card that is face down."""
    look = (
        f"background-color:{NAVY};color:{PALE_BLUE};border:0.25em double {WHITE};text-align:center"
    )
    suits = span("♣ ♦" + tag("br") + "♥ ♠", "display:inline-block;margin-top:1.6em;line-height:1.2")
    return span(suits, f"display:inline-block;{_SIZE};{look};vertical-align:top")


def in_slots(drawn: Iterable[Markup], slots: int) -> list[Markup]:
    """Follow the drawn cards with an empty slot for each card that is still to come."""
    cards = list(drawn)
    return cards + [empty_slot()] * (slots - len(cards))


def chip(card: Card | Rank) -> Markup:
    """Draw a small card, for use in a line of text."""
    size = (
        "display:inline-block;width:2.15em;text-align:center;white-space:nowrap;border-radius:4px"
    )
    look = f"{size};margin:1px;{_PAPER};color:{ink(card)};font-weight:bold"
    return tag("span", str(card), kind="cribedu-card", style=look)


def chips(cards: Iterable[Card | Rank]) -> Markup:
    return span(map(chip, cards), "white-space:nowrap")


def small_show(hand: Sequence[Card], starter: Card) -> Markup:
    return span(chips(hand) + span(chip(starter), "margin-left:0.4em"), "white-space:nowrap")


def labelled(label: str, items: Iterable[Markup]) -> Markup:
    caption = div(label, "font-size:0.85em;font-weight:bold;margin-bottom:0.65em")
    return div(caption + row(items, "0.3em"))


def spread(held: Iterable[Markup], starter: Markup, crib: bool, whose: str = "") -> Markup:
    """Lay out four drawn cards, with the starter set apart and labelled."""
    label = f"{whose} {'crib' if crib else 'hand'}".strip().capitalize()
    groups = [labelled(label, held), labelled("Starter", [starter])]
    return row(groups, "1.1em", "margin:0.4em 0")


def show(hand: Sequence[Card], starter: Card | None, crib: bool) -> Markup:
    held = in_slots(map(face, hand), 4)
    return spread(held, face(starter) if starter else empty_slot(), crib)


def many(cards: Sequence[Card]) -> Markup:
    """Draw a few cards at full size, or a lot of cards small, thirteen to a line."""
    if len(cards) <= 8:
        return row(map(face, cards))
    return joined(div(map(chip, cards[i : i + 13])) for i in range(0, len(cards), 13))


# The cribbage board.

Pegs: TypeAlias = Mapping[str, tuple[int, int]]
"""Each player's back peg, at their last score, and their front peg, by the player's name."""

_COLOURS = (NAVY, RUST)
# A hole is as wide as a peg and never shrinks. A narrow board has shorter streets instead.
_HOLE = "display:inline-block;box-sizing:border-box;width:1.25em;height:1.25em;line-height:1.25em"


def board(pegs: Pegs, target: int) -> Markup:
    pegs = {who: (back, min(front, target)) for who, (back, front) in pegs.items()}
    fives = (_block(n, 5, str(n + 4), pegs) for n in range(1, target, 5))
    finish = div(_block(target, 1, str(target), pegs), "align-self:flex-end;border-left:1px solid")
    streets = row(fives, "0.5em 0", "max-width:57em")
    return div(
        _block(0, 1, "Start", pegs) + streets + finish,
        f"display:inline-flex;background-color:{WOOD};color:{DARK_WOOD};border:2px solid {OCHRE};"
        "border-radius:0.7em;padding:0.6em 0;margin:0.5em 0;text-align:center;font-size:0.75em",
    )


def _block(first: int, holes: int, label: str, pegs: Pegs) -> Markup:
    lanes = (
        div(joined(_hole(first + n, who, ink, pegs) for n in range(holes)), "white-space:nowrap")
        for who, ink in zip(pegs, _COLOURS, strict=True)
    )
    side = "right" if holes > 1 else "center"
    return div(div(label, f"line-height:1;text-align:{side}") + joined(lanes), "margin:0 0.4em")


def _hole(hole: int, player: str, ink: str, pegs: Pegs) -> Markup:
    (back, front), peg = pegs[player], f"{_HOLE};vertical-align:top;border-radius:50%"
    if hole == front:
        look = f"{peg};font-weight:bold;color:{WHITE};background-color:{ink}"
        title = f"{player}: hole {hole}"
        return tag("span", player[0].upper(), title=title, data_moves=player, style=look)
    if hole == back:
        return span("", f"{peg};border:0.27em solid {ink}")
    return span("•", f"{_HOLE};vertical-align:top")

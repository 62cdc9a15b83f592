"""Cards as players type them in a command or a widget's box, with a note of what was assumed.

The library's own functions assume nothing.
"""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import product
from typing import NamedTuple

from cribedu.cards import RANK_NAMES, SUITS, Card, Cards, Rank
from cribedu.errors import CribbageError
from cribedu.notation import at_starter_mark, parse_cards, parse_ranks_or_cards
from cribedu.scoring import flush, nobs

_MOST_TRIED_TOGETHER = 6
_RANK = re.compile("10|[2-9AJQKT]", re.IGNORECASE)
_RUN_TOGETHER = re.compile(rf"\b(?:{_RANK.pattern}){{3,}}(?![\w♠-♧])", re.IGNORECASE)


class Typed(NamedTuple):
    cards: Cards
    starter: Card | None
    notes: tuple[str, ...]


def typed_show(text: str, starter: str | None = None) -> Typed:
    """Some cards and perhaps a starter, which is the last of five if none is marked."""
    before, after = at_starter_mark(_spaced(text))
    if after is not None and starter is not None:
        raise CribbageError("The starter is given twice: marked among the cards, and apart.")
    apart = after if starter is None else [starter]
    held, cut = parse_ranks_or_cards(before), parse_ranks_or_cards(apart or ())
    if apart is not None and len(cut) != 1:
        raise CribbageError(f"The starter is one card, like 5H, but {len(cut)} were given.")
    if apart is None and len(held) != 5:
        return typed_cards(text)
    cards = _suited((*held, *cut), (), _suit_points)
    notes = _chosen((*held, *cut), cards)
    if notes and not _suit_points(cards):
        notes = (f"{notes[0]} They give no flush or nobs.",)
    if apart is None:
        notes += (f"Taking the last card, {cards[-1]}, as the starter.",)
    return Typed(cards[:-1], cards[-1], notes)


def typed_cards(text: str, taken: Collection[Card | Rank | None] = ()) -> Typed:
    """Cards with no starter. A suit that is chosen is never that of a card in `taken`."""
    given = parse_ranks_or_cards(_spaced(text))
    cards = _suited(given, taken, lambda _: 0)
    return Typed(cards, None, _chosen(given, cards))


def named_cards(text: str) -> list[Card]:
    """Those that have their suits."""
    return [card for card in parse_ranks_or_cards(_spaced(text)) if isinstance(card, Card)]


def _spaced(text: str) -> str:
    """Players run ranks together, as in 555J. Two digits alone, such as 23, stay an error."""
    return _RUN_TOGETHER.sub(lambda run: " ".join(_RANK.findall(run[0])), text)


def _suit_points(cards: Sequence[Card]) -> int:
    *hand, starter = cards
    return sum(found.points for found in (*flush(hand, starter, False), *nobs(hand, starter)))


def _suited(
    given: Sequence[Card | Rank],
    taken: Collection[Card | Rank | None],
    cost: Callable[[Sequence[Card]], int],
) -> Cards:
    """The suits that cost least, and of those, the most evenly spread."""
    first, rest = given[:_MOST_TRIED_TOGETHER], given[_MOST_TRIED_TOGETHER:]
    parse_cards(card for card in given if isinstance(card, Card))  # Refuses a repeat.
    options = [_options(card, given, taken) for card in first]
    ways = (way for way in product(*options) if len(set(way)) == len(way))
    best = min(ways, key=lambda way: (cost(way), _crowding(way)))
    return Cards((*best, *(_suited(rest, [*taken, *best], cost) if rest else ())))


def _options(
    card: Card | Rank, given: Sequence[Card | Rank], taken: Collection[Card | Rank | None]
) -> list[Card]:
    if isinstance(card, Card):
        return [card]
    free = [c for c in (Card(card.rank, s) for s in SUITS) if c not in given and c not in taken]
    if len(free) < given.count(card):
        raise CribbageError(f"That needs a fifth {RANK_NAMES[card.rank]}, but a deck has four.")
    return free


def _crowding(cards: Sequence[Card]) -> int:
    return sum(a.suit == b.suit for a, b in product(cards, repeat=2))


def _chosen(given: Sequence[Card | Rank], cards: Cards) -> tuple[str, ...]:
    chosen = Cards(card for was, card in zip(given, cards, strict=True) if was != card)
    return (f"Suits were left out, so these were chosen: {chosen}.",) if chosen else ()

"""Turn whatever stands for cards into `Card`s, or say what is wrong with it."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Integral
from typing import Any, TypeAlias, TypeVar

from cribedu.cards import RANKS, Card, Cards, Rank, codes
from cribedu.errors import CribbageError
from cribedu.notation._tokens import EXAMPLE, Token, tokens
from cribedu.notation.words import plural, quoted

__all__ = ["parse_cards"]

CardsLike: TypeAlias = str | Card | Iterable[str | Card]

T = TypeVar("T")

MAX_TEXT = 1000
_NAMED = r"(?:the\s+)?(?:starter|cut|flip|turn[- ]?up)(?:\s+card)?(?![a-z])"
_WITH = r"with\s+(?:an?\s+(?=[\dajqkt]))?"
_STARTER_MARK = re.compile(
    rf"[|+｜＋]|(?<![a-z])(?:(?:with\s+)?{_NAMED}\s*(?:=|is\b)?|{_WITH})", re.IGNORECASE
)
_NAMED_AFTER = re.compile(
    rf"\b{_WITH}(?!{_NAMED})(\S.*?)\s+(?:(?:as\s+)?{_NAMED}|turned\s+up)\W*$", re.IGNORECASE
)
_SHOW_EXAMPLE = "'5C 5D 5H JS | 5S'"


def parse_cards(cards: CardsLike) -> Cards:
    """Read distinct cards from text, a `Card`, or an iterable of either, keeping their order.

    >>> print(parse_cards("5h, 10♠ and the jack of clubs"))
    5♥ 10♠ J♣
    """
    return _distinct(card for item in _items(cards) for card in _read(item))


def parse_card(card: CardsLike, role: str = "one card") -> Card:
    cards = parse_cards(card)
    if len(cards) != 1:
        raise CribbageError(f"Expected {role}, like 5H, but got {described(cards)}.")
    return cards[0]


def parse_exactly(cards: CardsLike, number: int, role: str) -> Cards:
    found = parse_cards(cards)
    if len(found) != number:
        example = " ".join(("2C", "3D", "7H", "8S", "8C", "KD")[:number])
        raise CribbageError(
            f"{role} needs {number} cards, like '{example}', but got {described(found)}."
        )
    return found


def parse_ranks_or_cards(cards: CardsLike | Iterable[int]) -> tuple[Card | Rank, ...]:
    """Like `parse_cards`, but a suit may be left out."""
    found = tuple(card for item in _items(cards, numbers=True) for card in _read_loosely(item))
    _distinct(card for card in found if isinstance(card, Card))
    return found


def in_order(cards: T) -> T:
    """For cards that were laid one after another."""
    if isinstance(cards, set | frozenset):
        raise CribbageError(
            "A set has no order. Give the cards as they were laid, like '4H 6C 5S'."
        )
    return cards


def parse_show(hand: CardsLike, starter: CardsLike | None = None) -> tuple[Cards, Card]:
    """Read four cards and a starter, which is given apart or marked in the text."""
    held, marked = split_starter(hand)
    if marked is not None and starter is not None:
        raise CribbageError(
            f"The starter is given twice: {marked} is marked in the hand, and there is a "
            f"starter argument too. Give it once, like {_SHOW_EXAMPLE}."
        )
    cut = marked if starter is None else parse_card(starter, "one card as the starter")
    if cut is None and len(held) == 5:
        raise CribbageError(
            f"Which of {held} is the starter? Mark it with a bar, like "
            f"'{codes(held[:4])} | {held[4].code}', or give it separately."
        )
    if len(held) != 4:
        raise CribbageError(
            f"A hand is 4 cards and a starter, like {_SHOW_EXAMPLE}, "
            f"but this hand has {described(held)}."
        )
    if cut is None:
        raise CribbageError(f"{held} has no starter. Add it after a bar, like {_SHOW_EXAMPLE}.")
    _distinct((*held, cut))
    return held, cut


def split_starter(cards: CardsLike) -> tuple[Cards, Card | None]:
    """Read any number of cards, and the starter if one is marked after them."""
    held, marked = at_starter_mark(cards)
    role = "one card after the starter's mark"
    return parse_cards(held), None if marked is None else parse_card(marked, role)


def at_starter_mark(cards: CardsLike) -> tuple[list[str | Card], list[str | Card] | None]:
    """What comes before the starter's mark, and what comes after it, both still unread."""
    groups: list[list[Any]] = [[]]
    for item in _items(cards):
        first, *others = _split(item) if isinstance(item, str) else [item]
        groups[-1].append(first)
        groups += [[other] for other in others]
    held, *marked = groups
    if any(map(parse_ranks_or_cards, marked[:-1])):
        raise CribbageError(
            f"More than one starter is marked. Use | or + once, like {_SHOW_EXAMPLE}."
        )
    return held, marked[-1] if marked else None


def _split(text: str) -> list[str]:
    return _STARTER_MARK.split(_NAMED_AFTER.sub(r"| \1", text))


def described(cards: Cards) -> str:
    return f"{plural(len(cards), 'card')} ({cards})" if cards else "no cards"


def _items(cards: object, numbers: bool = False) -> list[str | Card | Rank]:
    single = isinstance(cards, bytes | str | Mapping) or not isinstance(cards, Iterable)
    # The slice keeps an endless iterator from hanging the notebook.
    items: list[Any] = [cards] if single else list(islice(cards, MAX_TEXT + 1))  # type: ignore[call-overload]
    if numbers:
        items = [_ranked(item) for item in items]
    for item in items:
        if not isinstance(item, (str, Card, Rank) if numbers else (str, Card)):
            raise CribbageError(f"{repr(item)[:40]} is not a card. {EXAMPLE}")
    if sum(max(len(item), 1) if isinstance(item, str) else 1 for item in items) > MAX_TEXT:
        raise CribbageError(f"That is too long to be cards: over {MAX_TEXT:,} characters.")
    return items


def _ranked(item: object) -> object:
    """An int stands for that rank, as in `Card.rank`."""
    if isinstance(item, Integral) and not isinstance(item, bool) and int(item) in RANKS:
        return Rank(int(item))
    return item


def _read(item: str | Card | Rank) -> list[Card]:
    return [item] if isinstance(item, Card) else [_card(token) for token in _tokens(str(item))]


def _read_loosely(item: str | Card | Rank) -> list[Card | Rank]:
    if not isinstance(item, str):
        return [item]
    return [_card(t) if t.suit or not t.rank else Rank(t.rank) for t in _tokens(item)]


def _tokens(text: str) -> list[Token]:
    if mark := _STARTER_MARK.search(text):
        raise CribbageError(
            f"{quoted(mark[0].strip())} marks a starter, which does not belong here. "
            "Separate cards with spaces or commas, like '5C 5D'."
        )
    return tokens(text)


def _card(token: Token) -> Card:
    if token.rank is None or token.suit is None:
        missing = "rank" if token.rank is None else "suit"
        raise CribbageError(f"{quoted(token.typed)} has no {missing}. {EXAMPLE}")
    return Card(token.rank, token.suit)


def _distinct(cards: Iterable[Card]) -> Cards:
    seen: dict[Card, None] = {}
    for card in cards:
        if card in seen:
            raise CribbageError(
                f"{card} ({card.code}) is there twice, but a deck has only one. "
                "Cards of one rank differ in suit, like '5C 5D'."
            )
        seen[card] = None
    return Cards(seen)

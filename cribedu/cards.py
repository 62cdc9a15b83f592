"""Playing cards and the deck, and then how cards are read from whatever a user gives."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from numbers import Integral
from typing import Any, ClassVar, Self, SupportsIndex, TypeAlias, TypeVar, overload

from cribedu.display.words import plural, quoted
from cribedu.notation import (
    CARD_EXAMPLE,
    RANK_CODES,
    RANK_LABELS,
    RANK_NAMES,
    RANKS,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    SUITS,
    CribbageError,
    Token,
    tokens,
    whole_number,
)

T = TypeVar("T")

# A product of these primes identifies a collection of ranks, whatever their order.
RANK_PRIMES = dict(zip(RANKS, (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41), strict=True))


class Shown:
    """A value that can be printed, or drawn in a notebook.

    `display` does the drawing, and it is built on these values. So that no import goes round in a
    circle, the package's `__init__` supplies the functions below.
    """

    __slots__ = ()
    as_text: ClassVar[Callable[[Any], str]]
    as_html: ClassVar[Callable[[Any], str]]
    as_plot: ClassVar[Callable[..., Any]]
    """This draws with matplotlib, unless a host that has no matplotlib has replaced it."""

    def __str__(self) -> str:
        return Shown.as_text(self)

    def _repr_html_(self) -> str:
        return Shown.as_html(self)


@dataclass(frozen=True, slots=True, repr=False)
class Rank:
    """A card whose suit was not given, which is enough for pegging."""

    rank: int

    @property
    def value(self) -> int:
        return min(self.rank, 10)

    @property
    def code(self) -> str:
        return RANK_CODES[self.rank]

    def __str__(self) -> str:
        return RANK_LABELS[self.rank]

    def __repr__(self) -> str:
        return f"Rank({self.rank})"


@dataclass(frozen=True, order=True, slots=True, repr=False)
class Card(Shown):
    """One of the 52 cards.

    >>> card = Card.parse("queen of hearts")
    >>> card, card.rank, card.value, card.code, str(card)
    (Card(12, 'H'), 12, 10, 'QH', 'Q♥')
    """

    rank: int
    """1 for an ace, up to 13 for a king."""
    suit: str
    """One of "C", "D", "H" and "S"."""
    value: int = field(init=False, compare=False)
    """What the card adds to a fifteen: its rank, but at most 10."""
    prime: int = field(init=False, compare=False)
    """The rank's prime. The quick routes in `odds` use it, and the rules do not."""
    bit: int = field(init=False, compare=False)
    """A bit that no other card has, so that `odds` can hold a set of cards in one int."""

    def __post_init__(self) -> None:
        rank = whole_number("A rank", self.rank)
        if rank not in RANKS:
            raise CribbageError(f"A rank runs from 1 (ace) to 13 (king), so {rank} is not one.")
        if self.suit not in SUITS:
            raise CribbageError(f"A suit is 'C', 'D', 'H' or 'S', not {self.suit!r}.")
        object.__setattr__(self, "rank", rank)
        object.__setattr__(self, "value", min(rank, 10))
        object.__setattr__(self, "prime", RANK_PRIMES[rank])
        object.__setattr__(self, "bit", 1 << (13 * SUITS.index(self.suit) + rank - 1))

    @staticmethod
    def parse(text: str) -> "Card":
        """Read exactly one card, such as "5H", "10♠" or "jack of clubs"."""
        return parse_card(text)

    @property
    def code(self) -> str:
        """Two ASCII characters, such as "TH"."""
        return RANK_CODES[self.rank] + self.suit

    @property
    def name(self) -> str:
        """The card in words, such as "ten of hearts"."""
        return f"{RANK_NAMES[self.rank]} of {SUIT_NAMES[self.suit]}"

    def __str__(self) -> str:
        return RANK_LABELS[self.rank] + SUIT_SYMBOLS[self.suit]

    def __repr__(self) -> str:
        return f"Card({self.rank}, {self.suit!r})"


class ShownTuple(Shown, tuple[T, ...]):
    """A tuple that is shown in its own way, and whose slices are shown in that way too."""

    __slots__ = ()

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: Any) -> Any:
        item = tuple.__getitem__(self, index)
        return type(self)(item) if isinstance(index, slice) else item


class Cards(ShownTuple[Card]):
    """A tuple of cards that prints, and is drawn, as cards."""

    __slots__ = ()

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"parse_cards({codes(self)!r})"

    def __add__(self, other: Any) -> Any:
        both = tuple.__add__(self, other)
        return Cards(both) if all(isinstance(card, Card) for card in other) else both


def codes(cards: tuple[Card, ...]) -> str:
    """Write cards in plain ASCII, such as "5C TH"."""
    return " ".join(card.code for card in cards)


def toggled(cards: tuple[Card, ...], card: Card) -> Cards:
    """Take the card out if it is there, and otherwise add it at the end."""
    return Cards(c for c in cards if c != card) if card in cards else Cards((*cards, card))


DECK = Cards(Card(rank, suit) for suit in SUITS for rank in RANKS)
"""The 52 cards: clubs, diamonds, hearts and then spades, each from ace to king."""


# Reading cards from text, from Cards, or from any mixture of the two.

CardsLike: TypeAlias = str | Card | Iterable[str | Card]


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
    """Read exactly one card. `role` says in an error what the card was for."""
    cards = parse_cards(card)
    if len(cards) != 1:
        raise CribbageError(f"Expected {role}, like 5H, but got {described(cards)}.")
    return cards[0]


def parse_exactly(cards: CardsLike, number: int, role: str) -> Cards:
    """Read exactly this number of cards. `role` says in an error what the cards were for."""
    parsed = parse_cards(cards)
    if len(parsed) != number:
        example = " ".join(("2C", "3D", "7H", "8S", "8C", "KD")[:number])
        raise CribbageError(
            f"{role} needs {number} cards, like '{example}', but got {described(parsed)}."
        )
    return parsed


def parse_ranks_or_cards(cards: CardsLike | Iterable[int]) -> tuple[Card | Rank, ...]:
    """Read cards as `parse_cards` does, but give a `Rank` for any card whose suit is left out."""
    parsed = tuple(card for item in _items(cards, numbers=True) for card in _read_loosely(item))
    _distinct(card for card in parsed if isinstance(card, Card))
    return parsed


def in_order(cards: T) -> T:
    """Refuse a set where the order of the cards matters, as it does in the play."""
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
    """Split the input at the starter's mark, without reading either part.

    The second part is None if no starter is marked.
    """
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
    """Describe cards in a message, as in "2 cards (5♣ 5♦)"."""
    return f"{plural(len(cards), 'card')} ({cards})" if cards else "no cards"


def _items(cards: object, numbers: bool = False) -> list[str | Card | Rank]:
    """List the pieces of a user's input. With `numbers`, an int may stand for a rank."""
    single = isinstance(cards, bytes | str | Mapping) or not isinstance(cards, Iterable)
    # The slice keeps an endless iterator from hanging the notebook.
    items: list[Any] = [cards] if single else list(islice(cards, MAX_TEXT + 1))  # type: ignore[call-overload]
    if numbers:
        items = [_ranked(item) for item in items]
    for item in items:
        if isinstance(item, list | tuple):
            raise CribbageError(
                "There is a list among the cards. If that list is a hand, give it apart from the "
                "starter, like score(hand, starter)."
            )
        if not isinstance(item, (str, Card, Rank) if numbers else (str, Card)):
            raise CribbageError(f"{repr(item)[:40]} is not a card. {CARD_EXAMPLE}")
    if sum(max(len(item), 1) if isinstance(item, str) else 1 for item in items) > MAX_TEXT:
        raise CribbageError(f"That is too long to be cards: over {MAX_TEXT:,} characters.")
    return items


def _ranked(item: object) -> object:
    """Turn an int from 1 to 13 into that rank, and leave anything else as it is."""
    if isinstance(item, Integral) and not isinstance(item, bool) and int(item) in RANKS:
        return Rank(int(item))
    return item


def _read(item: str | Card | Rank) -> list[Card]:
    return (
        [item]
        if isinstance(item, Card)
        else [_card(token) for token in _tokens_with_no_starter(str(item))]
    )


def _read_loosely(item: str | Card | Rank) -> list[Card | Rank]:
    if not isinstance(item, str):
        return [item]
    return [
        _card(t) if t.suit or not t.rank else Rank(t.rank) for t in _tokens_with_no_starter(item)
    ]


def _tokens_with_no_starter(text: str) -> list[Token]:
    if mark := _STARTER_MARK.search(text):
        raise CribbageError(
            f"{quoted(mark[0].strip())} marks a starter, which does not belong here. "
            "Separate cards with spaces or commas, like '5C 5D'."
        )
    return tokens(text)


def _card(token: Token) -> Card:
    if token.rank is None or token.suit is None:
        missing = "rank" if token.rank is None else "suit"
        raise CribbageError(f"{quoted(token.typed)} has no {missing}. {CARD_EXAMPLE}")
    return Card(token.rank, token.suit)


def _distinct(cards: Iterable[Card]) -> Cards:
    """Keep the cards in their order, and refuse any card that is there twice."""
    seen: dict[Card, None] = {}
    for card in cards:
        if card in seen:
            raise CribbageError(
                f"{card} ({card.code}) is there twice, but a deck has only one. "
                "Cards of one rank differ in suit, like '5C 5D'."
            )
        seen[card] = None
    return Cards(seen)

"""Read what people type: options, ranks and suits. Bad input raises `CribbageError`.

This module knows how cards are spelled, and `cards` turns the spellings into cards.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple, Self

from cribedu.display.words import listed, quoted


class CribbageError(ValueError):
    """Input that cannot be used. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        """Show only the message in IPython, since the fault is in the input and not in our code."""
        return [f"{type(self).__name__}: {self}"]


def flag(name: str, value: object) -> bool:
    """Read True or False. A value such as "no", which Python would take as true, is refused."""
    if value not in (True, False):
        raise CribbageError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def whole_number(name: str, value: object) -> int:
    """Read an int, which may be numpy's. A bool is refused."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise CribbageError(f"{name} must be a whole number such as 12, not {value!r}.")
    return int(value.__index__())


def read_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Read one of a few names, in any case, with spaces or hyphens between its words."""
    if (typed := "-".join(str(value).lower().replace("_", " ").split())) in choices:
        return typed
    raise CribbageError(f"{name} must be {listed(map(repr, choices), 'or')}, not {value!r}.")


# Options that have names.


class Keyword(StrEnum):
    """One of a few named options. A keyword equals its name as text, and is stored as that text."""

    @classmethod
    def read(cls, typed: object) -> Self:
        """Read a keyword in any case, with spaces or hyphens between its words."""
        return cls(read_choice(cls.__name__.lower(), typed, list(cls)))

    @property
    def label(self) -> str:
        """The keyword as it is written on a button or a heading."""
        return self.replace("-", " ").capitalize()

    def __repr__(self) -> str:
        return repr(str(self))


# The ranks and the suits, and how each is written.

ACE, JACK, QUEEN, KING = 1, 11, 12, 13
RANKS = range(ACE, KING + 1)
SUITS = ("C", "D", "H", "S")
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
RANK_CODES = dict(zip(RANKS, "A23456789TJQK", strict=True))
RANK_LABELS = RANK_CODES | {10: "10"}
_NAMES = "ace two three four five six seven eight nine ten jack queen king"
RANK_NAMES = dict(zip(RANKS, _NAMES.split(), strict=True))


# Typed text, cut into cards, bare ranks and bare suits.

CARD_EXAMPLE = "Write each card as a rank and a suit, like 5H, 10♦ or 'jack of clubs'."

_RANKS = (
    {code.lower(): rank for rank, code in RANK_CODES.items()}
    | {name: rank for rank, name in RANK_NAMES.items()}
    | {"1": 1, "one": 1, "deuce": 2, "trey": 3, "10": 10, "0": 10, "knave": 11}
)
_SUITS = {
    spelling: suit
    for suit, outline in zip(SUITS, "♧♢♡♤", strict=True)
    for spelling in (
        *(suit.lower(), SUIT_SYMBOLS[suit], outline),
        *(SUIT_NAMES[suit], SUIT_NAMES[suit].removesuffix("s")),
    )
} | {"❤": "H"}

_SPELLINGS = sorted((s for s in (*_RANKS, *_SUITS) if not s.isdigit()), key=len, reverse=True)
# Digits are taken as a whole number, so that 11 is never read as two aces.
_PIECE = re.compile(rf"[0-9]+|{'|'.join(_SPELLINGS)}|of|.")
_SEPARATORS = re.compile(r"""[\s,;:./\\_&()\[\]{}'"‘’“”·•、\-‐‑–—−]+""")
_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b\u200d\u200e\u200f\u2060"))
_FILLERS = {"and", "of", "the"}
_NUMBER_WORDS = {"one", "two", "three", "four"}
_RANK_CODE = "10|[2-9ajqkt]"
_LARGEST_DEAL = 6


class Token(NamedTuple):
    """A whole card as it was typed, or just its rank, or just its suit."""

    rank: int | None
    suit: str | None
    typed: str


def tokens(text: str) -> list[Token]:
    """Cut text into tokens. A rank and a suit that were typed apart are joined into one card."""
    text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    read_so_far: list[Token] = []
    for word in _SEPARATORS.split(re.sub("([\U0001f0a0-\U0001f0ff])", r" \1 ", text)):
        if not word or word.lower() in _FILLERS:
            continue
        for token in _read_word(word):
            whole = _joined(read_so_far[-1], token) if read_so_far else None
            if whole:
                read_so_far[-1] = whole
            else:
                read_so_far.append(token)
    if Token(1, None, "a") in read_so_far or Token(1, None, "A") in read_so_far:
        _refuse_articles(text)
    _refuse_quantities(text, read_so_far)
    return read_so_far


def _refuse_articles(text: str) -> None:
    """Refuse an "a" that may not be an ace. In "a 2 3" it is a card, but not in "a five"."""
    is_prose = re.search(r",|\band\b", text, re.IGNORECASE)
    for phrase in re.finditer(r"\b(a) +(\w+)", text, re.IGNORECASE):
        spelt_out = len(phrase[2]) > 2 and phrase[2].lower() in _RANKS
        if spelt_out or (is_prose and phrase[1] == "a" and phrase[2].lower() in _RANKS):
            raise CribbageError(
                f"In {quoted(phrase[0])}, is the 'a' an ace? If so, write 'ace'. "
                "If not, leave it out, like '5 and 10'."
            )


def _refuse_quantities(text: str, all_tokens: Sequence[Token]) -> None:
    """Refuse "two 8s", which may be a pair of eights, or a two and the eight of spades."""
    if plural := re.search(rf"\b({_RANK_CODE})['’]s\b", text, re.IGNORECASE):
        rank = plural[1].upper()
        raise CribbageError(
            f"{quoted(plural[0])} does not say which cards. Write each card by itself, like "
            f"'{rank}C {rank}D'."
        )
    for number, card in pairwise(all_tokens):
        words = re.search(rf"\b{re.escape(number.typed)} +{re.escape(card.typed)}\b", text)
        if words and number.rank and card.rank and _may_be_a_quantity(number, card, all_tokens):
            rank = RANK_LABELS[card.rank]
            repeated = " ".join(f"{rank}{suit}" for suit in SUITS[: number.rank])
            literal = f"{RANK_LABELS[number.rank]}H {rank}{'♠' if card.suit else 'D'}"
            raise CribbageError(
                f"In {quoted(words[0])}, is {quoted(number.typed)} a card, or how many cards "
                f"there are? Write each card by itself, like '{literal}' or '{repeated}'."
            )


def _may_be_a_quantity(number: Token, card: Token, all_tokens: Sequence[Token]) -> bool:
    """Whether the token `number` could say how many there are of the card that follows it."""
    if number.suit:
        return False
    is_plural = bool(re.fullmatch(f"({_RANK_CODE})s", card.typed, re.IGNORECASE))
    if number.typed.lower() in _NUMBER_WORDS:
        # "two eight" is two cards, where "two 8" and "one jack" need not be.
        is_in_figures = bool(re.fullmatch(_RANK_CODE, card.typed, re.IGNORECASE))
        return is_plural or is_in_figures or (number.rank == 1 and card.rank != 2)
    if (
        number.typed not in ("2", "3", "4")
        or len(all_tokens) + int(number.typed) - 2 > _LARGEST_DEAL
    ):
        return False
    # A capital S is spades, unless nothing else in the text is sure to be a suit.
    has_other_suits = any(
        second.suit and (second.suit != "S" or first.typed not in ("2", "3", "4"))
        for first, second in pairwise([card, *all_tokens])
    )
    return is_plural and (card.typed.endswith("s") or not has_other_suits)


def _joined(first: Token, second: Token) -> Token | None:
    """Make one card of a bare rank and a bare suit, in either order, or else give None."""
    for rank, suit in ((first, second), (second, first)):
        if rank.suit is None and suit.rank is None:
            return Token(rank.rank, suit.suit, f"{first.typed} {second.typed}")
    return None


def _read_word(word: str) -> list[Token]:
    if picture := _picture_card(word):
        return [picture]
    pieces = [piece for piece in _PIECE.findall(word.lower()) if piece != "of"]
    halves = [Token(_RANKS.get(piece), _SUITS.get(piece), piece) for piece in pieces]
    if not halves or any(half.rank is None and half.suit is None for half in halves):
        raise _unreadable(word, pieces)
    if len(halves) == 1 or all(half.suit is None for half in halves):
        if len(halves) > 1 and not re.fullmatch("[0-9AJQKT]+|[0-9ajqkt]+", word):
            raise _unreadable(word, pieces)
        return [half._replace(typed=word) for half in halves]
    return list(_whole_cards(word, halves))


def _whole_cards(word: str, halves: list[Token]) -> Iterator[Token]:
    """Pair up the ranks and suits of "5H5D" or "H5D5".

    The order must be the same throughout, or "cats" would be read as two cards.
    """
    firsts, seconds = halves[::2], halves[1::2]
    ranks, suits = (firsts, seconds) if firsts[0].rank else (seconds, firsts)
    if len(ranks) != len(suits) or not all(r.rank for r in ranks) or any(s.rank for s in suits):
        raise CribbageError(
            f"Cannot read {quoted(word)}: it needs one suit for each rank. {CARD_EXAMPLE}"
        )
    for rank, suit in zip(ranks, suits, strict=True):
        if len(rank.typed) > 2 and suit.typed == "s":  # "kings" is not the king of spades
            raise _unreadable(word, [])
        yield Token(rank.rank, suit.suit, word)


def _picture_card(word: str) -> Token | None:
    """Read one of Unicode's playing-card characters. Its knights and jokers are not cards."""
    if len(word) != 1:
        return None
    match = re.fullmatch(r"playing card (\w+) of (\w+)", unicodedata.name(word, "").lower())
    if match and match[1] in _RANKS:
        return Token(_RANKS[match[1]], _SUITS[match[2]], word)
    return None


def _unreadable(word: str, pieces: list[str]) -> CribbageError:
    numbers = [piece for piece in pieces if piece.isdigit() and piece not in _RANKS]
    if not numbers:
        return CribbageError(f"{quoted(word)} is not a card. {CARD_EXAMPLE}")
    cause = f"{quoted(numbers[0])} is not a rank (use A, 2 to 10, J, Q or K)"
    if not any(piece in _SUITS for piece in pieces):
        cause += ", and no suit is given"
    return CribbageError(f"Cannot read {quoted(word)}: {cause}. {CARD_EXAMPLE}")

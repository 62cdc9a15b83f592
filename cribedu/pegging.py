"""The rules of the play, where cards are laid one at a time. The show is in `scoring`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import comb
from typing import Any, TypeAlias

from cribedu.cards import Card, CardsLike, Rank, Shown, ShownTuple, in_order, parse_ranks_or_cards
from cribedu.display.words import in_words
from cribedu.explanation import SETS
from cribedu.notation import RANK_NAMES, CribbageError, flag
from cribedu.scoring import consecutive

__all__ = ["Play", "PlayKind", "peg"]

LIMIT = 31
POINTS_FOR_COUNT = {15: 2, LIMIT: 2}
POINTS_FOR_GO = 1
Laid: TypeAlias = tuple[Card | Rank, ...]
"""The cards of one count, in the order that they were laid."""


class PlayKind(StrEnum):
    FIFTEEN = "fifteen"
    PAIR = "pair"
    RUN = "run"
    THIRTY_ONE = "thirty-one"
    GO = "go"


@dataclass(frozen=True, slots=True, repr=False)
class PlayCombination:
    """One reason that a card scored as it was laid."""

    kind: PlayKind
    cards: Laid
    points: int
    reason: str

    def __repr__(self) -> str:
        return f"<{self.reason} for {self.points}>"


@dataclass(frozen=True, slots=True, repr=False)
class Play(Shown):
    """A card as it was laid: the count that it made, and what it scored."""

    card: Card | Rank
    count: int
    combinations: tuple[PlayCombination, ...]

    @property
    def points(self) -> int:
        return sum(combination.points for combination in self.combinations)

    @property
    def reason(self) -> str:
        return ", ".join(f"{c.reason} for {c.points}" for c in self.combinations) or "no score"

    def to_dict(self) -> dict[str, Any]:
        """Return the play as plain data for JSON, with cards as codes."""
        return {
            "card": self.card.code,
            "count": self.count,
            "points": self.points,
            "combinations": [
                {"kind": c.kind.value, "cards": [card.code for card in c.cards], "points": c.points}
                for c in self.combinations
            ],
        }

    def __repr__(self) -> str:
        return f"<Play: {self.card} makes {self.count}, {self.reason}>"


class Plays(ShownTuple[Play]):
    """The plays of one count, card by card."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<Plays: {', '.join(f'{play.card} for {play.points}' for play in self)}>"


def peg(cards: CardsLike | Iterable[int], *, last: bool = False) -> Plays:
    """Score one count of the play, card by card. Suits may be left out.

    `last=True` says that the final card ended the count.

    >>> peg("4 6 5")[-1]
    <Play: 5 makes 15, fifteen for 2, a run of three for 3>
    """
    laid = parse_ranks_or_cards(in_order(cards))
    last = flag("last", last)
    if not laid:
        raise CribbageError("No cards were laid. Give them in order, like '4 6 5'.")
    return Plays(lay(laid[:n], last and n == len(laid)) for n in range(1, len(laid) + 1))


def lay(laid: Laid, last: bool) -> Play:
    """Score the final card of the cards laid so far. `last` says that no card can follow it."""
    card, count = laid[-1], count_of(laid)
    if count > LIMIT:
        raise CribbageError(
            f"{card} (card {len(laid)}) cannot be laid: it takes the count from "
            f"{count - card.value} to {count}, and the count may not pass {LIMIT}."
        )
    if sum(other.rank == card.rank for other in laid) > 4:
        raise CribbageError(
            f"{card} (card {len(laid)}) is a fifth {RANK_NAMES[card.rank]}, but a deck has four."
        )
    return Play(card, count, (*_fifteen(laid), *_pairs(laid), *_run(laid), *_end(laid, last)))


def count_of(laid: Sequence[Card | Rank]) -> int:
    return sum(card.value for card in laid)


def _fifteen(laid: Laid) -> Iterator[PlayCombination]:
    """Bringing the count to exactly 15 scores 2."""
    if count_of(laid) == 15:
        yield PlayCombination(PlayKind.FIFTEEN, laid, POINTS_FOR_COUNT[15], "fifteen")


def _pairs(laid: Laid) -> Iterator[PlayCombination]:
    """Cards of one rank, with nothing between them, score 2 for each pair among them."""
    for size in (4, 3, 2):
        if len(laid) >= size and len({card.rank for card in laid[-size:]}) == 1:
            pairs = comb(size, 2)
            yield PlayCombination(PlayKind.PAIR, laid[-size:], 2 * pairs, SETS[pairs])
            return


def _run(laid: Laid) -> Iterator[PlayCombination]:
    """The last three or more cards score their number if they form a run in any order."""
    for size in range(len(laid), 2, -1):
        if consecutive([card.rank for card in laid[-size:]]):
            yield PlayCombination(PlayKind.RUN, laid[-size:], size, f"a run of {in_words(size)}")
            return


def _end(laid: Laid, last: bool) -> Iterator[PlayCombination]:
    """The last card of a count scores 2 if it makes 31, and otherwise 1."""
    if count_of(laid) == LIMIT:
        yield PlayCombination(PlayKind.THIRTY_ONE, laid, POINTS_FOR_COUNT[LIMIT], "thirty-one")
    elif last:
        yield PlayCombination(PlayKind.GO, laid[-1:], POINTS_FOR_GO, "last card (go)")

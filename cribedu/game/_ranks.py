"""The play by ranks alone, made quick for searching. The points still come from `pegging`."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from cribedu.cards import RANKS, Rank
from cribedu.pegging import LIMIT, POINTS_FOR_COUNT, POINTS_FOR_GO, count_of, lay

Ranks: TypeAlias = tuple[int, ...]

_CARDS = {rank: Rank(rank) for rank in RANKS}
_VALUES = {rank: card.value for rank, card in _CARDS.items()}
_LONGEST_RUN = 7


@lru_cache(maxsize=2**15)
def count(pile: Ranks) -> int:
    return count_of([_CARDS[rank] for rank in pile])


def points_for(pile: Ranks, rank: int) -> int:
    """Most cards can score only by their count, and the rules are asked only about the rest."""
    laid = (*pile, rank)
    if _ends_well(laid[-5:]):
        return _by_the_rules(laid)
    return POINTS_FOR_COUNT.get(count(pile) + _VALUES[rank], 0)


def points_for_go(pile: Ranks) -> int:
    """For the last card of a count. One that made 31 has had its points."""
    return POINTS_FOR_GO if count(pile) < LIMIT else 0


@lru_cache(maxsize=2**15)
def _ends_well(last: Ranks) -> bool:
    """In a pair, in a run, or in five cards that could be the end of a longer run."""
    for size in range(2, len(last) + 1):
        if len(set(tail := last[-size:])) < size:
            return size == 2
        if (spread := max(tail) - min(tail)) >= _LONGEST_RUN:
            return False
        if size > 2 and spread == size - 1:
            return True
    return len(last) == 5


@lru_cache(maxsize=2**15)
def _by_the_rules(laid: Ranks) -> int:
    return lay(tuple(_CARDS[rank] for rank in laid), last=False).points


def fitting(pile: Ranks, ranks: Iterable[int]) -> list[int]:
    room = LIMIT - count(pile)
    return [rank for rank in ranks if _VALUES[rank] <= room and pile.count(rank) < 4]

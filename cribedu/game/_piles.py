"""The play by ranks alone, made quick for searching. The points still come from `pegging`."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from cribedu.cards import RANKS, Rank
from cribedu.pegging import LIMIT, POINTS_FOR_COUNT, POINTS_FOR_GO, PlayKind, lay

Ranks: TypeAlias = tuple[int, ...]

_VALUES = {rank: Rank(rank).value for rank in RANKS}


class Pile(NamedTuple):
    """All that matters about the cards of a count. Many orders of play come to the same pile."""

    total: int = 0
    tail: Ranks = ()
    """The last few ranks: those that could still be part of a pair or a run."""

    @classmethod
    def of(cls, ranks: Iterable[int]) -> "Pile":
        pile = cls()
        for rank in ranks:
            _, pile = moves(pile)[rank]
        return pile

    @property
    def go(self) -> int:
        """For the last card of a count. One that made 31 has had its points."""
        return POINTS_FOR_GO if self.total < LIMIT else 0


@lru_cache(maxsize=2**13)
def moves(pile: Pile) -> dict[int, tuple[int, Pile]]:
    """For each rank that fits, its points and the pile that it makes.

    They are in a sensible player's order: most points, then least for the next card, then highest.
    """
    found = []
    for rank, points in _points(pile).items():
        after = Pile(pile.total + _VALUES[rank], _live((*pile.tail, rank)))
        found.append((points, -_on_offer(after), rank, after))
    return {rank: (points, after) for points, _, rank, after in sorted(found, reverse=True)}


def _points(pile: Pile) -> dict[int, int]:
    matching = _pairs_and_runs(pile.tail)
    return {
        rank: POINTS_FOR_COUNT.get(pile.total + value, 0) + matching.get(rank, 0)
        for rank, value in _VALUES.items()
        if pile.total + value <= LIMIT and pile.tail.count(rank) < 4
    }


@lru_cache(maxsize=2**14)
def _on_offer(pile: Pile) -> int:
    return sum(_points(pile).values())


@lru_cache(maxsize=2**13)
def _pairs_and_runs(tail: Ranks) -> dict[int, int]:
    """Only a rank that is among these, or next to them, could make either."""
    near = range(min(tail, default=0) - 1, max(tail, default=-1) + 2)
    room = LIMIT - sum(_VALUES[rank] for rank in tail)
    return {
        rank: sum(
            found.points
            for found in lay(tuple(map(Rank, (*tail, rank))), last=False).combinations
            if found.kind in (PlayKind.PAIR, PlayKind.RUN)
        )
        for rank in RANKS
        if rank in near and _VALUES[rank] <= room and tail.count(rank) < 4
    }


@lru_cache(maxsize=2**14)
def _live(ranks: Ranks) -> Ranks:
    """Drop cards from the front, until the rest are alike or could be part of one run."""
    whole_run = sum(_VALUES[rank] for rank in range(min(ranks), max(ranks) + 1))
    if len(set(ranks)) == 1 or (len(set(ranks)) == len(ranks) and whole_run <= LIMIT):
        return ranks
    return _live(ranks[1:])

"""The whole space of hands as one weighted table."""

from collections.abc import Iterator
from typing import NamedTuple

from cribedu.cards import RANKS, Rank, ShownTuple
from cribedu.errors import flag
from cribedu.notation.words import plural
from cribedu.odds.conditions import Conditions
from cribedu.odds.counting import all_patterns, count_by_pattern
from cribedu.scoring import rank_points


class PatternRow(NamedTuple):
    """The `ways` cases that share their ranks and all of their points."""

    hand_ranks: tuple[int, ...]
    starter_rank: int
    fifteens: int
    pairs: int
    runs: int
    flush: int
    nobs: int
    total: int
    ways: int


class Patterns(ShownTuple[PatternRow]):
    __slots__ = ()

    def __repr__(self) -> str:
        cases = plural(sum(row.ways for row in self), "case")
        return f"<{plural(len(self), 'row')} standing for {cases}>"


def patterns(*, crib: bool = False) -> Patterns:
    """Rows for `pandas.DataFrame`. Weight every sum or mean by the column `ways`.

    >>> sum(row.ways for row in patterns())
    12994800
    """
    crib = flag("crib", crib)
    return Patterns(sorted(row for rank in RANKS for row in _rows(rank, crib)))


def _rows(starter_rank: int, crib: bool) -> Iterator[PatternRow]:
    for suit_points, counted in count_by_pattern(
        Conditions(crib, starter=Rank(starter_rank))
    ).items():
        for key, ways in counted.items():
            ranks = all_patterns()[key]
            place = ranks.index(starter_rank)
            points = (*rank_points(ranks), *suit_points)
            hand_ranks = ranks[:place] + ranks[place + 1 :]
            yield PatternRow(hand_ranks, starter_rank, *points, sum(points), ways)

"""Every hand, grouped by its pattern of ranks, and real hands that make a given score."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

from cribedu.cards import Card, Cards, Rank, ShownTuple
from cribedu.display.words import plural
from cribedu.notation import RANKS, flag, whole_number
from cribedu.odds.conditions import Conditions, read_conditions
from cribedu.odds.counting import all_patterns, count_by_pattern, pattern_points
from cribedu.odds.quick_score import rank_points, score
from cribedu.scoring import PARTS, flush, nobs


class PatternRow(NamedTuple):
    """A row that stands for `ways` cases, which share their ranks and all of their points."""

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
    """List every hand as rows for `pandas.DataFrame`. Weight every sum or mean by `ways`.

    >>> sum(row.ways for row in patterns())
    12994800
    """
    crib = flag("crib", crib)
    return Patterns(sorted(row for rank in RANKS for row in _rows(rank, crib)))


def _rows(starter_rank: int, crib: bool) -> Iterator[PatternRow]:
    for suit_points, ways_by_pattern in count_by_pattern(
        Conditions(crib, starter=Rank(starter_rank))
    ).items():
        for key, ways in ways_by_pattern.items():
            ranks = all_patterns()[key]
            place = ranks.index(starter_rank)
            points = (*rank_points(ranks), *suit_points)
            hand_ranks = ranks[:place] + ranks[place + 1 :]
            yield PatternRow(hand_ranks, starter_rank, *points, sum(points), ways)


# Real hands that make a given score.


def find_hands(total: int, *, crib: bool = False) -> Iterator[tuple[Cards, Card]]:
    """Yield each (hand, starter) that scores `total`, once, as it is asked for.

    >>> hand, starter = next(find_hands(29))
    >>> print(hand, "|", starter)
    5♦ 5♥ 5♠ J♣ | 5♣
    >>> list(find_hands(19))
    []
    """
    total = whole_number("The total", total)
    conditions = read_conditions(crib, (), None, (), None)
    return chain.from_iterable(
        _cases(conditions, key, total) for key in _patterns(conditions, total)
    )


def examples(conditions: Conditions, total: int, limit: int) -> list[tuple[Cards, Card]]:
    """Pick a few cases that make `total`, from patterns that are as far apart as they can be."""
    keys = _patterns(conditions, total)
    chosen = keys if len(keys) <= limit else [keys[i * len(keys) // limit] for i in range(limit)]
    sources = [_cases(conditions, key, total) for key in chosen]
    taking_turns = (next(source, None) for _ in range(limit) for source in sources)
    return [case for case in taking_turns if case][:limit]


def part_points(hand: Sequence[Card], starter: Card, crib: bool, part: str | None) -> int:
    """Give the points for one part of a count, or for the whole count if `part` is None."""
    if part is None:
        return score(hand, starter, crib=crib)
    if part == "flush":
        return sum(combination.points for combination in flush(hand, starter, crib))
    if part == "nobs":
        return sum(combination.points for combination in nobs(hand, starter))
    return rank_points([card.rank for card in (*hand, starter)])[list(PARTS).index(part)]


def _patterns(conditions: Conditions, total: int) -> list[int]:
    """List only the patterns that have a case with this total, so that no search is wasted."""
    points = pattern_points(conditions.part)
    making_the_total = {
        key
        for suit_points, counted in count_by_pattern(conditions).items()
        for key in counted
        if points[key] + suit_points.of(conditions.part) == total
    }
    return [key for key in all_patterns() if key in making_the_total]


def _cases(conditions: Conditions, key: int, total: int) -> Iterator[tuple[Cards, Card]]:
    missing = Counter(all_patterns()[key]) - Counter(c.rank for c in conditions.holding)
    unseen = conditions.unseen()
    for starter in conditions.starters():
        if starter.rank not in missing:
            continue
        choices = [
            combinations([c for c in unseen if c.rank == rank and c != starter], copies)
            for rank, copies in (missing - Counter([starter.rank])).items()
        ]
        for drawn in product(*choices):
            hand = Cards(chain(conditions.holding, *drawn))
            if part_points(hand, starter, conditions.crib, conditions.part) == total:
                yield hand, starter

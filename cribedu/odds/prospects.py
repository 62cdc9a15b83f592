"""Quick chances for the hand and the crib, against a skilled opponent. They serve the game."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from cribedu.cards import Card, Cards
from cribedu.odds._skilled import Skilled
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import count_scores
from cribedu.scoring import score
from cribedu.seats import Seat


class Prospect(NamedTuple):
    """One way to split six cards."""

    keep: Cards
    toss: Cards
    hand: dict[int, float]
    """The chance of each score."""
    crib: dict[int, float]
    """Its mean is exact. Flush and nobs are spread over it, as the chance of one more point."""
    net: float

    @property
    def hand_mean(self) -> float:
        return _mean(self.hand)

    @property
    def crib_mean(self) -> float:
        return _mean(self.crib)


def prospects(six: Cards, seat: Seat) -> Iterator[Prospect]:
    unseen = Conditions(excluding=six).unseen()
    skilled = Skilled(six, unseen, seat)
    for toss in map(Cards, combinations(sorted(six), 2)):
        keep = Cards(card for card in sorted(six) if card not in toss)
        hand = _shares(Counter(score(keep, starter) for starter in unseen))
        by_ranks, mean = _shares(skilled.crib_by_ranks(toss)), float(skilled.mean(toss))
        crib = _one_more(by_ranks, chance=mean - _mean(by_ranks))
        yield Prospect(
            keep, toss, hand, crib, _mean(hand) + (mean if seat is Seat.DEALER else -mean)
        )


@lru_cache(maxsize=8)
def crib_chances(known: Cards, toss: Cards, starter: Card, seat: Seat) -> dict[int, float]:
    """Once the starter is cut. `known` is all of my cards. With no throw, all four are random."""
    if not toss:
        return _shares(count_scores(Conditions(True, starter=starter, excluding=known)))
    unseen = Conditions(excluding=known).unseen()
    return _shares(Skilled(known, unseen, seat, starters=[starter]).crib(toss, starter))


def _shares(counts: Mapping[int, int]) -> dict[int, float]:
    total = sum(counts.values())
    return {points: ways / total for points, ways in sorted(counts.items()) if ways}


def _mean(chances: Mapping[int, float]) -> float:
    return sum(points * chance for points, chance in chances.items())


def _one_more(chances: Mapping[int, float], chance: float) -> dict[int, float]:
    return {
        points: (1 - chance) * chances.get(points, 0) + chance * chances.get(points - 1, 0)
        for points in range(min(chances), max(chances) + 2)
    }

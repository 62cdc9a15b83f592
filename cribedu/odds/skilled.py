"""Hands as good players keep them, and an opponent who throws as they do. See docs/opponent.md.

Making the best throw from all 20,358,520 deals is too slow to do on use. So the counts are shipped
in `best_throws.json`, which `python -m tests.scripts.best_throws` derives again.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod
from pkgutil import get_data
from typing import NamedTuple

from cribedu.cards import RANK_PRIMES, Card
from cribedu.deal import Seat
from cribedu.notation import JACK, RANK_CODES, RANKS, flag
from cribedu.odds.conditions import Subject
from cribedu.odds.counting import pattern_points
from cribedu.odds.distributions import Distribution, from_counts


class ThrowCounts(NamedTuple):
    """Counts over the deals in which a throw of two given ranks is the best throw."""

    deals: int
    suited: int
    """The number of those deals in which the two thrown cards share a suit."""
    kept: dict[int, int]
    """How many cards of each rank are kept, over all of those deals."""


def kept_hands(*, dealer: bool) -> Distribution:
    """Return the distribution of the kept hand's score, over every six-card deal and every starter.

    The kept hand is that of `discards(deal, dealer=dealer)[0]`. So where throws tie, the throw with
    the lowest cards is made, by rank and then by suit.

    >>> kept_hands(dealer=False).mode
    8
    """
    seat = Seat.of(flag("dealer", dealer))
    label = f"hands kept by {'the dealer' if seat is Seat.DEALER else 'pone'}"
    counts = dict(enumerate(_shipped()[seat]["scores"]))
    return from_counts(counts, Subject(label, exhaustive=True))


@cache
def best_throws(seat: Seat) -> dict[tuple[int, int], ThrowCounts]:
    """Return the counts for each of the 91 throws, by its lower rank and its higher rank."""
    throws = {}
    for low, high in combinations_with_replacement(RANKS, 2):
        deals, suited, *kept = _shipped()[seat][RANK_CODES[low] + RANK_CODES[high]]
        throws[low, high] = ThrowCounts(deals, suited, dict(zip(RANKS, kept, strict=True)))
    return throws


@cache
def _shipped() -> dict[str, dict[str, list[int]]]:
    return dict(json.loads(get_data("cribedu.odds", "best_throws.json") or b""))


# The skilled opponent.

WEIGHT = 10**9
"""The opponent's throws add up to this for each starter, so all starters stay equally likely."""
_FLUSH = 5


class _Habit(NamedTuple):
    """How readily two ranks are thrown."""

    low: int
    high: int
    suited: float
    """The number of deals in which two given cards of these ranks, and one suit, are thrown."""
    unsuited: float
    free: dict[int, float]
    """The chance that a given card of each rank is not among those kept with this throw."""


class _TheirThrow(NamedTuple):
    """The opponent's two cards, as far as they matter to the crib with one starter."""

    ranks: int
    """The two ranks, as a product of primes."""
    nobs: bool
    matching: bool
    """Whether both cards are of the starter's suit."""


@cache
def _habits(seat: Seat) -> list[_Habit]:
    habits = []
    for (low, high), (deals, suited, kept) in best_throws(seat).items():
        if deals:
            unthrown = {rank: 4 - (low, high).count(rank) for rank in RANKS}
            free = {rank: 1 - kept[rank] / deals / unthrown[rank] for rank in RANKS}
            unsuited_pairs = 6 if low == high else 12
            habits.append(_Habit(low, high, suited / 4, (deals - suited) / unsuited_pairs, free))
    return habits


class Skilled:
    """The chances of the opponent's throws with each starter, given the six cards that we hold."""

    def __init__(
        self,
        deal: Sequence[Card],
        unseen: Sequence[Card],
        our_seat: Seat,
        starters: Sequence[Card] = (),
    ) -> None:
        """Any unseen card may be the starter, unless `starters` says which."""
        habits = _habits(our_seat.other)
        # A throw is less likely if we hold the cards that are usually kept with it.
        likely = [(habit, prod(habit.free[card.rank] for card in deal)) for habit in habits]
        suits = {rank: {card.suit for card in unseen if card.rank == rank} for rank in RANKS}
        self._throws = {starter: _weights(likely, suits, starter) for starter in starters or unseen}

        # These sums over every starter are all that `mean` needs, whatever we throw.
        self._by_ranks: Counter[int] = Counter()
        self._matching: Counter[str] = Counter()
        self._nobs = 0
        for starter, throws in self._throws.items():
            for throw, weight in throws.items():
                self._by_ranks[throw.ranks * starter.prime] += weight
                if throw.matching:
                    self._matching[starter.suit] += weight
                if throw.nobs:
                    self._nobs += weight

    def mean(self, toss: Sequence[Card]) -> Fraction:
        """Return the mean score of the crib when we throw these two cards."""
        points, ours = pattern_points(None), toss[0].prime * toss[1].prime
        total = sum(weight * points[ours * ranks] for ranks, weight in self._by_ranks.items())
        total += self._nobs + sum(WEIGHT for starter in self._throws if _has_nobs(toss, starter))
        if toss[0].suit == toss[1].suit:
            total += _FLUSH * self._matching[toss[0].suit]
        return Fraction(total, WEIGHT * len(self._throws))

    def crib_by_ranks(self, toss: Sequence[Card]) -> dict[int, int]:
        """Return the weight of each score of the crib before suits, over every starter."""
        points, ours = pattern_points(None), toss[0].prime * toss[1].prime
        scores: dict[int, int] = defaultdict(int)
        for ranks, weight in self._by_ranks.items():
            scores[points[ours * ranks]] += weight
        return scores

    def crib(self, toss: Sequence[Card], starter: Card) -> Counter[int]:
        """Return the weight of each score of the crib, with our throw and this starter."""
        points, ours = pattern_points(None), toss[0].prime * toss[1].prime * starter.prime
        we_match, our_nobs = toss[0].suit == toss[1].suit == starter.suit, _has_nobs(toss, starter)
        scores: Counter[int] = Counter()
        for throw, weight in self._throws[starter].items():
            flush = _FLUSH if we_match and throw.matching else 0
            nobs = 1 if our_nobs or throw.nobs else 0
            scores[points[ours * throw.ranks] + flush + nobs] += weight
        return scores


def _has_nobs(cards: Sequence[Card], starter: Card) -> bool:
    return any(card.rank == JACK and card.suit == starter.suit for card in cards)


def _weights(
    likely: list[tuple[_Habit, float]], suits: dict[int, set[str]], starter: Card
) -> dict[_TheirThrow, int]:
    """Weight the opponent's throws with whole numbers that add up to WEIGHT.

    `suits` has the unseen suits of each rank.
    """
    left = suits | {starter.rank: suits[starter.rank] - {starter.suit}}
    rough = {}
    for habit, given_our_cards in likely:
        chance = given_our_cards * habit.free[starter.rank]
        for throw, deals in _deals_throwing(habit, left, starter.suit):
            if deals:
                rough[throw] = deals * chance
    scale = WEIGHT / sum(rough.values())
    weights = {throw: int(weight * scale) for throw, weight in rough.items()}
    # What rounding down left over goes where it matters least.
    plain = (throw for throw in weights if not throw.nobs and not throw.matching)
    weights[max(plain, key=weights.__getitem__)] += WEIGHT - sum(weights.values())
    return weights


def _deals_throwing(
    habit: _Habit, left: dict[int, set[str]], starters_suit: str
) -> list[tuple[_TheirThrow, float]]:
    """Sort the pairs of unseen cards with a habit's ranks by what their suits would score."""
    lows, highs = left[habit.low], left[habit.high]
    if habit.low == habit.high:
        pairs, shared_suits = comb(len(lows), 2), set()
    else:
        pairs, shared_suits = len(lows) * len(highs), lows & highs
    matching = 1 if starters_suit in shared_suits else 0

    has_nobs = JACK in (habit.low, habit.high) and starters_suit in left[JACK]
    beside_the_jack = highs if habit.low == JACK else lows
    unsuited_nobs = len(beside_the_jack - {starters_suit}) if has_nobs else 0

    other_suited = len(shared_suits) - matching
    other_unsuited = pairs - len(shared_suits) - unsuited_nobs
    plain, with_nobs, in_suit = _kinds_of_throw(habit.low, habit.high)
    return [
        (plain, other_suited * habit.suited + other_unsuited * habit.unsuited),
        (with_nobs, unsuited_nobs * habit.unsuited),
        (in_suit, matching * habit.suited),
    ]


@cache
def _kinds_of_throw(low: int, high: int) -> tuple[_TheirThrow, _TheirThrow, _TheirThrow]:
    ranks = RANK_PRIMES[low] * RANK_PRIMES[high]
    return (
        _TheirThrow(ranks, nobs=False, matching=False),
        _TheirThrow(ranks, nobs=True, matching=False),
        _TheirThrow(ranks, nobs=JACK in (low, high), matching=True),
    )

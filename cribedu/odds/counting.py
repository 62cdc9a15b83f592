"""Count cases without dealing them.

A case is a hand and a starter. Its *pattern* is its five ranks, stored as a product of primes. The
pattern fixes the fifteens, pairs and runs, and the number of cases with a given pattern is a
product of binomial coefficients. Suits matter only in the few cases with a flush or nobs. Each sort
of those cases is a smaller deal of the same kind, so it is counted in the same way and moved out of
the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb, prod
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from cribedu.cards import RANK_PRIMES, Card
from cribedu.notation import JACK, RANKS, SUITS
from cribedu.odds.conditions import Conditions
from cribedu.odds.quick_score import rank_points
from cribedu.scoring import PARTS

Ways: TypeAlias = Counter[int]
"""The number of cases that have each label."""
Ranks: TypeAlias = tuple[int, ...]


class SuitPoints(NamedTuple):
    flush: int
    nobs: int

    def of(self, part: str | None) -> int:
        """Return the points for suits that count towards this part, or towards the whole score."""
        return {None: self.flush + self.nobs, "flush": self.flush, "nobs": self.nobs}.get(part, 0)


class _Supply(NamedTuple):
    """A way to make cases: fill `held` up to `size` from `pool`, and cut one of `starters`.

    The starters are either all in the pool or all outside it.
    """

    held: Sequence[Card]
    pool: Sequence[Card]
    starters: Sequence[Card]
    size: int


@cache
def all_patterns(cards: int = 5) -> dict[int, tuple[int, ...]]:
    """Map each pattern to its ranks. Five cards have 6,175 patterns."""
    keys = map(prod, combinations_with_replacement(RANK_PRIMES.values(), cards))
    patterns = zip(keys, combinations_with_replacement(RANKS, cards), strict=True)
    # The ranks are in order, so any five of a kind would include the middle card.
    return {key: ranks for key, ranks in patterns if ranks.count(ranks[cards // 2]) < 5}


@cache
def pattern_points(part: str | None) -> dict[int, int]:
    """Map each pattern to its points before suits, in all or for one part of the count."""
    patterns = all_patterns()
    if part in SuitPoints._fields:
        return dict.fromkeys(patterns, 0)
    pick = sum if part is None else itemgetter(list(PARTS).index(part))
    return dict(zip(patterns, map(pick, map(rank_points, patterns.values())), strict=True))


def count_by_pattern(conditions: Conditions) -> dict[SuitPoints, Ways]:
    keys = all_patterns(conditions.size + 1)
    return count_cases(conditions, dict(zip(keys, keys, strict=True)))


def count_cases(conditions: Conditions, label: Mapping[int, int]) -> dict[SuitPoints, Ways]:
    """Count the cases by their suit points, and then by the label of their pattern."""
    size = conditions.size
    everything = _Supply(conditions.holding, conditions.unseen(), conditions.starters(), size)
    nobs, hand_flushes, flushes_with_starter, flushes_with_nobs = [], [], [], []
    for suit in SUITS:
        matching = everything._replace(starters=_of_suit(everything.starters, suit))
        nobs += _with_jack(matching, suit)
        if all(card.suit == suit for card in conditions.holding):
            all_of_the_suit = matching._replace(pool=_of_suit(everything.pool, suit))
            flushes_with_starter.append(all_of_the_suit)
            flushes_with_nobs += _with_jack(all_of_the_suit, suit)
            if not conditions.crib:
                others = [card for card in everything.starters if card.suit != suit]
                hand_flushes.append(all_of_the_suit._replace(starters=others))
    with_both = _ways(flushes_with_nobs, label)
    special = {
        SuitPoints(0, 1): _ways(nobs, label) - with_both,
        SuitPoints(size, 0): _ways(hand_flushes, label),
        SuitPoints(size + 1, 0): _ways(flushes_with_starter, label) - with_both,
        SuitPoints(size + 1, 1): with_both,
    }
    plain = _ways([everything], label)
    for counted in special.values():
        for key, ways in counted.items():
            plain[key] -= ways
    return {SuitPoints(0, 0): +plain, **special}


def _of_suit(cards: Iterable[Card], suit: str) -> list[Card]:
    return [card for card in cards if card.suit == suit]


def _with_jack(supply: _Supply, suit: str) -> list[_Supply]:
    """Narrow a supply to the hands that hold this suit's jack. The list is empty if none can."""
    if any(card.rank == JACK and card.suit == suit for card in supply.held):
        return [supply]
    pool = [card for card in supply.pool if card.rank != JACK or card.suit != suit]
    if len(supply.held) == supply.size or len(pool) == len(supply.pool):
        return []
    starters = [card for card in supply.starters if card.rank != JACK]
    return [_Supply([*supply.held, Card(JACK, suit)], pool, starters, supply.size)]


def _ways(supplies: Sequence[_Supply], label: Mapping[int, int]) -> Ways:
    """Count the cases that these supplies make, by the label of each case's pattern."""
    by_label: dict[int, int] = defaultdict(int)
    for draws, prime, times in _batches(supplies):
        for key, ways in draws:
            by_label[label[key * prime]] += ways * times
    return Counter(by_label)


def _batches(supplies: Sequence[_Supply]) -> Iterator[tuple[list[tuple[int, int]], int, int]]:
    """Yield the draws from a pool, the product of the other cards' primes, and a multiplier."""
    size = supplies[0].size if supplies else 0
    # Supplies that differ only in suit look the same by rank, so they are counted together.
    any_starter: dict[tuple[Ranks, Ranks], int] = defaultdict(int)
    some_starters: dict[tuple[Ranks, Ranks, bool], list[int]] = defaultdict(list)
    for held, pool, starters, _ in supplies:
        if starters and starters == pool:
            any_starter[_ranks(held), _ranks(pool)] += 1
        elif starters:
            in_pool = starters[0].bit in [card.bit for card in pool]
            some_starters[_ranks(held), _ranks(pool), in_pool] += _ranks(starters)

    for (held_ranks, pool_ranks), times in any_starter.items():
        # Draw the starter with the rest: any one of the cards drawn may be it.
        drawn = size + 1 - len(held_ranks)
        yield draws_from(pool_ranks, drawn), _product(held_ranks), times * drawn
    for (held_ranks, pool_ranks, in_pool), ranks in some_starters.items():
        draws, key = draws_from(pool_ranks, size - len(held_ranks)), _product(held_ranks)
        for rank in set(ranks):
            prime = RANK_PRIMES[rank]
            sparing = _sparing_one(draws, prime, pool_ranks.count(rank)) if in_pool else draws
            yield sparing, key * prime, ranks.count(rank)


def _ranks(cards: Iterable[Card]) -> Ranks:
    return tuple(sorted([card.rank for card in cards]))


def _product(ranks: Ranks) -> int:
    return prod([RANK_PRIMES[rank] for rank in ranks])


@lru_cache(maxsize=8)  # Each starter, and each throw from one deal, draws on the same pools.
def draws_from(pool: Ranks, number: int) -> list[tuple[int, int]]:
    """List each choice of `number` ranks from the pool, as its product of primes and its ways."""
    by_size: list[list[tuple[int, int]]] = [[(1, 1)], *([] for _ in range(number))]
    for rank in set(pool) if number else ():
        supply = pool.count(rank)
        for size in range(number, 0, -1):  # Largest first, so that no rank is drawn on twice.
            for copies in range(1, min(size, supply) + 1):
                factor, choices = RANK_PRIMES[rank] ** copies, comb(supply, copies)
                by_size[size] += [
                    (key * factor, ways * choices) for key, ways in by_size[size - copies]
                ]
    return by_size[number]


def _sparing_one(draws: list[tuple[int, int]], prime: int, supply: int) -> list[tuple[int, int]]:
    """Keep only the ways to draw that leave one given card of this prime's rank in the pool."""
    sparing = [draw for draw in draws if draw[0] % prime]
    for key, ways in [draw for draw in draws if not draw[0] % prime]:
        left, rest = supply, key
        while not rest % prime:
            left, rest = left - 1, rest // prime
        if left:
            sparing.append((key, ways * left // supply))
    return sparing


def mean_score(held: Sequence[Card], unseen: Sequence[Card], crib: bool) -> Fraction:
    """Find the mean score of some known cards by linearity, without counting out each score.

    The mean is over every way to fill `held` up to four from `unseen`, and then to cut the starter.
    """
    fill, points, key = 4 - len(held), pattern_points(None), prod(card.prime for card in held)
    # The starter is drawn with the rest: any one of the cards drawn may be it.
    draws = draws_from(tuple(sorted(card.rank for card in unseen)), fill + 1)
    total = (fill + 1) * sum(ways * points[key * drawn] for drawn, ways in draws)
    left = Counter(card.suit for card in unseen)
    for suit in SUITS:
        if all(card.suit == suit for card in held):
            total += 5 * (fill + 1) * comb(left[suit], fill + 1)
            total += 0 if crib else 4 * comb(left[suit], fill) * (len(unseen) - left[suit])
    for jack in (card for card in held if card.rank == JACK):
        total += left[jack.suit] * comb(len(unseen) - 1, fill)
    for jack in (card for card in unseen if card.rank == JACK and fill):
        total += (left[jack.suit] - 1) * comb(len(unseen) - 2, fill - 1)
    return Fraction(total, (fill + 1) * comb(len(unseen), fill + 1))

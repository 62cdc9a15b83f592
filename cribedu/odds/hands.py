"""The sample spaces of cards: `hands`, with its house rules, and `deals`.

Both group the cases that an outcome cannot tell apart, which is what makes them quick. After them
come `patterns`, which is every hand as a table, and `find_hands`, which gives real cards.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, combinations, product
from math import comb
from operator import attrgetter
from typing import Any, NamedTuple

from cribedu import scoring
from cribedu.cards import DECK, Card, Cards, CardsLike, Rank, ShownTuple, parse_cards
from cribedu.display.progress_bar import progress_bar
from cribedu.display.words import listed, plural
from cribedu.notation import ACE, KING, CribbageError, flag, read_choice, whole_number
from cribedu.odds.conditions import Conditions, read_conditions
from cribedu.odds.counting import Ranks, SuitPoints, all_patterns, count_by_pattern, pattern_points
from cribedu.odds.functions import values_of
from cribedu.odds.quick_score import rank_points, score
from cribedu.odds.spaces import MOST_OUTCOMES, SampleSpace
from cribedu.scoring import PARTS, flush, nobs

_SIZES = range(3, 6)
_CLUBS = {card.rank: card for card in DECK if card.suit == "C"}
_LABELS: dict[str, Callable[[Card], Any]] = {
    "rank": attrgetter("rank"),
    "value": attrgetter("value"),
    "suit": attrgetter("suit"),
    "card": lambda card: card,
}


class _Pattern(NamedTuple):
    """What is fixed by the ranks of a hand and its starter, taken together."""

    ranks: Ranks
    values: Ranks
    fifteens: int
    pairs: int
    runs: int
    points: int


# Its fields are properties over shared parts, since some 45,000 outcomes are made at a time.
@dataclass(unsafe_hash=True, repr=False)
class HandOutcome:
    """A hand and its starter. It stands for all of the cases that have its ranks and its points."""

    # Python 3.14, which the site runs, cannot make these from slots=True beside such properties.
    __slots__ = ("_pattern", "_starter_rank", "_suits")

    _pattern: _Pattern
    _starter_rank: int
    _suits: SuitPoints

    _fields = ("hand_ranks", "starter_rank", "ranks", "values", *PARTS, "total")

    starter_rank = property(attrgetter("_starter_rank"), doc="From 1 for an ace to 13 for a king.")
    ranks = property(attrgetter("_pattern.ranks"), doc="Every rank in order, with the starter's.")
    values = property(attrgetter("_pattern.values"), doc="The same, with picture cards as 10.")
    fifteens = property(attrgetter("_pattern.fifteens"), doc="The points for fifteens.")
    pairs = property(attrgetter("_pattern.pairs"), doc="The points for pairs.")
    runs = property(attrgetter("_pattern.runs"), doc="The points for runs.")
    flush = property(attrgetter("_suits.flush"), doc="The points for a flush.")
    nobs = property(attrgetter("_suits.nobs"), doc="The point for nobs.")

    @property
    def hand_ranks(self) -> Ranks:
        """The ranks of the cards held, in order, without the starter."""
        ranks = self._pattern.ranks
        place = ranks.index(self._starter_rank)
        return ranks[:place] + ranks[place + 1 :]

    @property
    def total(self) -> int:
        return self._pattern.points + self._suits.flush + self._suits.nobs

    def __repr__(self) -> str:
        shown = ("hand_ranks", "starter_rank", *PARTS, "total")
        return f"<{', '.join(f'{name}={getattr(self, name)}' for name in shown)}>"


class _HouseRules(NamedTuple):
    target: int = 15
    ace_high: bool = False


def hands(
    *,
    crib: bool = False,
    holding: CardsLike = (),
    starter: CardsLike | int | None = None,
    excluding: CardsLike = (),
    size: int = 4,
    target: int = 15,
    ace_high: bool = False,
) -> SampleSpace:
    """Make the sample space of every hand with a starter. Each outcome is a `HandOutcome`.

    The first four arguments are those of `distribution`. The rest are house rules: the number of
    cards held, the sum that scores 2, and whether Q-K-A is a run in place of A-2-3.

    >>> hands().given(lambda h: h.pairs).probability(lambda h: h.runs)
    Fraction(3343, 26689)
    """
    if whole_number("size", size) not in _SIZES:
        raise CribbageError(f"size is the number of cards held: 3, 4 or 5, not {size}.")
    if whole_number("target", target) < 1:
        raise CribbageError(f"target is the sum that scores 2, like 15, not {target}.")
    conditions = read_conditions(crib, holding, starter, excluding, None, int(size))
    return _hands(conditions, _HouseRules(int(target), flag("ace_high", ace_high)))


@lru_cache(maxsize=4)
def _hands(conditions: Conditions, rules: _HouseRules) -> SampleSpace:
    patterns = _ScoredPatterns(conditions.size + 1, rules)
    outcomes: list[HandOutcome] = []
    ways: list[int] = []
    for rank in sorted({card.rank for card in conditions.starters()}):
        with_this_rank = replace(conditions, starter=conditions.starter or Rank(rank))
        for suits, ways_by_pattern in count_by_pattern(with_this_rank).items():
            outcomes += [HandOutcome(patterns[key], rank, suits) for key in ways_by_pattern]
            ways += ways_by_pattern.values()
    return SampleSpace(outcomes, ways, _caption(conditions, rules))


class _ScoredPatterns(dict[int, _Pattern]):
    """Each pattern by its product of primes. A pattern is scored when it is first asked for."""

    def __init__(self, cards: int, rules: _HouseRules) -> None:
        self._ranks, self._rules = all_patterns(cards), rules
        self._has_a_quick_route = cards <= 5 and rules == _HouseRules()
        self._fifteens = cache(self._count_fifteens)

    def __missing__(self, key: int) -> _Pattern:
        ranks = self._ranks[key]
        values = tuple([rank if rank < 10 else 10 for rank in ranks])
        if self._has_a_quick_route:
            points = rank_points(ranks)
        else:
            points = self._fifteens(values), self._pairs(ranks), self._runs(ranks)
        self[key] = pattern = _Pattern(ranks, values, *points, sum(points))
        return pattern

    # House rules are scored by the readable rules. Suits do not matter here, so any suit will do.

    def _count_fifteens(self, values: Ranks) -> int:
        return _points(scoring.fifteens(_clubs(values), self._rules.target))

    def _pairs(self, ranks: Ranks) -> int:
        return _points(scoring.pairs(_clubs(ranks)))

    def _runs(self, ranks: Ranks) -> int:
        if self._rules.ace_high:  # Moving every other rank down one puts the ace above the king.
            ranks = tuple([KING if rank == ACE else rank - 1 for rank in ranks])
        # The rule is quicker if it is given only the cards that lie where a run could be.
        starts = [rank for rank in ranks if rank + 1 in ranks and rank + 2 in ranks]
        if not starts:
            return 0
        return _points(
            scoring.runs(_clubs(r for r in ranks if min(starts) <= r <= max(starts) + 2))
        )


def _clubs(ranks: Iterable[int]) -> list[Card]:
    return [_CLUBS[rank] for rank in ranks]


def _points(combinations: Iterable[scoring.Combination]) -> int:
    return sum(combination.points for combination in combinations)


def _caption(conditions: Conditions, rules: _HouseRules) -> str:
    changes = [f"{conditions.size} cards held"] if conditions.size != 4 else []
    changes += [f"{rules.target} in place of 15"] if rules.target != 15 else []
    changes += ["the ace high"] if rules.ace_high else []
    return conditions.caption() + (f", with {listed(changes)}" if changes else "")


def deals(
    *sizes: int, by: str | Callable[[Card], Any] = "rank", excluding: CardsLike = ()
) -> SampleSpace:
    """Make the sample space of cards dealt from the deck, in one packet or in several.

    An outcome is a sorted tuple with a label for each card, or a tuple of those for several
    packets. `by` is the label: "rank", "value", "suit", "card", or a function of a `Card`.

    >>> deals(6).probability(lambda ranks: ranks.count(5) >= 2)
    Fraction(3292, 54145)
    >>> deals(1, 1, by="suit").probability(lambda packets: packets[0] == packets[1])
    Fraction(4, 17)
    """
    gone = parse_cards(excluding)
    deck = [card for card in DECK if card not in gone]
    packets = [whole_number("The number of cards", size) for size in sizes]
    if not packets or min(packets) < 1 or sum(packets) > len(deck):
        raise CribbageError(
            f"Say how many cards to deal, from 1 to the {len(deck)} in the deck, like deals(6). "
            "For two packets, write deals(4, 1)."
        )
    label = by if callable(by) else _LABELS[read_choice("by", by, _LABELS)]
    try:
        supply = dict(sorted(Counter(values_of(label, deck)).items()))
    except TypeError as error:
        raise CribbageError(f"The labels must be numbers or words of one kind: {error}.") from error
    _refuse_too_many_outcomes(list(supply.values()), packets)
    dealt = _packets(supply, packets[0]) if len(packets) == 1 else _in_turn(supply, packets)
    what = f"deals of {listed(packets, 'and then')} {'card' if packets[-1] == 1 else 'cards'}"
    without = f", without {gone if len(gone) <= 6 else plural(len(gone), 'card')}" if gone else ""
    return SampleSpace([outcome for outcome, _ in dealt], [n for _, n in dealt], what + without)


def _packets(supply: Mapping[Any, int], size: int) -> list[tuple[tuple[Any, ...], int]]:
    """List each sorted packet of labels that the supply can make, with its number of ways."""
    by_size: list[list[tuple[tuple[Any, ...], int]]] = [[((), 1)], *([] for _ in range(size))]
    still_to_come = sum(supply.values())
    for label, copies_left in supply.items():
        still_to_come -= copies_left
        # Longest first, so that no label is drawn on twice. A packet that could never be finished
        # is not begun.
        for length in range(size, max(size - still_to_come, 1) - 1, -1):
            for copies in range(1, min(length, copies_left) + 1):
                labels, choices = (label,) * copies, comb(copies_left, copies)
                shorter = by_size[length - copies]
                by_size[length] += [(begun + labels, ways * choices) for begun, ways in shorter]
    return by_size[size]


def _in_turn(supply: Mapping[Any, int], sizes: Sequence[int]) -> list[tuple[tuple[Any, ...], int]]:
    """Deal the first packet, and then deal the other packets from what it leaves."""
    firsts = _packets(supply, sizes[0])
    if len(sizes) == 1:
        return [((packet,), ways) for packet, ways in firsts]
    dealt = []
    with progress_bar("dealing", len(firsts), "packets") as advance:
        for first, ways in firsts:
            left = {label: copies - first.count(label) for label, copies in supply.items()}
            dealt += [((first, *rest), ways * more) for rest, more in _in_turn(left, sizes[1:])]
            advance()
    return dealt


def _refuse_too_many_outcomes(copies: Sequence[int], sizes: Sequence[int]) -> None:
    """Count the outcomes before making them. Only the numbers of copies that are left matter."""
    supplies = Counter([tuple(sorted(copies))])
    for place, size in enumerate(sizes, 1):
        outcomes = sum(times * _number_of_packets(left, size) for left, times in supplies.items())
        if outcomes > MOST_OUTCOMES:
            raise CribbageError(
                f"That has over {MOST_OUTCOMES:,} different outcomes, which is too many to list. "
                "Label the cards by only what your question needs, and there will be far fewer, "
                "like deals(6, 6, by=lambda card: card.rank == 5). If it needs more than that, "
                "estimate the answer from many random deals, like random.sample(DECK, 12)."
            )
        if place < len(sizes):
            before, supplies = supplies, Counter()
            for left, times in before.items():
                for packet, _ in _packets(dict(enumerate(left)), size):
                    after = sorted(n - packet.count(label) for label, n in enumerate(left))
                    supplies[tuple(after)] += times


def _number_of_packets(copies: Iterable[int], size: int) -> int:
    by_size = [1] + [0] * size
    for most in copies:
        by_size = [sum(by_size[max(n - most, 0) : n + 1]) for n in range(size + 1)]
    return by_size[size]


# Every hand as the rows of a table.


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


_row_fields = attrgetter(*PatternRow._fields[:-1])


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
    rows = (
        PatternRow._make((*_row_fields(outcome), ways))
        for outcome, ways in hands(crib=crib).items()
    )
    return Patterns(sorted(rows))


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
    """Return the points for one part of a count, or for the whole count if `part` is None."""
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

"""Scoring by arithmetic, for when only the number is wanted.

Fifteens, pairs and runs depend on the five ranks alone, and there are only 6,175 patterns
of ranks. So each pattern is worked out once, when it is first met.
"""

from collections.abc import Sequence

from cribedu.cards import JACK, SUITS, Card, Cards
from cribedu.errors import _flag
from cribedu.notation import CardsLike, parse_show
from cribedu.scoring import PARTS, flush, nobs

_SEQUENCES = frozenset({tuple, list, Cards})
_JACK_BITS = {suit: Card(JACK, suit)._bit for suit in SUITS}
_points_by_pattern: dict[int, int] = {}


def score(hand: CardsLike, starter: CardsLike | None = None, *, crib: bool = False) -> int:
    """The points for four cards and a starter, counted as a hand or as a crib.

    >>> score("5C 5D 5H JS", "5S")
    29
    >>> score("AH 2H 6H 9H | KC"), score("AH 2H 6H 9H | KC", crib=True)
    (6, 2)
    """
    # One function body, because a call costs as much as the rest. Anything but five
    # distinct Cards goes round by the parser, which converts it or says what is wrong.
    if type(starter) is not Card or type(hand) not in _SEQUENCES:
        return score(*parse_show(hand, starter), crib=crib)
    a: Card
    b: Card
    c: Card
    d: Card
    try:
        a, b, c, d = hand  # type: ignore[misc, str-unpack, assignment]
        held = a._bit | b._bit | c._bit | d._bit
    except (ValueError, AttributeError):
        held = 0
    if (held | starter._bit).bit_count() != 5:
        return score(*parse_show(hand, starter), crib=crib)
    if crib is not False and crib is not True:
        crib = _flag("crib", crib)

    pattern = a._prime * b._prime * c._prime * d._prime * starter._prime
    points = _points_by_pattern.get(pattern)
    if points is None:
        ranks = (a.rank, b.rank, c.rank, d.rank, starter.rank)
        points = _points_by_pattern[pattern] = sum(rank_points(ranks))
    if a.suit == b.suit == c.suit == d.suit:
        points += 5 if a.suit == starter.suit else 0 if crib else 4
    return points + 1 if held & _JACK_BITS[starter.suit] else points


def part_points(hand: Sequence[Card], starter: Card, crib: bool, part: str | None) -> int:
    """The points for one part of a count, or for all of it."""
    if part is None:
        return score(hand, starter, crib=crib)
    if part == "flush":
        return sum(found.points for found in flush(hand, starter, crib))
    if part == "nobs":
        return sum(found.points for found in nobs(hand, starter))
    return rank_points([card.rank for card in (*hand, starter)])[list(PARTS).index(part)]


def rank_points(ranks: Sequence[int]) -> tuple[int, int, int]:
    """The points for fifteens, pairs and runs among five ranks."""
    sums = 1  # Digit n, in base 16, counts the subsets whose values add up to n.
    present = 0  # Bit n is set when rank n is present.
    matches = 0
    for rank in ranks:
        sums += sums << (4 * rank if rank < 10 else 40)
        present |= 1 << rank
        matches += ranks.count(rank) - 1  # A pair is met from both ends: its 2 points.
    return 2 * (sums >> 60 & 15), matches, _run_points(ranks, present)


def _run_points(ranks: Sequence[int], present: int) -> int:
    """A run's length, times the ways to pick one card of each of its ranks."""
    starts = present & present >> 1 & present >> 2
    if not starts:
        return 0
    # Five cards hold one stretch at most, and a stretch of n ranks has n - 2 starts.
    length = starts.bit_count() + 2
    top = starts.bit_length() + 1
    points = length
    for rank in range(top - length + 1, top + 1):
        points *= ranks.count(rank)
    return points

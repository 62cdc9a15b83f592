"""`score`, the quick route to a hand's total. The tests hold it to the rules in `scoring`.

Fifteens, pairs and runs depend on the five ranks alone. So the points for each of the 6,175
patterns of ranks are worked out by arithmetic when the pattern is first met, and then remembered.
"""

from collections.abc import Sequence

from cribedu.cards import Card, Cards, CardsLike, parse_show
from cribedu.notation import JACK, SUITS, flag

_SEQUENCES = frozenset({tuple, list, Cards})
_JACK_BITS = {suit: Card(JACK, suit).bit for suit in SUITS}
_points_by_pattern: dict[int, int] = {}


def score(hand: CardsLike, starter: CardsLike | None = None, *, crib: bool = False) -> int:
    """Return the points for four cards and a starter, counted as a hand or as a crib.

    >>> score("5C 5D 5H JS", "5S")
    29
    >>> score("AH 2H 6H 9H | KC"), score("AH 2H 6H 9H | KC", crib=True)
    (6, 2)
    """
    # This is one long function, because a further call would cost as much as all the rest.
    # Any input but five different Cards goes to the parser, which converts it or refuses it.
    if type(starter) is not Card or type(hand) not in _SEQUENCES:
        return score(*parse_show(hand, starter), crib=crib)
    a: Card
    b: Card
    c: Card
    d: Card
    try:
        a, b, c, d = hand  # type: ignore[misc, str-unpack, assignment]
        held = a.bit | b.bit | c.bit | d.bit
    except (ValueError, AttributeError):
        held = 0
    if (held | starter.bit).bit_count() != 5:
        return score(*parse_show(hand, starter), crib=crib)
    if crib is not False and crib is not True:
        crib = flag("crib", crib)

    pattern = a.prime * b.prime * c.prime * d.prime * starter.prime
    points = _points_by_pattern.get(pattern)
    if points is None:
        ranks = (a.rank, b.rank, c.rank, d.rank, starter.rank)
        points = _points_by_pattern[pattern] = sum(rank_points(ranks))
    if a.suit == b.suit == c.suit == d.suit:
        if a.suit == starter.suit:
            points += 5
        elif not crib:
            points += 4
    return points + 1 if held & _JACK_BITS[starter.suit] else points


def rank_points(ranks: Sequence[int]) -> tuple[int, int, int]:
    """Return the points for fifteens, for pairs and for runs among up to five ranks."""
    sums = 1  # Digit n, in base 16, counts the subsets whose values add up to n.
    present = 0  # Bit n is set when rank n is present.
    pair_points = 0
    for rank in ranks:
        sums += sums << (4 * rank if rank < 10 else 40)
        if present & 1 << rank:
            pair_points += ranks.count(rank)  # n of a kind score n, for each one after the first.
        present |= 1 << rank
    starts = present & present >> 1 & present >> 2  # Where three ranks in a row begin.
    fifteens = sums >> 4 * 15 & 0b1111
    return 2 * fifteens, pair_points, _run_points(ranks, starts) if starts else 0


def _run_points(ranks: Sequence[int], starts: int) -> int:
    """Multiply a run's length by the number of ways to pick one card of each of its ranks."""
    # Five cards hold one stretch at most, and a stretch of n ranks has n - 2 starts.
    length = starts.bit_count() + 2
    top = starts.bit_length() + 1
    points = length
    for rank in range(top - length + 1, top + 1):
        points *= ranks.count(rank)
    return points

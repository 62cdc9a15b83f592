"""Hands as they are really kept: the best four of six.

Making the best throw from all 20,358,520 deals is too slow to do on use, so the counts are shipped
in `best_throws.json`. `python -m tests.scripts.best_throws` derives that file again.
"""

import json
from functools import cache
from itertools import combinations_with_replacement
from pkgutil import get_data
from typing import NamedTuple

from cribedu.cards import RANK_CODES, RANKS
from cribedu.errors import flag
from cribedu.odds.distributions import Distribution, from_counts
from cribedu.odds.subject import Subject
from cribedu.seats import Seat


class ThrowCounts(NamedTuple):
    """About the deals in which a throw of two given ranks is the best."""

    deals: int
    suited: int
    """Those in which the two cards share a suit."""
    kept: dict[int, int]
    """How many cards of each rank are kept in them all."""


def kept_hands(*, dealer: bool) -> Distribution:
    """What the hand scores, over every six-card deal and every starter.

    The hand is the one that `discards(deal, dealer=dealer)[0]` keeps. So of throws that tie, the
    one with the lowest cards is made, by rank and then by suit.

    >>> kept_hands(dealer=False).mode
    8
    """
    seat = Seat.of(flag("dealer", dealer))
    label = f"hands kept by {'the dealer' if seat is Seat.DEALER else 'pone'}"
    counts = dict(enumerate(_shipped()[seat]["scores"]))
    return from_counts(counts, Subject(label, exhaustive=True))


@cache
def best_throws(seat: Seat) -> dict[tuple[int, int], ThrowCounts]:
    """For each of the 91 throws, by its lower rank and its higher."""
    throws = {}
    for low, high in combinations_with_replacement(RANKS, 2):
        deals, suited, *kept = _shipped()[seat][RANK_CODES[low] + RANK_CODES[high]]
        throws[low, high] = ThrowCounts(deals, suited, dict(zip(RANKS, kept, strict=True)))
    return throws


@cache
def _shipped() -> dict[str, dict[str, list[int]]]:
    return dict(json.loads(get_data("cribedu.odds", "best_throws.json") or b""))

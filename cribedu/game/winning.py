"""The tables that the game ships with, and the chance of winning from any two scores.

The tables are too slow to work out on use. docs/game.md says how they are derived, and `python -m
tests.scripts.game_tables` derives them again. Each pair of values in this module has mine first,
and then my opponent's.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import combinations_with_replacement
from pkgutil import get_data
from typing import Any, NamedTuple, TypeAlias

from cribedu.deal import GAME, Rules, Seat
from cribedu.game.search import Ranks
from cribedu.notation import RANKS

HANDS = tuple(combinations_with_replacement(RANKS, 4))
"""The 1,820 hands by rank, in the order of the file."""
WIN_SCALE = 100_000


class Pegging(NamedTuple):
    """What a hand pegs on average over a whole play, and what its opponent pegs."""

    mine: float
    theirs: float


@cache
def keenness(seat: Seat) -> dict[Ranks, int]:
    """Say for each hand how readily it is kept: in how many of 1,000 deals that contain it."""
    return dict(zip(HANDS, _shipped()["keenness"][seat], strict=True))


def flush_keenness() -> int:
    """How many times as readily four ranks are kept when they are of one suit."""
    return int(_shipped()["flush"])


@cache
def pegging(seat: Seat) -> dict[Ranks, Pegging]:
    hundredths = zip(HANDS, *_shipped()["pegging"][seat], strict=True)
    return {hand: Pegging(mine / 100, theirs / 100) for hand, mine, theirs in hundredths}


@cache
def dealer_wins() -> list[list[float]]:
    """The dealer's chance, indexed by what the dealer needs and then by what pone needs."""
    rows = [[0.0, *(chance / WIN_SCALE for chance in row)] for row in _shipped()["dealer_wins"]]
    return [[1.0] * len(rows[0]), *rows]


@cache
def _shipped() -> dict[str, Any]:
    return dict(json.loads(get_data("cribedu.game", "tables.json") or b""))


# The chance of winning.

Chances: TypeAlias = Mapping[int, float]
"""The chance of each number of points."""


def win_chance(dealer: int, pone: int, *, target: int = GAME) -> float:
    """Give the dealer's chance of winning from these scores, before the deal, between good players.

    >>> round(win_chance(0, 0), 2)
    0.56
    """
    dealer, pone = Rules.read(target).read_scores((dealer, pone), "dealer and pone")
    return dealer_wins()[target - dealer][target - pone]


def before_a_deal(seat: Seat, needs: tuple[int, int]) -> float:
    """Return my chance of winning when a deal is about to start, with me in this seat."""
    mine, theirs = (max(need, 0) for need in needs)
    return dealer_wins()[mine][theirs] if seat is Seat.DEALER else 1 - dealer_wins()[theirs][mine]


def before_the_show(seat: Seat, needs: tuple[int, int], coming: tuple[Chances, Chances]) -> float:
    """Give my chance of winning with these points still to come in this deal. Pone counts first."""
    if seat is Seat.DEALER:
        return 1 - before_the_show(Seat.PONE, needs[::-1], coming[::-1])
    (i_need, they_need), (mine, theirs) = needs, coming
    still_short = [
        (they_need - points, chance) for points, chance in theirs.items() if points < they_need
    ]
    total = 0.0
    for points, chance in mine.items():
        if points >= i_need:
            total += chance
        else:
            as_dealer = dealer_wins()[i_need - points]  # The next deal is mine.
            total += chance * sum(
                [
                    their_chance * as_dealer[they_still_need]
                    for they_still_need, their_chance in still_short
                ]
            )
    return total


def added(first: Chances, *others: Chances) -> Chances:
    """Return the chances of the sum of some scores, taking the scores as independent."""
    for other in others:
        sums: dict[int, float] = defaultdict(float)
        for points, chance in first.items():
            for more, chance_of_more in other.items():
                sums[points + more] += chance * chance_of_more
        first = sums
    return first

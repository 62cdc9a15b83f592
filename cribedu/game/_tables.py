"""What is too slow to work out on use. `python -m tests.scripts.game_tables` derives it again."""

import json
from functools import cache
from itertools import combinations_with_replacement
from pkgutil import get_data
from typing import Any, NamedTuple

from cribedu.cards import RANKS
from cribedu.game._piles import Ranks
from cribedu.seats import Seat

HANDS = tuple(combinations_with_replacement(RANKS, 4))
"""The 1,820 hands by rank, in the order of the file."""
WIN_SCALE = 100_000


class Pegging(NamedTuple):
    """On average, over a whole play."""

    mine: float
    theirs: float


@cache
def keenness(seat: Seat) -> dict[Ranks, int]:
    """For each hand, in how many of a thousand deals that contain it, it is the one kept."""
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
    """By what the dealer needs, and then by what pone needs. Whoever needs 0 has won."""
    rows = [[0.0, *(chance / WIN_SCALE for chance in row)] for row in _shipped()["dealer_wins"]]
    return [[1.0] * len(rows[0]), *rows]


@cache
def _shipped() -> dict[str, Any]:
    return dict(json.loads(get_data("cribedu.game", "tables.json") or b""))

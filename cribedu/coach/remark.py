"""What the coach makes of one choice. Early in a game it speaks in points, and later in chances."""

from typing import NamedTuple

from cribedu.display.chances import roughly
from cribedu.game.analysis import Choice, near_the_end
from cribedu.game.view import View

_TRIFLE = 0.5
"""A choice that costs fewer points than this is not worth a word."""
_SMALL_CHANCE = 0.02
"""Nor, near the end, is one that costs less of a chance than this."""


class Remark(NamedTuple):
    """Each cost is against the best choice."""

    points: float = 0
    chance: float = 0
    words: str = ""


def weight(view: View, best: Choice, other: Choice) -> float:
    """How much worse the other is. From 1 upward, it is worth a word."""
    if near_the_end(view):
        return (best.win - other.win) / _SMALL_CHANCE
    return (best.points - other.points) / _TRIFLE


def cost(view: View, best: Choice, other: Choice) -> str:
    if near_the_end(view):
        return f"cut your chance of winning from {roughly(best.win)} to {roughly(other.win)}"
    return f"cost about {points(best.points - other.points)}"


def remark(best: Choice, chosen: Choice, words: str) -> Remark:
    return Remark(max(best.points - chosen.points, 0), best.win - chosen.win, words)


def points(mean: float) -> str:
    return f"{mean:.1f} points"

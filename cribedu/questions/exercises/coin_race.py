"""A race that is small enough to solve by hand. A turn scores 2 for heads, and 1 for tails."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from cribedu.questions.exercises._kinds import OneNumber
from cribedu.questions.question import LIKE_A_PERCENTAGE

TOSSES = {"Heads": 2, "Tails": 1}


class Square(NamedTuple):
    """What each player needs."""

    mover: int
    other: int

    def after(self, points: int) -> "Square | None":
        """The turn passes. None if those points win."""
        return Square(self.other, self.mover - points) if points < self.mover else None


@cache
def mover_wins(square: Square) -> Fraction:
    return sum((chance_after(square, points) for points in TOSSES.values()), Fraction()) / 2


def chance_after(square: Square, points: int) -> Fraction:
    """That of the player who has just scored them."""
    following = square.after(points)
    return 1 - mover_wins(following) if following else Fraction(1)


def question(square: Square) -> OneNumber:
    following = [square.after(points) for points in TOSSES.values()]
    as_read = sum((mover_wins(each) if each else 1 for each in following), Fraction()) / 2
    slips = {
        100 * mover_wins(square): LIKE_A_PERCENTAGE,
        2 * mover_wins(square): "Each toss has a chance of 1/2, so halve that.",
        as_read: "A lit square gives the chance of the other player, who is next. Take it from 1.",
    }
    hint = "Find your chance after heads, and after tails. Then take the mean of the two."
    return OneNumber(lambda: mover_wins(square), hint, slips)

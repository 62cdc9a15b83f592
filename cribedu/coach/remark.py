"""What the coach makes of one choice."""

from fractions import Fraction
from typing import NamedTuple

TRIFLE = 0.5
"""A choice that costs fewer points than this is not worth a word."""


class Remark(NamedTuple):
    cost: float
    """In points on average, against the best choice."""
    words: str = ""


def points(mean: float | Fraction) -> str:
    return f"{float(mean):.1f} points"

"""Figures fit for a slide.

Each function takes data and an optional `ax`, returns the Axes, and changes no global setting.
Any other options, such as `color` or `alpha`, go to the matplotlib call that draws the data.
"""

from cribedu.plots.choices import crib_means, discards, mean_by_starter, starter_map
from cribedu.plots.results import intervals, mistakes, win_chances
from cribedu.plots.scores import (
    compare,
    convergence,
    cumulative,
    distribution,
    hand_against_crib,
    joint,
    points_by_part,
)
from cribedu.plots.style import save

__all__ = [
    "compare", "convergence", "crib_means", "cumulative", "discards", "distribution",
    "hand_against_crib", "intervals", "joint", "mean_by_starter", "mistakes", "points_by_part",
    "save", "starter_map", "win_chances",
]  # fmt: skip

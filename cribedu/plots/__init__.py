"""Figures fit for a slide.

Each function takes data and an optional `ax`, returns the Axes, and changes no global setting.
Any other options, such as `color` or `alpha`, go to the matplotlib call that draws the data.
"""

from cribedu.plots._choices import crib_means, discards, mean_by_starter, starter_map
from cribedu.plots._classes import mistakes
from cribedu.plots._matches import intervals
from cribedu.plots._scores import (
    compare,
    convergence,
    cumulative,
    distribution,
    hand_against_crib,
    points_by_part,
)
from cribedu.plots._winning import win_chances
from cribedu.plots.saving import save

__all__ = [
    "compare", "convergence", "crib_means", "cumulative", "discards", "distribution",
    "hand_against_crib", "intervals", "mean_by_starter", "mistakes", "points_by_part", "save",
    "starter_map", "win_chances",
]  # fmt: skip

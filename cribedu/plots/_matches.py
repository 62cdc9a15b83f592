"""The results of matches, with how sure each one is."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import PercentFormatter

from cribedu.errors import CribbageError
from cribedu.game.matches import Match
from cribedu.plots._style import BLUE, INK, RED, axes, expect, finish, styled

_SOURCE = "a list of results of game.match(), or a dictionary of them by name"


def intervals(
    matches: Sequence[Match] | Mapping[str, Match],
    ax: Axes | None = None,
    *,
    title: str | None = None,
    **options: Any,
) -> Axes:
    """Each match's share of wins and its 95% interval, against the line for equal players."""
    if not isinstance(matches, Sequence | Mapping) or not matches:
        raise CribbageError(f"This plot needs {_SOURCE}.")
    named = matches if isinstance(matches, Mapping) else dict(enumerate(matches, 1))
    results = [expect(result, Match, _SOURCE) for result in named.values()]
    ax, level = axes(ax, min(2.4 + 0.2 * len(results), 9)), 0
    for row, result in enumerate(results):
        low, high = result.interval
        level += (even := low <= 0.5 <= high)
        ax.hlines(
            row, low, high, **styled(LineCollection, options, color=BLUE if even else RED, lw=2)
        )
        ax.plot(result.wins / result.games, row, "o" if even else "D", color=BLUE if even else RED)
    ax.axvline(0.5, color=INK, ls="--", lw=1)
    ax.set_yticks(range(len(results)), list(map(str, named)), parse_math=False)
    ax.set(xlim=(0, 1), ylim=(len(results) - 0.4, -0.6))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    finding = f"Intervals that include 50%: {level} of {len(results)}"
    about = "Each line is a 95% interval. A diamond marks one that leaves out 50%."
    return finish(ax, title, finding, about, "The first player's share of the games", "Match")

"""Figures of results: who wins games and matches, and what a class got wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.image import AxesImage
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cribedu.classroom import ClassReport
from cribedu.deal import GAME, Rules
from cribedu.display.colours import DEEP_BLUE, INK, ORANGE, SKY
from cribedu.display.words import listed, plural
from cribedu.game.matches import Match
from cribedu.game.winning import win_chance
from cribedu.notation import CribbageError
from cribedu.plots.style import axes, expect, finish, styled


def win_chances(
    target: int = GAME, ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """A heat map of `game.win_chance`, with a line where the game is even."""
    scores = range(Rules.read(target).target)
    grid = [[win_chance(dealer, pone, target=target) for dealer in scores] for pone in scores]
    ax = axes(ax, height=8)
    look = styled(AxesImage, options, cmap="RdBu", vmin=0, vmax=1, origin="lower")
    bar = ax.figure.colorbar(ax.imshow(grid, **look), ax=ax, format=PercentFormatter(1), shrink=0.8)
    bar.set_label("The dealer's chance of winning", fontsize=12)
    if len(scores) > 1:
        ax.contour(grid, [0.5], colors=INK, linewidths=1.2)
    ax.plot([0, scores[-1]], [0, scores[-1]], color=INK, lw=0.8, ls=":")
    finding = f"The first dealer wins {grid[0][0]:.0%} of games to {target}"
    about = "Before a deal. Solid line: an even chance. Dotted line: level scores."
    return finish(ax, title, finding, about, "The dealer's score", "Pone's score")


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
            row,
            low,
            high,
            **styled(LineCollection, options, color=DEEP_BLUE if even else ORANGE, lw=2),
        )
        ax.plot(
            result.wins / result.games,
            row,
            "o" if even else "D",
            color=DEEP_BLUE if even else ORANGE,
        )
    ax.axvline(0.5, color=INK, ls="--", lw=1)
    ax.set_yticks(range(len(results)), list(map(str, named)), parse_math=False)
    ax.set(xlim=(0, 1), ylim=(len(results) - 0.4, -0.6))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    finding = f"Intervals that include 50%: {level} of {len(results)}"
    about = "Each line is a 95% interval. A diamond marks one that leaves out 50%."
    return finish(ax, title, finding, about, "The first player's share of the games", "Match")


_MOST_SHOWN = 8


def mistakes(
    report: ClassReport, ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """A class's most likely mistakes, from the result of `classroom.mark`."""
    tallies = expect(report, ClassReport, "the result of classroom.mark()").mistakes[:_MOST_SHOWN]
    ax = axes(ax)
    names = [tally.mistake.replace("-", " ") for tally in tallies]
    only = [tally.only for tally in tallies]
    shared = [tally.answers - tally.only for tally in tallies]
    ax.barh(names, only, **styled(Patch, options, color=DEEP_BLUE, label="No other mistake fits"))
    look = styled(Patch, options, color=SKY, hatch="//", ec="white", lw=0, label="Others fit too")
    ax.barh(names, shared, left=only, **look)
    ax.set_ylim(len(names) + 0.4, -0.6)  # Likeliest at the top, with room below for the legend.
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if tallies:
        ax.legend(frameon=False, fontsize=11, loc="lower right", ncols=2)
    tied = [name for name, t in zip(names, tallies, strict=True) if t[1:3] == tallies[0][1:3]]
    named = tied if len(tied) <= 3 else [*tied[:2], "others that tie with them"]
    finding = f"Teach again: {listed(named)}" if tied else "No known mistake was found"
    wrong = sum(student.answered - student.correct for student in report.students)
    about = f"{plural(wrong, 'wrong answer')} from {plural(len(report.students), 'student')}"
    return finish(
        ax, title, finding, about, "Wrong answers that the mistake would explain", "Mistake"
    )

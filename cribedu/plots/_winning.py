"""The chance of winning from every pair of scores."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import PercentFormatter

from cribedu.game.winning import win_chance
from cribedu.plots._style import INK, axes, finish, styled
from cribedu.rules import GAME, Rules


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

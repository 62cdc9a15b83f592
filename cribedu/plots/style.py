"""The look that the figures share, and how a figure is saved."""

import io
from collections.abc import Callable, Mapping, Sequence
from math import isnan
from pathlib import Path
from textwrap import fill
from typing import Any, TypeVar, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from cribedu.display.colours import INK, WHITE
from cribedu.display.files import PathLike, checked_suffix, to_path, write_numbered
from cribedu.notation import CribbageError

T = TypeVar("T")


def axes(ax: Axes | None, height: float = 4.8) -> Axes:
    """Return the caller's Axes, or the Axes of a new figure if the caller gave none."""
    if ax is None:
        import matplotlib.pyplot as plt  # Late: a caller with its own Axes needs no backend.

        ax = plt.subplots(figsize=(9, height), layout="constrained", facecolor="white")[1]
    elif not isinstance(ax, Axes):
        raise CribbageError(f"ax must be a matplotlib Axes, not {type(ax).__name__}.")
    return ax


def styled(kind: type[Artist], options: Mapping[str, Any], **ours: Any) -> dict[str, Any]:
    """Merge our look for the data with the caller's options, which win under any of their names."""
    theirs = normalize_kwargs(dict(options), kind)
    for name in theirs:
        is_for_the_axes = name == "figsize" or (hasattr(Axes, f"set_{name}") and name != "aspect")
        if is_for_the_axes and not hasattr(kind, f"set_{name}"):
            raise CribbageError(
                f"A plot's options change how its data are drawn, so it takes no {name!r}. Set "
                "that on the Axes that it returns, like ax.set(xlabel='Points'), or pass your "
                "own Axes as ax."
            )
    return normalize_kwargs(ours, kind) | theirs


def heat_map(
    ax: Axes,
    grid: Sequence[Sequence[float]],
    written: Callable[[float], str] | None,
    size: float,
    options: Mapping[str, Any],
    blank: str = "–",
    **ours: Any,
) -> AxesImage:
    """Colour a square for each number, and write the number in an ink that shows on its square."""
    image: Any = ax.imshow(grid, **styled(AxesImage, options, cmap="Blues", **ours))
    for y, row in enumerate(grid if written else ()):
        for x, value in enumerate(row):
            red, green, blue, _ = image.cmap(image.norm(value))
            is_dark = not isnan(value) and 0.3 * red + 0.6 * green + 0.1 * blue < 0.55
            label = written(value) if written and not isnan(value) else blank
            ax.text(
                x, y, label, ha="center", va="center", color=WHITE if is_dark else INK, size=size
            )
    return cast(AxesImage, image)


def inches_wide(ax: Axes) -> float:
    return ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi


def finish(ax: Axes, title: str | None, finding: str, about: str, xlabel: str, ylabel: str) -> Axes:
    """Title a figure with the caller's title or else its finding, and say what was counted."""
    width = max(int(inches_wide(ax) * 9), 20)
    about = fill(about, width * 8 // 5)
    ax.set_title(
        _wrapped(finding if title is None else str(title), width),
        parse_math=False,
        fontsize=14,
        fontweight="bold",
        pad=25 + 13 * about.count("\n"),
    )
    ax.annotate(
        about,
        (0.5, 1),
        (0, 8),
        xycoords="axes fraction",
        textcoords="offset points",
        parse_math=False,
        ha="center",
        va="bottom",
        fontsize=10.5,
    )
    legend = ax.get_legend()
    for text in legend.get_texts() if legend else ():
        text.set_parse_math(False)  # A user's label may have dollar signs in it.
    ax.set_xlabel(xlabel, fontsize=12, parse_math=False)
    ax.set_ylabel(ylabel, fontsize=12, parse_math=False)
    ax.tick_params(labelsize=10.5)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    # As a cell's last line, a plot should show its figure, and not "<Axes: title=...>" as well.
    ax._ipython_display_ = lambda: None  # type: ignore[attr-defined]
    return ax


def _wrapped(title: str, width: int) -> str:
    return "\n".join(fill(line, width) for line in title.splitlines())


def expect(data: object, kind: type[T], source: str) -> T:
    """Refuse data of the wrong kind, and name the call that gives the right kind."""
    if not isinstance(data, kind):
        raise CribbageError(f"This plot needs {source}, not {type(data).__name__}.")
    return data


def leaders(values: Mapping[T, Any]) -> list[T]:
    """List every key that ties for the greatest value, so that a title never picks just one."""
    greatest = max(values.values())
    return [key for key, value in values.items() if value == greatest]


def save(plot: Axes | Figure, file: PathLike) -> Path:
    """Write a .png, .svg or .pdf, and return its path. A name that is taken gets a number."""
    path = to_path(file)
    return write_numbered(path, encoded(plot, path))


def encoded(plot: Axes | Figure, path: Path) -> bytes:
    kind, image = checked_suffix(path, (".png", ".svg", ".pdf")).lstrip("."), io.BytesIO()
    figure = expect(plot.figure if isinstance(plot, Axes) else plot, Figure, "a figure or its axes")
    figure.savefig(image, format=kind, dpi=150)
    return image.getvalue()

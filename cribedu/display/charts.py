"""The parts of every chart in a page: its axes, its frame, its key and its lines. Also heat maps.

A chart is HTML, so it is sharp at any size, takes the page's theme, and redraws in a moment.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor, log10
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from cribedu.display.colours import BLUE, GREY, INK, WHITE, tint
from cribedu.display.html import Content, div, row, span, tag

Amount: TypeAlias = float | Fraction
HEIGHT = 11  # In em.
LAYER = "grid-area:1/1"
"""The style that stacks an element over the others in a chart's plotting area."""
_FAINT = f"1px solid {tint(GREY, 0.25)}"
MOST_SQUARES_A_SIDE = 60
"""A heat map with more rows or columns than this could not be read."""
_MOST_STEPS = 6
_AXIS_TITLE = "font-size:0.85em;font-weight:bold"
_SMALL_SQUARE = 0.7  # In em.


class Axis(NamedTuple):
    """The vertical axis of a chart."""

    title: str
    ticks: Sequence[str]
    """The ticks' labels, evenly spaced from the bottom."""
    height: Callable[[Amount], float]
    """Gives the height at which an amount is drawn, from 0 to 1."""


def linear(
    title: str,
    highest: Amount,
    written: Callable[[float], str] = "{:,g}".format,
    lowest: Amount = 0,
) -> Axis:
    """Make an evenly divided axis with round ticks, one of which is always 0."""
    highest = highest or (0 if lowest else 1)
    least = float(highest - lowest) / _MOST_STEPS
    step = next(s for n in (1, 2, 5, 10) if (s := n * 10.0 ** floor(log10(least))) >= least)
    below, above = (ceil(round(abs(float(end)) / step, 9)) for end in (lowest, highest))
    ticks = [written(step * n) for n in range(-below, above + 1)]
    return Axis(title, ticks, lambda amount: (float(amount) / step + below) / (above + below))


def shares(title: str, highest: Amount) -> Axis:
    """Make an axis for numbers from 0 to 1, labelled as percentages."""
    return linear(title, highest, lambda share: f"{100 * share:g}%")


def log_of_chances(lowest: Amount) -> Axis:
    """Make a log axis that reaches from certainty down to below the lowest chance."""
    decades = -floor(log10(lowest / 2))
    ticks = [f"1 in {10**power:,}" for power in range(decades, -1, -1)]
    return Axis("Chance", ticks, lambda chance: 1 + log10(chance) / decades if chance else 0)


def frame(key: Iterable[Markup], up: Axis, plot: Markup, along: str) -> Markup:
    """Put the key, the vertical axis and the axes' titles round a plot.

    The plot must be `HEIGHT` high, with the horizontal axis's labels under it.
    """
    spaced = f"display:flex;flex-direction:column;justify-content:space-between;height:{HEIGHT}em"
    ticks = div(
        (div(tick, "font-size:0.8em;line-height:0") for tick in reversed(up.ticks)),
        f"{spaced};text-align:right;white-space:nowrap;min-width:2.1em;padding-right:0.3em",
    )
    rules = div((div("", f"border-top:{_FAINT}") for _ in up.ticks), f"{spaced};{LAYER}")
    area = tag("div", rules, plot, kind="cribedu-plot", style="display:grid;flex-grow:1;width:0")
    return tag(
        "div",
        row(key, "0 1.5em", "font-size:0.9em"),
        div(f"↑ {up.title}", f"{_AXIS_TITLE};margin:0.3em 0 0.8em"),
        div([ticks, area], "display:flex"),
        div(f"{along} →" if along else "", f"{_AXIS_TITLE};text-align:right"),
        kind="cribedu-chart",
        style="margin:0.5em 0",
    )


def key(style: str, *words: Content) -> Markup:
    """Draw one entry of a chart's key: a small square in this CSS style, and its words."""
    swatch = span("", f"display:inline-block;width:0.8em;height:0.8em;{style}")
    return div([swatch, " ", *words])


def drawing(shapes: Content, description: str) -> Markup:
    """Lay SVG shapes over the plot. Only a live widget can show them."""
    return tag(
        "svg",
        shapes,
        viewBox="0 0 1 1",
        preserveAspectRatio="none",
        role="img",
        aria_label=description,
        style=f"{LAYER};width:100%;height:{HEIGHT}em;pointer-events:none",
    )


def path(points: Iterable[tuple[float, float]], **look: object) -> Markup:
    """Draw a line through (along, up) points, each from 0 to 1. A single point makes a dot."""
    places = [f"{x:.4f} {1 - y:.4f}" for x, y in points]
    plain = {"fill": "none", "stroke_linecap": "round", "stroke_linejoin": "round"}
    through = f"M{places[0]}L{'L'.join(places)}"
    return tag("path", d=through, vector_effect="non-scaling-stroke", **plain | look)


def ruler(labels: Sequence[str]) -> Markup:
    """Label the horizontal axis of a drawing, with the labels evenly spaced from end to end."""
    sides = ("flex-start", *["center"] * (len(labels) - 2), "flex-end")
    marks = (
        span(
            label, f"display:flex;justify-content:{side};width:0;font-size:0.8em;white-space:nowrap"
        )
        for label, side in zip(labels, sides, strict=True)
    )
    look = f"display:flex;justify-content:space-between;border-top:1px solid {GREY}"
    return div(marks, f"grid-area:2/1;{look}")


class HeatSquare(NamedTuple):
    """One square of a heat map."""

    colour: str
    text: str = ""
    is_ringed: bool = False
    attributes: Mapping[str, str] = {}
    """These let a live widget make the square a button."""


def heat_map(
    squares: Sequence[Sequence[HeatSquare]],
    *,
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    up: str,
    along: str,
) -> Markup:
    """Draw rows of coloured squares, with the first row at the top. A label may be blank."""
    has_text = any(square.text for squares_of_row in squares for square in squares_of_row)
    # A label is centred on its row or column, and does not stretch it.
    centred = "display:flex;align-items:center;justify-content:center;white-space:nowrap"
    labelled = f"{centred};font-size:0.85em;font-weight:bold"

    def drawn(square: HeatSquare) -> Markup:
        size = f"{centred};min-height:2em;margin:0.5px" if has_text else f"height:{_SMALL_SQUARE}em"
        ring = f";outline:2px solid {INK};box-shadow:0 0 0 4px {WHITE};z-index:1"
        style = f"{size};background-color:{square.colour}{ring if square.is_ringed else ''}"
        return tag("div", square.text, style=style, **square.attributes)

    cells: list[Content] = []
    for label, squares_of_row in zip(row_labels, squares, strict=True):
        side = f"{labelled};justify-content:flex-end;line-height:0;padding-right:0.4em"
        cells += [div(label, side), map(drawn, squares_of_row)]
    cells += [div(""), (div(label, labelled) for label in column_labels)]
    width = "minmax(0,3.4em)" if has_text else f"{_SMALL_SQUARE}em"
    grid = f"display:grid;grid-template-columns:auto repeat({len(column_labels)},{width})"
    return tag(
        "div",
        div(f"↑ {up}", f"{_AXIS_TITLE};margin-bottom:0.4em"),
        div(cells, grid),
        div(f"{along} →", f"{_AXIS_TITLE};text-align:right"),
        kind="cribedu-heat" if has_text else None,
        style="display:inline-block;max-width:100%;margin:0.4em 0",
    )


def blue_by_size(value: float, least: float, most: float) -> str:
    """Choose the colour of a heat map's square: the larger the value, the stronger the blue."""
    share = (value - least) / (most - least) if most > least else 1
    return tint(BLUE, round(0.55 * share, 2))

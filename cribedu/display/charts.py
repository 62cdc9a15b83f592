"""What every chart in a page is made of: two axes, a key, and columns or a drawing between them.

It is HTML, so it is sharp at any size, takes the page's theme, and redraws in a moment.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from fractions import Fraction
from math import ceil, floor, log10
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from cribedu.display.html import BLUE, GREY, NOTHING, Content, div, row, span, tag

Amount: TypeAlias = float | Fraction
HEIGHT = 11  # In em.
COLUMN = "flex-grow:1;width:0;min-width:0"
_LAYER = "grid-area:1/1"
_FAINT = "1px solid rgba(128,128,128,0.25)"
_MOST_STEPS = 6


class Look(Enum):
    """What is asked or dealt is solid. What it is compared with is an outline over it."""

    SOLID = f"background-color:{BLUE}"
    OUTLINE = "box-sizing:border-box;border:0.11em solid;opacity:0.7"
    DRAWN = "background-color:#e69f00"


SERIES = (BLUE, "#e69f00", "#009e73", "#cc79a7", "#d55e00", GREY)
"""For bars side by side. From Okabe and Ito's palette for colour-blind readers."""


class Axis(NamedTuple):
    """The vertical one."""

    title: str
    ticks: Sequence[str]
    """Evenly spaced, from the bottom."""
    height: Callable[[Amount], float]
    """From 0 to 1."""


def linear(
    title: str,
    highest: Amount,
    written: Callable[[float], str] = "{:,g}".format,
    lowest: Amount = 0,
) -> Axis:
    """It always has a tick at 0."""
    highest = highest or (0 if lowest else 1)
    least = float(highest - lowest) / _MOST_STEPS
    step = next(s for n in (1, 2, 5, 10) if (s := n * 10.0 ** floor(log10(least))) >= least)
    below, above = (ceil(round(abs(float(end)) / step, 9)) for end in (lowest, highest))
    ticks = [written(step * n) for n in range(-below, above + 1)]
    return Axis(title, ticks, lambda amount: (float(amount) / step + below) / (above + below))


def shares(title: str, highest: Amount) -> Axis:
    return linear(title, highest, lambda share: f"{100 * share:g}%")


def log_of_chances(lowest: Amount) -> Axis:
    decades = -floor(log10(lowest / 2))
    ticks = [f"1 in {10**power:,}" for power in range(decades, -1, -1)]
    return Axis("Chance", ticks, lambda chance: 1 + log10(chance) / decades if chance else 0)


def frame(key: Iterable[Markup], up: Axis, plot: Markup, along: str) -> Markup:
    """`plot` is `HEIGHT` high, and has the horizontal axis's labels under it."""
    spaced = f"display:flex;flex-direction:column;justify-content:space-between;height:{HEIGHT}em"
    ticks = div(
        (div(tick, "font-size:0.8em;line-height:0") for tick in reversed(up.ticks)),
        f"{spaced};text-align:right;white-space:nowrap;min-width:2.1em;padding-right:0.3em",
    )
    rules = div((div("", f"border-top:{_FAINT}") for _ in up.ticks), f"{spaced};{_LAYER}")
    area = tag("div", rules, plot, kind="cribedu-plot", style="display:grid;flex-grow:1;width:0")
    small = "font-size:0.85em;font-weight:bold"
    return tag(
        "div",
        row(key, "0 1.5em", "font-size:0.9em"),
        div(f"↑ {up.title}", f"{small};margin:0.3em 0 0.8em"),
        div([ticks, area], "display:flex"),
        div(f"{along} →" if along else "", f"{small};text-align:right"),
        kind="cribedu-chart",
        style="margin:0.5em 0",
    )


def key(look: Look | str, *words: Content) -> Markup:
    """`look` may be one of the colours in `SERIES`."""
    style = look.value if isinstance(look, Look) else f"background-color:{look}"
    swatch = span("", f"display:inline-block;width:0.8em;height:0.8em;{style}")
    return div([swatch, " ", *words])


def bar(height: float, look: Look, above: str = "") -> Markup:
    # A border has a least height of its own, which would make a tiny bar look large.
    style = f"background-color:{GREY}" if look is Look.OUTLINE and height < 0.025 else look.value
    side = "6%" if look is Look.OUTLINE else "14%"
    drawn = tag("div", kind="cribedu-bar", style=f"height:{height * HEIGHT:.2f}em;{style}")
    label = _centred(above, "font-size:0.85em;font-weight:bold") if above else NOTHING
    return div([label, drawn], f"{_LAYER};align-self:end;min-width:0;margin:0 {side}")


def side_by_side(ends: Sequence[tuple[float, float]], above: str = "") -> Markup:
    """A bar for each series, between two heights."""

    def one(colour: str, low: float, high: float) -> Markup:
        size = f"height:{(high - low) * HEIGHT:.2f}em;margin-bottom:{low * HEIGHT:.2f}em"
        drawn = tag("div", kind="cribedu-bar", style=f"{size};background-color:{colour}")
        label = _centred(above, "font-size:0.85em;font-weight:bold") if above else NOTHING
        return div([label, drawn], COLUMN)

    each = (one(colour, *sorted(two)) for colour, two in zip(SERIES, ends, strict=False))
    return div(each, f"{_LAYER};display:flex;align-items:flex-end;min-width:0;margin:0 14%")


def column(layers: Iterable[Markup], label: str, minor: bool = False) -> Markup:
    """A narrow screen has no room for a `minor` label."""
    stack = f"display:grid;grid-template-rows:{HEIGHT}em;border-bottom:1px solid {GREY}"
    return div(layers, stack) + _centred(label, "font-size:0.8em", "cribedu-minor" * minor)


def columns(drawn: Iterable[Markup], **attributes: object) -> Markup:
    return tag("div", drawn, style=f"display:flex;min-width:0;{_LAYER}", **attributes)


def drawing(shapes: Content, description: str) -> Markup:
    """Lines over the plot, in a unit square from its top left. Only a live widget can show it."""
    return tag(
        "svg",
        shapes,
        viewBox="0 0 1 1",
        preserveAspectRatio="none",
        role="img",
        aria_label=description,
        style=f"{_LAYER};width:100%;height:{HEIGHT}em;pointer-events:none",
    )


def path(points: Iterable[tuple[float, float]], **look: object) -> Markup:
    """Through places along and heights, each from 0 to 1. A single one makes a dot."""
    places = [f"{x:.4f} {1 - y:.4f}" for x, y in points]
    plain = {"fill": "none", "stroke_linecap": "round", "stroke_linejoin": "round"}
    through = f"M{places[0]}L{'L'.join(places)}"
    return tag("path", d=through, vector_effect="non-scaling-stroke", **plain | look)


def ruler(labels: Sequence[str]) -> Markup:
    """Labels for a drawing, evenly spaced from end to end."""
    sides = ("flex-start", *["center"] * (len(labels) - 2), "flex-end")
    marks = (
        span(
            label, f"display:flex;justify-content:{side};width:0;font-size:0.8em;white-space:nowrap"
        )
        for label, side in zip(labels, sides, strict=True)
    )
    look = f"display:flex;justify-content:space-between;border-top:1px solid {GREY}"
    return div(marks, f"grid-area:2/1;{look}")


def _centred(words: str, style: str, kind: str = "") -> Markup:
    look = f"display:flex;justify-content:center;white-space:nowrap;min-height:1.4em;{style}"
    return tag("div", words, kind=kind or None, style=look)

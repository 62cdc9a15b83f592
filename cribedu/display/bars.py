"""A small bar chart in HTML. It redraws in a moment, and its bars can be buttons."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor, log10

from markupsafe import Markup

from cribedu.display.html import BLUE, RULE, div, joined, row, span, tag
from cribedu.odds import Distribution
from cribedu.odds.chances import rounded

_HEIGHT = 11  # In em.
_SOLID = f"background-color:{BLUE}"
_HOLLOW = "box-sizing:border-box;border:2px solid #999"
COLUMN = "flex-grow:1;width:0;min-width:0;text-align:center"


def chart(
    asked: Distribution,
    baseline: Distribution,
    log: bool,
    column: Callable[[int, Markup], Markup] = lambda _, drawing: div(drawing, COLUMN),
) -> Markup:
    """Solid bars for `asked`, beside hollow ones for `baseline`.

    `column` wraps the drawing for each score.
    """
    height, ticks = scale([asked, baseline], log)
    drawn = {
        score: div(
            _bar(height(asked.probability(score)), _SOLID)
            + _bar(height(baseline.probability(score)), _HOLLOW),
            f"display:flex;align-items:flex-end;justify-content:center;height:{_HEIGHT}em;"
            f"border-bottom:{RULE}",
        )
        + span(str(score), "font-size:0.75em;white-space:nowrap;letter-spacing:-0.06em")
        for score in scores_of(asked, baseline)
    }
    axis = div(
        joined(div(tick, "font-size:0.75em;line-height:0") for tick in reversed(ticks)),
        f"display:flex;flex-direction:column;justify-content:space-between;height:{_HEIGHT}em;"
        f"text-align:right;white-space:nowrap;padding-right:0.3em;border-right:{RULE}",
    )
    columns = joined(column(score, drawing) for score, drawing in drawn.items())
    bars = tag("div", columns, kind="cribedu-bars", style="display:flex;flex-grow:1;min-width:0")
    return (
        row([_key(asked, _SOLID), _key(baseline, _HOLLOW)], "0.1em 1.5em", "margin-top:0.8em")
        + div(axis + bars, "display:flex;margin-top:1em")
        + div(
            f"{asked.about.axis} along the bottom, and the chance up the side",
            "font-size:0.8em;text-align:center",
        )
    )


def scores_of(*data: Distribution) -> range:
    """To the top score for any hand, so that the axis holds still as the question changes."""
    parts = {each.about.part for each in data}
    return range(max(*map(max, data), 29 if None in parts else 0) + 1)


def key_text(data: Distribution) -> str:
    return f"All {data.about.caption()}"


def _bar(height: float, look: str) -> Markup:
    # A border has a least height of its own, which would make a tiny bar look large.
    if height < 0.025:
        look = "background-color:#999" if look == _HOLLOW else look
    return div("", f"width:42%;height:{height * _HEIGHT:.2f}em;{look}")


def _key(data: Distribution, look: str) -> Markup:
    swatch = span("", f"display:inline-block;width:0.8em;height:0.8em;{look}")
    mean = tag("b", rounded(data.mean, 3, 0))
    return div([swatch, f" {key_text(data)}: mean ", mean])


def scale(data: list[Distribution], log: bool) -> tuple[Callable[[Fraction], float], list[str]]:
    """A function from a chance to a height between 0 and 1, and evenly spaced labels for it."""
    chances = [each.probability(score) for each in data for score in each]
    if log:
        decades = -floor(log10(min(chances) / 2))
        labels = [f"1 in {10**power:,}" for power in range(decades, -1, -1)]
        return lambda chance: 1 + log10(chance) / decades if chance else 0, labels
    step = 5 if max(chances) <= 0.3 else 10 if max(chances) <= 0.6 else 20
    top = ceil(max(chances) * 100 / step) * step
    return lambda chance: float(chance * 100 / top), [f"{n}%" for n in range(0, top + 1, step)]

"""`BarChart`, the one way that bars are drawn, in a page or as a file.

After it come the charts that are made from distributions, and `chart`, which draws a learner's
own distributions or numbers with no plotting library.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from math import ceil, isfinite
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from markupsafe import Markup

from cribedu.display import charts
from cribedu.display.charts import HEIGHT, LAYER, Amount, Axis
from cribedu.display.colours import AMBER, BLUE, DARK_GREY, GREY, PALE_GREY, SERIES, WHITE
from cribedu.display.files import PathLike, checked_suffix, to_path, write_numbered
from cribedu.display.html import NOTHING, Content, div, line, tag
from cribedu.display.tables import Worked, written
from cribedu.display.words import listed, quoted, rounded
from cribedu.notation import CribbageError
from cribedu.odds.conditions import noun_for, shared_axis
from cribedu.odds.distributions import Distribution

COLUMN = "flex-grow:1;width:0;min-width:0"
"""The style of each column of a chart."""
_MOST_BARS = 400
_MOST_WITH_VALUES = 16
_MOST_NUMBERS_LABELLED = 32
_LETTERS_ALONG = 70
"""About how many letters fit in the row of labels under a chart."""

SetOut: TypeAlias = Callable[[Mapping[Any, Markup]], Markup]
"""A way to set out a chart's columns in a row, such as by making each column a button."""


class Look(Enum):
    """How bars that lie over one another are told apart. Each value is a CSS style."""

    SOLID = f"background-color:{BLUE}"
    """These bars show what was asked for, or dealt."""
    OUTLINE = "box-sizing:border-box;border:0.11em solid;opacity:0.7"
    """These bars show what the solid bars are compared with."""
    DRAWN = f"background-color:{AMBER}"
    """These bars show what the learner drew."""


class Series(NamedTuple):
    """One set of bars, with an amount for each column of the chart."""

    name: str
    amounts: Sequence[Amount]
    look: Look | None = None
    """Series that have a look lie over one another. Series with none stand side by side."""
    mean: str = ""
    """If this is given, the key shows it after the name."""

    @property
    def caption(self) -> str:
        return f"{self.name}: mean {self.mean}" if self.mean else self.name


def in_a_row(columns: Iterable[Markup], **attributes: object) -> Markup:
    return tag("div", columns, style=f"display:flex;min-width:0;{LAYER}", **attributes)


def still(columns: Mapping[Any, Markup]) -> Markup:
    """Set out a chart's columns so that they cannot be pressed."""
    return in_a_row(div(column, COLUMN) for column in columns.values())


@dataclass(frozen=True)
class BarChart:
    columns: Sequence[Any]
    """What each column stands for. A `range` is labelled as a scale of numbers."""
    series: Sequence[Series]
    up: Axis
    along: str
    title: str = ""
    """A saved file is headed with this. A page has its own words above a chart."""
    shows_values: bool = False

    def html(
        self,
        set_out: SetOut = still,
        *,
        marks: Mapping[Any, Markup] = {},
        overlay: Markup = NOTHING,
        overlay_key: Markup = NOTHING,
    ) -> Markup:
        """Draw the chart. `marks` are added to single columns, and `overlay` lies over them all."""
        is_crowded = _MOST_NUMBERS_LABELLED / 2 < len(self.columns) <= _MOST_NUMBERS_LABELLED
        stack = f"display:grid;grid-template-rows:{HEIGHT}em;border-bottom:1px solid {GREY}"
        drawn = {}
        for place, (column, label) in enumerate(zip(self.columns, self.labels, strict=True)):
            # The style sheet hides a minor label on a narrow screen.
            is_minor = is_crowded and isinstance(self.columns, range) and column % 5 != 0
            under = _centred(label, "font-size:0.8em", "cribedu-minor" if is_minor else None)
            drawn[column] = div([self._bars_at(place), marks.get(column, NOTHING)], stack) + under
        return charts.frame(
            [*self._key(), overlay_key], self.up, set_out(drawn) + overlay, self.along
        )

    @property
    def labels(self) -> list[str]:
        """The words under each column. Where they would be crowded, some are blank."""
        words, count = list(map(str, self.columns)), len(self.columns)
        if isinstance(self.columns, range):
            every = 1 if count <= _MOST_NUMBERS_LABELLED else 10 * (1 + count // 100)
            return ["" if number % every else str(number) for number in self.columns]
        letters = count * max(map(len, words))
        every = 1 if count <= _MOST_WITH_VALUES else max(ceil(letters / _LETTERS_ALONG), 1)
        return ["" if place % every else word for place, word in enumerate(words)]

    def _styles(self) -> Iterator[tuple[Series, str]]:
        for series, colour in zip(self.series, SERIES, strict=False):
            yield series, series.look.value if series.look else f"background-color:{colour}"

    def _key(self) -> Iterator[Markup]:
        for series, style in self._styles():
            mean: Content = [": mean ", tag("b", series.mean)] if series.mean else ""
            if series.name:
                yield charts.key(style, series.name, mean)

    def _bars_at(self, place: int) -> Content:
        bars = [self._bar(series, place, style) for series, style in self._styles()]
        if self.series[0].look:
            margins = ("6%" if series.look is Look.OUTLINE else "14%" for series in self.series)
            return [
                div(bar, f"{LAYER};align-self:end;min-width:0;margin:0 {margin}")
                for bar, margin in zip(bars, margins, strict=True)
            ]
        side_by_side = f"{LAYER};display:flex;align-items:flex-end;min-width:0;margin:0 14%"
        return div((div(bar, COLUMN) for bar in bars), side_by_side)

    def _bar(self, series: Series, place: int, style: str) -> Markup:
        amount = series.amounts[place]
        low, high = self.ends_of(amount)
        if series.look is Look.OUTLINE and high < 0.025:
            style = f"background-color:{GREY}"  # A border would make so small a bar look large.
        lift = f"margin-bottom:{low * HEIGHT:.2f}em;" if low else ""
        size = f"height:{(high - low) * HEIGHT:.2f}em;{lift}"
        bar = tag("div", kind="cribedu-bar", style=size + style)
        if not self.shows_values:
            return bar
        value = written(amount if amount % 1 else int(amount))
        # The style sheet turns crowded values on their sides on a narrow screen.
        kind = "cribedu-crowded" if len(self.columns) > _MOST_WITH_VALUES / 2 else None
        return _centred(str(value), "font-size:0.85em;font-weight:bold", kind) + bar

    def ends_of(self, amount: Amount) -> tuple[float, float]:
        """Return the heights of a bar's bottom and top. A negative amount hangs below zero."""
        zero, end = self.up.height(0), self.up.height(amount)
        return min(zero, end), max(zero, end)


def _centred(words: str, style: str, kind: str | None = None) -> Markup:
    look = f"display:flex;justify-content:center;white-space:nowrap;min-height:1.4em;{style}"
    return tag("div", words, kind=kind, style=look)


# A chart as a file. The lengths in an SVG file are in pixels.

_WIDTH, _LEFT, _RIGHT, _TALL, _KEY_LINE = 960, 160, 940, 360, 26


def as_svg(chart: BarChart) -> bytes:
    top = 68 + _KEY_LINE * sum(bool(series.name) for series in chart.series)
    bottom, column_width = top + _TALL, (_RIGHT - _LEFT) / len(chart.columns)
    turned = f"translate(24 {top + _TALL / 2}) rotate(-90)"
    shapes = [
        tag("rect", width=_WIDTH, height=bottom + 60, fill=WHITE),
        tag("title", chart.title),
        tag("text", chart.title, x=20, y=34, font_size=22, font_weight="bold"),
        tag("text", chart.up.title, transform=turned, text_anchor="middle"),
    ]
    for number, tick in enumerate(chart.up.ticks):
        y = bottom - _TALL * number / (len(chart.up.ticks) - 1)
        rule = tag("path", d=f"M{_LEFT} {y:.1f}H{_RIGHT}", stroke=PALE_GREY)
        shapes += [rule, _svg_text(tick, _LEFT - 8, y + 5, "end")]
    bar_width = 0.8 * column_width / len(chart.series)
    for number, series in enumerate(chart.series):
        is_outline = series.look is Look.OUTLINE
        paint = {"fill": "none", "stroke": DARK_GREY} if is_outline else {"fill": SERIES[number]}
        if series.name:
            y = 52 + _KEY_LINE * number
            shapes += [
                _svg_box(20, y, 16, 16, paint),
                _svg_text(series.caption, 44, y + 14, "start"),
            ]
        for place, amount in enumerate(series.amounts):
            low, high = (_TALL * end for end in chart.ends_of(amount))
            if amount:
                x = _LEFT + column_width * (place + 0.1) + bar_width * number
                shapes.append(_svg_box(x, bottom - high, bar_width, high - low, paint))
    for place, label in enumerate(chart.labels):
        shapes.append(_svg_text(label, _LEFT + column_width * (place + 0.5), bottom + 20))
    shapes.append(_svg_text(chart.along, (_LEFT + _RIGHT) / 2, bottom + 46))
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {_WIDTH} {bottom + 60}"}
    return tag("svg", shapes, font_family="sans-serif", font_size=15, **frame).encode()


def _svg_box(x: float, y: float, width: float, height: float, paint: Mapping[str, str]) -> Markup:
    lengths = {"x": x, "y": y, "width": width, "height": height}
    return tag("rect", **{name: f"{length:.1f}" for name, length in lengths.items()}, **paint)


def _svg_text(words: str, x: float, y: float, anchor: str = "middle") -> Markup:
    return tag("text", words, x=f"{x:.1f}", y=f"{y:.1f}", text_anchor=anchor)


def as_image(chart: BarChart, kind: str) -> bytes:
    """Draw a chart as a PNG or a PDF, which takes matplotlib."""
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError as error:
        raise CribbageError(f"A .{kind} needs matplotlib, which is not here. Use .svg.") from error
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    ax, width = figure.subplots(), 0.8 / len(chart.series)
    for number, series in enumerate(chart.series):
        places = [place - 0.4 + (number + 0.5) * width for place in range(len(chart.columns))]
        lows, highs = zip(*map(chart.ends_of, series.amounts), strict=True)
        heights = [high - low for low, high in zip(lows, highs, strict=True)]
        ax.bar(places, heights, width, lows, color=SERIES[number], label=series.caption)
    steps = len(chart.up.ticks) - 1
    ax.set_yticks([step / steps for step in range(steps + 1)], chart.up.ticks)
    ax.set_xticks(range(len(chart.columns)), chart.labels, parse_math=False)
    ax.set(xlabel=chart.along, ylabel=chart.up.title, ylim=(0, 1))
    ax.set_title(chart.title, fontweight="bold")
    ax.spines[["top", "right"]].set_visible(False)
    key = ax.legend(frameon=False).get_texts() if chart.series[0].name else []
    for words in (*key, ax.title, ax.xaxis.label, ax.yaxis.label):
        words.set_parse_math(False)  # A user's label may have dollar signs in it.
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=150)
    return image.getvalue()


# Charts of distributions.


def chances(data: Distribution, scores: range) -> list[Amount]:
    return [data.probability(score) for score in scores]


def scores_of(*data: Distribution) -> range:
    """List the scores up to 29, so that a chart's axis holds still as its question changes.

    One part of a count, such as the runs, goes only as high as its own top score.
    """
    is_a_whole_count = any(each.about.part is None for each in data)
    return range(max(*map(max, data), 29 if is_a_whole_count else 0) + 1)


def of_distributions(data: Mapping[str, Distribution], scores: range, log: bool) -> BarChart:
    """Draw one distribution solid, a second as an outline over it, or several side by side."""
    looks = (Look.SOLID, Look.OUTLINE) if len(data) <= 2 else [None] * len(data)
    series = [
        Series(name, chances(each, scores), look, rounded(each.mean, 3, 0))
        for (name, each), look in zip(data.items(), looks, strict=False)
    ]
    possible = [chance for each in series for chance in each.amounts if chance]
    up = charts.log_of_chances(min(possible)) if log else charts.shares("Chance", max(possible))
    subjects = [each.about for each in data.values()]
    part = subjects[0].part
    noun = f"number of points for {part}" if part else noun_for(subjects[0])
    return BarChart(scores, series, up, shared_axis(subjects), f"The chance of each {noun}")


def compared(asked: Distribution, baseline: Distribution, log: bool) -> BarChart:
    """Draw the explorer's chart: what was asked for, under the outline of all hands."""
    both = {f"All {each.about.caption()}": each for each in (asked, baseline)}
    return of_distributions(both, scores_of(asked, baseline), log)


def in_place_of_a_plot(data: Distribution, log: bool, title: str | None) -> Markup:
    """Draw a distribution in a page, where there is no matplotlib for `.plot()` to use."""
    scores = range(data.span[0], data.span[-1] + 1)
    _refuse_too_many(len(scores))
    (name,) = _by_name(data)
    heading = line(title, "font-weight:bold") if title else NOTHING
    return heading + of_distributions({name: data}, scores, log).html()


# A learner's own chart.

_WHAT_IT_TAKES = (
    'A chart needs a distribution, or labels and numbers like {"A": 3}, or a few of those by name.'
)


@dataclass(frozen=True, repr=False)
class Chart(Worked):
    """A chart that shows itself in a notebook or a page, and can be saved."""

    _bars: BarChart

    def save(self, file: PathLike) -> Path:
        """Write an .svg, .png or .pdf, and return its path. A name that is taken gets a number."""
        path = to_path(file)
        suffix = checked_suffix(path, (".svg", ".png", ".pdf"))
        data = as_svg(self._bars) if suffix == ".svg" else as_image(self._bars, suffix[1:])
        return write_numbered(path, data)


def chart(data: Mapping[Any, Any], *, along: str = "", up: str = "", title: str = "") -> Chart:
    """Draw bars for a distribution, for {label: number}, or for up to six of either by name.

    `along` and `up` name the two axes.
    """
    named = _by_name(data)
    if len(named) > len(SERIES):
        raise CribbageError(f"A chart has room for {len(SERIES)} series, not {len(named)}.")
    distributions = {name: each for name, each in named.items() if isinstance(each, Distribution)}
    if len(distributions) == len(named):
        lowest, highest = min(map(min, named.values())), max(map(max, named.values()))
        _refuse_too_many(highest - lowest + 1)
        bars = of_distributions(distributions, range(lowest, highest + 1), log=False)
        axis = bars.up._replace(title=str(up) or bars.up.title)
        bars = replace(bars, up=axis, along=str(along) or bars.along)
        markup = bars.html()
    else:
        bars = _of_amounts(named, str(along), str(up) or "Amount")
        markup = div(bars.html(), f"max-width:{max(24, 4 * len(bars.columns))}em")
    heading = line(title, "font-weight:bold") if title else ""
    subject = title or listed(name or bars.up.title for name in named)
    return Chart(
        f"<Chart of {subject}>", heading + markup, replace(bars, title=title or bars.title)
    )


def _by_name(data: object) -> dict[str, Mapping[Any, Any]]:
    """Return each series of the data under its name. A lone series of numbers has a blank name."""
    if isinstance(data, Distribution):
        caption = f"{'All ' if data.about.exhaustive else ''}{data.about.caption()}"
        return {caption[:1].upper() + caption[1:]: data}
    if not isinstance(data, Mapping) or not data:
        raise CribbageError(_WHAT_IT_TAKES)
    if not any(isinstance(value, Mapping) for value in data.values()):
        return {"": data}
    if not all(isinstance(value, Mapping) and value for value in data.values()):
        raise CribbageError(_WHAT_IT_TAKES)
    return {str(name): series for name, series in data.items()}


def _of_amounts(data: Mapping[str, Mapping[Any, Any]], along: str, up: str) -> BarChart:
    labels = list(dict.fromkeys(label for amounts in data.values() for label in amounts))
    _refuse_too_many(len(labels))
    if len(data) > 1 and all(isinstance(label, Real) for label in labels):
        labels.sort()
    series = [
        Series(name, [_amount(amounts, label) for label in labels])
        for name, amounts in data.items()
    ]
    every_amount = [0, *(amount for each in series for amount in each.amounts)]
    top = 1.1 * max(every_amount)  # This leaves room for a bar's value above it.
    axis = charts.linear(up, top, lowest=min(every_amount))
    title = f"{up} by {along.lower()}" if along else up
    shows_values = len(series) == 1 and len(labels) <= _MOST_WITH_VALUES
    return BarChart(labels, series, axis, along, title, shows_values)


def _amount(data: Mapping[Any, Any], label: Any) -> float:
    """Return the height of one bar. Beside plain numbers, a distribution gives its chances."""
    if label not in data:
        return 0
    value = data.probability(label) if isinstance(data, Distribution) else data[label]
    if not (isinstance(value, Real) and isfinite(value)):
        raise CribbageError(f"The bar {quoted(str(label))} needs a number, not {repr(value)[:40]}.")
    return float(value)


def _refuse_too_many(bars: int) -> None:
    if bars > _MOST_BARS:
        raise CribbageError(f"That is {bars:,} bars, and a chart has room for {_MOST_BARS}.")

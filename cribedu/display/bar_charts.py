"""Bar charts of distributions or of any numbers, in a page or as a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, isfinite
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from cribedu.display import charts
from cribedu.display.chances import rounded
from cribedu.display.charts import SERIES, Amount, Axis, Look
from cribedu.display.files import PathLike, to_path, write_numbered
from cribedu.display.html import div, line, tag
from cribedu.display.tables import Worked, written
from cribedu.display.words import listed, quoted
from cribedu.notation import CribbageError
from cribedu.odds.distributions import Distribution

# One distribution in solid bars, under the outline of another.

LOOKS = (Look.SOLID, Look.OUTLINE)
_MOST_LABELS = 32

Columns = Callable[[dict[int, Markup]], Markup]
"""A way to set out each score's column, such as by making it a button."""


def still(drawn: dict[int, Markup]) -> Markup:
    return charts.columns(div(column, charts.COLUMN) for column in drawn.values())


def compared(
    asked: Distribution, baseline: Distribution, log: bool, set_out: Columns = still
) -> Markup:
    both = (asked,) if asked.about == baseline.about else (asked, baseline)
    up = axis_for(both, log)
    keys = (key(look, key_text(data), data) for data, look in zip(both, LOOKS, strict=False))
    drawn = by_score(scores_of(*both), lambda score: bar_layers(both, up, score))
    return charts.frame(keys, up, set_out(drawn), asked.about.axis)


def bar_layers(data: Sequence[Distribution], up: Axis, score: int) -> Iterator[Markup]:
    for each, look in zip(data, LOOKS, strict=False):
        yield charts.bar(up.height(each.probability(score)), look)


def by_score(scores: Sequence[int], draw: Callable[[int], Iterator[Markup]]) -> dict[int, Markup]:
    """Each score's column. Of many scores, only the round ones are labelled."""
    every = 1 if len(scores) <= _MOST_LABELS else 10 * (1 + len(scores) // 100)
    crowded = every == 1 and len(scores) > _MOST_LABELS / 2
    return {
        n: charts.column(draw(n), "" if n % every else str(n), minor=crowded and n % 5 != 0)
        for n in scores
    }


def scores_of(*data: Distribution) -> range:
    """To the top score for any hand, so that the axis holds still as the question changes."""
    parts = {each.about.part for each in data}
    return range(max(*map(max, data), 29 if None in parts else 0) + 1)


def key_text(data: Distribution) -> str:
    return f"All {data.about.caption()}"


def key(look: Look, words: str, data: Distribution) -> Markup:
    return charts.key(look, f"{words}: mean ", tag("b", rounded(data.mean, 3, 0)))


def axis_for(data: Sequence[Distribution], log: bool = False) -> Axis:
    chances = [each.probability(score) for each in data for score in each]
    return charts.log_of_chances(min(chances)) if log else charts.shares("Chance", max(chances))


# A bar chart as an SVG file, which needs no plotting library.

_WIDTH, _LEFT, _RIGHT, _TALL, _LINE = 960, 160, 940, 360, 26
_OUTLINE = {"fill": "none", "stroke": "#555"}


class Bars(NamedTuple):
    title: str
    labels: Sequence[str]
    """One for each column. Where they would crowd, some are blank."""
    series: Sequence[tuple[str, Sequence[Amount]]]
    """The words for each in the key, and its amount in each column."""
    up: Axis
    along: str
    outlined: bool = False
    """Whether the second series is only what the first is compared with."""


def with_mean(words: str, data: Distribution, scores: Sequence[int]) -> tuple[str, list[Amount]]:
    return f"{words}: mean {rounded(data.mean, 3, 0)}", [data.probability(n) for n in scores]


def chart_file(asked: Distribution, baseline: Distribution, log: bool) -> bytes:
    """The explorer's."""
    part, scores, up = (
        asked.about.part,
        scores_of(asked, baseline),
        axis_for([asked, baseline], log),
    )
    title = f"The chance of each {f'number of points for {part}' if part else 'score'}"
    series = [with_mean(key_text(data), data, scores) for data in (asked, baseline)]
    up = up._replace(title=f"{up.title}, on a log scale") if log else up
    return as_svg(Bars(title, list(map(str, scores)), series, up, asked.about.axis, outlined=True))


def as_svg(chart: Bars) -> bytes:
    top = 68 + _LINE * sum(bool(name) for name, _ in chart.series)
    bottom, step = top + _TALL, (_RIGHT - _LEFT) / len(chart.labels)
    parts = [tag("rect", width=_WIDTH, height=bottom + 60, fill="#fff"), *_titles(chart, top)]
    for n, tick in enumerate(chart.up.ticks):
        y = bottom - _TALL * n / (len(chart.up.ticks) - 1)
        rule = tag("path", d=f"M{_LEFT} {y:.1f}H{_RIGHT}", stroke="#ddd")
        parts += [rule, _text(tick, _LEFT - 8, y + 5, "end")]
    wide = 0.8 * step / len(chart.series)
    for n, (name, amounts) in enumerate(chart.series):
        look = _OUTLINE if n and chart.outlined else {"fill": SERIES[n]}
        if name:
            parts += [
                _box(20, 52 + _LINE * n, 16, 16, look),
                _text(name, 44, 66 + _LINE * n, "start"),
            ]
        for place, amount in enumerate(amounts):
            low, high = sorted(_TALL * chart.up.height(end) for end in (0, amount))
            if amount:
                x = _LEFT + step * (place + 0.1) + wide * n
                parts.append(_box(x, bottom - high, wide, high - low, look))
    for place, label in enumerate(chart.labels):
        parts.append(_text(label, _LEFT + step * (place + 0.5), bottom + 20))
    parts.append(_text(chart.along, (_LEFT + _RIGHT) / 2, bottom + 46))
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {_WIDTH} {bottom + 60}"}
    return tag("svg", parts, font_family="sans-serif", font_size=15, **frame).encode()


def _titles(chart: Bars, top: int) -> list[Markup]:
    turned = f"translate(24 {top + _TALL / 2}) rotate(-90)"
    return [
        tag("title", chart.title),
        tag("text", chart.title, x=20, y=34, font_size=22, font_weight="bold"),
        tag("text", chart.up.title, transform=turned, text_anchor="middle"),
    ]


def _box(x: float, y: float, width: float, height: float, look: Mapping[str, str]) -> Markup:
    return tag(
        "rect", x=f"{x:.1f}", y=f"{y:.1f}", width=f"{width:.1f}", height=f"{height:.1f}", **look
    )


def _text(words: str, x: float, y: float, anchor: str = "middle") -> Markup:
    return tag("text", words, x=f"{x:.1f}", y=f"{y:.1f}", text_anchor=anchor)


# `chart`, which draws a learner's own distributions or numbers, with no plotting library.

_MOST_BARS = 400
_MOST_WITH_VALUES = 16
_LETTERS_ALONG = 70
"""About as many as the labels under a chart have room for."""
_WHAT_IT_TAKES = (
    'A chart needs a distribution, or labels and numbers like {"A": 3}, or a few of those by name.'
)


@dataclass(frozen=True, repr=False)
class Chart(Worked):
    _bars: Bars

    def save(self, file: PathLike) -> Path:
        """Write an .svg, and return its path. A name that is taken gets a number."""
        if (path := to_path(file)).suffix.lower() != ".svg":
            raise CribbageError(
                f"The name {path.name} must end in .svg. For a .png or a .pdf, use cribedu.plots."
            )
        return write_numbered(path, as_svg(self._bars))


def chart(data: Mapping[Any, Any], *, along: str = "", up: str = "", title: str = "") -> Chart:
    """Bars for a distribution, for {label: number}, or for up to six of either as {name: ...}."""
    series = _series(data)
    if len(series) > len(charts.SERIES):
        raise CribbageError(f"A chart has room for {len(charts.SERIES)} series, not {len(series)}.")
    counted = {name: each for name, each in series.items() if isinstance(each, Distribution)}
    if len(counted) == len(series):
        drawn, markup = _of_distributions(counted, str(along), str(up))
    else:
        drawn, markup = _of_amounts(series, str(along), str(up))
    heading = line(title, "font-weight:bold") if title else ""
    words = title or listed(name or drawn.up.title for name in series)
    return Chart(
        f"<Chart of {words}>", heading + markup, drawn._replace(title=title or drawn.title)
    )


def _series(data: object) -> dict[str, Mapping[Any, Any]]:
    if isinstance(data, Distribution):
        caption = key_text(data) if data.about.exhaustive else data.about.caption()
        return {caption[:1].upper() + caption[1:]: data}
    if not isinstance(data, Mapping) or not data:
        raise CribbageError(_WHAT_IT_TAKES)
    if not any(isinstance(each, Mapping) for each in data.values()):
        return {"": data}
    if not all(isinstance(each, Mapping) and each for each in data.values()):
        raise CribbageError(_WHAT_IT_TAKES)
    return {str(name): each for name, each in data.items()}


def _of_distributions(data: Mapping[str, Distribution], along: str, up: str) -> tuple[Bars, Markup]:
    """One or two look as they do in the explorer."""
    each = list(data.values())
    lowest, highest = min(map(min, each)), max(map(max, each))
    _refuse_too_many(highest - lowest + 1)
    scores, axis = range(lowest, highest + 1), axis_for(each)
    axis, along = axis._replace(title=up or axis.title), along or each[0].about.axis
    series = [with_mean(name, one, scores) for name, one in data.items()]
    few = len(each) <= len(LOOKS)
    drawn = Bars("The chance of each score", _thinned(scores), series, axis, along, outlined=few)

    def layers(score: int) -> Iterator[Markup]:
        yield from bar_layers(each, axis, score) if few else [_column(drawn, score - lowest)]

    keys = map(key, LOOKS, data, each) if few else _keys(drawn)
    return drawn, charts.frame(keys, axis, still(by_score(scores, layers)), along)


def _of_amounts(data: Mapping[str, Mapping[Any, Any]], along: str, up: str) -> tuple[Bars, Markup]:
    labels = list(dict.fromkeys(label for each in data.values() for label in each))
    _refuse_too_many(len(labels))
    if len(data) > 1 and all(isinstance(label, Real) for label in labels):
        labels.sort()
    series = [(name, [_amount(each, label) for label in labels]) for name, each in data.items()]
    amounts = [0, *(amount for _, each in series for amount in each)]
    # With room for a bar's value above it.
    axis = charts.linear(up or "Amount", 1.1 * max(amounts), lowest=min(amounts))
    drawn = Bars(
        f"{axis.title} by {along.lower()}" if along else axis.title,
        _thinned(labels),
        series,
        axis,
        along,
    )

    def column(place: int) -> Markup:
        value, label = series[0][1][place], drawn.labels[place]
        has_room = len(series) == 1 and len(labels) <= _MOST_WITH_VALUES
        above = str(written(value if value % 1 else int(value))) if has_room else ""
        return div(charts.column([_column(drawn, place, above)], label), charts.COLUMN)

    whole = charts.frame(_keys(drawn), axis, charts.columns(map(column, range(len(labels)))), along)
    return drawn, div(whole, f"max-width:{max(24, 4 * len(labels))}em")


def _amount(data: Mapping[Any, Any], label: Any) -> float:
    """Beside plain numbers, a distribution gives its chances."""
    if label not in data:
        return 0
    value = data.probability(label) if isinstance(data, Distribution) else data[label]
    if not (isinstance(value, Real) and isfinite(value)):
        raise CribbageError(f"The bar {quoted(str(label))} needs a number, not {repr(value)[:40]}.")
    return float(value)


def _column(drawn: Bars, place: int, above: str = "") -> Markup:
    height = drawn.up.height
    return charts.side_by_side(
        [(height(0), height(each[place])) for _, each in drawn.series], above
    )


def _keys(drawn: Bars) -> list[Markup]:
    named = zip(charts.SERIES, drawn.series, strict=False)
    return [charts.key(colour, name) for colour, (name, _) in named if name]


def _thinned(labels: Sequence[object]) -> list[str]:
    """A few labels are always all shown."""
    words = list(map(str, labels))
    crowding = len(words) * max(map(len, words)) / _LETTERS_ALONG
    every = 1 if len(words) <= _MOST_WITH_VALUES else ceil(crowding)
    return ["" if place % max(every, 1) else word for place, word in enumerate(words)]


def _refuse_too_many(count: int) -> None:
    if count > _MOST_BARS:
        raise CribbageError(f"That is {count:,} bars, and a chart has room for {_MOST_BARS}.")

"""A bar chart as an SVG file, which needs no plotting library."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from cribedu.display.bars import axis_for, key_text, scores_of
from cribedu.display.charts import SERIES, Amount, Axis
from cribedu.display.html import tag
from cribedu.odds import Distribution
from cribedu.odds.chances import rounded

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

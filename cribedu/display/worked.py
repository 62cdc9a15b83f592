"""What a lesson's cell has worked out, as a few numbers, a table or a chart."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite
from numbers import Integral, Real
from typing import Any

from markupsafe import Markup

from cribedu.display import bars, charts, faces
from cribedu.display.charts import Look
from cribedu.display.html import div, framed, row
from cribedu.display.tables import Table
from cribedu.errors import CribbageError
from cribedu.notation.words import plural, quoted
from cribedu.odds import Distribution

_MOST_BARS = 400


@dataclass(frozen=True, repr=False)
class Worked:
    """It is drawn in a notebook, and is plain text anywhere else."""

    _text: str
    _markup: Markup

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return framed(self._markup)


def facts(values: Mapping[Any, object]) -> Worked:
    """A few values, each set large over its label.

    >>> facts({"Cases": 12994800, "Mean": 4.769152})
    Cases: 12,994,800
    Mean: 4.77
    """
    if not isinstance(values, Mapping):
        raise CribbageError('Give labels and their values, like {"Mean": 4.8}.')
    written = {str(label): str(_written(value)) for label, value in values.items()}
    tile = "padding:0.4em 0.8em;border-radius:0.5em;background-color:rgba(128,128,128,0.13)"
    tiles = (
        div([div(value, "font-size:1.5em;font-weight:bold"), div(faces.in_colour(label))], tile)
        for label, value in written.items()
    )
    text = "\n".join(f"{label}: {value}" for label, value in written.items())
    return Worked(text, row(tiles, "0.5em", "margin:0.5em 0"))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Worked:
    """Cards in it are drawn as cards.

    >>> table(["Deals", "Mean"], [(10, 5.1), (1000, 4.866)])
    Deals  Mean
    10     5.10
    1,000  4.87
    """
    body = [[_written(cell) for cell in each] for each in rows]
    if odd := next((each for each in body if len(each) != len(header)), None):
        raise CribbageError(f"A row has {plural(len(odd), 'cell')}, and the header {len(header)}.")
    drawn = Table([header, *body], 1)
    return Worked(drawn.text(), drawn.html())


def chart(data: Distribution | Mapping[Any, Any], *, along: str = "", up: str = "") -> Worked:
    """Bars for a distribution, for one or two as {label: distribution}, or for {label: number}."""
    if isinstance(data, Distribution):
        return _distributions({bars.key_text(data): data}, along, up)
    if not isinstance(data, Mapping) or not data:
        raise CribbageError('A chart needs a distribution, or labels and numbers like {"A": 3}.')
    named = {label: each for label, each in data.items() if isinstance(each, Distribution)}
    return (
        _distributions(named, along, up) if len(named) == len(data) else _amounts(data, along, up)
    )


def _distributions(data: Mapping[Any, Distribution], along: str, up: str) -> Worked:
    if len(data) > len(bars.LOOKS):
        raise CribbageError("A chart takes two distributions at most. For more, use plots.compare.")
    each = list(data.values())
    scores = range(min(map(min, each)), max(map(max, each)) + 1)
    _refuse_too_many(len(scores))
    axis = bars.axis_for(each)
    drawn = bars.by_score(scores, lambda score: bars.layers(each, axis, score))
    keys = map(bars.key, bars.LOOKS, map(str, data), each)
    axis, along = axis._replace(title=up or axis.title), along or each[0].about.axis
    text = f"<Chart of {' and '.join(map(str, data))}>"
    return Worked(text, charts.frame(keys, axis, bars.still(drawn), along))


def _amounts(data: Mapping[Any, Any], along: str, up: str) -> Worked:
    _refuse_too_many(len(data))
    for label, value in data.items():
        if not (isinstance(value, Real) and isfinite(value) and float(value) >= 0):
            raise CribbageError(f"The bar {quoted(str(label))} needs a number that is 0 or more.")
    axis = charts.linear(up or "Amount", 1.1 * max(data.values()))  # With room for its label.

    def drawn() -> Iterator[Markup]:
        for label, value in data.items():
            above = str(_written(float(value) if value % 1 else int(value)))
            bar = charts.bar(axis.height(value), Look.SOLID, above)
            yield div(charts.column([bar], str(label)), charts.COLUMN)

    whole = charts.frame([], axis, charts.columns(drawn()), along)
    return Worked(repr(facts(data)), div(whole, f"max-width:{max(24, 4 * len(data))}em"))


def _refuse_too_many(count: int) -> None:
    if count > _MOST_BARS:
        raise CribbageError(f"That is {count:,} bars, and a chart has room for {_MOST_BARS}.")


def _written(value: object) -> object:
    """A small fraction stays exact."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{int(value):,}"
    if isinstance(value, Fraction) and value.denominator < 1000:
        return str(value)
    if isinstance(value, Fraction | float):
        number = float(value)
        return f"{number:.2g}" if 0 < abs(number) < 0.01 else f"{number:,.2f}"
    return value

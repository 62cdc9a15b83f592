"""`chart`, which draws a learner's own distributions or numbers, with no plotting library."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, isfinite
from numbers import Real
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cribedu.display import bars, charts
from cribedu.display.chart_file import Bars, as_svg, with_mean
from cribedu.display.html import div, line
from cribedu.display.worked import Worked, written
from cribedu.errors import CribbageError
from cribedu.files import PathLike, to_path, write_numbered
from cribedu.notation.words import listed, quoted
from cribedu.odds import Distribution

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
        caption = bars.key_text(data) if data.about.exhaustive else data.about.caption()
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
    scores, axis = range(lowest, highest + 1), bars.axis_for(each)
    axis, along = axis._replace(title=up or axis.title), along or each[0].about.axis
    series = [with_mean(name, one, scores) for name, one in data.items()]
    few = len(each) <= len(bars.LOOKS)
    drawn = Bars("The chance of each score", _thinned(scores), series, axis, along, outlined=few)

    def layers(score: int) -> Iterator[Markup]:
        yield from bars.layers(each, axis, score) if few else [_column(drawn, score - lowest)]

    keys = map(bars.key, bars.LOOKS, data, each) if few else _keys(drawn)
    return drawn, charts.frame(keys, axis, bars.still(bars.by_score(scores, layers)), along)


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

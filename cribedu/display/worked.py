"""What a lesson's cell has worked out, as a few numbers or a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any

from markupsafe import Markup

from cribedu.display import faces
from cribedu.display.html import div, framed, row
from cribedu.display.tables import Table
from cribedu.errors import CribbageError
from cribedu.notation.words import plural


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
    shown = {str(label): str(written(value)) for label, value in values.items()}
    tile = "padding:0.4em 0.8em;border-radius:0.5em;background-color:rgba(128,128,128,0.13)"
    tiles = (
        div([div(value, "font-size:1.5em;font-weight:bold"), div(faces.in_colour(label))], tile)
        for label, value in shown.items()
    )
    text = "\n".join(f"{label}: {value}" for label, value in shown.items())
    return Worked(text, row(tiles, "0.5em", "margin:0.5em 0"))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Worked:
    """Cards in it are drawn as cards.

    >>> table(["Deals", "Mean"], [(10, 5.1), (1000, 4.866)])
    Deals  Mean
    10     5.10
    1,000  4.87
    """
    body = [[written(cell) for cell in each] for each in rows]
    if odd := next((each for each in body if len(each) != len(header)), None):
        raise CribbageError(f"A row has {plural(len(odd), 'cell')}, and the header {len(header)}.")
    drawn = Table([header, *body], 1)
    return Worked(drawn.text(), drawn.html())


def written(value: object) -> object:
    """A small fraction stays exact."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{int(value):,}"
    if isinstance(value, Fraction) and value.denominator < 1000:
        return str(value)
    if isinstance(value, Fraction | float):
        number = float(value)
        return f"{number:.2g}" if 0 < abs(number) < 0.01 else f"{number:,.2f}"
    return value

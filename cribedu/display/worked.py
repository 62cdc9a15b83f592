"""What a lesson's cell has worked out, as a few numbers or a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any

from markupsafe import Markup

from cribedu.cards import Cards
from cribedu.display import faces
from cribedu.display.html import div, framed, row
from cribedu.display.tables import Table
from cribedu.errors import CribbageError
from cribedu.notation.words import plural

_EXAMPLE = 'Write it like table(["Deals", "Mean"], [(10, 5.1), (100, 4.9)]).'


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


def table(header: Iterable[object], rows: Iterable[Any]) -> Worked:
    """A table of rows under a header. Cards in it are drawn as cards.

    A row is a list of cells, or a dict that has the header's names as keys. In a table of one
    column, it may be just the value.

    >>> table(["Deals", "Mean"], [(10, 5.1), {"Mean": 4.866, "Deals": 1000}])
    Deals  Mean
    10     5.10
    1,000  4.87
    """
    if _is_one_value(header) or not (names := list(header)):
        raise CribbageError(f"The header must be a list of names. {_EXAMPLE}")
    if _is_one_value(rows):
        raise CribbageError(f"The rows must be a list. {_EXAMPLE}")
    body = [list(map(written, _cells(each, names))) for each in _rows(rows, names)]
    drawn = Table([names, *body], 1)
    return Worked(drawn.text(), drawn.html())


def _is_one_value(value: object) -> bool:
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)


def _rows(rows: Any, names: Sequence[object]) -> Any:
    """Looping over a dict or a pandas DataFrame would give its keys, and none of its values."""
    if hasattr(rows, "columns"):
        if set(names) & set(rows.columns):
            return rows.to_dict("records")
        return rows.itertuples(index=False)
    if not isinstance(rows, Mapping):
        return rows
    if len(names) == 2 and all(map(_is_one_value, rows.values())) and list(rows) != names:
        return rows.items()
    raise CribbageError(
        "It is not clear whether that dict holds rows or columns. For a row from each key and "
        "its value, give data.items(). For columns, give zip(*data.values())."
    )


def _cells(row: Any, names: Sequence[object]) -> Sequence[object]:
    if isinstance(row, Mapping):
        if missing := [name for name in names if name not in row]:
            raise CribbageError(
                f"A row has no {missing[0]!r}. The header's names must be among its keys, "
                f"which are {list(row)}."
            )
        return [row[name] for name in names]
    if isinstance(row, set | frozenset) and len(row) > 1:
        raise CribbageError(f"A set has no order, so it cannot be a row. {_EXAMPLE}")
    is_one_cell = _is_one_value(row) or (isinstance(row, Cards) and len(names) == 1)
    cells = [row] if is_one_cell else list(row)
    if len(cells) != len(names):
        raise CribbageError(
            f"A row has {plural(len(cells), 'cell')}, and the header {len(names)}. {_EXAMPLE}"
        )
    return cells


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

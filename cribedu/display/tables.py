"""Tables and rows of facts, as text for a terminal and as HTML."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple

from markupsafe import Markup

from cribedu.cards import Card, Cards, Rank
from cribedu.display import faces
from cribedu.display.colours import GREY
from cribedu.display.faces import chip, chips, in_colour
from cribedu.display.html import RULE, aside, div, framed, line, row, tag
from cribedu.display.words import plural
from cribedu.notation import CribbageError

_PINNED = "position:sticky;background:var(--jp-layout-color0,Canvas)"
_TIGHT = "padding:0.2em min(0.6em,1vw);writing-mode:horizontal-tb"


class Table(NamedTuple):
    """A table whose first row is its header. The first `left` columns are aligned to the left."""

    rows: Sequence[Sequence[object]]
    left: int = 0
    heading: str = ""
    note: str = ""
    wordy: bool = False
    """Whether the cells are sentences, which a terminal shows better one under another."""
    tight: bool = False
    """Whether there are many short cells. On a phone they slide between the end columns."""

    ruled: bool = False
    """Whether it is a diagram, in which every cell is ruled and each row has a heading."""

    def text(self) -> str:
        if self.wordy:
            header, *body = self.rows
            items = (
                "\n    ".join([str(row[0]), *map("{}: {}".format, header[1:], row[1:])])
                for row in body
            )
            return "\n".join((self.heading, *items, self.note))
        cells = [[str(cell) for cell in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = (
            "  ".join(
                cell.ljust(width) if index < self.left else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(row, widths, strict=True))
            ).rstrip()
            for row in cells
        )
        return "\n".join(filter(None, (self.heading, *lines, self.note)))

    def html(self, heading_style: str = "") -> Markup:
        """Draw the table. Cards are drawn as cards, and any other value is shown as text."""
        header, *body = (self._row(row, is_header=not n) for n, row in enumerate(self.rows))
        size = "font-size:1em;width:auto" if self.ruled else "font-size:0.95em"
        look = f"{size};border-collapse:collapse;margin:0.4em 0;table-layout:auto"
        kind = "cribedu-tight" if self.tight else "cribedu-diagram" if self.ruled else None
        table = tag("table", tag("thead", header) + tag("tbody", body), style=look, kind=kind)
        above = line(self.heading, heading_style) if self.heading else ""
        # A keyboard can scroll only what it can reach.
        frame = tag("div", table, style="overflow-x:auto", tabindex=0 if self.tight else None)
        return above + frame + (aside(self.note) if self.note else "")

    def _row(self, values: Sequence[object], is_header: bool) -> Markup:
        cells = []
        for place, value in enumerate(values):
            if self.ruled and is_header and value == "":
                cells.append(tag("td", style="border:0"))  # The corner heads nothing.
            elif is_header or (self.ruled and place == 0):
                scope = ("col" if is_header else "row") if self.ruled else None
                cells.append(tag("th", _cell(value), scope=scope, style=self._style(place, True)))
            else:
                cells.append(tag("td", _cell(value), style=self._style(place, False)))
        return tag("tr", cells)

    def _style(self, place: int, is_heading: bool) -> str:
        if self.ruled:
            centred = "text-align:center;vertical-align:middle"
            return f"border:1px solid {GREY};padding:0.2em 0.5em;{centred}"
        side = f"text-align:{'left' if place < self.left else 'right'}"
        if not self.tight:
            return f"{side};padding:0.2em 0.6em"
        if place == 0:
            return f"{side};{_TIGHT};{_PINNED};left:0;min-width:5em"
        pinned = f";{_PINNED};right:0" if place == len(self.rows[0]) - 1 else ""
        unbroken = "" if is_heading else ";white-space:nowrap"
        return f"{side};{_TIGHT};border-left:{RULE}{unbroken}{pinned}"


def _cell(value: object) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, Card | Rank):
        return chip(value)
    return chips(value) if isinstance(value, Cards) else in_colour(str(value))


# What a lesson's cell has worked out, as a few numbers or as a table.

_EXAMPLE = 'Write it like table(["Deals", "Mean"], [(10, 5.1), (100, 4.9)]).'


@dataclass(frozen=True, repr=False)
class Worked:
    """A result that is drawn in a notebook or a page, and is plain text anywhere else."""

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
    """Format a value for a table. A fraction with a small denominator stays exact."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{int(value):,}"
    if isinstance(value, Fraction) and value.denominator < 1000:
        return str(value)
    if isinstance(value, Fraction | float):
        number = float(value)
        return f"{number:.2g}" if 0 < abs(number) < 0.01 else f"{number:,.2f}"
    return value

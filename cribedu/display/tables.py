"""Tables, as text for a terminal and as HTML."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from cribedu.cards import Card, Cards, Rank
from cribedu.display.faces import chip, chips
from cribedu.display.html import aside, div, line, tag


class Table(NamedTuple):
    """The first row is the header. The first `left` columns are set left, the rest right."""

    rows: Sequence[Sequence[object]]
    left: int = 0
    heading: str = ""
    note: str = ""
    wordy: bool = False
    """Whether its cells are sentences, which a terminal shows better one under another."""
    tight: bool = False
    """Whether it has many short cells, none of which may be broken to make it fit a phone."""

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
        """Cards are drawn, and all else is text."""
        header, *body = (self._row("td" if n else "th", row) for n, row in enumerate(self.rows))
        look = "font-size:0.95em;border-collapse:collapse;margin:0.4em 0;table-layout:auto"
        table = tag("table", tag("thead", header) + tag("tbody", body), style=look)
        above = line(self.heading, heading_style) if self.heading else ""
        return above + div(table, "overflow-x:auto") + (aside(self.note) if self.note else "")

    def _row(self, name: str, values: Sequence[object]) -> Markup:
        sides = ["left"] * self.left + ["right"] * len(values)
        cells = (
            tag(name, _cell(value), style=f"text-align:{side};{self._spacing(name, side)}")
            for value, side in zip(values, sides, strict=False)
        )
        return tag("tr", cells)

    def _spacing(self, name: str, side: str) -> str:
        if not self.tight:
            return "padding:0.2em 0.6em"
        unbroken = (
            "white-space:nowrap" if (name, side) == ("td", "right") else "overflow-wrap:normal"
        )
        return f"padding:0.2em min(0.6em,1vw);{unbroken}"


def _cell(value: object) -> str:
    if isinstance(value, Card | Rank):
        return chip(value)
    return chips(value) if isinstance(value, Cards) else str(value)

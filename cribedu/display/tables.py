"""Tables, as text for a terminal and as HTML."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from cribedu.cards import Card, Cards, Rank
from cribedu.display.faces import chip, chips, in_colour
from cribedu.display.html import RULE, aside, line, tag

_PINNED = "position:sticky;background:var(--jp-layout-color0,Canvas)"
_TIGHT = "padding:0.2em min(0.6em,1vw);writing-mode:horizontal-tb"


class Table(NamedTuple):
    """The first row is the header. The first `left` columns are set left, the rest right."""

    rows: Sequence[Sequence[object]]
    left: int = 0
    heading: str = ""
    note: str = ""
    wordy: bool = False
    """Whether its cells are sentences, which a terminal shows better one under another."""
    tight: bool = False
    """Whether it has many short cells. On a phone they slide between the first and the last."""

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
        kind = "cribedu-tight" if self.tight else None
        table = tag("table", tag("thead", header) + tag("tbody", body), style=look, kind=kind)
        above = line(self.heading, heading_style) if self.heading else ""
        # A keyboard can scroll only what it can reach.
        frame = tag("div", table, style="overflow-x:auto", tabindex=0 if self.tight else None)
        return above + frame + (aside(self.note) if self.note else "")

    def _row(self, name: str, values: Sequence[object]) -> Markup:
        cells = (
            tag(name, _cell(value), style=self._style(place, is_heading=name == "th"))
            for place, value in enumerate(values)
        )
        return tag("tr", cells)

    def _style(self, place: int, is_heading: bool) -> str:
        side = f"text-align:{'left' if place < self.left else 'right'}"
        if not self.tight:
            return f"{side};padding:0.2em 0.6em"
        if place == 0:
            return f"{side};{_TIGHT};{_PINNED};left:0;min-width:5em"
        pinned = f";{_PINNED};right:0" if place == len(self.rows[0]) - 1 else ""
        unbroken = "" if is_heading else ";white-space:nowrap"
        return f"{side};{_TIGHT};border-left:{RULE}{unbroken}{pinned}"


def _cell(value: object) -> str:
    if isinstance(value, Card | Rank):
        return chip(value)
    return chips(value) if isinstance(value, Cards) else in_colour(str(value))

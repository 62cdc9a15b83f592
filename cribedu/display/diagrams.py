"""The Venn diagram, the two-way table and the tree. The caller says what goes in each place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from cribedu.display.colours import AMBER, BLUE, GREY, tint
from cribedu.display.faces import in_colour
from cribedu.display.html import Content, div, joined, tag
from cribedu.display.tables import Table

A_COLOUR, B_COLOUR = BLUE, AMBER
_MIDDLE = "display:flex;align-items:center;justify-content:center;text-align:center"
_LINE = "0.13em solid"
_HALF_ROW = 1.95  # In em. A whole row has room for a box that a finger can hit.


def _at(place: str, content: Content, style: str = _MIDDLE) -> Markup:
    """Place content in a grid.

    `place` has its first row and column, and those that it stops before.
    """
    return div(content, f"grid-area:{place};{style}")


def _capital(text: str) -> Markup:
    return in_colour(text[:1].upper() + text[1:])


def venn(a: str, b: str, regions: Sequence[Content]) -> Markup:
    """Draw two events. The regions are both, only the first, only the second, and neither."""

    def circle(place: str, colour: str) -> Markup:
        look = (
            f"border:0.2em solid {colour};border-radius:50%;background-color:{tint(colour, 0.16)}"
        )
        return _at(place, "", look)

    def region(place: str, words: str, content: Content) -> Markup:
        style = f"grid-area:{place};{_MIDDLE}"
        return tag("div", content, role="group", aria_label=words, title=words, style=style)

    both, only_a, only_b, neither = regions
    parts = (
        _at("1/1/2/3", _capital(a), "font-weight:bold"),
        _at("1/3/2/4", _capital(b), "font-weight:bold;text-align:right;white-space:nowrap"),
        circle("2/1/4/3", A_COLOUR),
        circle("2/2/4/4", B_COLOUR),
        region("2/1/4/2", f"{a} only", only_a),
        region("2/2/4/3", "both", both),
        region("2/3/4/4", f"{b} only", only_b),
        region("3/4/4/5", "neither", neither),
    )
    grid = "grid-template-columns:4.6em 4.4em 4.6em 3.6em;grid-template-rows:1.4em 5.4em 3.6em"
    frame = f"display:inline-grid;{grid};padding:0.3em 0.3em 0.5em 0.8em;border:1px solid {GREY}"
    return tag("div", div(parts, frame), kind="cribedu-diagram", style="margin:0.5em 0")


def table(columns: Sequence[str], rows: Sequence[tuple[str, Sequence[Content]]]) -> Markup:
    """Draw a ruled table, from its columns' headings, and each row's heading and cells."""
    header = ["", *map(_capital, columns)]
    body = ([_capital(heading), *map(joined, cells)] for heading, cells in rows)
    return Table([header, *body], ruled=True).html()


def two_way(a: str, b: str, cells: Sequence[Content]) -> Markup:
    """Draw a two-way table from nine cells, row by row, with the totals last in each direction."""
    rows = [(a, cells[:3]), (f"not {a}", cells[3:6]), ("total", cells[6:])]
    return table([b, f"not {b}", "total"], rows)


def with_totals(regions: Sequence[int]) -> list[int]:
    """Turn the four regions of a Venn diagram into the nine numbers of a two-way table."""
    both, only_a, only_b, neither = regions
    rows = (both, only_a), (only_b, neither), (both + only_b, only_a + neither)
    return [number for pair in rows for number in (*pair, sum(pair))]


class Branch(NamedTuple):
    along: Content
    """What is written along the branch: a chance, or in a frequency tree an outcome."""
    end: Content


def tree(
    heads: Sequence[str],
    firsts: Sequence[Branch],
    seconds: Sequence[Branch],
    results: Sequence[Content] = (),
    root: str = "",
) -> Markup:
    """Draw two branches, and two more from each.

    `heads` has the headings of the stages and results.
    """

    def parts() -> Iterator[Markup]:
        for head, columns in zip(heads, ((2, 5), (5, 8), (8, 9)), strict=False):
            yield _at(f"1/{columns[0]}/2/{columns[1]}", head, f"{_MIDDLE};font-weight:bold")
        yield _at("6/1/8/2", root, f"{_MIDDLE};font-weight:bold;padding-right:0.2em")
        for number, second in enumerate(seconds):
            level, parent = 4 + 2 * number, 5 + 4 * (number // 2)
            if number % 2 == 0:
                yield from _branch(firsts[number // 2], 2, 7, parent)
            yield from _branch(second, 5, parent, level)
            if results:
                yield _at(f"{level - 1}/8/{level + 1}/9", results[number])

    stage = "1.1em minmax(3.6em,auto) minmax(3.5em,auto)"
    columns = f"auto {stage} {stage} {'minmax(4.6em,auto)' if results else '0'}"
    grid = f"grid-template-columns:{columns};grid-template-rows:auto repeat(9,{_HALF_ROW}em)"
    style = f"display:grid;justify-content:start;{grid};line-height:1.1;margin:0.5em 0"
    return tag("div", parts(), kind="cribedu-diagram cribedu-tree", style=style)


def _branch(branch: Branch, column: int, start: int, level: int) -> Iterator[Markup]:
    """Draw a branch that bends from the grid line `start` to the line `level`, under its label."""
    top, bottom = sorted((start, level))
    side = "top" if level < start else "bottom"
    bend = f"border-left:{_LINE};border-{side}:{_LINE};border-{side}-left-radius:1.6em 100%"
    above = f"{_MIDDLE};align-items:flex-end;padding:0 0.15em 0.2em"
    yield _at(f"{top}/{column}/{bottom}/{column + 2}", "", bend)
    yield _at(f"{level - 2}/{column + 1}/{level}", branch.along, above)
    yield _at(f"{level - 1}/{column + 2}/{level + 1}", branch.end, f"{_MIDDLE};padding:0 0.25em")

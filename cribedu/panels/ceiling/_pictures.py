"""For each case of the proof, every selection from five cards, with the fifteens lit up."""

from collections.abc import Callable, Iterable, Sequence
from math import comb

from markupsafe import Markup

from cribedu.cards import Rank
from cribedu.display.counts import COLOURS
from cribedu.display.html import GREY, Content, aside, div, span, tag
from cribedu.notation import RANK_LABELS
from cribedu.odds.ceilings import ProofCase, Selection, chains, selections, total_of
from cribedu.scoring import Kind

_CELL = "text-align:center;border-radius:0.6em;line-height:1.5"
_PLAIN = "background-color:rgba(128,128,128,0.15)"
_LIT = f"background-color:{COLOURS[Kind.FIFTEEN]};color:#fff;font-weight:bold"


def _four_of_a_kind(ranks: Sequence[int]) -> Markup:
    four, fifth = Rank(ranks[0]), Rank(ranks[4])
    rows = (
        (
            "+".join([str(four)] * taken) or "none",
            str(comb(4, taken)),
            _total(taken * four.value),
            _total(taken * four.value + fifth.value),
        )
        for taken in range(5)
    )
    header = ("From the four", "Ways", "Alone", f"With the {fifth}")
    return _grid(header, rows) + aside("Each lit total is as many fifteens as its row has ways.")


def _run(ranks: Sequence[int]) -> Markup:
    def named(selection: Selection) -> str:
        return "+".join(RANK_LABELS[ranks[place]] for place in selection) or "none"

    others = selections([3, 4])
    rows = (
        (named(taken), *(_total(total_of(ranks, taken + more)) for more in others))
        for taken in selections([0, 1, 2])
    )
    note = "A row is a selection from the run, and a column is one from the other two."
    return _grid(("", *map(named, others)), rows) + aside(note)


def _chains(ranks: Sequence[int]) -> Markup:
    def link(selection: Selection) -> Markup:
        dots = "".join("●" if place in selection else "○" for place in range(5))
        which = div(dots, "font-size:0.62em;line-height:1.2;padding-top:0.2em;white-space:nowrap")
        total = total_of(ranks, selection)
        cell = div([which, div(str(total), "line-height:1.15")], _look(total) + ";flex-grow:4")
        return tag("div", cell, title=_in_words(ranks, selection), style="display:flex;width:14%")

    def chain(links: list[Selection]) -> Markup:
        join = span("", f"width:3.2%;height:2px;background-color:{GREY}")
        drawn = (piece for each in links for piece in (join, link(each)))
        _, *pieces = drawn
        return div(pieces, "display:flex;justify-content:center;align-items:center;margin:2px 0")

    sizes = (span(str(size), "width:14%;text-align:center") for size in range(6))
    top = div(sizes, "display:flex;justify-content:space-between;font-weight:bold")
    note = "The dots show which of the five cards are taken. Each step to the right adds one."
    heading = div("Cards taken", "text-align:center;font-size:0.85em")
    return div([heading, top, map(chain, chains(5))], "max-width:30em") + aside(note)


PICTURES: dict[ProofCase, Callable[[Sequence[int]], Markup]] = {
    ProofCase.FOUR_OF_A_KIND: _four_of_a_kind,
    ProofCase.RUN: _run,
    ProofCase.OTHER: _chains,
}


def _in_words(ranks: Sequence[int], selection: Selection) -> str:
    return " + ".join(RANK_LABELS[ranks[place]] for place in selection) or "No cards"


def _look(total: int) -> str:
    return f"{_CELL};{_LIT if total == 15 else _PLAIN}"


def _total(total: int) -> Markup:
    return div(str(total), _look(total))


def _grid(header: Sequence[str], rows: Iterable[Sequence[Content]]) -> Markup:
    look = "padding:1px 2px;border:0;text-align:center;background-color:transparent"

    def line_of(cells: Sequence[Content], heading: bool) -> Markup:
        names = ("th" if cell and (heading or not n) else "td" for n, cell in enumerate(cells))
        drawn = (tag(name, cell, style=look) for name, cell in zip(names, cells, strict=True))
        return tag("tr", drawn, style="background-color:transparent")

    body = tag("tbody", (line_of(cells, False) for cells in rows))
    whole = "width:100%;max-width:26em;margin:0.3em 0;font-size:1em;table-layout:auto"
    return tag(
        "table", tag("thead", line_of(header, True)), body, style=whole, kind="cribedu-tight"
    )

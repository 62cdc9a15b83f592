"""Try to beat the upper bound, or ceiling, of one case in the proof of 29.

The panel comes first, and then the picture for each case.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import comb
from typing import Self

from markupsafe import Markup

from cribedu.cards import Rank
from cribedu.display import faces
from cribedu.display.colours import BLUE, GREY, WHITE
from cribedu.display.counts import COLOURS
from cribedu.display.html import Content, aside, div, joined, line, row, span, tag
from cribedu.kit.panels import Declaration, Event, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.working import WorkingPanel, read_count
from cribedu.kit.progress.entries import Working
from cribedu.notation import JACK, RANK_LABELS, RANK_NAMES, RANKS, CribbageError
from cribedu.odds.ceilings import (
    CEILINGS,
    ProofCase,
    Selection,
    best_points,
    case_of,
    chains,
    selections,
    total_of,
)
from cribedu.scoring import Kind

# Cards that change together, each given by how far it is above the rank that is chosen for them.
_GROUPS: dict[ProofCase, dict[str, tuple[int, ...]]] = {
    ProofCase.FOUR_OF_A_KIND: {"Four alike": (0, 0, 0, 0), "Fifth": (0,)},
    ProofCase.RUN: {"The run": (0, 1, 2), "Fourth": (0,), "Fifth": (0,)},
    ProofCase.OTHER: dict.fromkeys(("First", "Second", "Third", "Fourth", "Fifth"), (0,)),
}
_FIRST_RANKS = {
    ProofCase.FOUR_OF_A_KIND: (6, 9),
    ProofCase.RUN: (3, 7, 13),
    ProofCase.OTHER: (2, 3, 5, 7, 13),
}
_IN_ANOTHER_CASE = {
    ProofCase.FOUR_OF_A_KIND: "These cards have four of a kind, so they belong to Case 1.",
    ProofCase.RUN: "These cards have a run, so they belong to Case 2.",
}


@dataclass(frozen=True)
class CeilingTesterPanel(WorkingPanel):
    """Choose ranks, and try to beat the upper bound of one case in the proof of 29.

    `case` is "four-of-a-kind", "run" or "other". The five `ranks`, and their `total` with the best
    suits, can be read and observed.
    """

    declaration = Declaration("CeilingTester", read_only=("ranks", "total"), waits_for_the_log=True)

    case: ProofCase
    chosen: tuple[int, ...]
    """The rank that is chosen for each group of cards."""
    changing: int
    """The group that the next rank is for."""
    best: int = 0
    """The highest total that the learner has found within this case."""

    @classmethod
    def start(cls, case: str) -> Self:
        case = ProofCase.read(case)
        panel = cls(case, _FIRST_RANKS[case], len(_FIRST_RANKS[case]) - 1)
        return panel.with_best_noted().resumed("ceiling", case)

    @property
    def working(self) -> Working:
        return {"ranks": " ".join(map(str, self.chosen)), "best": str(self.best)}

    def with_working(self, working: Working) -> Self:
        best = read_count(working["best"], sum(CEILINGS[self.case]))
        return replace(self, best=best).with_chosen(tuple(map(int, working["ranks"].split())))

    @property
    def groups(self) -> dict[str, tuple[int, ...]]:
        """The ranks of the cards in each group, by the group's name."""
        named = zip(_GROUPS[self.case].items(), self.chosen, strict=True)
        return {name: tuple(rank + up for up in above) for (name, above), rank in named}

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(rank for group in self.groups.values() for rank in group)

    @property
    def total(self) -> int:
        return best_points(self.ranks).total

    def with_rank(self, rank: int) -> Self:
        """Choose a rank for the group that is being changed."""
        chosen = tuple(rank if n == self.changing else old for n, old in enumerate(self.chosen))
        return self.with_chosen(chosen)

    def with_chosen(self, chosen: tuple[int, ...]) -> Self:
        """Choose a rank for every group, and refuse five cards that the deck does not have."""
        new = replace(self, chosen=chosen)
        if not set(new.ranks) <= set(RANKS):
            raise CribbageError(f"A run can start no higher than a {RANK_NAMES[JACK]}.")
        if max(Counter(new.ranks).values()) > 4:
            raise CribbageError("The deck has only four cards of each rank.")
        return new.with_best_noted()

    def with_best_noted(self) -> Self:
        """Raise the learner's best total to this hand's, if the hand belongs to this case."""
        is_in_the_case = case_of(self.ranks) is self.case
        return replace(self, best=max(self.best, self.total)) if is_in_the_case else self

    def after(self, event: Event) -> Self:
        match event.action:
            case "change":
                return replace(self, changing=int(event.value))
            case "rank":
                return self.with_rank(int(event.value))
        raise unknown_action(event)

    def draw(self) -> Markup:
        groups = (
            self._group(n, name, ranks) for n, (name, ranks) in enumerate(self.groups.items())
        )
        labels = {str(rank): RANK_LABELS[rank] for rank in RANKS}
        choosing = ui.box(
            "table",
            ui.group("groups", "Cards to change", groups),
            ui.box("ranks", ui.switch("Rank", "rank", labels, str(self.chosen[self.changing]))),
            ui.alert(),
            ui.status(self._tally()),
        )
        picture = ui.reply(_PICTURES[self.case](self.ranks))
        return ui.box("page cb-ceiling", choosing, picture) + self.footer("This hand")

    def picture(self) -> Markup:
        return row(map(faces.rank_face, self.ranks)) + _PICTURES[self.case](self.ranks)

    def _group(self, number: int, name: str, ranks: tuple[int, ...]) -> Markup:
        return ui.button(
            div(name) + row(map(faces.rank_face, ranks), "0.2em", "flex-wrap:nowrap"),
            "change",
            number,
            kind="cb-group",
            aria_pressed=number == self.changing,
        )

    def _tally(self) -> Markup:
        case = case_of(self.ranks)
        points, most = best_points(self.ranks), CEILINGS[case]
        total = (
            tag("b", f"Total {points.total}") + f" with the best suits. Your best is {self.best}."
        )
        return joined(
            _meter("Points for fifteens", points.fifteens, most.fifteens),
            _meter("Pairs, runs, suits", points.rest, most.rest),
            div(total, "margin-top:0.3em") if case is self.case else line(_IN_ANOTHER_CASE[case]),
        )


def _meter(name: str, points: int, ceiling: int) -> Markup:
    """Draw some points as a bar that reaches toward their ceiling."""
    look = f"height:0.8em;width:{100 * points / ceiling:.0f}%;background-color:{BLUE}"
    track = f"width:{5 * ceiling}%;border-right:3px solid;background-color:{GREY}44"
    filled = div(tag("div", kind="cribedu-bar", style=look), track)
    return ui.box("meter", div(name), div(filled), div([tag("b", str(points)), f" of {ceiling}"]))


# Every selection from five cards, with the fifteens lit up

_CELL = "text-align:center;border-radius:0.6em;line-height:1.5"
_PLAIN = "background-color:rgba(128,128,128,0.15)"
_LIT = f"background-color:{COLOURS[Kind.FIFTEEN]};color:{WHITE};font-weight:bold"


def _four_of_a_kind(ranks: Sequence[int]) -> Markup:
    """Draw the totals of 0 to 4 of the four alike, without the fifth card and with it."""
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
    header = ("Taken", "Ways", "Alone", f"With the {fifth}")
    note = "A lit total counts as one fifteen for each of the ways in its row."
    return _grid(header, rows) + aside(note)


def _run(ranks: Sequence[int]) -> Markup:
    """Draw the total of each selection from the run with each selection from the other two."""

    def named(selection: Selection) -> str:
        return "+".join(RANK_LABELS[ranks[place]] for place in selection) or "none"

    others = selections([3, 4])
    rows = (
        (named(taken), *(_total(total_of(ranks, taken + more)) for more in others))
        for taken in selections([0, 1, 2])
    )
    note = "A row takes cards from the run, and a column adds extra cards."
    return _grid(("", *map(named, others)), rows) + aside(note)


def _chains(ranks: Sequence[int]) -> Markup:
    """Draw all 32 selections as chains, in which each link adds one card."""

    def link(selection: Selection) -> Markup:
        dots = "".join("●" if place in selection else "○" for place in range(5))
        which = div(dots, "font-size:0.62em;line-height:1.2;padding-top:0.2em;white-space:nowrap")
        total = total_of(ranks, selection)
        cell = div([which, div(str(total), "line-height:1.15")], _look(total) + ";flex-grow:4")
        return tag("div", cell, title=_in_words(ranks, selection), style="display:flex;width:14%")

    def chain(links: list[Selection]) -> Markup:
        join = span("", f"width:3.2%;height:2px;background-color:{GREY}")
        drawn = (piece for selection in links for piece in (join, link(selection)))
        _, *pieces = drawn
        return div(pieces, "display:flex;justify-content:center;align-items:center;margin:2px 0")

    sizes = (span(str(size), "width:14%;text-align:center") for size in range(6))
    top = div(sizes, "display:flex;justify-content:space-between;font-weight:bold")
    note = "The dots show which of the five cards are taken. Each step adds a card."
    heading = div("Cards taken", "text-align:center;font-size:0.85em")
    return div([heading, top, map(chain, chains(5))], "max-width:30em") + aside(note)


_PICTURES: dict[ProofCase, Callable[[Sequence[int]], Markup]] = {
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

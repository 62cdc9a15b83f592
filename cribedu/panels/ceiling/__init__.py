"""Try to beat one of the three ceilings in the proof that 29 is the most."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display import faces
from cribedu.display.html import BLUE, GREY, div, joined, line, row, tag
from cribedu.notation import JACK, RANK_LABELS, RANK_NAMES, RANKS, CribbageError
from cribedu.odds.ceilings import CEILINGS, ProofCase, best_points, case_of
from cribedu.panels import Event, unknown
from cribedu.panels import _controls as ui
from cribedu.panels._working import WorkingPanel, read_count
from cribedu.panels.ceiling._pictures import PICTURES
from cribedu.progress.entries import Working

# Cards that change together, each given by how far it is above the rank that is chosen for them.
_GROUPS: dict[ProofCase, dict[str, tuple[int, ...]]] = {
    ProofCase.FOUR_OF_A_KIND: {"The four": (0, 0, 0, 0), "Fifth": (0,)},
    ProofCase.RUN: {"The run": (0, 1, 2), "Fourth": (0,), "Fifth": (0,)},
    ProofCase.OTHER: dict.fromkeys(("First", "Second", "Third", "Fourth", "Fifth"), (0,)),
}
_TO_BEGIN = {
    ProofCase.FOUR_OF_A_KIND: (6, 9),
    ProofCase.RUN: (3, 7, 13),
    ProofCase.OTHER: (2, 3, 5, 7, 13),
}
_BELONGS = {
    ProofCase.FOUR_OF_A_KIND: "That is four of a kind, which has a ceiling of its own.",
    ProofCase.RUN: "That has a run, so it has a ceiling of its own.",
}


@dataclass(frozen=True)
class CeilingPanel(WorkingPanel):
    case: ProofCase
    chosen: tuple[int, ...]
    """A rank for each group."""
    changing: int
    """The group that the next rank is for."""
    best: int = 0

    @classmethod
    def start(cls, case: str) -> Self:
        case = ProofCase.read(case)
        panel = cls(case, _TO_BEGIN[case], len(_TO_BEGIN[case]) - 1)
        return panel.recorded().resumed("ceiling", case)

    @property
    def working(self) -> Working:
        return {"ranks": " ".join(map(str, self.chosen)), "best": str(self.best)}

    def with_working(self, working: Working) -> Self:
        best = read_count(working["best"], sum(CEILINGS[self.case]))
        return replace(self, best=best).with_chosen(tuple(map(int, working["ranks"].split())))

    @property
    def groups(self) -> dict[str, tuple[int, ...]]:
        named = zip(_GROUPS[self.case].items(), self.chosen, strict=True)
        return {name: tuple(rank + up for up in above) for (name, above), rank in named}

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(rank for group in self.groups.values() for rank in group)

    @property
    def total(self) -> int:
        return best_points(self.ranks).total

    def with_rank(self, rank: int) -> Self:
        chosen = tuple(rank if n == self.changing else old for n, old in enumerate(self.chosen))
        return self.with_chosen(chosen)

    def with_chosen(self, chosen: tuple[int, ...]) -> Self:
        if not set((new := replace(self, chosen=chosen)).ranks) <= set(RANKS):
            raise CribbageError(f"A run can start no higher than a {RANK_NAMES[JACK]}.")
        if max(Counter(new.ranks).values()) > 4:
            raise CribbageError("The deck has only four cards of each rank.")
        return new.recorded()

    def recorded(self) -> Self:
        counts = case_of(self.ranks) is self.case
        return replace(self, best=max(self.best, self.total)) if counts else self

    def after(self, event: Event) -> Self:
        match event.action:
            case "change":
                return replace(self, changing=int(event.value))
            case "rank":
                return self.with_rank(int(event.value))
        raise unknown(event)

    def draw(self) -> Markup:
        groups = (self._group(number, *each) for number, each in enumerate(self.groups.items()))
        labels = {str(rank): RANK_LABELS[rank] for rank in RANKS}
        choosing = ui.box(
            "table",
            ui.group("groups", "Cards to change", groups),
            ui.box("ranks", ui.switch("Rank", "rank", labels, str(self.chosen[self.changing]))),
            ui.alert(),
            ui.status(self._tally()),
        )
        picture = ui.reply(PICTURES[self.case](self.ranks))
        return ui.box("page cb-ceiling", choosing, picture) + self.ending("This hand")

    def picture(self) -> Markup:
        return row(map(faces.rank_face, self.ranks)) + PICTURES[self.case](self.ranks)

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
        total = tag("b", f"Total {points.total}") + f" with the best suits. Your best: {self.best}."
        return joined(
            _meter("Points for fifteens", points.fifteens, most.fifteens),
            _meter("Pairs, runs, suits", points.rest, most.rest),
            div(total, "margin-top:0.3em") if case is self.case else line(_BELONGS[case]),
        )


def _meter(name: str, points: int, ceiling: int) -> Markup:
    look = f"height:0.8em;width:{100 * points / ceiling:.0f}%;background-color:{BLUE}"
    track = f"width:{5 * ceiling}%;border-right:3px solid;background-color:{GREY}44"
    filled = div(tag("div", kind="cribedu-bar", style=look), track)
    return ui.box("meter", div(name), div(filled), div([tag("b", str(points)), f" of {ceiling}"]))

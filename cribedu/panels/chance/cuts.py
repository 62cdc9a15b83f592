"""Cut the deck again and again, and watch a relative frequency settle."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import Self

from markupsafe import Markup

from cribedu.cards import DECK, Card
from cribedu.display import charts, diagrams, faces
from cribedu.display.html import BLUE, GREY, div, line, span
from cribedu.notation import CribbageError, flag, whole_number
from cribedu.odds.events import CardEvent, Ratio
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.panels.chance._choosing import event_switch

_MOST = 10_000
_POINTS_ON_THE_LINE = 200
_UP = charts.linear("Relative frequency", 1)


@dataclass(frozen=True)
class CutsPanel(Panel):
    event: CardEvent
    exact: bool
    """Whether the probability and the expected frequency are shown too."""
    seed: int | None
    cuts: tuple[Card, ...] = ()

    @classmethod
    def start(
        cls, event: str = "worth-ten", *, exact: bool = False, seed: int | None = None
    ) -> Self:
        number = None if seed is None else whole_number("seed", seed)
        return cls(CardEvent.read(event), flag("exact", exact), number)

    @property
    def frequency(self) -> int:
        return sum(map(self.event.holds_for, self.cuts))

    @property
    def probability(self) -> Ratio:
        return Ratio(sum(map(self.event.holds_for, DECK)), len(DECK))

    def apply(self, event: Event) -> Self:
        match event.action:
            case "cut":
                return self._cut(int(event.value))
            case "event":
                return replace(self, event=CardEvent.read(event.value))
            case "clear":
                return replace(self, cuts=())
        raise unknown(event)

    def _cut(self, more: int) -> Self:
        if len(self.cuts) + more > _MOST:
            raise CribbageError(f"It stops at {_MOST:,} cuts. Press Start again.")
        rng = Random(None if self.seed is None else f"{self.seed}/{len(self.cuts)}")
        return replace(self, cuts=(*self.cuts, *rng.choices(DECK, k=more)))

    def draw(self) -> Markup:
        cut = (ui.main_button(f"Cut {n:,}", "cut", n, repeats=True) for n in (1, 10, 100, 1000))
        again = ui.button("Start again", "clear", enabled=bool(self.cuts))
        card = ui.still_card(self.cuts[-1]) if self.cuts else faces.back()
        return ui.box(
            "page",
            ui.box("row", cut, again),
            ui.alert(),
            ui.box(
                "figures",
                ui.reply(ui.box("cut", card, ui.status(line(self._news()))), self._table()),
                self._chart(),
            ),
            event_switch("Event", "event", self.event),
        )

    def picture(self) -> Markup:
        return faces.back() + line(self._news()) + self._table()

    def _news(self) -> str:
        if not self.cuts:
            return f"How often is the card {self.event.phrase()}?"
        last, trials = self.cuts[-1], len(self.cuts)
        latest = f"{last} is {self.event.phrase(self.event.holds_for(last))}."
        return f"{latest} So far, {self.frequency:,} of {trials:,} were {self.event.phrase()}."

    def _table(self) -> Markup:
        trials, chance = len(self.cuts), self.probability
        times = self.frequency, trials - self.frequency
        rows = [
            ("frequency", [f"{n:,}" for n in times]),
            (
                "relative frequency",
                [_decimal(Fraction(n, trials)) if trials else "–" for n in times],
            ),
        ]
        if self.exact:
            chances = chance.chance, 1 - chance.chance
            rows.insert(1, ("expected frequency", [f"{float(p * trials):,.1f}" for p in chances]))
            rows.append(("probability", [_decimal(p) for p in chances]))
        return diagrams.table([self.event.name_when(each) for each in (True, False)], rows)

    def _chart(self) -> Markup:
        last = next(
            n for n in (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, _MOST) if n >= len(self.cuts)
        )
        hits = list(enumerate(accumulate(map(self.event.holds_for, self.cuts)), 1))
        every = max(1, len(hits) // _POINTS_ON_THE_LINE)
        points = [(n / last, so_far / n) for n, so_far in (*hits[::every], *hits[-1:])]
        shapes = [charts.path(points, stroke=BLUE, stroke_width=2.5)] if points else []
        keys = [div([span("━", f"color:{BLUE}"), " Your cuts"])]
        if self.exact:
            level = float(self.probability.chance)
            dashes = {"stroke": "currentColor", "stroke_dasharray": "6 4", "stroke_width": 1.5}
            shapes.append(charts.path([(0, level), (1, level)], **dashes))
            keys.append(div([span("╌", f"color:{GREY}"), f" Probability: {self.probability}"]))
        drawn = charts.drawing(shapes, "The relative frequency after each cut")
        ruler = charts.ruler([f"{last * n // 5:,}" for n in range(6)])
        return charts.frame(keys, _UP, drawn + ruler, "Cuts")


def _decimal(share: Fraction) -> str:
    return f"{float(share):.3f}"

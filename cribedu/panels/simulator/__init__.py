"""Deal hands at random, and watch their scores settle toward the exact figures."""

from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any, Self

from markupsafe import Markup

from cribedu.cards import DECK, Card, Cards
from cribedu.display import faces
from cribedu.display.html import div, headline, line
from cribedu.display.words import plural
from cribedu.notation import CribbageError, Keyword, whole_number
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import of_all_hands
from cribedu.odds.quick_score import score
from cribedu.panels import Event, _tapped_bar, unknown
from cribedu.panels import _controls as ui
from cribedu.panels._working import WorkingPanel
from cribedu.panels.simulator import _figures, _pooling
from cribedu.panels.simulator._pooling import Result
from cribedu.progress.entries import Working

_BATCHES = (1, 10, 1000)
_MOST_DEALS = 100_000


class Show(Keyword):
    BOTH = "both"
    SCORES = "scores"
    MEAN = "mean"


@dataclass(frozen=True)
class SimulatorPanel(WorkingPanel):
    seed: int | None
    show: Show
    shuffler: tuple[Any, ...] | None = None
    """Its state, so that a seed gives the same deals whichever buttons are pressed."""
    scores: tuple[int, ...] = ()
    last: tuple[Cards, Card] | None = None
    others: tuple[Result, ...] = ()
    """Classmates' results."""
    tapped: int | None = None

    @classmethod
    def start(cls, *, seed: int | None = None, show: str = "both") -> Self:
        panel = cls(None if seed is None else whole_number("seed", seed), Show.read(show))
        return panel.resumed("simulator", panel.show, panel.seed)

    @property
    def working(self) -> Working:
        """The results that were typed in. The simulator's own deals are not the learner's work."""
        return {"pooled": _pooling.write_results(self.others)}

    def with_working(self, working: Working) -> Self:
        return replace(self, others=_pooling.read_results(working["pooled"]))

    @property
    def mean(self) -> Fraction | None:
        return Result.of(self.scores).mean if self.scores else None

    def dealt(self, deals: int) -> Self:
        if len(self.scores) + deals > _MOST_DEALS:
            raise CribbageError(f"It stops at {_MOST_DEALS:,} deals. Press Start again.")
        rng = Random(self.seed)
        if self.shuffler:
            rng.setstate(self.shuffler)
        fives = [rng.sample(DECK, 5) for _ in range(deals)]
        scores = (*self.scores, *(score(five[:4], five[4]) for five in fives))
        last = Cards(fives[-1][:4]), fives[-1][4]
        return replace(self, shuffler=rng.getstate(), scores=scores, last=last, tapped=None)

    def after(self, event: Event) -> Self:
        match event.action:
            case "deal":
                return self.dealt(int(event.value))
            case "clear":
                return replace(self, shuffler=None, scores=(), last=None, others=(), tapped=None)
            case "score":
                return replace(self, tapped=int(event.value))
            case "pool-totals":
                result = _pooling.read_totals(event.fields["deals"], event.fields["points"])
                return replace(self, others=(*self.others, result))
            case "pool-scores":
                result = _pooling.read_scores(event.fields["scores"])
                return replace(self, others=(*self.others, result))
            case "undo":
                return replace(self, others=self.others[:-1])
        raise unknown(event)

    def draw(self) -> Markup:
        own = Result.of(self.scores)
        buttons = (ui.main_button(f"Deal {n:,}", "deal", n, repeats=True) for n in _BATCHES)
        again = ui.button("Start again", "clear", enabled=bool(self.scores or self.others))
        return ui.box(
            "page cb-simulator",
            ui.box("row", *buttons),
            ui.alert("deal"),
            ui.reply(
                ui.box("dealt", self._cards(), ui.status(self._news(own))),
                ui.box("figures", *self._figures(own)),
            ),
            _pooling.controls(own, self.others, totals=self.show is not Show.SCORES),
            ui.box("row", again),
            ui.catching_up("The pool", self.overtaken),
        )

    def picture(self) -> Markup:
        cards = faces.spread([faces.back()] * 4, faces.back(), crib=False)
        return cards + _figures.histogram(Result.of(()), ())

    def _cards(self) -> Markup:
        if not self.last:
            return faces.spread([faces.back()] * 4, faces.back(), crib=False)
        hand, starter = self.last
        return faces.spread(map(ui.still_card, hand), ui.still_card(starter), crib=False)

    def _news(self, own: Result) -> Markup:
        if not self.scores:
            return headline("No deals yet") + line("Each is five cards from a fresh shuffle.")
        summary = (
            f"{plural(own.deals, 'deal')}: mean {float(own.mean):.3f}, best {max(self.scores)}"
        )
        return headline(f"This hand scores {self.scores[-1]}") + line(f"{summary}.")

    def _figures(self, own: Result) -> list[Markup]:
        set_out = _tapped_bar.tappable(of_all_hands(), self.tapped)
        latest = self.scores[-1] if self.scores else None
        story = _tapped_bar.story(Conditions(), of_all_hands(), self.tapped)
        figures = []
        if self.show is not Show.MEAN:
            figures.append(div([_figures.histogram(own, self.others, latest, set_out), story]))
        if self.show is not Show.SCORES:
            figures.append(div(_figures.funnel(self.scores, self.others)))
        return figures

"""Ask the deck a question by clicking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from markupsafe import Markup

from cribedu.cards import Card, Cards, Rank, toggled
from cribedu.display import bar_charts, faces
from cribedu.display.bar_charts import chart_file
from cribedu.display.files import File
from cribedu.display.html import div, joined, row, span, tag
from cribedu.notation import (
    RANK_CODES,
    RANK_LABELS,
    RANKS,
    CribbageError,
    Keyword,
    flag,
    whole_number,
)
from cribedu.odds.conditions import Conditions, read_conditions
from cribedu.odds.distributions import Distribution, count_scores, of_all_hands
from cribedu.odds.skilled import kept_hands
from cribedu.panels import Event, Panel, _tapped_bar, unknown
from cribedu.panels import _controls as ui
from cribedu.scoring import PARTS

_NO_CARDS = Cards()


class Picking(Keyword):
    """What a click on the deck picks."""

    HELD = "held"
    STARTER = "starter"
    ELSEWHERE = "elsewhere"


class Against(Keyword):
    """What the outline shows."""

    RANDOM = "random"
    PONE = "pone"
    DEALER = "dealer"
    PINNED = "pinned"


@dataclass(frozen=True)
class ExplorerPanel(Panel):
    holding: Cards
    starter: Card | Rank | None
    crib: bool
    part: str | None
    log_scale: bool = False
    score: int | None = None
    excluding: Cards = _NO_CARDS
    picking: Picking = Picking.HELD
    chosen_against: Against = Against.RANDOM
    pinned: Distribution | None = None

    @classmethod
    def start(cls, **conditions: Any) -> Self:
        return cls(Cards(), None, False, None).asking(**conditions)

    @property
    def conditions(self) -> Conditions:
        return Conditions(self.crib, self.holding, self.starter, self.excluding, self.part)

    @cached_property
    def distribution(self) -> Distribution:
        return count_scores(self.conditions)

    @property
    def comparisons(self) -> dict[Against, str]:
        """Only those that count the same points as the question. Kept hands are whole scores."""
        labels = {Against.RANDOM: "Random cards"}
        if self.part is None:
            labels |= {Against.PONE: "Kept by pone", Against.DEALER: "Kept by the dealer"}
        if self.pinned and self.pinned.about.part == self.part:
            labels[Against.PINNED] = "Pinned"
        return labels

    @property
    def against(self) -> Against:
        return self.chosen_against if self.chosen_against in self.comparisons else Against.RANDOM

    @property
    def baseline(self) -> Distribution:
        match self.against:
            case Against.PONE | Against.DEALER:
                return kept_hands(dealer=self.against is Against.DEALER)
            case Against.PINNED if self.pinned:
                return self.pinned
        return of_all_hands(self.crib, self.part)

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action != "save":
            return ()
        return [
            File("cribedu-chart.svg", chart_file(self.distribution, self.baseline, self.log_scale))
        ]

    @property
    def code(self) -> str:
        arguments = self.conditions.arguments()
        written = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
        return f"cb.distribution({written})".replace("'", '"')

    def asking(self, **changes: Any) -> Self:
        """Change some conditions, checking that they still make sense together."""
        new = replace(self, **changes)
        conditions = read_conditions(new.crib, new.holding, new.starter, new.excluding, new.part)
        read = {
            name: getattr(conditions, name)
            for name in ("holding", "starter", "excluding", "crib", "part")
        }
        return replace(new, **read)

    def pick(self, card: Card) -> Self:
        if card == self.starter:
            return self.asking(starter=None)
        if card in self.holding:
            return self.asking(holding=toggled(self.holding, card))
        if card in self.excluding or self.picking is Picking.ELSEWHERE:
            return self.asking(excluding=toggled(self.excluding, card))
        if self.picking is Picking.STARTER or (len(self.holding) == 4 and self.starter is None):
            return self.asking(starter=card)
        if len(self.holding) == 4:
            raise CribbageError("Four cards are held already. Tap one to put it back.")
        return self.asking(holding=(*self.holding, card))

    def with_log(self, log: bool) -> Self:
        return replace(self, log_scale=flag("log_scale", log))

    def with_score(self, score: int | None) -> Self:
        return replace(self, score=None if score is None else whole_number("A score", score))

    def apply(self, event: Event) -> Self:
        match event.action:
            case "pick":
                return self.pick(Card.parse(event.value))
            case "target":
                return replace(self, picking=Picking(event.value))
            case "rank":
                return self.asking(starter=event.value or None)
            case "mode":
                return self.asking(crib=event.value == "crib")
            case "part":
                return self.asking(part=event.value or None)
            case "scale":
                return self.with_log(event.value == "log")
            case "score":
                return self.with_score(int(event.value))
            case "against":
                return replace(self, chosen_against=Against(event.value))
            case "pin":
                return replace(self, chosen_against=Against.PINNED, pinned=self.distribution)
            case "save":
                return self
            case "clear":
                return self.asking(
                    holding=(), starter=None, excluding=(), score=None, picking=Picking.HELD
                )
        raise unknown(event)

    def draw(self) -> Markup:
        data = self.distribution
        chart = bar_charts.compared(
            data, self.baseline, self.log_scale, _tapped_bar.tappable(data, self.score)
        )
        deck = ui.deck(self.holding, self.excluding, self.starter)
        return ui.box(
            "page cb-explorer",
            ui.box("figure", _question(self), chart),
            _tapped_bar.story(self.conditions, data, self.score),
            ui.box("picker", _views(self), _targets(self), deck),
            ui.box("settings", _settings(self), _comparing(self), _python(self)),
        )

    def picture(self) -> Markup:
        chart = bar_charts.compared(self.distribution, self.baseline, self.log_scale)
        return _question(self) + chart + _python(self)


def _question(state: ExplorerPanel) -> Markup:
    held = faces.chips(state.holding) if state.holding else "any"
    starter = "any"
    if state.starter:
        starter = span(faces.chip(state.starter), "padding:0.2em;background-color:#e69f00")
    parts = (div([tag("b", "Held: "), held]), div([tag("b", "Starter: "), starter]))
    return row(parts, "0 1.5em", "align-items:center;min-height:2em")


def _views(state: ExplorerPanel) -> Markup:
    scales = {"linear": "Linear", "log": "Log"}
    scale = ui.switch("Scale", "scale", scales, "log" if state.log_scale else "linear")
    return ui.box("row", scale, ui.mode_switch(state.crib), ui.button("Clear", "clear"))


def _targets(state: ExplorerPanel) -> Markup:
    targets = {
        Picking.HELD: "Held cards",
        Picking.STARTER: "The starter",
        Picking.ELSEWHERE: "Cards elsewhere",
    }
    return ui.box("row", "Pick", ui.switch("The deck picks", "target", targets, state.picking))


def _settings(state: ExplorerPanel) -> Markup:
    ranks = {"": "Any"} | {RANK_CODES[rank]: RANK_LABELS[rank] for rank in RANKS}
    parts = {"": "All points"} | {part: part.capitalize() for part in PARTS}
    starter = state.starter.code if state.starter else ""
    return joined(
        ui.box("row", "Starter's rank", ui.switch("Starter's rank", "rank", ranks, starter)),
        ui.alert("rank"),
        ui.box("row", ui.switch("Part", "part", parts, state.part or "")),
    )


def _comparing(state: ExplorerPanel) -> Markup:
    against = ui.switch("Compare with", "against", state.comparisons, state.against)
    buttons = ui.button("Pin this question", "pin") + ui.button("Save the chart", "save")
    return ui.box("row", "Compare with", against, buttons)


def _python(state: ExplorerPanel) -> Markup:
    return div("In Python: " + tag("code", state.code), "margin:0.5em 0")

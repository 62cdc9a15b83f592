"""Ask the deck a question by clicking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, Self

from markupsafe import Markup

from cribedu.cards import DECK, RANK_CODES, RANK_LABELS, RANKS, Card, Cards, Rank, toggled
from cribedu.display import bars, faces
from cribedu.display.chart_file import chart_file
from cribedu.display.html import aside, div, joined, line, row, tag
from cribedu.errors import CribbageError, flag, whole_number
from cribedu.files import File
from cribedu.notation.keywords import Keyword
from cribedu.notation.words import plural
from cribedu.odds import Distribution
from cribedu.odds.chances import one_in, percent
from cribedu.odds.conditions import Conditions, read_conditions
from cribedu.odds.distributions import count_scores
from cribedu.odds.kept import kept_hands
from cribedu.odds.search import examples
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.scoring import PARTS

_EXAMPLES = 6
_NO_CARDS = Cards()


class Picking(Keyword):
    """What a click on the deck picks."""

    HELD = "held"
    STARTER = "starter"
    ELSEWHERE = "elsewhere"


class Against(Keyword):
    """What the hollow bars show."""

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
        return _baseline(self.crib, self.part)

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
            raise CribbageError("Four cards are held already. Click one to put it back.")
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
        def column(score: int, drawing: str) -> Markup:
            """A short cut for a pointer. The row of buttons below does the same."""
            kind = "cb-bar cb-chosen" if score == self.score else "cb-bar"
            attributes = {"data_action": "score", "data_value": score, "style": bars.COLUMN}
            return tag("div", drawing, kind=kind, **attributes)

        baseline = self.baseline
        return ui.box(
            "page",
            ui.box(
                "columns",
                ui.box("picker", ui.deck((*self.holding, self.starter), self.excluding)),
                _settings(self),
            ),
            _comparing(self),
            bars.chart(self.distribution, baseline, self.log_scale, column),
            ui.group(
                "switch",
                "Scores",
                joined(_score_button(self, n) for n in bars.scores_of(self.distribution, baseline)),
            ),
            ui.status(_chosen_score(self)),
            _python(self),
        )

    def picture(self) -> Markup:
        baseline = self.baseline
        chart = bars.chart(self.distribution, baseline, self.log_scale)
        return faces.many(DECK) + chart + _python(self)


@cache  # There are only twelve.
def _baseline(crib: bool, part: str | None) -> Distribution:
    return count_scores(Conditions(crib, part=part))


def _settings(state: ExplorerPanel) -> Markup:
    targets = {
        Picking.HELD: "Held cards",
        Picking.STARTER: "The starter",
        Picking.ELSEWHERE: "Cards elsewhere",
    }
    ranks = {"": "Any"} | {RANK_CODES[rank]: RANK_LABELS[rank] for rank in RANKS}
    parts = {"": "All points"} | {part: part.capitalize() for part in PARTS}
    scales = {"linear": "Linear", "log": "Log"}
    starter = state.starter.code if state.starter else ""
    return ui.box(
        "settings",
        ui.box(
            "row", "The deck picks", ui.switch("The deck picks", "target", targets, state.picking)
        ),
        ui.box("row", "Starter's rank", ui.switch("Starter's rank", "rank", ranks, starter)),
        ui.alert("rank"),
        ui.box("row", ui.switch("Part", "part", parts, state.part or "")),
        ui.box(
            "row",
            ui.mode_switch(state.crib),
            ui.switch("Scale", "scale", scales, "log" if state.log_scale else "linear"),
            ui.button("Clear", "clear"),
        ),
    )


def _comparing(state: ExplorerPanel) -> Markup:
    against = ui.switch("Compare with", "against", state.comparisons, state.against)
    buttons = ui.button("Pin this question", "pin") + ui.button("Save the chart", "save")
    return ui.box("settings", ui.box("row", "Compare with", against, buttons))


def _score_button(state: ExplorerPanel, score: int) -> Markup:
    data = state.distribution
    label = f"{data.about.axis} {score}: {percent(data.probability(score))}"
    return ui.button(
        str(score), "score", score, aria_label=label, aria_pressed=score == state.score
    )


def _chosen_score(state: ExplorerPanel) -> Markup:
    data, score = state.distribution, state.score
    if score is None:
        return aside(f"Choose a score to see {state.conditions.mode}s that make it.")
    cases = f"{data[score]:,} of {plural(data.cases, 'case')}"
    lead = f"{data.about.scoring(score).capitalize()}: {cases}"
    or_more = line(
        f"The chance of {score} or more is {_exactly(data.at_least(score), data.cases)}."
    )
    if not data[score]:
        return line(f"{lead}, so it is impossible.") + or_more
    chance = data.probability(score)
    hands = [
        div(faces.picked_out(hand, starter, (*hand, starter)))
        for hand, starter in examples(state.conditions, score, _EXAMPLES)
    ]
    often = "so it is certain" if chance == 1 else f"which is {percent(chance)} or {one_in(chance)}"
    shown = line(f"{lead}, {often}. For example, with the starter last:") + row(hands, "0.3em 2em")
    return shown + or_more


def _exactly(chance: Fraction, cases: int) -> str:
    return f"{int(chance * cases):,} out of {cases:,}"


def _python(state: ExplorerPanel) -> Markup:
    return div("In Python: " + tag("code", state.code), "margin:0.5em 0")

"""Ask the deck a question by clicking."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from html import escape
from typing import Any

from cribedu._words import one_in, percent
from cribedu.cards import RANK_CODES, RANK_LABELS, RANKS, Card, Cards, Rank, toggled
from cribedu.display import _bars, _cards
from cribedu.display._html import aside, div, line, row
from cribedu.errors import CribbageError, _flag, _whole_number
from cribedu.notation import CardsLike
from cribedu.odds import Distribution
from cribedu.odds._distribution import answer
from cribedu.odds._question import Question, ask
from cribedu.odds._search import examples
from cribedu.scoring import PARTS
from cribedu.widgets import _controls as ui
from cribedu.widgets._panel import Event, Mirror, Panel, unknown

_EXAMPLES = 6


@dataclass(frozen=True)
class ExplorerState:
    holding: Cards
    starter: Card | Rank | None
    crib: bool
    part: str | None
    log_scale: bool = False
    score: int | None = None
    picking_starter: bool = False

    @cached_property
    def distribution(self) -> Distribution:
        return answer(Question(self.crib, self.holding, self.starter, part=self.part))

    @property
    def code(self) -> str:
        arguments = self.distribution._question.arguments()
        written = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
        return f"cb.distribution({written})".replace("'", '"')

    def asking(self, **changes: Any) -> "ExplorerState":
        """Change some conditions, checking that they still make sense together."""
        new = replace(self, **changes)
        question = ask(new.crib, new.holding, new.starter, (), new.part)
        return replace(new, holding=question.holding, starter=question.starter, crib=question.crib)

    def pick(self, card: Card) -> "ExplorerState":
        if card == self.starter:
            return self.asking(starter=None)
        if card in self.holding:
            return self.asking(holding=toggled(self.holding, card))
        if self.picking_starter or (len(self.holding) == 4 and self.starter is None):
            return self.asking(starter=card)
        if len(self.holding) == 4:
            raise CribbageError("Four cards are held already. Click one to put it back.")
        return self.asking(holding=(*self.holding, card))

    def with_log(self, log: bool) -> "ExplorerState":
        return replace(self, log_scale=_flag("log_scale", log))

    def with_score(self, score: int | None) -> "ExplorerState":
        return replace(self, score=None if score is None else _whole_number("A score", score))


@cache  # There are only twelve.
def _baseline(crib: bool, part: str | None) -> Distribution:
    return answer(Question(crib, part=part))


class DistributionExplorer(Panel[ExplorerState]):
    """Pick held cards and a starter, and compare their distribution with that of all hands.

    `holding`, `starter`, `crib`, `part`, `log_scale` and `score` can be read, set and observed.
    `distribution`, and the `code` that gives it, can be read and observed.
    """

    holding = Mirror(lambda state, cards: state.asking(holding=cards))
    starter = Mirror(lambda state, card: state.asking(starter=card))
    crib = Mirror(lambda state, crib: state.asking(crib=crib))
    part = Mirror(lambda state, part: state.asking(part=part))
    log_scale = Mirror(ExplorerState.with_log)
    score = Mirror(ExplorerState.with_score)
    distribution = Mirror()
    code = Mirror()

    def __init__(
        self,
        *,
        holding: CardsLike = (),
        starter: CardsLike | int | None = None,
        crib: bool = False,
        part: str | None = None,
    ) -> None:
        blank = ExplorerState(Cards(), None, False, None)
        super().__init__(blank.asking(holding=holding, starter=starter, crib=crib, part=part))

    def _apply(self, state: ExplorerState, event: Event) -> ExplorerState:
        match event.action:
            case "pick":
                return state.pick(Card.parse(event.value))
            case "target":
                return replace(state, picking_starter=event.value == "starter")
            case "rank":
                return state.asking(starter=event.value or None)
            case "mode":
                return state.asking(crib=event.value == "crib")
            case "part":
                return state.asking(part=event.value or None)
            case "scale":
                return state.with_log(event.value == "log")
            case "score":
                return state.with_score(int(event.value))
            case "clear":
                return state.asking(holding=(), starter=None, score=None, picking_starter=False)
        raise unknown(event)

    def _draw(self, state: ExplorerState) -> str:
        def columns(drawn: dict[int, str]) -> str:
            buttons = "".join(_bar_button(state, score, bar) for score, bar in drawn.items())
            return ui.tag(
                "div",
                buttons,
                kind="cb-bars",
                role="group",
                aria_label="Scores",
                data_roving=1,
                style="display:flex",
            )

        baseline = _baseline(state.crib, state.part)
        return ui.box(
            "page",
            ui.box("columns", ui.deck((*state.holding, state.starter)), _settings(state)),
            ui.alert(),
            _bars.chart(state.distribution, baseline, state.log_scale, columns),
            ui.status(_chosen_score(state)),
            _python(state),
        )

    def _picture(self, state: ExplorerState) -> str:
        baseline = _baseline(state.crib, state.part)
        return (
            _cards.deck()
            + _bars.chart(state.distribution, baseline, state.log_scale)
            + _python(state)
        )


def _settings(state: ExplorerState) -> str:
    targets = {"held": "Held cards", "starter": "The starter"}
    ranks = {"": "Any"} | {RANK_CODES[rank]: RANK_LABELS[rank] for rank in RANKS}
    parts = {"": "All points"} | {part: part.capitalize() for part in PARTS}
    scales = {"linear": "Linear", "log": "Log"}
    target = "starter" if state.picking_starter else "held"
    starter = state.starter.code if state.starter else ""
    return ui.box(
        "settings",
        ui.box("row", "The deck picks", ui.switch("The deck picks", "target", targets, target)),
        ui.box("row", "Starter's rank", ui.switch("Starter's rank", "rank", ranks, starter)),
        ui.box("row", ui.switch("Part", "part", parts, state.part or "")),
        ui.box(
            "row",
            ui.mode_switch(state.crib),
            ui.switch("Scale", "scale", scales, "log" if state.log_scale else "linear"),
            ui.button("Clear", "clear"),
        ),
    )


def _bar_button(state: ExplorerState, score: int, bar: str) -> str:
    label = f"Score {score}: {percent(state.distribution.probability(score))}"
    return ui.button(
        bar,
        "score",
        score,
        kind="cb-bar",
        aria_label=label,
        title=label,
        aria_pressed=score == state.score,
        style=_bars.COLUMN,
    )


def _chosen_score(state: ExplorerState) -> str:
    data, score = state.distribution, state.score
    if score is None:
        return aside("Click a score in the chart to see hands that make it.")
    if not data[score]:
        return line(f"None of these {data.cases:,} cases scores {score}.")
    chance = data.probability(score)
    hands = [
        div(_cards.picked_out(hand, starter, (*hand, starter)))
        for hand, starter in examples(data._question, score, _EXAMPLES)
    ]
    return line(
        f"A score of {score}: {data[score]:,} of {data.cases:,} cases, which is {percent(chance)} "
        f"or {one_in(chance)}. For example, with the starter last:"
    ) + row(hands, "0.3em 2em")


def _python(state: ExplorerState) -> str:
    return div(f"In Python: <code>{escape(state.code)}</code>", "margin:0.5em 0")

"""Panels that explore exact distributions: the explorer, the sketch and the sum of hands.

Last come the bars that can be tapped for examples of a score, which the simulator uses too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from statistics import NormalDist
from typing import Any, Self

from markupsafe import Markup

from cribedu.cards import Card, Cards, CardsLike, Rank, toggled
from cribedu.display import bar_charts, charts, counts, faces
from cribedu.display.bar_charts import BarChart, Look, Series, as_svg, chances
from cribedu.display.colours import AMBER, ORANGE
from cribedu.display.files import File
from cribedu.display.html import aside, div, joined, line, row, span, tag
from cribedu.display.words import listed, one_in, percent, plural
from cribedu.explanation import Explanation, explain
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.working import saved_working
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import GuessEntry, LogEntry, WorkingEntry
from cribedu.notation import (
    RANK_LABELS,
    RANKS,
    CribbageError,
    Keyword,
    flag,
    whole_number,
)
from cribedu.odds.conditions import Conditions, read_conditions
from cribedu.odds.distributions import Distribution, count_scores, of_all_hands
from cribedu.odds.hands import examples
from cribedu.odds.skilled import kept_hands
from cribedu.scoring import PARTS

# The explorer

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


class Subject(Keyword):
    """What an explorer was opened to explore. The controls for any other subject are folded."""

    CARDS = "cards"
    RANK = "rank"
    ALL_HANDS = "all hands"


@dataclass(frozen=True)
class DistributionExplorerPanel(Panel):
    """Pick held cards and a starter, and compare their distribution with that of all hands.

    `holding`, `starter`, `excluding`, `crib`, `part`, `log_scale` and `score` can be read, set and
    observed. `distribution`, and the `code` that gives it, can be read and observed.
    """

    declaration = Declaration(
        "DistributionExplorer",
        settable=("holding", "starter", "excluding", "crib", "part", "log_scale", "score"),
        read_only=("distribution", "code"),
    )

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
    """The answer to an earlier question, which the learner has pinned to compare with."""
    subject: Subject = Subject.ALL_HANDS

    @classmethod
    def start(
        cls,
        *,
        holding: CardsLike = (),
        starter: CardsLike | int | None = None,
        crib: bool = False,
        part: str | None = None,
        excluding: CardsLike = (),
    ) -> Self:
        all_hands = cls(Cards(), None, False, None)
        panel = all_hands.asking(
            holding=holding, starter=starter, crib=crib, part=part, excluding=excluding
        )
        if panel.holding or panel.excluding or isinstance(panel.starter, Card):
            return replace(panel, subject=Subject.CARDS)
        return replace(panel, subject=Subject.RANK) if panel.starter else panel

    @property
    def conditions(self) -> Conditions:
        return Conditions(self.crib, self.holding, self.starter, self.excluding, self.part)

    @cached_property
    def distribution(self) -> Distribution:
        return count_scores(self.conditions)

    @property
    def comparisons(self) -> dict[Against, str]:
        """The labels of the distributions that count the same points as the question does.

        Kept hands have only whole scores, so they are left out when one part is asked about.
        """
        labels = {Against.RANDOM: "Random cards"}
        if self.part is None:
            labels |= {Against.PONE: "Kept by pone", Against.DEALER: "Kept by the dealer"}
        if self.pinned and self.pinned.about.part == self.part:
            labels[Against.PINNED] = "Pinned"
        return labels

    @property
    def against(self) -> Against:
        """The comparison that the learner chose, or random cards while that one is not on offer."""
        return self.chosen_against if self.chosen_against in self.comparisons else Against.RANDOM

    @property
    def baseline(self) -> Distribution:
        """The distribution that is drawn as an outline."""
        match self.against:
            case Against.PONE | Against.DEALER:
                return kept_hands(dealer=self.against is Against.DEALER)
            case Against.PINNED if self.pinned:
                return self.pinned
        return of_all_hands(self.crib, self.part)

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action != "save":
            return ()
        chart = bar_charts.compared(self.distribution, self.baseline, self.log_scale)
        if self.log_scale:
            chart = replace(chart, up=chart.up._replace(title="Chance, on a log scale"))
        return [File("cribedu-chart.svg", as_svg(chart))]

    @property
    def code(self) -> str:
        """The line of Python that gives the distribution on show."""
        arguments = self.conditions.arguments()
        written = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
        return f"cb.distribution({written})".replace("'", '"')

    def asking(self, **changes: Any) -> Self:
        """Change some conditions, checking that they still make sense together."""
        new = replace(self, **changes)
        conditions = read_conditions(new.crib, new.holding, new.starter, new.excluding, new.part)
        as_read = {
            name: getattr(conditions, name)
            for name in ("holding", "starter", "excluding", "crib", "part")
        }
        return replace(new, **as_read)

    def pick(self, card: Card) -> Self:
        """Put back a card that is already picked, or else pick it for whatever is being chosen."""
        if card == self.starter:
            return self.asking(starter=None)
        if card in self.holding:
            return self.asking(holding=toggled(self.holding, card))
        if card in self.excluding or self.picking is Picking.ELSEWHERE:
            return self.asking(excluding=toggled(self.excluding, card))
        if self.picking is Picking.STARTER or (len(self.holding) == 4 and self.starter is None):
            return self.asking(starter=card)
        if len(self.holding) == 4:
            raise CribbageError("Four cards are held already. Tap a held card to put it back.")
        return self.asking(holding=(*self.holding, card))

    def with_holding(self, cards: CardsLike) -> Self:
        return self.asking(holding=cards)

    def with_starter(self, card: CardsLike | int | None) -> Self:
        return self.asking(starter=card)

    def with_excluding(self, cards: CardsLike) -> Self:
        return self.asking(excluding=cards)

    def with_crib(self, crib: bool) -> Self:
        return self.asking(crib=crib)

    def with_part(self, part: str | None) -> Self:
        return self.asking(part=part)

    def with_log_scale(self, log_scale: bool) -> Self:
        return replace(self, log_scale=flag("log_scale", log_scale))

    def with_score(self, score: int | None) -> Self:
        return replace(self, score=None if score is None else whole_number("A score", score))

    def apply(self, event: Event) -> Self:
        match event.action:
            case "pick":
                return self.pick(Card.parse(event.value))
            case "target":
                return replace(self, picking=Picking(event.value))
            case "rank":
                return self.asking(starter=int(event.fields["rank"]) or None)
            case "mode":
                return self.asking(crib=event.value == "crib")
            case "part":
                return self.asking(part=event.value or None)
            case "scale":
                return self.with_log_scale(event.value == "log")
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
        raise unknown_action(event)

    def draw(self) -> Markup:
        distribution = self.distribution
        chart = bar_charts.compared(distribution, self.baseline, self.log_scale).html(
            tappable_bars(distribution, self.score)
        )
        return ui.box(
            "page cb-explorer",
            ui.box("figure", _question(self), chart),
            about_score(self.conditions, distribution, self.score),
            *_controls(self),
        )

    def picture(self) -> Markup:
        chart = bar_charts.compared(self.distribution, self.baseline, self.log_scale).html()
        return _question(self) + chart + _as_python(self)


def _question(explorer: DistributionExplorerPanel) -> Markup:
    held = faces.chips(explorer.holding) if explorer.holding else "any"
    starter = "any"
    if explorer.starter:
        starter = span(faces.chip(explorer.starter), f"padding:0.2em;background-color:{AMBER}")
    parts = (div([tag("b", "Held: "), held]), div([tag("b", "Starter: "), starter]))
    return row(parts, "0 1.5em", "align-items:center;min-height:2em")


def _controls(explorer: DistributionExplorerPanel) -> tuple[Markup, Markup]:
    """Draw the controls for the explorer's subject, and then all the others in their folds."""
    cards, rank, views = _cards(explorer), _rank(explorer), _views(explorer)
    in_view, more = {
        Subject.CARDS: (cards + views, rank),
        Subject.RANK: (rank, views),
        Subject.ALL_HANDS: (views, rank),
    }[explorer.subject]
    choosing = "" if explorer.subject is Subject.CARDS else ui.fold("Choose cards", cards)
    options = ui.fold("More options", more, _settings(explorer))
    return ui.box("picker", in_view, choosing), ui.box("settings", options, _as_python(explorer))


def _cards(explorer: DistributionExplorerPanel) -> Markup:
    targets = {
        Picking.HELD: "Held cards",
        Picking.STARTER: "The starter",
        Picking.ELSEWHERE: "Cards elsewhere",
    }
    return joined(
        ui.box("row", "Pick", ui.switch("The deck picks", "target", targets, explorer.picking)),
        ui.deck(explorer.holding, explorer.excluding, explorer.starter),
        ui.box("row", ui.button("Pin this question", "pin"), ui.quiet_button("Clear", "clear")),
    )


def _rank(explorer: DistributionExplorerPanel) -> Markup:
    """Draw a slider through the starter's ranks, on which 0 stands for any rank."""
    rank = explorer.starter.rank if explorer.starter else 0
    stops = ["Any", *(RANK_LABELS[each] for each in RANKS)]
    slider = ui.slider("Starter's rank", "rank", "rank", range(len(stops)), rank, stops)
    return slider + ui.alert("rank")


def _views(explorer: DistributionExplorerPanel) -> Markup:
    scales = {"linear": "Linear", "log": "Log"}
    scale = ui.switch("Scale", "scale", scales, "log" if explorer.log_scale else "linear")
    return ui.box("row", scale, ui.mode_switch(explorer.crib))


def _settings(explorer: DistributionExplorerPanel) -> Markup:
    parts = {"": "All points"} | {part: part.capitalize() for part in PARTS}
    against = ui.switch("Compare with", "against", explorer.comparisons, explorer.against)
    return joined(
        ui.box("row", ui.switch("Part", "part", parts, explorer.part or "")),
        ui.box("row", "Compare with", against),
        ui.box("row", ui.button("Save the chart", "save")),
    )


def _as_python(explorer: DistributionExplorerPanel) -> Markup:
    return div("In Python: " + tag("code", explorer.code), "margin:0.5em 0")


# The sketch

_SKETCH_NAME = "sketch-of-all-hands"
_SCORES = range(30)
_FLAT = (0,) * len(_SCORES)
_TALLEST = 30  # Per cent.
_SKETCH_AXIS = charts.shares("Chance", Fraction(_TALLEST, 100))


@dataclass(frozen=True)
class DistributionSketcherPanel(Panel):
    """Draw the bars that you expect for all hands, and then see the true ones over them.

    `sketch`, each score's bar in per cent, can be read and observed. It is empty until then.
    """

    declaration = Declaration(
        "DistributionSketcher",
        read_only=("sketch",),
        waits_for_the_log=True,
        answering_action="draw",
    )

    sketch: tuple[int, ...] = ()
    """Each bar's height in per cent, once the sketch is finished."""
    draft: tuple[int, ...] = _FLAT
    """The heights so far, while the sketch is being drawn."""
    score: int | None = None

    @classmethod
    def start(cls) -> Self:
        return cls().caught_up()

    def caught_up(self) -> Self:
        last = log.latest(GuessEntry, _SKETCH_NAME)
        draft = _read_heights(saved_working(_SKETCH_NAME).get("heights", "")) or _FLAT
        return replace(self, sketch=_read_heights(last.answer) if last else (), draft=draft)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "reveal" if not self.sketch:
                if not any(sketch := _read_heights(event.fields["sketch"])):
                    raise CribbageError("Draw some bars first. A rough guess will do.")
                return type(self)(sketch)
            case "draw" if not self.sketch:
                return replace(self, draft=_read_heights(event.fields["sketch"]) or self.draft)
            case "reveal" | "draw":
                return self
            case "again":
                return type(self)()
            case "score":
                return replace(self, score=int(event.value))
        raise unknown_action(event)

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        entries: list[LogEntry] = []
        if self.draft != before.draft:
            entries.append(WorkingEntry(_SKETCH_NAME, {"heights": _write_heights(self.draft)}))
        if self.sketch != before.sketch:
            entries.append(GuessEntry(_SKETCH_NAME, _write_heights(self.sketch)))
        return entries

    def draw(self) -> Markup:
        if not self.sketch:
            how = "Drag across the chart to draw. Or tab to it, and use the arrow keys."
            button = ui.main_button("Show the true bars", "reveal")
            pad = _sketched(self.draft, partial(_to_draw_on, self.draft))
            return ui.box("page", pad, aside(how), _button_row(button))
        return ui.box(
            "page",
            self._compared(),
            line(self._verdict()),
            about_score(Conditions(), of_all_hands(), self.score),
            _button_row(ui.quiet_button("Sketch again", "again")),
        )

    def picture(self) -> Markup:
        return _sketched(_FLAT, bar_charts.still)

    def _compared(self) -> Markup:
        truth = Series("The true bars", chances(of_all_hands(), _SCORES), Look.OUTLINE)
        chart = BarChart(_SCORES, [_as_series(self.sketch), truth], _SKETCH_AXIS, "Score")
        return chart.html(tappable_bars(of_all_hands(), self.score))

    def _verdict(self) -> str:
        peaks = [score for score in _SCORES if self.sketch[score] == max(self.sketch)]
        where = listed(peaks) if len(peaks) < 4 else f"{len(peaks)} scores"
        return (
            f"Your sketch peaks at {where}, and the true bars peak at {of_all_hands().mode}. "
            f"The true bars add up to 100%. Yours add up to {sum(self.sketch)}%."
        )


def _read_heights(text: str) -> tuple[int, ...]:
    """Read a height for each score, or return no heights if any is missing."""
    allowed = {str(height): height for height in range(_TALLEST + 1)}
    heights = tuple(allowed[word] for word in text.split() if word in allowed)
    return heights if len(heights) == len(_SCORES) else ()


def _write_heights(heights: Sequence[int]) -> str:
    return " ".join(map(str, heights))


def _as_series(heights: Sequence[int]) -> Series:
    return Series("Your sketch", [Fraction(height, 100) for height in heights], Look.DRAWN)


def _sketched(heights: Sequence[int], set_out: bar_charts.SetOut) -> Markup:
    return BarChart(_SCORES, [_as_series(heights)], _SKETCH_AXIS, "Score").html(set_out)


def _to_draw_on(heights: Sequence[int], drawn: Mapping[int, Markup]) -> Markup:
    """Set out the sketch's columns as sliders, which `sketch.js` lets the learner drag."""
    sliders = (
        tag(
            "div",
            column,
            style=bar_charts.COLUMN,
            role="slider",
            aria_label=f"Per cent of hands that score {score}",
            aria_orientation="vertical",
            aria_valuemin=0,
            aria_valuemax=_TALLEST,
            aria_valuenow=heights[score],
        )
        for score, column in drawn.items()
    )
    pad = {"role": "group", "aria_label": "Your sketch", "data_sketch": "sketch"}
    for_the_log = {"data_keep": "draw", "data_heights": _write_heights(heights)}
    return bar_charts.in_a_row(sliders, **pad, **for_the_log, data_roving="", data_key="blank")


def _button_row(button: Markup) -> Markup:
    return ui.home(ui.box("row", button)) + ui.alert()


# The sum of hands

_HANDS = range(1, 17)
_SPREADS_SHOWN = 4


@cache
def _total_of(hands: int) -> Distribution:
    """Work out the distribution of the total of so many of pone's kept hands."""
    one = kept_hands(dealer=False)
    return one if hands == 1 else _total_of(hands - 1) + one


@dataclass(frozen=True)
class HandAdderPanel(Panel):
    """Slide from 1 to 16 of pone's kept hands, and see the distribution of their total.

    `hands` can be read, set and observed, and the `distribution` read and observed.
    """

    declaration = Declaration("HandAdder", settable=("hands",), read_only=("distribution",))

    hands: int

    @classmethod
    def start(cls, hands: int = 1) -> Self:
        if whole_number("hands", hands) not in _HANDS:
            raise CribbageError(f"hands runs from 1 to {_HANDS[-1]}, so it cannot be {hands}.")
        return cls(int(hands))

    @property
    def distribution(self) -> Distribution:
        return _total_of(self.hands)

    def with_hands(self, hands: int) -> Self:
        return self.start(hands)

    def apply(self, event: Event) -> Self:
        if event.action != "slide":
            raise unknown_action(event)
        return self.with_hands(int(event.fields["hands"]))

    def draw(self) -> Markup:
        slider = ui.slider("Hands added", "hands", "slide", _HANDS, self.hands)
        return ui.box(
            "page", slider, ui.alert(), ui.status(self._summary()), self._chart(with_bell=True)
        )

    def picture(self) -> Markup:
        return self._summary() + self._chart(with_bell=False)

    def _summary(self) -> Markup:
        total, one = self.distribution, _total_of(1)
        return line(
            f"{plural(self.hands, 'hand')}: mean {float(total.mean):.1f}, "
            f"standard deviation {total.stdev:.1f}. That is {total.stdev / one.stdev:.2f} times "
            "the standard deviation of a single hand."
        )

    def _chart(self, with_bell: bool) -> Markup:
        total = self.distribution
        bell = NormalDist(float(total.mean), total.stdev)
        reach = _SPREADS_SHOWN * bell.stdev
        scores = range(max(round(bell.mean - reach), 0), round(bell.mean + reach) + 1)
        up = charts.shares("Chance", max(total[total.mode] / total.cases, bell.pdf(bell.mean)))
        bars = Series("The total", chances(total, scores), Look.SOLID)
        chart = BarChart(scores, [bars], up, "Total score")
        if not with_bell:
            return chart.html()
        curve = (((n + 0.5) / len(scores), up.height(bell.pdf(x))) for n, x in enumerate(scores))
        description = "A bell curve with the same mean and standard deviation"
        return chart.html(
            overlay=charts.drawing(
                charts.path(curve, stroke=ORANGE, stroke_width=2.5), description
            ),
            overlay_key=div([span("━", f"color:{ORANGE}"), f" {description}"]),
        )


# Bars that can be tapped

_EXAMPLES = 4
_JUST_UNDER_28 = (
    "Fifteens, pairs and runs pass 24 only with four fives and a card worth 10, which score 28. "
    "Nobs cannot make 24 into 25, because no hand that scores 24 holds a jack. "
    "A hand with a flush never scores this much."
)
WHY_NEVER = {
    19: "Fifteens, pairs and runs never come to 19, so a flush or nobs would have to help. Nobs "
    "would need 18 other points, and no hand with a jack has exactly 18. A flush of four would "
    "need 15 other points. That takes three of a kind, which a flush cannot have. A flush of five "
    "would need 13 or 14 other points, but five different ranks make 12 at most.",
    25: _JUST_UNDER_28,
    26: _JUST_UNDER_28,
    27: _JUST_UNDER_28,
}


def tappable_bars(distribution: Distribution, chosen: int | None) -> bar_charts.SetOut:
    """Make a way to set out a chart's columns as buttons, each of which sends its score."""

    def button(score: int, drawing: Markup) -> Markup:
        chance = percent(distribution.probability(score))
        return tag(
            "div",
            drawing,
            kind="cb-bar",
            style=bar_charts.COLUMN,
            role="button",
            aria_label=f"{distribution.about.axis} {score}: {chance}",
            aria_pressed=score == chosen,
            data_action="score",
            data_value=score,
        )

    def set_out(drawn: Mapping[int, Markup]) -> Markup:
        buttons = (button(score, drawing) for score, drawing in drawn.items())
        return bar_charts.in_a_row(buttons, role="group", aria_label="Scores", data_roving="")

    return set_out


def about_score(conditions: Conditions, distribution: Distribution, score: int | None) -> Markup:
    """Say how often a score is made under some conditions, which have this distribution."""
    if score is None:
        return div(ui.status(aside(f"Tap a bar to see {conditions.mode}s that make its score.")))
    scores = bar_charts.scores_of(distribution)
    # A bar is narrower than a finger, so a miss can be put right with these.
    lower, higher = (
        ui.button(arrow, "score", near, enabled=near in scores, repeats=True, aria_label=label)
        for arrow, near, label in (("‹", score - 1, "Lower"), ("›", score + 1, "Higher"))
    )
    title = tag("b", distribution.about.scoring(score).capitalize())
    words = (
        _how_often(conditions, distribution, score)
        if distribution[score]
        else _never(conditions, distribution, score)
    )
    return div(ui.status(ui.reply(ui.box("row", lower, higher, title), words)))


def _how_often(conditions: Conditions, distribution: Distribution, score: int) -> Markup:
    chance = distribution.probability(score)
    often = "so it is certain" if chance == 1 else f"which is {percent(chance)} or {one_in(chance)}"
    explanations = (
        explain(*case, crib=conditions.crib) for case in examples(conditions, score, _EXAMPLES)
    )
    cases = f"{distribution[score]:,} of {plural(distribution.cases, 'case')}"
    return (
        line(f"{cases}, {often}. {_or_more(distribution, score)}")
        + aside("For example, with the starter last:")
        + div(map(_example, explanations))
    )


def _never(conditions: Conditions, distribution: Distribution, score: int) -> Markup:
    why = WHY_NEVER.get(score, "") if conditions.part is None else ""
    never = f"0 of {plural(distribution.cases, 'case')}, so it is impossible."
    return line(f"{never} {why}".strip()) + line(_or_more(distribution, score))


def _or_more(distribution: Distribution, score: int) -> str:
    chance = distribution.at_least(score)
    cases = f"{int(chance * distribution.cases):,} out of {distribution.cases:,}"
    return f"The chance of {score} or more is {cases}, or {percent(chance)}."


def _example(count: Explanation) -> Markup:
    """Draw a small hand, with the points that it has for each part of the count."""
    parts = [
        counts.bead(f"{part.capitalize()} {points}", counts.COLOURS[kind], "padding:0 0.5em")
        for part, kind in PARTS.items()
        if (points := getattr(count, part))
    ]
    where = row(parts, "0.2em", "font-size:0.85em")
    cards = faces.small_show(count.hand, count.starter)
    return row([cards, where], "0.1em 0.6em", "align-items:center;margin:0.3em 0")

"""Bars that can be tapped, and what there is to say of the score whose bar was."""

from markupsafe import Markup

from cribedu.display import bar_charts, charts, faces
from cribedu.display import counts as threads
from cribedu.display.chances import one_in, percent
from cribedu.display.html import aside, div, line, row, tag
from cribedu.display.words import plural
from cribedu.explanation import Explanation, explain
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import Distribution
from cribedu.odds.patterns import examples
from cribedu.panels import _controls as ui
from cribedu.scoring import PARTS

_EXAMPLES = 4
_JUST_UNDER_28 = (
    "In fifteens, pairs and runs, only four fives with a card worth 10 pass 24, and they jump to "
    "28. No hand with 24 holds a jack, for nobs. And no hand with a flush gets this far."
)
WHY_NEVER = {
    19: "Fifteens, pairs and runs never come to 19, so the suits would have to help. Nobs would "
    "need 18, which no hand with a jack has. A flush of four would need 15, which takes three of a "
    "kind. A flush of five would need 13 or 14, but five different ranks make 12 at most.",
    25: _JUST_UNDER_28,
    26: _JUST_UNDER_28,
    27: _JUST_UNDER_28,
}


def tappable(data: Distribution, chosen: int | None) -> bar_charts.Columns:
    def button(score: int, drawing: Markup) -> Markup:
        return tag(
            "div",
            drawing,
            kind="cb-bar",
            style=charts.COLUMN,
            role="button",
            aria_label=f"{data.about.axis} {score}: {percent(data.probability(score))}",
            aria_pressed=score == chosen,
            data_action="score",
            data_value=score,
        )

    def set_out(drawn: dict[int, Markup]) -> Markup:
        buttons = (button(*each) for each in drawn.items())
        return charts.columns(buttons, role="group", aria_label="Scores", data_roving="")

    return set_out


def story(conditions: Conditions, data: Distribution, score: int | None) -> Markup:
    """`data` is the distribution under those conditions."""
    if score is None:
        return div(ui.status(aside(f"Tap a bar to see {conditions.mode}s that make its score.")))
    scores = bar_charts.scores_of(data)
    # A bar is narrower than a finger, so a miss can be put right with these.
    lower, higher = (
        ui.button(arrow, "score", near, enabled=near in scores, repeats=True, aria_label=label)
        for arrow, near, label in (("‹", score - 1, "Lower"), ("›", score + 1, "Higher"))
    )
    title = tag("b", data.about.scoring(score).capitalize())
    words = _how_often(conditions, data, score) if data[score] else _never(conditions, data, score)
    return div(ui.status(ui.reply(ui.box("row", lower, higher, title), words)))


def _how_often(conditions: Conditions, data: Distribution, score: int) -> Markup:
    chance = data.probability(score)
    often = "so it is certain" if chance == 1 else f"which is {percent(chance)} or {one_in(chance)}"
    counts = (
        explain(*case, crib=conditions.crib) for case in examples(conditions, score, _EXAMPLES)
    )
    return (
        line(f"{data[score]:,} of {plural(data.cases, 'case')}, {often}. {_or_more(data, score)}")
        + aside("For example, with the starter last:")
        + div(map(_example, counts))
    )


def _never(conditions: Conditions, data: Distribution, score: int) -> Markup:
    why = WHY_NEVER.get(score, "") if conditions.part is None else ""
    never = f"0 of {plural(data.cases, 'case')}, so it is impossible."
    return line(f"{never} {why}".strip()) + line(_or_more(data, score))


def _or_more(data: Distribution, score: int) -> str:
    chance = data.at_least(score)
    cases = f"{int(chance * data.cases):,} out of {data.cases:,}"
    return f"The chance of {score} or more is {cases}, or {percent(chance)}."


def _example(count: Explanation) -> Markup:
    parts = [
        threads.bead(f"{part.capitalize()} {points}", threads.COLOURS[kind], "padding:0 0.5em")
        for part, kind in PARTS.items()
        if (points := getattr(count, part))
    ]
    where = row(parts, "0.2em", "font-size:0.85em")
    cards = faces.small_show(count.hand, count.starter)
    return row([cards, where], "0.1em 0.6em", "align-items:center;margin:0.3em 0")

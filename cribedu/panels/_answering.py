"""The controls with which a learner answers a question, in a drill or in a game."""

from collections.abc import Iterable

from markupsafe import Markup

from cribedu.cards import Card, Cards
from cribedu.display import faces
from cribedu.display.html import Content
from cribedu.panels import Event, unknown
from cribedu.panels import _controls as ui
from cribedu.questions.attempt import Attempt
from cribedu.questions.counting import Counting
from cribedu.questions.feedback import draw_feedback
from cribedu.questions.moves import (
    Claim,
    Complete,
    GiveAnswer,
    GiveSubtotals,
    Move,
    Reveal,
    Style,
    TakeHint,
)
from cribedu.scoring import PARTS, Kind

_STYLE_LABELS = {
    Style.TAP: "Tap the cards",
    Style.TOTAL: "Give the total",
    Style.SUBTOTALS: "Give subtotals",
}


def style_switch(styles: Iterable[Style], chosen: Style) -> Markup:
    return ui.switch("How to answer", "style", {s: _STYLE_LABELS[s] for s in styles}, chosen)


def cards(counting: Counting) -> Markup:
    def draw(card: Card) -> Markup:
        if counting.style is Style.TAP and not counting.done:
            return ui.card_button(card, "tap", card.name, pressed=card in counting.tapped)
        return ui.still_card(card)

    count = counting.count
    return faces.spread(map(draw, count.hand), draw(count.starter), count.crib)


def prompt(counting: Counting) -> str:
    if counting.style is Style.TAP:
        return "Tap cards that score together, then say what they make."
    return counting.question.prompt


def typing_controls(attempt: Attempt, *more: Markup) -> Markup:
    typed = attempt.typed.get("total", "")
    box = ui.field("Your answer", "total", "total", key=_key(attempt), example="", value=typed)
    return _rows(box, ui.main_button("Check", "total"), more)


def counting_controls(counting: Counting, *more: Markup) -> Markup:
    if counting.style is Style.TAP:
        kinds = (ui.button(kind.capitalize(), "claim", kind.value) for kind in Kind)
        return _rows(kinds, ui.main_button("That's all", "complete"), more)
    names = ["total"] if counting.style is Style.TOTAL else list(PARTS)
    boxes = (
        ui.field(
            name.capitalize(),
            name,
            counting.style,
            key=_key(counting),
            value=counting.typed.get(name, ""),
        )
        for name in names
    )
    return _rows(boxes, ui.main_button("Check", counting.style), more)


def verdict(attempt: Attempt) -> Markup:
    """The feedback on the latest move, which the page hides once a box's answer is changed."""
    return ui.about(["total", *PARTS], draw_feedback(attempt.feedback))


def _key(attempt: Attempt) -> str:
    """A box is emptied when its question changes."""
    return " ".join(attempt.question.columns)


def _rows(inputs: Content, finish: Markup, more: Content) -> Markup:
    return ui.box("row", inputs) + ui.box("row", finish, ui.button("Hint", "hint"), more)


def move_for(event: Event, tapped: Iterable[Card]) -> Move:
    """What a press of one of those controls means."""
    match event.action:
        case "claim":
            return Claim(Kind(event.value), Cards(tapped))
        case "total":
            return GiveAnswer(event.fields.get("total", ""))
        case "subtotals":
            return GiveSubtotals({part: event.fields.get(part, "") for part in PARTS})
        case "complete":
            return Complete()
        case "hint":
            return TakeHint()
        case "reveal":
            return Reveal()
    raise unknown(event)

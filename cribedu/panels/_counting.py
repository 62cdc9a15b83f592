"""The controls with which a learner counts a hand, in a drill or in a game."""

from markupsafe import Markup

from cribedu.cards import Card, codes
from cribedu.display import counts, faces
from cribedu.panels import Event
from cribedu.panels import _controls as ui
from cribedu.practice.drill.state import DrillState
from cribedu.practice.questions import as_columns
from cribedu.scoring import PARTS, Kind

STYLE_LABELS = {"tap": "Tap the cards", "total": "Give the total", "subtotals": "Give subtotals"}
_BOXES = {"total": ["total"], "subtotals": list(PARTS)}


def cards(state: DrillState) -> Markup:
    if state.task:
        return counts.task(state.task)

    def draw(card: Card) -> Markup:
        if state.style == "tap" and not state.done:
            return ui.card_button(card, "tap", card.name, pressed=card in state.tapped)
        return ui.still_card(card)

    return faces.spread(map(draw, state.count.hand), draw(state.count.starter), state.count.crib)


def prompt(state: DrillState) -> str:
    if state.task:
        return ""
    if state.style == "tap":
        return "Tap cards that score together, then say what they make."
    return f"What does this {state.count.mode} score?"


def controls(state: DrillState, *more: str) -> Markup:
    key = " ".join(as_columns(state.dealt.question).values())
    if state.task:
        inputs = [ui.field("Your answer", "total", "total", key=key, example="")]
        finish = ui.main_button("Check", "total")
    elif state.style == "tap":
        inputs = [ui.button(kind.capitalize(), "claim", kind.value) for kind in Kind]
        finish = ui.main_button("That's all", "complete")
    else:
        inputs = [
            ui.field(box.capitalize(), box, state.style, key=key) for box in _BOXES[state.style]
        ]
        finish = ui.main_button("Check", state.style)
    return ui.box("row", *inputs) + ui.box("row", finish, ui.button("Hint", "hint"), *more)


def answer(state: DrillState, event: Event) -> dict[str, str]:
    """What goes with the move that one of those controls makes."""
    if event.action == "claim":
        return {event.value: codes(state.tapped)}
    return {box: event.fields.get(box, "") for box in _BOXES.get(event.action, ())}

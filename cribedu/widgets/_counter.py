"""The card picker."""

from random import Random

from cribedu.cards import Card
from cribedu.display import _cards, _counts
from cribedu.display._html import line
from cribedu.errors import CribbageError
from cribedu.notation import CardsLike
from cribedu.widgets import _controls as ui
from cribedu.widgets._counter_state import CounterState
from cribedu.widgets._panel import Event, Mirror, Panel, unknown

_PRESETS = {
    "The perfect hand": "5C 5D 5H JS | 5S",
    "Nothing at all": "AC 2D 9H KS | QC",
    "Four hearts": "AH 2H 6H 9H | KC",
}


class HandCounter(Panel[CounterState]):
    """Pick four cards and a starter, and read the count.

    `hand`, `starter` and `crib` can be read, set and observed. `total` and `explanation` can be
    read and observed, and are None until five cards are chosen.
    """

    hand = Mirror(CounterState.with_hand)
    starter = Mirror(CounterState.with_starter)
    crib = Mirror(CounterState.with_crib)
    total = Mirror()
    explanation = Mirror()

    def __init__(
        self, hand: CardsLike | None = None, starter: CardsLike | None = None, *, crib: bool = False
    ) -> None:
        state = CounterState().with_crib(crib).with_hand(hand)
        if starter is not None and state.starter is not None:
            raise CribbageError("The starter is given twice: in the hand's text, and apart.")
        super().__init__(state if starter is None else state.with_starter(starter))

    def _apply(self, state: CounterState, event: Event) -> CounterState:
        match event.action:
            case "pick":
                return state.pick(Card.parse(event.value))
            case "swap":
                return state.swap(Card.parse(event.value))
            case "mode":
                return state.with_crib(event.value == "crib")
            case "clear":
                return state.clear()
            case "deal":
                return state.deal(Random())
            case "type":
                return state.typed(event.fields["cards"])
            case "preset":
                return state.typed(event.value)
            case "stepwise":
                return state.toggle_steps()
            case "back" | "next":
                return state.reveal(1 if event.action == "next" else -1)
        raise unknown(event)

    def _draw(self, state: CounterState) -> str:
        return ui.box("columns", _picker(state), ui.box("count", _slots(state), _count(state)))

    def _picture(self, state: CounterState) -> str:
        if count := state.explanation:
            return _counts.explanation(count)
        return _cards.deck() + _cards.show(state.hand, state.starter, state.crib)


def _picker(state: CounterState) -> str:
    stepwise = state.revealed is not None
    return ui.box(
        "picker",
        ui.deck((*state.hand, state.starter)),
        ui.box(
            "row",
            ui.mode_switch(state.crib),
            ui.button("Clear", "clear"),
            ui.button("Random deal", "deal"),
            ui.button("One step at a time", "stepwise", aria_pressed=stepwise),
        ),
        ui.box("row", *(ui.button(name, "preset", cards) for name, cards in _PRESETS.items())),
        ui.box(
            "row",
            ui.field("Type cards", "cards", "type", example="5C 5D 5H JS | 5S"),
            ui.button("Use", "type"),
        ),
        ui.alert(),
    )


def _slots(state: CounterState) -> str:
    lit = _current_cards(state)

    def slot(card: Card) -> str:
        return ui.card_button(card, "pick", f"Put back the {card.name}", lit=card in lit)

    def swap(card: Card) -> str:
        label = f"Swap the {card.name} with the starter"
        return ui.button("Swap", "swap", card.code, enabled=bool(state.starter), aria_label=label)

    held = _cards.in_slots((ui.box("stack", slot(card), swap(card)) for card in state.hand), 4)
    starter = slot(state.starter) if state.starter else _cards.empty_slot()
    return _cards.spread(held, starter, state.crib)


def _current_cards(state: CounterState) -> tuple[Card, ...]:
    """The cards of the step that has just been revealed."""
    count = state.explanation
    if count and state.revealed and state.revealed <= len(count.combinations):
        return count.combinations[state.revealed - 1].cards
    return ()


def _count(state: CounterState) -> str:
    count = state.explanation
    if count is None:
        return ui.status(line(state.missing, "font-size:1.15em"))
    last = len(count.combinations) + 1
    shown = last if state.revealed is None else state.revealed
    steps = count._steps[:shown]
    so_far = f"So far: {steps[-1].running_total}" if steps else "Count it yourself, then check."
    return (
        ui.status(_counts.total(count) if shown == last else _counts.headline(so_far))
        + ("" if state.revealed is None else ui.back_and_next(shown, last))
        + ui.steps(count, steps)
        + (_counts.remarks(count) if shown == last else "")
    )

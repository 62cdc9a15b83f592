"""Lay cards one at a time, and predict what each one pegs."""

from dataclasses import dataclass, replace

from cribedu.cards import Card, Cards
from cribedu.display import _cards, _counts
from cribedu.display._html import line
from cribedu.errors import CribbageError
from cribedu.notation import CardsLike, parse_cards
from cribedu.pegging import LIMIT, Plays, count_of, peg
from cribedu.practice._answers import read_points
from cribedu.widgets import _controls as ui
from cribedu.widgets._panel import Event, Mirror, Panel, unknown


@dataclass(frozen=True, slots=True)
class PeggingState:
    laid: Cards
    pending: Card | None = None
    """A card that is chosen, and waiting for a prediction."""
    last: bool = False
    """Whether the newest card ends the count."""
    guess: int | None = None

    @property
    def plays(self) -> Plays:
        return peg(self.laid, last=self.last and not self.pending) if self.laid else Plays()

    @property
    def over(self) -> bool:
        return count_of(self.laid) == LIMIT or (self.last and not self.pending)

    def with_laid(self, cards: CardsLike) -> "PeggingState":
        laid = parse_cards(cards)
        if laid:
            peg(laid)  # Raises if they pass 31.
        return PeggingState(laid)

    def pick(self, card: Card) -> "PeggingState":
        if card == self.pending:
            return PeggingState(self.laid)
        before = Cards() if self.over else self.laid
        if card in before:
            raise CribbageError(f"{card} has been laid already. Press Undo to take a card back.")
        peg((*before, card))  # Raises if it would pass 31.
        return PeggingState(before, card)

    def toggle_last(self) -> "PeggingState":
        return replace(self, last=not self.last) if self.pending else self

    def predict(self, answer: str) -> "PeggingState":
        if self.pending is None:
            raise CribbageError("Pick a card to lay first.")
        return PeggingState(Cards((*self.laid, self.pending)), None, self.last, read_points(answer))

    def undo(self) -> "PeggingState":
        return PeggingState(self.laid if self.pending else Cards(self.laid[:-1]))


class PeggingTrainer(Panel[PeggingState]):
    """Lay cards for both players, predicting the points for each before they are shown.

    `laid` can be read, set and observed, and its `plays` read and observed.
    """

    laid = Mirror(PeggingState.with_laid)
    plays = Mirror()

    def __init__(self, laid: CardsLike = ()) -> None:
        super().__init__(PeggingState(Cards()).with_laid(laid))

    def _apply(self, state: PeggingState, event: Event) -> PeggingState:
        match event.action:
            case "pick":
                return state.pick(Card.parse(event.value))
            case "last":
                return state.toggle_last()
            case "predict":
                return state.predict(event.fields["points"])
            case "undo":
                return state.undo()
            case "clear":
                return state.with_laid(())
        raise unknown(event)

    def _draw(self, state: PeggingState) -> str:
        waiting = state.pending is not None
        picker = ui.box(
            "picker",
            ui.deck((*state.laid, state.pending)),
            ui.box(
                "row",
                ui.field("It will peg", "points", "predict", key=len(state.laid)),
                ui.main_button("Check", "predict", enabled=waiting),
                ui.button("Nobody can follow it", "last", enabled=waiting, aria_pressed=state.last),
            ),
            ui.box("row", ui.button("Undo", "undo"), ui.button("Clear", "clear")),
            ui.alert(),
        )
        cards = [ui.still_card(card) for card in state.laid]
        cards.append(ui.still_card(state.pending, True) if state.pending else _cards.empty_slot())
        history = _cards.card_table(state.plays._table, 2) if state.laid else ""
        table = ui.box("table", _cards.labelled("Laid", cards), ui.status(_news(state)), history)
        return ui.box("columns", picker, table)

    def _picture(self, state: PeggingState) -> str:
        return _cards.deck() + _cards.labelled(
            "Laid", [*map(_cards.face, state.laid), _cards.empty_slot()]
        )


def _news(state: PeggingState) -> str:
    if state.pending:
        return line(f"How many points will {state.pending} peg? Type your answer, then Check.")
    prompt = line(
        "That ends the count. Your next card starts a new one."
        if state.over
        else f"The count is {count_of(state.laid)}. Pick a card to lay."
    )
    if state.guess is None:
        return prompt
    play = state.plays[-1]
    right = state.guess == play.points
    lead = "Right" if right else f"Not {state.guess}"
    return (
        _counts.verdict(right, f"{lead}. The {play.card} pegs {play.points}: {play.reason}.")
        + prompt
    )

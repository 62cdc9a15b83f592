"""Choose a discard, then see what it cost."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

from cribedu._words import listed, plural
from cribedu.cards import DECK, Card, Cards, toggled
from cribedu.display import _cards, _counts
from cribedu.display._html import aside, line
from cribedu.errors import CribbageError, _flag
from cribedu.notation import CardsLike, described, parse_cards
from cribedu.odds import Discard, discards
from cribedu.odds._discards import ASSUMPTIONS, Discards
from cribedu.widgets import _controls as ui
from cribedu.widgets._panel import Event, Mirror, Panel, unknown


@dataclass(frozen=True)
class TrainerState:
    deal: Cards
    dealer: bool
    toss: Cards
    revealed: bool = False

    @cached_property
    def ranking(self) -> Discards:
        return discards(self.deal, dealer=self.dealer)

    @property
    def choice(self) -> Discard:
        return self.ranking._throwing(self.toss)

    @property
    def cost(self) -> Fraction | None:
        return self.ranking._cost(self.choice) if self.revealed else None

    def with_deal(self, cards: CardsLike) -> "TrainerState":
        deal = parse_cards(cards)
        if len(deal) > 6:
            raise CribbageError(f"A deal is six cards, not {described(deal)}. Put one back first.")
        return TrainerState(deal, self.dealer, Cards())

    def with_dealer(self, dealer: bool) -> "TrainerState":
        return replace(self, dealer=_flag("dealer", dealer), revealed=False)

    def with_toss(self, cards: CardsLike) -> "TrainerState":
        toss = parse_cards(cards)
        if strangers := [card for card in toss if card not in self.deal]:
            raise CribbageError(f"You were not dealt {listed(strangers, 'or')}.")
        if len(toss) > 2:
            raise CribbageError("Only two cards are thrown. Click one of them to take it back.")
        return replace(self, toss=toss, revealed=False)

    def reveal(self) -> "TrainerState":
        if len(self.deal) < 6 or len(self.toss) < 2:
            raise CribbageError("Choose two of six cards to throw first.")
        return replace(self, revealed=True)


class DiscardTrainer(Panel[TrainerState]):
    """Pick or deal six cards, choose two to throw, and only then see the ranking.

    `deal`, `dealer` and `toss` can be read, set and observed. `cost` is None until the ranking
    is shown, and then the points that the choice gives up on average.
    """

    deal = Mirror(TrainerState.with_deal)
    dealer = Mirror(TrainerState.with_dealer)
    toss = Mirror(TrainerState.with_toss)
    cost = Mirror()

    def __init__(self, deal: CardsLike = (), *, dealer: bool = True) -> None:
        super().__init__(TrainerState(Cards(), _flag("dealer", dealer), Cards()).with_deal(deal))

    def _apply(self, state: TrainerState, event: Event) -> TrainerState:
        match event.action:
            case "pick":
                return state.with_deal(toggled(state.deal, Card.parse(event.value)))
            case "throw":
                return state.with_toss(toggled(state.toss, Card.parse(event.value)))
            case "seat":
                return state.with_dealer(event.value == "dealer")
            case "deal":
                return state.with_deal(sorted(Random().sample(DECK, 6)))
            case "clear":
                return state.with_deal(())
            case "reveal":
                return state.reveal()
        raise unknown(event)

    def _draw(self, state: TrainerState) -> str:
        seats = {"dealer": "Dealer", "pone": "Pone"}
        picker = ui.box(
            "picker",
            ui.deck(state.deal),
            ui.box(
                "row",
                ui.switch("You are", "seat", seats, "dealer" if state.dealer else "pone"),
                ui.button("Clear", "clear"),
                ui.button("Random deal", "deal"),
            ),
        )
        cards = [
            ui.card_button(card, "throw", f"Throw the {card.name}", pressed=card in state.toss)
            for card in state.deal
        ]
        ready = len(state.deal) == 6 and len(state.toss) == 2
        table = ui.box(
            "table",
            _six(cards, state.dealer),
            ui.box("row", ui.main_button("Show the ranking", "reveal", enabled=ready)),
            ui.alert(),
            ui.status(_verdict(state) if state.revealed else line(_prompt(state))),
        )
        ranking = _ranking(state) if state.revealed else ""
        return ui.box("page", ui.box("columns", picker, table), ranking)

    def _picture(self, state: TrainerState) -> str:
        return _cards.deck() + _six(list(map(_cards.face, state.deal)), state.dealer)


def _six(cards: list[str], dealer: bool) -> str:
    label = "You deal, so the crib is yours" if dealer else "You are pone: the crib is not yours"
    return _cards.labelled(label, _cards.in_slots(cards, 6))


def _prompt(state: TrainerState) -> str:
    if len(state.deal) < 6:
        return f"Pick {plural(6 - len(state.deal), 'card')} from the deck, or press Random deal."
    if len(state.toss) < 2:
        return f"Click {plural(2 - len(state.toss), 'card')} of these six to throw."
    return f"You are throwing {listed(state.toss)}."


def _verdict(state: TrainerState) -> str:
    if not state.cost:
        return _counts.verdict(True, f"Nothing beats throwing {listed(state.toss)}.")
    return _counts.verdict(
        False,
        f"Throwing {listed(state.toss)} costs {float(state.cost):.3f} points on average. "
        f"The best throw is {listed(state.ranking[0].toss)}.",
    )


def _ranking(state: TrainerState) -> str:
    header, *rows = state.ranking._table
    ranking, yours = state.ranking, state.choice
    table = [("", *header, "Cost")] + [
        ("You ▶" if choice is yours else "", *cells, f"{float(ranking._cost(choice)):.3f}")
        for choice, cells in zip(state.ranking, rows, strict=True)
    ]
    return line(state.ranking._heading) + _cards.card_table(table, 3) + aside(ASSUMPTIONS)

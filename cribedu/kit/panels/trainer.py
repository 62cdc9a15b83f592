"""Choosing a discard: the trainer asks for a choice first, and the adviser answers at once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from markupsafe import Markup

from cribedu.cards import DECK, Card, Cards, CardsLike, codes, described, parse_cards, toggled
from cribedu.deal import Seat
from cribedu.display import faces, results
from cribedu.display.html import NOTHING, aside, div, headline, line, tag, verdict
from cribedu.display.tables import Table
from cribedu.display.words import in_words, listed, plural, rounded
from cribedu.kit.panels import Declaration, Event, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.working import WorkingPanel
from cribedu.kit.progress.entries import Working
from cribedu.kit.typed import typed_cards
from cribedu.notation import CribbageError, flag
from cribedu.odds.discarding import (
    CARDS_DEALT,
    Discard,
    Discards,
    Opponent,
    discards,
    read_opponent,
)

_BEST_SHOWN = 3
_OPPONENTS = {str(opponent): opponent.label for opponent in Opponent}
_PLAYERS = {str(players): str(players) for players in CARDS_DEALT}


@dataclass(frozen=True)
class DiscardTrainerPanel(WorkingPanel):
    """Pick or deal six cards, choose two to throw, and only then see the ranking.

    `deal`, `dealer`, `toss`, `opponent` and `players` can be read, set and observed. `cost` is None
    until the ranking is shown, and then the points that the choice gives up on average.
    """

    declaration = Declaration(
        "DiscardTrainer",
        settable=("deal", "dealer", "opponent", "players", "toss"),
        read_only=("cost",),
        waits_for_the_log=True,
    )

    deal: Cards
    dealer: bool
    toss: Cards
    opponent: Opponent = Opponent.RANDOM
    players: int = 2
    revealed: bool = False
    notes: tuple[str, ...] = ()
    """What was assumed about cards that were typed."""

    @classmethod
    def start(
        cls,
        deal: CardsLike = (),
        *,
        dealer: bool = True,
        opponent: str = "random",
        players: int = 2,
    ) -> Self:
        modelled = read_opponent(opponent, players)
        panel = cls(Cards(), flag("dealer", dealer), Cards(), modelled, players).with_deal(deal)
        return panel.resumed("discard", codes(panel.deal), Seat.of(dealer), modelled, players)

    @property
    def working(self) -> Working:
        return {
            "deal": codes(self.deal),
            "seat": Seat.of(self.dealer),
            "opponent": self.opponent,
            "players": str(self.players),
            "throw": codes(self.toss),
            "shown": "yes" if self.revealed else "",
        }

    def with_working(self, working: Working) -> Self:
        players, dealer = int(working["players"]), Seat.read(working["seat"]) is Seat.DEALER
        opponent = read_opponent(working["opponent"], players)
        panel = replace(self, dealer=dealer, opponent=opponent, players=players)
        panel = panel.with_deal(working["deal"]).with_toss(working["throw"])
        return panel.reveal() if working["shown"] else panel

    @property
    def cards_dealt(self) -> int:
        """The number of cards that each player is dealt."""
        return CARDS_DEALT[self.players]

    @property
    def ready(self) -> bool:
        """Whether the deal is whole and the throw is chosen."""
        return (len(self.deal), len(self.toss)) == (self.cards_dealt, self.cards_dealt - 4)

    def with_opponent(self, opponent: str) -> Self:
        chosen = read_opponent(opponent, self.players)
        return self if chosen is self.opponent else replace(self, opponent=chosen, revealed=False)

    def with_players(self, players: int) -> Self:
        read_opponent(self.opponent, players)
        if players == self.players:
            return self
        return replace(self, players=players).with_deal(self.deal[: CARDS_DEALT[players]])

    @cached_property
    def ranking(self) -> Discards:
        return discards(self.deal, dealer=self.dealer, opponent=self.opponent, players=self.players)

    @property
    def choice(self) -> Discard | None:
        """The learner's own throw in the ranking, once it is chosen."""
        return self.ranking.throwing(self.toss) if self.ready else None

    @property
    def cost(self) -> Fraction | None:
        return self.ranking.cost(self.choice) if self.revealed and self.choice else None

    def with_deal(self, cards: CardsLike) -> Self:
        deal = parse_cards(cards)
        if len(deal) > self.cards_dealt:
            size = in_words(self.cards_dealt)
            raise CribbageError(f"A deal is {size} cards, not {described(deal)}. Put a card back.")
        return replace(self, deal=deal, toss=Cards(), revealed=False, notes=())

    def with_dealer(self, dealer: bool) -> Self:
        chosen = flag("dealer", dealer)
        return self if chosen == self.dealer else replace(self, dealer=chosen, revealed=False)

    def with_toss(self, cards: CardsLike) -> Self:
        toss = parse_cards(cards)
        if strangers := [card for card in toss if card not in self.deal]:
            raise CribbageError(f"You were not dealt {listed(strangers, 'or')}.")
        if len(toss) > self.cards_dealt - 4:
            raise CribbageError("That is too many to throw. Tap a raised card to take it back.")
        return replace(self, toss=toss, revealed=False)

    def reveal(self) -> Self:
        if not self.ready:
            thrown, dealt = in_words(self.cards_dealt - 4), in_words(self.cards_dealt)
            raise CribbageError(f"Choose {thrown} of {dealt} cards to throw first.")
        return replace(self, revealed=True)

    def after(self, event: Event) -> Self:
        match event.action:
            case "pick":
                return self.with_deal(toggled(self.deal, Card.parse(event.value)))
            case "throw":
                return self.with_toss(toggled(self.toss, Card.parse(event.value)))
            case "seat":
                return self.with_dealer(Seat(event.value) is Seat.DEALER)
            case "opponent":
                return self.with_opponent(event.value)
            case "players":
                return self.with_players(int(event.value))
            case "deal":
                return self.with_deal(sorted(Random().sample(DECK, self.cards_dealt)))
            case "clear":
                return self.with_deal(())
            case "type":
                typed = typed_cards(event.fields["cards"])
                return replace(self.with_deal(typed.cards), notes=typed.notes)
            case "reveal":
                return self.reveal()
        raise unknown_action(event)

    def draw(self) -> Markup:
        cards = [
            ui.card_button(card, "throw", f"Throw the {card.name}", pressed=card in self.toss)
            for card in self.deal
        ]
        reveal = ui.main_button("Show the ranking", "reveal", enabled=self.ready)
        choosing = ui.reply(
            ui.box("baize", _dealt(self, cards)),
            div(ui.box("row", reveal) if len(self.deal) == self.cards_dealt else ""),
            ui.alert("throw", "reveal"),
            ui.status(_verdict(self) if self.revealed else line(_prompt(self))),
            _ranking(self) if self.revealed else "",
        )
        seats = _seats(self, ui.quiet_button("Random deal", "deal", repeats=True))
        return _laid_out(self, seats, choosing) + self.footer("This deal")

    def picture(self) -> Markup:
        deck = NOTHING if len(self.deal) == self.cards_dealt else faces.many(DECK)
        return deck + _dealt(self, list(map(faces.face, self.deal)))


@dataclass(frozen=True)
class DiscardAdviserPanel(DiscardTrainerPanel):
    """The table tool that gives the ranking as soon as it has the cards."""

    def resumed(self, *name_parts: object) -> Self:
        """Leave the panel unnamed, so that it logs nothing. The adviser takes no answer."""
        return self

    def draw(self) -> Markup:
        whole = len(self.deal) == self.cards_dealt
        best = self.ranking[0].toss if whole else Cards()
        cards = [
            ui.card_button(card, "pick", f"Put back the {card.name}", lit=card in best)
            for card in self.deal
        ]
        missing = f"Pick {plural(self.cards_dealt - len(self.deal), 'card')}."
        advice = headline(f"Throw {listed(best)}") if whole else line(missing)
        table = ui.box("baize", _dealt(self, cards))
        advising = ui.reply(table, ui.status(advice), _ranking(self) if whole else "")
        return _laid_out(self, _seats(self), advising)


def _laid_out(trainer: DiscardTrainerPanel, seats: Markup, table: Markup) -> Markup:
    """Put the deck under the table while the deal lacks a card, and the settings in a fold."""
    whole = len(trainer.deal) == trainer.cards_dealt
    options = ui.fold(
        "More options",
        _opponents(trainer),
        ui.box("row", "Players", ui.switch("Players", "players", _PLAYERS, str(trainer.players))),
        ui.alert("players"),
        ui.card_box("2C 3D 7H 8S 8C KD", trainer.notes),
    )
    deck = div("" if whole else ui.deck(trainer.deal))
    return ui.box("page cb-trainer", seats, ui.home(table, deck), options)


def _seats(trainer: DiscardTrainerPanel, *more: Markup) -> Markup:
    seats = {Seat.DEALER: "Dealer", Seat.PONE: "Pone" if trainer.players == 2 else "Not the dealer"}
    switch = ui.switch("You are", "seat", seats, Seat.of(trainer.dealer))
    return ui.box("row", switch, ui.quiet_button("Clear", "clear"), more)


def _opponents(trainer: DiscardTrainerPanel) -> Markup:
    switch = ui.switch("Opponent", "opponent", _OPPONENTS, trainer.opponent)
    return ui.box("row", "Opponent", switch) + ui.alert("opponent")


def _dealt(trainer: DiscardTrainerPanel, cards: list[Markup]) -> Markup:
    label = results.whose_crib(trainer.dealer, trainer.players)
    return faces.labelled(label, faces.in_slots(cards, trainer.cards_dealt))


def _prompt(trainer: DiscardTrainerPanel) -> str:
    if missing := trainer.cards_dealt - len(trainer.deal):
        return f"Pick {plural(missing, 'card')} from the deck, or press Random deal."
    if wanted := trainer.cards_dealt - 4 - len(trainer.toss):
        return f"Tap {plural(wanted, 'card')} to throw into the crib."
    return f"You are throwing {listed(trainer.toss)}."


def _verdict(trainer: DiscardTrainerPanel) -> Markup:
    if not trainer.cost:
        return verdict(True, f"Nothing beats throwing {listed(trainer.toss)}.")
    has_one_best = trainer.ranking.cost(trainer.ranking[1]) > 0
    return verdict(
        False,
        f"Throwing {listed(trainer.toss)} costs {rounded(trainer.cost, 3, 0)} points on average. "
        f"{'The' if has_one_best else 'One'} best throw is "
        f"{listed(trainer.ranking[0].toss)}.",
    )


def _ranking(trainer: DiscardTrainerPanel) -> Markup:
    """Draw the best few throws and the learner's own, with all of the throws in a fold."""
    ranking, places = trainer.ranking, range(len(trainer.ranking))
    first = [n for n in places if n < _BEST_SHOWN or ranking[n] is trainer.choice]
    net = f"Net is the hand's mean {'plus' if trainer.dealer else 'minus'} the crib's mean."
    everything = tag(
        "details", tag("summary", f"All {len(ranking)} throws"), _ranked(trainer, places)
    )
    return _ranked(trainer, first) + everything + aside(f"{net} {ranking[0].assumptions}")


def _ranked(trainer: DiscardTrainerPanel, places: Iterable[int]) -> Markup:
    """Draw a table of the throws at these places in the ranking."""

    def cells(place: int) -> tuple[object, ...]:
        choice = trainer.ranking[place]
        means = (f"{float(mean):.2f}" for mean in (choice.hand_mean, choice.crib_mean, choice.net))
        cost = rounded(trainer.ranking.cost(choice), 2, 0)
        return (
            f"{place + 1}{' You' if choice is trainer.choice else ''}",
            choice.toss,
            *means,
            cost,
        )

    header = ("Place", "Throw", "Hand", "Crib", "Net", "Cost")
    return Table([header, *map(cells, places)], 2, tight=True).html()

"""A game as immutable state: one `Deal` after another, with a throw before each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from cribedu.cards import DECK, Card, Cards
from cribedu.deal import Deal, Ledger
from cribedu.game.view import View
from cribedu.rules import Rules
from cribedu.seats import Seat, Side

_NONE = Cards()


def cut_for_deal(seed: int, number: int) -> tuple[Card, Card]:
    """A card for each player. The lower rank deals first, and equal ranks cut again."""
    first, second = Random(f"{seed}/cut/{number}").sample(DECK, 2)
    return first, second


@dataclass(frozen=True)
class GameState:
    """Each pair has the first side's, and then the second's."""

    seed: int
    ledgers: tuple[Ledger, ...] = ()
    """Those of the deals before this one."""
    before: tuple[int, int] = (0, 0)
    """Each side's score as this deal began."""
    thrown: tuple[Cards, Cards] = (_NONE, _NONE)
    deal: Deal | None = None
    """None until both have thrown."""
    stacked: Cards = _NONE
    """Chosen cards for this deal alone: six for each side, and then the starter."""
    rules: Rules = field(default_factory=Rules)

    def seat(self, side: Side) -> Seat:
        return side.seat_in(len(self.ledgers))

    def side(self, seat: Seat) -> Side:
        return Side.FIRST if self.seat(Side.FIRST) is seat else Side.SECOND

    @property
    def scores(self) -> tuple[int, int]:
        if not self.deal:
            return self.before
        pone, dealer = self.deal.scores
        return (pone, dealer) if self.seat(Side.FIRST) is Seat.PONE else (dealer, pone)

    @cached_property
    def _top_of_the_deck(self) -> list[Card]:
        """It depends on nothing that the players chose."""
        shuffle = Random(f"{self.seed}/deal/{len(self.ledgers)}")
        return list(self.stacked) or shuffle.sample(DECK, 13)

    def dealt(self, side: Side) -> Cards:
        cards = self._top_of_the_deck
        return Cards(sorted(cards[:6] if side is Side.FIRST else cards[6:12]))

    def view(self, side: Side) -> View:
        seat, scores = self.seat(side), self.scores
        mine_first, dealer = (scores[side], scores[side.other]), seat is Seat.DEALER
        if not (deal := self.deal):
            six = self.dealt(side)
            return View.dealt(six, dealer=dealer, scores=mine_first, target=self.rules.target)
        return View(
            cards=deal.held(seat),
            dealer=dealer,
            scores=mine_first,
            thrown=self.thrown[side],
            starter=deal.starter,
            pile=deal.pile,
            laid=(deal.laid(seat), deal.laid(seat.other)),
            legal=deal.legal if deal.turn is seat else _NONE,
            target=self.rules.target,
        )

    def throw(self, thrown: Mapping[Side, Cards]) -> "GameState":
        """Each side's two cards go to the crib, and the starter is cut."""
        first, second = thrown[Side.FIRST], thrown[Side.SECOND]
        kept = {side: Cards(c for c in self.dealt(side) if c not in thrown[side]) for side in Side}
        pone, dealer = self.side(Seat.PONE), self.side(Seat.DEALER)
        deal = Deal(
            hands=(kept[pone], kept[dealer]),
            crib=Cards(sorted(first + second)),
            starter=self._top_of_the_deck[12],
            start=(self.before[pone], self.before[dealer]),
            rules=self.rules,
        )
        return replace(self, thrown=(first, second), deal=deal)

    def next_deal(self, finished: Deal) -> "GameState":
        return GameState(self.seed, (*self.ledgers, finished.ledger), self.scores, rules=self.rules)

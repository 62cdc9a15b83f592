"""A game as immutable state, and how two players play it out.

A game is one `Deal` after another, with a throw before each deal.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from random import Random
from typing import NamedTuple

from cribedu.cards import DECK, Card, Cards, parse_cards
from cribedu.deal import Deal, Ledger, Rules, Seat, Side
from cribedu.display.words import listed, plural
from cribedu.game.view import Player, View
from cribedu.notation import CribbageError, whole_number
from cribedu.pegging import LIMIT, count_of

_NONE = Cards()


def cut_for_deal(seed: int, number: int) -> tuple[Card, Card]:
    """Cut a card for each player. The lower rank deals first, and equal ranks cut again."""
    first, second = Random(f"{seed}/cut/{number}").sample(DECK, 2)
    return first, second


@dataclass(frozen=True)
class GameState:
    """A game so far. Each tuple of two has the first side's value, and then the second side's."""

    seed: int
    ledgers: tuple[Ledger, ...] = ()
    """The ledgers of the deals before this deal."""
    before: tuple[int, int] = (0, 0)
    """Each side's score as this deal began."""
    thrown: tuple[Cards, Cards] = (_NONE, _NONE)
    deal: Deal | None = None
    """The present deal, which is None until both players have thrown."""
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
        """The 13 cards that this deal uses. They depend on nothing that the players chose."""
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
        """Put each side's two cards in the crib, and cut the starter."""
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


@dataclass(frozen=True, repr=False)
class GameResult:
    winner: int
    scores: tuple[int, int]
    """The final scores. The winner's score may be past the target."""
    _opening: GameState
    _moves: tuple[Card, ...]
    """Every card that was thrown or laid, in order."""
    first_dealer: int = 0

    @property
    def seed(self) -> int:
        return self._opening.seed

    @cached_property
    def ledgers(self) -> tuple[Ledger, ...]:
        """The ledger of each deal, of which the last ends at the winning point.

        The game is replayed to make them, because a long match has no room to keep them all.
        """
        moves = iter(self._moves)
        end = _play_to_the_end(
            self._opening, lambda _, view: Cards(islice(moves, _cards_wanted(view)))
        )
        assert end.deal
        return *end.ledgers, end.deal.ledger

    @property
    def margin(self) -> int:
        """The first player's lead on the board, which is negative if they lost."""
        first, second = map(self._opening.rules.on_the_board, self.scores)
        return first - second

    @property
    def skunks(self) -> int:
        return self._opening.rules.skunks(min(self.scores))

    def turned_round(self) -> "GameResult":
        """Return the same game with the players numbered the other way."""
        winner, first_dealer = 1 - self.winner, 1 - self.first_dealer
        return replace(self, winner=winner, scores=self.scores[::-1], first_dealer=first_dealer)

    def __repr__(self) -> str:
        return f"<Game: player {self.winner} won, {self.scores[0]} to {self.scores[1]}>"


class Entrant(NamedTuple):
    """A player, with the names by which messages refer to it."""

    player: Player
    name_in_code: str
    """The player's argument in `play` and `match`, or its name in a tournament."""
    name_in_words: str
    """What a message calls the player, after the word "the"."""

    def __str__(self) -> str:
        return self.name_in_words


def read_seed(seed: int | None) -> int:
    return Random().getrandbits(32) if seed is None else whole_number("seed", seed)


def refuse_non_player(entrant: Entrant) -> None:
    player = entrant.player
    if isinstance(player, type):
        raise CribbageError(f"Give the {entrant} with its brackets: {player.__name__}().")
    if not all(hasattr(player, method) for method in ("discard", "lay")):
        raise CribbageError(
            f"The {entrant}, {player!r}, needs the functions discard and lay. "
            'For one of ours, write game.player("casual").'
        )


def played_out(
    entrants: Mapping[Side, Entrant], state: GameState, move: Callable[[Entrant, View], Cards]
) -> GameResult:
    """Play a game to its end. `move` asks an entrant for the cards to throw or to lay."""
    moves: list[Card] = []

    def noted(side: Side, view: View) -> Cards:
        moves.extend(cards := move(entrants[side], view))
        return cards

    scores = _play_to_the_end(state, noted).scores
    return GameResult(scores.index(max(scores)), scores, state, tuple(moves))


def _play_to_the_end(state: GameState, move: Callable[[Side, View], Cards]) -> GameState:
    while True:
        if not (deal := state.deal):
            state = state.throw({side: move(side, state.view(side)) for side in Side})
        elif deal.winner:
            return state
        elif deal.legal:
            side = state.side(deal.turn)
            (card,) = move(side, state.view(side))
            state = replace(state, deal=deal.lay(card))
        else:
            state = replace(state, deal=deal.take_points()) if deal.phase else state.next_deal(deal)


def _cards_wanted(view: View) -> int:
    return 1 if view.starter else 2


def checked_move(entrant: Entrant, view: View) -> Cards:
    """Ask a player for two cards to throw, or one card to lay, and refuse an illegal answer."""
    verb, wanted = "lay" if view.starter else "discard", _cards_wanted(view)
    answer = entrant.player.lay(view) if view.starter else entrant.player.discard(view)
    try:
        cards = parse_cards(answer)
    except CribbageError:
        cards = Cards()
    if len(cards) != wanted or not all(card in view.legal for card in cards):
        raise CribbageError(
            f"The {entrant}, {type(entrant.player).__name__}, tried to {verb} "
            f"{cards or repr(answer)[:80]}. It must give {plural(wanted, 'card')} "
            f"from {listed(view.legal)}.{_likely_cause(answer, cards, view)}"
        )
    return cards


def _likely_cause(answer: object, cards: Cards, view: View) -> str:
    if answer is None:
        return " Did you forget to return it?"
    if len(cards) == 1 and cards[0] in view.cards and cards[0] not in view.legal:
        return f" The count is {count_of(view.pile)}, and may not pass {LIMIT}."
    return ""

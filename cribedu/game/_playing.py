"""Play one game out between two players, and refuse a move that breaks the rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from random import Random
from typing import NamedTuple

from cribedu.cards import Card, Cards
from cribedu.deal import Ledger
from cribedu.errors import CribbageError, whole_number
from cribedu.game.state import GameState
from cribedu.game.view import Player, View
from cribedu.notation import parse_cards
from cribedu.notation.words import listed, plural
from cribedu.pegging import LIMIT, count_of
from cribedu.seats import Side


@dataclass(frozen=True, repr=False)
class GameResult:
    winner: int
    scores: tuple[int, int]
    """The winner's may be past the target."""
    _opening: GameState
    _moves: tuple[Card, ...]
    """Every card that was thrown or laid, in order."""
    first_dealer: int = 0

    @property
    def seed(self) -> int:
        return self._opening.seed

    @cached_property
    def ledgers(self) -> tuple[Ledger, ...]:
        """The last ends at the winning point. A long match has no room for these until asked."""
        moves = iter(self._moves)
        end = _the_end(self._opening, lambda _, view: Cards(islice(moves, _cards_wanted(view))))
        assert end.deal
        return *end.ledgers, end.deal.ledger

    @property
    def margin(self) -> int:
        """On the board: the first player's lead, which is negative if they lost."""
        first, second = map(self._opening.rules.on_the_board, self.scores)
        return first - second

    @property
    def skunks(self) -> int:
        return self._opening.rules.skunks(min(self.scores))

    def turned_round(self) -> "GameResult":
        """The same game, with the players numbered the other way."""
        winner, first_dealer = 1 - self.winner, 1 - self.first_dealer
        return replace(self, winner=winner, scores=self.scores[::-1], first_dealer=first_dealer)

    def __repr__(self) -> str:
        return f"<Game: player {self.winner} won, {self.scores[0]} to {self.scores[1]}>"


class Entrant(NamedTuple):
    player: Player
    argument: str
    """Its name in `play` and `match`, or in a tournament."""
    called: str
    """In a message, after "the"."""

    def __str__(self) -> str:
        return self.called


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
    moves: list[Card] = []

    def noted(side: Side, view: View) -> Cards:
        moves.extend(cards := move(entrants[side], view))
        return cards

    scores = _the_end(state, noted).scores
    return GameResult(scores.index(max(scores)), scores, state, tuple(moves))


def _the_end(state: GameState, move: Callable[[Side, View], Cards]) -> GameState:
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
    """The two cards that a player throws, or once the starter is cut, the one that they lay."""
    verb, wanted = "lay" if view.starter else "discard", _cards_wanted(view)
    given = entrant.player.lay(view) if view.starter else entrant.player.discard(view)
    try:
        cards = parse_cards(given)
    except CribbageError:
        cards = Cards()
    if len(cards) != wanted or not all(card in view.legal for card in cards):
        raise CribbageError(
            f"The {entrant}, {type(entrant.player).__name__}, tried to {verb} "
            f"{cards or repr(given)[:80]}. It must give {plural(wanted, 'card')} "
            f"from {listed(view.legal)}.{_likely_cause(given, cards, view)}"
        )
    return cards


def _likely_cause(given: object, cards: Cards, view: View) -> str:
    if given is None:
        return " Did you forget to return it?"
    if len(cards) == 1 and cards[0] in view.cards and cards[0] not in view.legal:
        return f" The count is {count_of(view.pile)}, and may not pass {LIMIT}."
    return ""

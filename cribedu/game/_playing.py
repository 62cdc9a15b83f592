"""Play one game out between two players, and refuse a move that breaks the rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from cribedu.cards import Cards
from cribedu.deal import Ledger
from cribedu.errors import CribbageError, whole_number
from cribedu.game.state import GameState
from cribedu.game.view import Player, View
from cribedu.notation import parse_cards
from cribedu.notation.words import listed, plural
from cribedu.pegging import LIMIT, count_of
from cribedu.seats import Side


@dataclass(frozen=True, slots=True, repr=False)
class GameResult:
    winner: int
    scores: tuple[int, int]
    """The winner's may be over 121."""
    ledgers: tuple[Ledger, ...]
    """The first player dealt the first. The last ends at the winning point."""
    seed: int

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
    while True:
        if not (deal := state.deal):
            state = state.throw({side: move(entrants[side], state.view(side)) for side in Side})
        elif deal.winner:
            winner, ledgers = state.side(deal.winner), (*state.ledgers, deal.ledger)
            return GameResult(int(winner), state.scores, ledgers, state.seed)
        elif deal.legal:
            side = state.side(deal.turn)
            (card,) = move(entrants[side], state.view(side))
            state = replace(state, deal=deal.lay(card))
        else:
            state = replace(state, deal=deal.take_points()) if deal.phase else state.next_deal(deal)


def checked_move(entrant: Entrant, view: View) -> Cards:
    """The two cards that a player throws, or once the starter is cut, the one that they lay."""
    if view.starter:
        given, verb, wanted = entrant.player.lay(view), "lay", 1
    else:
        given, verb, wanted = entrant.player.discard(view), "discard", 2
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

"""Play games between two players, and matches of many games."""

from dataclasses import dataclass, replace
from math import sqrt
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
from cribedu.progress_bar import progress_bar
from cribedu.seats import Side

_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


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


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    games: int
    wins: int
    """The first player's."""

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the first player's share, which is sound even near 0 or 1."""
        share, extra = self.wins / self.games, _Z**2 / self.games
        reach = sqrt(extra * (share * (1 - share) + extra / 4))
        low, high = ((share + extra / 2 + way * reach) / (1 + extra) for way in (-1, 1))
        return low if self.wins else 0.0, high if self.wins < self.games else 1.0

    def __repr__(self) -> str:
        low, high = self.interval
        result = f"the first player won {self.wins:,} of {self.games:,}"
        return f"<Match: {result}, with a 95% interval of {low:.1%} to {high:.1%}>"


class _Entrant(NamedTuple):
    player: Player
    argument: str
    """Its name in `play` and `match`."""

    def __str__(self) -> str:
        return "first player" if self.argument == "a" else "second player"


def play(a: Player, b: Player, *, seed: int | None = None) -> GameResult:
    """One game to 121, in which `a` deals first. A seed fixes the deals."""
    return _play(_Entrant(a, "a"), _Entrant(b, "b"), _seed(seed))


def match(a: Player, b: Player, *, games: int, seed: int | None = None) -> Match:
    """Many games, with the players taking turns to deal first."""
    if whole_number("games", games) < 1:
        raise CribbageError(f"A match needs at least one game, not {games}.")
    rng, wins = Random(f"{_seed(seed)}/match"), 0
    first, second = _Entrant(a, "a"), _Entrant(b, "b")
    with progress_bar("playing", games, "games") as one_more:
        for _ in range(games):
            result = _play(first, second, rng.getrandbits(32))
            winner = (first, second)[result.winner]
            if winner.argument == "a":
                wins += 1
            first, second = second, first
            one_more()
    return Match(int(games), wins)


def _seed(seed: int | None) -> int:
    return Random().getrandbits(32) if seed is None else whole_number("seed", seed)


def _play(first: _Entrant, second: _Entrant, seed: int) -> GameResult:
    """`first` deals first."""
    _refuse_non_player(first)
    _refuse_non_player(second)
    try:
        return _played_out({Side.FIRST: first, Side.SECOND: second}, GameState(seed))
    except Exception as error:
        call = f"game.play({first.argument}, {second.argument}, seed={seed})"
        repeat = f"To repeat this game, with a and b for your players: {call}"
        if isinstance(error, CribbageError):  # A notebook shows only its message.
            raise CribbageError(f"{error} {repeat}") from error
        error.add_note(repeat)
        raise


def _refuse_non_player(entrant: _Entrant) -> None:
    player = entrant.player
    if isinstance(player, type):
        raise CribbageError(f"Give the {entrant} with its brackets: {player.__name__}().")
    if not all(hasattr(player, method) for method in ("discard", "lay")):
        raise CribbageError(
            f"The {entrant}, {player!r}, needs the functions discard and lay. "
            'For one of ours, write game.player("casual").'
        )


def _played_out(entrants: dict[Side, _Entrant], state: GameState) -> GameResult:
    while True:
        if not (deal := state.deal):
            state = state.throw({side: _move(entrants[side], state.view(side)) for side in Side})
        elif deal.winner:
            winner, ledgers = state.side(deal.winner), (*state.ledgers, deal.ledger)
            return GameResult(int(winner), state.scores, ledgers, state.seed)
        elif deal.legal:
            side = state.side(deal.turn)
            (card,) = _move(entrants[side], state.view(side))
            state = replace(state, deal=deal.lay(card))
        else:
            state = replace(state, deal=deal.take_points()) if deal.phase else state.next_deal(deal)


def _move(entrant: _Entrant, view: View) -> Cards:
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

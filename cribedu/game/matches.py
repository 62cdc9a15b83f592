"""Play games between two players, and matches of many games."""

from dataclasses import dataclass, field, replace
from math import sqrt
from random import Random

from cribedu.errors import CribbageError, whole_number
from cribedu.game._playing import Entrant, checked_move, played_out, read_seed, refuse_non_player
from cribedu.game._playing import GameResult as GameResult
from cribedu.game.state import GameState
from cribedu.game.view import Player
from cribedu.progress_bar import progress_bar
from cribedu.rules import GAME, Rules
from cribedu.seats import Side

_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    games: int
    wins: int
    """The first player's."""
    results: tuple[GameResult, ...] = field(default=(), compare=False)
    """Each game, with the first player as player 0, whoever dealt first."""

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


def play(
    a: Player,
    b: Player,
    *,
    seed: int | None = None,
    start: tuple[int, int] = (0, 0),
    target: int = GAME,
) -> GameResult:
    """One game, in which `a` deals first. `start` is a's score and b's. A seed fixes the deals."""
    return _play(*_entrants(a, b), _opening(read_seed(seed), start, target))


def match(
    a: Player,
    b: Player,
    *,
    games: int,
    seed: int | None = None,
    start: tuple[int, int] = (0, 0),
    target: int = GAME,
) -> Match:
    """Many games, with the players taking turns to deal first. Each keeps their own `start`."""
    if whole_number("games", games) < 1:
        raise CribbageError(f"A match needs at least one game, not {games}.")
    rng, results = Random(f"{read_seed(seed)}/match"), []
    first, second = _entrants(a, b)
    with progress_bar("playing", games, "games") as one_more:
        for number in range(games):
            state = _opening(rng.getrandbits(32), start, target)
            if number % 2 == 0:
                results.append(_play(first, second, state))
            else:
                state = replace(state, before=state.before[::-1])
                results.append(_play(second, first, state).turned_round())
            one_more()
    return Match(int(games), sum(result.winner == 0 for result in results), tuple(results))


def _opening(seed: int, start: tuple[int, int], target: int) -> GameState:
    rules = Rules.read(target)
    return GameState(seed, before=rules.read_scores(start, "start"), rules=rules)


def _entrants(a: Player, b: Player) -> tuple[Entrant, Entrant]:
    return Entrant(a, "a", "first player"), Entrant(b, "b", "second player")


def _play(first: Entrant, second: Entrant, state: GameState) -> GameResult:
    """`first` deals first."""
    refuse_non_player(first)
    refuse_non_player(second)
    try:
        return played_out({Side.FIRST: first, Side.SECOND: second}, state, checked_move)
    except Exception as error:
        call = f"game.play({first.argument}, {second.argument}, {_keywords(state)})"
        repeat = f"To repeat this game, with a and b for your players: {call}"
        if isinstance(error, CribbageError):  # A notebook shows only its message.
            raise CribbageError(f"{error} {repeat}") from error
        error.add_note(repeat)
        raise


def _keywords(state: GameState) -> str:
    start = f", start={state.before}" if any(state.before) else ""
    target = f", target={state.rules.target}" if state.rules != Rules() else ""
    return f"seed={state.seed}{start}{target}"

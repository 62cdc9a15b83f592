"""Games, matches and tournaments between players."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import permutations
from math import sqrt
from random import Random
from typing import NamedTuple

from cribedu.cards import Cards, Shown
from cribedu.deal import GAME, Rules, Side
from cribedu.display.progress_bar import progress_bar
from cribedu.display.words import plural
from cribedu.game.playing import (
    Entrant,
    GameResult,
    GameState,
    checked_move,
    played_out,
    read_seed,
    refuse_non_player,
)
from cribedu.game.view import Player, View
from cribedu.notation import CribbageError, whole_number

_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    games: int
    wins: int
    """The number of games that the first player won."""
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
    """Play one game, in which `a` deals first.

    `start` is a's score and b's score. A seed fixes the deals.
    """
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
    """Play many games, with the players taking turns to deal first.

    Each player begins every game on their own score in `start`.
    """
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
    """Play one game in which `first` deals first. Any error says how to repeat the game."""
    refuse_non_player(first)
    refuse_non_player(second)
    try:
        return played_out({Side.FIRST: first, Side.SECOND: second}, state, checked_move)
    except Exception as error:
        call = f"game.play({first.name_in_code}, {second.name_in_code}, {_keywords(state)})"
        repeat = f"To repeat this game, with a and b for your players: {call}"
        if isinstance(error, CribbageError):  # A notebook shows only its message.
            raise CribbageError(f"{error} {repeat}") from error
        error.add_note(repeat)
        raise


def _keywords(state: GameState) -> str:
    start = f", start={state.before}" if any(state.before) else ""
    target = f", target={state.rules.target}" if state.rules != Rules() else ""
    return f"seed={state.seed}{start}{target}"


# Tournaments.


class Forfeit(NamedTuple):
    """A game that was lost by raising an error or breaking a rule."""

    players: tuple[str, str]
    """The two players' names, with the first dealer's first."""
    seed: int
    reason: str


class Standing(NamedTuple):
    name: str
    wins: int
    games: int
    forfeits: int
    first_forfeit: Forfeit | None

    @property
    def interval(self) -> tuple[float, float]:
        return Match(self.games, self.wins).interval


@dataclass(frozen=True, repr=False)
class Tournament(Shown):
    standings: tuple[Standing, ...]
    """The players' standings, best first. A tie is in the order that the players were given."""
    seed: int

    def __repr__(self) -> str:
        return f"<Tournament of {plural(len(self.standings), 'player')}, with seed {self.seed}>"


class _Forfeited(Exception):
    def __init__(self, name: str, reason: str) -> None:
        self.name, self.reason = name, reason


def tournament(players: Mapping[str, Player], *, games: int, seed: int | None = None) -> Tournament:
    """Play every player against every other, on the same deals and from both seats.

    Each pair plays `games` games. A player who raises an error or breaks a rule loses that game.
    """
    entrants, seed = _read_entrants(players), read_seed(seed)
    if whole_number("games", games) < 2 or games % 2:
        raise CribbageError(
            f"Each deal is played from both seats, so games must be 2, 4, 6 or so on, not {games}."
        )
    rng = Random(f"{seed}/tournament")
    deals = [rng.getrandbits(32) for _ in range(games // 2)]
    seatings = list(permutations(entrants, 2))
    wins: Counter[str] = Counter()
    forfeits: dict[str, list[Forfeit]] = defaultdict(list)
    with progress_bar("playing", len(deals) * len(seatings), "games") as one_more:
        for deal in deals:
            for first, second in seatings:
                wins[_winner(first, second, deal, forfeits)] += 1
                one_more()
    games_each = int(games) * (len(entrants) - 1)
    standings = (
        Standing(
            name, wins[name], games_each, len(forfeits[name]), next(iter(forfeits[name]), None)
        )
        for name in players
    )
    return Tournament(tuple(sorted(standings, key=lambda standing: -standing.wins)), seed)


def _read_entrants(players: Mapping[str, Player]) -> list[Entrant]:
    if not isinstance(players, Mapping) or len(players) < 2:
        raise CribbageError(
            'A tournament needs two or more players by name, like {"Ours": MyPlayer(), '
            '"Casual": game.player("casual")}.'
        )
    entrants = [Entrant(player, name, f"player {name!r}") for name, player in players.items()]
    for entrant in entrants:
        refuse_non_player(entrant)
    return entrants


def _winner(first: Entrant, second: Entrant, seed: int, forfeits: dict[str, list[Forfeit]]) -> str:
    names = first.name_in_code, second.name_in_code
    try:
        seats = {Side.FIRST: first, Side.SECOND: second}
        return names[played_out(seats, GameState(seed), _move_or_forfeit).winner]
    except _Forfeited as lost:
        forfeits[lost.name].append(Forfeit(names, seed, lost.reason))
        return names[1] if lost.name == names[0] else names[0]


def _move_or_forfeit(entrant: Entrant, view: View) -> Cards:
    try:
        return checked_move(entrant, view)
    except CribbageError as error:
        raise _Forfeited(entrant.name_in_code, str(error)) from error
    except (Exception, SystemExit) as error:
        reason = f"It raised {type(error).__name__}: {str(error)[:200]}."
        raise _Forfeited(entrant.name_in_code, reason) from error

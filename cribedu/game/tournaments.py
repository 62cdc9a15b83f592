"""Every player against every other, on the same deals and from both seats."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import NamedTuple

from cribedu.cards import Cards, Shown
from cribedu.errors import CribbageError, whole_number
from cribedu.game._playing import Entrant, checked_move, played_out, read_seed, refuse_non_player
from cribedu.game.matches import Match
from cribedu.game.state import GameState
from cribedu.game.view import Player, View
from cribedu.notation.words import plural
from cribedu.progress_bar import progress_bar
from cribedu.seats import Side


class Forfeit(NamedTuple):
    players: tuple[str, str]
    """The first dealt first."""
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
    """Best first. A tie is in the order that the players were given."""
    seed: int

    def __repr__(self) -> str:
        return f"<Tournament of {plural(len(self.standings), 'player')}, with seed {self.seed}>"


class _Forfeited(Exception):
    def __init__(self, name: str, reason: str) -> None:
        self.name, self.reason = name, reason


def tournament(players: Mapping[str, Player], *, games: int, seed: int | None = None) -> Tournament:
    """Each pair plays `games` games. One who raises an error or breaks a rule loses that game."""
    entrants, seed = _read_entrants(players), read_seed(seed)
    if whole_number("games", games) < 2 or games % 2:
        raise CribbageError(
            f"Each deal is played from both seats, so games must be 2, 4, 6 or so on, not {games}."
        )
    rng = Random(f"{seed}/tournament")
    deals, seatings = (
        [rng.getrandbits(32) for _ in range(games // 2)],
        list(permutations(entrants, 2)),
    )
    wins: Counter[str] = Counter()
    forfeits: dict[str, list[Forfeit]] = defaultdict(list)
    with progress_bar("playing", len(deals) * len(seatings), "games") as one_more:
        for deal in deals:
            for first, second in seatings:
                wins[_winner(first, second, deal, forfeits)] += 1
                one_more()
    each = int(games) * (len(entrants) - 1)
    standings = (
        Standing(name, wins[name], each, len(forfeits[name]), next(iter(forfeits[name]), None))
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
    names = first.argument, second.argument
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
        raise _Forfeited(entrant.argument, str(error)) from error
    except (Exception, SystemExit) as error:
        reason = f"It raised {type(error).__name__}: {str(error)[:200]}."
        raise _Forfeited(entrant.argument, reason) from error

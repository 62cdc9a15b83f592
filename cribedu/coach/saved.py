"""A game in the progress log. Each move names the one before, so two tabs cannot mix theirs."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cribedu.coach.coached_game import CoachedGame
from cribedu.errors import CribbageError
from cribedu.game.state import GameState
from cribedu.progress.entries import GameEntry, MiscountEntry
from cribedu.progress.game_moves import Options, Start


class Resumed(NamedTuple):
    game: CoachedGame | None
    last: str
    """The id of the last move that could be made."""
    whole: bool


def name_for(options: Options, seed: int | None) -> str:
    """A widget resumes the last game that was started with the same arguments."""
    return f"{options.level}/{'on' if options.muggins else 'off'}/{seed}"


def opening(name: str, game: CoachedGame) -> GameEntry:
    return GameEntry(name, "", Start(game.state.seed, game.options))


def miscounts(before: CoachedGame, after: CoachedGame) -> Iterator[MiscountEntry]:
    """What the drills should test again, if a count has just been pegged."""
    for attempt, _, _ in after.counts[len(before.counts) :]:
        if attempt.mistakes:
            yield MiscountEntry(attempt.question.columns, attempt.mistakes)


def resume(entries: Iterable[GameEntry], name: str) -> Resumed:
    """The game that was last played under this name, as far as its moves can be followed."""
    chain = _latest_game([entry for entry in entries if entry.name == name])
    if not chain or not isinstance(start := chain[0].move, Start):
        return Resumed(None, "", whole=not chain)
    game, last = CoachedGame(GameState(start.seed), start.options), chain[0].id
    for entry in chain[1:]:
        if entry.move is None:
            return Resumed(game, last, whole=False)
        try:
            game, last = game.after(entry.move), entry.id
        except CribbageError:
            return Resumed(game, last, whole=False)
    return Resumed(game, last, whole=True)


def _latest_game(entries: list[GameEntry]) -> list[GameEntry]:
    earlier, moves = {entry.id: entry for entry in entries[:-1]}, entries[-1:]
    while moves and moves[-1].after in earlier:
        moves.append(earlier.pop(moves[-1].after))
    return moves[::-1]

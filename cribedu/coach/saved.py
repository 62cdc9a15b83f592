"""A game in the progress log. Each move names the one before, so two tabs cannot mix theirs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from cribedu.coach.coached_game import CoachedGame
from cribedu.notation import CribbageError
from cribedu.progress import log
from cribedu.progress.entries import GameEntry, MiscountEntry
from cribedu.progress.game_moves import Options, Start
from cribedu.questions.moves import TakeHint


class Resumed(NamedTuple):
    game: CoachedGame
    last: str
    """The id of the last move that could be made."""
    whole: bool
    hinted: bool
    """Whether that move asked for a hint."""


def name_for(options: Options, seed: int | None) -> str:
    """A widget resumes the last game that was started with the same arguments."""
    return f"{options.level}/{'on' if options.muggins else 'off'}/{seed}"


def opening(name: str, game: CoachedGame) -> GameEntry:
    return GameEntry(name, "", Start(game.state.seed, game.options))


def miscounts(before: CoachedGame, after: CoachedGame) -> Iterator[MiscountEntry]:
    """What the drills should test again, if a count or a call has just been pegged."""
    counts, calls = after.counts[len(before.counts) :], after.calls[len(before.calls) :]
    for attempt in (*(count.attempt for count in counts), *(call.attempt for call in calls)):
        if attempt.mistakes:
            yield MiscountEntry(attempt.question.columns, attempt.mistakes)


def resume(name: str, begin: Callable[[int, Options], CoachedGame]) -> Resumed | None:
    """The game that was last played under this name, as far as its moves can be followed."""
    chain = _latest_game(log.latest_first(GameEntry, name))
    if not chain or not isinstance(start := chain[0].move, Start):
        return None
    game, last = begin(start.seed, start.options), chain[0]
    with suppress(CribbageError):
        for entry in chain[1:]:
            if entry.move is None:
                break
            game, last = game.after(entry.move), entry
    return Resumed(game, last.id, whole=last is chain[-1], hinted=last.move == TakeHint())


def _latest_game(latest_first: Iterable[GameEntry]) -> list[GameEntry]:
    moves: list[GameEntry] = []
    for entry in latest_first:
        if not moves or entry.id == moves[-1].after:
            moves.append(entry)
            if not entry.after:
                break
    return moves[::-1]

"""Drills in the progress log. It holds only moves, and they are marked again when it is read."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import merge
from itertools import takewhile
from operator import attrgetter
from typing import Any, NamedTuple

from cribedu.drill._summary import from_summary, summarised
from cribedu.drill.mastery import Mastery
from cribedu.drill.state import DrillState
from cribedu.notation import CribbageError
from cribedu.progress import log
from cribedu.progress.entries import (
    DrillEntry,
    DrillViewEntry,
    LogEntry,
    MasteryEntry,
    MiscountEntry,
)
from cribedu.progress.format import Record
from cribedu.questions.counting import begin
from cribedu.questions.moves import Move

_SUMMARY_EVERY = 200
_time = attrgetter("at")


def entry_for(move: Move, state: DrillState, drill: str, attempt_id: str) -> DrillEntry:
    return DrillEntry(drill, attempt_id, **_shown(state), move=move)


def view_of(state: DrillState, drill: str, attempt_id: str) -> DrillViewEntry:
    return DrillViewEntry(drill, attempt_id, **_shown(state))


def _shown(state: DrillState) -> dict[str, Any]:
    return {
        "topic": state.topic,
        "covers": state.covers,
        "retest": state.retest,
        "style": state.attempt.style,
        "question": state.attempt.question,
    }


class Resumed(NamedTuple):
    state: DrillState
    attempt_id: str
    last: str
    """The id of the drill's latest entry."""


def resume(drill: str) -> Resumed | None:
    """The drill as it was left, if it has been used."""
    move, view = log.latest(DrillEntry, drill), log.latest(DrillViewEntry, drill)
    last = view if view and (not move or move.at < view.at) else move
    if not last:
        return None
    state = _question_after(last, _moves_on(last, log.latest_first(DrillEntry, drill)))
    attempt = state.attempt.restyled(last.style)
    return Resumed(replace(state, attempt=attempt, mastery=mastery()), last.attempt, last.id)


def mastery() -> Mastery:
    """From the latest summary that holds, and the entries since. Many earn a new summary."""
    if not (current := log.current()):
        return Mastery()
    moves, miscounts = current.records(DrillEntry), current.records(MiscountEntry)
    so_far, since = _latest_summary(moves, miscounts)
    rest = list(merge(_from(since, moves), _from(since, miscounts), key=_time))

    def earlier_moves(entry: DrillEntry) -> list[DrillEntry]:
        own = current.records(DrillEntry, entry.drill)
        before = reversed(range(bisect_left(own, since, key=_time)))
        return _moves_on(entry, log.read_each((own[place] for place in before), DrillEntry))

    so_far = _replay(log.read_each(rest, LogEntry), so_far, earlier_moves)
    if len(rest) >= _SUMMARY_EVERY:
        current.add(MasteryEntry(len(moves) + len(miscounts), summarised(so_far)))
    return so_far


def _from(time: str, records: Sequence[Record]) -> Sequence[Record]:
    return records[bisect_left(records, time, key=_time) :]


def _latest_summary(*histories: Sequence[Record]) -> tuple[Mastery, str]:
    """It, and its time."""
    for entry in log.latest_first(MasteryEntry):
        before = sum(bisect_left(records, entry.at, key=_time) for records in histories)
        if before == entry.counted and (found := from_summary(entry.summary)):
            return found, entry.at
    return Mastery(), ""


def _replay(
    entries: Iterable[LogEntry],
    so_far: Mastery,
    earlier_moves: Callable[[DrillEntry], list[DrillEntry]],
) -> Mastery:
    """A miscount in a game is to be retested, like one in a drill."""
    states: dict[str, DrillState] = {}
    for entry in entries:
        match entry:
            case MiscountEntry():
                for mistake in entry.mistakes:
                    so_far = so_far.watching(mistake.remedy.topic, [mistake])
            case DrillEntry():
                state = states.get(entry.attempt) or _question_after(entry, earlier_moves(entry))
                states[entry.attempt] = state = _moved(replace(state, mastery=so_far), entry)
                so_far = state.mastery
    return so_far


def _moves_on(
    question: DrillEntry | DrillViewEntry, latest_first: Iterator[DrillEntry]
) -> list[DrillEntry]:
    return list(takewhile(lambda move: move.attempt == question.attempt, latest_first))[::-1]


def _question_after(entry: DrillEntry | DrillViewEntry, moves: Iterable[DrillEntry]) -> DrillState:
    attempt = begin(entry.question, entry.style)
    state = DrillState(entry.topic, Mastery(), attempt, entry.covers, entry.retest)
    for move in moves:
        state = _moved(state, move)
    return state


def _moved(state: DrillState, entry: DrillEntry) -> DrillState:
    state = replace(state, attempt=state.attempt.restyled(entry.style))
    with suppress(CribbageError):  # As in the drill, an unreadable answer is not a try.
        return state.after(entry.move)
    return state

"""Drills in the progress log. It holds only moves, and they are marked again when it is read."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cribedu.drill.mastery import Mastery
from cribedu.drill.state import DrillState
from cribedu.errors import CribbageError
from cribedu.progress.entries import DrillEntry, LogEntry, MiscountEntry
from cribedu.questions.counting import begin
from cribedu.questions.moves import Move


def entry_for(move: Move, state: DrillState, drill: str, attempt_id: str) -> DrillEntry:
    return DrillEntry(
        drill=drill,
        attempt=attempt_id,
        topic=state.topic,
        covers=state.covers,
        retest=state.retest,
        style=state.attempt.style,
        question=state.attempt.question,
        move=move,
    )


class Replayed(NamedTuple):
    mastery: Mastery
    states: dict[str, DrillState]
    """Each question as it was left, by the id of its attempt."""


def replay(entries: Iterable[LogEntry]) -> Replayed:
    """A miscount in a game is to be retested, like one in a drill."""
    mastery = Mastery()
    states: dict[str, DrillState] = {}
    for entry in entries:
        match entry:
            case MiscountEntry():
                for mistake in entry.mistakes:
                    mastery = mastery.watching(mistake.remedy.topic, [mistake])
            case DrillEntry():
                state = states.get(entry.attempt) or _begun(entry)
                if not state.attempt.done:
                    states[entry.attempt] = state = _moved(replace(state, mastery=mastery), entry)
                    mastery = state.mastery
    return Replayed(mastery, states)


def _begun(entry: DrillEntry) -> DrillState:
    attempt = begin(entry.question, entry.style)
    return DrillState(entry.topic, Mastery(), attempt, entry.covers, entry.retest)


def _moved(state: DrillState, entry: DrillEntry) -> DrillState:
    state = replace(state, attempt=state.attempt.restyled(entry.style))
    with suppress(CribbageError):  # As in the drill, an unreadable answer is not a try.
        return state.after(entry.move)
    return state

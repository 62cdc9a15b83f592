"""Practice to mastery: what a learner has mastered, and which question comes next.

`Mastery` and `DrillState` are immutable. The last part of the file keeps them in the progress log,
which holds only moves. The moves are marked again when they are read.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import merge
from itertools import takewhile
from random import Random
from typing import Annotated, Any, NamedTuple, Self

from cribedu.kit.progress import log
from cribedu.kit.progress.entries import (
    DrillEntry,
    DrillViewEntry,
    LogEntry,
    MasteryEntry,
    MiscountEntry,
)
from cribedu.kit.progress.format import Record
from cribedu.kit.questions.attempts import Attempt, Move, Style, begin
from cribedu.kit.questions.dealing import slot
from cribedu.kit.questions.mistakes import IN_MIXED, KNOWN_MISTAKES, KnownMistake, Topic
from cribedu.kit.questions.question import DealtQuestion
from cribedu.kit.storing import StoredWith, as_words, from_data, to_data
from cribedu.notation import CribbageError

STREAK_TO_MASTER = 3
RETESTS = 2
"""How many clean answers clear a mistake."""

_MISTAKE_NAMES = as_words({str(mistake): mistake for mistake in KNOWN_MISTAKES})


class AttemptResult(NamedTuple):
    """How one finished question went."""

    topic: Topic
    covers: Topic
    clean: bool
    """Whether the answer was right at the first try, with no hint."""
    retest: bool


class Tally(NamedTuple):
    """The numbers of finished questions in one topic."""

    finished: int = 0
    clean: int = 0
    streak: int = 0
    """How many questions in a row, up to the latest, were clean."""
    retests: int = 0

    def after(self, outcome: AttemptResult) -> "Tally":
        return Tally(
            self.finished + 1,
            self.clean + outcome.clean,
            self.streak + 1 if outcome.clean else 0,
            self.retests + outcome.retest,
        )


class Watched(NamedTuple):
    """A mistake that the learner may have made, and how many clean answers will clear it."""

    topic: Topic
    mistake: Annotated[KnownMistake, StoredWith(form=_MISTAKE_NAMES)]
    retests_left: int


@dataclass(frozen=True, slots=True)
class Mastery:
    """What a learner has mastered, and which of their mistakes are still to be tested again."""

    tallies: Mapping[Topic, Tally] = field(default_factory=dict)
    covered: frozenset[Topic] = frozenset()
    """The topics whose latest hand in Mixed was clean."""
    watched: tuple[Watched, ...] = ()
    earned: frozenset[Topic] = frozenset()
    """The topics that have ever been mastered. A later slip or hint takes none away."""

    @property
    def mastered(self) -> tuple[Topic, ...]:
        return tuple(topic for topic in Topic if topic in self.earned)

    def tally(self, topic: Topic) -> Tally:
        return self.tallies.get(topic, Tally())

    def to_retest(self, topic: Topic) -> list[KnownMistake]:
        return [item.mistake for item in self.watched if item.topic == topic]

    def uncovered(self, topic: Topic) -> list[Topic]:
        """List the topics that hold back Mixed, because their latest hand in it was not clean."""
        if topic != Topic.MIXED:
            return []
        return [other for other in IN_MIXED if other not in self.covered]

    def watching(self, topic: Topic, mistakes: Iterable[KnownMistake]) -> Self:
        """Put these mistakes at the front of the queue for retesting."""
        made = dict.fromkeys(mistakes)
        fresh = [Watched(topic, mistake, RETESTS) for mistake in made]
        older = [item for item in self.watched if item.topic != topic or item.mistake not in made]
        return replace(self, watched=(*fresh, *older))

    def after(self, outcome: AttemptResult, question: DealtQuestion) -> Self:
        """Add a finished question. A clean answer retests every mistake that it could catch."""
        watched = []
        for item in self.watched:
            if outcome.clean and question.catches(item.mistake):
                item = item._replace(retests_left=item.retests_left - 1)
            if item.retests_left:
                watched.append(item)
        tallies = {**self.tallies, outcome.topic: self.tally(outcome.topic).after(outcome)}
        now = replace(self, tallies=tallies, covered=self._covered(outcome), watched=tuple(watched))
        # One answer can clear a mistake that was holding back another topic.
        concerned = {outcome.topic, *(item.topic for item in self.watched)} - self.earned
        return replace(now, earned=self.earned.union(filter(now.meets_the_standard, concerned)))

    def meets_the_standard(self, topic: Topic) -> bool:
        """Whether the topic has a long enough streak now, with nothing left to test."""
        has_streak = self.tally(topic).streak >= STREAK_TO_MASTER
        return has_streak and not self.to_retest(topic) and not self.uncovered(topic)

    def _covered(self, outcome: AttemptResult) -> frozenset[Topic]:
        if outcome.topic != Topic.MIXED:
            return self.covered
        return self.covered | {outcome.covers} if outcome.clean else self.covered - {outcome.covers}


# The question in hand.

_SEARCH_LIMIT = 1000
"""How many questions are dealt in search of one that would catch a mistake."""


@dataclass(frozen=True, slots=True)
class DrillState:
    """A drill: the question in hand, and the mastery that it adds to."""

    topic: Topic
    mastery: Mastery
    attempt: Attempt
    covers: Topic
    """The topic that the question was made for. In Mixed, this differs from `topic`."""
    retest: bool

    @classmethod
    def next_question(cls, topic: Topic, style: Style, mastery: Mastery, seed: int) -> Self:
        """Deal a retest if one is due, and otherwise the next question in the seed's sequence."""
        for mistake in mastery.to_retest(topic):
            finished = sum(tally.finished for tally in mastery.tallies.values())
            rng = Random(f"{seed}/retest/{finished}")
            for number in range(_SEARCH_LIMIT):
                place = slot(topic, rng.getrandbits(32), number)
                if (question := place.deal(rng)).catches(mistake):
                    return cls(topic, mastery, begin(question, style), place.topic, retest=True)
        number = mastery.tally(topic).finished - mastery.tally(topic).retests
        place = slot(topic, seed, number)
        question = place.deal(Random(f"{seed}/{topic}/{number}/"))
        return cls(topic, mastery, begin(question, style), place.topic, retest=False)

    def after(self, move: Move) -> Self:
        """Make a move on the question in hand, and add what it shows to the mastery."""
        if self.attempt.done:
            return self
        attempt, mastery = self.attempt.after(move), self.mastery
        for mistakes in attempt.diagnoses[len(self.attempt.diagnoses) :]:
            mastery = mastery.watching(self.topic, mistakes)
        if attempt.done:
            outcome = AttemptResult(self.topic, self.covers, attempt.clean, self.retest)
            mastery = mastery.after(outcome, attempt.question)
        return replace(self, attempt=attempt, mastery=mastery)


# Drills in the progress log.

_SUMMARY_EVERY = 200
"""Once this many entries have to be marked again, a new summary is logged."""


def entry_for(move: Move, state: DrillState, drill: str, attempt_id: str) -> DrillEntry:
    """Make the log's entry for a move on the question in hand."""
    return DrillEntry(**_shown(state), drill=drill, attempt=attempt_id, move=move)


def view_of(state: DrillState, drill: str, attempt_id: str) -> DrillViewEntry:
    """Make the log's entry that says which question a drill is showing."""
    return DrillViewEntry(**_shown(state), drill=drill, attempt=attempt_id)


def _shown(state: DrillState) -> dict[str, Any]:
    return {
        "topic": state.topic,
        "covers": state.covers,
        "retest": state.retest,
        "style": state.attempt.style,
        "question": state.attempt.question,
    }


class ResumedDrill(NamedTuple):
    """A drill as the log has it."""

    state: DrillState
    attempt_id: str
    last: str
    """The id of the drill's latest entry."""


def resume(drill: str) -> ResumedDrill | None:
    """Bring back the drill of this name as it was left, or give None if it was never used."""
    move, view = log.latest(DrillEntry, drill), log.latest(DrillViewEntry, drill)
    last = view if view and (not move or move.at < view.at) else move
    if not last:
        return None
    state = _question_after(last, _moves_on(last, log.latest_first(DrillEntry, drill)))
    attempt = state.attempt.restyled(last.style)
    return ResumedDrill(replace(state, attempt=attempt, mastery=mastery()), last.attempt, last.id)


def mastery() -> Mastery:
    """Work out the learner's mastery from the latest sound summary, and the entries since.

    If there are many such entries, a new summary is added to the log.
    """
    if not (current := log.current()):
        return Mastery()
    moves, miscounts = current.records(DrillEntry), current.records(MiscountEntry)
    so_far, since = _latest_summary(moves, miscounts)
    rest = list(merge(_since(since, moves), _since(since, miscounts), key=log.time_of))

    def earlier_moves(entry: DrillEntry) -> list[DrillEntry]:
        """Find the moves that were made on this entry's question before the summary."""
        records = current.records(DrillEntry, entry.drill)
        places = reversed(range(bisect_left(records, since, key=log.time_of)))
        return _moves_on(entry, log.read_each((records[place] for place in places), DrillEntry))

    so_far = _replay(log.read_each(rest, LogEntry), so_far, earlier_moves)
    if len(rest) >= _SUMMARY_EVERY:
        current.add(MasteryEntry(len(moves) + len(miscounts), to_data(so_far)))
    return so_far


def _since(time: str, records: Sequence[Record]) -> Sequence[Record]:
    return records[bisect_left(records, time, key=log.time_of) :]


def _latest_summary(*histories: Sequence[Record]) -> tuple[Mastery, str]:
    """Return the mastery in the latest summary that still holds, and that summary's time."""
    for entry in log.latest_first(MasteryEntry):
        before = sum(bisect_left(records, entry.at, key=log.time_of) for records in histories)
        if before == entry.counted:
            with suppress(ValueError):  # It may be damaged, or name something from a later release.
                return from_data(Mastery, entry.summary), entry.at
    return Mastery(), ""


def _replay(
    entries: Iterable[LogEntry],
    so_far: Mastery,
    earlier_moves: Callable[[DrillEntry], list[DrillEntry]],
) -> Mastery:
    """Add these entries to the mastery so far. A game's miscount is retested as a drill's is."""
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
    """Take the latest moves for as long as they are on this question. Give them oldest first."""
    moves = list(takewhile(lambda move: move.attempt == question.attempt, latest_first))
    return moves[::-1]


def _question_after(entry: DrillEntry | DrillViewEntry, moves: Iterable[DrillEntry]) -> DrillState:
    """Start an entry's question afresh, and make these moves on it."""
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

"""Practice to mastery: which question comes next, and what a learner has mastered."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import merge
from itertools import takewhile
from operator import attrgetter
from random import Random
from typing import Any, NamedTuple, Self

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
from cribedu.notation import CribbageError

# What a learner has mastered, and which of their mistakes are still to be tested again.

STREAK_TO_MASTER = 3
RETESTS = 2


class AttemptResult(NamedTuple):
    """Of one finished question."""

    topic: Topic
    covers: Topic
    clean: bool
    """Right at the first try, with no hint."""
    retest: bool


class Tally(NamedTuple):
    """Of the finished questions in one topic."""

    finished: int = 0
    clean: int = 0
    streak: int = 0
    """How many of the latest were clean."""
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
    mistake: KnownMistake
    retests_left: int


@dataclass(frozen=True, slots=True)
class Mastery:
    tallies: Mapping[Topic, Tally] = field(default_factory=dict)
    covered: frozenset[Topic] = frozenset()
    """The topics whose latest hand in Mixed was clean."""
    watched: tuple[Watched, ...] = ()
    earned: frozenset[Topic] = frozenset()
    """A later slip or hint takes nothing out of this."""

    @property
    def mastered(self) -> tuple[Topic, ...]:
        return tuple(topic for topic in Topic if topic in self.earned)

    def tally(self, topic: Topic) -> Tally:
        return self.tallies.get(topic, Tally())

    def to_retest(self, topic: Topic) -> list[KnownMistake]:
        return [item.mistake for item in self.watched if item.topic == topic]

    def uncovered(self, topic: Topic) -> list[Topic]:
        """For Mixed, the topics of the show whose latest hand in it was not clean."""
        if topic != Topic.MIXED:
            return []
        return [other for other in IN_MIXED if other not in self.covered]

    def watching(self, topic: Topic, mistakes: Iterable[KnownMistake]) -> Self:
        """With these mistakes at the front of the queue for retesting."""
        made = dict.fromkeys(mistakes)
        fresh = [Watched(topic, mistake, RETESTS) for mistake in made]
        older = [each for each in self.watched if each.topic != topic or each.mistake not in made]
        return replace(self, watched=(*fresh, *older))

    def after(self, outcome: AttemptResult, question: DealtQuestion) -> Self:
        """A clean answer counts against each mistake that its question could have caught."""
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
        streak = self.tally(topic).streak >= STREAK_TO_MASTER
        return streak and not self.to_retest(topic) and not self.uncovered(topic)

    def _covered(self, outcome: AttemptResult) -> frozenset[Topic]:
        if outcome.topic != Topic.MIXED:
            return self.covered
        return self.covered | {outcome.covers} if outcome.clean else self.covered - {outcome.covers}


# Mastery as the plain data that a log's `mastery` entry holds.

_MISTAKES = {str(each): each for each in KNOWN_MISTAKES}


def summarised(mastery: Mastery) -> dict[str, Any]:
    return {
        "tallies": mastery.tallies,
        "covered": sorted(mastery.covered),
        "watched": mastery.watched,
        "earned": sorted(mastery.earned),
    }


def from_summary(summary: Mapping[str, Any]) -> Mastery | None:
    """None if it is damaged, or names something from a later release."""
    try:
        return Mastery(
            {Topic(topic): Tally(*map(int, row)) for topic, row in summary["tallies"].items()},
            frozenset(map(Topic, summary["covered"])),
            tuple(Watched(Topic(t), _MISTAKES[m], int(left)) for t, m, left in summary["watched"]),
            frozenset(map(Topic, summary["earned"])),
        )
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError):
        return None


# A drill as immutable state: the question in hand, and the mastery that it adds to.

_SEARCH_LIMIT = 1000


@dataclass(frozen=True, slots=True)
class DrillState:
    topic: Topic
    mastery: Mastery
    attempt: Attempt
    covers: Topic
    """The topic that the question was made for. In Mixed, that is one of the others."""
    retest: bool

    @classmethod
    def next_question(cls, topic: Topic, style: Style, mastery: Mastery, seed: int) -> Self:
        """A retest if one is due. Retests do not disturb the seed's own sequence."""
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
        if self.attempt.done:
            return self
        attempt, mastery = self.attempt.after(move), self.mastery
        for mistakes in attempt.diagnoses[len(self.attempt.diagnoses) :]:
            mastery = mastery.watching(self.topic, mistakes)
        if attempt.done:
            outcome = AttemptResult(self.topic, self.covers, attempt.clean, self.retest)
            mastery = mastery.after(outcome, attempt.question)
        return replace(self, attempt=attempt, mastery=mastery)


# Drills in the progress log. It holds only moves, and they are marked again when it is read.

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


class ResumedDrill(NamedTuple):
    state: DrillState
    attempt_id: str
    last: str
    """The id of the drill's latest entry."""


def resume(drill: str) -> ResumedDrill | None:
    """The drill as it was left, if it has been used."""
    move, view = log.latest(DrillEntry, drill), log.latest(DrillViewEntry, drill)
    last = view if view and (not move or move.at < view.at) else move
    if not last:
        return None
    state = _question_after(last, _moves_on(last, log.latest_first(DrillEntry, drill)))
    attempt = state.attempt.restyled(last.style)
    return ResumedDrill(replace(state, attempt=attempt, mastery=mastery()), last.attempt, last.id)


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

"""What a learner has mastered, and which of their mistakes are still to be tested again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from cribedu.questions.mistakes import KnownMistake
from cribedu.questions.question import DealtQuestion
from cribedu.questions.topics import IN_MIXED, Topic

STREAK_TO_MASTER = 3
RETESTS = 2


class Outcome(NamedTuple):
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

    def after(self, outcome: Outcome) -> "Tally":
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

    def after(self, outcome: Outcome, question: DealtQuestion) -> Self:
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

    def _covered(self, outcome: Outcome) -> frozenset[Topic]:
        if outcome.topic != Topic.MIXED:
            return self.covered
        return self.covered | {outcome.covers} if outcome.clean else self.covered - {outcome.covers}

"""A drill as immutable state: the question in hand, and the mastery that it adds to."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from cribedu.drill.mastery import Mastery, Outcome
from cribedu.questions.attempt import Attempt
from cribedu.questions.counting import begin
from cribedu.questions.dealing import slot
from cribedu.questions.moves import Move, Style
from cribedu.questions.topics import Topic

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
            outcome = Outcome(self.topic, self.covers, attempt.clean, self.retest)
            mastery = mastery.after(outcome, attempt.question)
        return replace(self, attempt=attempt, mastery=mastery)

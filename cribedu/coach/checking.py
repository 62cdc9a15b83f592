"""A computer that sometimes miscounts as people do, and the learner's check on it."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from cribedu.explanation import Explanation
from cribedu.progress.game_moves import Announce
from cribedu.questions.feedback import Feedback
from cribedu.questions.hands import HandQuestion
from cribedu.questions.miscounts import mistaken_total
from cribedu.questions.mistakes import Mistake

SHARE_MISCOUNTED = 1 / 3
# To say nineteen is a joke, and nobody pegs it.
_SLIPS = [mistake for mistake in Mistake if mistake is not Mistake.NINETEEN_FOR_ZERO]


def announcement(count: Explanation, rng: Random) -> Announce:
    tempting = list(filter(HandQuestion(count).catches, _SLIPS))
    if tempting and rng.random() < SHARE_MISCOUNTED:
        mistake = rng.choice(tempting)
        return Announce(mistaken_total(mistake, count), mistake)
    return Announce(count.total, None)


@dataclass(frozen=True)
class Check:
    count: Explanation
    said: Announce
    feedback: Feedback | None = None
    """On the latest challenge, if that was wrong too."""
    caught: bool = False
    typed: str = ""
    """The total that the feedback is about, as the learner typed it."""

    @property
    def error(self) -> int:
        """The points claimed, less the true total."""
        return self.said.total - self.count.total

    @property
    def pegged(self) -> int:
        """A player who is caught pegs neither more than they have nor more than they said."""
        return min(self.said.total, self.count.total) if self.caught else self.said.total

    def challenged(self, typed: str) -> Self:
        """With no feedback, the check is over: the learner gave the true total, or the same one."""
        question = HandQuestion(self.count)
        total = question.read(typed)
        if total in (self.said.total, self.count.total):
            return replace(self, feedback=None, caught=total != self.said.total)
        return replace(self, feedback=question.mark(total), typed=typed)

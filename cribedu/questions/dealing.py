"""The questions that each topic deals, for drills and for papers.

A worksheet's link depends on its topics' lists, so a released topic's list is never changed.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple, TypeAlias

from cribedu.questions import _situations as hands
from cribedu.questions.question import DealtQuestion
from cribedu.questions.tasks import PEGGING, of_kinds
from cribedu.questions.topics import IN_MIXED, Difficulty, Topic

Sort: TypeAlias = Callable[[Random], DealtQuestion]
"""A way to deal questions that are alike."""

_SORTS: dict[Topic, Sequence[Sort]] = {
    Topic.FIFTEENS: hands.FIFTEENS,
    Topic.PAIRS: hands.PAIRS,
    Topic.RUNS: hands.RUNS,
    Topic.MULTIPLE_RUNS: hands.MULTIPLE_RUNS,
    Topic.FLUSHES: hands.FLUSHES,
    Topic.NOBS: hands.NOBS,
    Topic.CRIB: hands.CRIB,
    Topic.PEGGING: PEGGING,
    Topic.EVENTS: of_kinds(
        "not-red", "black-picture", "picture-or-red", "black-number", "expect", "red-picture"
    ),
    Topic.TWO_CARDS: of_kinds(
        "two-hearts", "second-heart", "no-heart", "one-heart", "some-heart", "backward"
    ),
    Topic.COUNTING: of_kinds("choose", "cases", "runs", "pairs"),
    Topic.PROBABILITY: of_kinds("ten", "match", "both", "either"),
    Topic.EXPECTATION: of_kinds("mean", "nobs", "pair-points"),
}
# In any other topic, the sorts are the same, and there is less or more to find in each question.
_EASIER = {
    Topic.EVENTS: of_kinds("not-red", "black-picture", "expect"),
    Topic.TWO_CARDS: of_kinds("two-hearts", "second-heart", "no-heart"),
    Topic.COUNTING: of_kinds("runs", "pairs"),
    Topic.PROBABILITY: of_kinds("ten", "match"),
    Topic.EXPECTATION: of_kinds("mean", "nobs"),
}
_HARDER = {
    Topic.EVENTS: of_kinds("red-picture", "only-one", "expect-or"),
    Topic.TWO_CARDS: of_kinds("alike", "other-heart", "backward", "one-heart"),
    Topic.COUNTING: of_kinds("choose", "cases"),
    Topic.PROBABILITY: of_kinds("both", "either"),
    Topic.EXPECTATION: of_kinds("pair-points"),
}
_TO_CHOOSE_FROM = 3


class Slot(NamedTuple):
    """A place in a drill or worksheet, to be filled with a question of one sort."""

    topic: Topic
    deal: Sort


def slot(
    topic: Topic, seed: int, number: int, difficulty: Difficulty = Difficulty.STANDARD
) -> Slot:
    """Take a topic's sorts of question in turn, in a new order each time round."""
    if topic is Topic.MIXED:
        lap, place = divmod(number, len(IN_MIXED))
        order = Random(f"{seed}/mixed/{lap}").sample(IN_MIXED, len(IN_MIXED))
        return slot(order[place], seed, lap, difficulty)
    sorts = _sorts(topic, difficulty)
    lap, place = divmod(number, len(sorts))
    return Slot(topic, Random(f"{seed}/{topic}/{lap}").sample(sorts, len(sorts))[place])


def _sorts(topic: Topic, difficulty: Difficulty) -> Sequence[Sort]:
    if difficulty is Difficulty.STANDARD:
        return _SORTS[topic]
    harder = difficulty is Difficulty.HARDER
    own = (_HARDER if harder else _EASIER).get(topic)
    return own or [partial(_one_of_a_few, sort, harder) for sort in _SORTS[topic]]


def _one_of_a_few(deal: Sort, harder: bool, rng: Random) -> DealtQuestion:
    few = [deal(rng) for _ in range(_TO_CHOOSE_FROM)]
    return (max if harder else min)(few, key=lambda question: (question.size, len(question.cards)))

"""The questions that each topic deals, for drills and for papers.

A worksheet's link depends on its topics' lists, so a released topic's list is never changed.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

from cribedu.questions import _situations as hands
from cribedu.questions.question import DealtQuestion
from cribedu.questions.tasks import PEGGING, of_kinds
from cribedu.questions.topics import IN_MIXED, Topic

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
    Topic.COUNTING: of_kinds("choose", "cases", "runs", "pairs"),
    Topic.PROBABILITY: of_kinds("ten", "match", "both", "either"),
    Topic.EXPECTATION: of_kinds("mean", "nobs", "pair-points"),
}


class Slot(NamedTuple):
    """A place in a drill or worksheet, to be filled with a question of one sort."""

    topic: Topic
    deal: Sort


def slot(topic: Topic, seed: int, number: int) -> Slot:
    """Take a topic's sorts of question in turn, in a new order each time round."""
    if topic is Topic.MIXED:
        lap, place = divmod(number, len(IN_MIXED))
        order = Random(f"{seed}/mixed/{lap}").sample(IN_MIXED, len(IN_MIXED))
        return slot(order[place], seed, lap)
    sorts = _SORTS[topic]
    lap, place = divmod(number, len(sorts))
    return Slot(topic, Random(f"{seed}/{topic}/{lap}").sample(sorts, len(sorts))[place])

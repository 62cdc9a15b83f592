"""The questions that each topic deals, for drills and for papers.

Random deals rarely show the traps, so each topic of the show has situations that make hands to
order. Those come first. Then come each topic's sorts of question, and `slot`, which takes them in
turn. A worksheet's link depends on these lists, so a released topic's list is never changed.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import NamedTuple, TypeAlias

from cribedu.cards import Card
from cribedu.explanation import Explanation, explain
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.mistakes import IN_MIXED, Difficulty, Topic, of_kind
from cribedu.kit.questions.question import DealtQuestion
from cribedu.kit.questions.task_codes import PEGGING, of_kinds
from cribedu.notation import ACE, JACK, KING, QUEEN, RANKS, SUITS
from cribedu.scoring import Kind

# Hands made to order.


@dataclass(frozen=True)
class _Situation:
    """A kind of hand: a way to propose five cards (the starter last), and a test of them."""

    propose: Callable[[Random], list[Card]]
    fits: Callable[[Explanation], object]
    crib: bool = False
    without: Collection[Kind] = ()
    """The rules by which the hand must score nothing, because a later topic brings them in."""

    def __call__(self, rng: Random) -> HandQuestion:
        while True:
            *hand, starter = cards = self.propose(rng)
            if len(set(cards)) == 5:
                rng.shuffle(hand)
                count = explain(hand, starter, crib=self.crib)
                is_too_advanced = any(c.kind in self.without for c in count.combinations)
                if self.fits(count) and not is_too_advanced:
                    return HandQuestion(count)


def _ranks(pick: Callable[[Random], Sequence[int]]) -> Callable[[Random], list[Card]]:
    """Propose the picked ranks, made up to five at random, in any suits and order."""

    def propose(rng: Random) -> list[Card]:
        ranks = [*pick(rng), *rng.choices(RANKS, k=5)][:5]
        rng.shuffle(ranks)
        return [Card(rank, rng.choice(SUITS)) for rank in ranks]

    return propose


def _from(pool: Sequence[int], *picks: int) -> Callable[[Random], list[Card]]:
    """Propose distinct ranks from a pool, with so many copies of each."""

    def pick(rng: Random) -> list[int]:
        ranks = rng.sample(pool, len(picks))
        return [rank for rank, copies in zip(ranks, picks, strict=True) for _ in range(copies)]

    return _ranks(pick)


def _run(length: int, repeats: int = 0) -> Callable[[Random], list[Card]]:
    """Propose a run of this length, with so many of its ranks repeated."""

    def pick(rng: Random) -> list[int]:
        low = rng.randint(ACE, KING + 1 - length)
        run = range(low, low + length)
        return [*run, *rng.choices(run, k=repeats)]

    return _ranks(pick)


def _suits(layout: str, jack_at: int | None = None) -> Callable[[Random], list[Card]]:
    """Propose suits by a layout: "a" and "b" are two different suits, and "." is any."""

    def propose(rng: Random) -> list[Card]:
        suits = dict(zip("ab", rng.sample(SUITS, 2), strict=True))
        return [
            Card(JACK if i == jack_at else rng.choice(RANKS), suits.get(mark) or rng.choice(SUITS))
            for i, mark in enumerate(layout)
        ]

    return propose


def _fifteen_of(*sizes: int) -> Callable[[Explanation], bool]:
    """Test for a fifteen made of any of these numbers of cards."""
    return lambda count: any(len(c.cards) in sizes for c in of_kind(count, Kind.FIFTEEN))


def _runs_of(length: int, number: int) -> Callable[[Explanation], bool]:
    """Test for exactly so many runs of this length."""
    return lambda count: [c.points for c in of_kind(count, Kind.RUN)] == [length] * number


def _only_as_far_as(last: Kind, *situations: _Situation) -> list[_Situation]:
    """Keep out the rules that come after `last`. They are taught in the order of counting."""
    later = list(Kind)[list(Kind).index(last) + 1 :]
    return [replace(situation, without=later) for situation in situations]


_FIVE_FLUSH = _Situation(_suits("aaaaa"), lambda count: count.flush == 5)
_FIFTEENS = _only_as_far_as(
    Kind.FIFTEEN,
    _Situation(_from(RANKS, 1, 1, 1, 1, 1), _fifteen_of(2)),
    _Situation(_from(RANKS, 1, 1, 1, 1, 1), _fifteen_of(3)),
    _Situation(_from(RANKS, 1, 1, 1, 1, 1), lambda count: count.fifteens >= 6),
    _Situation(_from(range(1, 10), 1, 1, 1, 1), _fifteen_of(4, 5)),
)
_PAIRS = _only_as_far_as(
    Kind.PAIR,
    _Situation(_from(RANKS, 2), lambda count: count.pairs == 2),
    _Situation(_from(RANKS, 2, 2), lambda count: count.pairs == 4),
    _Situation(_from(RANKS, 3), lambda count: count.pairs >= 6),
    _Situation(_from(range(10, KING + 1), 2, 1), lambda count: count.pairs),
)
_RUNS = _only_as_far_as(
    Kind.RUN,
    _Situation(_run(3), _runs_of(3, 1)),
    _Situation(_run(4), _runs_of(4, 1)),
    _Situation(_run(5), _runs_of(5, 1)),
    _Situation(_ranks(lambda _: (JACK, QUEEN, KING, ACE)), lambda count: count.runs in (3, 4)),
)
_MULTIPLE_RUNS = _only_as_far_as(
    Kind.RUN,
    _Situation(_run(3, 1), _runs_of(3, 2)),
    _Situation(_run(4, 1), _runs_of(4, 2)),
    _Situation(_run(3, 2), _runs_of(3, 3)),
    _Situation(_run(3, 2), _runs_of(3, 4)),
)
_FLUSHES = _only_as_far_as(
    Kind.FLUSH,
    _Situation(_suits("aaaab"), lambda count: count.flush == 4),
    _FIVE_FLUSH,
    _Situation(_suits("aaaba"), lambda count: not count.flush),
)
_NOBS = [
    _Situation(_suits("a...a", jack_at=0), lambda count: count.nobs),
    _Situation(_suits("a...b", jack_at=0), lambda count: not count.nobs),
    _Situation(_suits(".....", jack_at=4), lambda count: not count.nobs),
]
_CRIB = [
    _Situation(_suits("aaaab"), lambda count: not count.flush, crib=True),
    replace(_FIVE_FLUSH, crib=True),
]


# Each topic's sorts of question.

Sort: TypeAlias = Callable[[Random], DealtQuestion]
"""A way to deal questions that are alike."""

_SORTS: dict[Topic, Sequence[Sort]] = {
    Topic.FIFTEENS: _FIFTEENS,
    Topic.PAIRS: _PAIRS,
    Topic.RUNS: _RUNS,
    Topic.MULTIPLE_RUNS: _MULTIPLE_RUNS,
    Topic.FLUSHES: _FLUSHES,
    Topic.NOBS: _NOBS,
    Topic.CRIB: _CRIB,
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
    """Give the sort of question for one place. A topic's sorts come in a new order on each lap."""
    if topic is Topic.MIXED:
        lap, place = divmod(number, len(IN_MIXED))
        order = Random(f"{seed}/mixed/{lap}").sample(IN_MIXED, len(IN_MIXED))
        return slot(order[place], seed, lap, difficulty)
    sorts = _sorts(topic, difficulty)
    lap, place = divmod(number, len(sorts))
    shuffled = Random(f"{seed}/{topic}/{lap}").sample(sorts, len(sorts))
    return Slot(topic, shuffled[place])


def _sorts(topic: Topic, difficulty: Difficulty) -> Sequence[Sort]:
    if difficulty is Difficulty.STANDARD:
        return _SORTS[topic]
    harder = difficulty is Difficulty.HARDER
    listed_sorts = _HARDER if harder else _EASIER
    return listed_sorts.get(topic) or [
        partial(_one_of_a_few, sort, harder) for sort in _SORTS[topic]
    ]


def _one_of_a_few(deal: Sort, harder: bool, rng: Random) -> DealtQuestion:
    """Deal a few questions, and take the one with the most to find, or the least."""
    few = [deal(rng) for _ in range(_TO_CHOOSE_FROM)]
    choose = max if harder else min
    return choose(few, key=lambda question: (question.size, len(question.cards)))

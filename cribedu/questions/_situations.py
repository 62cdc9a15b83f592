"""Hands made to exercise one topic. Random deals rarely show the traps."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

from cribedu.cards import Card
from cribedu.explanation import Explanation, explain
from cribedu.notation import ACE, JACK, KING, QUEEN, RANKS, SUITS
from cribedu.questions.hands import HandQuestion
from cribedu.questions.miscounts import of_kind
from cribedu.scoring import Kind


@dataclass(frozen=True)
class Situation:
    """A kind of hand: a way to propose five cards (the starter last), and a test of them."""

    propose: Callable[[Random], list[Card]]
    fits: Callable[[Explanation], object]
    crib: bool = False
    without: Collection[Kind] = ()
    """The rules by which it must score nothing, because a later topic brings them in."""

    def __call__(self, rng: Random) -> HandQuestion:
        while True:
            *hand, starter = cards = self.propose(rng)
            if len(set(cards)) == 5:
                rng.shuffle(hand)
                count = explain(hand, starter, crib=self.crib)
                if self.fits(count) and all(c.kind not in self.without for c in count.combinations):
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
    return _ranks(
        lambda rng: [
            rank
            for rank, copies in zip(rng.sample(pool, len(picks)), picks, strict=True)
            for _ in range(copies)
        ]
    )


def _run(length: int, repeats: int = 0) -> Callable[[Random], list[Card]]:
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
    return lambda count: any(len(c.cards) in sizes for c in of_kind(count, Kind.FIFTEEN))


def _runs_of(length: int, number: int) -> Callable[[Explanation], bool]:
    return lambda count: [c.points for c in of_kind(count, Kind.RUN)] == [length] * number


def _only_as_far_as(last: Kind, *situations: Situation) -> list[Situation]:
    """The rules are taught in the order that they are counted."""
    later = list(Kind)[list(Kind).index(last) + 1 :]
    return [replace(situation, without=later) for situation in situations]


_FIVE_FLUSH = Situation(_suits("aaaaa"), lambda count: count.flush == 5)
FIFTEENS = _only_as_far_as(
    Kind.FIFTEEN,
    Situation(_from(RANKS, 1, 1, 1, 1, 1), _fifteen_of(2)),
    Situation(_from(RANKS, 1, 1, 1, 1, 1), _fifteen_of(3)),
    Situation(_from(RANKS, 1, 1, 1, 1, 1), lambda count: count.fifteens >= 6),
    Situation(_from(range(1, 10), 1, 1, 1, 1), _fifteen_of(4, 5)),
)
PAIRS = _only_as_far_as(
    Kind.PAIR,
    Situation(_from(RANKS, 2), lambda count: count.pairs == 2),
    Situation(_from(RANKS, 2, 2), lambda count: count.pairs == 4),
    Situation(_from(RANKS, 3), lambda count: count.pairs >= 6),
    Situation(_from(range(10, KING + 1), 2, 1), lambda count: count.pairs),
)
RUNS = _only_as_far_as(
    Kind.RUN,
    Situation(_run(3), _runs_of(3, 1)),
    Situation(_run(4), _runs_of(4, 1)),
    Situation(_run(5), _runs_of(5, 1)),
    Situation(_ranks(lambda _: (JACK, QUEEN, KING, ACE)), lambda count: count.runs in (3, 4)),
)
MULTIPLE_RUNS = _only_as_far_as(
    Kind.RUN,
    Situation(_run(3, 1), _runs_of(3, 2)),
    Situation(_run(4, 1), _runs_of(4, 2)),
    Situation(_run(3, 2), _runs_of(3, 3)),
    Situation(_run(3, 2), _runs_of(3, 4)),
)
FLUSHES = _only_as_far_as(
    Kind.FLUSH,
    Situation(_suits("aaaab"), lambda count: count.flush == 4),
    _FIVE_FLUSH,
    Situation(_suits("aaaba"), lambda count: not count.flush),
)
NOBS = [
    Situation(_suits("a...a", jack_at=0), lambda count: count.nobs),
    Situation(_suits("a...b", jack_at=0), lambda count: not count.nobs),
    Situation(_suits(".....", jack_at=4), lambda count: not count.nobs),
]
CRIB = [
    Situation(_suits("aaaab"), lambda count: not count.flush, crib=True),
    replace(_FIVE_FLUSH, crib=True),
]

"""Questions for the topics beyond the show, made from short codes such as "choose 9 4".

Teachers' files hold the codes, so a kind is never changed, reused or removed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from cribedu.cards import DECK, codes, parse_cards
from cribedu.display.words import quoted
from cribedu.notation import JACK, CribbageError
from cribedu.questions.tasks import _events, _maths, _pegging, _two_cards
from cribedu.questions.tasks.task import Task
from cribedu.questions.topics import Topic


class _Kind(NamedTuple):
    topic: Topic
    make: Callable[..., Task]
    numbers: tuple[range, ...] = ()
    """What each of its numbers may be. With none, it takes cards."""


_COPIES, _PILE = range(1, 5), (range(9, 21), range(2, 7))
# A deck has six red picture cards, and six black.
_REGIONS = (range(2, 7), range(1, 7), range(3, 13), range(2, 13))
_TIMES, _HEARTS = range(3, 10), (range(8, 17), range(3, 7))
_KINDS = {
    "lay": _Kind(Topic.PEGGING, partial(_pegging.pegging, last=False)),
    "last": _Kind(Topic.PEGGING, partial(_pegging.pegging, last=True)),
    "not-red": _Kind(Topic.EVENTS, _events.not_red, _REGIONS),
    "black-picture": _Kind(Topic.EVENTS, _events.picture_and_not_red, _REGIONS),
    "picture-or-red": _Kind(Topic.EVENTS, _events.either, _REGIONS),
    "black-number": _Kind(Topic.EVENTS, _events.neither, _REGIONS),
    "red-picture": _Kind(Topic.EVENTS, _events.both, _REGIONS),
    "only-one": _Kind(Topic.EVENTS, _events.exactly_one, _REGIONS),
    "expect": _Kind(Topic.EVENTS, _events.expect_pictures, (range(10, 26), range(2, 9), _TIMES)),
    "expect-or": _Kind(Topic.EVENTS, _events.expect_either, (_TIMES, *_REGIONS)),
    "two-hearts": _Kind(Topic.TWO_CARDS, _two_cards.both, _HEARTS),
    "no-heart": _Kind(Topic.TWO_CARDS, _two_cards.neither, _HEARTS),
    "one-heart": _Kind(Topic.TWO_CARDS, _two_cards.exactly_one, _HEARTS),
    "some-heart": _Kind(Topic.TWO_CARDS, _two_cards.at_least_one, _HEARTS),
    "alike": _Kind(Topic.TWO_CARDS, _two_cards.alike, _HEARTS),
    "second-heart": _Kind(Topic.TWO_CARDS, _two_cards.second_given_first, _HEARTS),
    "other-heart": _Kind(Topic.TWO_CARDS, _two_cards.both_given_one, _HEARTS),
    "backward": _Kind(
        Topic.TWO_CARDS, _two_cards.backward, (range(2, 5), range(1, 5), range(5, 9))
    ),
    "choose": _Kind(Topic.COUNTING, _maths.choose, (range(6, 14), range(2, 5))),
    "cases": _Kind(Topic.COUNTING, _maths.cases, (range(7, 13),)),
    "runs": _Kind(Topic.COUNTING, _maths.runs, (_COPIES,) * 4),
    "pairs": _Kind(Topic.COUNTING, _maths.pairs, (range(2, 5), _COPIES, _COPIES)),
    "ten": _Kind(Topic.PROBABILITY, _maths.ten),
    "match": _Kind(Topic.PROBABILITY, _maths.match),
    "both": _Kind(Topic.PROBABILITY, _maths.both, _PILE),
    "either": _Kind(Topic.PROBABILITY, _maths.either, _PILE),
    "mean": _Kind(
        Topic.EXPECTATION,
        _maths.mean,
        (range(2, 6), range(6, 10), range(10, 17), range(8, 17), range(2, 8)),
    ),
    "nobs": _Kind(Topic.EXPECTATION, _maths.nobs),
    "pair-points": _Kind(Topic.EXPECTATION, _maths.pair_points, (range(3, 8), range(4, 13))),
}


TASK_TOPICS = {kind.topic for kind in _KINDS.values()}


def read_task(code: str) -> Task:
    name, *words = code.split() or [""]
    kind = _KINDS.get(name)
    if kind and not kind.numbers and 2 <= len(cards := parse_cards(words)) <= 13:
        return replace(kind.make(cards), topic=kind.topic, code=f"{name} {codes(cards)}")
    if kind and len(words) == len(kind.numbers) > 0:
        pairs = zip(words, kind.numbers, strict=True)
        if all(word in map(str, allowed) for word, allowed in pairs):
            made = kind.make(*map(int, words))
            return replace(made, topic=kind.topic, code=" ".join([name, *words]))
    raise CribbageError(f"{quoted(code)} is not a question that a worksheet sets. Was it edited?")


def _random_code(name: str, rng: Random) -> str:
    if numbers := _KINDS[name].numbers:
        return " ".join([name, *(str(rng.choice(allowed)) for allowed in numbers)])
    seen = rng.sample(DECK, rng.randint(4, 6))
    if name == "nobs":  # Without a jack, there is nothing to ask.
        jacks = [card for card in DECK if card.rank == JACK]
        seen[rng.randrange(4)] = rng.choice(jacks)
    return f"{name} {codes(tuple(seen))}"


def _draw(propose: Callable[[Random], str], rng: Random) -> Task:
    while True:
        with suppress(CribbageError):  # Such as cards that pass 31.
            return read_task(propose(rng))


def of_kinds(*names: str) -> list[Callable[[Random], Task]]:
    """A way to draw each of these kinds."""
    return [partial(_draw, partial(_random_code, name)) for name in names]


PEGGING = [
    partial(_draw, propose)
    for propose in (_pegging.with_a_run, _pegging.with_a_repeat, _pegging.near_15_or_31)
]

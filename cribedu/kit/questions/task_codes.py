"""Tasks by their short codes, such as "choose 9 4": reading a code, and drawing one at random.

Teachers' files and learners' logs hold the codes, so a kind is never changed, reused or removed.
The task on pegging comes first, since the table of kinds names it. Other tasks are in other files.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import takewhile
from random import Random
from typing import NamedTuple

from cribedu.cards import DECK, Card, Cards, codes, parse_cards
from cribedu.display.words import in_words, quoted
from cribedu.explanation import explain
from cribedu.kit.questions import event_tasks, maths_tasks, tree_tasks
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.mistakes import Slip, Topic
from cribedu.kit.questions.question import Columns, DealtQuestion
from cribedu.kit.questions.task import Task
from cribedu.notation import JACK, KING, CribbageError
from cribedu.pegging import LIMIT, POINTS_FOR_COUNT, PlayKind, count_of, peg

# The task on pegging.


def pegging(cards: Cards, last: bool) -> Task:
    """Ask what the last of these cards pegs. `last` says that no card can follow it."""
    play = peg(cards, last=last)[-1]
    points = dict.fromkeys(PlayKind, 0) | {c.kind: c.points for c in play.combinations}
    ranks = [card.rank for card in cards]
    run = ranks[len(ranks) - points[PlayKind.RUN] :]
    jumbled = run not in (sorted(run), sorted(run, reverse=True))
    repeats_at_a_distance = ranks[-1] in ranks[:-1] and not points[PlayKind.PAIR]
    changes = {
        Slip.MISSED_JUMBLED_RUN: -points[PlayKind.RUN] if jumbled else 0,
        Slip.PAIRED_ACROSS_A_CARD: 2 if repeats_at_a_distance else 0,
        Slip.ONLY_ONE_PAIR_PEGGED: min(2 - points[PlayKind.PAIR], 0),
        Slip.MISSED_THE_COUNT: -points[PlayKind.FIFTEEN] - points[PlayKind.THIRTY_ONE],
        Slip.MISSED_THE_GO: -points[PlayKind.GO],
        Slip.GO_AS_WELL_AS_31: 1 if play.count == LIMIT else 0,
    }
    ending = "No card can follow it." if last else "Play will go on."
    return Task(
        f"These cards are laid in order. What does the last one peg? {ending}",
        play.points,
        "Add up the count. Then work back from the last card, for pairs and runs.",
        f"The count is {play.count}: {play.reason}.",
        {slip: play.points + change for slip, change in changes.items()},
        cards,
        why_no_more=_why_no_more(cards, points),
    )


def _why_no_more(cards: Cards, points: Mapping[PlayKind, int]) -> str:
    """Say where each way of pegging stops, and leave the adding up to the learner."""
    last, count = cards[-1], count_of(cards)
    alike = len(list(takewhile(lambda card: card.rank == last.rank, reversed(cards))))
    reasons = ["That is too many."]
    if count not in POINTS_FOR_COUNT:
        reasons.append(f"The count is {count}, which is not 15 or {LIMIT}.")
    else:
        reasons.append(f"A count of {count} pegs only {POINTS_FOR_COUNT[count]}.")
    if alike > 1:
        reasons.append(f"Just {in_words(alike)} cards in a row are of one rank.")
    elif len(cards) > 1:
        reasons.append(f"The {last} does not pair the {cards[-2]} before it.")
    if run := points[PlayKind.RUN]:
        reasons.append(f"The longest run that the {last} completes has {in_words(run)} cards.")
    else:
        reasons.append(f"The {last} does not complete a run.")
    return " ".join(reasons)


# The kinds of task, and reading their codes.


class _TaskKind(NamedTuple):
    topic: Topic
    make: Callable[..., Task]
    numbers: tuple[range, ...] = ()
    """What each number in the code may be. A kind with no numbers takes cards."""


_CARDS_IN_A_CODE = range(2, 14)
_COPIES, _PILE = range(1, 5), (range(9, 21), range(2, 7))
# A deck has six red picture cards, and six black.
_REGIONS = (range(2, 7), range(1, 7), range(3, 13), range(2, 13))
_TIMES, _HEARTS = range(3, 10), (range(8, 17), range(3, 7))
_KINDS = {
    "lay": _TaskKind(Topic.PEGGING, partial(pegging, last=False)),
    "last": _TaskKind(Topic.PEGGING, partial(pegging, last=True)),
    "not-red": _TaskKind(Topic.EVENTS, event_tasks.not_red, _REGIONS),
    "black-picture": _TaskKind(Topic.EVENTS, event_tasks.picture_and_not_red, _REGIONS),
    "picture-or-red": _TaskKind(Topic.EVENTS, event_tasks.either, _REGIONS),
    "black-number": _TaskKind(Topic.EVENTS, event_tasks.neither, _REGIONS),
    "red-picture": _TaskKind(Topic.EVENTS, event_tasks.both, _REGIONS),
    "only-one": _TaskKind(Topic.EVENTS, event_tasks.exactly_one, _REGIONS),
    "expect": _TaskKind(
        Topic.EVENTS, event_tasks.expect_pictures, (range(10, 26), range(2, 9), _TIMES)
    ),
    "expect-or": _TaskKind(Topic.EVENTS, event_tasks.expect_either, (_TIMES, *_REGIONS)),
    "two-hearts": _TaskKind(Topic.TWO_CARDS, tree_tasks.both, _HEARTS),
    "no-heart": _TaskKind(Topic.TWO_CARDS, tree_tasks.neither, _HEARTS),
    "one-heart": _TaskKind(Topic.TWO_CARDS, tree_tasks.exactly_one, _HEARTS),
    "some-heart": _TaskKind(Topic.TWO_CARDS, tree_tasks.at_least_one, _HEARTS),
    "alike": _TaskKind(Topic.TWO_CARDS, tree_tasks.alike, _HEARTS),
    "second-heart": _TaskKind(Topic.TWO_CARDS, tree_tasks.second_given_first, _HEARTS),
    "other-heart": _TaskKind(Topic.TWO_CARDS, tree_tasks.both_given_one, _HEARTS),
    "backward": _TaskKind(
        Topic.TWO_CARDS, tree_tasks.backward, (range(2, 5), range(1, 5), range(5, 9))
    ),
    "choose": _TaskKind(Topic.COUNTING, maths_tasks.choose, (range(6, 14), range(2, 5))),
    "cases": _TaskKind(Topic.COUNTING, maths_tasks.cases, (range(7, 13),)),
    "runs": _TaskKind(Topic.COUNTING, maths_tasks.runs, (_COPIES,) * 4),
    "pairs": _TaskKind(Topic.COUNTING, maths_tasks.pairs, (range(2, 5), _COPIES, _COPIES)),
    "ten": _TaskKind(Topic.PROBABILITY, maths_tasks.ten),
    "match": _TaskKind(Topic.PROBABILITY, maths_tasks.match),
    "both": _TaskKind(Topic.PROBABILITY, maths_tasks.both, _PILE),
    "either": _TaskKind(Topic.PROBABILITY, maths_tasks.either, _PILE),
    "mean": _TaskKind(
        Topic.EXPECTATION,
        maths_tasks.mean,
        (range(2, 6), range(6, 10), range(10, 17), range(8, 17), range(2, 8)),
    ),
    "nobs": _TaskKind(Topic.EXPECTATION, maths_tasks.nobs),
    "pair-points": _TaskKind(
        Topic.EXPECTATION, maths_tasks.pair_points, (range(3, 8), range(4, 13))
    ),
}


TASK_TOPICS = {kind.topic for kind in _KINDS.values()}


def read_task(code: str) -> Task:
    """Make the task that a code stands for, and refuse a code that no worksheet could set."""
    name, *words = code.split() or [""]
    kind = _KINDS.get(name)
    if kind and not kind.numbers:
        cards = parse_cards(words)
        if len(cards) in _CARDS_IN_A_CODE:
            return replace(kind.make(cards), topic=kind.topic, code=f"{name} {codes(cards)}")
    elif kind and len(words) == len(kind.numbers):
        pairs = zip(words, kind.numbers, strict=True)
        if all(word in map(str, allowed) for word, allowed in pairs):
            made = kind.make(*map(int, words))
            return replace(made, topic=kind.topic, code=" ".join([name, *words]))
    raise CribbageError(f"{quoted(code)} is not a question that a worksheet sets. Was it edited?")


@lru_cache(maxsize=4096)  # A class often shares its questions.
def from_columns(columns: Columns) -> DealtQuestion:
    """Bring back any question, a hand or a task, from a teacher's file or a learner's log."""
    hand, starter, mode = columns
    if mode in ("hand", "crib"):
        return HandQuestion(explain(hand, starter or None, crib=mode == "crib"))
    task = read_task(hand)
    if task.topic != mode:
        raise CribbageError(f"{quoted(hand)} is a question on {task.topic}, not {quoted(mode)}.")
    return task


# Drawing tasks at random. A seed must always deal the same tasks.


def of_kinds(*names: str) -> list[Callable[[Random], Task]]:
    """Return a way to draw each of these kinds of task."""
    return [partial(_draw, partial(_random_code, name)) for name in names]


def _random_code(name: str, rng: Random) -> str:
    if numbers := _KINDS[name].numbers:
        return " ".join([name, *(str(rng.choice(allowed)) for allowed in numbers)])
    seen = rng.sample(DECK, rng.randint(4, 6))
    if name == "nobs":  # Without a jack, there is nothing to ask.
        jacks = [card for card in DECK if card.rank == JACK]
        seen[rng.randrange(4)] = rng.choice(jacks)
    return f"{name} {codes(tuple(seen))}"


def _draw(propose: Callable[[Random], str], rng: Random) -> Task:
    """Propose codes until one of them can be read, and give its task."""
    while True:
        with suppress(CribbageError):  # Such as cards that pass 31.
            return read_task(propose(rng))


def _pegging_code(ranks: list[int], rng: Random) -> str:
    """Return these ranks suits, and write their code. Reading refuses a code that passes 31."""
    deck = rng.sample(DECK, len(DECK))
    laid: list[Card] = []
    for rank in ranks:
        laid.append(next((c for c in deck if c.rank == rank and c not in laid), deck[0]))
    count = count_of(laid)
    last = count == LIMIT or (count > LIMIT - 10 and rng.random() < 0.5)
    return " ".join(["last" if last else "lay", *(card.code for card in laid)])


def _lead_in(rng: Random) -> list[int]:
    """Draw up to two ranks, to be laid before the cards that matter."""
    return rng.choices(range(1, KING + 1), k=rng.randint(0, 2))


def _with_a_run(rng: Random) -> str:
    """Propose a play that ends in a run, laid in any order."""
    low, length = rng.randint(1, 9), rng.randint(3, 5)
    return _pegging_code(_lead_in(rng) + rng.sample(range(low, low + length), length), rng)


def _with_a_repeat(rng: Random) -> str:
    """Propose a play that ends in a repeated rank, sometimes with another card between."""
    rank, other = rng.randint(1, KING), rng.randint(1, KING)
    between = [other] if rng.random() < 0.25 else []
    lead_in = _lead_in(rng)
    repeats = [rank] * rng.randint(1, 3)
    return _pegging_code([*lead_in, *repeats, *between, rank], rng)


def _near_15_or_31(rng: Random) -> str:
    """Propose a play whose count is 15 or 31, or just short of either."""
    target, ranks = rng.choice((14, 15, 15, 29, 30, 31, 31)), [rng.randint(2, KING)]
    while (left := target - sum(min(rank, 10) for rank in ranks)) > 0:
        near = ranks[-1] + rng.choice((-1, 0, 0, 1))
        rank = near if rng.random() < 0.5 else rng.randint(1, 10)
        ranks.append(max(1, min(left, rank, KING)))
    return _pegging_code(ranks, rng)


PEGGING = [partial(_draw, propose) for propose in (_with_a_run, _with_a_repeat, _near_15_or_31)]
"""A way to draw each sort of task on pegging."""

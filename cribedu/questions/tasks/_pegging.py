"""What does the last card peg?"""

from collections.abc import Mapping
from itertools import takewhile
from random import Random

from cribedu.cards import DECK, Card, Cards
from cribedu.display.words import in_words
from cribedu.notation import KING
from cribedu.pegging import LIMIT, POINTS_FOR_COUNT, PlayKind, count_of, peg
from cribedu.questions.mistakes import Slip
from cribedu.questions.tasks.task import Task


def pegging(cards: Cards, last: bool) -> Task:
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


def _laid(ranks: list[int], rng: Random) -> str:
    """As a code. One that passes 31 is refused when it is read, and drawn again."""
    deck = rng.sample(DECK, len(DECK))
    laid: list[Card] = []
    for rank in ranks:
        laid.append(next((c for c in deck if c.rank == rank and c not in laid), deck[0]))
    count = count_of(laid)
    last = count == LIMIT or (count > LIMIT - 10 and rng.random() < 0.5)
    return " ".join(["last" if last else "lay", *(card.code for card in laid)])


def _lead_in(rng: Random) -> list[int]:
    return rng.choices(range(1, KING + 1), k=rng.randint(0, 2))


def with_a_run(rng: Random) -> str:
    low, length = rng.randint(1, 9), rng.randint(3, 5)
    return _laid(_lead_in(rng) + rng.sample(range(low, low + length), length), rng)


def with_a_repeat(rng: Random) -> str:
    rank, other = rng.randint(1, KING), rng.randint(1, KING)
    between = [other] if rng.random() < 0.25 else []
    return _laid([*_lead_in(rng), *[rank] * rng.randint(1, 3), *between, rank], rng)


def near_15_or_31(rng: Random) -> str:
    target, ranks = rng.choice((14, 15, 15, 29, 30, 31, 31)), [rng.randint(2, KING)]
    while (left := target - sum(min(rank, 10) for rank in ranks)) > 0:
        near = ranks[-1] + rng.choice((-1, 0, 0, 1))
        ranks.append(max(1, min(left, near if rng.random() < 0.5 else rng.randint(1, 10), KING)))
    return _laid(ranks, rng)

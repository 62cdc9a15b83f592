"""The rules of the show, with one short function for each rule.

Every rule returns the combinations that it finds. The rules are written to be read. `score` and
`distribution` take the quicker route in `odds/quick_score.py`, which is tested against these rules.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from cribedu.cards import Card, Cards
from cribedu.notation import JACK


class Kind(StrEnum):
    """The five ways to score, in the order that they are counted."""

    FIFTEEN = "fifteen"
    PAIR = "pair"
    RUN = "run"
    FLUSH = "flush"
    NOBS = "nobs"


PARTS = dict(zip(("fifteens", "pairs", "runs", "flush", "nobs"), Kind, strict=True))
"""The parts of a count, such as "fifteens", each with its kind of combination."""


@dataclass(frozen=True, slots=True, repr=False)
class Combination:
    """Some cards that score together."""

    kind: Kind
    cards: Cards
    points: int

    def __repr__(self) -> str:
        return f"<{self.kind} {self.cards} for {self.points}>"


def all_combinations(hand: Sequence[Card], starter: Card, crib: bool) -> list[Combination]:
    """Find everything that scores. Only a flush and nobs depend on which card is the starter."""
    cards = [*hand, starter]
    return [
        *fifteens(cards),
        *pairs(cards),
        *runs(cards),
        *flush(hand, starter, crib),
        *nobs(hand, starter),
    ]


def fifteens(cards: Sequence[Card], target: int = 15) -> list[Combination]:
    """Each set of cards whose values add up to 15 scores 2. A house rule may change the 15."""
    return [
        Combination(Kind.FIFTEEN, Cards(group), 2)
        for group in subsets(cards)
        if sum(card.value for card in group) == target
    ]


def pairs(cards: Sequence[Card]) -> list[Combination]:
    """Each two cards of the same rank score 2."""
    return [
        Combination(Kind.PAIR, Cards((first, second)), 2)
        for first, second in combinations(cards, 2)
        if first.rank == second.rank
    ]


def runs(cards: Sequence[Card]) -> list[Combination]:
    """Each of the longest runs scores its length."""
    for length in range(len(cards), 2, -1):
        longest_runs = [group for group in combinations(sorted(cards), length) if is_run(group)]
        if longest_runs:
            return [Combination(Kind.RUN, Cards(group), length) for group in longest_runs]
    return []


def flush(hand: Sequence[Card], starter: Card, crib: bool) -> list[Combination]:
    """Five cards of one suit score 5. The four in the hand score 4, but not in a crib."""
    if same_suit([*hand, starter]):
        return [Combination(Kind.FLUSH, Cards((*hand, starter)), 5)]
    if same_suit(hand) and not crib:
        return [Combination(Kind.FLUSH, Cards(hand), 4)]
    return []


def nobs(hand: Sequence[Card], starter: Card) -> list[Combination]:
    """A jack in the hand scores 1 if it has the starter's suit."""
    return [
        Combination(Kind.NOBS, Cards((card,)), 1)
        for card in hand
        if card.rank == JACK and card.suit == starter.suit
    ]


def subsets(cards: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
    """Yield every set of one or more of the cards, smallest first."""
    for size in range(1, len(cards) + 1):
        yield from combinations(cards, size)


def is_run(cards: Sequence[Card]) -> bool:
    """Whether the cards are three or more ranks in a row, with no gap or repeat. The ace is low."""
    return consecutive([card.rank for card in cards])


def consecutive(ranks: Sequence[int]) -> bool:
    return len(ranks) >= 3 and sorted(ranks) == list(range(min(ranks), min(ranks) + len(ranks)))


def same_suit(cards: Sequence[Card]) -> bool:
    return len({card.suit for card in cards}) == 1

"""Why no hand passes 29, in three cases that can be checked by hand. A lesson draws each case."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

from cribedu.cards import Rank
from cribedu.notation import JACK, Keyword
from cribedu.odds.quick_score import rank_points

Selection: TypeAlias = tuple[int, ...]
"""Some of the cards, or none of them, given by their places in the hand."""


class ProofCase(Keyword):
    FOUR_OF_A_KIND = "four-of-a-kind"
    RUN = "run"
    OTHER = "other"


class Points(NamedTuple):
    fifteens: int
    rest: int
    """The points for pairs, runs and suits."""

    @property
    def total(self) -> int:
        return self.fifteens + self.rest


CEILINGS = {
    ProofCase.FOUR_OF_A_KIND: Points(16, 13),
    ProofCase.RUN: Points(12, 17),
    ProofCase.OTHER: Points(20, 9),
}
"""The most that a hand of each case can score, for fifteens and for the rest."""


def case_of(ranks: Sequence[int]) -> ProofCase:
    if max(Counter(ranks).values()) == 4:
        return ProofCase.FOUR_OF_A_KIND
    _, _, runs = rank_points(ranks)
    return ProofCase.RUN if runs else ProofCase.OTHER


def best_points(ranks: Sequence[int]) -> Points:
    """Return what five ranks score with the suits and the starter that score most."""
    fifteens, pairs, runs = rank_points(ranks)
    return Points(fifteens, pairs + runs + _best_for_suits(ranks))


def _best_for_suits(ranks: Sequence[int]) -> int:
    nobs = 1 if JACK in ranks else 0
    match len(set(ranks)):
        case 5:
            return 5 + nobs
        case 4:  # One of the pair is the starter. Its suit is not the flush's, so there is no nobs.
            return 4
    return nobs


def selections(places: Sequence[int]) -> list[Selection]:
    """List every way to take some of these places, from none to all."""
    return [taken for size in range(len(places) + 1) for taken in combinations(places, size)]


def total_of(ranks: Sequence[int], selection: Iterable[int]) -> int:
    return sum(Rank(ranks[place]).value for place in selection)


def chains(cards: int) -> list[list[Selection]]:
    """Arrange every selection in chains that grow by one card at a time, longest chain first.

    This is the construction of de Bruijn, Tengbergen and Kruyswijk (1951).
    """
    so_far: list[list[Selection]] = [[()]]
    for new in range(cards):
        longer = [[*chain, (*chain[-1], new)] for chain in so_far]
        shorter = [[(*selection, new) for selection in chain[:-1]] for chain in so_far if chain[1:]]
        so_far = longer + shorter
    return sorted(so_far, key=len, reverse=True)

"""The chance of winning from any two scores. docs/game.md says how the table is derived."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

from cribedu.game._tables import dealer_wins
from cribedu.rules import GAME, Rules
from cribedu.seats import Seat

Chances: TypeAlias = Mapping[int, float]
"""The chance of each number of points."""


def win_chance(dealer: int, pone: int, *, target: int = GAME) -> float:
    """The dealer's chance of winning from these scores, before the deal, between good players.

    >>> round(win_chance(0, 0), 2)
    0.56
    """
    dealer, pone = Rules.read(target).read_scores((dealer, pone), "dealer and pone")
    return dealer_wins()[target - dealer][target - pone]


def before_a_deal(seat: Seat, needs: tuple[int, int]) -> float:
    """My chance. Like `needs`, each pair in this module is mine and then theirs."""
    mine, theirs = (max(need, 0) for need in needs)
    return dealer_wins()[mine][theirs] if seat is Seat.DEALER else 1 - dealer_wins()[theirs][mine]


def before_the_show(seat: Seat, needs: tuple[int, int], coming: tuple[Chances, Chances]) -> float:
    """My chance, with these points still to come in this deal. Pone takes theirs first."""
    if seat is Seat.DEALER:
        return 1 - before_the_show(Seat.PONE, needs[::-1], coming[::-1])
    (i_need, they_need), (mine, theirs) = needs, coming
    short = [
        (they_need - points, chance) for points, chance in theirs.items() if points < they_need
    ]
    total = 0.0
    for points, chance in mine.items():
        if points >= i_need:
            total += chance
        else:
            as_dealer = dealer_wins()[i_need - points]  # The next deal is mine.
            total += chance * sum([also * as_dealer[left] for left, also in short])
    return total


def added(first: Chances, *others: Chances) -> Chances:
    """The chances of the sum, taking the parts as independent."""
    for other in others:
        sums: dict[int, float] = defaultdict(float)
        for points, chance in first.items():
            for more, also in other.items():
                sums[points + more] += chance * also
        first = sums
    return first

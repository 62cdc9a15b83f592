"""Play out the rest of the play against every hand that the opponent may hold.

The opponent lays the first rank that they hold, in the order of `moves`. When I have a choice, I
know only what they have laid. So I must make one choice for all the hands that look alike.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from cribedu.game._piles import Pile, Ranks, moves

SURE = 10**9
"""A certain win. Chances are whole numbers here, so that equal ones are exactly equal."""
_ME, _THEM = range(2)
_NEW_COUNT = Pile()

Worth: TypeAlias = tuple[int, int]
"""My chance of winning, and my points less theirs, each summed over the hands' weights."""
Ending: TypeAlias = Callable[[Ranks, int, int], int]
"""From their hand, my points and theirs, my chance once the play is over."""


class _Spot(NamedTuple):
    """All that I can see. Their cards and the points are those since the search began."""

    pile: Pile
    mine: Ranks
    they_laid: Ranks = ()
    points: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Search:
    weights: Mapping[Ranks, int]
    needs: tuple[int, int]
    ending: Ending
    foresight: int
    """I try every card while I hold at least this many. After that I lay as they do."""

    def laying(self, rank: int, pile: Pile, mine: Ranks) -> Worth:
        return self._worth(_ME, rank, _Spot(pile, mine), self.weights)

    def from_the_lead(self, mine: Ranks, i_lead: bool) -> Worth:
        spot = _Spot(_NEW_COUNT, mine)
        if i_lead:
            return self._best(spot, self.weights)
        by_lead = defaultdict(list)
        for hand in self.weights:
            by_lead[_first(moves(_NEW_COUNT), hand)].append(hand)
        worths = [self._worth(_THEM, lead, spot, hands) for lead, hands in by_lead.items()]
        return sum(win for win, _ in worths), sum(margin for _, margin in worths)

    def _best(self, spot: _Spot, hands: Iterable[Ranks]) -> Worth:
        legal = moves(spot.pile).keys() & spot.mine
        return max([self._worth(_ME, rank, spot, hands) for rank in legal])

    def _worth(self, player: int, rank: int, spot: _Spot, hands: Iterable[Ranks]) -> Worth:
        win = margin = 0
        (i_need, they_need), alike = self.needs, defaultdict(list)
        for hand in hands:
            mine, theirs, my_choice = self._play_on(player, rank, spot, hand)
            if my_choice:
                alike[my_choice].append(hand)
                continue
            weight = self.weights[hand]
            margin += weight * (mine - theirs)
            if theirs < they_need:
                win += weight * (SURE if mine >= i_need else self.ending(hand, mine, theirs))
        for choice, its_hands in alike.items():
            more_win, more_margin = self._best(choice, its_hands)
            win, margin = win + more_win, margin + more_margin
        return win, margin

    def _play_on(
        self, player: int, rank: int, spot: _Spot, hand: Ranks
    ) -> tuple[int, int, _Spot | None]:
        """Lay this rank, and go on to my next choice, if I get one. Each side's points so far."""
        held, points, they_laid = (list(spot.mine), list(hand)), list(spot.points), spot.they_laid
        for laid in they_laid:
            held[_THEM].remove(laid)
        options = moves(spot.pile)
        while True:
            pegged, pile = options[rank]
            points[player] += pegged
            held[player].remove(rank)
            if player == _THEM:
                they_laid += (rank,)
            last, other, options = player, 1 - player, moves(pile)
            if rank := _first(options, held[other]):
                player = other
            elif not (rank := _first(options, held[player])):
                points[player] += pile.go
                pile, options = _NEW_COUNT, moves(_NEW_COUNT)
                player = other if held[other] else player
                rank = _first(options, held[player])
            if not rank or points[last] >= self.needs[last]:
                return points[_ME], points[_THEM], None
            if player == _ME and len(held[_ME]) >= self.foresight:
                so_far = points[_ME], points[_THEM]
                return *so_far, _Spot(pile, tuple(held[_ME]), they_laid, so_far)


def _first(options: Iterable[int], held: Container[int]) -> int:
    """0 if none of them is held."""
    for rank in options if held else ():
        if rank in held:
            return rank
    return 0

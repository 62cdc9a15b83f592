"""Play out the rest of the play against every hand that the opponent may hold.

The search goes by ranks alone, and its points still come from `pegging`. The opponent lays the
first rank that they hold, in the order of `moves`. When I have a choice, I know only what the
opponent has laid, so I must make one choice for all of the hands that look alike.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from cribedu.cards import Rank
from cribedu.notation import RANKS
from cribedu.pegging import LIMIT, POINTS_FOR_COUNT, POINTS_FOR_GO, PlayKind, lay

Ranks: TypeAlias = tuple[int, ...]

_VALUES = {rank: Rank(rank).value for rank in RANKS}


class Pile(NamedTuple):
    """All that matters about the cards of a count. Many orders of play come to the same pile."""

    total: int = 0
    tail: Ranks = ()
    """The last few ranks laid, as far back as they could still be part of a pair or a run."""

    @classmethod
    def of(cls, ranks: Iterable[int]) -> "Pile":
        pile = cls()
        for rank in ranks:
            _, pile = moves(pile)[rank]
        return pile

    @property
    def go(self) -> int:
        """The points for the last card of this count. A card that made 31 has had its points."""
        return POINTS_FOR_GO if self.total < LIMIT else 0


@lru_cache(maxsize=2**13)
def moves(pile: Pile) -> dict[int, tuple[int, Pile]]:
    """Map each rank that fits to its points and to the pile that it makes.

    The ranks are in a sensible player's order: the most points first, then the least on offer to
    the next card, and then the highest rank.
    """
    ranked = []
    for rank, points in _points(pile).items():
        after = Pile(pile.total + _VALUES[rank], _live((*pile.tail, rank)))
        ranked.append((points, -_on_offer(after), rank, after))
    return {rank: (points, after) for points, _, rank, after in sorted(ranked, reverse=True)}


def _points(pile: Pile) -> dict[int, int]:
    matching = _pairs_and_runs(pile.tail)
    return {
        rank: POINTS_FOR_COUNT.get(pile.total + value, 0) + matching.get(rank, 0)
        for rank, value in _VALUES.items()
        if pile.total + value <= LIMIT and pile.tail.count(rank) < 4
    }


@lru_cache(maxsize=2**14)
def _on_offer(pile: Pile) -> int:
    """Add up what every rank would peg if it were laid next."""
    return sum(_points(pile).values())


@lru_cache(maxsize=2**13)
def _pairs_and_runs(tail: Ranks) -> dict[int, int]:
    """Return each rank's points for pairs and runs. Only a rank near those laid can score any."""
    near = range(min(tail, default=0) - 1, max(tail, default=-1) + 2)
    room = LIMIT - sum(_VALUES[rank] for rank in tail)
    return {
        rank: sum(
            combination.points
            for combination in lay(tuple(map(Rank, (*tail, rank))), last=False).combinations
            if combination.kind in (PlayKind.PAIR, PlayKind.RUN)
        )
        for rank in RANKS
        if rank in near and _VALUES[rank] <= room and tail.count(rank) < 4
    }


@lru_cache(maxsize=2**14)
def _live(ranks: Ranks) -> Ranks:
    """Drop cards from the front, until the rest are alike or could be part of one run."""
    whole_run = sum(_VALUES[rank] for rank in range(min(ranks), max(ranks) + 1))
    if len(set(ranks)) == 1 or (len(set(ranks)) == len(ranks) and whole_run <= LIMIT):
        return ranks
    return _live(ranks[1:])


# The search.

SURE = 10**9
"""The chance of a certain win. Chances are whole numbers here, so that they compare exactly."""
_ME, _THEM = range(2)
_NEW_COUNT = Pile()

Worth: TypeAlias = tuple[int, int]
"""My chance of winning, and my points less theirs, each summed over the hands' weights."""
Ending: TypeAlias = Callable[[Ranks, int, int], int]
"""Gives my chance after the play, from the opponent's hand, my points and their points."""


class _Spot(NamedTuple):
    """All that I can see. Cards laid and points are counted from the start of the search."""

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
    """I try every card while I hold at least this many. After that I lay as the opponent does."""

    def laying(self, rank: int, pile: Pile, mine: Ranks) -> Worth:
        """Find the worth of laying this rank on the pile."""
        return self._worth(_ME, rank, _Spot(pile, mine), self.weights)

    def from_the_lead(self, mine: Ranks, i_lead: bool) -> Worth:
        """Find the worth of a whole hand, before the first card is led."""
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
        """Find the worth of `player` laying this rank, summed over these possible hands."""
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
        """Lay this rank, and play on until I next have a choice or the play ends.

        Give my points, the opponent's points, and the spot at which I choose, if there is one.
        """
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
    """Return the first of the options that is held, or 0 if none is held."""
    for rank in options if held else ():
        if rank in held:
            return rank
    return 0

"""What each card is worth in the play, looking ahead over all that the opponent might hold.

The opponent is taken to peg as much as they can at once, and otherwise to lay their highest card.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from cribedu.cards import RANKS, Card
from cribedu.game._ranks import Ranks, count, fitting, points_for, points_for_go
from cribedu.game.view import View
from cribedu.odds.kept import best_throws
from cribedu.pegging import LIMIT
from cribedu.rules import GAME
from cribedu.seats import Seat

_WIN = 25
"""What reaching 121 is worth, in points."""
_REPLIES = 2
_UNLIKELY = 0.01


class _Spot(NamedTuple):
    pile: Ranks
    mine: Ranks
    theirs: int
    """How many cards the opponent holds."""
    i_need: int
    they_need: int
    replies: int
    """How many more of their cards to look at."""


@lru_cache(maxsize=2**13)
def _options(pile: Ranks) -> dict[int, int]:
    """The points for each rank that fits, in the order that the opponent prefers them."""
    points = {rank: points_for(pile, rank) for rank in fitting(pile, reversed(RANKS))}
    return dict(sorted(points.items(), key=lambda option: -option[1]))


@cache
def popularity(seat: Seat) -> dict[int, float]:
    """How often each rank is kept, as a multiple of the average."""
    throws = best_throws(seat).values()
    kept = {rank: sum(throw.kept[rank] for throw in throws) for rank in RANKS}
    return {rank: len(RANKS) * times / sum(kept.values()) for rank, times in kept.items()}


def unseen(view: View) -> dict[int, int]:
    """How many cards of each rank the opponent could be holding."""
    seen = [card.rank for card in (*view.cards, *view.thrown, *view.laid[0], *view.laid[1])]
    seen += [view.starter.rank] if view.starter else []
    left = {rank: 4 - seen.count(rank) for rank in RANKS}
    if view.pile and view.pile[-1] in view.laid[0]:  # They could not go.
        left |= dict.fromkeys(_options(tuple(card.rank for card in view.pile)), 0)
    return left


def card_values(view: View) -> dict[Card, float]:
    """For each legal card, my points less the opponent's, on average, over the next few cards."""
    popular = popularity(view.seat.other)
    weights = {rank: left * popular[rank] for rank, left in unseen(view).items()}
    pile, mine = (tuple(card.rank for card in cards) for cards in (view.pile, view.cards))
    i_need, they_need = (GAME - score for score in view.scores)
    spot = _Spot(pile, mine, 4 - len(view.laid[1]), i_need, they_need, _REPLIES)
    values = {rank: _i_lay(spot, rank, weights) for rank in {card.rank for card in view.legal}}
    return {card: values[card.rank] for card in view.legal}


def _i_lay(spot: _Spot, rank: int, weights: dict[int, float]) -> float:
    points = points_for(spot.pile, rank)
    if points >= spot.i_need:
        return _WIN
    if not spot.replies:
        return points
    at = spot.mine.index(rank)
    mine = spot.mine[:at] + spot.mine[at + 1 :]
    after = _Spot(
        (*spot.pile, rank), mine, spot.theirs, spot.i_need - points, spot.they_need, spot.replies
    )
    return points + _their_turn(after, weights, i_was_last=True)


def _my_turn(spot: _Spot, weights: dict[int, float], they_can_go: bool) -> float:
    if legal := fitting(spot.pile, set(spot.mine)):
        return max(_i_lay(spot, rank, weights) for rank in legal)
    return _their_turn(spot, weights, i_was_last=False) if they_can_go and spot.pile else 0


def _their_turn(spot: _Spot, weights: dict[int, float], i_was_last: bool) -> float:
    """They lay the first rank that they hold, in their order. `none` is the chance of none yet."""
    if not spot.replies and spot.theirs and count(spot.pile) < LIMIT:
        return 0  # That is as far as we look.
    options, value, none = _options(spot.pile), 0.0, 1.0
    left = sum(weights.values())
    for rank, points in options.items() if spot.theirs and spot.replies else ():
        if weights[rank] > 0 and none > _UNLIKELY:
            chance = none * (1 - max(1 - weights[rank] / left, 0) ** spot.theirs)
            value += chance * _they_lay(spot, rank, points, weights)
            none, left = none - chance, max(left - weights[rank], 1e-9)
    return value + (none * _they_pass(spot, weights, i_was_last) if none > _UNLIKELY else 0)


def _they_lay(spot: _Spot, rank: int, points: int, weights: dict[int, float]) -> float:
    if points >= spot.they_need:
        return -_WIN
    pile, mine, theirs, i_need, they_need, replies = spot
    pile = (*pile, rank)
    if replies == 1 and (legal := fitting(pile, mine)):  # The last step, where the time goes.
        best = max([points_for(pile, card) for card in legal])
        return (_WIN if best >= i_need else best) - points
    after = _Spot(pile, mine, theirs - 1, i_need, they_need - points, replies - 1)
    fewer = weights | {rank: max(weights[rank] - 1, 0)} if after.replies else weights
    return _my_turn(after, fewer, they_can_go=True) - points


def _they_pass(spot: _Spot, weights: dict[int, float], i_was_last: bool) -> float:
    """I go on if I can. Otherwise the count ends, and whoever was not last leads the next."""
    options = _options(spot.pile)
    weights = weights | dict.fromkeys(options, 0.0)
    if options.keys() & spot.mine:
        return _my_turn(spot, weights, they_can_go=False)
    if not spot.pile:
        return 0
    go, fresh = points_for_go(spot.pile), spot._replace(pile=())
    if i_was_last:
        return _WIN if go >= spot.i_need else go + _their_turn(fresh, weights, i_was_last=False)
    return -_WIN if go >= spot.they_need else _my_turn(fresh, weights, they_can_go=False) - go

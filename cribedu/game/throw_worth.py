"""What each throw is worth: the hand, the crib and the play, taken in the order that they score."""

from functools import cache
from typing import NamedTuple

from cribedu.cards import JACK, Cards
from cribedu.deal import POINTS_FOR_HEELS
from cribedu.game import _tables
from cribedu.game._piles import Ranks
from cribedu.game._search import SURE, Ending, Search
from cribedu.game.hidden import likely_hands, thinned, unseen
from cribedu.game.view import View
from cribedu.game.winning import Chances, added, before_the_show
from cribedu.odds import kept_hands
from cribedu.odds.prospects import Prospect, prospects
from cribedu.seats import Seat

_MOST_PEGGED = 14
_DEALER_MAY_PEG, _PONE_MAY_SCORE = 10, 24
_HANDS_IN_A_RACE = {Seat.DEALER: 300, Seat.PONE: 100}
"""Pone has fewer, since each is played from every lead."""


class Throw(NamedTuple):
    prospect: Prospect
    pegging: _tables.Pegging
    win: float

    @property
    def points(self) -> float:
        return self.prospect.net + self.pegging.mine - self.pegging.theirs


def throws(view: View) -> list[Throw]:
    race, found = _Race(view) if is_a_race(view) else None, []
    for prospect in prospects(view.cards, view.seat):
        pegging = _tables.pegging(view.seat)[_ranks(prospect.keep)]
        win = race.chance(prospect) if race else _chance(view, prospect, pegging)
        found.append(Throw(prospect, pegging, win))
    return found


def is_a_race(view: View) -> bool:
    """Whether the order within the play matters: the dealer may peg out before pone can count."""
    dealer_needs, pone_needs = view.needs if view.dealer else view.needs[::-1]
    return dealer_needs <= _DEALER_MAY_PEG and pone_needs <= _PONE_MAY_SCORE


def dealer_pegs_out(view: View, keep: Cards) -> float:
    """The chance that the dealer goes out in the play, if I keep these."""
    if view.dealer:
        return _Race(view).played(keep, lambda *_: 0)
    return 1 - _Race(view).played(keep, lambda *_: SURE)


class Gains(NamedTuple):
    """What each part of one throw is worth, over the same part of another."""

    hand: float
    crib: float
    my_pegging: float
    their_pegging: float


def gains(view: View, best: Throw, other: Throw) -> Gains:
    """In chance of winning, by giving the other throw one part of the best at a time."""
    (prospect, pegging, _), as_it_is = other, _chance(view, other.prospect, other.pegging)
    swaps = (
        (prospect._replace(hand=best.prospect.hand), pegging),
        (prospect._replace(crib=best.prospect.crib), pegging),
        (prospect, pegging._replace(mine=best.pegging.mine)),
        (prospect, pegging._replace(theirs=best.pegging.theirs)),
    )
    return Gains(*(_chance(view, *swap) - as_it_is for swap in swaps))


def _ranks(cards: Cards) -> Ranks:
    return tuple(sorted(card.rank for card in cards))


def _heels(view: View) -> float:
    left = {rank: len(suits) for rank, suits in unseen(view).items()}
    return left[JACK] / sum(left.values())


@cache
def _usual_hand(seat: Seat) -> Chances:
    hands = kept_hands(dealer=seat is Seat.DEALER)
    return {points: ways / hands.cases for points, ways in hands.items()}


def _shows(view: View, prospect: Prospect, heels: float) -> tuple[Chances, Chances]:
    """Mine and theirs. The dealer's has the crib, and any heels."""
    mine, theirs = prospect.hand, _usual_hand(view.seat.other)
    extra = added(prospect.crib, {0: 1 - heels, POINTS_FOR_HEELS: heels})
    return (added(mine, extra), theirs) if view.dealer else (mine, added(theirs, extra))


def _chance(view: View, prospect: Prospect, pegging: _tables.Pegging) -> float:
    mine, theirs = _shows(view, prospect, _heels(view))
    mine = added(mine, _pegged(pegging.mine, view.seat))
    theirs = added(theirs, _pegged(pegging.theirs, view.seat.other))
    return before_the_show(view.seat, view.needs, (mine, theirs))


def _pegged(mean: float, seat: Seat) -> Chances:
    """A spread about this mean, shaped as real pegging is. The dealer always pegs at least 1."""
    least = 1 if seat is Seat.DEALER else 0
    rest = max(mean - least, 0)
    # A negative binomial, whose variance is twice its mean.
    chances = [0.5**rest]
    for points in range(_MOST_PEGGED):
        chances.append(chances[-1] * (points + rest) / (points + 1) / 2)
    chances[-1] += 1 - sum(chances)
    return dict(enumerate(chances, least))


class _Race:
    """Each hand that might be kept is played out against the same likely hands."""

    def __init__(self, view: View) -> None:
        self._view, self._heels = view, _heels(view)
        self._weights = thinned(likely_hands(view), _HANDS_IN_A_RACE[view.seat])

    def chance(self, prospect: Prospect) -> float:
        view, (i_need, they_need) = self._view, self._view.needs
        heels_win = (i_need if view.dealer else they_need) <= POINTS_FOR_HEELS
        shows = _shows(view, prospect, 0 if heels_win else self._heels)

        @cache
        def after_the_play(mine: int, theirs: int) -> int:
            needs = i_need - mine, they_need - theirs
            return round(SURE * before_the_show(view.seat, needs, shows))

        chance = self.played(prospect.keep, lambda _, *pegged: after_the_play(*pegged))
        return self._heels * view.dealer + (1 - self._heels) * chance if heels_win else chance

    def played(self, keep: Cards, ending: Ending) -> float:
        # To choose every card, knowing their habits, would flatter the hand.
        search = Search(self._weights, self._view.needs, ending, foresight=5)
        win, _ = search.from_the_lead(_ranks(keep), i_lead=not self._view.dealer)
        return win / (SURE * sum(self._weights.values()))

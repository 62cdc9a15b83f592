"""The mean crib for each throw by its ranks: the table that club players learn."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

from cribedu.cards import DECK, RANKS, Card, Shown
from cribedu.errors import flag
from cribedu.odds._means import mean_score
from cribedu.odds._skilled import Skilled
from cribedu.odds.discarding import Opponent
from cribedu.seats import Seat

_SUITED = Fraction(1, 4)
"""Of the 16 ways to give two ranks their suits, 4 match."""


class CribMeans(Shown, dict[tuple[int, int], Fraction]):
    """From (the low rank, the high rank) to the mean of the crib."""

    def __init__(
        self, means: Mapping[tuple[int, int], Fraction], dealer: bool, opponent: Opponent
    ) -> None:
        super().__init__(means)
        self.dealer, self.opponent = dealer, opponent

    @property
    def caption(self) -> str:
        whose = "your own crib" if self.dealer else "the dealer's crib"
        return f"Mean of {whose} by your throw, against a {self.opponent} opponent"

    def __repr__(self) -> str:
        return f"<{self.caption}>"


def crib_means(*, dealer: bool, opponent: str = "random") -> CribMeans:
    """The mean crib for each of the 91 throws. Every way to give it suits counts equally.

    Nothing is assumed about the four cards kept, so any of the other 50 may join the crib.

    >>> round(float(crib_means(dealer=True)[5, 5]), 2)
    8.99
    """
    dealer, modelled = flag("dealer", dealer), Opponent.read(opponent)
    seat = Seat.of(dealer) if modelled is Opponent.SKILLED else None
    throws = combinations_with_replacement(RANKS, 2)
    return CribMeans({ranks: _mean(*ranks, seat) for ranks in throws}, dealer, modelled)


@cache  # There are only 273.
def _mean(low: int, high: int, seat: Seat | None) -> Fraction:
    """Against a random opponent the seat makes no difference, and is None."""

    def throwing(first_suit: str, second_suit: str) -> Fraction:
        toss = Card(low, first_suit), Card(high, second_suit)
        unseen = [card for card in DECK if card not in toss]
        return Skilled(toss, unseen, seat).mean(toss) if seat else mean_score(toss, unseen, True)

    if low == high:
        return throwing("C", "D")
    return _SUITED * throwing("C", "C") + (1 - _SUITED) * throwing("C", "D")

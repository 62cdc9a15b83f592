"""The two ways to tell the players apart: by who deals now, and by who dealt first."""

from enum import IntEnum

from cribedu.notation.keywords import Keyword


class Seat(Keyword):
    """A player's part in one deal. They change seats after each."""

    PONE = "pone"
    DEALER = "dealer"

    @staticmethod
    def of(dealer: bool) -> "Seat":
        return Seat.DEALER if dealer else Seat.PONE

    @property
    def other(self) -> "Seat":
        return Seat.DEALER if self is Seat.PONE else Seat.PONE

    @property
    def place(self) -> int:
        """In a pair that has pone's first, and then the dealer's."""
        return 0 if self is Seat.PONE else 1


class Side(IntEnum):
    """A player for a whole game, and their place in a pair such as its scores."""

    FIRST = 0
    """The one who deals first."""
    SECOND = 1

    @property
    def other(self) -> "Side":
        return Side.SECOND if self is Side.FIRST else Side.FIRST

    def seat_in(self, deal: int) -> Seat:
        """Deals are numbered from 0."""
        return Seat.of(deal % 2 == self)

"""What a player is, and all that a player is shown."""

from dataclasses import dataclass
from typing import Protocol

from cribedu.cards import Card, Cards
from cribedu.errors import flag
from cribedu.notation import CardsLike, parse_exactly
from cribedu.rules import GAME
from cribedu.seats import Seat


@dataclass(frozen=True, slots=True)
class View:
    """What a person in one seat could know. Each pair is mine, then theirs."""

    cards: Cards
    """Those still held: six before the throw, and then up to four."""
    dealer: bool
    scores: tuple[int, int]
    thrown: Cards
    starter: Card | None
    pile: Cards
    """The cards of this count."""
    laid: tuple[Cards, Cards]
    legal: Cards
    """Those that may be thrown, or laid, now."""
    target: int = GAME
    """The score that wins."""

    @property
    def needs(self) -> tuple[int, int]:
        return self.target - self.scores[0], self.target - self.scores[1]

    @property
    def seat(self) -> Seat:
        return Seat.of(self.dealer)

    @classmethod
    def dealt(
        cls, cards: CardsLike, *, dealer: bool, scores: tuple[int, int] = (0, 0), target: int = GAME
    ) -> "View":
        """The view of six cards before the throw, for trying out a player's `discard`."""
        six, none = parse_exactly(cards, 6, "A deal"), Cards()
        mine, theirs = scores
        return cls(
            six, flag("dealer", dealer), (mine, theirs), none, None, none, (none, none), six, target
        )


class Player(Protocol):
    def discard(self, view: View) -> CardsLike:
        """Two cards for the crib."""

    def lay(self, view: View) -> CardsLike:
        """One card. A player who cannot go is not asked."""

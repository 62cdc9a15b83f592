"""What one card would do at once, and what could follow it before the game is over."""

from collections.abc import Iterable
from typing import NamedTuple

from cribedu.cards import RANK_LABELS, Card, Rank
from cribedu.game.hidden import unseen
from cribedu.game.view import View
from cribedu.notation.words import listed
from cribedu.pegging import LIMIT, Laid, Play, count_of, lay

_BAIT = 4
"""A reply that scores is laid about this many times as readily as another."""


class Replies(NamedTuple):
    """Some ranks that the opponent might lay next, and how many such cards they could hold."""

    ranks: list[int]
    cards: int

    def __str__(self) -> str:
        return listed((RANK_LABELS[rank] for rank in self.ranks), "or")


class Comeback(NamedTuple):
    after: Replies
    card: Card | Rank
    points: int


class Outlook:
    def __init__(self, view: View, card: Card) -> None:
        self.card, self._pile = card, (*view.pile, card)
        self.play = lay(self._pile, last=False)
        i_need, self._they_need = view.needs
        self.wins = self.play.points >= i_need
        self._still_held = [] if self.wins else [other for other in view.cards if other != card]
        could_hold = unseen(view) if len(view.laid[1]) < 4 and not self.wins else {}
        self._unseen = {rank: len(suits) for rank, suits in could_hold.items() if suits}
        plays = {rank: _play(self._pile, Rank(rank)) for rank in self._unseen}
        self.pegs = {rank: play.points for rank, play in plays.items() if play}
        """What each reply that fits would score."""

    def scoring(self, at_least: int = 1) -> Replies:
        return self._replies(rank for rank, pegs in self.pegs.items() if pegs >= at_least)

    @property
    def losing(self) -> Replies:
        return self.scoring(self._they_need)

    @property
    def danger(self) -> int:
        return sum(self._unseen[rank] * pegs for rank, pegs in self.pegs.items())

    @property
    def promise(self) -> int:
        return sum(map(self._likelihood, self._comebacks))

    @property
    def comeback(self) -> Comeback:
        """The likeliest way to score with the next card. There is one if there is any promise."""
        return max(self._comebacks, key=self._likelihood)

    @property
    def they_are_done(self) -> bool:
        return not self.pegs and not self.wins

    @property
    def go_is_possible(self) -> bool:
        return len(self.pegs) < len(self._unseen) or self.they_are_done

    @property
    def follow_up(self) -> Play | None:
        """The best card to go on with, if the opponent lays none."""
        return self._best_on(self._pile)

    @property
    def _comebacks(self) -> list[Comeback]:
        ways: dict[tuple[Card | Rank, int], list[int]] = {}
        for rank, pegs in self.pegs.items():
            play = self._best_on((*self._pile, Rank(rank)))
            if play and play.points and pegs < self._they_need:
                ways.setdefault((play.card, play.points), []).append(rank)
        return [Comeback(self._replies(ranks), *way) for way, ranks in ways.items()]

    def _best_on(self, pile: Laid) -> Play | None:
        plays = [play for card in self._still_held if (play := _play(pile, card))]
        return max(plays, key=lambda play: play.points, default=None)

    def _likelihood(self, way: Comeback) -> int:
        readiness = (self._unseen[r] * (_BAIT if self.pegs[r] else 1) for r in way.after.ranks)
        return way.points * sum(readiness)

    def _replies(self, ranks: Iterable[int]) -> Replies:
        found = list(ranks)
        return Replies(found, sum(self._unseen[rank] for rank in found))


def _play(pile: Laid, card: Card | Rank) -> Play | None:
    return lay((*pile, card), last=False) if count_of(pile) + card.value <= LIMIT else None

"""One analysis of a position. The expert, the hint, the review and the analyser all use it.

First comes what is certain about one card in the play: what the card pegs, and what each reply to
it would peg, with every go that is certain. The ranking of the choices follows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from cribedu.cards import Card, Cards, Rank, ShownTuple
from cribedu.display.words import plural
from cribedu.game.hidden import unseen
from cribedu.game.view import View, refuse_impossible
from cribedu.game.worth import ThrowWorth, card_worths, throws
from cribedu.notation import CribbageError
from cribedu.pegging import LIMIT, Laid, Play, count_of, lay


class Replies(NamedTuple):
    """Some ranks that the opponent might lay next, and how many such cards they could hold."""

    ranks: tuple[int, ...]
    cards: int


class Comeback(NamedTuple):
    """A card of mine that would score after any of these replies, leaving out any go."""

    after: Replies
    card: Card | Rank
    points: int
    reason: str


class Outlook:
    """What is certain if I lay this card, whatever cards the opponent holds."""

    def __init__(self, view: View, card: Card) -> None:
        self.card, self._view = card, view
        self._pile = (*view.pile, card)
        self._still_held = [other for other in view.cards if other != card]
        self._they_hold_cards = len(view.laid[1]) < 4
        could_hold = unseen(view) if self._they_hold_cards else {}
        self._unseen = {rank: len(suits) for rank, suits in could_hold.items() if suits}
        self._fitting = [rank for rank in self._unseen if _fits(self._pile, Rank(rank))]

    @property
    def can_be_followed(self) -> bool:
        return bool(self._fitting)

    @property
    def may_get_a_go(self) -> bool:
        """Whether the opponent might hold no card that fits after this one."""
        return len(self._fitting) < len(self._unseen) or not self.can_be_followed

    @cached_property
    def after_a_go(self) -> tuple[Play, ...]:
        """This card and my best cards after it, if the opponent lays nothing more in this count."""
        return self._laid_alone(self._pile, self._still_held, self._view.needs[0])

    @cached_property
    def unanswered(self) -> tuple[Play, ...]:
        """This card, and any more that I can be sure to lay before the opponent lays one."""
        return (lay(self._pile, last=False),) if self.can_be_followed else self.after_a_go

    @property
    def sure_points(self) -> int:
        return points_in(self.unanswered)

    @property
    def wins(self) -> bool:
        """Whether I reach the target before the opponent can lay another card."""
        return self.sure_points >= self._view.needs[0]

    @property
    def wins_at_once(self) -> bool:
        return lay(self._pile, last=False).points >= self._view.needs[0]

    @cached_property
    def reply_plays(self) -> dict[int, Play]:
        """The play of each rank that could be laid next, with the go if I could not follow it."""
        plays = {}
        for rank in [] if self.wins else self._fitting:
            pile = (*self._pile, Rank(rank))
            i_can_follow = any(_fits(pile, card) for card in self._still_held)
            plays[rank] = lay(pile, last=not i_can_follow)
        return plays

    def replies_pegging(self, at_least: int) -> Replies:
        plays = self.reply_plays
        return self._replies(rank for rank in plays if plays[rank].points >= at_least)

    @property
    def losing_replies(self) -> Replies:
        """The replies that take the opponent to the target before I can lay another card."""
        return self.replies_pegging(self._view.needs[1])

    @property
    def points_on_offer(self) -> int:
        """The sum of what every card that the opponent could hold would peg as a reply."""
        return sum(self._unseen[rank] * play.points for rank, play in self.reply_plays.items())

    @cached_property
    def comebacks(self) -> list[Comeback]:
        ranks_by_answer: dict[tuple[Card | Rank, int, str], list[int]] = {}
        for rank, reply in self.reply_plays.items():
            pile = (*self._pile, Rank(rank))
            answers = [lay((*pile, c), last=False) for c in self._still_held if _fits(pile, c)]
            best = max(answers, key=lambda play: play.points, default=None)
            if best and best.points and reply.points < self._view.needs[1]:
                ranks_by_answer.setdefault((best.card, best.points, best.reason), []).append(rank)
        return [Comeback(self._replies(ranks), *how) for how, ranks in ranks_by_answer.items()]

    def cards_of_rank(self, rank: int) -> int:
        """How many cards of this rank the opponent could hold."""
        return self._unseen[rank]

    def _replies(self, ranks: Iterable[int]) -> Replies:
        found = tuple(ranks)
        return Replies(found, sum(map(self.cards_of_rank, found)))

    def _laid_alone(self, pile: Laid, held: Sequence[Card], need: int) -> tuple[Play, ...]:
        """The last card of the pile, and then my best order of play while nobody answers."""
        next_cards = [card for card in held if _fits(pile, card)]
        play = lay(pile, last=not next_cards)
        if not next_cards and not self._they_hold_cards:
            pile, next_cards = (), list(held)  # The next count is all mine too.
        if play.points >= need or not next_cards:
            return (play,)
        need -= play.points
        orders = (
            self._laid_alone((*pile, card), [other for other in held if other != card], need)
            for card in next_cards
        )
        return play, *max(orders, key=lambda plays: (min(points_in(plays), need), -len(plays)))


def points_in(plays: Iterable[Play]) -> int:
    return sum(play.points for play in plays)


def _fits(pile: Laid, card: Card | Rank) -> bool:
    return count_of(pile) + card.value <= LIMIT


# Ranking the choices.


_PLACES = 12
"""Beyond this many decimal places, two chances differ only by rounding."""
_ONE_DEAL = 26
"""A good deal for the dealer. With more to go, the game is unlikely to end in this deal."""


@dataclass(frozen=True, repr=False)
class Choice:
    cards: Cards
    """The two cards to throw, or the one card to lay."""
    win: float
    points: float
    """My pegging less the opponent's from here on. For a throw, this includes my hand and the crib.
    """
    throw: ThrowWorth | None = field(default=None, compare=False)
    outlook: Outlook | None = field(default=None, compare=False)
    """A throw has the working behind its figures, and a card has what is certain about it."""

    def __repr__(self) -> str:
        return f"<Choice: {self.cards} wins {self.win:.1%}, with {self.points:+.2f} points>"


class Analysis(ShownTuple[Choice]):
    """The choices in a position, best first."""

    __slots__ = ()

    def choosing(self, cards: Cards) -> Choice:
        return next(choice for choice in self if set(choice.cards) == set(cards))

    def __repr__(self) -> str:
        return f"<{plural(len(self), 'choice')}: {', '.join(str(c.cards) for c in self)}>"


def analyse(view: View) -> Analysis:
    """Rank every throw, or every card that may be laid, by the chance of winning.

    >>> analyse(View.dealt("AC 3D 4H 4S 5C 5D", dealer=False))[0].cards
    parse_cards('AC 5D')
    """
    if not isinstance(view, View):
        example = 'game.View.dealt("2C 3D 7H 8S 8C KD", dealer=True)'
        raise CribbageError(f"analyse needs a view, like {example}, not {view!r}.")
    refuse_impossible(view)
    return ranked_cards(view) if view.starter else ranked_throws(view)


# These are kept because the review asks again about every choice in a game.
@lru_cache(maxsize=64)
def ranked_throws(view: View) -> Analysis:
    choices = (Choice(t.prospect.toss, round(t.win, _PLACES), t.points, t) for t in throws(view))
    return Analysis(sorted(choices, key=lambda each: (-each.win, -round(each.points, _PLACES))))


@lru_cache(maxsize=128)
def ranked_cards(view: View) -> Analysis:
    outlooks = {card: Outlook(view, card) for card in view.legal}
    # Beside a sure win, a card may be called a miss only if no way of playing on would save it.
    worths = card_worths(view, every_choice=any(outlook.wins for outlook in outlooks.values()))

    def merit(card: Card) -> tuple[bool, bool, float, float, int]:
        """A card that is sure to win is better than a card that only looks sure to the search."""
        win, points = worths[card.rank]
        return outlooks[card].wins_at_once, outlooks[card].wins, win, points, card.rank

    ranked = sorted(view.legal, key=merit, reverse=True)
    return Analysis(
        Choice(Cards([card]), *worths[card.rank], outlook=outlooks[card]) for card in ranked
    )


def near_the_end(view: View) -> bool:
    """Whether the game may well end in this deal, so that chances say more than points."""
    return min(view.needs) <= _ONE_DEAL


def how_exact(view: View) -> str:
    """Say what is counted in an analysis of this view, and what is estimated."""
    later = "The deals after this one come from a table of our own games."
    if not view.starter:
        return (
            "Points are your hand and the crib, with your pegging less your opponent's. Your hand "
            "is counted exactly, over every starter. The crib takes your opponent as skilled, and "
            f"the play is estimated. {later}"
        )
    points = "Points are your pegging less your opponent's, for the rest of the play."
    if len(view.laid[1]) == 4:
        return f"{points} They are exact. The crib takes your opponent as skilled. {later}"
    if len(view.laid[1]) == 3:
        tried = "Every card that they could hold is tried, so only its likelihood is estimated."
    else:
        tried = "Their hand and their replies are estimated, from what they have laid and not laid."
    return f"{points} {tried} The crib takes them as skilled. {later}"

"""One analysis of a position. The expert, the hint, the review and the analyser all use it."""

from dataclasses import dataclass, field
from functools import lru_cache

from cribedu.cards import Card, Cards, ShownTuple
from cribedu.display.words import plural
from cribedu.game.outlook import Outlook
from cribedu.game.view import View, refuse_impossible
from cribedu.game.worth import ThrowWorth, card_worths, throws
from cribedu.notation import CribbageError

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

"""A player who throws against a skilled opponent, looks ahead, and plays to the board."""

from cribedu.cards import Card, Cards
from cribedu.game.lookahead import card_values
from cribedu.game.view import View
from cribedu.odds import Discard, discards
from cribedu.rules import GAME

_PEGGING_GUESS = 2
_GOING_OUT = 20
"""What it is worth, in points, to reach 121 before an opponent who is about to."""
_PEGGING_RANGE, _COUNTING_RANGE = 6, 22
_LOW_CARD = 0.25
"""What a card under five is worth in the play, over another, for its gos and its 31s."""


class Expert:
    def discard(self, view: View) -> Cards:
        choices = discards(view.cards, dealer=view.dealer, opponent="skilled")
        return max(choices, key=lambda choice: throw_value(choice, view)).toss

    def lay(self, view: View) -> Card:
        if len(view.legal) == 1:
            return view.legal[0]
        values = card_values(view)
        return max(values, key=lambda card: (values[card], card.rank))


def points_to_go_out(view: View) -> int | None:
    """What pone's hand must score, when both are so near that counting first may win the game."""
    i_need, they_need = (GAME - score for score in view.scores)
    racing = not view.dealer and max(i_need, they_need) < _COUNTING_RANGE
    return i_need - _PEGGING_GUESS if racing else None


def must_peg_out(view: View) -> bool:
    """Pone counts first, so when both are nearly out, only the play can win it for the dealer."""
    return view.dealer and GAME - min(view.scores) < _PEGGING_RANGE


def throw_value(choice: Discard, view: View) -> float:
    """Its net, until the end is near. Then the order of counting matters more."""
    pegging = _LOW_CARD * sum(card.rank < 5 for card in choice.keep)
    if must_peg_out(view):
        return pegging + float(choice.net) / 100
    if (needed := points_to_go_out(view)) is not None:
        out = float(choice.hand.at_least(needed))
        return _GOING_OUT * out + 2 * pegging + float(choice.net) / 2
    return float(choice.net) + pegging

"""What each card is worth in the play, counting the show that is to come."""

from functools import cache

from cribedu.cards import Card, Cards
from cribedu.game._piles import Pile, Ranks
from cribedu.game._search import SURE, Ending, Search
from cribedu.game.hidden import Shows, likely_hands, thinned, unseen_cards
from cribedu.game.view import View
from cribedu.game.winning import before_the_show
from cribedu.odds.prospects import crib_chances
from cribedu.scoring import score

_MOST_HANDS = 200
"""Once the opponent has laid two cards there are fewer than this, and every one is tried."""
_CHOICES = 2
"""I try every card now and at my next turn. With fewer than four cards, that is every choice."""
_FLATTERY, _FLATTERY_FADES = 8, 5
"""These were fitted to 2,300 deals between experts, from scores of 85 to 120."""


def card_worths(view: View, *, every_choice: bool) -> dict[int, tuple[float, float]]:
    """For each rank that may be laid, my chance of winning, and my pegging less theirs."""
    worths = searched(view, _after_the_play(view), every_choice=every_choice)
    return {rank: (_less_flattering(view, win), points) for rank, (win, points) in worths.items()}


def _less_flattering(view: View, win: float) -> float:
    """Lower the search's chance to what really comes about against a good player.

    The search knows its opponent's habits, and its opponent ignores the board. That helps most
    when a point or two decides the game. Dividing the odds keeps the cards in the same order,
    and leaves a sure win or loss as it is.
    """
    if len(view.laid[1]) == 4:
        return win
    flattery = 1 + _FLATTERY / (min(view.needs) + _FLATTERY_FADES)
    return win / (win + (1 - win) * flattery)


def searched(
    view: View, ending: Ending, *, every_choice: bool = False
) -> dict[int, tuple[float, float]]:
    weights = thinned(likely_hands(view), _MOST_HANDS)
    foresight = 2 if every_choice else max(len(view.cards) + 1 - _CHOICES, 2)
    search = Search(weights, view.needs, ending, foresight)
    pile, mine = _pile_and_hand(view)
    worths = {rank: search.laying(rank, pile, mine) for rank in {card.rank for card in view.legal}}
    total = sum(weights.values())
    return {rank: (win / (total * SURE), margin / total) for rank, (win, margin) in worths.items()}


def losing_cards(view: View, card: Card) -> Cards:
    """When they hold one card and I two: those with which they go out first, whatever the crib."""
    assert view.starter
    starter, (i_need, they_need) = view.starter, view.needs
    pile, mine = _pile_and_hand(view)

    def loses_to(last: Card) -> bool:
        def ending(_: Ranks, my_points: int, their_points: int) -> int:
            i_am_first = not view.dealer and my_points + _my_show(view, starter) >= i_need
            they_are_out = their_points + score((*view.laid[1], last), starter) >= they_need
            return SURE if i_am_first or not they_are_out else 0

        search = Search({(last.rank,): 1}, view.needs, ending, foresight=2)
        return not search.laying(card.rank, pile, mine)[0]

    return Cards(filter(loses_to, unseen_cards(view)))


def _pile_and_hand(view: View) -> tuple[Pile, Ranks]:
    return Pile.of(card.rank for card in view.pile), tuple(card.rank for card in view.cards)


def _my_show(view: View, starter: Card) -> int:
    """A view that was made by hand, to try a player, may not have the whole hand."""
    kept = (*view.laid[0], *view.cards)
    return score(kept, starter) if len(kept) == 4 else 0


def _after_the_play(view: View) -> Ending:
    assert view.starter
    starter, (i_need, they_need) = view.starter, view.needs
    my_hand = _my_show(view, starter)
    known = Cards(sorted((*view.cards, *view.laid[0], *view.thrown)))
    crib = crib_chances(known, view.thrown, starter, view.seat)
    their_shows = cache(Shows(view, starter).of)

    @cache
    def chance(my_points: int, their_points: int) -> float:
        """Each with their hand counted in, since the crib comes after both."""
        nothing = {0: 1.0}
        needs = i_need - my_points, they_need - their_points
        return before_the_show(
            view.seat, needs, (crib, nothing) if view.dealer else (nothing, crib)
        )

    def ending(hand: Ranks, my_points: int, their_points: int) -> int:
        total = 0.0
        for show, share in their_shows(hand).items():
            total += share * chance(my_points + my_hand, their_points + show)
        return round(total * SURE)

    return ending

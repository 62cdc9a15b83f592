"""A player who follows a few rules of thumb. It is written to be read, and copied."""

from itertools import combinations

from cribedu.cards import Card, Cards
from cribedu.game.view import View
from cribedu.odds.quick_score import rank_points
from cribedu.pegging import lay


class Casual:
    def discard(self, view: View) -> Cards:
        """Keep the most points. What is thrown counts for the dealer, and against pone."""

        def worth(toss: tuple[Card, Card]) -> int:
            keep = [card for card in view.cards if card not in toss]
            return points_in(keep) + (1 if view.dealer else -1) * points_in(list(toss))

        return Cards(max(combinations(view.cards, 2), key=worth))

    def lay(self, view: View) -> Card:
        """Take points. Avoid a count of 5 or 21. Stay under 5, or else get rid of a high card."""

        def worth(card: Card) -> tuple[int, ...]:
            play = lay((*view.pile, card), last=False)
            return play.points, play.count not in (5, 21), play.count < 5, card.rank

        return max(view.legal, key=worth)


def points_in(cards: list[Card]) -> int:
    """Count fifteens, pairs and runs. Add 1 for each five, since so many starters are worth 10."""
    ranks = [card.rank for card in cards]
    return sum(rank_points(ranks)) + ranks.count(5)

"""A player who takes the analysis's first choice."""

from cribedu.cards import Card, Cards
from cribedu.game.analysis import ranked_cards, ranked_throws
from cribedu.game.view import View


class Expert:
    def discard(self, view: View) -> Cards:
        return ranked_throws(view)[0].cards

    def lay(self, view: View) -> Card:
        return view.legal[0] if len(view.legal) == 1 else ranked_cards(view)[0].cards[0]

"""The computer's three levels of play."""

from random import Random

from cribedu.cards import Card, Cards
from cribedu.game.analysis import ranked_cards, ranked_throws
from cribedu.game.casual import Casual
from cribedu.game.view import Player, View
from cribedu.notation import Keyword, whole_number


class Level(Keyword):
    """How well the computer plays, from the weakest level to the strongest."""

    RANDOM = "random"
    CASUAL = "casual"
    EXPERT = "expert"


class Expert:
    """A player who takes the analysis's first choice."""

    def discard(self, view: View) -> Cards:
        return ranked_throws(view)[0].cards

    def lay(self, view: View) -> Card:
        return view.legal[0] if len(view.legal) == 1 else ranked_cards(view)[0].cards[0]


class RandomPlayer:
    """A player who makes any legal move."""

    def __init__(self, seed: int | None) -> None:
        self._rng = Random(seed)

    def discard(self, view: View) -> Cards:
        return Cards(self._rng.sample(view.legal, 2))

    def lay(self, view: View) -> Card:
        return self._rng.choice(view.legal)


def player(level: str, *, seed: int | None = None) -> Player:
    """Make a "random", "casual" or "expert" player. Only the random player uses its seed."""
    seed = None if seed is None else whole_number("seed", seed)
    match Level.read(level):
        case Level.RANDOM:
            return RandomPlayer(seed)
        case Level.CASUAL:
            return Casual()
        case Level.EXPERT:
            return Expert()

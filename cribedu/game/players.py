"""The computer's three levels of play."""

from random import Random

from cribedu.cards import Card, Cards
from cribedu.game.analysis import ranked_cards, ranked_throws
from cribedu.game.casual import Casual
from cribedu.game.view import Player, View
from cribedu.notation import Keyword, whole_number

# How well the computer plays.


class Level(Keyword):
    """Weakest first."""

    RANDOM = "random"
    CASUAL = "casual"
    EXPERT = "expert"


# A player who takes the analysis's first choice.


class Expert:
    def discard(self, view: View) -> Cards:
        return ranked_throws(view)[0].cards

    def lay(self, view: View) -> Card:
        return view.legal[0] if len(view.legal) == 1 else ranked_cards(view)[0].cards[0]


# A player who makes any legal move, and `player`, which gives one of the three.


class RandomPlayer:
    """Makes any legal move."""

    def __init__(self, seed: int | None) -> None:
        self._rng = Random(seed)

    def discard(self, view: View) -> Cards:
        return Cards(self._rng.sample(view.legal, 2))

    def lay(self, view: View) -> Card:
        return self._rng.choice(view.legal)


def player(level: str, *, seed: int | None = None) -> Player:
    """The level is "random", "casual" or "expert". Only the first uses its seed."""
    seed = None if seed is None else whole_number("seed", seed)
    match Level.read(level):
        case Level.RANDOM:
            return RandomPlayer(seed)
        case Level.CASUAL:
            return Casual()
        case Level.EXPERT:
            return Expert()

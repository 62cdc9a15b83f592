"""Six-card cribbage for two, between players that you can write yourself.

>>> match(player("casual"), player("random", seed=1), games=10, seed=1).games
10
"""

from random import Random

from cribedu.cards import Card, Cards
from cribedu.errors import whole_number
from cribedu.game.analysis import analyse
from cribedu.game.casual import Casual
from cribedu.game.expert import Expert
from cribedu.game.levels import Level
from cribedu.game.matches import match, play
from cribedu.game.tournaments import tournament
from cribedu.game.view import Player, View
from cribedu.game.winning import win_chance
from cribedu.notation.keywords import Keyword

__all__ = ["Keyword", "View", "analyse", "match", "play", "player", "tournament", "win_chance"]


class Chance:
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
            return Chance(seed)
        case Level.CASUAL:
            return Casual()
        case Level.EXPERT:
            return Expert()

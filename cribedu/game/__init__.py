"""Six-card cribbage for two, between players that you can write yourself.

>>> match(player("casual"), player("random", seed=1), games=10, seed=1).games
10
"""

from cribedu.game.analysis import analyse
from cribedu.game.matches import match, play, tournament
from cribedu.game.players import player
from cribedu.game.view import View
from cribedu.game.winning import win_chance

__all__ = ["View", "analyse", "match", "play", "player", "tournament", "win_chance"]

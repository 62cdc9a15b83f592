"""A class's players, some of them broken."""

from itertools import permutations

import pytest

import cribedu as cb
from cribedu import game

CASUAL = game.player("casual")


class Lowest:
    def discard(self, view):
        return view.cards[-2:]

    def lay(self, view):
        return min(view.legal)


class Watched(Lowest):
    def __init__(self):
        self.first_deals = []

    def discard(self, view):
        if view.scores == (0, 0):
            self.first_deals.append((view.cards, view.dealer))
        return super().discard(view)


class FallsOverWithAJack(Lowest):
    def lay(self, view):
        return 1 / 0 if view.starter.rank == 11 else super().lay(view)


class Cheat(Lowest):
    def lay(self, view):
        return view.starter


def test_every_pair_plays_the_same_deals_from_both_seats():
    players = {name: Watched() for name in "abc"}
    result = game.tournament(players, games=6, seed=1)
    seen = [sorted(player.first_deals) for player in players.values()]
    assert seen[0] == seen[1] == seen[2]
    assert (len(seen[0]), len(set(seen[0])), sum(dealer for _, dealer in seen[0])) == (12, 6, 6)
    assert [each[1:4] for each in result.standings] == [(6, 12, 0)] * 3  # So twins must tie.


def test_a_forfeit_loses_one_game_and_can_be_repeated():
    players = {"<b>": FallsOverWithAJack(), "Cheat": Cheat(), "Casual": CASUAL}
    result = game.tournament(players, games=20, seed=1)
    assert result == game.tournament(players, games=20, seed=1)
    best, middle, worst = result.standings
    assert [best.name, middle.name, worst.name] == ["Casual", "<b>", "Cheat"]
    assert sum(each.wins for each in result.standings) == 10 * len(list(permutations(players, 2)))
    assert best.forfeits == 0 < middle.forfeits < 30 < worst.forfeits
    for standing, error in ((middle, ZeroDivisionError), (worst, cb.CribbageError)):
        names, seed, _ = standing.first_forfeit
        assert f"seed={seed})" in str(result)
        with pytest.raises(error):
            game.play(*(players[name] for name in names), seed=seed)
    assert "{:.1%} to {:.1%}".format(*best.interval) in str(result)
    assert "<b>" not in result._repr_html_()


@pytest.mark.parametrize(
    ("players", "games", "words"),
    [
        ({"a": CASUAL}, 2, "two or more"),
        ([CASUAL, CASUAL], 2, "by name"),
        ({"a": CASUAL, "b": Lowest}, 2, "'b' with its brackets"),
        ({"a": CASUAL, "b": CASUAL}, 5, "both seats"),
    ],
)
def test_what_is_refused(players, games, words):
    with pytest.raises(cb.CribbageError, match=words):
        game.tournament(players, games=games)

"""A game from any score, to any target."""

import pytest

import cribedu as cb
from cribedu import game
from cribedu.deal import Rules
from cribedu.kit.coach.coached_game import Stage
from tests.support.learner import Learner

CASUAL = game.player("casual")


@pytest.mark.parametrize(
    ("target", "losers_score", "skunks"),
    [(121, 91, 0), (121, 90, 1), (121, 61, 1), (121, 60, 2), (121, 0, 2), (61, 31, 0), (61, 30, 1)],
)
def test_the_skunk_lines(target, losers_score, skunks):
    assert Rules(target).skunks(losers_score) == skunks


def test_a_game_to_61_is_a_game_from_60_all():
    for seed in range(30):
        short = game.play(CASUAL, CASUAL, seed=seed, target=61)
        late = game.play(CASUAL, CASUAL, seed=seed, start=(60, 60))
        assert short.ledgers == late.ledgers
        assert late.scores == (short.scores[0] + 60, short.scores[1] + 60)
        assert abs(short.margin) == 61 - min(short.scores) == abs(late.margin)


def test_a_match_keeps_each_game_with_the_first_player_first():
    match = game.match(CASUAL, CASUAL, games=10, seed=1, start=(115, 3))
    assert [result.first_dealer for result in match.results] == [0, 1] * 5
    assert match.wins == 10
    for result in match.results:
        assert (result.winner, result.skunks, result.margin) == (0, 2, 121 - result.scores[1])


def test_the_call_that_repeats_a_game_has_its_start_and_target():
    class Silent:
        discard = lay = print

    with pytest.raises(cb.CribbageError, match=r"seed=7, start=\(5, 9\), target=61\)"):
        game.play(CASUAL, Silent(), seed=7, start=(5, 9), target=61)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"start": (61, 0), "target": 61}, "from 0 to 60, since 61 ends the game"),
        ({"start": (-1, 0)}, "from 0 to 120"),
        ({"start": 100}, "must be two scores"),
        ({"start": (1.5, 2)}, "whole number"),
        ({"target": 181}, "from 1 to 121"),
        ({"target": "61"}, "whole number"),
    ],
)
def test_a_start_or_a_target_that_cannot_be_is_refused(keywords, words):
    with pytest.raises(cb.CribbageError, match=words):
        game.play(CASUAL, CASUAL, **keywords)


def test_the_widget_plays_to_61_and_keeps_to_it(file_log):
    learner = Learner(seed=3)
    learner.send("target", "61")
    learner.until(Stage.THROW).send("target", "121")  # Too late.
    assert learner.until(Stage.OVER).coached == Learner(seed=3).coached
    assert ", by 61 to " in learner.text
    assert "121" not in learner.text
    learner.send("new")
    assert learner.coached.view.target == 61

"""The analyser, the coin race and the heat map."""

import json
from fractions import Fraction
from itertools import product

import pytest

import cribedu as cb
from cribedu import game, plots, widgets
from cribedu.kit.cli import main
from cribedu.kit.panels.tools import TableToolsPanel
from cribedu.kit.questions.exercise_kinds import Square, mover_wins
from tests.support.widget_driver import send, text

ENDGAME = {
    "cards": "AH QD", "starter": "KS", "thrown": "8C 5S", "laid": "2S 3C", "faced": "6S 2D 4D",
    "mine": "114", "theirs": "111",
}  # fmt: skip


def analysed(**changes):
    send(analyser := widgets.Analyser(), "analyse", **ENDGAME | changes)
    return analyser


def test_a_position_gives_each_choice_with_its_reason_and_says_what_is_estimated():
    analyser = analysed()
    assert [str(choice.cards) for choice in analyser.choices] == ["Q♦", "A♥"]
    for words in ("passes up a run of four", "one of 42", "only its likelihood is estimated"):
        assert words in text(analyser)
    given = {"scores": (114, 111), "starter": "KS", "thrown": "8C 5S"}
    assert (
        widgets.Analyser("AH QD", laid=("2S 3C", "6S 2D 4D"), **given).choices == analyser.choices
    )


def test_what_was_left_out_is_said():
    analyser = analysed(cards="a 2", starter="k", thrown="", laid="Q A", faced="K 9", mine=" 9 ")
    for words in ("Suits were left out", "has said go", "four random cards"):
        assert words in text(analyser)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"mine": "121"}, "121 ends the game"),
        ({"theirs": ""}, "Their score is a whole number such as 0 or 115, but it is empty"),
        (
            {"mine": "0", "laid": "9S 3C", "thrown": ""},
            "Your score is 0, but you have already made 2",
        ),
        ({"theirs": "1", "faced": "6S 7D 4D"}, "Their score is 1, but your opponent has already"),
        ({"mine": "1", "starter": "JS"}, "already made 2 from the starter and these cards"),
        ({"mine": "11o"}, "Your score is a whole number"),
        ({"starter": "AH"}, "A♥ is given twice"),
        ({"starter": ""}, "one starter, but 0"),
        ({"thrown": "8C"}, "A throw is two cards"),
        ({"faced": "6S 2D 4X"}, "They laid: "),
        ({"cards": "AH"}, "You hold 1 card and have laid 2"),
        ({"cards": "AH QD 7C 7D 7H"}, "For a throw, give six"),
        ({"faced": "6S 2D"}, "your opponent's turn on a count of 13"),
        ({"faced": "6S 2D 4D 3H"}, "your turn on a count of 17, and A♥ fitted"),
        ({"faced": "6S 2D 4D 3H 7C"}, "four cards to lay, not 5"),
        ({"cards": "2 2", "laid": "2 3", "faced": "2 2 4"}, "a fifth two"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause_and_leaves_no_old_answer(changes, words):
    send(analyser := analysed(), "analyse", **ENDGAME | changes)
    assert words in text(analyser)
    assert analyser.choices is None


def test_scores_of_nothing_after_a_run_are_refused_unless_the_run_was_not_called():
    link = "#cards=2C+3C+4C&starter=KS&laid=7D&faced=8H+9S&mine=0&theirs=0"
    assert "Your score is 0, but you have already made 2" in TableToolsPanel.start(link).draw()
    assert TableToolsPanel.start(link).tools[-1].view is None
    assert TableToolsPanel.start(f"{link}&uncalled=yes").tools[-1].view.scores == (0, 0)


def test_a_bad_link_or_argument_names_its_cause():
    assert "given twice" in TableToolsPanel.start("#cards=AH+QD+2C+3C&starter=AH&seat=pone").draw()
    with pytest.raises(cb.CribbageError, match="opponent's turn to lead"):
        widgets.Analyser("AH QD 2C 3C", starter="KS")


def test_the_command_ranks_a_throw_by_the_scores(capsys):
    words = ["discard", "2H 3D 4D 7D 7S 8H", "--pone", "--scores", "113", "109"]
    main([*words, "--json"])
    best = json.loads(capsys.readouterr().out)["choices"][0]
    assert (best["toss"], best["win"] > 0.85) == (["7D", "7S"], True)
    main(words)
    assert "counted exactly" in capsys.readouterr().out
    for wrong, cause in (
        ([*words, "--players", "3"], "two players"),
        ([*words[:-1], "121"], "ends"),
    ):
        assert main(wrong)
        assert cause in capsys.readouterr().err


def by_every_run_of_tosses(needs):
    def first_wins(tosses):
        left = list(needs)
        for turn, points in enumerate(tosses):
            left[turn % 2] -= points
            if left[turn % 2] <= 0:
                return turn % 2 == 0
        raise AssertionError("Eight tosses finish any of these races.")

    return Fraction(sum(map(first_wins, product((1, 2), repeat=8))), 2**8)


def test_the_race_is_solved_from_squares_that_are_already_known():
    for needs in product(range(1, 5), repeat=2):
        assert mover_wins(Square(*needs)) == by_every_run_of_tosses(needs)
    race = widgets.RaceSolver()
    for needs in [(2, 1), (2, 2), (3, 1), (2, 3), (3, 2), (3, 3)]:
        assert f"You need {needs[0]}, and they need {needs[1]}" in text(race)
        send(race, "check", chance=str(by_every_run_of_tosses(needs)))
    assert race.solved == 6
    assert "wins 13/16" in text(race)


def test_a_slip_in_the_race_has_its_hint_and_a_stale_press_shows_nothing():
    race = widgets.RaceSolver()
    for _ in range(2):
        send(race, "show", "0")
    for typed, words in (("3/2", "halve that"), ("2/5", "the mean of the two")):
        send(race, "check", chance=typed)
        assert words in text(race)
    assert race.solved == 1


def test_the_map_and_the_figure_have_the_dealer_along_and_pone_up():
    chances = widgets.WinMap(20, 30)
    send(chances, "square", "100 5")
    assert "The dealer wins over 99.9%" in text(chances)
    send(chances, "zoom", "the-finish")
    assert (chances.dealer, chances.pone, chances.chance) == (100, 96, game.win_chance(100, 96))
    (image,) = plots.win_chances(61).images
    assert (image.origin, image.get_array()[5, 50]) == ("lower", game.win_chance(110, 65))

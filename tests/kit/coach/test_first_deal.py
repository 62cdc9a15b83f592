"""The guided deal, with no browser."""

import html
import re
from pathlib import Path

import nbformat
import pytest

import cribedu as cb
from cribedu.kit.coach.coached_game import Stage
from cribedu.kit.panels import game_scene
from cribedu.kit.panels.game import FirstDealPanel
from tests.support import oracle
from tests.support.learner import Learner

NEXT, READ = "next", "read"


def script(lead, last):
    """Each right move, after a wrong one and what is said of that."""
    return [
        (["pick:9D"], "go well together", ["pick:2D"]),
        (["throw"], "Throw the 2♦ and the K♠", ["pick:KS", "throw", "cut", READ]),
        (["lay:TC"], "This time, lay the 6♣", ["lay:6C", NEXT, READ]),
        (["lay:9D"], "you want 15", ["lay:8S"]),
        (["call:1"], "scores 2", ["call:2", NEXT]),
        (["lay:9D"], "Read the new rule first", [READ]),
        (["lay:9D"], "past 31", ["go", NEXT]),
        (["lay:9D"], "Read the new rule first", [READ]),
        (["go"], "only when no card fits", [f"lay:{lead}", NEXT, f"lay:{last}"]),
        (["call:4"], "three cards", ["call:3", NEXT]),
        (["tap:6C", "tap:8S", "claim:fifteen"], "14", ["tap:6C", "tap:9D", "claim:fifteen"]),
        (["tap:6C", "tap:9D", "claim:fifteen"], "already", ["tap:6D", "tap:9D", "claim:fifteen"]),
        (["claim:pair"], "Tap the cards first", ["tap:6C", "tap:6D", "claim:pair"]),
        (["tap:8S", "tap:9D", "claim:run"], "three", ["tap:8S", "tap:9D", "tap:TC", "claim:run"]),
        (["call:8"], "2 + 2 + 2 + 3", ["call:9", NEXT, NEXT, READ, READ]),
    ]


def next_rule_button(learner):
    return re.search('data-action="read" data-value="(.*?)"', learner.live.markup)[1]


def press(learner, move):
    action, _, value = move.partition(":")
    if move == READ:
        value = next_rule_button(learner)
    learner.send(action, game_scene.step_id(learner.coached) if move == NEXT else value)


@pytest.mark.parametrize("order", [("9D", "TC"), ("TC", "9D")])
def test_no_wrong_move_derails_it_and_it_goes_on_as_a_real_game(file_log, order):
    learner = Learner(panel=FirstDealPanel)
    for wrong, words, right in script(*order):
        before = learner.coached.scores
        for move in wrong:
            press(learner, move)
        assert words in learner.text
        assert learner.coached.scores == before
        for move in right:
            press(learner, move)
        assert Learner(panel=FirstDealPanel).coached == learner.coached
    starter = cb.Card.parse("6D")
    mine, theirs, crib = (
        oracle.total(cb.parse_cards(cards), starter, crib=cards.startswith("2D"))
        for cards in ("6C 8S 9D TC", "AH 4H 8H JH", "2D KS 7S JD")
    )
    # A fifteen, a run and the last card, against a pair and a go.
    assert learner.coached.scores == (2 + 3 + 1 + mine, 2 + 1 + theirs + crib) == (15, 14)
    press(learner, NEXT)
    assert "for your crib" in learner.text
    assert not learner.coached.options.calling
    assert max(learner.until(Stage.OVER).coached.scores) >= 121
    learner.send("new")
    assert learner.coached.stage is Stage.CUT
    learner.send("again")
    assert Learner(panel=FirstDealPanel).live.panel.guided


def test_the_deal_ends_with_one_rule_at_a_time_and_reading_logs_nothing(file_log):
    learner = Learner(panel=FirstDealPanel)
    for move in [move for *_, right in script("9D", "TC") for move in right][:-2]:
        press(learner, move)
    last_move, rules = learner.live.panel.last, ["is called nobs", "take turns", "From now on"]
    for rule in rules:
        assert [words for words in rules if words in learner.text] == [rule]
        assert ("Play on" in learner.text) == (rule == rules[-1])
        if rule != rules[-1]:
            button = next_rule_button(learner)
            learner.send(READ, button)
            learner.send(READ, button)  # A double tap skips nothing.
    resumed = Learner(panel=FirstDealPanel)
    assert resumed.live.panel.last == last_move
    assert rules[0] in resumed.text


def test_there_are_under_750_words_on_the_way():
    learner, said = Learner(panel=FirstDealPanel), {}
    for move in [*(move for *_, right in script("9D", "TC") for move in right), NEXT]:
        status = re.search('class="cb-status">(.*?)<div data-key=', learner.live.markup)[1]
        said |= dict.fromkeys(re.sub("</?span.*?>", "", status).split("</div>"))
        press(learner, move)
    notebook = nbformat.read(
        Path(__file__).parents[3] / "notebooks" / "first_deal.ipynb", as_version=4
    )
    above = [cell.source for cell in notebook.cells[:2]]
    words = html.unescape(re.sub("<[^>]*>?", " ", " ".join([*said, *above]))).split()
    assert 400 < len(words) < 750

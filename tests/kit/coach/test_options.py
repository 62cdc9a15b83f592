"""The game's pace, calling in the play, and a computer that miscounts."""

import json
import re
from collections import Counter
from random import Random

import pytest

import cribedu as cb
from cribedu.kit.coach import coached_game, review
from cribedu.kit.coach.coached_game import Stage
from cribedu.kit.panels import game_scene
from cribedu.kit.panels.drill import DrillPanel
from cribedu.kit.questions.hands import shortfall
from cribedu.kit.questions.task_codes import pegging
from tests.support import oracle
from tests.support.learner import Learner


def with_options(*names, seed=3):
    learner = Learner(seed=seed)
    for name in names:
        learner.send(name)
    return learner


def moves_by_itself(learner):
    return "data-auto" in learner.live.markup


@pytest.mark.parametrize("stepping", [False, True])
def test_the_computer_needs_no_press_unless_it_is_asked_to_wait(stepping):
    learner = with_options(*["stepping"] * stepping)
    while (stage := learner.coached.stage) is not Stage.OVER:
        theirs = stage in (Stage.REPLY, Stage.SHOW)
        assert moves_by_itself(learner) == (theirs and not stepping)
        assert ("Press Next" in learner.text) == (theirs and stepping)
        learner.step()


def test_the_game_waits_while_a_mistake_is_on_the_screen():
    learner = Learner(seed=3)
    learner.until(Stage.COUNT, lambda: learner.coached.deal.phase == "hand" and learner.true_count)
    learner.send("total", total="0")
    assert learner.coached.stage is Stage.SHOW
    assert not moves_by_itself(learner)


@pytest.mark.parametrize("seed", range(4))
def test_right_calls_and_checks_change_no_score_and_survive_a_restart(file_log, seed):
    plain = Learner(seed=seed).until(Stage.OVER).coached
    file_log.start_again()
    learner = with_options("calling", "muggins", seed=seed)
    while learner.coached.stage is not Stage.OVER:
        if learner.coached.stage is Stage.CALL:
            before, called = learner.coached.scores[0], learner.true_call
            assert called in game_scene.CALLS
            assert not re.search(r"making \d|count is \d|ended at", learner.text)
            learner.step()
            assert learner.coached.scores[0] - before in (called, called + 1)
        else:
            learner.step()
    assert learner.coached.ledgers == plain.ledgers
    assert Learner(seed=seed).coached == learner.coached


@pytest.mark.parametrize("muggins", [False, True])
def test_a_high_call_is_refused_and_a_low_one_loses_its_points(file_log, muggins):
    learner = with_options("calling", *["muggins"] * muggins, seed=1)
    learner.until(Stage.CALL, lambda: sum(c.value for c in learner.coached.deal.last_count) == 15)
    (mine, theirs), right = learner.coached.scores, learner.true_call
    learner.send("call", "14")
    assert "Not 14. That is too many. A count of 15 pegs only 2." in learner.text
    learner.send("hint")
    assert "work back from the last card" in learner.text
    assert learner.coached.scores == (mine, theirs)
    learner.send("call", str(right - 2))
    assert "missed a count of 15 or 31" in learner.text
    assert learner.coached.scores == (mine + right - 2, theirs + 2 * muggins)
    assert not moves_by_itself(learner)
    assert DrillPanel.start("pegging").state.retest
    assert review.game_review(learner.until(Stage.OVER).coached)[2:4] == (2, 2 * muggins)


@pytest.mark.parametrize(
    ("cards", "call", "reasons"),
    [
        ("KH QS", "2", "20, which is not 15 or 31. The Q♠ does not pair the K♥"),
        ("4H 4S", "12", "Just two cards in a row are of one rank"),
        ("9C 2H 4S 3D", "8", "The longest run that the 3♦ completes has three cards"),
    ],
)
def test_a_call_that_is_too_high_is_told_where_the_points_stop(cards, call, reasons):
    assert reasons in pegging(cb.parse_cards(cards), False).mark(call).message


@pytest.mark.parametrize("seed", range(6))
def test_muggins_in_the_play_changes_nobodys_turn(seed):
    def laid(learner):
        return [(e.player, e.cards) for e in learner.coached.deal.entries if e.play]

    silent = with_options("calling", "muggins", seed=seed)
    while silent.coached.stage is not Stage.SHOW:
        silent.send("call", "0") if silent.coached.stage is Stage.CALL else silent.step()
    full = Learner(seed=seed).until(Stage.SHOW)
    assert laid(silent) == laid(full)
    assert sum(silent.coached.scores) == sum(full.coached.scores)


def test_about_a_third_of_counts_are_wrong_and_each_by_a_known_mistake():
    rng, said = Random(1), Counter()
    for _ in range(600):
        *hand, starter = rng.sample(cb.DECK, 5)
        total, mistake = vars(coached_game.announcement(cb.explain(hand, starter), rng)).values()
        assert (total != oracle.total(hand, starter, False)) == bool(mistake)
        assert not mistake or mistake in cb.diagnose(hand, starter, total).mistakes
        said[mistake] += 1
    assert 150 < 600 - said[None] < 230
    assert len(said) > 12


def at_a_miscount(too_high, *options):
    for seed in range(20):
        learner = with_options("miscounts", *options, seed=seed)
        while (coached := learner.coached).stage is not Stage.OVER and max(coached.scores) < 90:
            error = coached.checking and coached.checking.announced.total - learner.true_count
            if error and (error > 0) == too_high:
                return learner, coached.checking.announced.total, learner.true_count
            learner.step()
    raise AssertionError("The computer never miscounted")


@pytest.mark.parametrize("too_high", [False, True])
@pytest.mark.parametrize("caught", [False, True])
def test_a_miscount_stands_unless_it_is_caught(file_log, too_high, caught):
    learner, said, true = at_a_miscount(too_high, "muggins")
    mine, theirs = learner.coached.scores
    assert "cb-step" not in learner.live.markup  # The working would give it away.
    learner.send("challenge", really="")
    assert "first type" in learner.text
    learner.send("challenge", really="30")
    assert "Not 30" in learner.text
    assert Learner(seed=learner.coached.state.seed).coached == learner.coached
    learner.send("challenge", really=str(true)) if caught else learner.send("agree")
    gains = (max(true - said, 0), min(said, true)) if caught else (0, said)
    assert learner.coached.scores == (mine + gains[0], theirs + gains[1])
    assert ("Caught!" in learner.text) == caught
    assert f"scores {true}" in learner.text
    found = review.game_review(learner.coached)
    assert (found.counting, found.muggins) == (0, 0)
    assert found.their_counting == gains[1] - true - gains[0]


@pytest.mark.parametrize(
    ("show", "missed", "words"),
    [
        ("4C 5D 6H 9S | KC", 5, "short by a fifteen and a run."),
        ("2H 4H 6H JH | 9H", 1, "short by nobs."),
        ("4C 5D 5H 6S | KH", 4, "short by a fifteen and a pair; or by two fifteens."),
        ("4C 5D 6H 9S | KC", 1, "among these: three fifteens and a run."),
    ],
)
def test_what_a_low_count_left_out(show, missed, words):
    assert shortfall(cb.explain(show).combinations, missed).endswith(words)


def test_every_low_total_is_told_what_it_may_have_missed():
    learner = Learner(seed=3)
    learner.until(Stage.COUNT, lambda: learner.true_count >= 8)
    panel = learner.live.panel
    for total in range(learner.true_count):
        learner.live.show(panel)
        learner.send("total", total=str(total))
        assert re.search("Perhaps you|You are short by|are among these", learner.text)


@pytest.mark.parametrize("option", game_scene.TOGGLES)
def test_an_option_changed_in_a_count_keeps_what_was_claimed(file_log, option):
    learner = Learner(seed=3)
    learner.until(Stage.COUNT, lambda: learner.coached.counting.count.fifteens >= 4)
    first = learner.coached.counting.count.combinations[0]
    for card in first.cards:
        learner.send("tap", card.code)
    learner.send("claim", "fifteen")
    for action, value in ((option, ""), ("style", "total"), (option, ""), ("style", "tap")):
        learner.send(action, value)
    assert Learner(seed=3).coached.counting.claimed == learner.coached.counting.claimed == (first,)


def test_a_released_log_in_which_a_count_was_handed_over_and_back_opens_whole(file_log):
    learner = Learner(seed=3).until(Stage.COUNT)
    last, name = learner.live.panel.last, learner.live.panel.name
    made = [("option", {"counter": "computer"}), ("option", {"counter": "you"}), ("show", {})]
    made.append(("total", {"total": str(learner.true_count)}))
    with file_log.path.open("a") as file:
        for n, (move, answer) in enumerate(made):
            entry = {"id": str(n), "at": f"2999-01-01T00:00:0{n}.000+00:00", "kind": "game"}
            entry |= {"name": name, "after": str(n - 1) if n else last}
            file.write(json.dumps(entry | {"move": move, "answer": answer}) + "\n")
    again = Learner(seed=3)
    assert "could not be read" not in again.text
    assert again.coached.scores[0] == learner.coached.scores[0] + learner.true_count

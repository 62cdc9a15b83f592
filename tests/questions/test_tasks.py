"""Questions beyond the show. Their codes are in teachers' files, so each must keep its meaning."""

import re
from fractions import Fraction
from itertools import combinations, permutations, product
from statistics import mean

import pytest

import cribedu as cb
from cribedu import lessons, widgets
from cribedu.questions.mistakes import Slip
from cribedu.questions.tasks import TASK_TOPICS, read_task
from tests.support import oracle
from tests.support.widget_driver import send, text

SEEN = cb.parse_cards("JC JD 5H KS 5S 2C")
UNSEEN = [card for card in cb.DECK if card not in SEEN]
DRAWS_OF_TWO = list(permutations("HHHHxxxxxx", 2))


def chance(outcomes):
    return mean(map(Fraction, outcomes))


BY_BRUTE_FORCE = {
    "choose 7 3": len(list(combinations(range(7), 3))),
    "cases 7": sum(cut not in hand for hand in combinations(range(7), 4) for cut in range(7)),
    "runs 2 1 3 4": len(list(product("ab", "a", "abc", "abcd"))),
    "pairs 4 1 3": sum(a == b for a, b in combinations("JJJJQKKK", 2)),
    "ten JC JD 5H KS 5S 2C": chance(card.rank >= 10 for card in UNSEEN),
    "match JC JD 5H KS 5S 2C": chance(card.rank in (2, 5, 11, 13) for card in UNSEEN),
    "nobs JC JD 5H KS 5S 2C": chance(oracle.parts(SEEN[:4], card)["nobs"] for card in UNSEEN),
    "both 10 4": chance(two == ("H", "H") for two in DRAWS_OF_TWO),
    "either 10 4": chance("H" in two for two in DRAWS_OF_TWO),
    "mean 2 6 12 10 3": chance([2] * 33 + [6] * 10 + [12] * 3),
    "pair-points 3 4": chance(
        sum(2 * (a == b) for a, b in combinations(hand, 2)) for hand in combinations("1234" * 4, 3)
    ),
    "lay 4C 6H 5S": 5,
    "last KC 9D 6H 6S": 4,
    "last KC 9D 6H": 1,
}


@pytest.mark.parametrize(("code", "right"), BY_BRUTE_FORCE.items())
def test_the_answer(code, right):
    assert read_task(code).right == right


@pytest.mark.parametrize(
    ("code", "typed", "slip"),
    [
        ("choose 7 3", "7 * 6 * 5", "counted-orders"),
        ("cases 7", "21", "starter-not-apart"),
        ("runs 2 1 3 4", "10", "added-the-choices"),
        ("pairs 4 1 3", "3", "used-each-card-once"),
        ("ten JC JD 5H KS 5S 2C", "25%", "whole-deck"),
        ("ten JC JD 5H KS 5S 2C", "0,348", "counted-seen-cards"),
        ("both 10 4", "0.16", "used-a-card-twice"),
        ("either 10 4", "1/3", "gave-the-opposite"),
        ("either 10 4", "0.8", "added-the-chances"),
        ("mean 2 6 12 10 3", "6.67", "unweighted-mean"),
        ("mean 2 6 12 10 3", "2", "likeliest-for-mean"),
        ("pair-points 3 4", "0.6", "forgot-the-points"),
        ("lay 4C 6H 5S", "2", "missed-jumbled-run"),
        ("lay 4C 6H 5S", "3", "missed-the-count"),
        ("lay 6C 5H 6S", "2", "paired-across-a-card"),
        ("lay 2C 2H 2S", "2", "only-one-pair-pegged"),
        ("last KC 9D 6H", "0", "missed-the-go"),
        ("last KC 9D 6H 6S", "5", "go-as-well-as-31"),
    ],
)
def test_a_slip_is_recognised(code, typed, slip):
    task = read_task(code)
    assert task.mark(typed).mistakes == (slip,)
    assert task.mark(task.right).mistakes == ()


@pytest.mark.parametrize(
    "code", ["", "choose 7", "choose 999999 3", "fly 1", "lay KC QC JC 2C", "ten"]
)
def test_a_code_that_was_edited_is_refused(code):
    with pytest.raises(cb.CribbageError):
        read_task(code)


@pytest.mark.parametrize("topic", sorted(TASK_TOPICS))
def test_a_topic_can_be_practised_and_mastered(topic):
    drill = widgets.Drill(topic, seed=1)
    assert drill.hand is None
    assert "Tap the cards" not in text(drill)
    send(drill, "total", total="9999")
    send(drill, "hint")
    assert "Not 9999" in text(drill)
    for _ in range(4):
        send(drill, "total", total=str(drill._live.panel.state.attempt.question.right))
        send(drill, "next")
    assert drill.mastered == (topic,)


def test_every_remedy_is_a_real_section():
    for lesson, section, _ in (mistake.remedy for mistake in (*cb.Mistake, *Slip)):
        saved = lessons.lesson_files()[lesson].read_text(encoding="utf-8")
        assert re.search(rf'## {re.escape(section)}(\\n)?"', saved), section

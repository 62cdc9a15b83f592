"""Questions beyond the show. Their codes are in teachers' files, so each must keep its meaning."""

import re
from fractions import Fraction
from itertools import combinations, permutations, product
from statistics import mean

import pytest

import cribedu as cb
from cribedu import classroom, widgets
from cribedu.kit import lessons
from cribedu.kit.panels import Live
from cribedu.kit.panels.paper import PaperPanel
from cribedu.kit.questions.mistakes import Slip
from cribedu.kit.questions.task_codes import TASK_TOPICS, read_task
from tests.support import oracle
from tests.support.class_files import LONG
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
    for remedy in (mistake.remedy for mistake in (*cb.Mistake, *Slip)):
        lesson, section, _ = remedy
        (file,) = (f for f in lessons.lesson_files() if re.match(f"0?{lesson}_", f.name))
        saved = file.read_text(encoding="utf-8")
        assert re.search(rf'## {re.escape(section)}(\\n)?"', saved), section
        assert f'"# {str(remedy).partition(", “")[0]}\\n"' in saved


@pytest.mark.parametrize(
    ("typed", "said"),
    [  # The answer is 1 - 4/9 × 3/8, which is 5/6.
        ("0.278", "Not yet. Try a hint."),
        ("0.83", "needs more digits"),
        ("83.3", "looks like a percentage"),
        ("5/9 + 5/9", "counts a draw of two hearts twice"),
        ("0.17", "Take that from 1"),
    ],
)
def test_what_is_said_of_at_least_one(typed, said):
    feedback = str(read_task("either 9 5").mark(typed))
    assert said in feedback
    assert "multiply" not in feedback
    assert ("digits" in feedback) == (typed == "0.83")


def test_a_last_digit_that_was_cut_off():
    assert "Round it instead" in read_task("either 10 4").mark("0.666").message


# Every pairing of a slip with a question of mathematics. Each has some words of its advice, and
# what doing as they say makes of the wrong answer.
ADVICE = {
    ("choose 7 3", "counted-orders"): ("Divide by the number of orders", lambda n: n / 6),
    ("choose 7 3", "used-a-card-twice"): ("from. Then divide", lambda _: 7 * 6 * 5 / 6),
    ("cases 7", "starter-not-apart"): ("Any of the five", lambda n: n * 5),
    ("cases 7", "used-a-card-twice"): ("cannot be one of the four", lambda n: n / 7 * 3),
    ("cases 7", "added-the-choices"): ("multiply", lambda _: 35 * 3),
    ("cases 7", "counted-orders"): ("orders of the four cards", lambda n: n / 24),
    ("runs 2 1 3 4", "added-the-choices"): ("multiply", lambda _: 2 * 1 * 3 * 4),
    ("pairs 4 1 3", "counted-orders"): ("each pair once", lambda n: n / 2),
    ("pairs 4 1 3", "used-each-card-once"): ("may be in many pairs", lambda _: 6 + 3),
    ("both 10 4", "used-a-card-twice"): ("one card fewer", lambda _: 4 / 10 * 3 / 9),
    ("both 10 4", "added-the-chances"): ("multiply", lambda _: 4 / 10 * 3 / 9),
    ("either 10 4", "gave-the-opposite"): ("Take that from 1", lambda n: 1 - n),
    ("either 10 4", "added-the-chances"): ("neither card is", lambda _: 1 - 6 / 10 * 5 / 9),
    ("either 10 4", "used-a-card-twice"): ("one card fewer", lambda _: 1 - 6 / 10 * 5 / 9),
    ("mean 2 6 12 10 3", "unweighted-mean"): ("Weight each", lambda _: (66 + 60 + 36) / 46),
    ("mean 2 6 12 10 3", "likeliest-for-mean"): ("mean of all", lambda _: (66 + 60 + 36) / 46),
    ("mean 2 6 12 10 3", "whole-deck"): ("possible starters", lambda n: n * 52 / 46),
    ("pair-points 3 4", "forgot-the-points"): ("Each pair scores 2", lambda n: n * 2),
    ("pair-points 3 4", "counted-orders"): ("in either order", lambda n: n / 2),
    ("pair-points 3 4", "used-a-card-twice"): ("one card fewer", lambda _: 3 * 3 / 15 * 2),
}
for kind, seen_and_wanted in (("ten", 3), ("match", 6), ("nobs", 3)):
    code = f"{kind} JC JD 5H KS 5S 2C"
    ADVICE[code, "whole-deck"] = ("not seen", lambda n: n * 52 / 46)
    ADVICE[code, "counted-seen-cards"] = ("cannot be the", lambda n, k=seen_and_wanted: n - k / 46)


@pytest.mark.parametrize("code", sorted({code for code, _ in ADVICE}))
def test_doing_as_the_advice_says_gives_the_answer(code):
    wrong_answers = list(read_task(code).wrong_answers())
    assert {wrong.mistake for wrong in wrong_answers} == {slip for c, slip in ADVICE if c == code}
    for wrong in wrong_answers:
        words, followed = ADVICE[code, wrong.mistake]
        assert words in wrong.advice
        assert followed(wrong.number) == pytest.approx(BY_BRUTE_FORCE[code])


def test_a_paper_queries_a_percentage_whether_or_not_it_is_right():
    paper = Live(PaperPanel.start("#seed=1&hands=2&topic=probability,counting"))
    paper.receive({"action": "begin", "value": "", "fields": {"name": "Student 1"}})
    for typed, queries in (("99", 1), ("3", 1), ("99%", 0), ("0.99", 0)):
        for box in ("q1", "q2"):
            paper.receive({"action": "save", "value": box, "fields": {box: typed}})
        assert paper.markup.count("looks like a percentage") == queries


def test_the_report_says_which_wrong_answers_are_nearly_right(save):
    rows = [[f"Student {typed}", 1, "either 9 5", "", "probability", typed] for typed in (83.3, 7)]
    report = classroom.mark(save([LONG[0], *rows]))
    (note,) = report.notes
    assert note.startswith("'Student 83.3', question 1: That looks like a percentage")
    assert [student.correct for student in report.students] == [0, 0]

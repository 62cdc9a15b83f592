import linecache
import re
from collections import Counter

import pytest

import cribedu as cb
from cribedu.display import progress_bar
from cribedu.kit.questions.scorer import all_cases
from tests.support import oracle


def test_a_right_scorer_passes_even_if_it_prints_and_spoils_its_arguments(capsys):
    def scorer(hand, starter, crib):
        print(hand)
        points = oracle.total(hand, starter, crib)
        hand.clear()
        return float(points)

    report = cb.check_scorer(scorer)
    assert report.passed
    assert report.counterexample is None
    assert capsys.readouterr().out == ""


def test_the_cases_cover_every_pattern_in_both_modes_and_in_any_order():
    patterns = {
        (tuple(sorted(card.rank for card in (*hand, cut))), crib) for hand, cut, crib in all_cases()
    }
    assert Counter(crib for _, crib in patterns) == {False: 6175, True: 6175}
    orders = {tuple(sorted(range(4), key=hand.__getitem__)) for hand, _, _ in all_cases()}
    assert len(orders) == 24


@pytest.mark.parametrize(
    ("scorer", "mistake"),
    [
        (lambda h, s, crib: cb.score(h, s), "four-card-crib-flush"),
        (lambda h, s, crib: cb.score(h, s, crib=crib) + 2 * (s.rank == 11), "heels-in-the-show"),
        (lambda h, s, crib: cb.score(h, s, crib=crib) + (h[0].rank > h[1].rank), None),
        (lambda h, s, crib: min(cb.score(h, s, crib=crib), 29 if crib else 28), "missed-nobs"),
    ],
)
def test_a_wrong_scorer_gets_a_real_counterexample(scorer, mistake):
    report = cb.check_scorer(scorer)
    bad = report.counterexample
    right = oracle.total(bad.hand, bad.starter, bad.crib)
    assert not report.passed
    assert report.mistake == mistake
    assert bad.expected == right
    assert scorer(bad.hand, bad.starter, bad.crib) != right


@pytest.mark.parametrize(
    ("scorer", "words"),
    [
        (lambda hand, starter, crib: 1 / 0, "raised ZeroDivisionError"),
        (lambda hand, starter, crib: None, "return line"),
        (lambda hand, starter, crib: "<b>0", "not a number"),
        (lambda hand, starter, crib: float("nan"), "returned nan"),
        (lambda hand: 0, "TypeError"),
    ],
)
def test_exceptions_and_non_numbers_are_feedback(scorer, words):
    report = cb.check_scorer(scorer)
    assert words in str(report)
    assert report.failures == report.cases
    assert "<b>0" not in report._repr_html_()


@pytest.mark.usefixtures("bars_on_show")
def test_a_slow_scorer_shows_progress_and_a_quick_one_does_not(monkeypatch, capsys):
    def shown_after(seconds):
        monkeypatch.setattr(progress_bar, "QUIET_SECONDS", seconds)
        cb.check_scorer(lambda hand, starter, crib: cb.score(hand, starter, crib=crib))
        return capsys.readouterr().err

    assert re.search(r"checking: +\d+%\|.*\| \d+/35860", shown_after(0))
    assert shown_after(3600) == ""


def in_a_notebook(*cells):
    names = {"__name__": "__main__"}
    for number, cell in enumerate(cells):
        linecache.cache[f"<cell {number}>"] = (0, None, cell.splitlines(True), "")
        exec(compile(cell, f"<cell {number}>", "exec"), names)
    return names


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return len(combinations(hand, 2))", "Run this first: from itertools import combinations"),
        ("return is_run(hand) if crib else 0", "first run the code that makes it"),
    ],
)
def test_a_missing_name_is_blamed_on_no_hand(line, advice):
    names = in_a_notebook(f"def pairs(hand, starter, crib):\n    {line}")
    report = cb.check_scorer(names["pairs"], part="pairs")
    assert not report.passed
    for shown in (str(report), report._repr_html_()):
        assert "NameError" in shown
        assert f"at line 2 ({line})" in shown
        assert advice in shown
        assert not re.search("Wrong on|[♣♦♥♠]", shown)


def test_a_cache_from_before_a_change_does_not_decide_the_verdict():
    names = in_a_notebook(
        """from functools import cache
@cache
def remembered(cards):
    return rule(cards)
def fast(hand, starter, crib):
    return remembered((*hand, starter))"""
    )
    for bug, passes in ((0, True), (1, False), (0, True)):
        names["rule"] = lambda cards, bug=bug: oracle.parts(cards[:4], cards[4])["nobs"] + bug
        assert cb.check_scorer(names["fast"], part="nobs").passed == passes


@pytest.mark.parametrize("ending", [lambda: 0, lambda: 1 / 0, lambda: None])
def test_what_was_printed_for_the_failing_hand_is_shown(ending, capsys):
    def scorer(hand, starter, crib):
        print("<seen>", *hand, starter, crib)
        return ending()

    report = cb.check_scorer(scorer, part="nobs")
    example = report.counterexample
    for shown, mark in ((str(report), "<seen>"), (report._repr_html_(), "&lt;seen&gt;")):
        assert f"{mark} {example.hand} {example.starter} {example.crib}" in shown
        assert shown.count(mark) == 1
    assert capsys.readouterr().out == ""


def test_a_flood_of_prints_is_cut_short():
    report = cb.check_scorer(lambda hand, starter, crib: print("x" * 5000), part="nobs")
    assert f"printed:\n{'x' * 2000}…\n" in str(report)

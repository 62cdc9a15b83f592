import re
from collections import Counter

import pytest

import cribedu as cb
from cribedu import progress_bar
from cribedu.questions.scorer._cases import all_cases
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


def test_a_slow_scorer_shows_progress_and_a_quick_one_does_not(monkeypatch, capsys):
    def shown_after(seconds):
        monkeypatch.setattr(progress_bar, "QUIET_SECONDS", seconds)
        cb.check_scorer(lambda hand, starter, crib: cb.score(hand, starter, crib=crib))
        return capsys.readouterr().err

    assert re.search(r"checking: +\d+%\|.*\| \d+/35860", shown_after(0))
    assert shown_after(3600) == ""

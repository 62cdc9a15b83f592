import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribedu as cb
from tests.support import oracle
from tests.support.miscounts import mistaken_totals


@given(oracle.shows, st.booleans())
@settings(max_examples=400)
def test_a_mistake_is_named_exactly_when_it_gives_the_answer(show, crib):
    right, totals = oracle.total(*show, crib), mistaken_totals(*show, crib)
    assert set(totals) == set(cb.Mistake)
    for answer in {*totals.values(), right, right + 1, right + 7}:
        feedback = cb.diagnose(*show, answer, crib=crib)
        assert feedback.correct == (answer == right)
        assert set(feedback.mistakes) == {m for m in totals if totals[m] == answer != right}
        assert all(clue.groups for clue in feedback.clues)


@pytest.mark.parametrize(
    ("mistake", "show", "crib", "wrong"),
    [
        ("ignored-starter", "2C 4D 6H 8S | 7C", False, 0),
        ("two-card-fifteens-only", "2C 3D KH 8S | 9C", False, 0),
        ("missed-long-fifteens", "AC 2D 4H 8S | KC", False, 2),
        ("multiple-run-counted-once", "AC 2D 2H 3S | 9C", False, 9),
        ("double-run-pair-twice", "AC 2D 2H 3S | 9C", False, 14),
        ("counted-shorter-runs", "9C TD JH QS | 2C", False, 10),
        ("three-of-a-kind-as-three", "8C 8D 8H 2S | 4C", False, 3),
        ("ten-cards-paired", "TC KD 2H 6S | 8C", False, 2),
        ("court-cards-above-ten", "TC KD 2H 6S | 8C", False, 2),
        ("ace-high-run", "QC KD AH 7S | 9C", False, 3),
        ("four-card-crib-flush", "AH 2H 6H 9H | KC", True, 6),
        ("flush-with-starter", "2H 4H 6H 8C | KH", False, 4),
        ("missed-flush", "AH 2H 6H 9H | KC", False, 2),
        ("missed-nobs", "JC 2D 6H 8S | KC", False, 0),
        ("any-jack-as-nobs", "JC 2D 6H 8S | KD", False, 1),
        ("starter-jack-as-nobs", "2C 4D 6H 8S | JC", False, 1),
        ("heels-in-the-show", "2C 4D 6H 8S | JC", False, 2),
        ("nineteen-for-zero", "AC 2D 9H KS | QC", False, 19),
    ],
)
def test_an_example_of_each(mistake, show, crib, wrong):
    assert mistake in cb.diagnose(show, None, wrong, crib=crib).mistakes


def test_it_points_at_the_cards_and_only_suggests():
    words = str(cb.diagnose("AC 2D 4H 8S", "KC", 2))
    assert "Perhaps you missed a fifteen of four or five cards" in words
    assert "Look at A♣ 2♦ 4♥ 8♠." in words


def test_where_nothing_fits_it_offers_the_subtotals():
    feedback = cb.diagnose("5C 5D 5H JS", "5S", 3)
    assert feedback.mistakes == ()
    assert "fifteens 16, pairs 12, runs 0, flush 0, nobs 1" in str(feedback)


@pytest.mark.parametrize(
    "answer", [12, 12.0, "12.0", "12,0", " 12 Points", "12pts.", "1.2E+01", "Twelve"]
)
def test_answers_as_people_write_them(answer):
    assert cb.diagnose("AC 2D 2H 3S", "9C", answer).correct


@pytest.mark.parametrize("answer", [-1, 1.5, float("nan"), True, None, "", "12 or 14", "12,000"])
def test_answers_that_are_not_points(answer):
    with pytest.raises(cb.CribbageError, match="not a number of points"):
        cb.diagnose("AC 2D 2H 3S", "9C", answer)

"""Each marker accepts the right answers and no others. The right ones are worked out here."""

import re
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
from hypothesis import example, given

import cribedu as cb
from cribedu.kit.questions.exercise_kinds import OneNumber
from cribedu.kit.questions.exercises import EXERCISES
from tests.support import oracle

WHOLE_NUMBERS = {
    "read-the-total": 16,
    "swap-the-jack": 28,
    "fifteens": 8,
    "pairs": 8,
    "runs": 12,
    "whole-hand": 12,
    "as-a-hand": 8,
    "as-a-crib": 4,
    "two-jacks": 2,
    "four-fives-and-a-nine": 20,
    "small-deck": comb(20, 5) * 5,
    "rarest-score": 23,
    "lost-in-the-crib": 4 * comb(13, 4) * 39,
    "patterns-of-four": comb(16, 4),
    "four-of-a-kind-24s": 80,
    "deals-needed": 24_025,
    "peg-a-run": 7,
    "peg-a-broken-run": 0,
    "peg-thirty-one": 4,
}
HANDS = {
    "make-twelve": lambda hand, cut: oracle.total(hand, cut) == 12,
    "make-23": lambda hand, cut: oracle.total(hand, cut) == 23,
    "another-29": lambda hand, cut: oracle.total(hand, cut) == 29 and cut.code == "5H",
    "five-card-fifteen": lambda hand, cut: sum(min(c.rank, 10) for c in (*hand, cut)) == 15,
    "catch-the-scorer": lambda hand, cut: cut.name.startswith("jack"),
}


def accepted(name, answers):
    return [answer for answer in answers if cb.check(name, answer).correct]


def show(text):
    cards = cb.parse_cards(text)
    return cards[:4], cards[4]


@pytest.mark.parametrize(("name", "right"), WHOLE_NUMBERS.items())
def test_a_whole_number_must_be_exact(name, right):
    assert accepted(name, [right - 2, right - 1, right, right + 0.001, right + 1]) == [right]


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("chance-of-the-cut", Fraction(1, 46)),
        ("twelve-or-more", Fraction(sum(oracle.HAND_COUNTS[12:]), 12_994_800)),
        ("pairs-in-six", Fraction(30, 17)),
        ("at-least-one-five", 1 - Fraction(48 * 47 * 46 * 45 * 44, 52 * 51 * 50 * 49 * 48)),
        ("two-card-fifteens", Fraction(320, 221)),
        ("improve-the-run", Fraction(17, 46)),
        ("given-a-ten-card", Fraction(52, 5)),
        ("best-of-three-dice", Fraction(91, 216)),
        ("worse-of-two-dice", Fraction(91, 36)),
        ("same-starter", Fraction(4, 46)),
        ("flush-in-the-crib", Fraction(5 * 4 * comb(13, 5), comb(52, 5))),
    ],
)
def test_any_other_number_needs_three_figures(name, right):
    good = [right, float(f"{float(right):.3g}")]
    assert accepted(name, [*good, right * 0.99, right * 1.01, f"{float(right):.1g}"]) == good


@given(oracle.shows)
@example(show("KC KD KH KS 2C"))
@example(show("4C 5D 5H 5S 6C"))
@example(show("5C 5D 5S JH 5H"))
@example(show("5C 5D 5H JS 5S"))
@example(show("AC 2D 3H 4S 5C"))
@example(show("AC 2D 3H 9S KC"))
def test_an_exercise_that_asks_for_any_hand(cards):
    for name, fits in HANDS.items():
        assert cb.check(name, cards).correct == fits(*cards), name


def test_exercises_that_ask_for_one_card_or_rank():
    spades = [card for card in cb.DECK if card.suit == "S" and card.rank not in (2, 4, 8, 11)]
    assert accepted("flush-and-nobs", cb.DECK) == spades
    assert accepted("best-with-four-sevens", "A2345689TJQK") == ["A"]
    assert accepted("worst-starter", "TJQK") == ["K"]
    assert accepted("best-card-to-lay", "A23456789TJQK") == ["4"]


@pytest.mark.parametrize(("seat", "best"), [("dealer", "5H 5S"), ("pone", "9C QD")])
def test_only_the_best_throw_is_right(seat, best):
    throws = map(" ".join, combinations(["5H", "5S", "7C", "8D", "9C", "QD"], 2))
    assert accepted(f"throw-as-{seat}", throws) == [best]


def test_a_diagnosis_in_an_exercise_does_not_point_to_the_cards():
    feedback = cb.check("as-a-crib", 8)
    assert feedback.mistakes == ("four-card-crib-flush",)
    assert "♦" not in str(feedback)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("small-deck", "comb(20, 4) * 16"),
        ("small-deck", "answer = C(20,5) x 5"),
        ("small-deck", "20! / (15! × 4!)"),
        ("pairs", "2^3"),
        ("pairs", "sqrt(0.64) * 10"),
        ("spread-of-a-match", "3.7 × √25"),
        ("spread-of-a-match", "3.7 * 25**0.5"),
        ("whole-hand", "4 + 2 + 6"),
        ("pairs-in-six", "comb(6, 2) * Fraction(3, 51) * 2"),
        ("chance-of-the-cut", "1 ÷ (52 − 6)"),
        ("twelve-or-more", f"({sum(oracle.HAND_COUNTS[12:]):,}) / 12,994,800"),
        ("make-twelve", '"KC KD KH KS | 2C"'),
    ],
)
def test_a_typed_calculation(name, typed):
    assert cb.check(name, typed).correct


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("9**9**9", "too big"),
        ("((9**99)**99)**99", "too big"),
        ("factorial(10**9)", "too big"),
        ("1e999 * 2", "Cannot work out"),
        ("1+" * 200 + "1", "too long"),
        ("8 / (2 - 2)", "divides by zero"),
        ("64 ** 0.3", "not 0.3"),
        ("sqrt(-64)", "Cannot work out"),
        ("comb(-1, 2)", "not -1"),
        ("__import__('os').getpid()", "Cannot work out"),
        ("len('12345678')", "Cannot work out"),
        ("(8).real", "Cannot work out"),
        ("4 *", "Cannot work out"),
    ],
)
def test_what_is_typed_is_never_run(typed, words):
    assert words in cb.check("pairs", typed).message


@pytest.mark.parametrize(
    ("name", "answer"),
    [("games-to-show", 1 / (0.52 - 0.5) ** 2), ("deals-needed", 3.1**2 / 0.02**2)],
)
def test_a_floats_last_digit_does_not_make_an_answer_wrong(name, answer):
    assert accepted(name, [answer, str(answer), answer + 1e-4]) == [answer, str(answer)]


@pytest.mark.parametrize(
    ("name", "typed", "note"),
    [
        ("five-card-fifteen", "AC 2D 3H 4S 5C", "Taking the last card, 5♣, as the starter"),
        ("five-card-fifteen", cb.parse_cards("AC 2D 3H 4S 5C"), "Taking the last card"),
        ("make-twelve", "KKKK2", "Suits were left out"),
        ("throw-as-pone", "9 Q", "chosen: 9♣ Q♦"),
    ],
)
def test_cards_are_read_as_the_widgets_read_them(name, typed, note):
    feedback = cb.check(name, typed)
    assert feedback.correct
    assert note in feedback.message


@pytest.mark.parametrize("typed", ["2 9", "9 9", "5H 2C"])
def test_a_throw_must_come_from_the_deal(typed):
    assert "cards that were dealt" in cb.check("throw-as-pone", typed).message


@pytest.mark.parametrize("name", EXERCISES)
def test_no_example_in_a_message_is_the_answer(name):
    for unreadable in ("lots", "?", "", "4 *", "5H 6X", "2C 3C 4C", "7 8", (1, 2, 3), 10**5000):
        examples = cb.check(name, unreadable).message.partition(" like ")[2].rstrip(".")
        assert accepted(name, re.split(", | or ", examples)) == []


def test_each_likely_slip_gets_its_own_hint():
    numbers = {name: each for name, each in EXERCISES.items() if isinstance(each, OneNumber)}
    for name, question in numbers.items():
        for wrong in question.wrong_answers():
            for typed in (wrong.number, f"{float(wrong.number):.8g}"):
                assert wrong.advice in cb.check(name, typed).message

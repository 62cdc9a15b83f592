"""The general claims of One card, Two cards and The score distribution."""

from fractions import Fraction
from itertools import permutations, product
from math import comb
from pathlib import Path
from random import Random

import nbformat
import pytest

import cribedu as cb

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def hearts_in(cuts):
    """List the ways to cut each number of hearts, out of 4 ** cuts."""
    ways = [3**cuts]
    for hearts in range(cuts):
        ways.append(ways[-1] * (cuts - hearts) // (3 * (hearts + 1)))
    return ways


def test_the_gap_in_frequency_grows_and_the_gap_in_relative_frequency_shrinks():
    cells = nbformat.read(NOTEBOOKS / "A_one_card.ipynb", as_version=4).cells
    (source,) = (cell.source for cell in cells if "def average_gap" in cell.source)
    exec(source, lesson := {})
    gaps = []
    for cuts in (100, 1000, 10_000):
        total = sum(abs(n - cuts // 4) * ways for n, ways in enumerate(hearts_in(cuts)))
        gaps.append(total / 4**cuts)
        assert lesson["average_gap"](cuts) == pytest.approx(gaps[-1])
    assert (round(gaps[0]), round(gaps[2])) == (3, 35)
    assert gaps[0] / 100 > gaps[1] / 1000 > gaps[2] / 10_000


def test_two_short_experiments_often_differ_and_two_long_ones_nearly_always_agree():
    rng = Random(1)

    def share(cuts):
        return sum(rng.randrange(52) < 16 for _ in range(cuts)) / cuts

    assert sum(abs(share(10) - share(10)) > 0.15 for _ in range(200)) > 70
    assert sum(abs(share(1000) - share(1000)) < 0.05 for _ in range(200)) > 190


def test_the_addition_rule_and_bayes_rule_hold_for_any_two_events():
    rng = Random(2)
    for _ in range(200):
        a, b = (set(rng.sample(range(52), rng.randint(1, 51))) for _ in range(2))
        p_a, p_b, p_both = (Fraction(len(event), 52) for event in (a, b, a & b))
        assert Fraction(len(a | b), 52) == p_a + p_b - p_both
        assert Fraction(len(a & b), len(b)) == p_a * Fraction(len(a & b), len(a)) / p_b


def test_an_unseen_first_card_changes_nothing():
    for size, hearts in product(range(2, 12), range(1, 12)):
        if hearts <= size:
            seconds = [second < hearts for _, second in permutations(range(size), 2)]
            assert Fraction(sum(seconds), len(seconds)) == Fraction(hearts, size)


def test_the_worked_examples_on_two_hearts():
    hearts = [(a.suit == "H") + (b.suit == "H") for a, b in permutations(cb.DECK, 2)]
    assert (hearts.count(1), len(hearts)) == (1014, 2652)
    assert round(hearts.count(0) / len(hearts), 2) == 0.56


def test_the_shape_of_the_score_distribution():
    cases = cb.distribution()
    assert cases[8] == 1_137_236 > 10 * cases[1]
    assert all(cases[odd] < min(cases[odd - 1], cases[odd + 1]) for odd in range(1, 16, 2))
    assert cases[4] / cases[29] > 700_000
    assert sum(cases[score] for score in range(30)) == comb(52, 5) * 5


def test_two_cards_that_are_not_a_pair_can_rule_out_a_score_of_nothing():
    assert cb.distribution(holding="7H 8C")[0] == 0 < cb.distribution(holding="2H 4C")[0]

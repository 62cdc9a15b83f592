"""General claims in "The rest of the deal", "Skill or luck?" and "The chance of winning"."""

from fractions import Fraction
from itertools import combinations, product
from math import comb, prod, sqrt

import pytest

import cribedu as cb
from cribedu import game
from cribedu.game.matches import Match
from cribedu.kit.questions.exercise_kinds import Square, mover_wins
from tests.support import oracle


def binomial(n, k, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


def chance_that_the_interval(event, n, p):
    return sum(binomial(n, k, p) for k in range(n + 1) if event(*Match(n, k).interval))


def test_the_worked_runs():
    assert cb.peg("9 5 2 4 3")[-1].points == cb.peg("3 5 2 4")[-1].points == 4


def test_the_risk_of_a_third_seven():
    holdings = list(combinations([7, 7, *[0] * 42], 3))
    assert sum(7 in held for held in holdings) / len(holdings) == pytest.approx(0.13, abs=0.005)


@pytest.mark.parametrize("p", [Fraction(tenths, 10) for tenths in (1, 5, 7)])
@pytest.mark.parametrize("n", [1, 3, 4, 7])
def test_listing_every_match_gives_the_binomial_and_its_standard_error(n, p):
    chances = [0] * (n + 1)
    for games in product((0, 1), repeat=n):
        chances[sum(games)] += prod(p if won else 1 - p for won in games)
    assert chances == [binomial(n, k, p) for k in range(n + 1)]
    variance = sum(chance * (Fraction(k, n) - p) ** 2 for k, chance in enumerate(chances))
    assert variance == p * (1 - p) / n


@pytest.mark.parametrize(("n", "p"), list(product([20, 100, 400], [0.5, 0.55, 0.7])))
def test_about_one_interval_in_twenty_misses_at_any_length(n, p):
    assert 0.02 < chance_that_the_interval(lambda low, high: not low <= p <= high, n, p) < 0.07


@pytest.mark.parametrize("edge", [0.07, 0.1, 0.15, 0.2])
def test_the_games_that_show_an_edge(edge):
    even, sure = (
        chance_that_the_interval(lambda low, _: low > 0.5, round(times / edge**2), 0.5 + edge)
        for times in (1, 4)
    )
    assert 0.45 < even < 0.6
    assert sure > 0.97


@pytest.mark.parametrize("p", [0.5, 0.6, 0.7])
@pytest.mark.parametrize("n", [50, 100, 400])
def test_two_standard_errors_usually_catch_the_truth(n, p):
    caught = (k for k in range(n + 1) if abs(k / n - p) <= 2 * sqrt(k * (n - k) / n**3))
    assert 0.93 < sum(binomial(n, k, p) for k in caught) < 0.97


@pytest.mark.parametrize(("mine", "theirs"), list(product(range(1, 5), repeat=2)))
def test_working_backward_agrees_with_listing_the_coin_races(mine, theirs):
    def tosses_taken(tosses, need):
        return next(n for n in range(1, 5) if sum(tosses[:n]) >= need)

    races = list(product(product((1, 2), repeat=4), repeat=2))
    won = sum(tosses_taken(a, mine) <= tosses_taken(b, theirs) for a, b in races)
    assert mover_wins(Square(mine, theirs)) == Fraction(won, len(races))


def test_how_far_behind_the_dealer_can_be_with_an_even_chance():
    def allowance(pone):
        return pone - min(n for n in range(121) if game.win_chance(n, pone) >= 0.5)

    assert sum(allowance(pone) in (2, 3) for pone in range(5, 121)) > 116 / 2
    assert allowance(100) == 5
    assert allowance(115) < 0


@pytest.mark.parametrize(("keep", "enough"), [("2H 3D 4D 8H", 46), ("3D 7D 7S 8H", 27)])
def test_the_starters_that_give_at_least_seven(keep, enough):
    starters = [card for card in cb.DECK if card not in cb.parse_cards("2H 3D 4D 7D 7S 8H")]
    totals = [oracle.total(cb.parse_cards(keep), starter, crib=False) for starter in starters]
    assert sum(total >= 7 for total in totals) == enough


@pytest.mark.parametrize(
    ("score", "ending"), [(105, {(0, "hand"), (0, "crib")}), (115, {(1, "hand"), (1, "play")})]
)
def test_who_usually_goes_out_from_level_scores(score, ending):
    casual = game.player("casual")
    games = [game.play(casual, casual, seed=n, start=(score, score)) for n in range(150)]
    assert sum((g.winner, g.ledgers[-1].entries[-1].phase) in ending for g in games) > 75

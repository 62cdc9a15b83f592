"""The general claims of Expected points, Choosing a discard and Real hands, on many cases."""

from collections import Counter
from itertools import combinations
from math import sqrt
from random import Random
from statistics import correlation, fmean, pvariance

import numpy as np
import pytest

import cribedu as cb


def chances(distribution):
    return np.array([float(distribution.probability(score)) for score in range(30)])


def in_the_funnel(totals, deals):
    hands = cb.distribution()
    return abs(totals / deals - float(hands.mean)) <= 2 * hands.stdev / sqrt(deals)


def test_the_funnel_holds_about_95_percent_of_means_at_any_one_number_of_deals():
    one, total = chances(cb.distribution()), np.ones(1)
    for deals in range(1, 151):
        total = np.convolve(total, one)
        assert 0.94 < total[in_the_funnel(np.arange(len(total)), deals)].sum() < 0.97


def test_about_half_of_all_paths_leave_the_funnel_within_a_thousand_deals():
    one, never_left = chances(cb.distribution()), np.ones(1)
    for deals in range(1, 1001):
        never_left = np.convolve(never_left, one)
        never_left *= in_the_funnel(np.arange(len(never_left)), deals)
        never_left = np.trim_zeros(never_left, "b")
    assert 0.45 < 1 - never_left.sum() < 0.5


def test_the_big_scores_that_never_have_a_run():
    runs = cb.hands().mean("runs", by="total")
    assert {total for total, points in runs.items() if total > 2 and not points} == {22, 28, 29}


@pytest.mark.parametrize(
    ("keep", "toss", "expected"), [("4C 4D 6H 6S", "JC QD", 0.19), ("7H 8S 8C KD", "2C 3D", -0.37)]
)
def test_the_correlation_of_hand_and_crib_by_scoring_every_case(keep, toss, expected):
    keep, toss = cb.parse_cards(keep), cb.parse_cards(toss)
    unseen = [card for card in cb.DECK if card not in (*keep, *toss)]
    hands, cribs = [], []
    for starter in unseen:
        for theirs in combinations([card for card in unseen if card != starter], 2):
            hands.append(cb.score(keep, starter))
            cribs.append(cb.score([*toss, *theirs], starter, crib=True))
    assert round(correlation(hands, cribs), 2) == expected

    covariance = fmean(np.multiply(hands, cribs)) - fmean(hands) * fmean(cribs)
    best = cb.discards([*keep, *toss], dealer=True)[0]
    assert best.total.stdev**2 == pytest.approx(
        pvariance(hands) + pvariance(cribs) + 2 * covariance
    )


def test_one_starter_narrows_the_spread_in_about_four_deals_of_five():
    rng = Random(1)
    best = [cb.discards(rng.sample(cb.DECK, 6), dealer=True)[0] for _ in range(200)]
    assert 0.72 < fmean(each.total.stdev < (each.hand + each.crib).stdev for each in best) < 0.88


def test_the_two_models_of_an_opponent_agree_on_most_deals():
    rng = Random(2)
    sixes = [rng.sample(cb.DECK, 6) for _ in range(30)]
    agree = [
        cb.discards(six, dealer=True)[0].toss
        == cb.discards(six, dealer=True, opponent="skilled")[0].toss
        for six in sixes
    ]
    assert fmean(agree) > 0.7


def test_a_skilled_pone_throws_fewer_fours_than_chance_would_and_seldom_a_five():
    rng = Random(3)
    throws = [cb.discards(rng.sample(cb.DECK, 6), dealer=False)[0].toss for _ in range(300)]
    ranks = Counter(card.rank for throw in throws for card in throw)
    by_chance = ranks.total() / 13
    assert ranks[4] < by_chance
    assert ranks[5] < by_chance / 4

"""Each step of the proof of 29, and each reason that a score never happens, on every pattern."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, pairwise, product

import pytest

from cribedu import Card
from cribedu.kit.panels.explorer import WHY_NEVER
from cribedu.odds import ceilings
from cribedu.odds.ceilings import ProofCase
from tests.support import oracle

PATTERNS = [p for p in combinations_with_replacement(range(1, 14), 5) if len(set(p)) > 1]


def shape(pattern):
    return tuple(sorted(Counter(pattern).values(), reverse=True))


@cache
def parts(pattern):
    *hand, starter = map(Card, pattern, "CDHSC")
    return oracle.parts(hand, starter)


def rank_points(pattern):
    return sum(parts(pattern)[part] for part in ("fifteens", "pairs", "runs"))


@cache
def suit_points(pattern):
    """All that suits can add. Only repeats and jacks matter, so one pattern stands for many."""
    others = iter(range(1, 6))
    stand_in = {rank: 11 if rank == 11 else next(others) for rank in dict.fromkeys(pattern)}
    return _suit_points(tuple(sorted(map(stand_in.get, pattern))))


@cache
def _suit_points(pattern):
    found = set()
    for suits in product("C", *["CDHS"] * 4):
        if len(cards := set(map(Card, pattern, suits))) == 5:
            counts = (oracle.parts(list(cards - {starter}), starter) for starter in cards)
            found |= {count["flush"] + count["nobs"] for count in counts}
    return found


def value(ranks):
    return sum(min(rank, 10) for rank in ranks)


def totals(ranks):
    return [value(some) for size in range(len(ranks) + 1) for some in combinations(ranks, size)]


def in_case(case):
    def case_of(pattern):
        if shape(pattern)[0] == 4:
            return ProofCase.FOUR_OF_A_KIND
        return ProofCase.RUN if parts(pattern)["runs"] else ProofCase.OTHER

    return [pattern for pattern in PATTERNS if case_of(pattern) is case]


def test_suits_add_six_at_most_and_one_if_there_are_three_ranks_or_fewer():
    assert len(PATTERNS) == 6175
    for pattern in PATTERNS:
        assert max(suit_points(pattern)) <= (6 if len(set(pattern)) > 3 else 1)


def test_case_1_four_of_a_kind():
    for pattern in in_case(ProofCase.FOUR_OF_A_KIND):
        (four, _), (fifth, _) = Counter(pattern).most_common()
        assert (parts(pattern)["pairs"], parts(pattern)["runs"]) == (12, 0)
        assert totals([four] * 4).count(15) == (4 if four == 5 else 0)
        with_the_fifth = totals([four] * 4).count(15 - value([fifth]))
        assert with_the_fifth == 4 * (fifth >= 10) if four == 5 else with_the_fifth <= 6


def test_case_2_the_fifteens_in_each_column_whichever_three_are_taken():
    for pattern in in_case(ProofCase.RUN):
        for low in (rank for rank in pattern if {rank + 1, rank + 2} <= set(pattern)):
            run = [low, low + 1, low + 2]
            added = totals(list((Counter(pattern) - Counter(run)).elements()))
            lit = [totals(run).count(15 - each) for each in added]
            assert 2 * sum(lit) == parts(pattern)["fifteens"]
            if low == 1:
                assert (lit[0], max(lit) <= 2) == (0, True)
            elif low <= 8:
                assert all(a < b for a, b in pairwise(totals(run)))
            else:
                assert all(
                    n <= {5: 3, 6: 1, 15: 1}.get(a, 0) for n, a in zip(lit, added, strict=True)
                )
                assert added == [0, 5, 5, 10] or added.count(5) <= 1
            assert sum(lit) <= (4 if 2 <= low <= 8 else 6)


@pytest.mark.parametrize(
    ("case", "table"),
    [
        (ProofCase.RUN, {5: (5, 0), 4: (8, 2), (2, 2, 1): (12, 4), (3, 1, 1): (9, 6)}),
        (ProofCase.OTHER, {5: (0, 0), 4: (0, 2), (2, 2, 1): (0, 4), (3, 1, 1): (0, 6), 2: (0, 8)}),
    ],
)
def test_the_tables_of_runs_and_pairs(case, table):
    """A row is known by its shape, or by its number of different ranks."""
    for pattern in in_case(case):
        runs, pairs = table.get(shape(pattern)) or table[len(set(pattern))]
        assert parts(pattern)["runs"] <= runs
        assert parts(pattern)["pairs"] <= pairs


def test_case_3_ten_chains_hold_every_selection_and_one_fifteen_each_at_most():
    chains = ceilings.chains(5)
    every = [frozenset(selection) for chain in chains for selection in chain]
    assert (len(chains), len(every), len(set(every))) == (10, 32, 32)
    assert sorted(Counter(map(len, every)).items()) == list(enumerate([1, 5, 10, 10, 5, 1]))
    steps = [step for chain in chains for step in pairwise(chain)]
    assert all(set(a) < set(b) and len(b) == len(a) + 1 for a, b in steps)
    for pattern in PATTERNS:
        lit = [[value(pattern[n] for n in each) for each in chain].count(15) for chain in chains]
        assert max(lit) <= 1
        assert 2 * sum(lit) == parts(pattern)["fifteens"]


@pytest.mark.parametrize("case", ProofCase)
def test_what_the_widget_shows_is_right_and_is_under_its_ceilings(case):
    most = ceilings.CEILINGS[case]
    assert most.total == 29
    for pattern in in_case(case):
        points = ceilings.best_points(pattern)
        assert ceilings.case_of(pattern) is case
        assert points.fifteens == parts(pattern)["fifteens"] <= most.fifteens
        assert points.total == rank_points(pattern) + max(suit_points(pattern))
        assert points.rest <= most.rest


@pytest.mark.parametrize(
    ("pattern", "fifteens"),
    [
        ((6, 6, 6, 6, 9), 4),
        ((3, 4, 5, 7, 13), 2),
        ((1, 2, 3, 5, 7), 2),
        ((5, 6, 9, 10, 11), 3),
        ((5, 5, 11, 12, 13), 6),
    ],
)
def test_the_worked_examples(pattern, fifteens):
    assert totals(pattern).count(15) == fifteens


def test_only_four_of_a_kind_reaches_its_upper_bound():
    def best(case):
        return max(rank_points(pattern) + max(suit_points(pattern)) for pattern in in_case(case))

    assert [case for case in ProofCase if best(case) == 29] == [ProofCase.FOUR_OF_A_KIND]


def test_the_reasons_that_four_scores_never_happen():
    assert list(WHY_NEVER) == [n for n, count in enumerate(oracle.HAND_COUNTS) if not count]
    for pattern in PATTERNS:
        points, suits = rank_points(pattern), suit_points(pattern)
        assert suits <= {0, 1, 4, 5, 6}
        assert points != 19
        assert not (11 in pattern and points in (18, 24))
        assert points != 15 or shape(pattern)[0] >= 3
        assert len(set(pattern)) < 5 or points <= 12
        assert points <= 24 or (points, pattern[:4], value(pattern[4:])) == (28, (5,) * 4, 10)
        assert max(suits) < 4 or points + max(suits) < 25

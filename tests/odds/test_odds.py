import statistics
from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribedu as cb
from cribedu.display.words import one_in, percent
from cribedu.odds.hands import examples
from tests.support import oracle

MODES = [(False, oracle.HAND_COUNTS), (True, oracle.CRIB_COUNTS)]


@pytest.mark.parametrize(("crib", "counts"), MODES)
def test_the_whole_distribution(crib, counts):
    found = cb.distribution(crib=crib)
    assert [found[score] for score in range(30)] == counts
    assert found.cases == 12_994_800
    assert round(float(found.mean), 6) == (4.734819 if crib else 4.769152)
    assert list(found.to_pandas()["count"]) == counts


def test_it_is_a_mapping_of_the_scores_that_occur():
    found = cb.distribution()
    assert set(range(30)) - set(found) == {19, 25, 26, 27}
    assert len(found) == 26
    assert 19 not in found
    assert 29 in found
    assert found[-1] == 0
    assert found[99] == 0
    assert found.probability(29) == Fraction(1, 3_248_700)
    assert (found.at_least(-3), found.at_least(28)) == (1, Fraction(80, 12_994_800))
    assert str(found).splitlines()[-1].split() == ["29", "4", "0.000031%", "1", "in", "3,248,700"]


@pytest.mark.parametrize(
    ("part", "mean"),
    [
        ("fifteens", "282213/108290"),
        ("pairs", "20/17"),
        ("runs", "47104/54145"),
        ("flush", "737/16660"),
        ("nobs", "16/221"),
    ],
)
def test_the_mean_of_each_part(part, mean):
    assert cb.distribution(part=part).mean == Fraction(mean)


@pytest.mark.parametrize(
    ("conditions", "cases", "mean"),
    [
        ({"starter": "5"}, 999_600, 6.703798),
        ({"starter": 5}, 999_600, 6.703798),
        ({"holding": "3H 4D 5D 5S", "excluding": "JS 2C"}, 46, 12.478261),
        ({"holding": "TC JD", "excluding": "4D 8S 3D 3S", "crib": True}, 45_540, 5.301186),
    ],
)
def test_known_conditions(conditions, cases, mean):
    found = cb.distribution(**conditions)
    assert (found.cases, round(float(found.mean), 6)) == (cases, mean)


@given(
    cards=oracle.some_cards(13),
    held=st.integers(0, 4),
    size=st.integers(5, 13),
    cut=st.sampled_from(["any", "card", "rank"]),
    crib=st.booleans(),
    part=st.sampled_from([None, None, None, *oracle.PARTS]),
)
@settings(max_examples=300)
def test_conditions_agree_with_enumeration(cards, held, size, cut, crib, part):
    holding, pool = cards[:held], cards[held:size]
    starter, starters = {
        "any": (None, pool),
        "card": (pool[0], pool[:1]),
        "rank": (pool[0].code[0], [card for card in pool if card.rank == pool[0].rank]),
    }[cut]
    excluding = set(cb.DECK) - set(cards[:size])
    found = cb.distribution(
        crib=crib, holding=holding, starter=starter, excluding=excluding, part=part
    )
    expected = oracle.enumerate_scores(holding, pool, starters, crib, part)
    assert dict(found) == expected
    scores = sorted(expected.elements())
    assert found.median == statistics.median_low(scores)
    assert found.mode == statistics.mode(scores)
    assert found.stdev == pytest.approx(statistics.pstdev(scores))
    samples = examples(found.about, max(found), 4)
    assert len(set(samples)) == min(4, expected[max(found)])
    for hand, cut_card in samples:
        assert oracle.enumerate_scores(hand, [], [cut_card], crib, part) == {max(found): 1}


@pytest.mark.parametrize("crib", [False, True])
@pytest.mark.parametrize(
    ("holding", "gone"), [("JH JS 5H", ""), ("2H 9H JH", ""), ("4D 6D", "CS"), ("JC 5C", "CH")]
)
def test_held_jacks_flush_draws_and_excluded_suits(holding, gone, crib):
    holding = cb.parse_cards(holding)
    excluding = [card for card in cb.DECK if card.suit in gone and card not in holding]
    pool = [card for card in cb.DECK if card not in (*holding, *excluding)]
    found = cb.distribution(holding=holding, excluding=excluding, crib=crib)
    assert dict(found) == oracle.enumerate_scores(holding, pool, pool, crib)


@pytest.mark.parametrize(
    ("conditions", "why"),
    [
        ({"holding": "AC 2C 3C 4C 5C"}, "4 cards at most"),
        ({"holding": "5H", "excluding": "5H"}, "5♥ cannot be both held and excluded"),
        ({"holding": "5H", "starter": "5H"}, "5♥ cannot be both held and the starter"),
        ({"excluding": "5H", "starter": "5H"}, "5♥ cannot be both excluded and the starter"),
        ({"holding": "5C 5D", "excluding": "5H 5S", "starter": "5"}, "No five is left"),
        ({"excluding": cb.DECK[4:]}, "down to 4 cards"),
        ({"starter": "5 6"}, "one card"),
        ({"starter": "hearts"}, "no rank"),
        ({"part": "heels"}, "'fifteens'"),
    ],
)
def test_impossible_conditions(conditions, why):
    with pytest.raises(cb.CribbageError, match=why):
        cb.distribution(**conditions)


@pytest.mark.parametrize(("crib", "counts"), MODES)
@pytest.mark.parametrize("total", [18, 19, 21, 23, 25, 28, 29])
def test_find_hands_gives_each_case_once(total, crib, counts):
    found = list(cb.find_hands(total, crib=crib))
    assert len(found) == len({(frozenset(hand), cut) for hand, cut in found}) == counts[total]
    assert all(oracle.total(hand, cut, crib) == total for hand, cut in found)


@pytest.mark.parametrize(("crib", "counts"), MODES)
def test_patterns_weigh_up_to_the_distribution(crib, counts):
    table = pd.DataFrame(cb.patterns(crib=crib))
    assert list(table) == ["hand_ranks", "starter_rank", *oracle.PARTS, "total", "ways"]
    assert list(table.groupby("total").ways.sum().reindex(range(30), fill_value=0)) == counts
    assert (table[oracle.PARTS].sum(axis=1) == table.total).all()
    assert table.ways.min() > 0
    best = table[table.total == 29].iloc[0]
    assert (best.hand_ranks, best.starter_rank) == ((5, 5, 5, 11), 5)


@pytest.mark.parametrize(
    ("dealer", "toss", "hand", "crib"), [(True, "2C 3D", 8.0, 7.151), (False, "2C KD", 8.348, 3.85)]
)
def test_the_best_discard(dealer, toss, hand, crib):
    choices = cb.discards("2C 3D 7H 8S 8C KD", dealer=dealer)
    best = choices[0]
    assert best.toss == cb.parse_cards(toss)
    assert [round(float(d.mean), 3) for d in (best.hand, best.crib)] == [hand, crib]
    assert best.net == best.hand.mean + (best.crib.mean if dealer else -best.crib.mean)
    assert [c.net for c in choices] == sorted((c.net for c in choices), reverse=True)
    assert Counter((c.hand.cases, c.crib.cases) for c in choices) == {(46, 45_540): 15}
    assert "random" in str(choices)


def test_a_deal_is_six_cards():
    with pytest.raises(cb.CribbageError, match=r"6 cards.*got 5"):
        cb.discards("2C 3D 7H 8S 8C", dealer=True)


@pytest.mark.parametrize(
    ("chance", "as_percent", "as_odds"),
    [
        (Fraction(0), "0.00%", "never"),
        (Fraction(1), "100.00%", "always"),
        (Fraction(1, 8), "12.50%", "1 in 8"),
        (Fraction(4, 12_994_800), "0.000031%", "1 in 3,248,700"),
        (Fraction(999_999, 1_000_000), "99.9999%", "1 in 1.000001"),
    ],
)
def test_rounding_never_reaches_certain_or_impossible(chance, as_percent, as_odds):
    assert (percent(chance), one_in(chance)) == (as_percent, as_odds)


@pytest.mark.parametrize("part", ["Runs", " RUNS ", "run", cb.Kind.RUN])
def test_a_part_is_read_in_any_case(part):
    assert list(cb.distribution(part=part)) == [0, 3, 4, 5, 6, 8, 9, 12]


def test_discards_that_tie_are_in_the_order_of_their_cards_however_they_were_dealt():
    throws = [sorted(c.toss) for c in cb.discards("KS KH KD KC 5C 5D", dealer=False)[:6]]
    assert throws == sorted(throws)

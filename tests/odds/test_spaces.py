"""Sample spaces, against formulas, published figures, and brute force on small decks."""

import statistics
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod
from random import Random

import pandas as pd
import pytest

import cribedu as cb
from cribedu.display import progress_bar
from tests.support import oracle

DICE = cb.SampleSpace.of(product(range(1, 7), repeat=2))
FIELDS = "hand_ranks starter_rank ranks values fifteens pairs runs flush nobs total"


def by_the_house_rules(hand, starter, crib, target, ace_high):
    """Every field of a case. It shares nothing with the library, and counts runs in another way."""
    cards = [*hand, starter]
    ranks, values = sorted(c.rank for c in cards), sorted(min(c.rank, 10) for c in cards)
    taken = product((0, 1), repeat=len(cards))
    fifteens = 2 * sum(
        sum(v * t for v, t in zip(values, way, strict=True)) == target for way in taken
    )
    copies = Counter(14 if rank == 1 and ace_high else rank for rank in ranks)
    pairs, runs, stretch = sum(n * (n - 1) for n in copies.values()), 0, []
    for rank in range(1, 16):
        if copies[rank]:
            stretch.append(copies[rank])
        else:
            runs, stretch = runs + len(stretch) * prod(stretch) * (len(stretch) >= 3), []
    suits = {card.suit for card in hand}
    flush = len(cards) if suits == {starter.suit} else len(hand) * (len(suits) == 1 and not crib)
    nobs = int(cb.Card(11, starter.suit) in hand)
    points = fifteens, pairs, runs, flush, nobs
    held = tuple(sorted(card.rank for card in hand))
    return held, starter.rank, tuple(ranks), tuple(values), *points, sum(points)


@pytest.mark.parametrize("seed", range(60))
def test_every_outcome_of_a_small_deck_under_any_rules_and_conditions(seed):
    rng = Random(seed)
    ranks = rng.choice([(1, 2, 3, 11, 12, 13), (1, 5, 11), (4, 5, 6, 9, 10, 11), range(1, 14)])
    suits = rng.choice(["CDHS", "HS"]) if len(ranks) > 5 else "CDHS"
    deck = rng.sample([c for c in cb.DECK if c.rank in ranks and c.suit in suits], 11)
    size, target, crib, ace_high = (
        rng.randint(3, 5),
        rng.choice([1, 5, 10, 15, 15, 21]),
        seed % 2,
        seed % 3 == 0,
    )
    holding = deck[: rng.choice([0, 0, 1, 2, size])]
    starter = rng.choice([None, None, deck[-1], deck[-1].rank])
    rest = deck[len(holding) :]
    expected = Counter(
        by_the_house_rules([*holding, *more], cut, crib, target, ace_high)
        for cut in rest
        if starter in (None, cut, cut.rank)
        for more in combinations([card for card in rest if card != cut], size - len(holding))
    )
    space = cb.hands(
        crib=bool(crib),
        holding=holding,
        starter=starter,
        excluding=[card for card in cb.DECK if card not in deck],
        size=size,
        target=target,
        ace_high=ace_high,
    )
    found = [(tuple(getattr(h, name) for name in FIELDS.split()), n) for h, n in space.items()]
    assert sorted(found) == sorted(expected.items())


@pytest.mark.parametrize(
    ("rules", "cases", "mean", "top", "at_the_top", "zeros"),
    [
        ({"target": 14}, 12994800, "3038123/649740", 25, 8, 1158192),
        ({"target": 10}, 12994800, "123251/18564", 27, 1156, 10080),
        ({"ace_high": True}, 12994800, "60759/12740", 29, 4, 923328),
        ({"size": 3}, 1082900, "701814/270725", 20, 4, 260220),
        ({"size": 5}, 122151120, "83364611/10179260", 46, 1296, 1774800),
    ],
)
def test_house_rules_for_the_whole_deck(rules, cases, mean, top, at_the_top, zeros):
    """These figures come from dealing every hand and starter."""
    scores = cb.hands(**rules).distribution()
    assert (scores.cases, scores.mean, max(scores)) == (cases, Fraction(mean), top)
    assert (scores[top], scores[0]) == (at_the_top, zeros)


def test_questions_about_every_hand():
    hands = cb.hands()
    assert [hands.distribution()[score] for score in range(30)] == oracle.HAND_COUNTS
    big = hands.given(lambda h: h.total >= 12)
    assert big.probability(lambda h: 5 in h.hand_ranks) == Fraction(57504, 130885)
    assert hands.joint("fifteens", "runs").covariance == Fraction(1031399672, 8795043075)
    assert hands.mean("pairs") == 2 * comb(5, 2) * Fraction(3, 51)
    assert hands.mean("nobs", by="starter_rank")[11] == 0
    with pytest.raises(AttributeError):
        hands.sample(1)[0].total = 29


@pytest.mark.parametrize("seed", range(25))
def test_every_deal_of_a_small_deck(seed):
    rng = Random(seed)
    deck, sizes = (
        rng.sample(cb.DECK, 8),
        [rng.randint(1, 2 + seed % 2) for _ in range(1 + seed % 3)],
    )
    sizes = sizes if sum(sizes) <= 8 else sizes[1:]
    labels = {name: lambda c, name=name: getattr(c, name) for name in ("rank", "value", "suit")}
    by = rng.choice([*labels, "card", lambda card: card.rank % 2 == 0])
    label = labels.get(by, by if callable(by) else lambda card: card)

    def dealt(cards, sizes):
        for packet in combinations(cards, sizes[0]):
            rests = dealt([c for c in cards if c not in packet], sizes[1:]) if sizes[1:] else [()]
            yield from ((tuple(sorted(map(label, packet))), *rest) for rest in rests)

    expected = Counter(deal if sizes[1:] else deal[0] for deal in dealt(deck, sizes))
    space = cb.deals(*sizes, by=by, excluding=[card for card in cb.DECK if card not in deck])
    assert sorted(space.items()) == sorted(expected.items())


def test_questions_about_deals():
    assert cb.deals(6).probability(lambda r: 5 in r) == 1 - Fraction(comb(48, 6), comb(52, 6))
    assert cb.deals(6).probability(lambda r: len(set(r)) == 6) == Fraction(67584, 195755)
    four_of_a_suit = cb.deals(6, by="suit").probability(lambda s: max(map(s.count, s)) >= 4)
    assert four_of_a_suit == Fraction(22374, 195755)
    after_red = cb.deals(1, 1, by="suit").given(lambda two: two[0][0] in "DH")
    assert after_red.probability(lambda two: two[1] == ("H",)) == Fraction(25, 102)
    assert cb.deals(50).cases == comb(52, 2)
    assert cb.deals(13, 13, by="suit").cases == comb(52, 13) * comb(39, 13)


def test_dice():
    rolls = list(product(range(1, 7), repeat=2))
    highs, lows = list(map(max, rolls)), list(map(min, rolls))
    joint = DICE.joint(max, min)
    assert (joint[6, 1], joint[3, 3], joint[1, 6], joint.cases) == (2, 1, 0, 36)
    assert joint.covariance == Fraction(1225, 1296)
    assert joint.correlation == pytest.approx(statistics.correlation(highs, lows))
    assert DICE.joint(max, lambda roll: -min(roll)).correlation == -joint.correlation
    assert joint.to_pandas().values.tolist() == pd.crosstab(highs, lows).values.tolist()
    assert DICE.mean(sum, by=max)[2] == Fraction(10, 3)
    assert DICE.mean(lambda roll: sum(roll) / 3) == Fraction(7, 3)
    assert dict(DICE.distribution(lambda roll: roll[0] == roll[1])) == {0: 30, 1: 6}
    assert DICE.to_pandas().iloc[1].tolist() == [(1, 2), 1]


def test_a_space_of_weights_and_its_samples():
    loaded = cb.SampleSpace.of({1: 1, 2: 0, 6: 9})
    assert (loaded.cases, loaded.mean(), dict(loaded.distribution())) == (10, 5.5, {1: 1, 6: 9})
    assert loaded.sample(2000, seed=1) == loaded.sample(2000, seed=1)
    assert 1750 < loaded.sample(2000, seed=1).count(6) < 1850
    assert cb.SampleSpace.of("HHT").probability(lambda side: side == "H") == Fraction(2, 3)


def test_hands_as_a_table():
    table = cb.hands(holding="5C 5D 5H JS").to_pandas()
    assert list(table.columns) == [*FIELDS.split(), "ways"]
    assert table.groupby("total").ways.sum()[29] == 1


def test_a_distribution_can_be_narrowed_mapped_and_cut():
    tenths = cb.Distribution.of(range(1, 11))
    assert [tenths.quantile(p) for p in (0, 0.1, 0.11, 0.3, Fraction(1, 2), 1)] == [
        1,
        1,
        2,
        3,
        5,
        10,
    ]
    assert dict(tenths.given(lambda n: n > 8)) == {9: 1, 10: 1}
    assert dict(tenths.map(lambda n: n % 3)) == {0: 3, 1: 4, 2: 3}


def test_a_variable_and_a_condition_are_named_by_their_code():
    def fives_held(h):
        return h.hand_ranks.count(5)

    twice = DICE.given(lambda r: r[0] > 1).given(lambda r: r[1] > 2).distribution(lambda r: r[1])
    assert "given r[0] > 1, given r[1] > 2" in str(twice)
    assert str(twice).splitlines()[1].startswith("r[1] ")
    assert cb.hands().distribution(fives_held).plot().get_xlabel() == "Fives held"


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (lambda: DICE.probability(lambda roll: sum(roll) == 7), ["1/6", "≈ 16.67%, or 1 in 6"]),
        (lambda: DICE.mean(max), ["161/36", "≈ 4.4722"]),
        (cb.hands, ["12,994,800 cases", "hand_ranks"]),
        (lambda: cb.deals(2, by="card"), ["1,326 outcomes", "A♣"]),
        (lambda: DICE.joint(max, min), ["5.6%", "2.8%", "Max →"]),
        (lambda: DICE.mean(sum, by=max), ["3.333", "10/3"]),
        (lambda: cb.SampleSpace.of(["<i>"]).joint(str, str), ["&lt;i&gt;"]),
    ],
)
def test_each_result_shows_itself(value, shown):
    markup = value()._repr_html_()
    assert [words for words in shown if words not in markup] == []
    assert "<i>" not in markup


def test_a_probability_takes_the_formats_of_a_decimal():
    chance = DICE.probability(lambda roll: sum(roll) == 7)
    assert f"{chance} {chance:.1%} {chance:>5}" == "1/6 16.7%   1/6"


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: cb.hands().given(lambda h: h.total == 19), "No outcome meets h.total == 19"),
        (lambda: cb.distribution().given(lambda n: n > 29), "No score meets n > 29"),
        (lambda: cb.deals(6, by="card"), "over 2,000,000 .* by=lambda"),
        (lambda: cb.deals(6, 6), "over 2,000,000"),
        (lambda: cb.deals(*[1] * 52), "over 2,000,000"),
        (lambda: cb.SampleSpace.of(range(10**12)), "over 2,000,000"),
        (lambda: cb.hands().mean("fives"), "'fives' is not .* fields hand_ranks, starter_rank"),
        (lambda: cb.hands().probability(lambda h: h.fives), "fields hand_ranks, starter_rank"),
        (lambda: cb.hands().probability(lambda h: 5 in h), "fields hand_ranks, starter_rank"),
        (lambda: cb.hands().probability(29), "this is 29. Write it like lambda h: h.total >= 8"),
        (lambda: cb.hands().probability("flush"), "like lambda h: h.flush > 0"),
        (lambda: cb.deals(2).probability(lambda r: r.total), r"plain tuple, such as \(1, 1\)"),
        (lambda: cb.deals(2).probability(lambda a, b: a == b), "A function takes one"),
        (lambda: cb.deals(2).probability(lambda r: (x == 5 for x in r)), "inside any"),
        (lambda: cb.deals(2).probability(lambda r: None), "lack a return"),
        (lambda: cb.deals(2).distribution(), "say which number"),
        (lambda: cb.deals(2, by="suit").distribution(max), "whole numbers"),
        (lambda: cb.deals(2, by="suit").joint(max, min).covariance, "needs numbers"),
        (lambda: cb.deals(2).joint(len, sum).correlation, "Len never varies"),
        (lambda: cb.deals(2).joint(list, sum), "numbers, words or tuples"),
        (lambda: cb.deals(), r"like deals\(6\)"),
        (lambda: cb.deals(2, by="colour"), "by must be 'rank'"),
        (lambda: cb.hands(size=6), "3, 4 or 5"),
        (lambda: cb.hands(size=3, holding="AC 2C 3C 4C"), "holds 3 cards at most"),
        (lambda: cb.SampleSpace.of({"a": 0.5}), "whole number"),
        (lambda: cb.SampleSpace.of([[1, 2]]), "Use a tuple"),
        (lambda: cb.SampleSpace.of([]), "needs an outcome"),
        (lambda: cb.distribution().quantile(90), "like 0.9"),
    ],
)
def test_a_question_that_cannot_be_answered_is_shown_a_form_that_works(ask, words):
    with pytest.raises(cb.CribbageError, match=words):
        ask()


def test_an_error_in_a_students_function_shows_its_line_and_the_outcome():
    def ratio(roll):
        gap = roll[0] - roll[1] - 2
        return 1 / gap

    with pytest.raises(cb.CribbageError) as raised:
        DICE.mean(ratio)
    for words in ("ZeroDivisionError", "return 1 / gap", "The outcome was (3, 1)"):
        assert words in str(raised.value)


def test_no_bar_gets_into_a_notebook_that_is_being_checked(monkeypatch, capsys):
    monkeypatch.setattr(progress_bar, "QUIET_SECONDS", 0)
    DICE.probability(any)
    assert capsys.readouterr().err == ""


@pytest.mark.usefixtures("bars_on_show")
def test_long_work_shows_its_progress(monkeypatch, capsys):
    DICE.probability(any)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress_bar, "QUIET_SECONDS", 0)
    DICE.probability(any)
    assert "cribedu is counting" in capsys.readouterr().err

import subprocess
import sys
from collections import Counter
from itertools import combinations, combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribedu as cb
from cribedu import scoring
from cribedu.display.words import in_words
from tests.support import oracle


@pytest.mark.parametrize(
    ("show", "hand", "crib"),
    [
        ("5C 5D 5H JS | 5S", 29, 29),
        ("5C 5D 5H 5S | JS", 28, 28),
        ("AC 2D 9H KS | QC", 0, 0),
        ("AH 2H 6H 9H | KC", 6, 2),
        ("AH 2H 6H 9H | KH", 7, 7),
        ("2H 4H 6H 8C | KH", 0, 0),
        ("4C 4D 5H 6S | 6C", 24, 24),
        ("5H 5C TH QC | JC", 17, 17),
        ("AC AD 2H 3S | 3C", 16, 16),
    ],
)
def test_known_hands(show, hand, crib):
    assert (cb.score(show), cb.score(show, crib=True)) == (hand, crib)
    assert (cb.explain(show).total, cb.explain(show, crib=True).total) == (hand, crib)


@given(oracle.shows, st.booleans())
@settings(max_examples=400)
def test_agrees_with_an_independent_scorer(show, crib):
    expected = oracle.parts(*show, crib)
    count = cb.explain(*show, crib=crib)
    assert {part: getattr(count, part) for part in expected} == expected
    assert cb.score(*show, crib=crib) == count.total == sum(expected.values())
    assert cb.score(iter(show[0]), show[1], crib=crib) == count.total


@given(oracle.shows, st.booleans())
def test_each_combination_stands_once_and_in_order(show, crib):
    found = cb.explain(*show, crib=crib).combinations
    assert len({(c.kind, frozenset(c.cards)) for c in found}) == len(found)
    order = ["fifteen", "pair", "run", "flush", "nobs"]
    assert [c.kind for c in found] == sorted((c.kind for c in found), key=order.index)


def test_every_rank_pattern_is_scored_and_spoken_to_its_total():
    for ranks in combinations_with_replacement(range(1, 14), 5):
        if len(set(ranks)) > 1:
            *hand, starter = map(cb.Card, ranks, "CDHSC")
            count, expected = cb.explain(hand, starter), oracle.total(hand, starter)
            assert cb.score(hand, starter) == count.total == expected
            assert not expected or count.spoken.endswith(f" {in_words(expected)}")


@pytest.mark.parametrize(
    ("show", "words"),
    [
        ("6C 9D 9H KS | 2C", "fifteen two, fifteen four, and a pair is six"),
        ("6C 9D QH KS | 2C", "fifteen two"),
        ("8C 8D 8H 2S | 4C", "a pair royal is six"),
        ("AC 2D 2H 3S | 9C", "fifteen two, fifteen four, and a double run is twelve"),
        ("TC JD QH KS | KC", "a double run of four is ten"),
        ("JC QD KH KS | KD", "a triple run is fifteen"),
        ("2C 2D JH QS | KC", "a pair is two, and a run of three is five"),
        ("2H 4H 8H JH | QH", "a flush is five, and one for his nobs is six"),
    ],
)
def test_spoken(show, words):
    assert cb.explain(show).spoken == words


@pytest.mark.parametrize(
    ("show", "crib", "reason"),
    [
        ("AH 2H 6H 9H | KC", True, "not a flush in a crib"),
        ("2H 4H 6H 8C | KH", False, "Three hearts and the starter"),
        ("JC 2D 6H 8S | 4D", False, "J♣ is not nobs"),
        ("2C 4D 6H 8S | JC", False, "heels"),
        ("TC KD 2H 6S | 8C", False, "same rank"),
    ],
)
def test_near_misses(show, crib, reason):
    (miss,) = cb.explain(show, crib=crib).near_misses
    assert reason in miss.reason


def test_ace_is_low():
    assert "Q♣ K♦ A♥ is not a run" in str(cb.explain("QC KD AH 7S | 9C"))


@pytest.mark.parametrize("show", ["AH 2H 6H 9H | KC", "5C 5D 5H JS | 5S", "KH KD 6H 9H | 2C"])
def test_no_near_miss_where_none_applies(show):
    assert cb.explain(show).near_misses == ()


def test_text_and_json():
    count = cb.explain("AH 2H 6H 9H | KC", crib=True)
    assert "6 + 9 = 15" in str(count)
    assert count.to_dict() == {
        "hand": ["AH", "2H", "6H", "9H"],
        "starter": "KC",
        "crib": True,
        "total": 2,
        "combinations": [{"kind": "fifteen", "cards": ["6H", "9H"], "points": 2}],
    }


@pytest.mark.parametrize("function", [cb.score, cb.explain])
def test_crib_is_not_taken_from_truthy_text(function):
    with pytest.raises(cb.CribbageError, match="True or False"):
        function(cb.DECK[:4], cb.DECK[20], crib="no")


def test_the_core_loads_only_the_standard_library():
    code = """
import sys
before = set(sys.modules)
import cribedu as cb
cb.explain("5C 5D 5H JS | 5S"), cb.distribution(), cb.patterns(), cb.peg("4")
print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'cribedu'}\n"


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("crib", "counts"), [(False, oracle.HAND_COUNTS), (True, oracle.CRIB_COUNTS)]
)
def test_score_equals_the_readable_rules_on_every_hand(crib, counts):
    seen = Counter()
    for cards in combinations(cb.DECK, 5):
        # These three rules are never told which card is the starter.
        common = [*scoring.fifteens(cards), *scoring.pairs(cards), *scoring.runs(cards)]
        for place, starter in enumerate(cards):
            hand = cards[:place] + cards[place + 1 :]
            found = common + scoring.flush(hand, starter, crib) + scoring.nobs(hand, starter)
            points = cb.score(hand, starter, crib=crib)
            assert points == sum(c.points for c in found), (hand, starter)
            seen[points] += 1
    assert [seen[points] for points in range(30)] == counts


@given(oracle.shows, st.booleans())
@settings(max_examples=300)
def test_near_misses_are_exactly_these(show, crib):
    hand, starter = show
    ranks = {card.rank for card in (*hand, starter)}
    matching = [card.suit for card in hand].count(starter.suit)
    applies = {
        "each worth 10": len(ranks & {10, 11, 12, 13}) > 1,
        "ace is always low": ranks >= {12, 13, 1},
        "starter must match": crib and not matching and len({card.suit for card in hand}) == 1,
        "and the starter are not": matching == 3,
        "starter's suit": any(card.rank == 11 and card.suit != starter.suit for card in hand),
        "heels": starter.rank == 11,
    }
    expected = [words for words, so in applies.items() if so]
    found = cb.explain(hand, starter, crib=crib).near_misses
    assert len(found) == len(expected)
    assert all(words in miss.reason for words, miss in zip(expected, found, strict=True))


def test_printing_an_explanation_loads_none_of_the_kit_but_its_drawing():
    code = """
import sys, cribedu as cb
count = cb.explain("5C 5D 5H JS | 5S")
str(count), count._repr_html_(), count.hand._repr_html_()
print(*{name.split(".")[1] for name in sys.modules if name.startswith("cribedu.")})
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert loaded == {"cards", "notation", "scoring", "explanation", "odds", "display"}

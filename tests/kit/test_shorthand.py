"""Ranks alone, in commands and widgets."""

from itertools import product

import pytest
from hypothesis import given

import cribedu as cb
from cribedu.kit.typed import typed_cards, typed_show
from tests.support import oracle


def suit_points(cards):
    points = oracle.parts(cards[:4], cards[4])
    return points["flush"] + points["nobs"]


@given(oracle.some_cards(5))
def test_chosen_suits_score_as_little_as_any_could(cards):
    typed = typed_show(" ".join([cards[0].code, *(card.code[0] for card in cards[1:])]))
    chosen = [*typed.cards, typed.starter]
    ways = (
        [cards[0], *map(cb.Card, [card.rank for card in cards[1:]], suits)]
        for suits in product("CDHS", repeat=4)
    )
    assert (chosen[0], [c.rank for c in chosen]) == (cards[0], [c.rank for c in cards])
    assert suit_points(chosen) == min(suit_points(way) for way in ways if len(set(way)) == 5)
    assert str(typed.starter) in typed.notes[0]


def test_four_jacks_cannot_avoid_nobs_and_the_note_does_not_claim_it():
    assert "no flush or nobs" not in typed_show("J J J J | 5").notes[0]
    assert "no flush or nobs" in typed_show("J J J 5 | 5").notes[0]


def test_full_cards_need_no_note():
    assert typed_show("5C 5D 5H JS | 5S").notes == typed_cards("5C 5D").notes == ()


def test_many_ranks_are_all_given_different_cards():
    assert set(typed_cards("A23456789TJQK " * 4).cards) == set(cb.DECK)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("5 5 5 5 5", "fifth five"), ("5H 2 3 4 | 5H", "twice"), ("2 3 4 5 | 6 7", "one card")],
)
def test_impossible_ranks(text, cause):
    with pytest.raises(cb.CribbageError, match=cause):
        typed_show(text)


def test_the_library_stays_strict():
    for call in (lambda: cb.score("5 5 5 J | 5"), lambda: cb.discards("2 3 5 6 J Q", dealer=True)):
        with pytest.raises(cb.CribbageError, match="no suit"):
            call()


@pytest.mark.parametrize(
    "text",
    [
        *("two 8s two 6s ace", "2 8s, 2 6s, ace", "TWO 8S TWO 6S ACE", "2 8S 2 6S A"),
        *("2 8s 2 6s AH", "two 8 two 6 ace", "2 8’s 2 6’s A", "3 5s J Q K", "one jack 5 5 5"),
    ],
)
def test_a_number_of_cards_is_never_read_as_a_card(text):
    for read in (typed_show, typed_cards):
        with pytest.raises(cb.CribbageError, match="Write each card by itself, like"):
            read(text)


@pytest.mark.parametrize(
    ("text", "ranks"),
    [
        ("2 3 4 js 5s", [2, 3, 4, 11, 5]),
        ("A 2 JS 5 5S", [1, 2, 11, 5, 5]),
        ("2h 8s 2d 6s A", [2, 8, 2, 6, 1]),
        ("2 8♠ 2 6♠ A", [2, 8, 2, 6, 1]),
        ("2, 8s, 2, 6s, A", [2, 8, 2, 6, 1]),
        ("one two three four five", [1, 2, 3, 4, 5]),
    ],
)
def test_a_low_card_before_a_spade_is_still_a_card(text, ranks):
    typed = typed_show(text)
    assert [card.rank for card in (*typed.cards, typed.starter)] == ranks


@pytest.mark.parametrize(
    "ending",
    ["with K♣", "with the king of clubs", "with a KC", "With K♣ cut", "with the K♣ turned up."],
)
def test_with_marks_the_starter(ending):
    text = f"A♥ 2♥ 6♥ 9♥ {ending}"
    assert typed_show(text) == (cb.parse_cards("AH 2H 6H 9H"), cb.Card(13, "C"), ())
    assert cb.score(text) == 6

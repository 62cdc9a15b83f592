import itertools
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribedu as cb
from tests.support.oracle import some_cards


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("5c,5d,5h,js", "5C 5D 5H JS"),
        ("5♣, 5♦, 5♥, J♠", "5C 5D 5H JS"),
        ("5C-5D-5H-JS", "5C 5D 5H JS"),
        ("  Jh ;  10d ", "JH TD"),
        ("TH 10S 0D", "TH TS TD"),
        ("1H AS", "AH AS"),
        ("5H5D10SJC", "5H 5D TS JC"),
        ("DJ S10 H5", "JD TS 5H"),
        ("♥5♠10", "5H TS"),
        ("7♣\ufe0f, 7♢, 8♡ 9❤\ufe0f", "7C 7D 8H 9H"),
        ("5 ♥ 6 ♠", "5H 6S"),
        ("🂡🂽", "AS QH"),
        ("5 H 6D", "5H 6D"),
        ("five of hearts", "5H"),
        ("Jack of Spades and 5 of clubs", "JS 5C"),
        ("the knave of diamonds & DEUCE clubs", "JD 2C"),
        ("ace_of_spades/10hearts", "AS TH"),
        ("['5H', '6D']", "5H 6D"),
        ("５Ｈ\u00a06D\n7S\t8C", "5H 6D 7S 8C"),
        ("", ""),
    ],
)
def test_reads_cards_as_people_type_them(typed, codes):
    assert [card.code for card in cb.parse_cards(typed)] == codes.split()


@pytest.mark.parametrize(
    ("typed", "culprit"),
    [
        ("5H 5h", "5♥.*twice"),
        ("555J", "suit"),
        ("5H 11S", "11"),
        ("5H 6X", "6X"),
        ("🂬", "🂬"),
        ("🃏", "🃏"),
        ("joker", "joker"),
        ("5 6H", "'5' has no suit"),
        ("hearts", "'hearts' has no rank"),
        ("5 H6 D", "'5' has no suit"),
        ("5H6", "5H6"),
        ("kings", "kings"),
        ("cats", "cats"),
        ("5H | 6D", "starter"),
        (5, "5 is not a card"),
        (None, "None is not a card"),
        (b"5H", "not a card"),
        (["5H", 7], "7 is not a card"),
    ],
)
def test_names_the_culprit_and_shows_a_form_that_works(typed, culprit):
    with pytest.raises(cb.CribbageError, match=culprit) as error:
        cb.parse_cards(typed)
    assert "like" in str(error.value)


@pytest.mark.parametrize("cards", ["5H" + " " * 999, itertools.repeat(""), ["5H", " " * 999]])
def test_refuses_long_input(cards):
    with pytest.raises(cb.CribbageError, match="1,000"):
        cb.parse_cards(cards)


@pytest.mark.parametrize("mark", ["|", " + ", " cut ", " Starter: ", ", turn-up "])
def test_starter_marks(mark):
    assert cb.explain(f"5C 5D 5H JS{mark}5S").starter == cb.Card(5, "S")


@pytest.mark.parametrize(
    ("hand", "starter", "cause"),
    [
        ("5C 5D 5H JS 5S", None, r"5C 5D 5H JS \| 5S"),
        ("5C 5D 5H JS", None, "no starter"),
        ("5C 5D 5H", "5S", "3 cards"),
        ("5C 5D 5H JS", "5S 6S", "2 cards"),
        ("5C 5D 5H JS | 5S", "6S", "twice"),
        ("5C 5D 5H JS |", None, "no cards"),
        ("5C + 5D + 5H + JS + 5S", None, "More than one"),
        ("5C 5D 5H JS", "5C", "5♣"),
        (cb.DECK[:4], cb.DECK[0], "A♣"),
        ([*cb.DECK[:3], cb.DECK[0]], cb.DECK[9], "A♣"),
        (cb.DECK[:5], cb.DECK[9], "5 cards"),
        ([1, 2, 3, 4], cb.DECK[9], "1 is not a card"),
    ],
)
@pytest.mark.parametrize("function", [cb.score, cb.explain])
def test_bad_shows(function, hand, starter, cause):
    with pytest.raises(cb.CribbageError, match=cause):
        function(hand, starter)


@given(some_cards(6), st.sampled_from([" ", ",", "; ", "-", "\n"]))
def test_every_way_we_write_a_card_reads_back(cards, separator):
    for spell in (str, lambda card: card.code.lower(), lambda card: card.name.title()):
        assert cb.parse_cards(separator.join(map(spell, cards))) == tuple(cards)


@given(st.text(alphabet="0159AJQKTCDHSacehinost♥♠ ,|+-ſİ²", max_size=24) | st.text(max_size=12))
def test_any_text_gives_cards_or_our_error(text):
    try:
        cards = cb.parse_cards(text)
    except cb.CribbageError:
        return
    assert cb.parse_cards(str(cards)) == cards


def test_cards_are_values():
    card = cb.Card.parse("10h")
    assert (card.rank, card.suit, card.value, card.code, str(card)) == (10, "H", 10, "TH", "10♥")
    assert eval(repr(card), vars(cb)) == card == pickle.loads(pickle.dumps(card))
    assert len(set(cb.DECK)) == 52
    with pytest.raises(AttributeError):
        card.rank = 3


@pytest.mark.parametrize(("rank", "suit"), [(0, "H"), (14, "H"), ("5", "H"), (5, "X"), (5, "")])
def test_impossible_cards(rank, suit):
    with pytest.raises(cb.CribbageError):
        cb.Card(rank, suit)


@pytest.mark.parametrize(
    "text",
    [
        "5♣ 5♦ 5♥ J♠ with starter 5♠",
        "5C, 5D, 5H and JS, with the starter 5S.",
        "5C 5D 5H JS with the five of spades as the starter",
        "5C 5D 5H JS With 5S as starter.",
        "5C 5D 5H JS, and the cut card is 5S",
    ],
)
def test_a_starter_in_words(text):
    count = cb.explain(text)
    assert (str(count.hand), str(count.starter), cb.score(text)) == ("5♣ 5♦ 5♥ J♠", "5♠", 29)


def test_slices_and_sums_are_still_what_they_were():
    cards = cb.parse_cards("5C 5D 5H JS 5S")
    assert (str(cards[:4]), str(cards[:1] + cards[4:])) == ("5♣ 5♦ 5♥ J♠", "5♣ 5♠")
    assert cards[:1] + (7,) == (cb.Card(5, "C"), 7)  # noqa: RUF005
    for whole in (cards, cb.peg("4 6 5"), cb.discards(cb.DECK[:6], dealer=True), cb.patterns()):
        assert whole[1:3] == tuple(whole)[1:3]
        assert "<div" in whole[1:3]._repr_html_()
        assert all([repr(whole[:0]), whole[:0]._repr_html_()])


def test_an_error_shows_only_its_message_in_a_notebook():
    with pytest.raises(cb.CribbageError) as error:
        cb.parse_cards("6X")
    assert error.value._render_traceback_() == [f"CribbageError: {error.value}"]


def test_every_other_name_for_a_rank_or_a_suit():
    names = {"one": 1, "1": 1, "deuce": 2, "trey": 3, "0": 10, "t": 10, "knave": 11}
    assert {name: cb.Card.parse(f"{name} of clubs").rank for name in names} == names
    for spellings in ("♧ ♢ ♡ ♤", "♣ ♦ ♥ ♠", "club diamond heart spade"):
        assert [cb.Card.parse(f"5 {suit}").suit for suit in spellings.split()] == list("CDHS")

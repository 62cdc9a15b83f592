"""A whole play, as players write it."""

from random import Random

import pytest

import cribedu as cb
from cribedu.deal import Deal
from cribedu.kit.typed import read_play


def points(text, **options):
    return [play.points for play in read_play(text, **options).plays]


@pytest.mark.parametrize(
    "text",
    [
        "7 8 (15-2) 9 (24-3) 5 (29-1) 4 3 Q K (27-1)",
        "7 8 9 5 4 3 Q K",
        "7 8 15-2 9 24-3 5 29-1 4 3 Q K 27-1",
        "7-8(15-2)-9(24-3)-5(29-1)\r\n4-3-Q-K(27-1)",
        "7, 8 [15 for 2], 9 [24 for 3], 5 [go] / 4, 3, q, k [last card].",
        "7\u00a08 (15–2) 9 (24–3) 5 (29–1) | 4 3 Q K (27–1)",
        "7 (7) 8 (15) 9 (24) 5 (29) 4 (4) 3 (7) Q (17) K (27)",
        "7 8 (2) 9 (3 pts) 5 (1) 4 3 Q K (1)",
        "7H 8♠ （15-2） 9d (24-3) 5C (29-1) 4S 3S QH KH (27-1)",
        "[7, 8, 9, 5] [4, 3, Q, K]",
    ],
)
def test_a_forums_play_however_it_is_typed(text):
    _, notes, differences = read_play(text)
    assert points(text) == [0, 2, 3, 1, 0, 0, 0, 1]
    assert "start at card 5, the 4" in notes[0]
    assert differences == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7 8 15", [0, 2]),
        ("7 8 15, 9 24, 5 29", [0, 2, 3, 0]),
        ("4 7 11 J 21 K 31", [0, 0, 0, 2]),
        ("10 King 2 Ace go 3 4", [0, 0, 0, 0, 3, 5]),
        ("K Q 5 A A go A", [0, 0, 0, 0, 2, 7]),
        ("K Q 5 go 4 3", [0, 0, 0, 1, 0]),
        ("K Q J (30-3) go (1) 5", [0, 0, 4, 0]),
        ("K Q J (30-3) (1) 5", [0, 0, 4, 0]),
        ("K Q J 30-3, 1 for the go, 5", [0, 0, 4, 0]),
        ("K Q J (30-4) go (1) 5", [0, 0, 4, 0]),
        ("K Q 9 go for 1", [0, 0, 1]),
        ("K Q 9 (go 1) 8", [0, 0, 1, 0]),
        ("4 6 5 (15-2) (3)", [0, 0, 5]),
        ("A A (2)", [0, 2]),
        ("A A (2) A (6)", [0, 2, 6]),
    ],
)
def test_counts_and_goes_as_people_write_them(text, expected):
    assert (points(text), read_play(text).differences) == (expected, ())


def test_any_legal_play_is_split_where_its_counts_ended():
    rng, split = Random(1), 0
    for _ in range(300):
        *cards, starter = rng.sample([card for card in cb.DECK if card.rank != 11], 13)
        deal = Deal((cards[:4], cards[4:8]), cards[8:], starter)
        while deal.legal:
            deal = deal.lay(rng.choice(deal.legal))
        laid = [entry.play for entry in deal.entries]
        bare = read_play(" ".join(play.card.code for play in laid), last=True)
        called = read_play(" ".join(f"{p.card} ({p.count}-{p.points})" for p in laid))
        assert list(bare.plays) == list(called.plays) == laid
        assert bare.differences == called.differences == ()
        split += "new count" in "".join(bare.notes)
    assert split > 250


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("7 8 (15-2) 9 (24-2)", "Card 3, the 9, pegs 3 points (a run of three for 3), but 2 is"),
        ("7 8 (15-2) 9", "Card 3, the 9, pegs 3 points (a run of three for 3), but none is"),
        ("7 8 (16-2)", "Card 2, the 8, makes 15, and not 16."),
        ("7 8 16", "Card 2, the 8, makes 15, and not 16."),
        ("K Q 8 3 (31-2) go (1)", "makes 31, and pegs no point for the go"),
        ("K Q J (30-2) go (1)", "pegs 4 points"),
        ("K Q 8 3 (31-3)", "pegs 2 points"),
        ("K Q 5 (25-1) 4 3", "The 4 would have fitted on 25"),
        ("K Q 9 8 2", "The 2 would have fitted on 29"),
    ],
)
def test_where_the_writer_differs(text, words):
    (difference,) = read_play(text).differences
    assert words in difference


def test_one_count_is_read_as_the_library_reads_it():
    for text in ("4 6 5", "4-2-3", "(4 6 5)", "A A A A 2 2 2 2", "10-5", "five of hearts, KS"):
        for last in (False, True):
            assert read_play(text, last=last) == (cb.peg(text, last=last), (), ())
    assert points("K Q 9 go 2") == [0, 0, 0, 2]
    assert points("K Q J 5") == [0, 0, 4, 0]
    assert read_play("4 4 (pair)").notes == ("'pair' was passed over.",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "No cards"),
        ("(15-2)", "after a card"),
        ("7 8 (15-2-2)", "after a card"),
        ("7 8 15 2", r"For points, write '\(15-2\)'. For a card, write '\(15\) 2'"),
        ("K Q J go 1", r"For points, write '\(go-1\)'. For a card, write '\(go\) A'"),
        ("10 11 12", "'11' is not a rank"),
        ("7 8 Z", "'Z' is not a card"),
        ("K K K (30-7) K K", "fifth king"),
        ("KH Q J (30-4) KH", "there twice"),
        ("A 2 3 4 5 " * 4, "20 cards"),
        ("7 " * 600, "too long"),
    ],
)
def test_what_cannot_be_a_play(text, words):
    with pytest.raises(cb.CribbageError, match=words):
        read_play(text)


def test_the_librarys_peg_stays_strict():
    for text in ("7 8 9 5 4", "7 8 (15-2)"):
        with pytest.raises(cb.CribbageError):
            cb.peg(text)

from dataclasses import replace

import pytest
from hypothesis import given, settings

import cribedu as cb
from cribedu.deal import read_deal, replay
from tests.support import oracle


@pytest.mark.parametrize(
    ("cards", "last", "points"),
    [
        ("4 6 5", False, 5),
        ("6 7 8 6", False, 3),
        ("3 5 4 2 3", False, 4),
        ("6 5 6", False, 0),
        ("10 Q K", False, 0),
        ("3 3 2", False, 0),
        ("10 K 2 A 3 4", True, 5),
        ("K Q 8 3", True, 2),
        ("K Q 8 3", False, 2),
        ("5 5 5", False, 8),
        ("3 3 3 3", False, 12),
        ("Q K A", False, 0),
        ("a 2 3", False, 3),
        ("A 2 and 3", False, 3),
        ("2, a, 3", False, 3),
        ("A 2 3 4 5 6 7", False, 7),
        ("2H 4H 8H JH", False, 0),
        ([4, "6H", cb.Card(5, "S")], False, 5),
    ],
)
def test_points_for_the_last_card(cards, last, points):
    assert cb.peg(cards, last=last)[-1].points == points


def test_every_card_has_its_count_and_reason():
    plays = cb.peg("7 8 9", last=True)
    assert [(str(p.card), p.count, p.points) for p in plays] == [
        ("7", 7, 0),
        ("8", 15, 2),
        ("9", 24, 4),
    ]
    assert [c.kind for c in plays[-1].combinations] == ["run", "go"]


@pytest.mark.parametrize(
    ("cards", "why"),
    [
        ("K Q 8 4H", "4♥.*32"),
        ("2 2 2 2 2", "fifth two"),
        ("5H 5H", "twice"),
        ("", "No cards"),
        ("4 11", "11"),
        ({"4", "6"}, "no order"),
        ("4H S", "no rank"),
        ("a 5 and a 10", "is the 'a' an ace"),
        ("A five", "is the 'a' an ace"),
        ("a K, a 5", "is the 'a' an ace"),
    ],
)
def test_impossible_counts(cards, why):
    with pytest.raises(cb.CribbageError, match=why):
        cb.peg(cards)


def test_a_deal_worked_by_hand():
    ledger = cb.score_deal(
        pone="4C 5D KH QS", dealer="6H 7S 9D 9C", crib="AC 2D 8H KS", starter="JH"
    )
    assert [(e.phase, e.player, e.points) for e in ledger.entries if e.points] == [
        ("heels", "dealer", 2),
        ("play", "pone", 5),
        ("play", "dealer", 4),
        ("play", "dealer", 2),
        ("play", "pone", 1),
        ("hand", "pone", 9),
        ("hand", "dealer", 6),
    ]
    assert (ledger.pone, ledger.dealer, ledger.entries[-1].phase) == (15, 14, "crib")


@pytest.mark.parametrize(
    ("pone", "dealer", "why"),
    [
        ("KC QC JC AC", "9D KD QD JD", "Pone cannot lay J♣.*A♣"),
        ("KC QC JC AC", "9D KD QD AC", "A♣.*pone.*dealer"),
        ("KC QC JC 2H", "9D KD QD JD", "2♥.*pone.*crib"),
        ({"KC", "QC", "AC", "JC"}, "9D KD QD JD", "no order"),
        ("KC QC AC JC", frozenset({"9D", "KD", "QD", "JD"}), "no order"),
        ("KC QC JC", "9D KD QD JD", "Pone's hand needs 4"),
    ],
)
def test_impossible_deals(pone, dealer, why):
    with pytest.raises(cb.CribbageError, match=why):
        cb.score_deal(pone=pone, dealer=dealer, crib="2H 3H 4H 6H", starter="7S")


def play_at_the_table(hands):
    """Players say "go" in turn, and the last to lay a card takes the point."""
    laid, turn, count, passes = [], 0, 0, 0
    while any(hands):
        card = next((card for card in hands[turn] if count + card.value <= 31), None)
        if card:
            hands[turn].remove(card)
            count, passes = count + card.value, 0
            laid.append((turn, card, count))
        else:
            passes += 1
        turn = 1 - turn
        if passes == 2:
            turn, count, passes = 1 - laid[-1][0], 0, 0
    return laid


@given(oracle.some_cards(13))
@settings(max_examples=300)
def test_random_legal_deals(cards):
    laid = play_at_the_table([cards[:4], cards[4:8]])
    pone, dealer = ([card for who, card, _ in laid if who == player] for player in (0, 1))
    crib, starter = cards[8:12], cards[12]
    ledger = cb.score_deal(pone=pone, dealer=dealer, crib=crib, starter=starter)

    plays = [(e.player == "dealer", e.play) for e in ledger.entries if e.phase == "play"]
    assert [(who, play.card, play.count) for who, play in plays] == laid
    assert sorted(play.card for _, play in plays) == sorted(cards[:8])
    for (_, play), following in zip(plays, [*laid[1:], None], strict=True):
        ends = following is None or following[2] == following[1].value
        awards = [c.points for c in play.combinations if c.kind in ("go", "thirty-one")]
        assert play.count <= 31
        assert awards == ([2 if play.count == 31 else 1] if ends else [])
    assert [e.points for e in ledger.entries[-3:]] == [
        oracle.total(pone, starter),
        oracle.total(dealer, starter),
        oracle.total(crib, starter, crib=True),
    ]
    assert (ledger.entries[0].phase == "heels") == (starter.rank == 11)


DEAL = read_deal("4C 5D KH QS", "6H 7S 9D 9C", "AC 2D 8H KS", "JH")


def test_a_deal_knows_what_may_come_next():
    assert (DEAL.phase, DEAL.legal) == ("heels", ())
    deal = DEAL.take_points()
    for card in cb.parse_cards("4C 6H 5D 7S"):
        deal = deal.lay(card)
    assert (deal.turn, str(deal.legal), deal.scores, DEAL.entries) == (
        "dealer",
        "9♦ 9♣",
        (5, 6),
        (),
    )
    with pytest.raises(cb.CribbageError, match="may lay 9♦ or 9♣"):
        deal.lay(cb.Card(13, "H"))
    with pytest.raises(cb.CribbageError, match="must be laid"):
        deal.take_points()
    after_31 = deal.lay(cb.Card(9, "C"))
    assert (after_31.pile, after_31.turn, str(after_31.legal)) == ((), "pone", "K♥ Q♠")


@pytest.mark.parametrize(
    ("start", "winner", "phase"),
    [
        ((120, 119), "dealer", "heels"),
        ((116, 118), "pone", "play"),
        ((106, 112), "pone", "hand"),
        ((105, 107), "dealer", "hand"),
        ((105, 106), None, "crib"),
    ],
)
def test_the_game_ends_the_moment_that_someone_reaches_121(start, winner, phase):
    end = replay(replace(DEAL, start=start))[-1]
    assert (end.winner, end.entries[-1].phase, end.legal) == (winner, phase, ())
    with pytest.raises(cb.CribbageError, match="over"):
        end.take_points()

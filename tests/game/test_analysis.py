"""The chance of winning, and the ranking of throws and cards."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest

import cribedu as cb
from cribedu import game
from cribedu.deal import Deal, Seat, replay
from cribedu.game import hidden, winning
from cribedu.game.search import Pile, Search, moves
from cribedu.game.view import in_the_play
from cribedu.game.worth import losing_cards
from cribedu.kit.coach import advice
from tests.scripts import game_tables
from tests.support import oracle
from tests.support.positions import could_hold, first_out, in_one_deal, position

CASUAL, EXPERT = game.player("casual"), game.player("expert")


@pytest.mark.parametrize(
    ("dealer", "pone", "published"),
    [(0, 0, 0.5625), (35, 37, 0.505), (105, 105, 0.793), (115, 115, 0.230)],
)
def test_the_chance_of_winning_is_near_the_cribbager_projects(dealer, pone, published):
    assert game.win_chance(dealer, pone) == pytest.approx(published, abs=0.03)


def test_a_point_never_hurts_and_only_what_is_needed_matters():
    table = np.array([[game.win_chance(d, p) for p in range(121)] for d in range(121)])
    assert 0 <= table.min() < table.max() <= 1
    assert np.diff(table, axis=0).min() >= 0 >= np.diff(table, axis=1).max()
    assert game.win_chance(10, 20, target=61) == table[70, 80]


@pytest.mark.parametrize("scores", [(121, 0), (0, -1), (1.5, 0), ("9", 9)])
def test_scores_of_no_game_are_refused(scores):
    with pytest.raises(cb.CribbageError, match=r"0 to 120|whole number"):
        game.win_chance(*scores)


def test_working_backward_agrees_with_playing_every_game_forward():
    deals = [
        [(Seat.DEALER, 1), (Seat.PONE, 4), (Seat.DEALER, 2)],
        [(Seat.PONE, 2), (Seat.DEALER, 3), (Seat.PONE, 0), (Seat.DEALER, 4)],
    ]

    def dealer_wins(needs, deal):
        for seat, points in deal:
            if (needs := needs | {seat: needs[seat] - points})[seat] <= 0:
                return seat is Seat.DEALER
        return 1 - sum(dealer_wins({s.other: n for s, n in needs.items()}, d) for d in deals) / 2

    table = game_tables.dealer_wins(deals, target=12)
    for dealer, pone in np.ndindex(table.shape):
        needs = {Seat.DEALER: dealer + 1, Seat.PONE: pone + 1}
        assert table[dealer, pone] == pytest.approx(sum(dealer_wins(needs, d) for d in deals) / 2)


@pytest.mark.parametrize("seat", Seat)
def test_a_sample_of_the_pegging_table_is_derived_again(seat):
    hands = Random(1).sample(winning.HANDS, 6)
    shipped = 100 * np.array([winning.pegging(seat)[hand] for hand in hands])
    levelling = np.array([game_tables.pegging(seat, hand) for hand in hands]) - shipped
    assert np.ptp(levelling, axis=0).max() < 1.01  # The same is taken off every hand.


@pytest.mark.exhaustive
def test_the_other_tables_are_derived_again():
    assert game_tables.keenness(Seat.PONE) == list(winning.keenness(Seat.PONE).values())
    deals = map(game_tables.played_for_points, range(250))
    table = game_tables.dealer_wins([w for d in deals for w in game_tables.with_any_starter(d)])
    assert abs(table - np.array(winning.dealer_wins())[1:, 1:]).mean() < 0.01


def test_the_quick_pile_agrees_with_the_rules():
    rng = Random(1)
    for _ in range(3000):
        low, laid = rng.randint(1, 9), []
        ranks = rng.sample([*range(low, low + 5 + 2 * (low == 1))] * 4, 12)
        for rank in ranks:
            options = moves(Pile.of(laid))
            assert (rank in options) == (sum(min(each, 10) for each in (*laid, rank)) <= 31)
            if rank in options:
                laid.append(rank)
                assert options[rank][0] == oracle.pegged(laid)


def test_the_search_of_one_known_hand_agrees_with_a_real_deal():
    rng = Random(2)
    for _ in range(300):
        cards = cb.parse_cards(rng.sample(cb.DECK, 13))
        deal = Deal((cards[:4], cards[4:8]), cards[8:12], cards[12])
        while deal.phase in ("heels", "play"):
            order = list(moves(Pile.of(card.rank for card in deal.pile)))
            first = min(deal.legal, key=lambda card: order.index(card.rank), default=None)
            deal = deal.lay(first) if first else deal.take_points()
        plays = [entry for entry in replay(deal)[-1].entries if entry.play]
        pone, dealer = (tuple(sorted(card.rank for card in hand)) for hand in deal.hands)
        _, margin = Search({pone: 1}, (99, 99), lambda *_: 0, 5).from_the_lead(dealer, i_lead=False)
        assert margin == sum(e.points if e.player == "dealer" else -e.points for e in plays)


def test_the_order_of_the_play_and_what_a_go_rules_out_come_from_the_view_alone():
    gos = 0
    for seed in range(300):
        for state, view in in_one_deal(seed, game.player("random", seed=seed)):
            assert in_the_play(replace(view, pile=(), legal=())) == view
            if len(view.laid[1]) < 4:
                possible = could_hold(view, state.deal.entries)
                assert set(hidden.unseen_cards(view)) == set(possible)
                hand = tuple(sorted(card.rank for card in state.deal.held(view.seat.other)))
                assert len(hand) > 2 or hidden.likely_hands(view)[hand] > 0
                gos += len(possible) < 45 - len(view.laid[1])
    assert gos > 100


@pytest.mark.parametrize("theirs", ["5H 7H", "JH 2H", "JS 2C", "5C 6C"])
def test_the_opponents_show_agrees_with_every_way_to_hold_it(theirs, monkeypatch):
    monkeypatch.setattr(winning, "flush_keenness", lambda: 1)
    view, scores = position("AD 3S 4D", "2D", theirs, starter="KH"), {}
    for two in combinations(hidden.unseen_cards(view), 2):
        ranks = tuple(card.rank for card in two)
        scores.setdefault(ranks, Counter())[oracle.total((*view.laid[1], *two), view.starter)] += 1
    for ranks, ways in scores.items():
        shares = {points: n / ways.total() for points, n in ways.items()}
        assert hidden.Shows(view, view.starter).of(ranks) == pytest.approx(shares)


def test_a_fifteen_that_was_not_made_is_probably_not_held():
    def share_with_an_eight(reply):
        hands = hidden.likely_hands(position("AD 2S KD", "7C", reply, dealer=False))
        return Fraction(
            sum(weight for hand, weight in hands.items() if 8 in hand), sum(hands.values())
        )

    assert share_with_an_eight("9D") < 0.1 < share_with_an_eight("7D")


@pytest.mark.parametrize(
    ("view", "losing"),
    [
        (("AH QD", "2S 3C", "6S 2D 4D", (114, 111), "KS", "8C 5S"), {"QD": 0, "AH": 3}),
        (("4H 7H", "QH 3C", "4D 2D AS", (114, 113), "5C", "4S JD"), {"7H": 3, "4H": 6}),
        (("5H JS", "9C 3C", "2H AH 4D", (115, 114), "5C", "7S 9H"), {"JS": 3, "5H": 12}),
        (("9S JC", "TC 3D", "TS 8D AD", (114, 113), "5S", "2S QD"), {"JC": 0, "9S": 6}),
        (("8D TD", "QS 9S", "2S TC 2C", (113, 107), "TH", "6H KD"), {"8D": 0, "TD": 4}),
        (("AH 3C", "QD 5C", "9D 7S 8D", (114, 110), "4S", "3S TD"), {"AH": 6, "3C": 9}),
    ],
)
def test_endgames_in_which_the_points_mislead(view, losing):
    *cards, scores, starter, thrown = view
    view = position(*cards, scores=scores, starter=starter, thrown=thrown)
    assert [choice.cards[0].code for choice in game.analyse(view)] == list(losing)
    assert {card.code: len(losing_cards(view, card)) for card in view.legal} == losing


def endgames(seeds):
    """I have two cards that fit, and they have one card. Both are near the end."""
    for seed in seeds:
        rng = Random(seed)
        for state, view in in_one_deal(
            seed, CASUAL if seed % 2 else game.player("random", seed=seed)
        ):
            if len(view.legal) == len(view.cards) == 2 and len(view.laid[1]) == 3:
                for _ in range(6):
                    scores = rng.randint(108, 120), rng.randint(106, 120)
                    yield replace(view, scores=scores), could_hold(view, state.deal.entries)


@pytest.mark.parametrize("deals", [150, pytest.param(2500, marks=pytest.mark.exhaustive)])
def test_no_card_is_chosen_that_another_dominates(deals):
    dominated = 0
    for view, lasts in endgames(range(deals)):
        ends = {card: [first_out(view, card, last) for last in lasts] for card in view.legal}
        for card, winners in ends.items():
            assert len(losing_cards(view, card)) == winners.count("them")
        for good, bad in (view.legal, view.legal[::-1]):
            losses = ends[good].count("them"), ends[bad].count("them")
            # The one loses less often, and wherever it does not win outright, the other loses.
            pairs = zip(ends[good], ends[bad], strict=True)
            if losses[0] < losses[1] and all(a == "me" or b == "them" for a, b in pairs):
                dominated += 1
                assert EXPERT.lay(view) == good
                assert advice.card_hint(view).startswith(f"Lay {good}.")
    assert dominated > deals / 5


def test_a_throw_counts_what_the_kept_cards_will_peg():
    six = "AC 3D 4H 4S 5C 5D"
    table = cb.discards(six, dealer=False, opponent="skilled")
    assert [card.rank for card in table[0].toss] == [1, 4]
    choices = game.analyse(game.View.dealt(six, dealer=False))
    assert [card.rank for card in choices[0].cards] == [1, 5]
    assert 0.5 < choices[0].points - choices.choosing(table[0].toss).points < 1.5
    for choice in choices:
        assert choice.throw.prospect.net == pytest.approx(table.throwing(choice.cards).net)


def test_near_the_end_the_best_throw_is_not_the_one_with_the_best_mean():
    late = game.analyse(game.View.dealt("2C 3D 7H 8S 8C KD", dealer=False, scores=(107, 117)))
    assert str(late[0].cards) == "3♦ K♦"
    assert [choice.win for choice in late] == sorted((c.win for c in late), reverse=True)
    assert len(late) == 15


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("5C 5D", "needs a view"),
        (game.View.dealt("AC 3D 4H 4S 5C 5D", dealer=True, scores=(121, 0)), "ends the game"),
        (replace(position("AC 3D 4H 4S", "", "5C"), legal=()), "no choice to make"),
        (replace(position("AC 3D 4H 4S", "", "5C"), starter=cb.DECK[0]), "A♣ is given twice"),
    ],
)
def test_what_cannot_be_analysed(view, words):
    with pytest.raises(cb.CribbageError, match=words):
        game.analyse(view)

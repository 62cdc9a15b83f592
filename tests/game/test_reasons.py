"""The data behind the coach's reasons, against positions that are played out with `Deal`."""

import re
from collections import Counter
from itertools import islice
from random import Random
from statistics import mean

import pytest

import cribedu as cb
from cribedu import game
from cribedu.game import reasons
from cribedu.game.analysis import points_in
from cribedu.kit.coach import advice
from cribedu.kit.panels.tools import TableToolsPanel
from tests.support.playouts import near_121
from tests.support.positions import position


def cards_of(plays):
    return [play.card for play in plays]


def check_replies(truth, found):
    for card, said in ((found.safer, found.after_safer), (found.riskier, found.after_riskier)):
        replies = truth.pegging(card, found.at_least)
        assert (set(said.ranks), said.cards) == ({reply.rank for reply in replies}, len(replies))
    by_rank = {reply.rank: points for reply, points in replies.items()}
    assert found.pegged == tuple(by_rank[rank] for rank in found.after_riskier.ranks)


def check_reason(truth, best, other, found):
    match found:
        case reasons.Wins(plays):
            assert truth.wins(plays[0].card)
            assert truth.laying(cards_of(plays)) >= points_in(plays) >= truth.view.needs[0]
        case reasons.SameRank():
            assert best.rank == other.rank
        case reasons.LosesToFewerLastCards():
            assert found.unseen == len(truth.unseen)
            assert found.losing_after_best == truth.losing_last_cards(best)
            assert found.losing_after_other == truth.losing_last_cards(other)
        case reasons.AllowsFewerReplies():
            check_replies(truth, found)
            assert found.after_safer.cards < found.after_riskier.cards
        case reasons.AllowsSmallerReplies(replies, most):
            check_replies(truth, replies)
            assert most == max(truth.replies(best).values()) < max(truth.replies(other).values())
        case reasons.PegsMore(plays, _, fewer):
            assert points_in(plays) == truth.sure_points(best) > truth.sure_points(other) == fewer
        case reasons.SetsUpAScore(_, comeback, reply_may_score):
            replies = {
                r: n for r, n in truth.replies(best).items() if r.rank in comeback.after.ranks
            }
            assert (len(replies), any(replies.values())) == (comeback.after.cards, reply_may_score)
            assert {truth.answer(best, r, comeback.card) for r in replies} == {comeback.points}
        case reasons.PegsMoreAfterAGo(plays):
            assert truth.laying(cards_of(plays)) == points_in(plays)
        case reasons.LeavesLessRoom():
            assert len(truth.replies(best)) < len(truth.replies(other))
        case _:
            assert found.best.win >= found.other.win


def check_card(truth, card, seen):
    view, outlook = truth.view, reasons.outlook_of(truth.view, card)
    assert outlook.wins == truth.wins(card)
    if outlook.wins:
        assert reasons.choice_of(view, card).win == 1
        seen["a win" if outlook.wins_at_once else "a win through the go"] += 1
    else:
        assert outlook.sure_points == truth.sure_points(card)
        pegged = {reply.rank: points for reply, points in truth.replies(card).items()}
        assert {rank: play.points for rank, play in outlook.reply_plays.items()} == pegged
        assert outlook.losing_replies.cards == len(truth.pegging(card, view.needs[1]))
    best = reasons.best_card(view)
    if reasons.missed_a_win(view, card):
        assert truth.wins(best)
        assert truth.can_fail(card)
        seen["a missed win"] += 1
    if card != best:
        check_reason(truth, best, card, found := reasons.reason_against_card(view, card))
        seen[type(found).__name__] += 1
        if risk := reasons.risk_of_the_best(view, card):
            check_reason(truth, card, best, risk)
            seen["a risk"] += 1


@pytest.mark.parametrize(
    ("positions", "kinds"), [(150, 10), pytest.param(2000, 14, marks=pytest.mark.exhaustive)]
)
def test_every_count_and_every_sure_win_or_loss_comes_about(positions, kinds):
    seen = Counter()
    for truth in islice(near_121(), positions):
        for card in truth.view.legal:
            check_card(truth, card, seen)
    assert len(seen) >= kinds, seen


def test_the_go_is_counted_among_the_ways_that_the_opponent_goes_out():
    link = "#cards=5S+JH+JS&starter=6S&thrown=AS+4D&laid=KD&faced=5D&mine=113&theirs=120&seat=pone"
    view = TableToolsPanel.start(link).tools[-1].view
    words = advice.card_reason(view, cb.Card.parse("JH"))
    assert "counting any go. That is 41 cards that they could hold, against 16 after J♥." in words


@pytest.mark.parametrize(
    ("cards", "card", "score", "words"),
    [
        # Pone has said go at 27. The two makes 29, and then the four does not fit.
        (("2H 4H", "5C 3D", "KC 9C"), "2H", 120, "The 2♥ wins the game: last card"),
        # Both cards fit, so the dealer lays one and then the other, and has the go.
        (("AH 2H", "5C 3D", "KC 9C"), "AH", 120, "The A♥ wins .* go on to lay 2♥"),
        # Pone has no cards left, so the last card is sure to be the dealer's.
        (("2H 4H", "QC 9D", "KC TC AS 7D"), "2H", 120, "The 2♥ wins .* lay 4♥, and peg 1 in all"),
    ],
)
def test_a_card_that_wins_through_the_go_missed_nothing(cards, card, score, words):
    view = position(*cards, scores=(score, 115), thrown="8S 8H")
    card = cb.Card.parse(card)
    assert advice.review_card(view, card).words == ""
    assert re.match(words, advice.card_reason(view, card))


def test_a_win_that_is_only_put_off_is_not_missed():
    """The dealer always pegs a point, and pone is too far behind to get there first."""
    view = position("7C AD 2H QD", "", "7D", scores=(120, 60))
    assert [advice.review_card(view, card).words for card in view.legal] == [""] * 4


@pytest.mark.exhaustive
def test_in_a_close_race_a_cards_forecast_is_within_five_points():
    class Forecaster:
        discard = game.player("expert").discard

        def __init__(self):
            self.forecasts = []

        def lay(self, view):
            self.forecasts.append((best := game.analyse(view)[0]).win)
            return best.cards

    gaps = [], []
    for seed in range(7_000_000, 7_000_800):
        rng, players = Random(seed), (Forecaster(), Forecaster())
        start = rng.randint(116, 120), rng.randint(112, 120)
        winner = game.play(*players, seed=seed, start=start).winner
        for place, player in enumerate(players):
            gaps[place].extend(first - (winner == place) for first in player.forecasts[:1])
    assert [mean(each) for each in gaps] == pytest.approx([0, 0], abs=0.05)

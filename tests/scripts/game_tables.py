"""Derive cribedu/game/tables.json: python -m tests.scripts.game_tables

Each table rests only on those before it, so nothing depends on the file that it replaces.
docs/game.md says what they mean. It takes about ten minutes.
"""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, exp, prod
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np

import cribedu as cb
from cribedu.cards import Cards
from cribedu.deal import GAME, Phase, Seat, Side
from cribedu.game import hidden, winning, worth
from cribedu.game.playing import GameState
from cribedu.game.search import Search
from cribedu.game.view import View
from cribedu.notation import JACK, RANKS
from cribedu.odds.quick_score import rank_points

FILE = Path(winning.__file__).with_name("tables.json")
SEED, DEALS = 2_000_000, 4000
WAVERING = 0.3
"""A throw that is worse by this many points is made 1/e times as often."""
LEAST_KEEN = 2
OPPONENTS = 400
MOST_POINTS = 90


def ways(ranks, without=()):
    return prod(comb(4 - without.count(rank), n) for rank, n in Counter(ranks).items())


@cache
def with_each_starter(hand):
    nobs = hand.count(JACK) / 4
    fits = [rank for rank in RANKS if hand.count(rank) < 4]
    return {rank: sum(rank_points((*hand, rank))) + nobs for rank in fits}


def keenness(seat):
    """Over every six ranks, by the means of the hand and the crib, leaving out flushes."""
    dealer, kept = seat is Seat.DEALER, Counter()
    means = cb.crib_means(dealer=dealer, opponent="skilled")
    cribs = {toss: float(mean if dealer else -mean) for toss, mean in means.items()}
    for six in filter(ways, combinations_with_replacement(RANKS, 6)):
        appeal = []
        for places in combinations(range(6), 2):
            hand = tuple(rank for place, rank in enumerate(six) if place not in places)
            mean = (
                sum(n * (4 - six.count(rank)) for rank, n in with_each_starter(hand).items()) / 46
            )
            appeal.append((hand, exp((mean + cribs[six[places[0]], six[places[1]]]) / WAVERING)))
        share = ways(six) / sum(weight for _, weight in appeal)
        for hand, weight in appeal:
            kept[hand] += weight * share
    return [max(round(1000 * kept[h] / ways(h) / comb(48, 2)), LEAST_KEEN) for h in winning.HANDS]


def flush_keenness(deals=4000):
    """The odds that four different ranks are kept as a flush, against the 1 to 63 of chance."""
    rng, suited = Random(SEED), Counter()
    for number in range(deals):
        keep = cb.discards(rng.sample(cb.DECK, 6), dealer=bool(number % 2))[0].keep
        if len({card.rank for card in keep}) == 4:
            suited[len({card.suit for card in keep}) == 1] += 1
    return round(63 * suited[True] / suited[False])


def pegging(seat, hand):
    """What this hand pegs, and gives up, in hundredths of a point."""
    cards = Cards(cb.Card(rank, "CDHS"[hand[:n].count(rank)]) for n, rank in enumerate(hand))
    none = Cards()
    view = View(cards, seat is Seat.DEALER, (0, 0), none, None, none, (none, none), cards)
    weights = hidden.thinned(hidden.likely_hands(view), OPPONENTS)
    large = 10**9  # The search makes the most of the margin, and carries my points beneath it.

    def ending(theirs, my_points, their_points):
        return large * (my_points - their_points) + my_points

    search = Search(weights, view.needs, ending, foresight=3)
    both, margin = search.from_the_lead(hand, i_lead=seat is Seat.PONE)
    mine, total = both - large * margin, sum(weights.values())
    return round(100 * mine / total), round(100 * (mine - margin) / total)


class ForPoints:
    """The expert as it would be on an endless board."""

    def discard(self, view):
        def points(choice):
            pegs = winning.pegging(view.seat)[tuple(sorted(card.rank for card in choice.keep))]
            return choice.net + pegs.mine - pegs.theirs

        return max(cb.discards(view.cards, dealer=view.dealer, opponent="skilled"), key=points).toss

    def lay(self, view):
        if len(view.legal) == 1:
            return view.legal[0]
        worths = worth.searched(view, lambda *_: 0)
        return max(view.legal, key=lambda card: (worths[card.rank], card.rank))


def played_for_points(seed):
    """A deal, to the end of the play."""
    player, state = ForPoints(), GameState(seed)
    state = state.throw({side: player.discard(state.view(side)) for side in Side})
    while (deal := state.deal).phase in (Phase.HEELS, Phase.PLAY):
        view = state.view(state.side(deal.turn))
        state = replace(
            state, deal=deal.lay(player.lay(view)) if deal.legal else deal.take_points()
        )
    return deal


def with_any_starter(deal):
    """Who scores how much, in order, once for each card that could have been cut."""
    play = [(entry.player, entry.points) for entry in deal.entries if entry.play]
    return [
        [
            (Seat.DEALER, 2 * (starter.rank == JACK)),
            *play,
            (Seat.PONE, cb.score(deal.hands[0], starter)),
            (Seat.DEALER, cb.score(deal.hands[1], starter)),
            (Seat.DEALER, cb.score(deal.crib, starter, crib=True)),
        ]
        for starter in cb.DECK
        if starter not in (*deal.hands[0], *deal.hands[1], *deal.crib)
    ]


def dealer_wins(deals, target=GAME):
    """Work backward from the end. Rows are what the dealer needs, and columns what pone needs."""
    size = target + MOST_POINTS
    dealer_out, totals = np.zeros((size, size)), np.zeros((size, size))
    for deal in deals:
        dealer = pone = 0
        for seat, points in deal:
            if seat is Seat.PONE:
                pone += points
            elif points:
                dealer_out[dealer + 1 : dealer + points + 1, pone + 1 :] += 1 / len(deals)
                dealer += points
        totals[dealer, pone] += 1 / len(deals)
    wins = np.zeros((target + 1, target + 1))
    for both in range(2, 2 * target + 1):  # Every deal scores, so it leads to a smaller sum.
        for dealer in range(max(1, both - target), min(target, both - 1) + 1):
            pone = both - dealer
            next_deal = 1 - wins[pone:0:-1, dealer:0:-1].T  # The seats change.
            wins[dealer, pone] = (
                dealer_out[dealer, pone] + (totals[:dealer, :pone] * next_deal).sum()
            )
    return wins[1:, 1:]


def levelled(seat, deals):
    """The search knows its opponent's habits, and so flatters every hand. Take that off."""
    table, really = winning.pegging(seat), Counter()
    for entry in (entry for deal in deals for entry in deal.entries if entry.play):
        really[entry.player] += entry.points / len(deals)
    kept = (tuple(sorted(card.rank for card in deal.hands[seat.place])) for deal in deals)
    too_much = np.mean([table[hand] for hand in kept], axis=0) - [really[seat], really[seat.other]]
    return np.rint(100 * (np.array(list(table.values())) - too_much)).T.astype(int).tolist()


def in_parallel(work, jobs):
    with get_context("fork").Pool() as pool:  # A fork has the tables that are derived so far.
        return pool.starmap(work, jobs, chunksize=20)


def main():
    tables = {"keenness": {seat: keenness(seat) for seat in Seat}, "flush": flush_keenness()}
    winning._shipped = lambda: tables
    tables["pegging"] = {
        seat: list(zip(*in_parallel(pegging, [(seat, h) for h in winning.HANDS]), strict=True))
        for seat in Seat
    }
    deals = in_parallel(played_for_points, [(SEED + number,) for number in range(DEALS)])
    tables["pegging"] = {seat: levelled(seat, deals) for seat in Seat}
    wins = dealer_wins([way for deal in deals for way in with_any_starter(deal)])
    tables["dealer_wins"] = np.rint(wins * winning.WIN_SCALE).astype(int).tolist()
    FILE.write_text(json.dumps(tables, separators=(",", ":")).replace("],", "],\n") + "\n")


if __name__ == "__main__":
    main()

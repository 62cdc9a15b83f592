"""How well the expert plays, and how well its forecasts come true. It takes a few hours.

python -m tests.scripts.strength [released | casual | self-play | races | ideas | coach] [NUMBER]
"""

import sys
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tqdm import tqdm

import cribedu as cb
from cribedu import game
from cribedu.deal import Seat, Side
from cribedu.game import hidden, winning, worth
from cribedu.game.matches import Match
from cribedu.game.playing import GameState
from cribedu.kit.coach import advice
from tests.scripts.released_expert import Released
from tests.support.positions import in_one_deal

SEED = 5_000_000
"""No seed from here up was used in tuning, or for the tables."""
RELEASE = "edac335"
EXPERT = game.player("expert")
OPPONENTS = {"casual": game.player("casual")}


def over_seeds(work, number):
    with get_context("fork").Pool() as pool:
        return list(tqdm(pool.imap(work, range(SEED, SEED + number)), total=number, disable=None))


def with_interval(values, form):
    return f"{mean(values):{form}} ± {1.96 * stdev(values) / len(values) ** 0.5:{form}}"


def from_both_seats(opponent, seed):
    """The expert's share of two games, in which the players have each other's cards."""
    first = game.play(EXPERT, OPPONENTS[opponent], seed=seed).winner == 0
    second = game.play(OPPONENTS[opponent], EXPERT, seed=seed).winner == 1
    return (first + second) / 2


def against(opponent, games):
    shares = over_seeds(partial(from_both_seats, opponent), games // 2)
    print(f"Against {opponent}: {2 * sum(shares):.0f} of {games}, {with_interval(shares, '.1%')}")


class Forecaster:
    """The expert, noting its chance of winning at each choice."""

    def __init__(self):
        self.forecasts = []

    def discard(self, view):
        if view.dealer:
            self.forecasts.append(("win_chance", game.win_chance(*view.scores)))
        else:
            self.forecasts.append(("win_chance", 1 - game.win_chance(*view.scores[::-1])))
        return self._choose("a throw", view)

    def lay(self, view):
        return self._choose("a card", view) if view.legal[1:] else view.legal

    def _choose(self, kind, view):
        best = game.analyse(view)[0]
        self.forecasts.append((kind, best.win))
        return best.cards


def one_game(seed):
    """The winner, each forecast with whether it came true, and the points of the whole deals."""
    players = Forecaster(), Forecaster()
    result, points = game.play(*players, seed=seed), Counter()
    for entry in (entry for ledger in result.ledgers[:-1] for entry in ledger.entries):
        points[entry.player, entry.phase] += entry.points
    forecasts = [(*f, n == result.winner) for n, p in enumerate(players) for f in p.forecasts]
    return result.winner, forecasts, points, len(result.ledgers) - 1


def self_play(games):
    winners, forecasts, points, deals = zip(*over_seeds(one_game, games), strict=True)
    means = {k: round(n / sum(deals), 2) for k, n in sorted(sum(points, Counter()).items())}
    print(f"{sum(deals)} deals: {means}. The first dealer: {Match(games, winners.count(0))}")
    tenths = defaultdict(list)
    for kind, chance, won in (each for game_of in forecasts for each in game_of):
        tenths[kind, min(int(10 * chance), 9)].append((chance, won))
    for (kind, _), found in sorted(tenths.items()):
        chances, won = zip(*found, strict=True)
        print(f"{kind}: {len(found)} forecasts of {mean(chances):.1%}, {mean(won):.1%} won")


def one_race(seed):
    """Each player's forecasts for cards, with whether they came true. The dealer's come first."""
    rng, players = Random(seed), (Forecaster(), Forecaster())
    start = rng.randint(116, 120), rng.randint(112, 120)
    winner = game.play(*players, seed=seed, start=start).winner
    cards = [[chance for kind, chance in p.forecasts if kind == "a card"] for p in players]
    return [[(chance, n == winner) for chance in each] for n, each in enumerate(cards)]


def races(games):
    played = over_seeds(one_race, games)
    for place, seat in enumerate(("The dealer", "Pone")):
        for card in range(3):
            found = [race[place][card] for race in played if race[place][card:]]
            chances, won = zip(*found, strict=True)
            gap = with_interval([chance - result for chance, result in found], ".1%")
            print(
                f"{seat}, choice {card + 1}: {len(found)} forecasts of {mean(chances):.1%}, "
                f"{mean(won):.1%} won, a gap of {gap}"
            )


@contextmanager
def without(idea):
    evenly, unpegged = (dict.fromkeys(winning.HANDS, x) for x in (1, winning.Pegging(3, 3)))
    changes = {
        "the play in a throw": (winning, "pegging", lambda _: unpegged),
        "which hands are kept": (hidden, "_keenness", lambda _: evenly),
        "points passed up": (hidden, "_PASSING_UP", 1),
        "the second choice": (worth, "_CHOICES", 1),
    }
    with patch.object(*changes[idea]):
        yield


IDEAS = ("the play in a throw", "which hands are kept", "points passed up", "the second choice")


def choices(view, idea):
    """Not through `analyse`, which would remember its answer from before the change."""
    ranked = game.analysis.ranked_cards if view.starter else game.analysis.ranked_throws
    if not idea:
        return ranked(view)[0].cards
    with without(idea):
        return ranked.__wrapped__(view)[0].cards


def one_deal(seed, seat, idea=None):
    """That seat's points less the other's, when it alone lacks the idea."""
    state = GameState(seed)
    lacks = {seat: idea, seat.other: None}
    state = state.throw({s: choices(state.view(s), lacks[state.seat(s)]) for s in Side})
    while (deal := state.deal).legal or deal.phase == "heels":
        view = state.view(state.side(deal.turn))
        cards = choices(view, lacks[deal.turn]) if deal.legal[1:] else deal.legal
        state = replace(state, deal=deal.lay(cards[0]) if cards else deal.take_points())
    # The show is averaged over every starter, to take out most of the luck.
    cuts = [card for card in cb.DECK if card not in (*deal.hands[0], *deal.hands[1], *deal.crib)]
    pone, dealer = (mean(cb.score(hand, cut) for cut in cuts) for hand in deal.hands)
    crib = mean(cb.score(deal.crib, cut, crib=True) for cut in cuts)
    lead = deal.scores[0] + pone - deal.scores[1] - dealer - crib
    return lead if seat is Seat.PONE else -lead


def gains(seed):
    seat = Seat.of(seed % 2)
    return [one_deal(seed, seat) - one_deal(seed, seat, idea) for idea in IDEAS]


def ideas(deals):
    for idea, found in zip(IDEAS, zip(*over_seeds(gains, deals), strict=True), strict=True):
        print(f"{idea}: {with_interval(found, '.2f')} points a deal, over {deals} deals")


def margin(state, side, card, player):
    """That side's pegging less the other's, if it lays this card and both go on as `player`."""
    state = replace(state, deal=state.deal.lay(card))
    while state.deal.legal:
        card = player.lay(state.view(state.side(state.deal.turn)))
        state = replace(state, deal=state.deal.lay(card))
    return state.scores[side] - state.scores[side.other]


def faults(seed):
    """Where the coach faults a casual player's card, try its own against the real hidden cards."""
    found = []
    for state, view in in_one_deal(seed, casual := OPPONENTS["casual"]):
        card, side = casual.lay(view), state.side(view.seat)
        if "cost about" in (remark := advice.review_card(view, card)).words:
            ours = EXPERT.lay(view)
            gained = [
                margin(state, side, ours, p) - margin(state, side, card, p)
                for p in (casual, EXPERT)
            ]
            found.append(("passes up" in advice.card_hint(view), remark.points, *gained))
    return found


def coach(deals):
    found = [each for deal in over_seeds(faults, deals) for each in deal]
    for kind, some in (("All", found), ("Passing up points", [f for f in found if f[0]])):
        _, said, *gained = zip(*some, strict=True)
        truths = " and ".join(with_interval(each, ".2f") for each in gained)
        print(f"{kind}: {len(said)} remarks said {mean(said):.2f}, and gained {truths}")


def released(games):
    with TemporaryDirectory() as folder:
        OPPONENTS[RELEASE] = Released(RELEASE, Path(folder))
        against(RELEASE, games)


PARTS = {
    "released": (released, 10_000),
    "casual": (partial(against, "casual"), 1000),
    "self-play": (self_play, 2000),
    "races": (races, 1500),
    "ideas": (ideas, 2000),
    "coach": (coach, 1500),
}

if __name__ == "__main__":
    for part in sys.argv[1:2] or PARTS:
        measure, number = PARTS[part]
        measure(int(sys.argv[2]) if sys.argv[2:] else number)

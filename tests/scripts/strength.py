"""How well the players play, and how well the coach judges. It takes about an hour.

python -m tests.scripts.strength [GAMES [SEED]]
"""

import sys
from collections import Counter
from dataclasses import replace
from statistics import mean, stdev

import cribedu as cb
from cribedu import game
from cribedu.coach import laying
from cribedu.game.matches import Match
from cribedu.game.state import GameState
from cribedu.seats import Side

CASUAL, EXPERT = game.player("casual"), game.player("expert")


class Baseline:
    """Makes the best throw, and lays the card that pegs most at once, or else the highest."""

    def discard(self, view):
        return cb.discards(view.cards, dealer=view.dealer)[0].toss

    def lay(self, view):
        return max(view.legal, key=lambda card: (cb.peg([*view.pile, card])[-1].points, card.rank))


def averages(games, seed):
    """Expert against expert. A game's last deal is cut short, and is left out."""
    points, deals, first = Counter(), 0, 0
    for number in range(games):
        result = game.play(EXPERT, EXPERT, seed=seed + number)
        first, deals = first + (result.winner == 0), deals + len(result.ledgers) - 1
        for entry in (entry for ledger in result.ledgers[:-1] for entry in ledger.entries):
            points[entry.player, entry.phase] += entry.points
    means = {key: round(total / deals, 2) for key, total in sorted(points.items())}
    return f"{deals} deals: {means}. The first dealer: {Match(games, first)}"


def margin(state, side, card, player):
    """That side's pegging less the other's, if it lays this card and both go on as `player`."""
    state = replace(state, deal=state.deal.lay(card))
    while state.deal.legal:
        card = player.lay(state.view(state.side(state.deal.turn)))
        state = replace(state, deal=state.deal.lay(card))
    return state.scores[side] - state.scores[side.other]


def coach(deals, seed):
    """Where the coach faults a casual player's card, try its own against the real hidden cards."""
    said, found = [], {CASUAL: [], EXPERT: []}
    for number in range(deals):
        state = GameState(seed + number)
        state = state.throw({side: CASUAL.discard(state.view(side)) for side in Side})
        while state.deal.legal:
            side = state.side(state.deal.turn)
            card = CASUAL.lay(view := state.view(side))
            if (remark := laying.review(view, card)).words:
                said.append(remark.cost)
                for player, gains in found.items():
                    ours, theirs = (
                        margin(state, side, c, player) for c in (laying._best(view), card)
                    )
                    gains.append(ours - theirs)
            state = replace(state, deal=state.deal.lay(card))
    truths = (f"{mean(g):.2f} ± {2 * stdev(g) / len(g) ** 0.5:.2f}" for g in found.values())
    return f"{len(said)} remarks in {deals} deals: said {mean(said):.2f}, found {list(truths)}"


if __name__ == "__main__":
    games, seed = (*map(int, sys.argv[1:]), *(4000, 1_000_000)[len(sys.argv) - 1 :])
    print("Expert v baseline", game.match(EXPERT, Baseline(), games=games, seed=seed), flush=True)
    print("Expert v casual", game.match(EXPERT, CASUAL, games=games // 4, seed=seed), flush=True)
    print("Expert v expert,", averages(games // 4, seed), flush=True)
    print("The coach,", coach(games // 2, seed))

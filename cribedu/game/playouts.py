"""What each card is worth by the end of the play, tried against hands that the opponent may hold.

Both players go on by the casual player's rules of thumb. This sees further than `lookahead`, but
less exactly, and ignores the board.
"""

from random import Random

from cribedu.cards import Card
from cribedu.game._ranks import Ranks, count, fitting, points_for, points_for_go
from cribedu.game.casual import appeal
from cribedu.game.lookahead import popularity, unseen
from cribedu.game.view import View

_HANDS = 200
_ME, _THEM = range(2)


def playout_values(view: View) -> dict[Card, float]:
    """For each legal card, my points less the opponent's. One view always gives the same."""
    pile, mine = tuple(card.rank for card in view.pile), [card.rank for card in view.cards]
    hands = _likely_hands(view)
    values = {
        rank: sum(play_out(pile, mine, theirs, rank) for theirs in hands) / len(hands)
        for rank in {card.rank for card in view.legal}
    }
    return {card: values[card.rank] for card in view.legal}


def _likely_hands(view: View) -> list[list[int]]:
    rng, held = Random(0), 4 - len(view.laid[1])
    popular = popularity(view.seat.other)
    deck = [rank for rank, left in unseen(view).items() for _ in range(left)]
    # Sorting by these keys draws cards in proportion to their weights, without replacement.
    return [
        sorted(deck, key=lambda rank: rng.expovariate(popular[rank]))[:held]
        for _ in range(_HANDS if held else 1)
    ]


def play_out(pile: Ranks, mine: list[int], theirs: list[int], first: int) -> int:
    """My points less theirs, from my laying `first` to the last card."""
    hands = {_ME: list(mine), _THEM: list(theirs)}
    pegged = {_ME: 0, _THEM: 0}
    player, other, rank = _ME, _THEM, first
    while True:
        hands[player].remove(rank)
        pegged[player] += points_for(pile, rank)
        pile += (rank,)
        if not fitting(pile, hands[_ME] + hands[_THEM]):
            pegged[player] += points_for_go(pile)
            pile = ()
        if legal := fitting(pile, hands[other]):
            player, other = other, player
        elif not (legal := fitting(pile, hands[player])):
            return pegged[_ME] - pegged[_THEM]
        rank = _favourite(pile, legal) if len(legal) > 1 else legal[0]


def _favourite(pile: Ranks, legal: list[int]) -> int:
    return max(legal, key=lambda rank: appeal(points_for(pile, rank), count((*pile, rank)), rank))

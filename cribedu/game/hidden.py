"""What the opponent may still hold, and how likely each hand is, from the view alone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod

from cribedu.cards import RANK_PRIMES, Card, Cards, Rank
from cribedu.deal import Seat
from cribedu.game import winning
from cribedu.game.search import Pile, Ranks, moves
from cribedu.game.view import View, turns
from cribedu.notation import JACK, RANKS, SUITS
from cribedu.odds.counting import pattern_points

_PASSING_UP = 8
"""A hand that could have pegged more with a card, and did not, is this many times less likely."""
_ANY_HAND = 4
_A_POINT_BETTER = 6
"""For the play alone, a hand that pegs a point more is kept this many times as readily."""


def unseen(view: View) -> dict[int, set[str]]:
    """Map each rank to the suits that the opponent could hold. A go rules out ranks that fitted."""
    suits = {rank: set(SUITS) for rank in RANKS}
    seen = (*view.cards, *view.thrown, *view.laid[0], *view.laid[1], view.starter)
    for card in filter(None, seen):
        suits[card.rank].discard(card.suit)
    gos = [turn.room for turn in turns(view) if not turn.mine and turn.could_be_a_go]
    room = max(gos, default=0)
    return {rank: suits[rank] if Rank(rank).value > room else set() for rank in RANKS}


def unseen_cards(view: View) -> Cards:
    return Cards(Card(rank, suit) for rank, suits in unseen(view).items() for suit in sorted(suits))


def likely_hands(view: View) -> dict[Ranks, int]:
    """Weight each set of ranks that the opponent could still hold. No possible set has weight 0."""
    suits, laid = unseen(view), tuple(card.rank for card in view.laid[1])
    left = {rank: len(suits[rank]) for rank in RANKS if suits[rank]}
    keenness, passed_up = _keenness(view), list(_passed_up(view))
    weights = {}
    for hand in combinations_with_replacement(left, 4 - len(laid)):
        if ways := prod([comb(left[rank], hand.count(rank)) for rank in set(hand)]):
            consistent_turns = sum([ranks.isdisjoint(hand) for ranks in passed_up])
            weights[hand] = (
                ways * keenness[tuple(sorted(laid + hand))] * _PASSING_UP**consistent_turns
            )
    return weights


def _keenness(view: View) -> Mapping[Ranks, int]:
    """Say how readily the opponent keeps each hand.

    When almost any hand would take pone out, both players keep cards for the play alone.
    """
    pone_needs = view.needs[1] if view.dealer else view.needs[0]
    return (_to_peg if pone_needs <= _ANY_HAND else winning.keenness)(view.seat.other)


@cache
def _to_peg(seat: Seat) -> dict[Ranks, int]:
    margins = {hand: pegs.mine - pegs.theirs for hand, pegs in winning.pegging(seat).items()}
    worst = min(margins.values())
    return {hand: round(_A_POINT_BETTER ** (margin - worst)) for hand, margin in margins.items()}


def _passed_up(view: View) -> Iterator[set[int]]:
    """For each card that the opponent laid, yield the ranks that would have pegged more."""
    for turn in turns(view):
        if turn.card and not turn.mine:
            options = moves(Pile.of(card.rank for card in turn.pile))
            pegged, _ = options[turn.card.rank]
            yield {rank for rank, (points, _) in options.items() if points > pegged}


def thinned(weights: Mapping[Ranks, int], wanted: int) -> dict[Ranks, int]:
    """Choose about this many hands to stand for all. Unlikely hands pool their weight."""
    if len(weights) <= wanted:
        return dict(weights)
    enough, pooled, fewer = sum(weights.values()) // wanted, 0, {}
    for hand, weight in weights.items():
        if weight >= enough:
            fewer[hand] = weight
        elif (pooled := pooled + weight) >= enough:
            fewer[hand], pooled = enough, pooled - enough
    return fewer


class Shows:
    """What the opponent's hand would score. The cards that they have laid are part of it."""

    def __init__(self, view: View, starter: Card) -> None:
        self._suits, self._laid, self._starter = unseen(view), view.laid[1], starter
        self._known = prod(card.prime for card in (*self._laid, starter))
        self._flushes = [suit for suit in SUITS if all(card.suit == suit for card in self._laid)]

    def of(self, hand: Ranks) -> dict[int, float]:
        """Return the chance of each score, over the ways to give these ranks their suits."""
        ways = prod([comb(len(self._suits[rank]), hand.count(rank)) for rank in set(hand)])
        flushes = [suit for suit in self._flushes if self._could_be_all(hand, suit)]
        nobs, by_suits = self._ways_to_hold_nobs(hand, ways), Counter[int]()
        for suit in flushes:
            five = suit == self._starter.suit
            with_nobs = five and (JACK in hand or self._has_laid_nobs())
            by_suits[4 + five + with_nobs] += winning.flush_keenness()
            ways, nobs = ways - 1, nobs - with_nobs
        by_suits.update({0: ways - nobs, 1: nobs})
        by_ranks = pattern_points(None)[self._known * prod([RANK_PRIMES[rank] for rank in hand])]
        total = by_suits.total()
        return {by_ranks + points: weight / total for points, weight in by_suits.items() if weight}

    def _could_be_all(self, hand: Ranks, suit: str) -> bool:
        return len(set(hand)) == len(hand) and all(suit in self._suits[rank] for rank in hand)

    def _has_laid_nobs(self) -> bool:
        return any(card.rank == JACK and card.suit == self._starter.suit for card in self._laid)

    def _ways_to_hold_nobs(self, hand: Ranks, ways: int) -> int:
        if self._has_laid_nobs():
            return ways
        jacks = self._suits[JACK]
        return ways * hand.count(JACK) // len(jacks) if self._starter.suit in jacks else 0

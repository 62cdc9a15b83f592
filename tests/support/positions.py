"""Positions for the analysis, and an independent account of how they can end."""

from dataclasses import replace

import cribedu as cb
from cribedu import game
from cribedu.cards import Cards
from cribedu.deal import Side
from cribedu.game.playing import GameState
from cribedu.game.view import in_the_play
from tests.support import oracle


def position(
    cards, mine="", theirs="", *, dealer=True, scores=(0, 0), starter="KS", thrown="9S 9H"
):
    held, toss, *laid = map(cb.parse_cards, (cards, thrown, mine, theirs))
    none, cut = Cards(), cb.Card.parse(starter)
    return in_the_play(game.View(held, dealer, scores, toss, cut, none, tuple(laid), none))


def in_one_deal(seed, player):
    """The state before each card that is laid."""
    state = GameState(seed)
    state = state.throw({side: player.discard(state.view(side)) for side in Side})
    while (deal := state.deal).phase in ("heels", "play"):
        if deal.legal:
            yield state, (view := state.view(state.side(deal.turn)))
        state = replace(
            state, deal=deal.lay(player.lay(view)) if deal.legal else deal.take_points()
        )


def total(cards):
    return sum(card.value for card in cards)


def could_hold(view, entries):
    """The cards that I have not seen, less any that they would have had to lay."""
    seen = {*view.cards, *view.thrown, *view.laid[0], *view.laid[1], view.starter}
    plays = [(e.player == view.seat, e.play.count, e.cards[0].value) for e in entries if e.play]
    upcoming = (True, total(view.pile) + 1, 1)  # My turn now, as if I laid an ace.
    room = 0
    for (mine, count, _), (mine_next, later, value) in zip(
        plays, [*plays[1:], upcoming], strict=False
    ):
        if later == value or (mine and mine_next):
            room = max(room, 31 - count)
    return [card for card in cb.DECK if card not in seen and card.value > room]


def first_out(view, first, last):
    """I lay `first` and then my other card, and they hold `last`. The crib is left out."""
    held = {"me": [first, *(card for card in view.cards if card != first)], "them": [last]}
    needs = {"me": view.target - view.scores[0], "them": view.target - view.scores[1]}
    other, pile, player = {"me": "them", "them": "me"}, list(view.pile), "me"

    def fits(who):
        return bool(held[who]) and total(pile) + held[who][0].value <= 31

    while held["me"] or held["them"]:
        pile.append(held[player].pop(0))
        needs[player] -= oracle.pegged([card.rank for card in pile])
        if not fits("me") and not fits("them"):
            needs[player] -= total(pile) < 31
            pile.clear()
        if needs[player] <= 0:
            return player
        player = other[player] if fits(other[player]) else player
    hands = {"me": (*view.laid[0], *view.cards), "them": (*view.laid[1], last)}
    order = ("them", "me") if view.dealer else ("me", "them")
    return next((w for w in order if oracle.total(hands[w], view.starter) >= needs[w]), None)

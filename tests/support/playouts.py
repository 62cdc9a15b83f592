"""Settle what is certain in the play by dealing the opponent real cards, and playing with `Deal`.

Nothing here comes from the analysis: `Deal` alone decides who may lay, who gets the go and who
has won. What is certain is what happens with each of the hands that the opponent is dealt.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement
from random import Random

import cribedu as cb
from cribedu import game
from cribedu.cards import Cards
from tests.support.positions import could_hold, in_one_deal


class Playouts:
    """A real deal at my turn, in which the opponent's hidden cards can be changed."""

    def __init__(self, deal, view):
        self.deal, self.view, self.me, self.them = deal, view, view.seat, view.seat.other
        self.hidden = 4 - len(view.laid[1])
        self.unseen = sorted(could_hold(view, deal.entries)) if self.hidden else []
        self.replies = cache(self._replies)

    def holding(self, cards):
        """The deal with these as the opponent's hidden cards, and a crib of the usual size."""
        hands = list(self.deal.hands)
        hands[self.them.place] = Cards((*self.view.laid[1], *cards))
        seen = {*hands[0], *hands[1], *self.view.thrown, self.view.starter}
        spare = [card for card in cb.DECK if card not in seen]
        crib = Cards((*self.view.thrown, *Random(len(seen) + hash(hands[0])).sample(spare, 2)))
        return replace(self.deal, hands=tuple(hands), crib=crib)

    def extremes(self, *held):
        """The opponent holds these cards with the lowest that they could, or with the highest."""
        rest, more = [c for c in self.unseen if c not in held], self.hidden - len(held)
        return [self.holding((*held, *cards[:more])) for cards in (rest, rest[::-1])]

    def gained(self, deal, seat):
        return deal.scores[seat.place] - self.deal.scores[seat.place]

    def _alone(self, deal):
        """Every way in which I can go on laying, until it is not my turn."""
        if deal.legal and deal.turn is self.me:
            return [end for card in deal.legal for end in self._alone(deal.lay(card))]
        return [deal]

    def sure_points(self, card):
        """The most that I can peg from this card on, before the opponent lays another."""
        return min(
            max(self.gained(end, self.me) for end in self._alone(deal.lay(card)))
            for deal in self.extremes()
        )

    def wins(self, card):
        return self.sure_points(card) >= self.view.needs[0]

    def laying(self, cards, *, against_low_cards=False):
        """What these cards peg in a row, if the opponent lays none between them.

        The opponent holds only high cards, which may give me the go, or else only low cards.
        """
        deal = self.extremes()[0 if against_low_cards else 1]
        for card in cards:
            assert deal.turn is self.me
            deal = deal.lay(card)
        return self.gained(deal, self.me)

    def _replies(self, card):
        """For each card that could follow, the least that is pegged before I lay again."""
        by_rank = {}
        for rank, reply in {each.rank: each for each in self.unseen}.items():
            gains = []
            # From scores of 0, so that no win cuts the count short before its go.
            for deal in (replace(each, start=(0, 0)).lay(card) for each in self.extremes(reply)):
                before = deal.scores[self.them.place]
                if deal.turn is self.them and deal.pile and reply in deal.legal:
                    deal = deal.lay(reply)
                    while deal.legal and deal.pile and deal.turn is self.them:
                        deal = deal.lay(deal.legal[0])
                    gains.append(deal.scores[self.them.place] - before)
            if gains:
                by_rank[rank] = min(gains)
        return {reply: by_rank[reply.rank] for reply in self.unseen if reply.rank in by_rank}

    def pegging(self, card, at_least):
        return {reply: points for reply, points in self.replies(card).items() if points >= at_least}

    def answer(self, card, reply, mine):
        """What my second card pegs after this reply, apart from any go."""
        deal = self.extremes(reply)[0].lay(card).lay(reply)
        assert deal.turn is self.me
        combinations = deal.lay(mine).entries[-1].play.combinations
        return sum(each.points for each in combinations if each.kind != "go")

    def losing_last_cards(self, card):
        """The opponent holds one card, and I hold two. Count the cards that beat me to the crib."""
        losing = 0
        for last in self.unseen:
            deal = self.holding([last]).lay(card)
            while deal.phase in ("play", "hand"):
                deal = deal.lay(deal.legal[0]) if deal.legal else deal.take_points()
            losing += deal.winner is self.them
        return losing

    def can_fail(self, card):
        """Whether some hands leave me no sure way to win in this deal, after I lay this card."""
        suits, rng = defaultdict(list), Random(1)
        for each in self.unseen:
            suits[each.rank].append(each)
        hands = [
            ranks
            for ranks in combinations_with_replacement(suits, self.hidden)
            if all(ranks.count(rank) <= len(suits[rank]) for rank in ranks)
        ]

        def dealt(ranks):
            cards = (c for rank in set(ranks) for c in rng.sample(suits[rank], ranks.count(rank)))
            return self.holding(list(cards)).lay(card)

        return any(
            not self._can_force_a_win([dealt(ranks) for ranks in rng.choices(hands, k=number)])
            for number in (3, 30, 300, 3000)
        )

    def _can_force_a_win(self, deals):
        """I cannot tell these deals apart, so I must lay the same card in all that wait for me."""
        waiting, by_next_card = [], defaultdict(list)
        for deal in deals:
            while deal.phase and not deal.legal:
                deal = deal.take_points()
            if not deal.phase:
                if deal.winner is not self.me:
                    return False
            elif deal.turn is self.me:
                waiting.append(deal)
            else:
                for card in deal.legal:
                    by_next_card[card.rank, len(deal.pile)].append(deal.lay(card))
        for size in {len(deal.pile) for deal in waiting}:
            alike = [deal for deal in waiting if len(deal.pile) == size]
            afterwards = ([deal.lay(card) for deal in alike] for card in alike[0].legal)
            if not any(map(self._can_force_a_win, afterwards)):
                return False
        return all(map(self._can_force_a_win, by_next_card.values()))


def at_scores(deal, view, scores):
    """The same deal, as if it had brought me and my opponent to these scores."""
    now = scores[::-1] if view.dealer else scores
    start = tuple(a - b + c for a, b, c in zip(now, deal.scores, deal.start, strict=True))
    return Playouts(replace(deal, start=start), replace(view, scores=scores))


def near_121():
    """Positions without end in which I have a choice, and each player needs from 1 to 8."""
    for seed in range(10**6):
        rng = Random(seed)
        player = game.player("casual") if seed % 2 else game.player("random", seed=seed)
        for state, view in in_one_deal(seed, player):
            # Late cards are favoured, since that is where a go is common.
            if len(view.legal) > 1 and (len(view.cards) < 4 or seed % 4 == 0):
                scores = tuple(121 - rng.choice((1, 1, 2, 2, 3, 4, 5, 8)) for _ in range(2))
                yield at_scores(state.deal, view, scores)

"""What each card and each throw is worth: its chance of winning, and its points."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from cribedu.cards import Card, Cards
from cribedu.deal import POINTS_FOR_HEELS, Seat
from cribedu.game import winning
from cribedu.game.hidden import Shows, likely_hands, thinned, unseen, unseen_cards
from cribedu.game.search import SURE, Ending, Pile, Ranks, Search
from cribedu.game.view import View
from cribedu.game.winning import Chances, added, before_the_show
from cribedu.notation import JACK
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import count_scores
from cribedu.odds.quick_score import score
from cribedu.odds.skilled import Skilled, kept_hands

# The hand and the crib, against a skilled opponent.


class Prospect(NamedTuple):
    """One way to split six cards."""

    keep: Cards
    toss: Cards
    hand: dict[int, float]
    """The chance of each score of the kept hand."""
    crib: dict[int, float]
    """The chance of each score of the crib.

    The mean is exact. Flush and nobs are spread over the scores, as a chance of one more point.
    """
    net: float

    @property
    def hand_mean(self) -> float:
        return _mean(self.hand)

    @property
    def crib_mean(self) -> float:
        return _mean(self.crib)


def prospects(six: Cards, seat: Seat) -> Iterator[Prospect]:
    unseen = Conditions(excluding=six).unseen()
    skilled = Skilled(six, unseen, seat)
    for toss in map(Cards, combinations(sorted(six), 2)):
        keep = Cards(card for card in sorted(six) if card not in toss)
        hand = _shares(Counter(score(keep, starter) for starter in unseen))
        by_ranks, mean = _shares(skilled.crib_by_ranks(toss)), float(skilled.mean(toss))
        crib = _one_more(by_ranks, chance=mean - _mean(by_ranks))
        yield Prospect(
            keep, toss, hand, crib, _mean(hand) + (mean if seat is Seat.DEALER else -mean)
        )


@lru_cache(maxsize=8)
def crib_chances(known: Cards, toss: Cards, starter: Card, seat: Seat) -> dict[int, float]:
    """Return the chance of each score of the crib, once the starter is cut.

    `known` is all of my cards. If no throw is given, all four cards of the crib are taken as
    random.
    """
    if not toss:
        return _shares(count_scores(Conditions(True, starter=starter, excluding=known)))
    unseen = Conditions(excluding=known).unseen()
    return _shares(Skilled(known, unseen, seat, starters=[starter]).crib(toss, starter))


def _shares(counts: Mapping[int, int]) -> dict[int, float]:
    total = sum(counts.values())
    return {points: ways / total for points, ways in sorted(counts.items()) if ways}


def _mean(chances: Mapping[int, float]) -> float:
    return sum(points * chance for points, chance in chances.items())


def _one_more(chances: Mapping[int, float], chance: float) -> dict[int, float]:
    """Add one point, with this chance, to a score that has these chances."""
    return {
        points: (1 - chance) * chances.get(points, 0) + chance * chances.get(points - 1, 0)
        for points in range(min(chances), max(chances) + 2)
    }


# A card in the play, counting the show that is to come.

_MOST_HANDS = 200
"""Once the opponent has laid two cards they have fewer hands than this, and every hand is tried."""
_CHOICES = 2
"""I try every card now and at my next turn. With fewer than four cards, that is every choice."""
_FLATTERY, _FLATTERY_FADES = 8, 5
"""These two constants were fitted to 2,300 deals between experts, from scores of 85 to 120."""


def card_worths(view: View, *, every_choice: bool) -> dict[int, tuple[float, float]]:
    """Map each rank that I may lay to my chance of winning, and my pegging less the opponent's."""
    worths = searched(view, _after_the_play(view), every_choice=every_choice)
    return {rank: (_less_flattering(view, win), points) for rank, (win, points) in worths.items()}


def _less_flattering(view: View, win: float) -> float:
    """Lower the search's chance to what really comes about against a good player.

    The search knows its opponent's habits, and its opponent ignores the board. That helps most
    when a point or two decides the game. Dividing the odds keeps the cards in the same order,
    and leaves a sure win or loss as it is.
    """
    if len(view.laid[1]) == 4:
        return win
    flattery = 1 + _FLATTERY / (min(view.needs) + _FLATTERY_FADES)
    return win / (win + (1 - win) * flattery)


def searched(
    view: View, ending: Ending, *, every_choice: bool = False
) -> dict[int, tuple[float, float]]:
    weights = thinned(likely_hands(view), _MOST_HANDS)
    foresight = 2 if every_choice else max(len(view.cards) + 1 - _CHOICES, 2)
    search = Search(weights, view.needs, ending, foresight)
    pile, mine = _pile_and_hand(view)
    worths = {rank: search.laying(rank, pile, mine) for rank in {card.rank for card in view.legal}}
    total = sum(weights.values())
    return {rank: (win / (total * SURE), margin / total) for rank, (win, margin) in worths.items()}


def losing_cards(view: View, card: Card) -> Cards:
    """List the opponent's last cards with which they go out first, whatever the crib holds.

    This is for a position in which the opponent holds one card, and I hold two.
    """
    assert view.starter
    starter, (i_need, they_need) = view.starter, view.needs
    pile, mine = _pile_and_hand(view)

    def loses_to(last: Card) -> bool:
        def ending(_: Ranks, my_points: int, their_points: int) -> int:
            i_am_first = not view.dealer and my_points + _my_show(view, starter) >= i_need
            they_are_out = their_points + score((*view.laid[1], last), starter) >= they_need
            return SURE if i_am_first or not they_are_out else 0

        search = Search({(last.rank,): 1}, view.needs, ending, foresight=2)
        return not search.laying(card.rank, pile, mine)[0]

    return Cards(filter(loses_to, unseen_cards(view)))


def _pile_and_hand(view: View) -> tuple[Pile, Ranks]:
    return Pile.of(card.rank for card in view.pile), tuple(card.rank for card in view.cards)


def _my_show(view: View, starter: Card) -> int:
    """Score my hand. A view that was made by hand may lack some of it, and then this gives 0."""
    kept = (*view.laid[0], *view.cards)
    return score(kept, starter) if len(kept) == 4 else 0


def _after_the_play(view: View) -> Ending:
    assert view.starter
    starter, (i_need, they_need) = view.starter, view.needs
    my_hand = _my_show(view, starter)
    known = Cards(sorted((*view.cards, *view.laid[0], *view.thrown)))
    crib = crib_chances(known, view.thrown, starter, view.seat)
    their_shows = cache(Shows(view, starter).of)

    @cache
    def chance(my_points: int, their_points: int) -> float:
        """Return my chance from each side's points, hands included, with only the crib to come."""
        nothing = {0: 1.0}
        needs = i_need - my_points, they_need - their_points
        return before_the_show(
            view.seat, needs, (crib, nothing) if view.dealer else (nothing, crib)
        )

    def ending(hand: Ranks, my_points: int, their_points: int) -> int:
        total = 0.0
        for show, share in their_shows(hand).items():
            total += share * chance(my_points + my_hand, their_points + show)
        return round(total * SURE)

    return ending


# A throw: the hand, the crib and the play, taken in the order that they score.

_MOST_PEGGED = 14
_DEALER_MAY_PEG, _PONE_MAY_SCORE = 10, 24
_HANDS_IN_A_RACE = {Seat.DEALER: 300, Seat.PONE: 100}
"""How many hands a race is tried against. Pone has fewer, since pone tries every lead."""


class ThrowWorth(NamedTuple):
    prospect: Prospect
    pegging: winning.Pegging
    win: float

    @property
    def points(self) -> float:
        return self.prospect.net + self.pegging.mine - self.pegging.theirs


def throws(view: View) -> list[ThrowWorth]:
    race, worths = _Race(view) if is_a_race(view) else None, []
    for prospect in prospects(view.cards, view.seat):
        pegging = winning.pegging(view.seat)[_ranks(prospect.keep)]
        win = race.chance(prospect) if race else _chance(view, prospect, pegging)
        worths.append(ThrowWorth(prospect, pegging, win))
    return worths


def is_a_race(view: View) -> bool:
    """Whether the order within the play matters: the dealer may peg out before pone can count."""
    dealer_needs, pone_needs = view.needs if view.dealer else view.needs[::-1]
    return dealer_needs <= _DEALER_MAY_PEG and pone_needs <= _PONE_MAY_SCORE


def dealer_pegs_out(view: View, keep: Cards) -> float:
    """Return the chance that the dealer goes out in the play, if I keep these cards."""
    if view.dealer:
        return _Race(view).played(keep, lambda *_: 0)
    return 1 - _Race(view).played(keep, lambda *_: SURE)


class Gains(NamedTuple):
    """What each part of one throw gains in chance of winning, over that part of another throw."""

    hand: float
    crib: float
    my_pegging: float
    their_pegging: float


def gains(view: View, best: ThrowWorth, other: ThrowWorth) -> Gains:
    """Measure each part's gain, by giving the other throw the best throw's parts one at a time."""
    (prospect, pegging, _), as_it_is = other, _chance(view, other.prospect, other.pegging)
    swaps = (
        (prospect._replace(hand=best.prospect.hand), pegging),
        (prospect._replace(crib=best.prospect.crib), pegging),
        (prospect, pegging._replace(mine=best.pegging.mine)),
        (prospect, pegging._replace(theirs=best.pegging.theirs)),
    )
    return Gains(*(_chance(view, *swap) - as_it_is for swap in swaps))


def _ranks(cards: Cards) -> Ranks:
    return tuple(sorted(card.rank for card in cards))


def _heels(view: View) -> float:
    """Return the chance that the starter is a jack."""
    left = {rank: len(suits) for rank, suits in unseen(view).items()}
    return left[JACK] / sum(left.values())


@cache
def _usual_hand(seat: Seat) -> Chances:
    hands = kept_hands(dealer=seat is Seat.DEALER)
    return {points: ways / hands.cases for points, ways in hands.items()}


def _shows(view: View, prospect: Prospect, heels: float) -> tuple[Chances, Chances]:
    """Give the chances of my show and the opponent's. The dealer's includes the crib and heels."""
    mine, theirs = prospect.hand, _usual_hand(view.seat.other)
    extra = added(prospect.crib, {0: 1 - heels, POINTS_FOR_HEELS: heels})
    return (added(mine, extra), theirs) if view.dealer else (mine, added(theirs, extra))


def _chance(view: View, prospect: Prospect, pegging: winning.Pegging) -> float:
    mine, theirs = _shows(view, prospect, _heels(view))
    mine = added(mine, _pegged(pegging.mine, view.seat))
    theirs = added(theirs, _pegged(pegging.theirs, view.seat.other))
    return before_the_show(view.seat, view.needs, (mine, theirs))


def _pegged(mean: float, seat: Seat) -> Chances:
    """Spread the chances about this mean as real pegging is spread. The dealer pegs at least 1."""
    least = 1 if seat is Seat.DEALER else 0
    rest = max(mean - least, 0)
    # A negative binomial, whose variance is twice its mean.
    chances = [0.5**rest]
    for points in range(_MOST_PEGGED):
        chances.append(chances[-1] * (points + rest) / (points + 1) / 2)
    chances[-1] += 1 - sum(chances)
    return dict(enumerate(chances, least))


class _Race:
    """A finish in which each hand that I might keep is played against the same likely hands."""

    def __init__(self, view: View) -> None:
        self._view, self._heels = view, _heels(view)
        self._weights = thinned(likely_hands(view), _HANDS_IN_A_RACE[view.seat])

    def chance(self, prospect: Prospect) -> float:
        view, (i_need, they_need) = self._view, self._view.needs
        heels_win = (i_need if view.dealer else they_need) <= POINTS_FOR_HEELS
        shows = _shows(view, prospect, 0 if heels_win else self._heels)

        @cache
        def after_the_play(mine: int, theirs: int) -> int:
            needs = i_need - mine, they_need - theirs
            return round(SURE * before_the_show(view.seat, needs, shows))

        chance = self.played(prospect.keep, lambda _, *pegged: after_the_play(*pegged))
        return self._heels * view.dealer + (1 - self._heels) * chance if heels_win else chance

    def played(self, keep: Cards, ending: Ending) -> float:
        # To choose every card, knowing their habits, would flatter the hand.
        search = Search(self._weights, self._view.needs, ending, foresight=5)
        win, _ = search.from_the_lead(_ranks(keep), i_lead=not self._view.dealer)
        return win / (SURE * sum(self._weights.values()))

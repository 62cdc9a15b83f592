"""Why one choice is ranked above another, as data. The coach puts each reason into words.

Every figure in a reason is taken from the analysis that ranked the two choices.
"""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from cribedu.cards import Card, Cards
from cribedu.game.analysis import (
    Choice,
    Comeback,
    Outlook,
    Replies,
    near_the_end,
    points_in,
    ranked_cards,
    ranked_throws,
)
from cribedu.game.hidden import unseen_cards
from cribedu.game.view import View
from cribedu.game.worth import ThrowWorth, dealer_pegs_out, gains, is_a_race, losing_cards
from cribedu.pegging import Play, PlayKind

# The reasons for a card.

_BAIT = 4
"""A reply that scores is laid about this many times as readily as another."""


class Wins(NamedTuple):
    """These cards of mine reach the target before the opponent can lay another."""

    plays: tuple[Play, ...]


class SameRank(NamedTuple):
    best: Card
    other: Card


class LosesToFewerLastCards(NamedTuple):
    """The opponent holds one card. It is counted to the end of the play, and in their hand."""

    best: Card
    other: Card
    unseen: int
    losing_after_best: int
    losing_after_other: int


class AllowsFewerReplies(NamedTuple):
    """The replies that peg at least so many points, after a safer card and after a riskier one."""

    safer: Card
    riskier: Card
    at_least: int
    after_safer: Replies
    after_riskier: Replies
    pegged: tuple[int, ...]
    """What each rank in `after_riskier` would peg."""
    counts_a_go: bool


class AllowsSmallerReplies(NamedTuple):
    """As many replies score after the best card, but they score less."""

    replies: AllowsFewerReplies
    most_after_best: int


class PegsMore(NamedTuple):
    """What is certain to be pegged before the opponent lays again."""

    plays: tuple[Play, ...]
    other: Card
    points_after_other: int


class SetsUpAScore(NamedTuple):
    best: Card
    comeback: Comeback
    reply_may_score: bool


class PegsMoreAfterAGo(NamedTuple):
    plays: tuple[Play, ...]


class LeavesLessRoom(NamedTuple):
    best: Card
    total: int
    other: Card


class DoesBetterPlayedOut(NamedTuple):
    """No plain difference favours the best card, so only the search's estimates are given."""

    best: Choice
    other: Choice


CardReason: TypeAlias = (
    Wins
    | SameRank
    | LosesToFewerLastCards
    | AllowsFewerReplies
    | AllowsSmallerReplies
    | PegsMore
    | SetsUpAScore
    | PegsMoreAfterAGo
    | LeavesLessRoom
    | DoesBetterPlayedOut
)


def best_card(view: View) -> Card:
    return view.legal[0] if len(view.legal) == 1 else ranked_cards(view)[0].cards[0]


def choice_of(view: View, card: Card) -> Choice:
    return ranked_cards(view).choosing(Cards([card]))


def outlook_of(view: View, card: Card) -> Outlook:
    outlook = choice_of(view, card).outlook
    assert outlook
    return outlook


def reason_against_card(view: View, card: Card) -> CardReason:
    """The plainest advantage that the best card has over this card."""
    best, other = outlook_of(view, best_card(view)), outlook_of(view, card)
    if best.wins:
        return Wins((other if other.wins else best).unanswered)
    if best.card.rank == card.rank:
        return SameRank(best.card, card)
    if last_cards := _losing_last_cards(view, best.card, card):
        return last_cards
    if other.losing_replies.cards > best.losing_replies.cards:
        return _replies_compared(best, other, at_least=view.needs[1])
    if best.sure_points > other.sure_points:
        return PegsMore(best.unanswered, card, other.sure_points)
    played_out = DoesBetterPlayedOut(ranked_cards(view)[0], choice_of(view, card))
    return _what_follows(best, other) or played_out


def risk_of_the_best(view: View, card: Card) -> AllowsFewerReplies | None:
    """The replies that end the game, if the best card allows more of them than this card does."""
    best, other = outlook_of(view, best_card(view)), outlook_of(view, card)
    if best.losing_replies.cards > other.losing_replies.cards:
        return _replies_compared(other, best, at_least=view.needs[1])
    return None


def missed_a_win(view: View, card: Card) -> bool:
    """Whether another card was sure to win, and the search found a way for this one to fail."""
    return outlook_of(view, best_card(view)).wins and choice_of(view, card).win < 1


def points_passed_up(view: View, card: Card) -> tuple[Play, ...]:
    """The plays that were sure to peg the most, if this card is sure of fewer points."""
    outlooks = [outlook_of(view, choice.cards[0]) for choice in ranked_cards(view)]
    richest, chosen = max(outlooks, key=lambda each: each.sure_points), outlook_of(view, card)
    passed_up = richest.sure_points > chosen.sure_points and not chosen.wins
    return richest.unanswered if passed_up else ()


def _losing_last_cards(view: View, best: Card, other: Card) -> LosesToFewerLastCards | None:
    if len(view.laid[1]) != 3 or len(view.cards) != 2:
        return None
    after_best, after_other = (len(losing_cards(view, card)) for card in (best, other))
    if after_best >= after_other:
        return None
    return LosesToFewerLastCards(best, other, len(unseen_cards(view)), after_best, after_other)


def _replies_compared(safer: Outlook, riskier: Outlook, at_least: int) -> AllowsFewerReplies:
    after_safer, after_riskier = (each.replies_pegging(at_least) for each in (safer, riskier))
    plays = [riskier.reply_plays[rank] for rank in after_riskier.ranks]
    every_play = [*plays, *(safer.reply_plays[rank] for rank in after_safer.ranks)]
    counts_a_go = any(c.kind is PlayKind.GO for play in every_play for c in play.combinations)
    pegged = tuple(play.points for play in plays)
    return AllowsFewerReplies(
        safer.card, riskier.card, at_least, after_safer, after_riskier, pegged, counts_a_go
    )


def _what_follows(best: Outlook, other: Outlook) -> CardReason | None:
    safety = other.points_on_offer - best.points_on_offer
    promise = _promise(best) - _promise(other)
    if safety > 0 and safety >= promise and (safer := _safer(best, other)):
        return safer
    if promise > 0:
        comeback = max(best.comebacks, key=lambda each: _worth(best, each))
        reply_may_score = any(best.reply_plays[rank].points for rank in comeback.after.ranks)
        return SetsUpAScore(best.card, comeback, reply_may_score)
    if not (best.may_get_a_go and best.can_be_followed):
        return None
    if points_in(best.after_a_go) > points_in(other.after_a_go):
        return PegsMoreAfterAGo(best.after_a_go)
    if len(best.reply_plays) < len(other.reply_plays):
        return LeavesLessRoom(best.card, best.unanswered[0].count, other.card)
    return None


def _safer(best: Outlook, other: Outlook) -> AllowsFewerReplies | AllowsSmallerReplies | None:
    replies = _replies_compared(best, other, at_least=1)
    if replies.after_safer.cards < replies.after_riskier.cards:
        return replies
    most_after_best = max(play.points for play in best.reply_plays.values())
    if most_after_best < max(replies.pegged):
        return AllowsSmallerReplies(replies, most_after_best)
    return None


def _promise(outlook: Outlook) -> int:
    return sum(_worth(outlook, comeback) for comeback in outlook.comebacks)


def _worth(outlook: Outlook, comeback: Comeback) -> int:
    """A comeback's points, weighted by how readily the opponent would lay into it."""
    readiness = sum(
        outlook.cards_of_rank(rank) * (_BAIT if outlook.reply_plays[rank].points else 1)
        for rank in comeback.after.ranks
    )
    return comeback.points * readiness


# The reasons for a throw.

NOTICEABLE_POINTS = 0.15
STARTERS = 46
_A_SLIGHT_CHANCE, _A_BETTER_CHANCE = 0.005, 0.02
_A_LITTLE_PEGGING = 4


class PointsSource(Enum):
    """Where a throw gains or loses points."""

    HAND = auto()
    CRIB = auto()
    MY_PEGGING = auto()
    THEIR_PEGGING = auto()
    PLAY = auto()
    """My pegging less the opponent's."""


class Difference(NamedTuple):
    """The mean points from one source, after the best throw and after the other throw."""

    source: PointsSource
    best: float
    other: float
    gain: float
    """How much the difference is worth to me. It is negative if it favours the other throw."""


class GainsPoints(NamedTuple):
    advantages: tuple[Difference, ...]
    """The largest comes first."""
    drawback: Difference | None
    """The most that the best throw gives up for those advantages."""


class ChangesTheRace(NamedTuple):
    """The dealer's chance of pegging out before pone can count, after each throw."""

    keep: Cards
    after_best: float
    after_other: float


class ReachesTheTargetFirst(NamedTuple):
    """How many starters give each of pone's two possible hands at least so many points."""

    keep: Cards
    other_keep: Cards
    at_least: int
    starters: int
    other_starters: int


class WinsMoreOften(NamedTuple):
    """No plain difference favours the best throw."""

    only_slightly: bool


ThrowReason: TypeAlias = GainsPoints | ChangesTheRace | ReachesTheTargetFirst | WinsMoreOften


def throw_of(choice: Choice) -> ThrowWorth:
    assert choice.throw
    return choice.throw


def reason_against_throw(view: View, toss: Cards) -> ThrowReason:
    """The plainest advantage that the best throw has over this throw."""
    choices = ranked_throws(view)
    best, other = throw_of(choices[0]), throw_of(choices.choosing(toss))
    only_slightly = best.win - other.win < _A_SLIGHT_CHANCE
    if not near_the_end(view):
        differences = _in_points(view, best, other)
    elif only_slightly:
        differences = []
    elif at_the_finish := _at_the_finish(view, best, other):
        return at_the_finish
    else:
        differences = _in_chances(view, best, other)
    differences.sort(key=lambda difference: -difference.gain)
    advantages = tuple(difference for difference in differences if difference.gain > 0)
    if not advantages:
        return WinsMoreOften(only_slightly)
    return GainsPoints(advantages, differences[-1] if differences[-1].gain < 0 else None)


def _at_the_finish(view: View, best: ThrowWorth, other: ThrowWorth) -> ThrowReason | None:
    """The larger of the two gains that only the finish brings, if either is large enough."""
    found: list[tuple[float, ThrowReason]] = []
    if is_a_race(view):
        after_best, after_other = (dealer_pegs_out(view, t.prospect.keep) for t in (best, other))
        gain = after_best - after_other if view.dealer else after_other - after_best
        found.append((gain, ChangesTheRace(best.prospect.keep, after_best, after_other)))
    if not view.dealer:
        first = _counting_first(view, best, other)
        found.append(((first.starters - first.other_starters) / STARTERS, first))
    gain, reason = max(found, key=lambda each: each[0], default=(0.0, None))
    return reason if gain >= _A_BETTER_CHANCE else None


def _counting_first(view: View, best: ThrowWorth, other: ThrowWorth) -> ReachesTheTargetFirst:
    """Compare the hands at the score where they differ most, among those that could be enough."""

    def starters(throw: ThrowWorth, at_least: int) -> int:
        chance = sum(p for score, p in throw.prospect.hand.items() if score >= at_least)
        return round(STARTERS * chance)

    need = view.needs[0]
    scores = range(need, max(need - _A_LITTLE_PEGGING, 1) - 1, -1)
    score = max(scores, key=lambda each: starters(best, each) - starters(other, each))
    keeps = best.prospect.keep, other.prospect.keep
    return ReachesTheTargetFirst(*keeps, score, starters(best, score), starters(other, score))


def _in_points(view: View, best: ThrowWorth, other: ThrowWorth) -> list[Difference]:
    hand, crib, mine, theirs = _differences(view, best, other)
    margins = mine.best - theirs.best, mine.other - theirs.other
    play = Difference(PointsSource.PLAY, *margins, gain=mine.gain + theirs.gain)
    return [each for each in (hand, crib, play) if abs(each.gain) >= NOTICEABLE_POINTS]


def _in_chances(view: View, best: ThrowWorth, other: ThrowWorth) -> list[Difference]:
    """Keep only the differences that bear on the result, in the way that their means suggest."""
    pairs = zip(_differences(view, best, other), gains(view, best, other), strict=True)
    return [
        difference._replace(gain=chance)
        for difference, chance in pairs
        if abs(chance) >= _A_SLIGHT_CHANCE
        and abs(difference.gain) >= NOTICEABLE_POINTS
        and chance * difference.gain > 0
    ]


def _differences(view: View, best: ThrowWorth, other: ThrowWorth) -> list[Difference]:
    """Compare the hand, the crib, my pegging and the opponent's pegging, in points."""
    means = (
        (PointsSource.HAND, best.prospect.hand_mean, other.prospect.hand_mean, True),
        (PointsSource.CRIB, best.prospect.crib_mean, other.prospect.crib_mean, view.dealer),
        (PointsSource.MY_PEGGING, best.pegging.mine, other.pegging.mine, True),
        (PointsSource.THEIR_PEGGING, best.pegging.theirs, other.pegging.theirs, False),
    )
    return [
        Difference(source, first, second, first - second if are_mine else second - first)
        for source, first, second, are_mine in means
    ]

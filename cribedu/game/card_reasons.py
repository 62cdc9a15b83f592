"""Why one card is ranked above another, as data. The coach puts each reason into words.

Every figure in a reason is taken from the analysis that ranked the two cards.
"""

from typing import NamedTuple, TypeAlias

from cribedu.cards import Card, Cards
from cribedu.game.analysis import Choice, ranked_cards
from cribedu.game.card_worth import losing_cards
from cribedu.game.hidden import unseen_cards
from cribedu.game.outlook import Comeback, Outlook, Replies, points_in
from cribedu.game.view import View
from cribedu.pegging import Play, PlayKind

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


def reason_against(view: View, card: Card) -> CardReason:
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

"""The coach's words on a throw or a card.

The coach is given only a view, so it knows no more than the learner did. The facts come from
`game.reasons`. This module chooses which facts to mention, and words them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cribedu.cards import Card, Cards
from cribedu.display.chances import roughly
from cribedu.display.words import listed, plural
from cribedu.game import reasons
from cribedu.game.analysis import Choice, near_the_end, ranked_cards, ranked_throws
from cribedu.game.outlook import Replies, points_in
from cribedu.game.reasons import (
    NOTICEABLE_POINTS,
    STARTERS,
    PointsSource,
    best_card,
    choice_of,
    outlook_of,
    points_passed_up,
    throw_of,
)
from cribedu.game.view import View
from cribedu.game.worth import ThrowWorth
from cribedu.notation import RANK_LABELS
from cribedu.pegging import Play, count_of

# What the coach makes of one choice. Early in a game it speaks in points, and later in chances.

_TRIFLE = 0.5
"""A choice that costs fewer points than this is not worth a word."""
_SMALL_CHANCE = 0.02
"""Nor, near the end, is one that costs less of a chance than this."""


class Remark(NamedTuple):
    """Each cost is against the best choice."""

    points: float = 0
    chance: float = 0
    words: str = ""


def weight(view: View, best: Choice, other: Choice) -> float:
    """How much worse the other is. From 1 upward, it is worth a word."""
    if near_the_end(view):
        return (best.win - other.win) / _SMALL_CHANCE
    return (best.points - other.points) / _TRIFLE


def cost(view: View, best: Choice, other: Choice) -> str:
    if near_the_end(view):
        return f"cut your chance of winning from {roughly(best.win)} to {roughly(other.win)}"
    return f"cost about {points(best.points - other.points)}"


def remark(best: Choice, chosen: Choice, words: str) -> Remark:
    return Remark(max(best.points - chosen.points, 0), best.win - chosen.win, words)


def points(mean: float) -> str:
    return f"{mean:.1f} points"


# The coach's words on throwing. It is given a view, so it knows no more than the learner did.
#
# The facts come from `game.throw_reasons`. This module chooses which to mention, and words them.


def throw_hint(view: View) -> str:
    return f"Throw {listed(ranked_throws(view)[0].cards)}. {why_best_throw(view)}"


def why_best_throw(view: View) -> str:
    best, *others = ranked_throws(view)
    richest = max(others, key=lambda choice: choice.points)
    if not near_the_end(view):
        more = richest.points - best.points
        if more < NOTICEABLE_POINTS:
            return _averages(view, throw_of(best))
        position = f"averages {points(more)} more, but wins less often from this score"
        return f"{_averages(view, throw_of(best))} Throwing {listed(richest.cards)} {position}."
    chance = f"Your chance of winning is then {roughly(best.win)}."
    worse = [other for other in others if weight(view, best, other) >= 1]
    if richest.points < best.points + NOTICEABLE_POINTS or weight(view, best, richest) < 0.25:
        if not worse:
            return f"{chance} No throw changes that much."
        richest = max(worse, key=lambda choice: choice.points)
    rival = f"With {listed(richest.cards)} thrown, it is {roughly(richest.win)}."
    return f"{chance} {rival} {throw_reason(view, richest.cards)}"


def review_throw(view: View, toss: Cards) -> Remark:
    best, chosen = ranked_throws(view)[0], ranked_throws(view).choosing(toss)
    if weight(view, best, chosen) < 1:
        return remark(best, chosen, "")
    lost = f"Throwing {listed(toss)} {cost(view, best, chosen)}."
    return remark(best, chosen, f"{lost} {throw_reason(view, toss)}")


def throw_reason(view: View, toss: Cards) -> str:
    """What the best throw has over this throw."""
    found = reasons.reason_against_throw(view, toss)
    throwing = f"Throwing {listed(ranked_throws(view)[0].cards)}"
    match found:
        case reasons.ChangesTheRace():
            return _race(view, found)
        case reasons.ReachesTheTargetFirst():
            return _counting_first(view, found)
        case reasons.WinsMoreOften(only_slightly=True):
            return f"{throwing} is about as good."
        case reasons.GainsPoints(advantages, drawback):
            how = listed(_difference(view, each) for each in advantages)
            how += f", though it {_difference(view, drawback)}" if drawback else ""
        case _:
            how = "wins more often from this score"
    if view.dealer and near_the_end(view):
        return f"Your opponent counts first, and needs {view.needs[1]}. {throwing} {how}."
    return f"{throwing} {how}."


def _averages(view: View, throw: ThrowWorth) -> str:
    crib = "your crib" if view.dealer else "your opponent's crib"
    return (
        f"What you keep averages {points(throw.prospect.hand_mean)}, and {crib} "
        f"{throw.prospect.crib_mean:.1f}. In the play you can expect to peg about "
        f"{throw.pegging.mine:.1f}, and your opponent {throw.pegging.theirs:.1f}."
    )


def _race(view: View, found: reasons.ChangesTheRace) -> str:
    how_often = f"{roughly(found.after_best)} of the time, against {roughly(found.after_other)}"
    if view.dealer:
        return (
            "Your opponent counts first, so the play matters. "
            f"Keeping {found.keep}, you can peg out {how_often}."
        )
    return (
        "Your opponent may peg out before you count. "
        f"If you keep {found.keep}, they do so {how_often}."
    )


def _counting_first(view: View, found: reasons.ReachesTheTargetFirst) -> str:
    need = view.needs[0]
    rest = f", leaving {need - found.at_least} to peg," if found.at_least < need else ""
    return (
        f"You count first, and need {need}. Keeping {found.keep} scores at least {found.at_least}"
        f"{rest} with {found.starters} of the {STARTERS} starters. "
        f"Keeping {found.other_keep} does so with {found.other_starters or 'none'}."
    )


def _difference(view: View, found: reasons.Difference) -> str:
    """A phrase that follows "Throwing these two cards"."""
    is_higher, means = found.best > found.other, f"({found.best:.1f} against {found.other:.1f})"
    match found.source:
        case PointsSource.HAND:
            return f"keeps a {'better' if is_higher else 'poorer'} hand {means}"
        case PointsSource.CRIB:
            whom = "you" if view.dealer else "your opponent"
            return f"gives {whom} a {'richer' if is_higher else 'poorer'} crib {means}"
        case PointsSource.MY_PEGGING:
            return f"pegs {'more' if is_higher else 'less'} {means}"
        case PointsSource.THEIR_PEGGING:
            return f"lets your opponent peg {'more' if is_higher else 'less'} {means}"
        case PointsSource.PLAY:
            gap = abs(found.best - found.other)
            return f"does about {gap:.1f} {'better' if is_higher else 'worse'} in the play"


# The coach's words on the play. It is given a view, so it knows no more than the learner did.
#
# The facts come from `game.card_reasons`. This module chooses which to mention, and words them.

_NOTICEABLE = 0.2
"""A share of the cost that would be worth a word in a review."""
_HOPELESS = 0.01
_SLIM = "The game is all but lost, so play for a slim chance. "


def card_hint(view: View) -> str:
    return f"Lay {best_card(view)}. {why_best_card(view)}"


def why_best_card(view: View) -> str:
    """The reason for the best card, set against the card that would tempt a player most."""
    if len(view.legal) == 1:
        return "It is the only card that fits." if view.cards[1:] else "It is your last card."
    best = best_card(view)
    if outlook_of(view, best).wins:
        return card_reason(view, best)
    if passed := points_passed_up(view, best):
        slim = _SLIM if ranked_cards(view)[0].win < _HOPELESS else ""
        return f"{slim}That passes up {_scores(passed)}. {card_reason(view, _first_card(passed))}"
    worse = [card for card in view.legal if _weight(view, card) > _NOTICEABLE]
    if not worse:
        return "There is little to choose between the cards that fit."
    rival = max(worse, key=lambda card: (outlook_of(view, card).sure_points, -_weight(view, card)))
    return card_reason(view, rival)


def review_card(view: View, card: Card) -> Remark:
    if len(view.legal) == 1:
        return Remark()
    return remark(ranked_cards(view)[0], choice_of(view, card), _verdict(view, card))


def _verdict(view: View, card: Card) -> str:
    best, passed = best_card(view), points_passed_up(view, card)
    move = f"On a count of {count_of(view.pile)}, laying {card}" if view.pile else f"Leading {card}"
    if reasons.missed_a_win(view, card):
        return f"{move} missed a win. {card_reason(view, card)}"
    if outlook_of(view, best).wins:
        return ""
    if _weight(view, card) >= 1:
        lost = cost(view, ranked_cards(view)[0], choice_of(view, card))
        also = f" It passed up {_scores(passed)}." if passed and _first_card(passed) != best else ""
        return f"{move} rather than {best} {lost}. {card_reason(view, card)}{also}"
    if not passed:
        return ""
    if card.rank == best.rank:
        why = card_reason(view, _first_card(passed))
        return f"{move} passed up {_scores(passed)}, and rightly. {why}"
    return f"{move} passed up {_scores(passed)}, though it made little difference."


def _weight(view: View, card: Card) -> float:
    return weight(view, ranked_cards(view)[0], choice_of(view, card))


def card_reason(view: View, card: Card) -> str:
    """What the best card has over this card, and any greater risk that the best card runs."""
    words = _worded(view, reasons.reason_against_card(view, card))
    if risk := reasons.risk_of_the_best(view, card):
        return f"{words} The {risk.riskier} has its risk, though. {_worded(view, risk)}"
    return words


def _worded(view: View, found: reasons.CardReason) -> str:
    match found:
        case reasons.Wins((play,)):
            return f"The {play.card} wins the game: {play.reason}."
        case reasons.Wins(plays):
            card = plays[0].card
            return f"The {card} wins the game. Your opponent cannot follow it, so {_then(plays)}."
        case reasons.SameRank(best, other):
            return f"The {other} is as good as the {best}: suits do not count in the play."
        case reasons.LosesToFewerLastCards():
            return (
                f"Your opponent's last card is one of {found.unseen}. Counting their hand, they "
                f"go out first with {found.losing_after_other} of those after {found.other}, "
                f"and with {found.losing_after_best or 'none'} after {found.best}."
            )
        case reasons.AllowsFewerReplies():
            could_hold = f"{plural(found.after_riskier.cards, 'card')} that they could hold"
            against = f"against {found.after_safer.cards or 'none'} after {found.safer}"
            return f"{_danger(view, found)} That is {could_hold}, {against}."
        case reasons.AllowsSmallerReplies(replies, most):
            return (
                f"{_danger(view, replies)} After {replies.safer}, no reply pegs more than {most}."
            )
        case reasons.PegsMore((play,), _, points_after_other):
            how = "more" if points_after_other else "at once"
            return f"The {play.card} pegs {how}: {play.reason}."
        case reasons.PegsMore(plays, other, points_after_other):
            return (
                f"Your opponent cannot follow {plays[0].card}, so {_then(plays)}. "
                f"With {other}, you are sure of {points_after_other or 'nothing'}."
            )
        case reasons.SetsUpAScore(best, comeback, reply_may_score):
            warning = ", though they may peg first" if reply_may_score else ""
            return (
                f"The {best} sets up a score: if your opponent answers with "
                f"{_any(comeback.after)}, your {comeback.card} pegs {comeback.reason}{warning}."
            )
        case reasons.PegsMoreAfterAGo(plays):
            return f"If your opponent cannot follow {plays[0].card}, {_then(plays)}."
        case reasons.LeavesLessRoom(best, count, other):
            return f"The {best} makes {count}, so fewer ranks fit than after {other}."
    assert isinstance(found, reasons.DoesBetterPlayedOut)
    return _played_out(view, found)


def _danger(view: View, found: reasons.AllowsFewerReplies) -> str:
    if found.at_least == view.needs[1]:
        harm = f"takes your opponent to {view.target}"
    else:
        most = max(found.pegged)
        harm = f"pegs {most if min(found.pegged) == most else f'up to {most}'} for your opponent"
    go = ", counting any go" if found.counts_a_go else ""
    return f"After {found.riskier}, {_any(found.after_riskier)} {harm}{go}."


def _played_out(view: View, found: reasons.DoesBetterPlayedOut) -> str:
    best, other = found
    opening = f"Played out against the hands that your opponent may hold, {best.cards}"
    if weight(view, best, other) <= _NOTICEABLE:
        return f"{opening} does at least as well as {other.cards}."
    if near_the_end(view):
        chances = roughly(best.win, 1), roughly(other.win, 1)
        return f"{opening} wins {chances[0]} of games, and {other.cards} {chances[1]}."
    return f"{opening} does {points(best.points - other.points)} better than {other.cards}."


def _any(replies: Replies) -> str:
    return f"any {listed((RANK_LABELS[rank] for rank in replies.ranks), 'or')}"


def _then(plays: Sequence[Play]) -> str:
    """What happens when the opponent lays nothing after the first of these cards."""
    if len(plays) == 1:
        return f"you peg {plays[0].reason}"
    later = listed(play.card for play in plays[1:])
    return f"you go on to lay {later}, and peg {points_in(plays)} in all"


def _scores(plays: Sequence[Play]) -> str:
    if len(plays) == 1:
        return f"{plays[0].reason} with {plays[0].card}"
    cards = " and then ".join(str(play.card) for play in plays)
    return f"a sure {plural(points_in(plays), 'point')} with {cards}"


def _first_card(plays: Sequence[Play]) -> Card:
    card = plays[0].card
    assert isinstance(card, Card)
    return card

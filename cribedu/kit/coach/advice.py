"""The coach's words on a throw or a card.

The coach is given only a view, so it knows no more than the learner did. The facts come from
`game.reasons`. This module chooses which facts to mention, and words them. Early in a game it
speaks in points, and near the end in chances of winning.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cribedu.cards import Card, Cards
from cribedu.display.words import listed, plural, roughly
from cribedu.game import reasons
from cribedu.game.analysis import (
    Choice,
    Replies,
    near_the_end,
    points_in,
    ranked_cards,
    ranked_throws,
)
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

_TRIFLE = 0.5
"""A choice that costs fewer points than this is not worth a word."""
_SMALL_CHANCE = 0.02
"""Near the end, a choice that costs less of a chance than this is not worth a word."""


class Remark(NamedTuple):
    """What a choice cost against the best choice, in points and in chance, and any words on it."""

    points: float = 0
    chance: float = 0
    words: str = ""


def _weight(view: View, best: Choice, other: Choice) -> float:
    """Measure how much worse the other choice is. From 1 upward, it is worth a word."""
    if near_the_end(view):
        return (best.win - other.win) / _SMALL_CHANCE
    return (best.points - other.points) / _TRIFLE


def _cost(view: View, best: Choice, other: Choice) -> str:
    """Say what the other choice lost, in a phrase that follows the name of the move."""
    if near_the_end(view):
        return f"cut your chance of winning from {roughly(best.win)} to {roughly(other.win)}"
    return f"cost about {_in_points(best.points - other.points)}"


def _remark(best: Choice, chosen: Choice, words: str) -> Remark:
    return Remark(max(best.points - chosen.points, 0), best.win - chosen.win, words)


def _in_points(mean: float) -> str:
    return f"{mean:.1f} points"


# The throw.

_WORTH_COMPARING = 0.25
"""A throw that averages more than the best is mentioned if its `_weight` is at least this."""


def throw_hint(view: View) -> str:
    """Name the best throw, and say why it is best."""
    return f"Throw {listed(ranked_throws(view)[0].cards)}. {why_best_throw(view)}"


def why_best_throw(view: View) -> str:
    """Give the reason for the best throw, set against the throw that would tempt a player most."""
    best, *others = ranked_throws(view)
    richest = max(others, key=lambda choice: choice.points)
    if not near_the_end(view):
        more = richest.points - best.points
        if more < NOTICEABLE_POINTS:
            return _averages(view, throw_of(best))
        position = f"averages {_in_points(more)} more, but wins less often from this score"
        return f"{_averages(view, throw_of(best))} Throwing {listed(richest.cards)} {position}."
    chance = f"Your chance of winning is then {roughly(best.win)}."
    worse = [other for other in others if _weight(view, best, other) >= 1]
    is_tempting = richest.points >= best.points + NOTICEABLE_POINTS
    if is_tempting and _weight(view, best, richest) >= _WORTH_COMPARING:
        rival = richest
    elif worse:
        rival = max(worse, key=lambda choice: choice.points)
    else:
        return f"{chance} No throw changes that much."
    comparison = f"With {listed(rival.cards)} thrown, it is {roughly(rival.win)}."
    return f"{chance} {comparison} {throw_reason(view, rival.cards)}"


def review_throw(view: View, toss: Cards) -> Remark:
    """Cost a throw that was made, with words only if it lost enough to matter."""
    throws = ranked_throws(view)
    best, chosen = throws[0], throws.choosing(toss)
    if _weight(view, best, chosen) < 1:
        return _remark(best, chosen, "")
    lost = f"Throwing {listed(toss)} {_cost(view, best, chosen)}."
    return _remark(best, chosen, f"{lost} {throw_reason(view, toss)}")


def throw_reason(view: View, toss: Cards) -> str:
    """Say what the best throw has over this throw."""
    reason = reasons.reason_against_throw(view, toss)
    throwing = f"Throwing {listed(ranked_throws(view)[0].cards)}"
    match reason:
        case reasons.ChangesTheRace():
            return _race(view, reason)
        case reasons.ReachesTheTargetFirst():
            return _counting_first(view, reason)
        case reasons.WinsMoreOften(only_slightly=True):
            return f"{throwing} is about as good."
        case reasons.GainsPoints(advantages, drawback):
            how = listed(_difference(view, advantage) for advantage in advantages)
            how += f", though it {_difference(view, drawback)}" if drawback else ""
        case _:
            how = "wins more often from this score"
    if view.dealer and near_the_end(view):
        return f"Your opponent counts first, and needs {view.needs[1]}. {throwing} {how}."
    return f"{throwing} {how}."


def _averages(view: View, throw: ThrowWorth) -> str:
    """Say what a throw averages in the hand, the crib and the play."""
    crib = "your crib" if view.dealer else "your opponent's crib"
    return (
        f"What you keep averages {_in_points(throw.prospect.hand_mean)}, and {crib} "
        f"{throw.prospect.crib_mean:.1f}. In the play you can expect to peg about "
        f"{throw.pegging.mine:.1f}, and your opponent {throw.pegging.theirs:.1f}."
    )


def _race(view: View, reason: reasons.ChangesTheRace) -> str:
    """Compare two throws by how often someone pegs out before the show."""
    how_often = f"{roughly(reason.after_best)} of the time, against {roughly(reason.after_other)}"
    if view.dealer:
        return (
            "Your opponent counts first, so the play matters. "
            f"Keeping {reason.keep}, you can peg out {how_often}."
        )
    return (
        "Your opponent may peg out before you count. "
        f"If you keep {reason.keep}, they do so {how_often}."
    )


def _counting_first(view: View, reason: reasons.ReachesTheTargetFirst) -> str:
    """Compare two throws by how many starters take the pone to the target."""
    need = view.needs[0]
    rest = f", leaving {need - reason.at_least} to peg," if reason.at_least < need else ""
    return (
        f"You count first, and need {need}. Keeping {reason.keep} scores at least {reason.at_least}"
        f"{rest} with {reason.starters} of the {STARTERS} starters. "
        f"Keeping {reason.other_keep} does so with {reason.other_starters or 'none'}."
    )


def _difference(view: View, difference: reasons.Difference) -> str:
    """Word one difference between two throws, to follow "Throwing these two cards"."""
    is_higher = difference.best > difference.other
    means = f"({difference.best:.1f} against {difference.other:.1f})"
    match difference.source:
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
            gap = abs(difference.best - difference.other)
            return f"does about {gap:.1f} {'better' if is_higher else 'worse'} in the play"


# The play.

_NOTICEABLE = 0.2
"""A card whose `_weight` is no more than this is about as good as the best."""
_HOPELESS = 0.01
_SLIM = "The game is all but lost, so play for a slim chance. "


def card_hint(view: View) -> str:
    """Name the best card to lay, and say why it is best."""
    return f"Lay {best_card(view)}. {why_best_card(view)}"


def why_best_card(view: View) -> str:
    """Return the reason for the best card, set against the card that would tempt a player most."""
    if len(view.legal) == 1:
        return "It is the only card that fits." if view.cards[1:] else "It is your last card."
    best = best_card(view)
    if outlook_of(view, best).wins:
        return card_reason(view, best)
    if passed := points_passed_up(view, best):
        slim = _SLIM if ranked_cards(view)[0].win < _HOPELESS else ""
        return f"{slim}That passes up {_scores(passed)}. {card_reason(view, _first_card(passed))}"
    worse = [card for card in view.legal if _card_weight(view, card) > _NOTICEABLE]
    if not worse:
        return "There is little to choose between the cards that fit."
    rival = max(
        worse, key=lambda card: (outlook_of(view, card).sure_points, -_card_weight(view, card))
    )
    return card_reason(view, rival)


def review_card(view: View, card: Card) -> Remark:
    """Cost a card that was laid, with words if it lost enough or passed up points."""
    if len(view.legal) == 1:
        return Remark()
    return _remark(ranked_cards(view)[0], choice_of(view, card), _verdict(view, card))


def _verdict(view: View, card: Card) -> str:
    """Say what a review should say of this card, which may be nothing."""
    best, passed = best_card(view), points_passed_up(view, card)
    move = f"On a count of {count_of(view.pile)}, laying {card}" if view.pile else f"Leading {card}"
    if reasons.missed_a_win(view, card):
        return f"{move} missed a win. {card_reason(view, card)}"
    if outlook_of(view, best).wins:
        return ""
    if _card_weight(view, card) >= 1:
        lost = _cost(view, ranked_cards(view)[0], choice_of(view, card))
        another_card_scored = passed and _first_card(passed) != best
        also = f" It passed up {_scores(passed)}." if another_card_scored else ""
        return f"{move} rather than {best} {lost}. {card_reason(view, card)}{also}"
    if not passed:
        return ""
    if card.rank == best.rank:
        why = card_reason(view, _first_card(passed))
        return f"{move} passed up {_scores(passed)}, and rightly. {why}"
    return f"{move} passed up {_scores(passed)}, though it made little difference."


def _card_weight(view: View, card: Card) -> float:
    return _weight(view, ranked_cards(view)[0], choice_of(view, card))


def card_reason(view: View, card: Card) -> str:
    """Say what the best card has over this card, and any greater risk that the best card runs."""
    words = _worded(view, reasons.reason_against_card(view, card))
    if risk := reasons.risk_of_the_best(view, card):
        return f"{words} The {risk.riskier} has its risk, though. {_worded(view, risk)}"
    return words


def _worded(view: View, reason: reasons.CardReason) -> str:
    """Put a reason for one card over another into sentences."""
    match reason:
        case reasons.Wins((play,)):
            return f"The {play.card} wins the game: {play.reason}."
        case reasons.Wins(plays):
            card = plays[0].card
            return f"The {card} wins the game. Your opponent cannot follow it, so {_then(plays)}."
        case reasons.SameRank(best, other):
            return f"The {other} is as good as the {best}: suits do not count in the play."
        case reasons.LosesToFewerLastCards():
            return (
                f"Your opponent's last card is one of {reason.unseen} unseen cards. Counting their "
                f"hand, they go out first with {reason.losing_after_other} of those cards after "
                f"{reason.other}, and with {reason.losing_after_best or 'none'} "
                f"after {reason.best}."
            )
        case reasons.AllowsFewerReplies():
            could_hold = f"{plural(reason.after_riskier.cards, 'card')} that they could hold"
            against = f"against {reason.after_safer.cards or 'none'} after {reason.safer}"
            return f"{_danger(view, reason)} That is {could_hold}, {against}."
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
    assert isinstance(reason, reasons.DoesBetterPlayedOut)
    return _played_out(view, reason)


def _danger(view: View, reason: reasons.AllowsFewerReplies) -> str:
    """Say which replies the riskier card allows, and what they would peg."""
    if reason.at_least == view.needs[1]:
        harm = f"takes your opponent to {view.target}"
    else:
        most = max(reason.pegged)
        amount = most if min(reason.pegged) == most else f"up to {most}"
        harm = f"pegs {amount} for your opponent"
    go = ", counting any go" if reason.counts_a_go else ""
    return f"After {reason.riskier}, {_any(reason.after_riskier)} {harm}{go}."


def _played_out(view: View, reason: reasons.DoesBetterPlayedOut) -> str:
    """Compare two cards by their results alone, when no simpler reason tells them apart."""
    best, other = reason
    opening = f"Played out against the hands that your opponent may hold, {best.cards}"
    if _weight(view, best, other) <= _NOTICEABLE:
        return f"{opening} does at least as well as {other.cards}."
    if near_the_end(view):
        chances = roughly(best.win, 1), roughly(other.win, 1)
        return f"{opening} wins {chances[0]} of games, and {other.cards} {chances[1]}."
    return f"{opening} does {_in_points(best.points - other.points)} better than {other.cards}."


def _any(replies: Replies) -> str:
    return f"any {listed((RANK_LABELS[rank] for rank in replies.ranks), 'or')}"


def _then(plays: Sequence[Play]) -> str:
    """Say what happens when the opponent lays nothing after the first of these cards."""
    if len(plays) == 1:
        return f"you peg {plays[0].reason}"
    later = listed(play.card for play in plays[1:])
    return f"you go on to lay {later}, and peg {points_in(plays)} in all"


def _scores(plays: Sequence[Play]) -> str:
    """Name the points that these cards are sure to peg, to follow "passed up"."""
    if len(plays) == 1:
        return f"{plays[0].reason} with {plays[0].card}"
    cards = " and then ".join(str(play.card) for play in plays)
    return f"a sure {plural(points_in(plays), 'point')} with {cards}"


def _first_card(plays: Sequence[Play]) -> Card:
    card = plays[0].card
    assert isinstance(card, Card)
    return card

"""The coach's words on throwing. It is given a view, so it knows no more than the learner did.

The facts come from `game.throw_reasons`. This module chooses which to mention, and words them.
"""

from cribedu.cards import Cards
from cribedu.coach.remark import Remark, cost, points, remark, weight
from cribedu.display.chances import roughly
from cribedu.display.words import listed
from cribedu.game import reasons
from cribedu.game.analysis import near_the_end, ranked_throws
from cribedu.game.reasons import NOTICEABLE_POINTS, STARTERS, PointsSource, throw_of
from cribedu.game.view import View
from cribedu.game.worth import ThrowWorth


def hint(view: View) -> str:
    return f"Throw {listed(ranked_throws(view)[0].cards)}. {why_best(view)}"


def why_best(view: View) -> str:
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
    return f"{chance} {rival} {reason(view, richest.cards)}"


def review(view: View, toss: Cards) -> Remark:
    best, chosen = ranked_throws(view)[0], ranked_throws(view).choosing(toss)
    if weight(view, best, chosen) < 1:
        return remark(best, chosen, "")
    lost = f"Throwing {listed(toss)} {cost(view, best, chosen)}."
    return remark(best, chosen, f"{lost} {reason(view, toss)}")


def reason(view: View, toss: Cards) -> str:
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

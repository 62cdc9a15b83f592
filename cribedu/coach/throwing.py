"""The coach on throwing. It is given a view, so it knows no more than the learner did."""

from typing import NamedTuple

from cribedu.cards import Cards
from cribedu.coach.remark import Remark, cost, near_the_end, points, remark, weight
from cribedu.game.analysis import Choice, ranked_throws
from cribedu.game.throw_worth import Throw, dealer_pegs_out, is_a_race
from cribedu.game.view import View
from cribedu.notation.words import listed
from cribedu.odds.chances import roughly

_NOTICEABLE = 0.15
"""In points."""
_A_BETTER_CHANCE = 0.02
_STARTERS = 46
_A_LITTLE_PEGGING = 4


class _Part(NamedTuple):
    """The hand, the crib or the play: what one throw gains there over another, and in words."""

    gain: float
    words: str


def hint(view: View) -> str:
    return f"Throw {listed(ranked_throws(view)[0].cards)}. {why_best(view)}"


def why_best(view: View) -> str:
    best, *others = ranked_throws(view)
    richest = max(others, key=lambda choice: choice.points)
    if not near_the_end(view):
        more = richest.points - best.points
        if more < _NOTICEABLE:
            return _averages(view, _throw(best))
        position = f"averages {points(more)} more, but wins less often from this score"
        return f"{_averages(view, _throw(best))} Throwing {listed(richest.cards)} {position}."
    chance = f"Your chance of winning is then {roughly(best.win)}."
    worse = [other for other in others if weight(view, best, other) >= 1]
    if richest.points < best.points + _NOTICEABLE or weight(view, best, richest) < 0.25:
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
    """What the best throw has over this one."""
    best, other = _throw(ranked_throws(view)[0]), _throw(ranked_throws(view).choosing(toss))
    at_the_finish = _at_the_finish(view, best, other) if near_the_end(view) else ""
    return (
        at_the_finish or f"Throwing {listed(best.prospect.toss)} {_advantages(view, best, other)}."
    )


def _throw(choice: Choice) -> Throw:
    assert choice.throw
    return choice.throw


def _averages(view: View, throw: Throw) -> str:
    crib = "your crib" if view.dealer else "your opponent's crib"
    return (
        f"What you keep averages {points(throw.prospect.hand_mean)}, and {crib} "
        f"{throw.prospect.crib_mean:.1f}. In the play you can expect to peg about "
        f"{throw.pegging.mine:.1f}, and your opponent {throw.pegging.theirs:.1f}."
    )


def _at_the_finish(view: View, best: Throw, other: Throw) -> str:
    """The larger of the two gains that only the finish brings, if there is either."""
    gain, words = max(_in_the_race(view, best, other), _counting_first(view, best, other))
    return words if gain >= _A_BETTER_CHANCE else ""


def _in_the_race(view: View, best: Throw, other: Throw) -> _Part:
    if not is_a_race(view):
        return _Part(0, "")
    ours, theirs = (dealer_pegs_out(view, throw.prospect.keep) for throw in (best, other))
    against = f"{roughly(ours)} of the time, against {roughly(theirs)}"
    if view.dealer:
        words = (
            f"Your opponent counts first, so the play matters. Keeping {best.prospect.keep}, you"
        )
        return _Part(ours - theirs, f"{words} can peg out {against}.")
    words = f"Your opponent may peg out before you count. If you keep {best.prospect.keep}, they"
    return _Part(theirs - ours, f"{words} do so {against}.")


def _counting_first(view: View, best: Throw, other: Throw) -> _Part:
    """For pone. Of the scores that would do with a little pegging, the one that differs most."""
    need = view.needs[0]
    if view.dealer:
        return _Part(0, "")

    def starters(throw: Throw, least: int) -> int:
        return round(
            _STARTERS * sum(p for score, p in throw.prospect.hand.items() if score >= least)
        )

    scores = range(need, max(need - _A_LITTLE_PEGGING, 1) - 1, -1)
    least = max(scores, key=lambda score: starters(best, score) - starters(other, score))
    ours, theirs = starters(best, least), starters(other, least)
    rest = f", leaving {need - least} to peg," if least < need else ""
    return _Part(
        (ours - theirs) / _STARTERS,
        f"You count first, and need {need}. Keeping {best.prospect.keep} scores at least {least}"
        f"{rest} with {ours} of the {_STARTERS} starters. Keeping {other.prospect.keep} does so "
        f"with {theirs or 'none'}.",
    )


def _advantages(view: View, best: Throw, other: Throw) -> str:
    """What the better throw gains, and then the most that it gives up for that."""
    parts = sorted(_parts(view, best, other), reverse=True)
    gains = [part.words for part in parts if part.gain >= _NOTICEABLE]
    if not gains:
        if best.win - other.win < _A_BETTER_CHANCE / 4:
            return "is about as good"
        return "wins more often from this score, though it averages little or no more"
    though = f", though it {parts[-1].words}" if parts[-1].gain <= -_NOTICEABLE else ""
    return listed(gains) + though


def _parts(view: View, best: Throw, other: Throw) -> list[_Part]:
    hands = best.prospect.hand_mean, other.prospect.hand_mean
    cribs = best.prospect.crib_mean, other.prospect.crib_mean
    hand, crib = hands[0] - hands[1], cribs[0] - cribs[1]
    whose = "you" if view.dealer else "your opponent"
    parts = [
        _Part(hand, f"keeps a {'better' if hand > 0 else 'poorer'} hand {_against(*hands)}"),
        _Part(
            crib if view.dealer else -crib,
            f"gives {whose} a {'richer' if crib > 0 else 'poorer'} crib {_against(*cribs)}",
        ),
    ]
    play = (best.pegging.mine - best.pegging.theirs) - (other.pegging.mine - other.pegging.theirs)
    pegging = f"does about {abs(play):.1f} {'better' if play > 0 else 'worse'} in the play"
    return [*parts, _Part(play, pegging)]


def _against(one: float, other: float) -> str:
    return f"({one:.1f} against {other:.1f})"

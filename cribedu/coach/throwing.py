"""The coach on throwing. It is given a view, so it knows no more than the learner did."""

from typing import NamedTuple

from cribedu.cards import Cards
from cribedu.coach.remark import Remark, cost, near_the_end, points, remark, weight
from cribedu.game.analysis import Choice, ranked_throws
from cribedu.game.throw_worth import Throw, dealer_pegs_out, gains, is_a_race
from cribedu.game.view import View
from cribedu.notation.words import listed
from cribedu.odds.chances import roughly

_NOTICEABLE = 0.15
"""In points."""
_A_SLIGHT_CHANCE, _A_BETTER_CHANCE = 0.005, 0.02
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
    throwing = f"Throwing {listed(best.prospect.toss)}"
    if not near_the_end(view):
        return f"{throwing} {_advantages(best, other, _in_points(view, best, other))}."
    if best.win - other.win < _A_SLIGHT_CHANCE:
        return f"{throwing} is about as good."
    if at_the_finish := _at_the_finish(view, best, other):
        return at_the_finish
    first = f"Your opponent counts first, and needs {view.needs[1]}. " if view.dealer else ""
    return f"{first}{throwing} {_advantages(best, other, _in_chances(view, best, other))}."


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


def _advantages(best: Throw, other: Throw, parts: list[_Part]) -> str:
    """What the better throw gains, and then the most that it gives up for that."""
    parts = sorted(parts, reverse=True)
    if not (good := [part.words for part in parts if part.gain > 0]):
        slight = best.win - other.win < _A_SLIGHT_CHANCE
        return "is about as good" if slight else "wins more often from this score"
    return listed(good) + (f", though it {parts[-1].words}" if parts[-1].gain < 0 else "")


def _in_points(view: View, best: Throw, other: Throw) -> list[_Part]:
    hand, crib, mine, theirs = _parts(view, best, other)
    play = mine.gain + theirs.gain
    pegging = f"does about {abs(play):.1f} {'better' if play > 0 else 'worse'} in the play"
    return [part for part in (hand, crib, _Part(play, pegging)) if abs(part.gain) >= _NOTICEABLE]


def _in_chances(view: View, best: Throw, other: Throw) -> list[_Part]:
    """Only those parts that bear on the result, in the way that their means suggest."""
    return [
        _Part(gain, part.words)
        for part, gain in zip(_parts(view, best, other), gains(view, best, other), strict=True)
        if abs(gain) >= _A_SLIGHT_CHANCE and abs(part.gain) >= _NOTICEABLE and gain * part.gain > 0
    ]


def _parts(view: View, best: Throw, other: Throw) -> list[_Part]:
    """The hand, the crib, my pegging and theirs, in points."""

    def part(ours: float, theirs: float, more_is_good: bool, words: str, *ways: str) -> _Part:
        said = words.format(ways[0] if ours > theirs else ways[1])
        gain = ours - theirs if more_is_good else theirs - ours
        return _Part(gain, f"{said} ({ours:.1f} against {theirs:.1f})")

    (a, a_pegs, _), (b, b_pegs, _) = best, other
    crib = "gives you a {} crib" if view.dealer else "gives your opponent a {} crib"
    return [
        part(a.hand_mean, b.hand_mean, True, "keeps a {} hand", "better", "poorer"),
        part(a.crib_mean, b.crib_mean, view.dealer, crib, "richer", "poorer"),
        part(a_pegs.mine, b_pegs.mine, True, "pegs {}", "more", "less"),
        part(a_pegs.theirs, b_pegs.theirs, False, "lets your opponent peg {}", "more", "less"),
    ]

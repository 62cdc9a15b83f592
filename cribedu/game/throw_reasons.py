"""Why one throw is ranked above another, as data. The coach puts each reason into words.

Every figure in a reason is taken from the analysis that ranked the two throws.
"""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from cribedu.cards import Cards
from cribedu.game.analysis import Choice, near_the_end, ranked_throws
from cribedu.game.throw_worth import Throw, dealer_pegs_out, gains, is_a_race
from cribedu.game.view import View

NOTICEABLE_POINTS = 0.15
STARTERS = 46
_A_SLIGHT_CHANCE, _A_BETTER_CHANCE = 0.005, 0.02
_A_LITTLE_PEGGING = 4


class Source(Enum):
    """Where a throw gains or loses points."""

    HAND = auto()
    CRIB = auto()
    MY_PEGGING = auto()
    THEIR_PEGGING = auto()
    PLAY = auto()
    """My pegging less the opponent's."""


class Difference(NamedTuple):
    """The mean points from one source, after the best throw and after the other throw."""

    source: Source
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
    """For pone: how many starters give each kept hand at least so many points."""

    keep: Cards
    other_keep: Cards
    at_least: int
    starters: int
    other_starters: int


class WinsMoreOften(NamedTuple):
    """No plain difference favours the best throw."""

    only_slightly: bool


ThrowReason: TypeAlias = GainsPoints | ChangesTheRace | ReachesTheTargetFirst | WinsMoreOften


def throw_of(choice: Choice) -> Throw:
    assert choice.throw
    return choice.throw


def reason_against(view: View, toss: Cards) -> ThrowReason:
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


def _at_the_finish(view: View, best: Throw, other: Throw) -> ThrowReason | None:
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


def _counting_first(view: View, best: Throw, other: Throw) -> ReachesTheTargetFirst:
    """Of the scores that would be enough with a little pegging, take the one that differs most."""

    def starters(throw: Throw, at_least: int) -> int:
        chance = sum(p for score, p in throw.prospect.hand.items() if score >= at_least)
        return round(STARTERS * chance)

    need = view.needs[0]
    scores = range(need, max(need - _A_LITTLE_PEGGING, 1) - 1, -1)
    score = max(scores, key=lambda each: starters(best, each) - starters(other, each))
    keeps = best.prospect.keep, other.prospect.keep
    return ReachesTheTargetFirst(*keeps, score, starters(best, score), starters(other, score))


def _in_points(view: View, best: Throw, other: Throw) -> list[Difference]:
    hand, crib, mine, theirs = _differences(view, best, other)
    margins = mine.best - theirs.best, mine.other - theirs.other
    play = Difference(Source.PLAY, *margins, gain=mine.gain + theirs.gain)
    return [each for each in (hand, crib, play) if abs(each.gain) >= NOTICEABLE_POINTS]


def _in_chances(view: View, best: Throw, other: Throw) -> list[Difference]:
    """Keep only the differences that bear on the result, in the way that their means suggest."""
    pairs = zip(_differences(view, best, other), gains(view, best, other), strict=True)
    return [
        difference._replace(gain=chance)
        for difference, chance in pairs
        if abs(chance) >= _A_SLIGHT_CHANCE
        and abs(difference.gain) >= NOTICEABLE_POINTS
        and chance * difference.gain > 0
    ]


def _differences(view: View, best: Throw, other: Throw) -> list[Difference]:
    """Compare the hand, the crib, my pegging and the opponent's pegging, in points."""
    means = (
        (Source.HAND, best.prospect.hand_mean, other.prospect.hand_mean, True),
        (Source.CRIB, best.prospect.crib_mean, other.prospect.crib_mean, view.dealer),
        (Source.MY_PEGGING, best.pegging.mine, other.pegging.mine, True),
        (Source.THEIR_PEGGING, best.pegging.theirs, other.pegging.theirs, False),
    )
    return [
        Difference(source, first, second, first - second if are_mine else second - first)
        for source, first, second, are_mine in means
    ]

"""The coach on throwing. It is given a view, so it knows no more than the learner did."""

from fractions import Fraction
from functools import lru_cache

from cribedu.cards import Cards
from cribedu.coach.remark import TRIFLE, Remark, points
from cribedu.game.expert import must_peg_out, points_to_go_out, throw_value
from cribedu.game.view import View
from cribedu.notation.words import listed
from cribedu.odds import Discard, discards
from cribedu.odds.chances import percent
from cribedu.odds.discarding import Discards, Opponent
from cribedu.rules import GAME

_A_BETTER_CHANCE = Fraction(1, 10)
_NOTICEABLE = Fraction(1, 10)


@lru_cache(maxsize=64)
def ranking(view: View, opponent: Opponent) -> Discards:
    return discards(view.cards, dealer=view.dealer, opponent=opponent)


def crib_mean(choice: Discard) -> Fraction:
    return abs(choice.net - choice.hand.mean)


def hint(view: View, opponent: Opponent) -> str:
    best = _best(view, opponent)
    advice = f"Throw {listed(best.toss)}."
    if must_peg_out(view):
        return (
            f"{advice} The computer is near {GAME} and counts first, so you must win in the play. "
            "Low cards are the likeliest to fit."
        )
    if (needed := _needed(view, best)) is not None:
        return f"{advice} {_race(needed)} This throw makes the chance {_chance(best, needed)}."
    crib = "your crib" if view.dealer else "the computer's crib"
    return (
        f"{advice} What you keep averages {points(best.hand.mean)}, and {crib} averages "
        f"{points(crib_mean(best))}. No other throw does better on the two together."
    )


def review(view: View, toss: Cards, opponent: Opponent) -> Remark:
    best, chosen = _best(view, opponent), ranking(view, opponent).throwing(toss)
    cost = max(float(best.net - chosen.net), 0)
    if must_peg_out(view) or min(chosen.hand) >= GAME - view.scores[0]:
        return Remark(0)  # The points in the hand and the crib no longer mattered.
    if (needed := _needed(view, best)) is not None:
        if best.hand.at_least(needed) - chosen.hand.at_least(needed) < _A_BETTER_CHANCE:
            return Remark(0)
        return Remark(
            cost,
            f"{_race(needed)} Throwing {listed(toss)} makes the chance of that "
            f"{_chance(chosen, needed)}. "
            f"Throwing {listed(best.toss)} makes it {_chance(best, needed)}.",
        )
    if cost < TRIFLE:
        return Remark(cost)
    return Remark(
        cost,
        f"Throwing {listed(toss)} cost about {points(cost)} on average. "
        f"Throwing {listed(best.toss)} {_advantages(best, chosen)}.",
    )


def _best(view: View, opponent: Opponent) -> Discard:
    choices = ranking(view, opponent)
    if must_peg_out(view) or points_to_go_out(view) is not None:
        to_the_board = max(choices, key=lambda choice: throw_value(choice, view))
        if must_peg_out(view) or _needed(view, to_the_board) is not None:
            return to_the_board
    return choices[0]


def _needed(view: View, choice: Discard) -> int | None:
    """What the hand needs to go out, if that is the aim and this hand could do it."""
    needed = points_to_go_out(view)
    return max(needed, 1) if needed is not None and choice.hand.at_least(needed) else None


def _race(needed: int) -> str:
    return f"As pone you count first. With a little pegging, a hand of {needed} would win."


def _chance(choice: Discard, needed: int) -> str:
    return percent(choice.hand.at_least(needed), 0)


def _advantages(best: Discard, chosen: Discard) -> str:
    """What the better throw gains, and then what it gives up for that."""
    hands, cribs = (best.hand.mean, chosen.hand.mean), (crib_mean(best), crib_mean(chosen))
    hand = f"keeps a {'better' if hands[0] > hands[1] else 'poorer'} hand {_against(*hands)}"
    whose = "you" if best.dealer else "the computer"
    crib = (
        f"gives {whose} a {'richer' if cribs[0] > cribs[1] else 'poorer'} crib {_against(*cribs)}"
    )
    in_hand = hands[0] - hands[1]
    (_, first), (gain, second) = sorted(
        [(in_hand, hand), (best.net - chosen.net - in_hand, crib)], reverse=True
    )
    if abs(gain) <= _NOTICEABLE:
        return first
    return f"{first}, and {second}" if gain > 0 else f"{first}, though it {second}"


def _against(one: Fraction, other: Fraction) -> str:
    return f"({float(one):.1f} against {float(other):.1f})"

"""Ways to mark an exercise. Each gives a function from a learner's answer to feedback."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import floor
from typing import Any, TypeAlias

from cribedu.cards import codes
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation, explain
from cribedu.notation import parse_cards, parse_exactly, parse_ranks_or_cards
from cribedu.notation.numbers import Number, read_points, readings
from cribedu.notation.rounding import FIGURES, decimal_places, stands_for
from cribedu.notation.words import plural
from cribedu.odds import Distribution, discards
from cribedu.odds.chances import rounded
from cribedu.practice.diagnosis import Feedback, diagnose_count
from cribedu.practice.scorer import check_scorer

Traps: TypeAlias = Mapping[Any, str]
"""The answers that likely slips give, each with its own hint."""
Marker: TypeAlias = Callable[[Any], Feedback]


def verdict(correct: bool, hint: str) -> Feedback:
    return Feedback(correct, "Right." if correct else f"Not yet. {hint}")


def total(show: str, hint: str, *, crib: bool = False) -> Marker:
    """The total of one hand. A wrong one is diagnosed, but its subtotals are kept back."""

    def mark(answer: Any) -> Feedback:
        feedback = diagnose_count(explain(show, crib=crib), read_points(answer))
        if feedback.correct or feedback.mistakes:
            clues = tuple(clue._replace(groups=()) for clue in feedback.clues)
            return replace(feedback, clues=clues, subtotals="")
        return verdict(False, hint)

    return mark


def number(solve: Callable[[], int | Fraction], hint: str, traps: Traps | None = None) -> Marker:
    """A whole number must be exact. A fraction may be a decimal, right to three figures."""
    solve = cache(solve)  # A class's hand-ins ask for it thousands of times.

    def mark(answer: Any) -> Feedback:
        given, right = _read_number(answer), solve()
        if right in given:
            return verdict(True, "")
        near = _nearly(given, right) if isinstance(right, Fraction) else None
        slip = next((h for n, h in (traps or {}).items() if _fits(given, n)), None)
        if near is not None and (near.correct or not slip):
            return near
        rough = (h for n, h in (traps or {}).items() if _to_two_figures(n) in given)
        return verdict(False, slip or next(rough, hint))

    return mark


def _fits(given: set[Number], trap: Fraction | int) -> bool:
    return trap in given if trap.denominator == 1 else any(stands_for(n, trap) for n in given)


def _to_two_figures(trap: Fraction | int) -> Fraction | int:
    return trap if trap.denominator == 1 else round(Fraction(trap), decimal_places(trap) - 1)


def _nearly(given: set[Number], right: Fraction) -> Feedback | None:
    """The verdict on an answer that is right but for its rounding or its scale."""
    places = decimal_places(right)
    unit = Fraction(10) ** -places
    coarser = {
        cut(right / step) * step for step in (10 * unit, 100 * unit) for cut in (round, floor)
    }
    if any(stands_for(n, right) for n in given):
        return verdict(True, "")
    if given & coarser:
        digits = f"{FIGURES} significant figures, which here is {plural(places, 'decimal place')}"
        return verdict(False, f"That is close, but it needs more digits: {digits}.")
    if any(abs(Fraction(n, 100) - right) < 10 * unit for n in given):
        return verdict(False, "That looks like a percentage. Divide it by 100.")
    return None


def _read_number(answer: Any) -> set[Number]:
    if isinstance(answer, Distribution):
        raise CribbageError(
            "That is a whole distribution. Ask it for one number, with .mean or .at_least(...)."
        )
    return readings(answer)


def show(test: Callable[[Explanation], bool], hint: str, praise: str = "{spoken}.") -> Marker:
    """Any hand and starter that pass a test. The messages may use {total} and {spoken}."""

    def mark(answer: Any) -> Feedback:
        found = isinstance(answer, tuple) and len(answer) == 2  # As `find_hands` gives them.
        count = explain(*answer) if found else explain(answer)
        if test(count):
            return Feedback(True, f"Right: {praise.format(spoken=count.spoken)}")
        return verdict(False, hint.format(total=count.total))

    return mark


def rank(solve: Callable[[], int], hint: str, traps: Traps | None = None) -> Marker:
    solve = cache(solve)

    def mark(answer: Any) -> Feedback:
        given = parse_ranks_or_cards([answer])
        if len(given) != 1:
            raise CribbageError('Give one rank, like "7" or "K".')
        return verdict(given[0].rank == solve(), (traps or {}).get(given[0].rank, hint))

    return mark


def throw(deal: str, hint: str, traps: Traps, *, dealer: bool) -> Marker:
    """The best two cards to throw, or any that tie with them."""

    def mark(answer: Any) -> Feedback:
        toss = parse_exactly(answer, 2, "A throw")
        if not set(toss) <= set(parse_cards(deal)):
            raise CribbageError(f"Throw two of the cards that were dealt: {deal}.")
        choices = discards(deal, dealer=dealer)
        cost = choices.cost(choices.throwing(toss))
        advice = (
            "That is very close." if cost < 0.1 else traps.get(codes(tuple(sorted(toss))), hint)
        )
        loss = f"On this lesson's assumptions, it costs {rounded(cost, 2, 0)} points on average."
        return verdict(not cost, f"{loss} {advice}")

    return mark


def scorer(part: str | None) -> Marker:
    def mark(answer: Any) -> Feedback:
        if not callable(answer):
            raise CribbageError("Give the name of your function, with no brackets or quotes.")
        report = check_scorer(answer, part=part)
        return Feedback(report.passed, report.message)

    return mark

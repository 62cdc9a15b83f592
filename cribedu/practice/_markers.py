"""Ways to mark an exercise. Each gives a function from a learner's answer to feedback."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from typing import Any, TypeAlias

from cribedu._words import quoted
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation, explain
from cribedu.notation import parse_exactly, parse_ranks_or_cards
from cribedu.odds import discards
from cribedu.odds._discards import ASSUMPTIONS
from cribedu.practice._answers import read_points
from cribedu.practice._diagnosis import Feedback, diagnose_count
from cribedu.practice._scorer_check import check_scorer

Marker: TypeAlias = Callable[[Any], Feedback]
_CLOSE_ENOUGH = Fraction(1, 200)  # The most that rounding to three figures can change a number.


def verdict(correct: bool, hint: str) -> Feedback:
    return Feedback(correct, "Right." if correct else f"Not yet. {hint}")


def total(show: str, hint: str, *, crib: bool = False) -> Marker:
    """The total of one hand. A wrong one is diagnosed, but its subtotals are kept back."""

    def mark(answer: Any) -> Feedback:
        feedback = diagnose_count(explain(show, crib=crib), read_points(answer))
        if feedback.correct or feedback.mistakes:
            clues = tuple(clue._replace(groups=()) for clue in feedback._clues)
            return replace(feedback, _clues=clues, _subtotals="")
        return verdict(False, hint)

    return mark


def number(
    solve: Callable[[], int | Fraction], hint: str, traps: Mapping[int, str] | None = None
) -> Marker:
    """A whole number must be exact. A fraction may be a decimal, right to three figures."""

    def mark(answer: Any) -> Feedback:
        given, right = _read_number(answer), solve()
        slack = abs(right) * _CLOSE_ENOUGH if isinstance(right, Fraction) else 0
        rounded = isinstance(answer, float) or "." in str(answer)
        if abs(given - right) <= (slack if rounded else 0):
            return verdict(True, "")
        if slack and abs(given - 100 * right) <= 100 * slack:
            return verdict(False, "That looks like a percentage. Divide it by 100.")
        return verdict(False, next((h for n, h in (traps or {}).items() if n == given), hint))

    return mark


def _read_number(answer: Any) -> Fraction:
    text = str(answer).strip()
    if isinstance(answer, Real | str) and len(text) < 60 and "e+" not in text.lower():
        try:
            if "e" not in text.lower() or isinstance(answer, float):
                return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
        except (ValueError, ZeroDivisionError):
            pass
    raise CribbageError(
        f"{quoted(text)} is not one number. Write it with no commas, like 1200, 0.25 or 1/4."
    )


def show(test: Callable[[Explanation], bool], hint: str) -> Marker:
    """Any hand and starter that pass a test."""

    def mark(answer: Any) -> Feedback:
        found = isinstance(answer, tuple) and len(answer) == 2  # As `find_hands` gives them.
        count = explain(*answer) if found else explain(answer)
        if test(count):
            return Feedback(True, f"Right: {count.spoken}.")
        return verdict(False, f"That hand scores {count.total}. {hint}")

    return mark


def rank(solve: Callable[[], int], hint: str) -> Marker:
    def mark(answer: Any) -> Feedback:
        given = parse_ranks_or_cards([answer])
        if len(given) != 1:
            raise CribbageError('Give one rank, like "7" or "K".')
        return verdict(given[0].rank == solve(), hint)

    return mark


def throw(deal: str, hint: str, *, dealer: bool) -> Marker:
    """The best two cards to throw, or any that tie with them."""

    def mark(answer: Any) -> Feedback:
        toss, choices = parse_exactly(answer, 2, "A throw"), discards(deal, dealer=dealer)
        for choice in choices:
            if set(choice.toss) == set(toss):
                cost = float(choices[0].net - choice.net)
                return verdict(not cost, f"That costs {cost:.2f} on average. {hint} {ASSUMPTIONS}")
        raise CribbageError(f"Throw two of the cards that were dealt: {deal}.")

    return mark


def scorer(part: str | None) -> Marker:
    def mark(answer: Any) -> Feedback:
        report = check_scorer(answer, part=part)
        return Feedback(report.passed, report._message)

    return mark

"""A teacher's own question. It is marked as those in our lessons are."""

from collections.abc import Mapping
from fractions import Fraction

from cribedu.display.words import listed, quoted
from cribedu.kit.numbers import Number, readings
from cribedu.notation import CribbageError
from cribedu.questions.exercises._kinds import OneNumber

_LARGEST_DENOMINATOR = 10**7


def own_question(
    answer: object, hint: str = "", slips: Mapping[object, str] | None = None
) -> OneNumber:
    if not isinstance(slips, Mapping | None):
        raise CribbageError('slips gives a hint for each wrong answer, like {"1/13": "..."}.')
    right = _one_number("The answer", answer)
    wrong = {_one_number("A slip", slip): str(words) for slip, words in (slips or {}).items()}
    if right in wrong:
        raise CribbageError(f"One of the slips is the right answer, {right}.")
    return OneNumber(lambda: right, str(hint) or "Try again.", wrong)


def _one_number(role: str, given: object) -> Number:
    try:
        number, *others = sorted(readings(given))
    except CribbageError as error:
        raise CribbageError(f'{role} must be a number, like 12 or "1/26". {error}') from None
    if others:
        could_be = listed((f"{float(each):g}" for each in (number, *others)), "or")
        raise CribbageError(
            f"{role}, {quoted(str(given))}, could be {could_be}. Write it with no comma."
        )
    # Python's 1 / 26 is only nearly the fraction that was meant.
    meant = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return meant if number.denominator > 1 and float(meant) == float(number) else number

"""Numbers, as people write them."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from math import isfinite
from numbers import Rational, Real
from typing import TypeAlias

from cribedu.errors import CribbageError
from cribedu.notation.arithmetic import MAX_TEXT, bounded, calculate, unreadable
from cribedu.notation.words import in_words, quoted

Number: TypeAlias = Fraction | int

_FLOAT_ERROR = Fraction(1, 10**11)
_MOST_POINTS = 9999
_WORDS = {in_words(number).replace("-", " "): Fraction(number) for number in range(30)}
_NAME = re.compile(r"^'? ?((answer|[a-z]) ?= ?)?")  # A spreadsheet's ' means "this is text".
_UNIT = re.compile(r" ?(points?|pts?)[.!]?$|(?<=[a-z])!$| ?\.$")
_DECIMAL = re.compile(r"[+-]?\d*[.,]?\d+(e[+-]\d\d?)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., ])\d{3}(\1\d{3})*")
_RATIO = re.compile(r"(.+?)(?:/| in | out of )(.+)|(.+)%")
# "6/8" is a teacher's mark, "15-2" is a player's call, and "6 (8)" is a correction.
_NOT_A_TOTAL = re.compile(r"\d ?[-/%(]|\w (in|out of) ")

_RAISED, _LOWERED = "[⁰¹²³⁴-⁹]+", "[₀-₉]+"
_SMALL_FRACTION = re.compile(f"[¼-¾⅐-⅞]|{_RAISED}[⁄/]{_LOWERED}")
_SMALL_CHOICE = re.compile(rf"(?<![\d)])({_RAISED}|{_LOWERED}|\d+)[cp]{_LOWERED}")
_SMALL_POWER = re.compile(f"⁻?{_RAISED}")
_WIDE = re.compile("[！-～]+")
_SIGNS = str.maketrans("×·⋅∗÷⁄∕−–≈", "****///--=")


def readings(answer: object) -> set[Number]:
    """Every number that this could mean. "1,765" has two, as the comma's use varies by country.

    >>> readings("4!"), readings("3½"), readings("20 choose 4")
    ({24}, {Fraction(7, 2)}, {4845})
    """
    _refuse_tuple(answer)
    if isinstance(answer, Rational) and not isinstance(answer, bool):
        found = {bounded(Fraction(int(answer.numerator), int(answer.denominator)))}
    elif isinstance(answer, Real) and not isinstance(answer, bool) and isfinite(answer):
        found = {Fraction(str(answer))}
    else:
        found = _in_text(str(answer).strip())
    return {_whole_if_nearly(number) for number in found}


def is_number(text: str) -> bool:
    """Whether it is one number, with no calculation."""
    return len(text) <= MAX_TEXT and bool(_without_calculating(_plain(text)))


def read_points(answer: object) -> int:
    """Read 12, 12.0, "12,0", "12 points", "twelve" or "4 + 2 + 6"."""
    _refuse_tuple(answer)
    with suppress(CribbageError):
        number, *others = readings(answer)
        doubtful = others or (isinstance(answer, str) and _NOT_A_TOTAL.search(_plain(answer)))
        if isinstance(number, int) and 0 <= number <= _MOST_POINTS and not doubtful:
            return number
    raise CribbageError(f"{quoted(str(answer))} is not a number of points. Write one whole number.")


def _whole_if_nearly(number: Fraction) -> Number:
    """Python gives 2499.9999999999955 for 1 / (0.52 - 0.5) ** 2."""
    whole = round(number)
    return whole if abs(number - whole) <= _FLOAT_ERROR * max(abs(whole), 1) else number


def _plain(text: str) -> str:
    """The same in ordinary symbols. Unicode's own folding alone would make 5² into 52."""

    def folded(found: re.Match[str]) -> str:
        return unicodedata.normalize("NFKC", found[0])

    text = _SMALL_CHOICE.sub(folded, _WIDE.sub(folded, text).lower())
    text = _SMALL_FRACTION.sub(lambda found: f" {folded(found)}", text)
    text = _SMALL_POWER.sub(lambda found: f"**({folded(found)})", text)
    return " ".join(text.translate(_SIGNS).split())


def _in_text(typed: str) -> set[Fraction]:
    """Working, such as "2/6 = 1/3 = 0.333", means its exact value, if all its sides agree."""
    if len(typed) > MAX_TEXT:
        raise CribbageError(f"That answer is too long: over {MAX_TEXT} characters.")
    sides = [_UNIT.sub("", side.strip()) for side in _NAME.sub("", _plain(typed)).split("=")]
    if not all(sides):
        raise unreadable(typed)
    values = {side: _without_calculating(side) or {calculate(side, typed)} for side in sides}
    meant = {
        number
        for number in values[min(sides, key=_last_place)]
        if all(_agrees(side, values[side], number) for side in sides)
    }
    if not meant:
        raise CribbageError(f"The sides of {quoted(typed)} are not equal. Which do you mean?")
    return meant


def _last_place(side: str) -> Fraction:
    """The worth of the last digit of a decimal or a percentage. Anything else is exact."""
    if not (found := re.fullmatch(r"-?\d*(?:[.,](\d+))? ?(%?)", side)) or not any(found.groups()):
        return Fraction(0)
    return Fraction(1, 10 ** len(found[1] or "")) / (100 if found[2] else 1)


def _agrees(side: str, values: set[Fraction], exact: Fraction) -> bool:
    return any(abs(value - exact) < max(_last_place(side), _FLOAT_ERROR) for value in values)


def _without_calculating(text: str) -> set[Fraction]:
    if not (ratio := _RATIO.fullmatch(text)):
        return _one_number(text)
    tops, bottoms = _one_number(ratio[1] or ratio[3]), _one_number(ratio[2] or "100")
    return {top / bottom for top in tops for bottom in bottoms if bottom}


def _one_number(text: str) -> set[Fraction]:
    text = _UNIT.sub("", text.strip())
    found = set()
    if (words := text.replace("-", " ")) in _WORDS:
        found.add(_WORDS[words])
    if _DECIMAL.fullmatch(text):
        found.add(Fraction(text.replace(",", ".")))
    if _GROUPED.fullmatch(text):
        found.add(Fraction(re.sub("[., ]", "", text)))
    return found


def _refuse_tuple(answer: object) -> None:
    """Python takes `77,520` for two numbers, before any of this sees it."""
    if isinstance(answer, tuple) and len(answer) > 1 and all(type(n) is int for n in answer):
        first, *rest = answer
        forms = [f"{first}.{rest[0]}"] if len(rest) == 1 else []
        if first and all(n == 0 or 100 <= n < 1000 for n in rest):
            forms.insert(0, str(first) + "".join(f"{n:03}" for n in rest))
        like = f", like {' or '.join(forms)}" if forms else ""
        raise CribbageError(
            f"Python takes a comma to separate two numbers. Write yours with no comma{like}."
        )

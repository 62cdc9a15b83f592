"""Numbers as people write them. Every answer or setting that is typed as a number is read here.

The readers come first: `readings` for an answer, `read_points` for a score in the show or the play,
and `read_whole` for a setting. Then come the calculator behind them, and the rules for rounding.
"""

import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import floor, isfinite, log10
from numbers import Rational, Real
from typing import TypeAlias

from cribedu.display.words import in_words, quoted
from cribedu.notation import CribbageError

Number: TypeAlias = Fraction | int

_MAX_TEXT = 200
_FLOAT_ERROR = Fraction(1, 10**11)
_MOST_POINTS = 9999
_WORDS = {in_words(number).replace("-", " "): Fraction(number) for number in range(30)}
_NAME = re.compile(r"^'? ?((answer|[a-z]) ?= ?)?")  # A spreadsheet's ' means "this is text".
_UNIT = re.compile(r" ?(points?|pts?)[.!]?$|(?<=[a-z])!$| ?\.$")
_DECIMAL = re.compile(r"[+-]?\d*[.,]?\d+(e[+-]\d\d?)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., ])\d{3}(\1\d{3})*")
_THOUSANDS = re.compile(r"\d{1,3}([., ]\d{3})+")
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
    """Return every number that an answer could mean. "1,765" has two, as commas vary by country.

    >>> readings("4!"), readings("3½"), readings("20 choose 4")
    ({24}, {Fraction(7, 2)}, {4845})
    """
    _refuse_tuple(answer)
    if isinstance(answer, Rational) and not isinstance(answer, bool):
        numbers = {bounded(Fraction(int(answer.numerator), int(answer.denominator)))}
    elif isinstance(answer, Real) and not isinstance(answer, bool) and isfinite(answer):
        numbers = {Fraction(str(answer))}
    else:
        numbers = _in_text(str(answer).strip())
    return {_whole_if_nearly(number) for number in numbers}


def is_number(text: str) -> bool:
    """Whether the text is a single number, with no calculation."""
    return len(text) <= _MAX_TEXT and bool(_without_calculating(_plain(text)))


def read_points(answer: object) -> int:
    """Read a number of points, such as 12, 12.0, "12,0", "12 points", "twelve" or "4 + 2 + 6"."""
    _refuse_tuple(answer)
    with suppress(CribbageError):
        number, *others = readings(answer)
        is_no_total = isinstance(answer, str) and _NOT_A_TOTAL.search(_plain(answer))
        doubtful = others or is_no_total
        if isinstance(number, int) and 0 <= number <= _MOST_POINTS and not doubtful:
            return number
    raise CribbageError(f"{quoted(str(answer))} is not a number of points. Write one whole number.")


def read_whole(
    typed: str,
    called: str,
    least: float = 0,
    most: float = math.inf,
    *,
    grouped: bool = False,
    rule: str = "must be a whole number",
) -> int:
    """Read a setting, such as a score or a seed: a whole number in digits, from `least` to `most`.

    A refusal opens with `called`, followed by `rule` if the text is not a whole number. With
    `grouped`, the thousands may be set apart.

    >>> read_whole(" 12 ", "The seed"), read_whole("1,500", "Deals", 1, 10**6, grouped=True)
    (12, 1500)
    """
    digits = typed.strip()
    if grouped and _THOUSANDS.fullmatch(digits):
        digits = re.sub("[., ]", "", digits)
    try:
        number = int(digits)
    except ValueError:
        number = None
    if number is None or number < 0 <= least:
        raise CribbageError(f"{called} {rule}, not {quoted(typed)}.")
    if number < least:
        raise CribbageError(f"{called} must be {least:,} or more.")
    if number > most:
        raise CribbageError(f"{called} must be {most:,} or less.")
    return number


def _whole_if_nearly(number: Fraction) -> Number:
    """Undo the error of floats, which give 2499.9999999999955 for 1 / (0.52 - 0.5) ** 2."""
    whole = round(number)
    return whole if abs(number - whole) <= _FLOAT_ERROR * max(abs(whole), 1) else number


def _plain(text: str) -> str:
    """Rewrite text in ordinary symbols. Unicode's own folding alone would make 5² into 52."""

    def folded(match: re.Match[str]) -> str:
        return unicodedata.normalize("NFKC", match[0])

    text = _SMALL_CHOICE.sub(folded, _WIDE.sub(folded, text).lower())
    text = _SMALL_FRACTION.sub(lambda match: f" {folded(match)}", text)
    text = _SMALL_POWER.sub(lambda match: f"**({folded(match)})", text)
    return " ".join(text.translate(_SIGNS).split())


def _in_text(typed: str) -> set[Fraction]:
    """Read typed text. Working such as "2/6 = 1/3 = 0.333" is exact, if all its sides agree."""
    if len(typed) > _MAX_TEXT:
        raise CribbageError(f"That answer is too long: over {_MAX_TEXT} characters.")
    sides = [_UNIT.sub("", side.strip()) for side in _NAME.sub("", _plain(typed)).split("=")]
    if not all(sides):
        raise _unreadable(typed)
    values = {side: _without_calculating(side) or {_calculate(side, typed)} for side in sides}
    most_exact = min(sides, key=_precision)
    meant = {
        number
        for number in values[most_exact]
        if all(_agrees(side, values[side], number) for side in sides)
    }
    if not meant:
        raise CribbageError(f"The sides of {quoted(typed)} are not equal. Which do you mean?")
    return meant


def _precision(side: str) -> Fraction:
    """Return the worth of the last digit of a decimal or a percentage, and 0 for any other form."""
    match = re.fullmatch(r"-?\d*(?:[.,](\d+))? ?(%?)", side)
    if not match or not any(match.groups()):
        return Fraction(0)
    decimals, per_cent = match.groups(default="")
    return Fraction(1, 10 ** len(decimals)) / (100 if per_cent else 1)


def _agrees(side: str, values: set[Fraction], exact: Fraction) -> bool:
    """Whether one side of some working is the exact value, as far as its digits go."""
    return any(abs(value - exact) < max(_precision(side), _FLOAT_ERROR) for value in values)


def _without_calculating(text: str) -> set[Fraction]:
    """Read one number, ratio or percentage. Any other text has no readings."""
    if not (ratio := _RATIO.fullmatch(text)):
        return _one_number(text)
    tops, bottoms = _one_number(ratio[1] or ratio[3]), _one_number(ratio[2] or "100")
    return {top / bottom for top in tops for bottom in bottoms if bottom}


def _one_number(text: str) -> set[Fraction]:
    """Read a number in words, as a decimal, or with its thousands set apart."""
    text = _UNIT.sub("", text.strip())
    numbers = set()
    if (words := text.replace("-", " ")) in _WORDS:
        numbers.add(_WORDS[words])
    if _DECIMAL.fullmatch(text):
        numbers.add(Fraction(text.replace(",", ".")))
    if _GROUPED.fullmatch(text):
        numbers.add(Fraction(re.sub("[., ]", "", text)))
    return numbers


def _refuse_tuple(answer: object) -> None:
    """Explain that Python has taken an answer such as `77,520` for two numbers."""
    if isinstance(answer, tuple) and answer[1:] and all(type(n) in (int, float) for n in answer):
        first, *rest = answer
        are_whole = all(type(n) is int for n in answer)  # Not so in 523,540 / 12,994,800.
        forms = [f"{first}.{rest[0]}"] if are_whole and len(rest) == 1 else []
        if are_whole and first and all(n == 0 or 100 <= n < 1000 for n in rest):
            forms.insert(0, str(first) + "".join(f"{n:03}" for n in rest))
        like = f", like {' or '.join(forms)}" if forms else ""
        raise CribbageError(
            f"Python takes a comma to separate two numbers. Write yours with no comma{like}."
        )


# The calculator.

_MAX_BITS = 2000
_MAX_ARGUMENT = 200
_MIXED = r"(?<!/)(\d+) (\d+)/(\d+)(?![\d.])"
_DECIMAL_TOKEN = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d\d?)?"
_TOKEN = re.compile(rf"{_MIXED}|{_DECIMAL_TOKEN}|x|[a-z]+|\*\*|\S")
_CHOICES = {"c": math.comb, "choose": math.comb, "p": math.perm}
_COUNTS: dict[tuple[str, int], Callable[..., int]] = {
    ("comb", 2): math.comb,
    ("c", 2): math.comb,
    ("perm", 2): math.perm,
    ("p", 2): math.perm,
    ("factorial", 1): math.factorial,
}
_FUNCTIONS = {"sqrt", "fraction", *(name for name, _ in _COUNTS)}


def _calculate(text: str, typed: str) -> Fraction:
    """Work out `text`, which is in plain symbols and lower case. A refusal quotes `typed`."""
    try:
        return _Calculation(_ungrouped(text.replace("math.", ""))).result()
    except CribbageError:
        raise
    except ZeroDivisionError:
        raise CribbageError(f"{quoted(typed)} divides by zero.") from None
    except (ValueError, RecursionError):
        raise _unreadable(typed) from None


def _unreadable(typed: str) -> CribbageError:
    """Make a refusal that gives no example, since any example answers some question."""
    return CribbageError(
        f"Cannot work out {quoted(typed)}. "
        "Write one number, or a calculation with + - * / and brackets."
    )


def bounded(number: Fraction) -> Fraction:
    """Pass a number on, unless it is so long that working with it would be slow."""
    if max(abs(number.numerator), number.denominator).bit_length() > _MAX_BITS:
        raise CribbageError("That number is too big to work out.")
    return number


def _ungrouped(text: str) -> str:
    """Remove the commas in 12,994,800, but keep those between a function's arguments."""
    call = r"[a-wyz]\s*\([^()]*\)"
    grouped = r"(?<![\d.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)"
    return re.sub(f"({call})|{grouped}", lambda match: match[1] or match[0].replace(",", ""), text)


class _Calculation:
    """A calculation as it is written at school. It is worked out exactly, and never run as code.

    Every symbol must be used, or ValueError is raised. There is a method for each of these levels,
    from the loosest binding to the tightest:

        sum       4 + 2 - 1
        product   4 * 2    4 x 2    4 / 2    2(3 + 1)    3.7√25
        sign      -4
        choice    20C4    20 choose 4    20P4
        power     5 ** 2    5 ^ 2
        suffix    4!    25%
        atom      4    0.25    4 2/3    (4)    √25    comb(20, 4)
    """

    def __init__(self, text: str) -> None:
        self._ahead = [match[0] for match in _TOKEN.finditer(text)]
        self._last = ""

    def result(self) -> Fraction:
        value = self._sum()
        if self._ahead:
            raise ValueError(self._next)
        return value

    @property
    def _next(self) -> str:
        return self._ahead[0] if self._ahead else ""

    def _take(self, *wanted: str) -> str:
        """Consume and give the next token if it is wanted. Otherwise give ""."""
        if not self._ahead or self._next not in wanted:
            return ""
        self._last = self._ahead.pop(0)
        return self._last

    def _expect(self, wanted: str) -> None:
        if not self._take(wanted):
            raise ValueError(wanted)

    def _sum(self) -> Fraction:
        value = self._product()
        while sign := self._take("+", "-"):
            term = self._product()
            value = bounded(value + term if sign == "+" else value - term)
        return value

    def _product(self) -> Fraction:
        value, dividing = self._sign(), False
        while (symbol := self._take("*", "x", "/")) or self._times_is_understood():
            if dividing and not symbol:
                raise CribbageError(
                    "That could be read in two ways. Put brackets round all that you divide by."
                )
            dividing = symbol == "/"
            value = bounded(value / self._sign() if dividing else value * self._sign())
        return value

    def _times_is_understood(self) -> bool:
        """Whether a multiplication is meant here with no sign, as in 2(3 + 1)."""
        if self._next[:1].isdecimal():  # Two numbers side by side are not a product.
            return self._last in (")", "!")
        return self._next in ("(", "√", *_FUNCTIONS)

    def _sign(self) -> Fraction:
        if sign := self._take("+", "-"):
            return self._sign() if sign == "+" else -self._sign()
        return self._choice()

    def _choice(self) -> Fraction:
        value = self._power()
        is_call = self._ahead[1:2] == ["("]  # As in 4 C(13, 4), which is a product.
        if not is_call and (name := self._take(*_CHOICES)):
            return _counted(_CHOICES[name], value, self._power())
        return value

    def _power(self) -> Fraction:
        base = self._suffix()
        if not self._take("**", "^"):
            return base
        power = self._sign()
        return _root(base) if 2 * power == 1 else bounded(base ** _small(power, -_MAX_ARGUMENT))

    def _suffix(self) -> Fraction:
        value = self._atom()
        if self._take("!"):
            return _counted(math.factorial, value)
        return value / 100 if self._take("%") else value

    def _atom(self) -> Fraction:
        token = self._take(self._next)
        if token == "(":
            value = self._sum()
            self._expect(")")
            return value
        if token == "√":
            return _root(self._suffix())
        return _called(token, self._arguments()) if token in _FUNCTIONS else _number(token)

    def _arguments(self) -> list[Fraction]:
        self._expect("(")
        arguments = [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        self._expect(")")
        return arguments


def _number(token: str) -> Fraction:
    """Read a token that is a decimal, or a mixed number such as 4 2/3."""
    if not (mixed := re.fullmatch(_MIXED, token)):
        return Fraction(token)
    whole, top, bottom = map(int, mixed.groups())
    if top >= bottom:
        raise ValueError(token)
    return whole + Fraction(top, bottom)


def _called(name: str, arguments: list[Fraction]) -> Fraction:
    """Apply the function of this name to its arguments."""
    match name, arguments:
        case "sqrt", [square]:
            return _root(square)
        case "fraction", [top, bottom]:
            return bounded(top / bottom)
    if (name, len(arguments)) not in _COUNTS:
        raise ValueError(name)
    return _counted(_COUNTS[name, len(arguments)], *arguments)


def _counted(count: Callable[..., int], *arguments: Fraction) -> Fraction:
    """Apply a counting function, such as `comb`, to arguments that must be small and whole."""
    return bounded(Fraction(count(*(_small(argument, 0) for argument in arguments))))


def _root(number: Fraction) -> Fraction:
    """Take a square root, exactly for a square, and otherwise to about twenty places."""
    scale = 10**20 * number.denominator
    return bounded(Fraction(math.isqrt(int(number * scale**2)), scale))


def _small(number: Fraction, least: int) -> int:
    """Check that a power or a count is a whole number, and small enough to work with."""
    if abs(number) > _MAX_ARGUMENT:
        raise CribbageError("That number is too big to work out.")
    if number.denominator != 1 or number < least:
        raise CribbageError(
            f"This needs a whole number of things, or a whole power, not {float(number):g}."
        )
    return int(number)


# When a rounded answer will do, and how to write an exact one.

FIGURES = 3
"""How many significant figures a rounded answer needs."""
_LONGEST_WHOLE = 10**12


def decimal_places(exact: Number) -> int:
    """Count the decimal places that give this number three significant figures."""
    return FIGURES - 1 - floor(log10(abs(exact)))


def figures_in(typed: str) -> int:
    """Count the significant figures of a plain decimal or percentage. Any other form has 0."""
    is_decimal = re.fullmatch(r"\D*\d*[.,·]\d+\D*|\D*\d+ ?%", typed)
    return len(re.sub(r"\D", "", typed).lstrip("0")) if is_decimal else 0


def last_place(exact: Number) -> Fraction:
    """Return the worth of a number's third significant figure."""
    return Fraction(10) ** -decimal_places(exact)


def stands_for(answer: Number, exact: Number) -> bool:
    """Whether an answer will do: exact for a whole number, and otherwise right to three figures."""
    if exact.denominator == 1:
        return answer == exact
    unit = last_place(exact)
    return abs(Fraction(answer) - exact) <= unit / 2 or round(answer / unit) == round(exact / unit)


def rounded_to(exact: Number, figures: int) -> Number:
    """Round as schools do, with a half going away from zero. Python sends it to an even digit."""
    unit = last_place(exact) * 10 ** (FIGURES - figures)
    size = floor(abs(exact) / unit + Fraction(1, 2)) * unit
    return Fraction(size if exact > 0 else -size)


def cut_to(exact: Number, figures: int) -> Number:
    """Cut a number off after so many significant figures, without rounding it."""
    unit = last_place(exact) * 10 ** (FIGURES - figures)
    return Fraction(floor(exact / unit) * unit)


def briefly(number: Number) -> str:
    """Write a number whole, or else to three figures. A student's may be too large for a float."""
    if number.denominator != 1:
        return f"{float(rounded_to(number, FIGURES)):.3g}"
    return str(number) if abs(int(number)) < _LONGEST_WHOLE else f"{Decimal(int(number)):.3g}"


def written(number: Number) -> str:
    """Write an exact answer. A fraction comes with its decimal, as a student may give either."""
    if number.denominator == 1:
        return str(number)
    return f"{number} ≈ {float(rounded_to(number, FIGURES)):#.3g}"

"""Numbers as people write them: how each is read, and when a rounded answer will do."""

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

# A calculation as it is written at school. It is worked out exactly, and never run as code.
#
# Every symbol must be used, or the whole is refused. From the loosest binding to the tightest:
#
#     sum       4 + 2 - 1
#     product   4 * 2    4 x 2    4 / 2    2(3 + 1)    3.7√25
#     sign      -4
#     choice    20C4    20 choose 4    20P4
#     power     5 ** 2    5 ^ 2
#     suffix    4!    25%
#     atom      4    0.25    4 2/3    (4)    √25    comb(20, 4)

MAX_TEXT = 200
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


def calculate(text: str, typed: str) -> Fraction:
    """`text` is in plain symbols and lower case. Messages quote it as it was `typed`."""
    try:
        return _Calculation(_ungrouped(text.replace("math.", ""))).whole()
    except CribbageError:
        raise
    except ZeroDivisionError:
        raise CribbageError(f"{quoted(typed)} divides by zero.") from None
    except (ValueError, RecursionError):
        raise unreadable(typed) from None


def unreadable(typed: str) -> CribbageError:
    """It gives no example, since any example is the answer to some question."""
    return CribbageError(
        f"Cannot work out {quoted(typed)}. "
        "Write one number, or a calculation with + - * / and brackets."
    )


def bounded(number: Fraction) -> Fraction:
    if max(abs(number.numerator), number.denominator).bit_length() > _MAX_BITS:
        raise CribbageError("That number is too big to work out.")
    return number


def _ungrouped(text: str) -> str:
    """The commas in 12,994,800 go. Between a function's brackets, a comma separates."""
    call, grouped = r"[a-wyz]\s*\([^()]*\)", r"(?<![\d.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)"
    return re.sub(f"({call})|{grouped}", lambda found: found[1] or found[0].replace(",", ""), text)


class _Calculation:
    """There is a method for each line of the table above. A ValueError means "cannot read"."""

    def __init__(self, text: str) -> None:
        self._ahead = [found[0] for found in _TOKEN.finditer(text)]
        self._last = ""

    def whole(self) -> Fraction:
        value = self._sum()
        if self._ahead:
            raise ValueError(self._next)
        return value

    @property
    def _next(self) -> str:
        return self._ahead[0] if self._ahead else ""

    def _take(self, *wanted: str) -> str:
        """The next token if it is one of these, and otherwise ""."""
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
    if not (mixed := re.fullmatch(_MIXED, token)):
        return Fraction(token)
    whole, top, bottom = map(int, mixed.groups())
    if top >= bottom:
        raise ValueError(token)
    return whole + Fraction(top, bottom)


def _called(name: str, arguments: list[Fraction]) -> Fraction:
    match name, arguments:
        case "sqrt", [square]:
            return _root(square)
        case "fraction", [top, bottom]:
            return bounded(top / bottom)
    if (name, len(arguments)) not in _COUNTS:
        raise ValueError(name)
    return _counted(_COUNTS[name, len(arguments)], *arguments)


def _counted(count: Callable[..., int], *arguments: Fraction) -> Fraction:
    return bounded(Fraction(count(*(_small(each, 0) for each in arguments))))


def _root(number: Fraction) -> Fraction:
    """Exact for a square, and otherwise right to about twenty places."""
    scale = 10**20 * number.denominator
    return bounded(Fraction(math.isqrt(int(number * scale**2)), scale))


def _small(number: Fraction, least: int) -> int:
    if abs(number) > _MAX_ARGUMENT:
        raise CribbageError("That number is too big to work out.")
    if number.denominator != 1 or number < least:
        raise CribbageError(
            f"This needs a whole number of things, or a whole power, not {float(number):g}."
        )
    return int(number)


# Numbers, as people write them.

Number: TypeAlias = Fraction | int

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


# When a rounded answer will do, and how to write an exact one.

FIGURES = 3
"""How many significant figures a rounded answer needs."""
_LONGEST_WHOLE = 10**12


def decimal_places(exact: Number) -> int:
    """Those that make three significant figures."""
    return FIGURES - 1 - floor(log10(abs(exact)))


def figures_in(typed: str) -> int:
    """The significant figures of a plain decimal or percentage, and 0 for anything else."""
    is_decimal = re.fullmatch(r"\D*\d*[.,·]\d+\D*|\D*\d+ ?%", typed)
    return len(re.sub(r"\D", "", typed).lstrip("0")) if is_decimal else 0


def last_place(exact: Number) -> Fraction:
    """The worth of the third significant figure."""
    return Fraction(10) ** -decimal_places(exact)


def stands_for(given: Number, exact: Number) -> bool:
    """A whole number must be exact, and any other right to three figures."""
    if exact.denominator == 1:
        return given == exact
    unit = last_place(exact)
    return abs(Fraction(given) - exact) <= unit / 2 or round(given / unit) == round(exact / unit)


def rounded_to(exact: Number, figures: int) -> Number:
    """Round as schools do, with a half going away from zero. Python sends it to an even digit."""
    unit = last_place(exact) * 10 ** (FIGURES - figures)
    size = floor(abs(exact) / unit + Fraction(1, 2)) * unit
    return Fraction(size if exact > 0 else -size)


def cut_to(exact: Number, figures: int) -> Number:
    unit = last_place(exact) * 10 ** (FIGURES - figures)
    return Fraction(floor(exact / unit) * unit)


def briefly(number: Number) -> str:
    """To three figures, unless it is whole. A student's number may be too large for a float."""
    if number.denominator != 1:
        return f"{float(rounded_to(number, FIGURES)):.3g}"
    return str(number) if abs(int(number)) < _LONGEST_WHOLE else f"{Decimal(int(number)):.3g}"


def written(number: Number) -> str:
    """A fraction comes with its decimal, since a student may give either."""
    if number.denominator == 1:
        return str(number)
    return f"{number} ≈ {float(rounded_to(number, FIGURES)):#.3g}"

"""A calculation as it is written at school. It is worked out exactly, and never run as code.

Every symbol must be used, or the whole is refused. From the loosest binding to the tightest:

    sum       4 + 2 - 1
    product   4 * 2    4 x 2    4 / 2    2(3 + 1)    3.7√25
    sign      -4
    choice    20C4    20 choose 4    20P4
    power     5 ** 2    5 ^ 2
    suffix    4!    25%
    atom      4    0.25    4 2/3    (4)    √25    comb(20, 4)
"""

import math
import re
from collections.abc import Callable
from fractions import Fraction

from cribedu.errors import CribbageError
from cribedu.notation.words import quoted

MAX_TEXT = 200
_MAX_BITS = 2000
_MAX_ARGUMENT = 200
_MIXED = r"(?<!/)(\d+) (\d+)/(\d+)(?![\d.])"
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d\d?)?"
_TOKEN = re.compile(rf"{_MIXED}|{_DECIMAL}|x|[a-z]+|\*\*|\S")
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

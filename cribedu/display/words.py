"""Counts, lists, chances and averages in words."""

from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `import cribedu` loads this file, and would be a tenth slower with fractions.
    from fractions import Fraction

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen", "twenty"),
)


def in_words(number: int) -> str:
    """Spell a number from 0 to 29."""
    return _SMALL[number] if number <= 20 else f"twenty-{_SMALL[number - 20]}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[object], word: str = "and") -> str:
    """Join items as in "a, b and c"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} {word} {last}" if most else last


def quoted(text: str, limit: int = 40) -> str:
    """Quote a user's text for a message, cut short and with control characters made visible."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


# Chances and averages. Rounding never makes a thing look certain or impossible.


def _is_all_but_settled(chance: "Fraction") -> bool:
    """Say whether a chance is within a billionth of 0 or of 1, without being either."""
    return 0 < min(chance, 1 - chance) * 10**9 < 1


def rounded(value: "Fraction | float", places: int, *not_to: int) -> str:
    """Round to so many decimal places, or to more if the result would look like one of `not_to`."""
    texts = (f"{float(value):.{n}f}" for n in count(places))
    return next(text for text in texts if float(text) not in not_to or float(text) == float(value))


def percent(chance: "Fraction", places: int = 2) -> str:
    value = float(chance * 100)
    if _is_all_but_settled(chance):
        return "under 0.0000001%" if chance < 0.5 else "over 99.9999999%"
    while 0 < value < 10 ** (1 - places) and value < 1:  # A rare event keeps two figures.
        places += 1
    return f"{rounded(value, places, 0, 100)}%"


def one_in(chance: "Fraction") -> str:
    if chance in (0, 1):
        return "always" if chance else "never"
    if _is_all_but_settled(chance):
        return "under 1 in a billion" if chance < 0.5 else "nearly always"
    odds = float(1 / chance)
    return (
        f"1 in {odds:,.0f}" if odds >= 100 or odds.is_integer() else f"1 in {rounded(odds, 1, 1)}"
    )


def roughly(chance: float, places: int = 0) -> str:
    """Write an estimated chance as a percentage. An estimate is never shown as 0% or 100%."""
    step = 10.0**-places
    if 100 * chance < step:
        return f"under {step:.{places}f}%"
    return f"over {100 - step:.{places}f}%" if 100 * chance > 100 - step else f"{chance:.{places}%}"


def small_percent(chance: float) -> str:
    """Write a chance in a few letters, for a square of a heat map."""
    if chance < 0.001:
        return "<0.1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.{0 if chance >= 0.0995 else 1}%}"


def signed(value: float, places: int = 0) -> str:
    """Write a number with its sign, unless it rounds to zero."""
    return f"{value:+.{places}f}".replace("-", "−") if round(value, places) else f"{0:.{places}f}"

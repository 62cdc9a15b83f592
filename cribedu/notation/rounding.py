"""When a rounded answer will do, and how to write an exact one."""

import re
from decimal import Decimal
from fractions import Fraction
from math import floor, log10

from cribedu.notation.numbers import Number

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

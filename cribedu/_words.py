"""Numbers and lists in English."""

from collections.abc import Iterable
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
    """Join as in "a, b and c"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} {word} {last}" if most else last


def quoted(text: str, limit: int = 40) -> str:
    """Quote a user's text in a message: short, and with control characters made visible."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def percent(chance: Fraction) -> str:
    """Two decimals, or as many as keep a rare event from rounding to zero."""
    value = float(chance) * 100
    decimals = 2
    while 0 < value < 10 ** (1 - decimals):
        decimals += 1
    return f"{value:.{decimals}f}%"


def one_in(chance: Fraction) -> str:
    if not chance:
        return "never"
    odds = float(1 / chance)
    return f"1 in {odds:,.0f}" if odds >= 100 or odds.is_integer() else f"1 in {odds:.1f}"


def text_table(rows: Iterable[Iterable[object]], left: int = 0) -> str:
    """Align columns for a terminal: the first `left` to the left, the rest to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    )

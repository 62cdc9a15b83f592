"""Numbers and lists in English."""

from collections.abc import Iterable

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

"""A diagram's gaps, and what is drawn in them on a printed paper and in a solution."""

from collections.abc import Callable
from typing import TypeAlias

from markupsafe import Markup

from cribedu.display.html import NOTHING, span, tag
from cribedu.odds.events import Ratio

Gap: TypeAlias = Callable[[str, int | Ratio], Markup]
"""Given what belongs there, in words, and its value."""
Diagram: TypeAlias = Callable[[Gap], Markup]


def values_in(diagram: Diagram) -> dict[str, int | Ratio]:
    """The value of each gap in a diagram, by the words that say what belongs there."""
    values = {}

    def note(words: str, value: int | Ratio) -> Markup:
        values[words] = value
        return NOTHING

    diagram(note)
    return values


def to_write_in(_words: str, _: object) -> Markup:
    size = "display:inline-block;width:3.2em;height:2.1em;vertical-align:middle"
    return span("", f"{size};border:1px solid;background:#fff")


def filled_in(_: str, value: object) -> Markup:
    return tag("b", str(value))

"""A diagram's gaps: boxes to type in, boxes to write in, or the answers."""

from collections.abc import Callable
from typing import TypeAlias

from markupsafe import Markup

from cribedu.display.html import span, tag

Gap: TypeAlias = Callable[[str, object], Markup]
"""Given what belongs there, in words, and its value."""
Diagram: TypeAlias = Callable[[Gap], Markup]


def to_type_in(words: str, _: object) -> Markup:
    return tag("input", type="text", kind="cb-gap", aria_label=words, autocomplete="off")


def to_write_in(_words: str, _: object) -> Markup:
    size = "display:inline-block;width:3.2em;height:2.1em;vertical-align:middle"
    return span("", f"{size};border:1px solid;background:#fff")


def filled_in(_: str, value: object) -> Markup:
    return tag("b", str(value))

"""The building blocks of all our HTML. `Markup` is HTML already, and any other text is escaped.

Adding text to markup with `+` escapes it too. An f-string or `"".join` gives plain text, so use
`joined` to put markup together.
"""

from collections.abc import Iterable
from typing import TypeAlias

from markupsafe import Markup, escape

from cribedu.display.colours import GREEN, GREY, ORANGE, tint

Content: TypeAlias = str | Iterable["Content"]

NOTHING = Markup()
RULE = f"1px solid {tint(GREY, 0.4)}"
_NEVER_CLOSED = {"br", "img", "input", "link", "meta"}


def joined(*content: Content) -> Markup:
    return Markup("".join([escape(c) if isinstance(c, str) else joined(*c) for c in content]))


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """Make an element.

    `aria_label` becomes `aria-label`, `kind` is the class, and None is left out.
    """
    written = [_attribute(key, value) for key, value in attributes.items() if value is not None]
    start = f"<{name}{''.join(written)}>"
    return Markup(start if name in _NEVER_CLOSED else f"{start}{joined(*content)}</{name}>")


def _attribute(key: str, value: object) -> str:
    name = "class" if key == "kind" else key.replace("_", "-")
    return f' {name}="{escape(str(value).lower() if isinstance(value, bool) else str(value))}"'


def div(content: Content, style: str = "") -> Markup:
    return tag("div", content, style=style or None)


def span(content: Content, style: str = "") -> Markup:
    return tag("span", content, style=style or None)


def row(items: Iterable[Content], gap: str = "0.4em", style: str = "") -> Markup:
    return div(items, f"display:flex;flex-wrap:wrap;gap:{gap};{style}")


def line(text: object, style: str = "") -> Markup:
    """Make a line of plain text."""
    return div(str(text), f"margin:0.4em 0;{style}")


def headline(text: str) -> Markup:
    return line(text, "font-size:1.5em;font-weight:bold;margin:0.2em 0")


def aside(text: object) -> Markup:
    """Make a line of smaller, fainter text."""
    return line(text, "font-size:0.875em;opacity:0.85")


def callout(content: Content, colour: str) -> Markup:
    """Set a hint or a verdict apart, on a wash of this colour with a stripe beside it."""
    return div(
        content,
        f"border-left:4px solid {colour};border-radius:8px;background-color:{tint(colour, 0.12)};"
        "padding:0.3em 0.8em;margin:0.5em 0",
    )


def verdict(correct: bool, text: str, details: Content = "") -> Markup:
    mark, colour = ("✓", GREEN) if correct else ("✗", ORANGE)
    return callout([line(f"{mark} {text}"), details], colour)


def framed(content: Content) -> str:
    """Wrap a whole result, and give it as the plain string that a notebook takes."""
    return str(div(content, "font-size:15px;line-height:1.4;max-width:50em"))

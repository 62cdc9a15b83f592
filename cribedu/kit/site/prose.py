"""A notebook's markdown and code as HTML."""

import re
from html import unescape
from typing import Any

import mistune
from latex2mathml.converter import convert
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from cribedu.display.html import tag


def code(text: str, language: str = "python") -> Markup:
    coloured = highlight(text, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    return tag("pre", tag("code", Markup(coloured.rstrip())), kind="code")


def as_typed(python: str) -> str | None:
    """What goes in a box, for a notebook's `answer = ...`."""
    found = re.fullmatch(r"answer = (.*)", python.strip())
    return found[1].strip('"') if found else None


def anchor(heading: str) -> str:
    return "-".join(re.findall(r"\w+", unescape(re.sub("<.*?>", "", heading)).lower()))


class _Renderer(mistune.HTMLRenderer):
    """mistune gives and takes HTML as plain strings."""

    def __init__(self, boxes: bool) -> None:
        super().__init__(escape=False)
        self._boxes = boxes

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return str(tag(f"h{level}", Markup(text), id=anchor(text)))

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^([\w-]+)\.ipynb", r"\1.html", url), title)

    def codespan(self, text: str) -> str:
        return super().codespan((self._boxes and as_typed(text)) or text)

    def block_code(self, text: str, info: str | None = None) -> str:
        if self._boxes and (typed := as_typed(text)):
            return str(tag("p", "Answer: ", tag("code", typed)))
        return str(code(text, info or "text"))

    def inline_math(self, text: str) -> str:
        return convert(text)

    def block_math(self, text: str) -> str:
        return convert(text, display="block")

    def table_cell(self, text: str, align: str | None = None, head: bool = False) -> str:
        name = "th" if head and text else "td"
        return str(tag(name, Markup(text), style=align and f"text-align:{align}"))


def prose(markdown: str, *, boxes: bool) -> str:
    """With `boxes`, answers are written as they are typed in one, and not as Python."""
    return str(
        mistune.create_markdown(renderer=_Renderer(boxes), plugins=["table", "math"])(markdown)
    )

"""Turn a notebook's markdown and code into HTML for one page.

`PageProse` renders markdown, and is told what it needs of the page as data. Some HTML reaches the
build already written, within markdown or as a cell's output. `_WrittenHtml` parses that, and
applies the same rules to its links and pictures.
"""

import re
from collections.abc import Callable, Container, Iterable
from html import escape, unescape
from html.parser import HTMLParser
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import unquote, urlsplit

import mistune
from latex2mathml.converter import convert
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from cribedu.display.html import NOTHING, tag

DrawPicture: TypeAlias = Callable[[str, str], Markup]
"""A function that draws a picture in a page, from the picture's address and its alt text."""
_FIGURE_CLASSES = {"cribedu-chart", "cribedu-count", "cribedu-heat"}


class SectionHeading(NamedTuple):
    """A second-level heading, as a page's list of sections links to it."""

    anchor: str
    heading: Markup


class CellOutput(NamedTuple):
    """The HTML for what a code cell showed."""

    html: Markup
    has_figure: bool = False
    """Whether it has a picture, a chart or a full-size card, and so is worth enlarging."""


class PageProse(mistune.HTMLRenderer):
    """Renders the markdown of one page, a cell at a time, and notes the headings that it meets.

    A link to a file that is not `published` becomes its text. `under_title` is put after the first
    main heading.
    """

    def __init__(self, published: Container[str], under_title: Markup = NOTHING) -> None:
        super().__init__(escape=False)
        self.has_title = False
        self.sections: list[SectionHeading] = []
        self._published, self._under_title = published, under_title
        self._markdown = mistune.create_markdown(renderer=self, plugins=["table", "math"])
        self._in_boxes = False
        self._written = _WrittenHtml(self)

    def render(
        self, markdown: str, *, in_boxes: bool = False, draw_picture: DrawPicture | None = None
    ) -> Markup:
        """Render some markdown. With `in_boxes`, answers are as typed in a box, and not Python."""
        self._in_boxes, self._written = in_boxes, _WrittenHtml(self, draw_picture)
        return Markup(self._markdown(markdown))

    def output(self, html: str) -> CellOutput:
        """Take in the HTML that a cell showed, without any style sheet that came with it."""
        written = _WrittenHtml(self, keeps_styles=False)
        return CellOutput(Markup(written.rewritten(html)), written.has_figure)

    def is_dead_link(self, url: str) -> bool:
        target = urlsplit(url)
        is_within_the_site = target.path and not (target.scheme or target.netloc)
        return bool(is_within_the_site) and unquote(target.path) not in self._published

    def after_main_heading(self) -> Markup:
        """Note that a main heading has ended, and return whatever should follow it."""
        is_the_title, self.has_title = not self.has_title, True
        return self._under_title if is_the_title else NOTHING

    # mistune calls the rest, and passes HTML to and fro as plain strings.

    def render_token(self, token: dict[str, Any], state: mistune.BlockState) -> str:
        if token["type"] == "heading":
            words = re.findall(r"\w+", _plain_text(token).lower())
            token["attrs"]["anchor"] = "-".join(words)
        return super().render_token(token, state)

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        if level == 2:
            self.sections.append(SectionHeading(attrs["anchor"], Markup(text)))
        heading = tag(f"h{level}", Markup(text), id=attrs["anchor"])
        return str(heading + self.after_main_heading() if level == 1 else heading)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        page = re.sub(r"^([\w-]+)\.ipynb", r"\1.html", url)
        return text if self.is_dead_link(page) else super().link(text, page, title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if draw_picture := self._written.draw_picture:
            return str(draw_picture(url, Markup(text).striptags()))
        return super().image(text, url, title)

    def inline_html(self, html: str) -> str:
        return self._written.rewritten(html)

    def block_html(self, html: str) -> str:
        return self._written.rewritten(html) + "\n"

    def codespan(self, text: str) -> str:
        return super().codespan((self._in_boxes and _as_typed_in_a_box(text)) or text)

    def block_code(self, text: str, info: str | None = None) -> str:
        if self._in_boxes and (typed := _as_typed_in_a_box(text)):
            return str(tag("p", "Answer: ", tag("code", typed)))
        return str(highlighted(text, info or "text"))

    def inline_math(self, text: str) -> str:
        return convert(text)

    def block_math(self, text: str) -> str:
        return convert(text, display="block")

    def table_cell(self, text: str, align: str | None = None, head: bool = False) -> str:
        name = "th" if head and text else "td"
        return str(tag(name, Markup(text), style=align and f"text-align:{align}"))


def sections_menu(texts: Iterable[str], published: Container[str]) -> Markup:
    """Draw the folded links to the sections of a page's markdown, if it has three or more."""
    prose = PageProse(published)
    for markdown in texts:
        prose.render(markdown)
    if len(prose.sections) < 3:
        return NOTHING
    links = (tag("li", tag("a", heading, href=f"#{anchor}")) for anchor, heading in prose.sections)
    menu = tag("details", tag("summary", "On this page"), tag("ul", links))
    return tag("nav", menu, kind="sections", aria_label="On this page")


def highlighted(source: str, language: str = "python") -> Markup:
    coloured = highlight(source, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    return tag("pre", tag("code", Markup(coloured.rstrip())), kind="code")


def _as_typed_in_a_box(python: str) -> str | None:
    """Turn a notebook's `answer = ...` into what a learner would type in a page's box."""
    assignment = re.fullmatch(r"answer = (.*)", python.strip())
    return assignment[1].strip('"') if assignment else None


def _plain_text(token: dict[str, Any]) -> str:
    """Join the words within one of mistune's tokens, leaving out any HTML tags."""
    if token["type"] == "inline_html":
        return ""
    return unescape(token.get("raw", "")) + "".join(map(_plain_text, token.get("children", ())))


class _WrittenHtml(HTMLParser):
    """Copies HTML that a teacher or a library wrote, and changes only what a page needs changed.

    Markdown gives up its HTML a tag at a time, so one of these lasts for a whole cell.
    """

    def __init__(
        self, page: PageProse, draw_picture: DrawPicture | None = None, *, keeps_styles: bool = True
    ) -> None:
        super().__init__()
        self.draw_picture = draw_picture
        self.has_figure = False
        self._page, self._keeps_styles = page, keeps_styles
        self._pieces: list[str] = []
        self._just_opened = ""
        """The name of the latest start tag, until an end tag follows it."""
        self._in_dead_link = False

    def rewritten(self, html: str) -> str:
        self._pieces = []
        self.reset()
        self.feed(html)
        self.close()
        return "".join(self._pieces)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self._just_opened = tag
        self.has_figure |= _is_a_figure(tag, attributes)
        if tag == "a" and self._page.is_dead_link(attributes.get("href", "")):
            self._in_dead_link = True
        elif tag == "img" and self.draw_picture:
            picture = self.draw_picture(attributes.get("src", ""), attributes.get("alt", ""))
            self._pieces.append(picture)
        elif tag != "style" or self._keeps_styles:
            self._pieces.append(self.get_starttag_text() or "")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._just_opened = ""
        if tag == "a" and self._in_dead_link:
            self._in_dead_link = False
        elif tag == "th" and self._pieces[-1:] == ["<th>"]:
            self._pieces[-1] = (
                "<td></td>"  # pandas's empty corner is no heading to a screen reader.
            )
        elif tag == "h1":
            self._pieces += ["</h1>", self._page.after_main_heading()]
        elif tag != "style" or self._keeps_styles:
            self._pieces.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        if self._just_opened not in ("script", "style"):
            self._pieces.append(escape(data, quote=False))
        elif self._just_opened == "script" or self._keeps_styles:
            self._pieces.append(data)


def _is_a_figure(name: str, attributes: dict[str, str]) -> bool:
    classes = attributes.get("class", "").split()
    is_a_full_size_card = "cribedu-card" in classes and "title" in attributes
    return name == "img" or is_a_full_size_card or not _FIGURE_CLASSES.isdisjoint(classes)

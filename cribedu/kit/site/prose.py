"""Turn a notebook's markdown and code into HTML for one page.

Jupyter's own parser, from nbconvert, reads the markdown. `PageProse` renders what that parser
finds, and is told what it needs of the page as data. Some HTML reaches the build already written,
within markdown or as a cell's output. `_WrittenHtml` parses that, and applies the same rules to its
links and pictures.
"""

import re
from collections.abc import Callable, Container, Iterable
from html import escape, unescape
from html.parser import HTMLParser
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from cribedu.display.faces import red_suits
from cribedu.display.html import NOTHING, tag

DrawPicture: TypeAlias = Callable[[str, str, str], Markup]
"""A function that draws a picture in a page, from its address, its alt text and any width."""
_LINED_UP = {"aligned": "align*", "eqnarray": "align*", "gather": "matrix", "gathered": "matrix"}
"""The environments that latex2mathml lacks, each with the nearest one that it has."""
_ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({'|'.join(_LINED_UP)})\*?\}}")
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
        self.dead_links: list[str] = []
        self._published, self._under_title = published, under_title
        self._markdown = MarkdownWithMath(self)
        self._in_boxes = False
        self._written = _WrittenHtml(self)

    def render(
        self, markdown: str, *, in_boxes: bool = False, draw_picture: DrawPicture | None = None
    ) -> Markup:
        """Render some markdown.

        `in_boxes` is for a page whose exercises have answer boxes. There, `answer = 7` becomes 7.
        """
        self._in_boxes, self._written = in_boxes, _WrittenHtml(self, draw_picture)
        return Markup(self._markdown.render(markdown))

    def output(self, html: str) -> CellOutput:
        """Take in the HTML that a cell showed, without any style sheet that came with it."""
        written = _WrittenHtml(self, keeps_styles=False)
        return CellOutput(Markup(written.rewritten(html)), written.has_figure)

    def address_in_the_site(self, url: str) -> str | None:
        """Point a link at a notebook's page. Note a link to an unpublished file, and give None."""
        target = urlsplit(url)
        if not target.path or target.scheme or target.netloc:
            return url
        path = re.sub(r"\.ipynb$", ".html", target.path.removeprefix("./"))
        if unquote(path) in self._published:
            return target._replace(path=path).geturl()
        self.dead_links.append(unquote(target.path))
        return None

    def after_main_heading(self) -> Markup:
        """Note that a main heading has ended, and return whatever should follow it."""
        is_the_title, self.has_title = not self.has_title, True
        return self._under_title if is_the_title else NOTHING

    # mistune calls the rest, and passes HTML to and fro as plain strings.

    def render_token(self, token: dict[str, Any], state: mistune.BlockState) -> str:
        if token["type"] == "heading":
            token["attrs"]["anchor"] = _plain_text(token).replace(" ", "-")  # As in Jupyter.
        return super().render_token(token, state)

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        if level == 2:
            self.sections.append(SectionHeading(attrs["anchor"], Markup(text)))
        heading = tag(f"h{level}", Markup(text), id=attrs["anchor"])
        return str(heading + self.after_main_heading() if level == 1 else heading)

    def text(self, text: str) -> str:
        words = super().text(text)
        return words if self._written.is_in_code else red_suits(words)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        address = self.address_in_the_site(url)
        return text if address is None else super().link(text, address, title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if draw_picture := self._written.draw_picture:
            return str(draw_picture(url, Markup(text).striptags(), ""))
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
        return str(highlighted(text, "".join((info or "").split()[:1])))

    def inline_math(self, text: str) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str) -> str:
        return _formula(text, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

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
    """Draw a block of code, in colours if its language is known."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    coloured = highlight(source, lexer, HtmlFormatter(nowrap=True))
    return tag("pre", tag("code", Markup(coloured.rstrip())), kind="code")


def _formula(latex: str, display: str) -> str:
    """Set a formula as MathML. Like Jupyter, show one that cannot be read as it was written."""
    known = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_LINED_UP[found[2]]}}}", latex)
    try:
        mathml = convert_to_element(known, display=display)
    except Exception:  # latex2mathml's errors have no common class.
        return str(tag("code", latex))
    for element in mathml.iter():  # Its text has entities in it, and also a bare & or <.
        element.text = element.text and unescape(element.text)
    return tostring(mathml, encoding="unicode")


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
        self.is_in_code = False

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
        self.is_in_code |= tag in ("code", "pre")
        if tag == "a" and "href" in attributes:
            address = self._page.address_in_the_site(attributes["href"])
            self._in_dead_link = address is None
            if address is not None:
                written = (
                    f' {k}="{escape(v)}"' for k, v in (attributes | {"href": address}).items()
                )
                self._pieces.append(f"<a{''.join(written)}>")
        elif tag == "img" and self.draw_picture:
            source, alt, width = (attributes.get(name, "") for name in ("src", "alt", "width"))
            self._pieces.append(self.draw_picture(source, alt, width))
        elif tag != "style" or self._keeps_styles:
            self._pieces.append(self.get_starttag_text() or "")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._just_opened = ""
        self.is_in_code &= tag not in ("code", "pre")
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
            words = escape(data, quote=False)
            # An output has the colours that it was given.
            is_prose = self._keeps_styles and not self.is_in_code
            self._pieces.append(red_suits(words) if is_prose else words)
        elif self._just_opened == "script" or self._keeps_styles:
            self._pieces.append(data)


def _is_a_figure(name: str, attributes: dict[str, str]) -> bool:
    classes = attributes.get("class", "").split()
    is_a_full_size_card = "cribedu-card" in classes and "title" in attributes
    return name == "img" or is_a_full_size_card or not _FIGURE_CLASSES.isdisjoint(classes)

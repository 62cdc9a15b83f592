"""What surrounds a page's body: its head, its icons and the way to other pages."""

import json
import re
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup
from PIL import Image, ImageDraw

from cribedu.display.colours import BAIZE, INK, PAPER, WHITE
from cribedu.display.faces import red_suits
from cribedu.display.html import NOTHING, Content, joined, tag
from cribedu.kit.lessons import Lesson
from cribedu.kit.site.bundles import EDITOR, LIBRARIES, PYODIDE
from cribedu.kit.site.cells import panel
from cribedu.kit.site.prose import prose

# What a phone needs to keep the site, or the tools alone, on its home screen.

_NAMES = {"index": "Cribbage", "tools": "Crib tools"}
_SIZES = (192, 512)


def files() -> dict[str, bytes]:
    icons = {f"pictures/icon-{size}.png": _icon(size) for size in _SIZES}
    return icons | {f"{page}.webmanifest": _manifest(page) for page in _NAMES}


def links(page: str) -> Markup:
    return joined(
        tag("link", rel="manifest", href=f"{page if page in _NAMES else 'index'}.webmanifest"),
        tag("link", rel="apple-touch-icon", href=f"pictures/icon-{_SIZES[0]}.png"),
    )


def _manifest(page: str) -> bytes:
    icons = [
        {"src": f"pictures/icon-{n}.png", "sizes": f"{n}x{n}", "purpose": "any maskable"}
        for n in _SIZES
    ]
    # With "standalone", there would be no Back button.
    look = {"display": "minimal-ui", "theme_color": BAIZE, "background_color": PAPER}
    where = {"start_url": f"{page}.html", "scope": "./"}
    return json.dumps({"name": _NAMES[page], **where, **look, "icons": icons}).encode()


def _icon(size: int) -> bytes:
    """A club on a card. It is drawn large and then shrunk, to smooth its edges."""
    image = Image.new("RGB", (1000, 1000), BAIZE)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((280, 200, 720, 800), 50, WHITE)
    for x, y in ((500, 405), (415, 530), (585, 530)):
        pen.ellipse((x - 85, y - 85, x + 85, y + 85), INK)
    pen.polygon([(500, 440), (555, 680), (445, 680)], INK)
    image.resize((size, size)).save(data := BytesIO(), "PNG")
    return data.getvalue()


# What surrounds a page's body: its head, the way to other pages, and what it may have to say.

_PACKAGE = Path(__file__).parent.parent
SCRIPTS = sorted(
    path
    for folder in ("site/assets", "panels/scripts")
    for path in (_PACKAGE / folder).glob("*.js")
    if path.name != "offline.js"  # It must be at the top of the site.
)
_NAME = "Cribbage, counting and chance"
# The browser itself holds the pages to asking no other host for anything.
_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; form-action 'none'; "
    "base-uri 'none'"
)
_STARTING = "Python is starting. Your answers will be kept."
_FAILED = (
    "Python could not start here, so the cards are only pictures and answers cannot be checked. "
    "You can still read everything. "
)
# early.js shows one of these, and puts the details after it.
_CAUSES = {
    "file": "This page was opened as a file. To make it live, open it from a web server.",
    "network": "A file could not be fetched. Check the connection, and reload.",
    "missing": "The server did not give one of the site's files. Tell whoever runs the site.",
    "type": "The server gives a file the wrong type. Tell whoever runs the site: .js must be "
    "text/javascript, and .wasm must be application/wasm.",
    "browser": "This browser is too old, or has WebAssembly turned off. The site needs Safari "
    "16.4, Chrome 112, Firefox 112, or later.",
    "memory": "This device is short of memory. Close some tabs, and reload.",
    "other": "Try reloading.",
}
_END_OF_TITLE = Markup("</h1>")
_NO_SCRIPT = "JavaScript is off, so the cards are only pictures and answers cannot be checked."
_PATHS = (
    ("first_deal", "Learn to play", "A first deal in ten minutes"),
    ("A_one_card", "Learn probability", "Start with one card"),
    ("08_write_your_own_scorer", "Learn Python", "Write a scorer, in the page"),
)
_GUIDE = Path(__file__).with_name("_teaching.md")  # In a checkout, a link to docs/teaching.md.


class Frame(NamedTuple):
    """What every page of one build has."""

    assets: str
    has_editor: bool


def contents_page(lessons: Sequence[Lesson], frame: Frame) -> bytes:
    pitch = "Tap a card to change it, or " + tag("a", "see all the lessons", href="#lessons") + "."
    paths = (
        tag("a", tag("b", title), tag("small", about), href=f"{name}.html")
        for name, title, about in _PATHS
        if name in {lesson.name for lesson in lessons}
    )
    body = joined(
        tag("h1", _NAME),
        tag("nav", paths, kind="paths", aria_label="Three paths"),
        tag("p", pitch),
        panel("HandCounter", "4C 5D 5H 6S", "KH"),
        tag("h2", "The lessons", id="lessons"),
        tag("p", "You need no cribbage and no programming, and there is nothing to install."),
        panel("MyProgress", lessons),
    )
    credit = (
        "Made with cribedu. It runs on "
        + tag("a", "Pyodide", href=f"{PYODIDE.folder}/LICENSE.txt")
        + "."
    )
    return _document("index", _NAME, body, tag("p", credit), frame)


def worksheet_page(frame: Frame) -> bytes:
    body = tag("h1", "Worksheet") + panel("Paper")
    return _document("worksheet", f"Worksheet · {_NAME}", body, "", frame)


def guide_page(frame: Frame) -> bytes:
    """Its links to lessons are kept. The other docs are not on the site, so theirs become text."""
    text = _GUIDE.read_text(encoding="utf-8").replace("(../notebooks/", "(")
    text = re.sub(r"\[([^]]*)]\([^)]*\.md(#[^)]*)?\)", r"\1", text)
    first, *others = re.split(r"(?m)^(?=## )", red_suits(text))
    sections = joined(map(_guide_section, others))
    body = Markup(prose(first, boxes=False)) + _sections(sections) + sections
    return _document("teaching", f"Teaching guide · {_NAME}", body, "", frame)


def _guide_section(text: str) -> Markup:
    html = Markup(prose(text, boxes=False))
    if not text.startswith("## Plan"):
        return html
    return tag(
        "section", html, tag("button", "Print this plan", type="button", kind="print"), kind="sheet"
    )


def lesson_page(lessons: Sequence[Lesson], lesson: Lesson, body: Markup, frame: Frame) -> bytes:
    place = lessons.index(lesson)
    neighbours = (("prev", "Previous", place - 1), ("next", "Next", place + 1))
    turns = joined(
        tag(
            "a",
            tag("small", word) + lessons[n].title,
            href=f"{lessons[n].name}.html",
            rel=rel,
        )
        for rel, word, n in neighbours
        if 0 <= n < len(lessons)
    )
    foot = tag("nav", turns, kind="turns", aria_label="Previous and next")
    foot += tag("p", _download(lesson, "Download this page as a Jupyter notebook"))
    if _END_OF_TITLE not in body:
        body = tag("h1", lesson.title) + body
    body = body.replace(_END_OF_TITLE, _END_OF_TITLE + _sections(body), 1)
    return _document(lesson.name, f"{lesson.title} · {_NAME}", body, foot, frame)


def _download(lesson: Lesson, text: str) -> Markup:
    return tag("a", text, href=f"notebooks/{lesson.name}.ipynb", download="")


def _sections(body: Markup) -> Markup:
    headings = re.findall('<h2 id="(.*?)">(.*?)</h2>', body)
    links = joined(tag("li", tag("a", Markup(text), href=f"#{name}")) for name, text in headings)
    inside = tag("details", tag("summary", "On this page") + tag("ul", links))
    return (
        tag("nav", inside, kind="sections", aria_label="On this page")
        if len(headings) > 2
        else NOTHING
    )


def _document(name: str, title: str, body: Markup, foot: Content, frame: Frame) -> bytes:
    assets = frame.assets
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("link", rel="icon", href=f"{assets}/icon.svg"),
        links(name),
        tag("link", rel="stylesheet", href=f"{assets}/site.css"),
        tag("script", src=f"{assets}/early.js"),
        tag("script", src=f"{assets}/page.js", type="module"),
        tag("script", src=f"{assets}/projector.js", type="module"),
    )
    main = tag("main", _notices() + body)
    leave = tag("button", "✕ Close", type="button")
    projector = tag("dialog", leave, tag("div"), id="projector", aria_label="Enlarged")
    parts = (
        _header(has_code=bool(re.search('class="(runnable )?source"', body))),
        main,
        tag("footer", foot),
        projector,
    )
    page = tag("head", Markup("\n").join(head)) + tag("body", parts, kind=f"page-{name}")
    files = " ".join(_python_files(assets))
    pinned = {
        "data_pyodide": PYODIDE.folder,
        "data_editor": EDITOR.folder if frame.has_editor else None,
    }
    html = tag("html", page, lang="en", data_files=files, **pinned)
    return f"<!doctype html>\n{html}\n".encode()


def _header(has_code: bool) -> Markup:
    code = tag("label", tag("input", type="checkbox", id="code"), "Code") if has_code else ""
    theme = tag("button", "Light or dark", type="button", id="theme")
    starting = tag("p", _STARTING, data_notice="starting", role="status")
    return tag("header", tag("a", "♣ Contents", href="index.html"), code, theme, starting)


def _notices() -> Markup:
    causes = (
        tag("span", f"{words} ", tag("code"), data_cause=cause, hidden="")
        for cause, words in _CAUSES.items()
    )
    notices = (
        tag("p", _FAILED, causes, data_notice="failed"),
        tag("p", id="trouble"),
        tag("noscript", tag("p", _NO_SCRIPT)),
    )
    return tag("div", notices, kind="notices", role="status")


def _python_files(assets: str) -> list[str]:
    """All that starting Python may need, for finding out which of them is at fault."""
    ours = (*(path.name for path in SCRIPTS), *(f"{name}.zip" for name in ("cribedu", *LIBRARIES)))
    return [f"{assets}/{name}" for name in ours] + PYODIDE.names

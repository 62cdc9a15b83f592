"""Make the site's pages whole.

Each kind of page comes first, then the document that they all share, and last the icons and
manifests with which a phone keeps the site on its home screen.
"""

import json
import re
from collections.abc import Container, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup
from PIL import Image, ImageDraw

from cribedu.display.colours import BAIZE, INK, PAPER, WHITE
from cribedu.display.html import Content, joined, tag
from cribedu.kit.lessons import FOR_TEACHERS, Lesson
from cribedu.kit.site.bundles import EDITOR, LIBRARIES, PYODIDE
from cribedu.kit.site.cells import Body, panel
from cribedu.kit.site.prose import PageProse, sections_menu

_PACKAGE = Path(__file__).parent.parent
SCRIPTS = sorted(
    path
    for folder in ("site/assets", "panels/scripts")
    for path in (_PACKAGE / folder).glob("*.js")
    if path.name != "offline.js"  # It must be at the top of the site.
)
_SITE_TITLE = "Cribbage, counting and chance"
# The browser itself holds the pages to asking no other host for anything.
_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; form-action 'none'; "
    "base-uri 'none'"
)
# Pyodide sets the versions of Safari and Chrome, and the style sheets' :has() sets Firefox's.
_OLDEST = "The site needs Safari 16.4, Chrome 112, Firefox 121, or later."
_TOO_OLD = f"This browser is too old, so parts of this page may look wrong or not work. {_OLDEST}"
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
    "browser": f"This browser is too old, or has WebAssembly turned off. {_OLDEST}",
    "memory": "This device is short of memory. Close some tabs, and reload.",
    "other": "Try reloading.",
}
_NO_SCRIPT = "JavaScript is off, so the cards are only pictures and answers cannot be checked."
_PITCH = "A course in probability, played with cards: learn to score a hand, then find the odds."
_GUIDE = Path(__file__).with_name("_teaching.md")  # In a checkout, a link to docs/teaching.md.


class Frame(NamedTuple):
    """What every page of one build has in common."""

    assets: str
    """The name of the folder that has the scripts, the styles and the Python."""
    has_editor: bool
    has_teachers_page: bool


def contents_page(lessons: Sequence[Lesson], frame: Frame) -> bytes:
    """Make the first page, with one way in, a counter to try, and the list of lessons."""
    start = tag("a", "Start the course", href=f"{lessons[0].name}.html", kind="start")
    welcome = tag("div", tag("h1", _SITE_TITLE), tag("p", _PITCH), start, kind="welcome")
    body = joined(
        tag("div", welcome, panel("HandCounter", "4C 5D 5H 6S", "KH"), kind="first-screen"),
        tag("h2", "The lessons", id="lessons"),
        tag("p", "You need no cribbage and no programming, and there is nothing to install."),
        panel("MyProgress", lessons),
    )
    licence = tag("a", "Pyodide", href=f"{PYODIDE.folder}/LICENSE.txt")
    credit = tag("p", "Made with cribedu. It runs on ", licence, ".")
    return _document("index", _SITE_TITLE, body, frame, foot=credit)


def lesson_page(lessons: Sequence[Lesson], lesson: Lesson, body: Body, frame: Frame) -> bytes:
    """Make a lesson's page, with links to its neighbours and to its notebook."""
    place = lessons.index(lesson)
    neighbours = (("prev", "Previous", place - 1), ("next", "Next", place + 1))
    turns = joined(
        tag("a", tag("small", word), lessons[n].title, href=f"{lessons[n].name}.html", rel=rel)
        for rel, word, n in neighbours
        if 0 <= n < len(lessons)
    )
    notebook = f"notebooks/{lesson.name}.ipynb"
    download = tag("a", "Download this page as a Jupyter notebook", href=notebook, download="")
    modules = [
        tag("a", f"Download {name}, to put beside it", href=f"notebooks/{name}", download="")
        for name in body.modules
    ]
    foot = tag("nav", turns, kind="turns", aria_label="Previous and next") + joined(
        tag("p", link) for link in (download, *modules)
    )
    title = f"{lesson.title} · {_SITE_TITLE}"
    return _document(
        lesson.name, title, body.html, frame, foot=foot, has_hidden_code=body.has_hidden_code
    )


def worksheet_page(frame: Frame) -> bytes:
    """Make the page on which a student answers whichever worksheet their link names."""
    body = tag("h1", "Worksheet") + panel("Paper")
    return _document("worksheet", f"Worksheet · {_SITE_TITLE}", body, frame)


def guide_page(frame: Frame, published: Container[str]) -> bytes:
    """Make the teaching guide, in which each link to an unpublished doc becomes text."""
    markdown = _GUIDE.read_text(encoding="utf-8").replace("(../notebooks/", "(")
    introduction, *sections = re.split(r"(?m)^(?=## )", markdown)
    prose = PageProse(published)

    def draw_section(section: str) -> Markup:
        if not section.startswith("## Plan"):
            return prose.render(section)
        print_button = tag("button", "Print this plan", type="button", kind="print")
        return tag("section", prose.render(section), print_button, kind="sheet")

    menu = sections_menu(sections, published)
    body = joined(prose.render(introduction), menu, map(draw_section, sections))
    return _document("teaching", f"Teaching guide · {_SITE_TITLE}", body, frame)


def _document(
    name: str,
    title: str,
    body: Markup,
    frame: Frame,
    *,
    foot: Content = "",
    has_hidden_code: bool = False,
) -> bytes:
    close = tag("button", "✕ Close", type="button")
    parts = (
        _header(frame, has_hidden_code),
        tag("main", _notices(), body),
        tag("footer", foot),
        tag("dialog", close, tag("div"), id="projector", aria_label="Enlarged"),
    )
    html = tag(
        "html",
        _head(name, title, frame.assets),
        tag("body", parts, kind=f"page-{name}"),
        lang="en",
        data_files=" ".join(_files_for_python(frame.assets)),
        data_pyodide=PYODIDE.folder,
        data_editor=EDITOR.folder if frame.has_editor else None,
    )
    return f"<!doctype html>\n{html}\n".encode()


def _head(name: str, title: str, assets: str) -> Markup:
    elements = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("link", rel="icon", href=f"{assets}/icon.svg"),
        _home_screen_links(name),
        tag("link", rel="stylesheet", href=f"{assets}/site.css"),
        tag("script", src=f"{assets}/early.js"),
        tag("script", src=f"{assets}/page.js", type="module"),
        tag("script", src=f"{assets}/projector.js", type="module"),
    )
    return tag("head", Markup("\n").join(elements))


def _header(frame: Frame, has_hidden_code: bool) -> Markup:
    contents = tag("a", "♣ Contents", href="index.html")
    teachers = tag("a", "For teachers", href=f"{FOR_TEACHERS}.html")
    code_switch = tag("label", tag("input", type="checkbox", id="code"), "Code")
    theme = tag("button", "Light or dark", title="Light or dark", type="button", id="theme")
    starting = tag("p", _STARTING, data_notice="starting", role="status")
    extras = teachers if frame.has_teachers_page else "", code_switch if has_hidden_code else ""
    return tag("header", contents, extras, theme, starting)


def _notices() -> Markup:
    """Draw all that a page may have to say of a failure. Each notice is hidden until then."""
    causes = (
        tag("span", f"{words} ", tag("code"), data_cause=cause, hidden="")
        for cause, words in _CAUSES.items()
    )
    notices = (
        tag("p", _FAILED, causes, data_notice="failed"),
        tag("p", _TOO_OLD, data_notice="old"),
        tag("p", id="trouble"),
        tag("noscript", tag("p", _NO_SCRIPT)),
    )
    return tag("div", notices, kind="notices", role="status")


def _files_for_python(assets: str) -> list[str]:
    """List the files that starting Python may need, so that `early.js` can find one at fault."""
    scripts = [path.name for path in SCRIPTS]
    archives = [f"{name}.zip" for name in ("cribedu", *LIBRARIES)]
    return [f"{assets}/{name}" for name in scripts + archives] + PYODIDE.names


# The home screen

_APP_NAMES = {"index": "Cribbage", "tools": "Crib tools"}
"""The pages that can be put on a home screen, each with its name there."""
_ICON_SIZES = (192, 512)


def home_screen_files() -> dict[str, bytes]:
    """Make the icons and the manifests, by their names in the site."""
    icons = {f"pictures/icon-{size}.png": _icon(size) for size in _ICON_SIZES}
    return icons | {f"{page}.webmanifest": _manifest(page) for page in _APP_NAMES}


def _home_screen_links(page: str) -> Markup:
    app = page if page in _APP_NAMES else "index"
    return joined(
        tag("link", rel="manifest", href=f"{app}.webmanifest"),
        tag("link", rel="apple-touch-icon", href=f"pictures/icon-{_ICON_SIZES[0]}.png"),
    )


def _manifest(page: str) -> bytes:
    icons = [
        {"src": f"pictures/icon-{n}.png", "sizes": f"{n}x{n}", "purpose": "any maskable"}
        for n in _ICON_SIZES
    ]
    # With "standalone", there would be no Back button.
    look = {"display": "minimal-ui", "theme_color": BAIZE, "background_color": PAPER}
    where = {"start_url": f"{page}.html", "scope": "./"}
    return json.dumps({"name": _APP_NAMES[page], **where, **look, "icons": icons}).encode()


def _icon(size: int) -> bytes:
    """Draw a club on a card, as a PNG. It is drawn large and shrunk, to smooth its edges."""
    image = Image.new("RGB", (1000, 1000), BAIZE)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((280, 200, 720, 800), 50, WHITE)
    for x, y in ((500, 405), (415, 530), (585, 530)):
        pen.ellipse((x - 85, y - 85, x + 85, y + 85), INK)
    pen.polygon([(500, 440), (555, 680), (445, 680)], INK)
    image.resize((size, size)).save(data := BytesIO(), "PNG")
    return data.getvalue()

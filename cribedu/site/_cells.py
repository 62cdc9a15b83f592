"""A notebook's cells as the body of a page."""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any, NamedTuple

from markupsafe import Markup
from PIL import Image

from cribedu.display.html import NOTHING, framed, joined, tag
from cribedu.lessons import SHOW_ANSWER, Cell, Lesson, exercise_in, source, tags
from cribedu.site._prose import code, prose
from cribedu.site._python import EVERY_PAGE, NEEDED_BY
from cribedu.site.in_page import PANELS, start_panel

_IMPORT = re.compile(r"^(from|import) .*\n?", re.MULTILINE)
_WIDGET = re.compile(rf"^({'|'.join(PANELS)})\(", re.MULTILINE)
# Where the answer to a prediction ends, and the lesson moves on.
_NEW_THOUGHT = re.compile(r"(?=<h[1-3] |<p>(?:(?!</p>).)*<strong>(?:Predict\.|Next:)<)")
_NEEDS_THE_LOG = {"Drill", "Game", "TeacherDesk"}
# The answers that are delivered by a later page, if this one is left before Python has had them.
_DELIVERS = {"Exercise": "check", "Paper": "save"}
_NEEDS_THE_ADDRESS = {"Paper", "TeacherDesk"}


class Piece(NamedTuple):
    html: Markup
    hidden: bool | None
    """Whether it waits behind a prediction's button. With None, it does if the last piece did."""


def panel(name: str, *arguments: Any, **options: Any) -> Markup:
    """Its picture, and its first live markup, which the page shows without waiting for Python."""
    started = start_panel(name, arguments, options)
    return tag(
        "div",
        tag("div", Markup(framed(started.picture())), kind="picture")
        + tag("template", started.draw()),
        kind=f"panel panel-{name}",
        tabindex=-1,
        data_start=json.dumps([name, arguments, options]),
        data_needs=" ".join([*EVERY_PAGE, *NEEDED_BY.get(name, ())]),
        data_address="" if name in _NEEDS_THE_ADDRESS else None,
        data_delivers=_DELIVERS.get(name),
        data_waits="" if name in _NEEDS_THE_LOG else None,
    )


def _widget(python: str) -> Markup:
    """Run one of our own cells, with each widget's name standing for its panel."""

    def stand_in(name: str) -> Callable[..., Markup]:
        return lambda *arguments, **options: panel(name, *arguments, **options)

    setup, name, arguments = _WIDGET.split(_IMPORT.sub("", python))
    names = {name: stand_in(name) for name in PANELS}
    exec(setup, names)
    return Markup(eval(f"{name}({arguments}", names))


def _folded(label: str, content: Markup, kind: str) -> Markup:
    return tag("details", tag("summary", label) + content, kind=kind)


class Body:
    def __init__(self, lesson: Lesson, cells: list[Cell]) -> None:
        self._lesson = lesson
        self.figures: dict[str, bytes] = {}
        following = [*cells[1:], None]
        pieces = [p for pair in zip(cells, following, strict=True) for p in self._pieces(*pair)]
        self.html = _with_answers_folded(pieces)

    def _pieces(self, cell: Cell, following: Cell | None) -> Iterator[Piece]:
        reveal, text = "reveal" in tags(cell) or None, source(cell)
        if cell["cell_type"] == "markdown":
            introduces_widget = following and _WIDGET.search(source(following))
            first, *rest = _NEW_THOUGHT.split(prose(text, boxes=not self._lesson.needs_python))
            yield Piece(
                Markup(first), reveal or (False if introduces_widget and not rest else None)
            )
            yield from (Piece(Markup(part), False) for part in rest)
        elif _WIDGET.search(text):
            yield Piece(_widget(text), False)
        elif self._lesson.needs_python:
            ours = cell["metadata"].get("jupyter", {}).get("source_hidden")
            yield Piece(_folded("Show ours", code(text), "source") if ours else code(text), None)
            yield Piece(NOTHING if exercise_in(cell) else self._outputs(cell), reveal)
        elif exercise := exercise_in(cell):
            tool = cell["metadata"].get("cribedu", {}).get("tool")
            beside = _folded(tool["label"], _widget(tool["code"]), "tool") if tool else ""
            yield Piece(beside + panel("Exercise", exercise), False)
        elif "show-code" in tags(cell):
            yield Piece(code(text) + self._outputs(cell), reveal)
        elif _IMPORT.sub("", text).strip():
            yield Piece(
                self._outputs(cell) + _folded("Show the code", code(text), "source"), reveal
            )

    def _outputs(self, cell: Cell) -> Markup:
        drawn = joined(self._output(cell, output) for output in cell["outputs"])
        return tag("div", drawn, kind="output") if drawn else NOTHING

    def _output(self, cell: Cell, output: dict[str, Any]) -> Markup:
        data = {kind: "".join(lines) for kind, lines in output.get("data", {}).items()}
        if "image/png" in data:
            return self._figure(b64decode(data["image/png"]), cell["metadata"]["cribedu"]["alt"])
        if "text/html" in data:
            unstyled = re.sub(r"(?s)<style.*?</style>", "", data["text/html"])
            return Markup(unstyled.replace("<th></th>", "<td></td>"))
        return tag("pre", data.get("text/plain") or "".join(output["text"]))

    def _figure(self, png: bytes, alt: str) -> Markup:
        name = f"figures/{self._lesson.name}-{len(self.figures) + 1}.png"
        self.figures[name] = png
        width, height = Image.open(BytesIO(png)).size
        image = tag("img", src=name, alt=alt, width=width, height=height)
        return tag("a", image, href=name, kind="figure")  # A small screen can then enlarge it.


def _with_answers_folded(pieces: list[Piece]) -> Markup:
    """What follows an answer discusses it, and so waits with it."""
    page = answer = NOTHING
    for html, hidden in [*pieces, Piece(NOTHING, False)]:
        if hidden or (answer and hidden is None):
            answer += html
        else:
            page += (_folded(SHOW_ANSWER, answer, "reveal") if answer else "") + html
            answer = NOTHING
    return page

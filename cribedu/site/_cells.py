"""A notebook's cells as the body of a page."""

import json
import re
from base64 import b64decode
from collections.abc import Callable
from io import BytesIO
from typing import Any

from markupsafe import Markup
from PIL import Image

from cribedu.display.faces import red_suits
from cribedu.display.html import NOTHING, framed, joined, tag
from cribedu.lessons import SHOW_ANSWER, Cell, Lesson, exercise_in, source, tags
from cribedu.site._prose import code, prose
from cribedu.site._python import EVERY_PAGE, NEEDED_BY
from cribedu.site.in_page import PANELS, start_panel

_IMPORT = re.compile(r"^(from|import) .*\n?", re.MULTILINE)
_WIDGET = re.compile(rf"^({'|'.join(PANELS)})\(", re.MULTILINE)
_NOT_FOR_A_PROJECTOR = {"Exercise", "MyProgress", "Paper", "Prediction", "TeacherDesk"}
_IS_A_FIGURE = re.compile(r'<img |class="cribedu-(chart|count|card" title)')
_ENLARGE = tag("button", "Enlarge", type="button", kind="enlarge")
_NEEDS_THE_LOG = {"DistributionSketcher", "Drill", "FirstDeal", "Game", "TeacherDesk"}
# The answers that are delivered by a later page, if this one is left before Python has had them.
_DELIVERS = {"Exercise": "check", "Paper": "save", "Prediction": "guess"}
_NEEDS_THE_ADDRESS = {"Paper", "TableTools", "TeacherDesk"}


def panel(name: str, /, *arguments: Any, **options: Any) -> Markup:
    """Its picture, and its first live markup, which the page shows without waiting for Python."""
    started = start_panel(name, arguments, options)
    return tag(
        "div",
        tag("div", Markup(framed(started.picture())), kind="picture")
        + tag("template", started.draw())
        + ("" if name in _NOT_FOR_A_PROJECTOR else _ENLARGE),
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
        self.html = joined(self._with_answer(*each) for each in _with_their_answers(cells))

    def _with_answer(self, cell: Cell, answer: list[Cell]) -> Markup:
        shown = self._cell(cell)
        folded = _folded(SHOW_ANSWER, joined(map(self._cell, answer)), "reveal") if answer else ""
        if guess := cell["metadata"].get("cribedu", {}).get("guess"):
            return tag("div", shown, panel("Prediction", **guess), folded, kind="predict")
        return shown + folded

    def _cell(self, cell: Cell) -> Markup:
        text = source(cell)
        if cell["cell_type"] == "markdown":
            html = Markup(prose(red_suits(text), boxes=not self._lesson.needs_python))
            return tag("section", html, kind="sheet") if "to-print" in tags(cell) else html
        if _WIDGET.search(text):
            return _widget(text)
        if self._lesson.needs_python:
            ours = cell["metadata"].get("jupyter", {}).get("source_hidden")
            shown = _folded("Show ours", code(text), "ours") if ours else code(text)
            return shown + (NOTHING if exercise_in(cell) else self._outputs(cell))
        if exercise := exercise_in(cell):
            tool = cell["metadata"].get("cribedu", {}).get("tool")
            beside = _folded(tool["label"], _widget(tool["code"]), "tool") if tool else ""
            return beside + panel("Exercise", exercise)
        if "show-code" in tags(cell):
            return code(text) + self._outputs(cell)
        if not _IMPORT.sub("", text).strip():
            return NOTHING
        return tag("div", code(text), kind="source") + self._outputs(cell)

    def _outputs(self, cell: Cell) -> Markup:
        drawn = joined(self._output(cell, output) for output in cell["outputs"])
        enlarge = _ENLARGE if _IS_A_FIGURE.search(drawn) else ""
        return tag("div", drawn, enlarge, kind="output") if drawn else NOTHING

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
        # It was saved at twice its size, to be sharp.
        image = tag("img", src=name, alt=alt, width=width // 2, height=height // 2)
        return tag("a", image, href=name, kind="figure")  # A small screen can then enlarge it.


def _with_their_answers(cells: list[Cell]) -> list[tuple[Cell, list[Cell]]]:
    """Each cell that is in view, with those after it that wait behind a button."""
    grouped: list[tuple[Cell, list[Cell]]] = []
    for cell in cells:
        if "reveal" in tags(cell):
            grouped[-1][1].append(cell)
        else:
            grouped.append((cell, []))
    return grouped

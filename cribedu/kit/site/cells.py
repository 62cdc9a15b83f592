"""A notebook's cells as the body of a page: prose, code, results and widgets."""

import ast
import json
import re
from base64 import b64decode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any

from markupsafe import Markup
from PIL import Image

from cribedu.display.faces import red_suits
from cribedu.display.html import NOTHING, framed, joined, tag
from cribedu.display.words import listed, quoted
from cribedu.kit.lessons import (
    SHOW_ANSWER,
    Cell,
    Lesson,
    exercise_in,
    source,
    tags,
    widget_note,
    widgets_in,
    written_exercises,
)
from cribedu.kit.panels import declared_panels
from cribedu.kit.panels.controls import Host
from cribedu.kit.site.bundles import EVERY_PAGE
from cribedu.kit.site.needs import Piece, lacking
from cribedu.kit.site.prose import code, prose
from cribedu.notation import CribbageError

# A widget's place in a page.

_ENLARGE = tag("button", "Enlarge", type="button", kind="enlarge")
_PANELS = {panel.declaration.name_in_pages: panel for panel in declared_panels(Host.SITE)}
_WIDGETS = {
    panel.declaration.name: panel
    for panel in _PANELS.values()
    if panel.declaration.is_for(Host.JUPYTER)
}
"""The panels that a notebook can show and a page can too, by their names in `cribedu.widgets`."""


def panel(name: str, /, *arguments: Any, **options: Any) -> Markup:
    """Draw a panel's picture, and the first live markup, which is shown before Python starts."""
    panel_class = _PANELS[name]
    declared, started = panel_class.declaration, panel_class.start(*arguments, **options)
    return tag(
        "div",
        tag("div", Markup(framed(started.picture())), kind="picture"),
        tag("template", started.draw()),
        _ENLARGE if declared.can_be_enlarged else "",
        kind=f"panel panel-{declared.name}",
        tabindex=-1,
        data_start=json.dumps([name, arguments, options]),
        data_module=panel_class.__module__,
        data_needs=" ".join([*EVERY_PAGE, *declared.libraries]),
        data_address="" if declared.takes_the_address else None,
        data_delivers=declared.answering_action,
        data_waits="" if declared.waits_for_the_log else None,
    )


def _widget(name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Markup:
    """Draw the panel for a widget of `cribedu.widgets`."""
    return panel(_WIDGETS[name].declaration.name_in_pages, *arguments, **options)


def _tool(python: str) -> Markup:
    """Draw the panel for a call with literal arguments, such as `HandCounter(crib=True)`."""
    with suppress(SyntaxError, ValueError):
        match ast.parse(python.strip(), mode="eval").body:
            case ast.Call(ast.Name(name), positional, keywords) if name in _WIDGETS:
                arguments = [ast.literal_eval(node) for node in positional]
                options = {str(node.arg): ast.literal_eval(node.value) for node in keywords}
                return _widget(name, arguments, options)
    raise CribbageError(
        f"The tool {quoted(python)} must be a widget with plain arguments, like HandCounter()."
    )


# A page's code: each piece with its Run button, or with why it has none.

# code.js shows these beside the buttons, and over a result that is out of date.
_WORDS = {
    "above": "Running the code above this first…",
    "running": "Running…",
    "finished": "Finished.",
    "stopped": "Stopped. Your code is as you left it.",
    "restored": "This is your version. Press Run to see what it does.",
    "crashed": "Python stopped, and may have run out of memory. Your code is as you left it.",
    "unstarted": "Python could not start. Check the connection, and try again.",
    "editing": "Ctrl+Enter runs it. Escape leaves the editor.",
    "reset": "This is the lesson's version again. Ctrl+Z in the editor brings yours back.",
    "save": "Save",
    "example": "This is the lesson's saved result. It was not made with your changes to the code.",
    "outdated": "The code has been changed since this result was made. Press Run for a new one.",
}


class PageCode:
    def __init__(self, lesson: Lesson, cells: Sequence[Cell]) -> None:
        """The cells are all of the notebook's code cells, whether or not they are shown."""
        self._lesson, self._cells = lesson, list(cells)
        self._labels: dict[str, str] = {}

    def shown(self, cell: Cell, kind: str = "") -> Markup:
        so_far = self._cells[: self._cells.index(cell) + 1]
        if needs := lacking([Piece("", source(c), source(c), tags(c)) for c in so_far]):
            why = f"This needs {listed(needs)}, so it cannot run in a page."
            saved = " The result below was saved from a notebook." if cell["outputs"] else ""
            note = tag("p", why, saved, kind="cannot-run")
            return tag("div", code(source(cell)), note, kind=kind or None)
        label = self._labels[cell["id"]] = f"Code {len(self._labels) + 1}"
        buttons = (
            tag(
                "button",
                word,
                type="button",
                data_do=word.lower(),
                aria_label=f"{word} {label.lower()}",
            )
            for word in ("Run", "Stop", "Edit", "Reset")
        )
        bar = tag("div", buttons, tag("span", role="status"), tag("small", label), kind="run-bar")
        return tag(
            "div", code(source(cell)), bar, kind=f"runnable {kind}".strip(), data_code=cell["id"]
        )

    def keeper(self) -> Markup:
        """It follows all that is shown, and has what the page's script needs."""
        if not self._labels:
            return NOTHING
        places = {
            cell: f"{self._lesson.title}, {label.lower()}" for cell, label in self._labels.items()
        }
        pieces = [
            {
                "id": cell["id"],
                "label": self._labels.get(cell["id"], "code"),
                "source": source(cell),
                "tags": sorted(tags(cell)),
            }
            for cell in self._cells
        ]
        data = json.dumps({"pieces": pieces, "words": _WORDS})
        return tag(
            "div",
            panel("Code", self._lesson.name, places),
            id="page-code",
            data_all=data,
            hidden="",
        )


# A notebook's cells as the body of a page.

_IS_A_FIGURE = re.compile(r'<img |class="cribedu-(chart|count|heat|card" title)')
_IMAGES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/svg+xml": "svg"}
_ALT_COMMENT = re.compile(r"^\s*# *alt *:(.+)", re.MULTILINE | re.IGNORECASE)
_PICTURE = re.compile(r'<img [^>]*?src="(.*?)"[^>]*>')


def _folded(label: str, content: Markup, kind: str) -> Markup:
    return tag("details", tag("summary", label) + content, kind=kind)


class Body:
    def __init__(self, lesson: Lesson, cells: list[Cell]) -> None:
        self._lesson = lesson
        self.figures: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self._code = PageCode(lesson, [cell for cell in cells if cell["cell_type"] == "code"])
        self.html = joined(self._with_answer(*each) for each in _with_their_answers(cells))
        self.html += self._code.keeper()
        self._warn_of_unshown_exercises([cell for cell in cells if cell["cell_type"] == "code"])

    def _warn_of_unshown_exercises(self, cells: list[Cell]) -> None:
        widgets = (widget for cell in cells for widget in widgets_in(cell))
        shown = {each["arguments"][0] for each in widgets if each["widget"] == "Exercise"}
        for cell in cells:
            for question, _ in written_exercises(source(cell)):
                if question not in shown:
                    self._warn(
                        cell,
                        f"the exercise {quoted(question)} is never shown, so it cannot be "
                        "answered. Put it last in a cell of its own.",
                    )

    def _is_a_box(self, cell: Cell) -> bool:
        return bool(exercise_in(cell)) and not self._lesson.needs_python

    def _warn(self, cell: Cell, words: str) -> None:
        self.warnings.append(f"{self._lesson.name}.ipynb, {described(cell)}: {words}")

    def _with_answer(self, cell: Cell, answer: list[Cell]) -> Markup:
        shown = self._cell(cell)
        folded = _folded(SHOW_ANSWER, joined(map(self._cell, answer)), "reveal") if answer else ""
        if guess := cell["metadata"].get("cribedu", {}).get("guess"):
            return tag("div", shown, panel("Prediction", **guess), folded, kind="predict")
        return shown + folded

    def _cell(self, cell: Cell) -> Markup:
        if cell["cell_type"] == "markdown":
            return self._prose(cell)
        if cell["cell_type"] != "code" or not source(cell).strip():
            return NOTHING
        if widgets_in(cell):
            return joined(self._beside_a_widget(cell, output) for output in cell["outputs"])
        if self._is_a_box(cell):
            beside = cell["metadata"].get("cribedu", {}).get("tool")
            fold = _folded(beside["label"], _tool(beside["code"]), "tool") if beside else ""
            return fold + panel("Exercise", exercise_in(cell))
        is_open = self._lesson.needs_python or "show-code" in tags(cell)
        shown = self._code.shown(cell, "" if is_open else "source")
        shown += _output_box(cell, NOTHING if exercise_in(cell) else self._outputs(cell))
        return _folded("Show ours", shown, "ours") if "ours" in tags(cell) else shown

    def _prose(self, cell: Cell) -> Markup:
        html = prose(red_suits(source(cell)), boxes=not self._lesson.needs_python)
        shown = Markup(_PICTURE.sub(lambda found: self._picture(cell, found), html))
        return tag("section", shown, kind="sheet") if "to-print" in tags(cell) else shown

    def _picture(self, cell: Cell, found: re.Match[str]) -> str:
        """One that was pasted into the notebook is part of it. Any other is not published."""
        name = Markup(found[1]).unescape().removeprefix("attachment:").replace("%20", " ")
        alt = Markup("".join(re.findall('alt="(.*?)"', found[0]))).unescape()
        for kind, data in cell.get("attachments", {}).get(name, {}).items():
            if kind in _IMAGES:
                return self._figure(
                    cell, kind, b64decode("".join(data)), "" if alt == name else alt
                )
        self._warn(cell, f"the picture {name[:60]} is left out. Paste it into the notebook.")
        return tag("em", alt)

    def _beside_a_widget(self, cell: Cell, output: dict[str, Any]) -> Markup:
        note = widget_note(output)
        if note.get("widget") not in _WIDGETS or "arguments" not in note:
            return _output_box(cell, self._output(cell, output))
        if "lost" in note:
            self._warn(cell, f"in a page, this widget starts without its {listed(note['lost'])}.")
        return _widget(note["widget"], note["arguments"], note["options"])

    def _outputs(self, cell: Cell) -> Markup:
        return joined(self._output(cell, output) for output in cell["outputs"])

    def _output(self, cell: Cell, output: dict[str, Any]) -> Markup:
        data = {kind: "".join(lines) for kind, lines in output.get("data", {}).items()}
        if kind := next((kind for kind in _IMAGES if kind in data), None):
            image = data[kind].encode() if kind.endswith("xml") else b64decode(data[kind])
            comment = "".join(_ALT_COMMENT.findall(source(cell))[:1]).strip()
            alt = comment or cell["metadata"].get("cribedu", {}).get("alt", "")
            width = output.get("metadata", {}).get(kind, {}).get("width")
            return self._figure(cell, kind, image, alt, width)
        if html := data.get("text/html"):
            if note := widget_note(output):
                self._warn(cell, "this widget cannot be started in a page, so it is a picture.")
                html = note.get("picture", html)
            unstyled = re.sub(r"(?s)<style.*?</style>", "", html)
            return Markup(unstyled.replace("<th></th>", "<td></td>"))
        if written := data.get("text/markdown") or data.get("text/latex"):
            return Markup(prose(written, boxes=False))
        if "ename" in output:
            return tag("pre", f"{output['ename']}: {output['evalue']}")
        return tag("pre", data.get("text/plain") or "".join(output.get("text", "")))

    def _figure(
        self, cell: Cell, kind: str, data: bytes, alt: str, width: int | None = None
    ) -> Markup:
        """A plot is saved at twice the `width` that it is shown at, to be sharp."""
        name = f"figures/{self._lesson.name}-{len(self.figures) + 1}.{_IMAGES[kind]}"
        self.figures[name] = data
        if not alt:
            how = (
                "a line like '# alt: Bars for...'" if "outputs" in cell else "it in the ![brackets]"
            )
            self._warn(cell, f"a figure has no alt text, for those who cannot see it. Put {how}.")
        size = {}
        if not kind.endswith("xml"):
            wide, high = Image.open(BytesIO(data)).size
            size = {"width": width or wide, "height": high * (width or wide) // wide}
        image = tag("img", src=name, alt=alt or "A figure", **size)
        # A small screen can then enlarge it. Only a plot may be inverted for the dark theme.
        return tag("a", image, href=name, kind="figure" if "outputs" in cell else "figure pasted")


def described(cell: Cell) -> str:
    first = next((line.strip() for line in source(cell).splitlines() if line.strip()), "")
    return f"the cell that starts {first[:50]!r}"


def _output_box(cell: Cell, drawn: Markup) -> Markup:
    enlarge = _ENLARGE if _IS_A_FIGURE.search(drawn) else ""
    return tag("div", drawn, enlarge, kind="output", data_cell=cell["id"])


def _with_their_answers(cells: list[Cell]) -> list[tuple[Cell, list[Cell]]]:
    """Each cell that is in view, with those after it that wait behind a button."""
    grouped: list[tuple[Cell, list[Cell]]] = []
    for cell in cells:
        if grouped and "reveal" in tags(cell):
            grouped[-1][1].append(cell)
        else:
            grouped.append((cell, []))
    return grouped

"""Turn a notebook's cells into the body of a page.

`Body` goes through the cells, and draws their prose and their saved results. It leaves code and
its Run buttons to `_PageCode`, and widgets to `panel`, which come after it.
"""

import ast
import json
import re
from base64 import b64decode
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import unquote

from markupsafe import Markup
from nbconvert.filters.ansi import strip_ansi
from PIL import Image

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
)
from cribedu.kit.panels import declared_panels
from cribedu.kit.panels.controls import Host
from cribedu.kit.site.bundles import EVERY_PAGE
from cribedu.kit.site.needs import Piece, lacking
from cribedu.kit.site.prose import CellOutput, PageProse, highlighted, sections_menu
from cribedu.notation import CribbageError

_ENLARGE = tag("button", "Enlarge", type="button", kind="enlarge")
_SVG = "image/svg+xml"
_IMAGE_SUFFIXES = {
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
    _SVG: "svg",
}
_QUESTION_NUMBER = re.compile(r"^\*\*\d+\.", re.MULTILINE)
_ALT_COMMENT = re.compile(r"^\s*# *alt *:(.+)", re.MULTILINE | re.IGNORECASE)


class Body:
    """A lesson's cells as `html`, with the `figures` that it needs and `warnings` for its author.

    `published` has the names of the site's files, so that a link to any other becomes plain text.
    """

    def __init__(
        self, lesson: Lesson, notebook: Mapping[str, Any], published: Container[str]
    ) -> None:
        cells = notebook["cells"]
        self.modules: dict[str, str] = _our_metadata(notebook).get("modules", {})
        """The source of each module of the teacher's that the notebook imports, by its path."""
        self.figures: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self.has_hidden_code = False
        """Whether any code is shown only by the Code switch at the top of the page."""
        code_cells = [cell for cell in cells if cell["cell_type"] == "code"]
        texts = [source(cell) for cell in cells if cell["cell_type"] == "markdown"]
        menu = sections_menu(texts, published)
        self._lesson = lesson
        self._prose = PageProse(published, under_title=menu)
        self._code = _PageCode(lesson, code_cells, self.modules)

        content = joined(map(self._passage, _passages(cells)))
        title = NOTHING if self._prose.has_title else tag("h1", lesson.title) + menu
        self.html = title + content + self._code.hidden_panel()
        if dead_links := list(dict.fromkeys(self._prose.dead_links)):
            self.warnings.append(
                f"{lesson.name}.ipynb: each link to {listed(dead_links)} is now plain text, "
                "because only notebooks are published."
            )

    def _passage(self, passage: "_Passage") -> Markup:
        html = joined(self._with_answer(*each) for each in _with_answers(passage.cells))
        return tag("div", html, kind="cb-question") if passage.is_an_exercise else html

    def _with_answer(self, cell: Cell, answer: list[Cell]) -> Markup:
        """Draw a cell, then any box for a guess, and then any answer behind its fold."""
        question = self._cell(cell)
        fold = _folded(SHOW_ANSWER, joined(map(self._cell, answer)), "reveal") if answer else ""
        if guess := _our_metadata(cell).get("guess"):
            return tag(
                "div", question, panel("Prediction", **guess), fold, kind="cb-question predict"
            )
        return question + fold

    def _cell(self, cell: Cell) -> Markup:
        if cell["cell_type"] == "markdown":
            return self._markdown(cell)
        if not source(cell).strip():
            return NOTHING
        if cell["cell_type"] == "raw":
            return tag("pre", source(cell))
        if widgets_in(cell):
            return joined(self._widget_or_output(cell, output) for output in cell["outputs"])
        exercise = exercise_in(cell)
        if exercise and not self._lesson.needs_python:
            tool = _our_metadata(cell).get("tool")
            fold = _folded(tool["label"], _tool(tool["code"]), "tool") if tool else ""
            return fold + panel("Exercise", exercise)
        is_the_point = self._lesson.needs_python or "show-code" in tags(cell)
        is_hidden = _is_folded(cell) or not is_the_point
        self.has_hidden_code |= is_hidden
        code = self._code.draw(cell, is_hidden=is_hidden)
        outputs = [] if exercise else [self._output(cell, output) for output in cell["outputs"]]
        html = code + _output_box(cell, outputs)
        return _folded("Show ours", html, "ours") if "ours" in tags(cell) else html

    def _markdown(self, cell: Cell) -> Markup:
        html = self._prose.render(
            source(cell),
            in_boxes=not self._lesson.needs_python,
            draw_picture=partial(self._picture, cell),
        )
        return tag("section", html, kind="sheet") if "to-print" in tags(cell) else html

    def _picture(self, cell: Cell, address: str, alt: str, width: str) -> Markup:
        """Draw a picture in markdown. The build has attached any that lay beside the notebook."""
        name = unquote(address).removeprefix("attachment:")
        for media_type, encoded in cell.get("attachments", {}).get(name, {}).items():
            if media_type in _IMAGE_SUFFIXES:
                # Jupyter fills in the alt text with the file's name, which describes nothing.
                description = "" if alt == name else alt
                pixels = int(found[1]) if (found := re.fullmatch(r"(\d+)(px)?", width)) else None
                with suppress(OSError, ValueError):  # It is not really a picture.
                    data = b64decode("".join(encoded))
                    return self._figure(cell, media_type, data, description, pixels)
        self._warn(
            cell,
            f"the picture {name[:60]} is left out, since it is not a picture within the course's "
            "folder. Paste it into the notebook.",
        )
        return tag("em", alt)

    def _widget_or_output(self, cell: Cell, output: dict[str, Any]) -> Markup:
        note = widget_note(output)
        if note.get("widget") not in _WIDGETS or "arguments" not in note:
            return _output_box(cell, [self._output(cell, output)])
        if "lost" in note:
            self._warn(cell, f"in a page, this widget starts without its {listed(note['lost'])}.")
        return _widget(note["widget"], note["arguments"], note["options"])

    def _output(self, cell: Cell, output: dict[str, Any]) -> CellOutput:
        """Draw one saved output in the richest of its forms that a page can show."""
        data = output.get("data", {})
        if "application/json" in data:
            written = json.dumps(data["application/json"], indent=2, ensure_ascii=False)
            return CellOutput(highlighted(written, "json"))
        forms = {kind: "".join(lines) for kind, lines in data.items() if not kind.endswith("json")}
        for media_type in _IMAGE_SUFFIXES:
            if (text := forms.get(media_type)) is not None:
                image = text.encode() if media_type == _SVG else b64decode(text)
                width = output.get("metadata", {}).get(media_type, {}).get("width")
                figure = self._figure(cell, media_type, image, _alt_text(cell), width)
                return CellOutput(figure, has_figure=True)
        if html := forms.get("text/html"):
            if note := widget_note(output):
                self._warn(cell, "this widget cannot be started in a page, so it is a picture.")
            if "<iframe" in html:
                self._warn(cell, "a page loads nothing from another site, so this frame is empty.")
            return self._prose.output(note.get("picture", html))
        if markdown := forms.get("text/markdown") or forms.get("text/latex"):
            return CellOutput(self._prose.render(markdown))
        if "ename" in output:
            return CellOutput(tag("pre", f"{output['ename']}: {output['evalue']}"))
        printed = forms.get("text/plain") or "".join(output.get("text", ""))
        return CellOutput(tag("pre", strip_ansi(printed)))

    def _figure(
        self, cell: Cell, media_type: str, data: bytes, alt: str, width: int | None = None
    ) -> Markup:
        """Add an image to the page's figures, and draw it as a link that a small screen can open.

        A plot is saved at twice the `width` that it is shown at, to be sharp.
        """
        size = {"width": width}
        if media_type != _SVG:
            saved_width, saved_height = Image.open(BytesIO(data)).size
            width = width or saved_width
            size = {"width": width, "height": saved_height * width // saved_width}
        name = f"figures/{self._lesson.name}-{len(self.figures) + 1}.{_IMAGE_SUFFIXES[media_type]}"
        self.figures[name] = data
        is_a_plot = cell["cell_type"] == "code"
        if not alt:
            how = "a line like '# alt: Bars for...'" if is_a_plot else "it in the ![brackets]"
            self._warn(cell, f"a figure has no alt text, for those who cannot see it. Put {how}.")
        image = tag("img", src=name, alt=alt or "A figure", **size)
        # Only a plot may be inverted for the dark theme.
        return tag("a", image, href=name, kind="figure" if is_a_plot else "figure pasted")

    def _warn(self, cell: Cell, message: str) -> None:
        self.warnings.append(f"{self._lesson.name}.ipynb, {describe_cell(cell)}: {message}")


def describe_cell(cell: Cell) -> str:
    """Name a cell by its first line, so that a teacher can find it."""
    first = next((line.strip() for line in source(cell).splitlines() if line.strip()), "")
    return f"the cell that starts {first[:50]!r}"


class _Passage(NamedTuple):
    """Cells that are drawn together."""

    cells: list[Cell]
    is_an_exercise: bool = False


def _passages(cells: list[Cell]) -> list[_Passage]:
    """Gather each exercise with its numbered question and its solution, to share a box."""
    passages = [_Passage([])]
    for cell in cells:
        last = passages[-1]
        if exercise_in(cell):
            passages.append(_Passage([*_take_question(last.cells), cell], is_an_exercise=True))
        elif last.is_an_exercise and not tags(cell) & {"solution", "reveal"}:
            passages.append(_Passage([cell]))
        else:
            last.cells.append(cell)
    return passages


def _take_question(cells: list[Cell]) -> list[Cell]:
    """Take a numbered question from the end of these cells, leaving any words that come before."""
    if not cells or cells[-1]["cell_type"] != "markdown" or "reveal" in tags(cells[-1]):
        return []
    cell, text = cells[-1], source(cells[-1])
    if not (numbers := list(_QUESTION_NUMBER.finditer(text))):
        return []
    start = numbers[-1].start()
    cells[-1] = cell | {"source": text[:start]}
    return [cell | {"source": text[start:]}]


def _with_answers(cells: list[Cell]) -> list[tuple[Cell, list[Cell]]]:
    """Pair each cell that is in view with the cells after it that wait behind a fold."""
    pairs: list[tuple[Cell, list[Cell]]] = []
    for cell in cells:
        if pairs and "reveal" in tags(cell):
            _, answer = pairs[-1]
            answer.append(cell)
        else:
            pairs.append((cell, []))
    return pairs


def _our_metadata(cell_or_notebook: Mapping[str, Any]) -> dict[str, Any]:
    return dict(cell_or_notebook["metadata"].get("cribedu", {}))


def _is_folded(cell: Cell) -> bool:
    """Say whether a cell's code is collapsed in Jupyter."""
    return bool(cell["metadata"].get("jupyter", {}).get("source_hidden"))


def _alt_text(cell: Cell) -> str:
    """Find the description of a cell's plot, in a comment or else in the cell's metadata."""
    comment = _ALT_COMMENT.search(source(cell))
    return (comment and comment[1].strip()) or _our_metadata(cell).get("alt", "")


def _folded(label: str, content: Markup, kind: str) -> Markup:
    return tag("details", tag("summary", label), content, kind=kind)


def _output_box(cell: Cell, outputs: Sequence[CellOutput]) -> Markup:
    enlarge = _ENLARGE if any(output.has_figure for output in outputs) else ""
    content = (output.html for output in outputs)
    return tag("div", content, enlarge, kind="output", data_cell=cell["id"])


# Code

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


class _PageCode:
    """A page's code, which is all of the notebook's code cells, whether or not they are shown."""

    def __init__(self, lesson: Lesson, cells: list[Cell], modules: Mapping[str, str]) -> None:
        self._lesson, self._cells, self._modules = lesson, cells, modules
        self._labels: dict[str, str] = {}
        """A label such as "Code 2" for each cell that has been drawn with a Run button, by id."""

    def draw(self, cell: Cell, *, is_hidden: bool) -> Markup:
        """Draw a cell's code with its buttons, or with the reason why a page cannot run it."""
        code = highlighted(source(cell))
        so_far = self._cells[: self._cells.index(cell) + 1]
        pieces = [Piece("", source(each), source(each), tags(each)) for each in so_far]
        if missing := lacking(pieces, self._modules):
            reason = f"This needs {listed(missing)}, so it cannot run in a page."
            has_result = cell["outputs"] and not exercise_in(cell)
            saved = " The result below was saved from a notebook." if has_result else ""
            note = tag("p", reason, saved, kind="cannot-run")
            return tag("div", code, note, kind="source" if is_hidden else None)
        label = self._labels[cell["id"]] = f"Code {len(self._labels) + 1}"
        kind = "runnable source" if is_hidden else "runnable"
        return tag("div", code, _run_bar(label), kind=kind, data_code=cell["id"])

    def hidden_panel(self) -> Markup:
        """Draw the panel that keeps edits, with the data for `code.js`, once all code is drawn."""
        if not self._labels:
            return NOTHING
        title = self._lesson.title
        places = {cell_id: f"{title}, {label.lower()}" for cell_id, label in self._labels.items()}
        pieces = [
            {
                "id": cell["id"],
                "label": self._labels.get(cell["id"], "code"),
                "source": source(cell),
                "tags": sorted(tags(cell)),
            }
            for cell in self._cells
        ]
        data = json.dumps({"pieces": pieces, "modules": self._modules, "words": _WORDS})
        keeper = panel("Code", self._lesson.name, places)
        return tag("div", keeper, id="page-code", data_all=data, hidden="")


def _run_bar(label: str) -> Markup:
    def button(verb: str) -> Markup:
        spoken = f"{verb} {label.lower()}"
        return tag("button", verb, type="button", data_do=verb.lower(), aria_label=spoken)

    buttons = map(button, ("Run", "Stop", "Edit", "Reset"))
    return tag("div", buttons, tag("span", role="status"), tag("small", label), kind="run-bar")


# Widgets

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

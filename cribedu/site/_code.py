"""A page's code: each piece with its Run button, or with why it has none."""

import json
from collections.abc import Sequence

from markupsafe import Markup

from cribedu.display.html import NOTHING, tag
from cribedu.display.words import listed
from cribedu.lessons import Cell, Lesson, source, tags
from cribedu.site._needs import Piece, lacking
from cribedu.site._panels import panel
from cribedu.site._prose import code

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

"""The shipped notebooks, which are the only source of the course."""

import json
import re
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple, TypeAlias

from cribedu.display.faces import red_suits
from cribedu.errors import CribbageError

FIRST = "00_start_here"
FOLDER = "_lessons"
SHOW_ANSWER = "Show the answer"
Cell: TypeAlias = dict[str, Any]
_LAST = ("play", "tools", "practice", "explore", "for_teachers", "glossary")
# Any that have no number are listed just before the one that they lead up to.
_BEFORE = {"first_deal": "01", "A_one_card": "04", "B_two_cards": "04"}


class Lesson(NamedTuple):
    """A notebook, as a table of contents lists it."""

    name: str
    title: str
    question: str
    exercises: list[str]
    needs_python: bool
    """Whether its code is the point, so that its exercises can be done only in a notebook."""


def lesson_files() -> list[Traversable]:
    """In reading order. In a checkout, their folder is a link to `notebooks`."""
    folder = files("cribedu") / FOLDER
    if not (folder / f"{FIRST}.ipynb").is_file():
        raise CribbageError(
            "The lessons are missing from this installation. Install cribedu again."
        )
    notebooks = (file for file in folder.iterdir() if file.name.endswith(".ipynb"))
    return sorted(notebooks, key=lambda file: _place(file.name.removesuffix(".ipynb")))


def _place(name: str) -> tuple[int, str, str]:
    return _LAST.index(name) if name in _LAST else -1, _BEFORE.get(name, name), name


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def tags(cell: Cell) -> set[str]:
    return set(cell["metadata"].get("tags", ()))


def exercise_in(cell: Cell) -> str | None:
    found = re.search(r'^cb\.check\("([\w-]+)", answer\)', source(cell), re.MULTILINE)
    return found[1] if found and cell["cell_type"] == "code" else None


def read(path: Traversable, *, site: bool, solutions: bool) -> dict[str, Any]:
    """A notebook with only those cells that belong in Jupyter, or on the site."""
    unwanted = {"notebook-only" if site else "site-only", *(() if solutions else ["solution"])}
    notebook: dict[str, Any] = json.loads(path.read_bytes())
    return notebook | {"cells": [cell for cell in notebook["cells"] if not tags(cell) & unwanted]}


def learners_copy(path: Traversable, solutions: bool) -> bytes:
    notebook = read(path, site=False, solutions=solutions)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = red_suits(source(cell)).splitlines(keepends=True)
        if "reveal" in tags(cell):  # It would spoil the prediction just above it.
            folded = f"<details>\n<summary>{SHOW_ANSWER}</summary>\n\n{source(cell)}\n\n</details>"
            cell.update({"outputs": []} if "outputs" in cell else {"source": [folded]})
        for numbered in (cell, *cell.get("outputs", ())):
            if "execution_count" in numbered:  # The learner has run nothing yet.
                numbered["execution_count"] = None
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def skeleton(path: Traversable) -> bytes:
    """Just enough of a notebook for `outline`. The site's copy of the package has these."""
    notebook = json.loads(path.read_bytes())
    title, *cells = notebook["cells"]
    needed = [cell | {"outputs": []} for cell in (title, *filter(exercise_in, cells))]
    return json.dumps({"cells": needed, "metadata": notebook["metadata"]}).encode()


def outline() -> list[Lesson]:
    return [_outline(path) for path in lesson_files()]


def _outline(path: Traversable) -> Lesson:
    notebook = json.loads(path.read_bytes())
    title, _, rest = source(notebook["cells"][0]).removeprefix("# ").partition("\n")
    question = re.match(r"\s*\*\*(.+?)\*\*", rest)
    exercises = list(filter(None, map(exercise_in, notebook["cells"])))
    needs_python = notebook["metadata"].get("cribedu", {}).get("needs_python", False)
    name = path.name.removesuffix(".ipynb")
    return Lesson(name, title, question[1] if question else "", exercises, needs_python)

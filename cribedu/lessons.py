"""A course's notebooks, which are its only source: ours as shipped, or a teacher's folder."""

import ast
import hashlib
import json
import re
from contextlib import suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple, TypeAlias

from cribedu.display.faces import red_suits
from cribedu.errors import CribbageError

FIRST = "00_start_here"
FOLDER = "_lessons"
OWN = "own:"
"""What the name of a teacher's own exercise starts with."""
SHOW_ANSWER = "Show the answer"
Cell: TypeAlias = dict[str, Any]
_LAST = ("play", "tools", "practice", "explore", "for_teachers", "glossary")
_SOLUTIONS = ("solution", "ours", "example-player")
# Any that have no number are listed just before the one that they lead up to.
_BEFORE = {"first_deal": "01", "A_one_card": "04", "B_two_cards": "04"}


class Lesson(NamedTuple):
    """A notebook, as a table of contents lists it."""

    name: str
    title: str
    question: str
    exercises: list[str]
    needs_python: bool
    """Whether its code is the point, so that its exercises are done in code and not in boxes."""


def lesson_files(folder: Traversable | None = None) -> list[Traversable]:
    """In reading order. With no folder, ours, which in a checkout are a link to `notebooks`."""
    place = folder or files("cribedu") / FOLDER
    found = (
        [f for f in place.iterdir() if re.fullmatch(r"[^.].*\.ipynb", f.name)]
        if place.is_dir()
        else []
    )
    if not found and not folder:
        raise CribbageError(
            "The lessons are missing from this installation. Install cribedu again."
        )
    return sorted(found, key=lambda file: _place(file.name.removesuffix(".ipynb")))


def _place(name: str) -> tuple[int, str, str]:
    return _LAST.index(name) if name in _LAST else -1, _BEFORE.get(name, name), name


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def tags(cell: Cell) -> set[str]:
    return set(cell["metadata"].get("tags", ()))


def exercise_in(cell: Cell) -> str | None:
    found = re.search(r'^cb\.check\("([\w-]+)", answer\)', source(cell), re.MULTILINE)
    return found[1] if found and cell["cell_type"] == "code" else None


def widgets_in(cell: Cell) -> list[dict[str, Any]]:
    """Those that it showed when it was run: each `widget`'s name, `arguments` and `options`."""
    noted = (output.get("metadata", {}).get("cribedu") for output in cell.get("outputs", ()))
    return list(filter(None, noted))


def own_name(question: str) -> str:
    """A teacher's exercise is known by its words, so it can move without losing its answers."""
    return OWN + hashlib.sha256(" ".join(question.split()).encode()).hexdigest()[:12]


def exercises_in(cell: Cell) -> list[str]:
    if cell["cell_type"] != "code":
        return []
    shown = [each["arguments"][0] for each in widgets_in(cell) if each["widget"] == "Exercise"]
    questions = shown or _questions_in(source(cell))
    return list(filter(None, [exercise_in(cell), *map(own_name, questions)]))


def _questions_in(python: str) -> list[str]:
    """For a cell that has not been run."""
    with suppress(SyntaxError, ValueError):
        nodes = ast.walk(ast.parse(python)) if "Exercise(" in python else ()
        calls = (node for node in nodes if isinstance(node, ast.Call) and node.args)
        return [
            str(ast.literal_eval(call.args[0]))
            for call in calls
            if ast.unparse(call.func).endswith("Exercise")
        ]
    return []


def folded(markdown: str) -> str:
    return f"<details>\n<summary>{SHOW_ANSWER}</summary>\n\n{markdown}\n\n</details>"


def read(path: Traversable, *, site: bool, solutions: bool) -> dict[str, Any]:
    """A notebook with only those cells that belong in Jupyter, or on the site."""
    unwanted = {"notebook-only" if site else "site-only", *(() if solutions else _SOLUTIONS)}
    notebook: dict[str, Any] = json.loads(path.read_bytes())
    return notebook | {"cells": [cell for cell in notebook["cells"] if not tags(cell) & unwanted]}


def learners_copy(path: Traversable, solutions: bool) -> bytes:
    notebook = read(path, site=False, solutions=solutions)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = red_suits(source(cell)).splitlines(keepends=True)
        if "reveal" in tags(cell):  # It would spoil the prediction just above it.
            cell.update(
                {"outputs": []} if "outputs" in cell else {"source": [folded(source(cell))]}
            )
        for numbered in (cell, *cell.get("outputs", ())):
            if "execution_count" in numbered:  # The learner has run nothing yet.
                numbered["execution_count"] = None
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def skeleton(path: Traversable) -> bytes:
    """Just enough of a notebook for `outline`. The site's copy of the package has these."""
    notebook = json.loads(path.read_bytes())
    cells = notebook["cells"]
    needed = [
        cell | {"outputs": [{"metadata": {"cribedu": each}} for each in widgets_in(cell)]}
        for cell in (*filter(_title_in, cells), *filter(exercises_in, cells))
    ]
    return json.dumps({"cells": needed, "metadata": notebook["metadata"]}).encode()


def outline(folder: Traversable | None = None) -> list[Lesson]:
    """A file that is not a notebook after all is left out."""
    lessons = []
    for path in lesson_files(folder):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            lessons.append(_outline(path))
    return lessons


def _title_in(cell: Cell) -> re.Match[str] | None:
    """A first line that is a main heading, and the question in bold that may follow it."""
    pattern = r"\s*# +(.+)(?:\s*\*\*(.+?)\*\*)?"
    return re.match(pattern, source(cell)) if cell["cell_type"] == "markdown" else None


def _outline(path: Traversable) -> Lesson:
    notebook, name = json.loads(path.read_bytes()), path.name.removesuffix(".ipynb")
    found = next(filter(None, map(_title_in, notebook["cells"])), None)
    title, question = (found[1].strip(), found[2] or "") if found else (name.replace("_", " "), "")
    exercises = list(dict.fromkeys(n for cell in notebook["cells"] for n in exercises_in(cell)))
    needs_python = notebook["metadata"].get("cribedu", {}).get("needs_python", False)
    return Lesson(name, title, question, exercises, needs_python)

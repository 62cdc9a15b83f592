"""A course's notebooks, which are its only source: ours as shipped, or a teacher's folder."""

import ast
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple, TypeAlias

from cribedu.display.faces import red_suits
from cribedu.notation import CribbageError

FIRST = "00_start_here"
FOLDER = "_lessons"
OWN = "own:"
"""What the name of a teacher's own exercise starts with."""
SHOW_ANSWER = "Show the answer"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
"""The part of an output that points to a widget in a running kernel."""
Cell: TypeAlias = dict[str, Any]
_LAST = ("play", "tools", "practice", "explore", "for_teachers", "glossary")
_SOLUTIONS = ("solution", "ours", "example-player")
# Any that have no number are listed just before the one that they lead up to.
_BEFORE = {"first_deal": "01", "A_one_card": "04", "B_two_cards": "04"}
_NOT_A_NOTEBOOK = (OSError, ValueError, LookupError, TypeError, AttributeError)


class Lesson(NamedTuple):
    """A notebook, as a table of contents lists it."""

    name: str
    title: str
    question: str
    exercises: list[str]
    needs_python: bool
    """Whether its code is the point, so that its exercises are done in code and not in boxes."""


class LessonExercises(NamedTuple):
    """What marking needs to know of a lesson. A hand-in carries this for each of its course's."""

    name: str
    title: str
    exercises: tuple[str, ...]


Syllabus: TypeAlias = tuple[LessonExercises, ...]


def syllabus(course: Iterable[Lesson]) -> Syllabus:
    """List the exercises of each lesson that has any."""
    return tuple(
        LessonExercises(lesson.name, lesson.title, tuple(lesson.exercises))
        for lesson in course
        if lesson.exercises
    )


def lesson_files(folder: Traversable | None = None) -> list[Traversable]:
    """In reading order. With no folder, ours, which in a checkout are a link to `notebooks`."""
    place = folder or files("cribedu.kit") / FOLDER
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


def widget_note(output: dict[str, Any]) -> dict[str, Any]:
    """Read what one of our widgets noted in a cell's output. Any other output has an empty note.

    A note has the `widget`'s name. If a page can start the widget, the note has its `arguments`,
    its `options`, and any traits that would be `lost`. Otherwise the note has a `picture`.
    """
    return dict(output.get("metadata", {}).get("cribedu", {}))


def widgets_in(cell: Cell) -> list[dict[str, Any]]:
    """List the notes of the widgets that a cell showed, leaving out any that is only a picture."""
    notes = map(widget_note, cell.get("outputs", ()))
    return [note for note in notes if "arguments" in note]


def own_name(question: str) -> str:
    """A teacher's exercise is known by its words, so it can move without losing its answers."""
    return OWN + hashlib.sha256(" ".join(question.split()).encode()).hexdigest()[:12]


def exercises_in(cell: Cell) -> list[str]:
    if cell["cell_type"] != "code":
        return []
    return list(filter(None, [exercise_in(cell), *map(own_name, _own_exercises_in(cell))]))


def _own_exercises_in(cell: Cell) -> dict[str, object]:
    """Find a teacher's questions in a code cell, each with its answer, or with None if unknown.

    The cell may have been corrected since it was last run, so an answer that its source spells out
    replaces the answer that it showed.
    """
    shown = {
        start["arguments"][0]: start["arguments"][1]
        for start in widgets_in(cell)
        if start["widget"] == "Exercise"
    }
    written = dict(written_exercises(source(cell)))
    questions = shown or written
    spelled_out = {question: answer for question, answer in written.items() if answer is not None}
    return {question: spelled_out.get(question, shown.get(question)) for question in questions}


def written_exercises(python: str) -> Iterator[tuple[str, object]]:
    """Read each call of `Exercise` without running it. An answer that needs Python is None."""
    with suppress(SyntaxError, ValueError):
        for call in ast.walk(ast.parse(python)) if "Exercise(" in python else ():
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("Exercise"):
                given = dict(zip(("question", "answer"), call.args, strict=False))
                given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
                if isinstance(question := _constant(given.get("question")), str):
                    yield question, _constant(given.get("answer"))


def _constant(node: ast.expr | None) -> object:
    """Give a literal's value, or the text of plain arithmetic such as 1 / 26, or else None."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.BinOp) and re.fullmatch(r"[-+*/()\d. ]+", text := ast.unparse(node)):
        return text
    return None


def own_answers(folder: Traversable | None = None) -> dict[str, object]:
    """Give the answer to each of a teacher's own exercises by its name, or None if unknown."""
    answers: dict[str, object] = {}
    for path in lesson_files(folder):
        with suppress(*_NOT_A_NOTEBOOK):
            for cell in json.loads(path.read_bytes())["cells"]:
                found = _own_exercises_in(cell) if cell["cell_type"] == "code" else {}
                answers |= {own_name(question): answer for question, answer in found.items()}
    return answers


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
        with suppress(*_NOT_A_NOTEBOOK):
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

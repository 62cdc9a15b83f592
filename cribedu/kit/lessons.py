"""Read a course's notebooks, which are its only source: ours as shipped, or a teacher's folder.

The outline of a course comes first, then whole notebooks, then single cells, and last the
exercises that a teacher writes.
"""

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

Cell: TypeAlias = dict[str, Any]

FIRST = "00_start_here"
FOLDER = "_lessons"
OWN = "own:"
"""What the name of a teacher's own exercise starts with."""
SHOW_ANSWER = "Show the answer"
FOLD_START, FOLD_END = f"<details>\n<summary>{SHOW_ANSWER}</summary>\n\n", "\n\n</details>"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
"""The part of an output that points to a widget in a running kernel."""

ANY_TIME = "At any time"
PARTS = {
    "Counting": (
        FIRST,
        "first_deal",
        "01_counting_a_hand",
        "02_flushes_nobs_and_the_crib",
        "03_the_perfect_29",
    ),
    "Chance": (
        "A_one_card",
        "B_two_cards",
        "04_the_score_distribution",
        "05_expected_points",
        "06_choosing_a_discard",
    ),
    "The whole game": (
        "07_the_rest_of_the_deal",
        "09_real_hands",
        "10_skill_or_luck",
        "11_the_chance_of_winning",
    ),
    "In Python": (
        "08_write_your_own_scorer",
        "12_simulate_it",
        "13_count_every_hand",
        "14_what_if",
    ),
    ANY_TIME: ("practice", "play", "tools", "explore", "glossary"),
}
"""Our notebooks in the order of the course. Their file names keep numbers from an older order."""
FOR_TEACHERS = "for_teachers"

# A teacher's notebooks go by their file names, so each of ours needs a place among such names.
_LISTED_LAST = (*PARTS[ANY_TIME], FOR_TEACHERS)
_LISTED_BEFORE = {
    "first_deal": "01",
    "A_one_card": "04",
    "B_two_cards": "04",
    "08_write_your_own_scorer": "12",
}
_SOLUTION_TAGS = ("solution", "ours", "example-player")
_FENCE = r"^ *(?P<fence>```|~~~).*?^ *(?P=fence)"
_NOT_WORDS = re.compile(
    # A fence, code, a formula, a tag, a picture or an address is kept. Anything else is words.
    rf"(?P<kept>{_FENCE}|^    [^\n]*|(?P<ends>`+|\$+).*?(?P=ends)|\\begin\{{.*?\\end\{{|<[^\n]*?>"
    r"|!\[[^]]*|\]\(.*?\))|\w*[♥♦]",
    re.MULTILINE | re.DOTALL,
)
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


def outline(folder: Traversable | None = None) -> list[Lesson]:
    """List a folder's lessons, or else ours. A file that is not really a notebook is left out."""
    lessons = []
    for path in lesson_files(folder):
        with suppress(*_NOT_A_NOTEBOOK):
            lessons.append(_lesson_in(path))
    return lessons


def _lesson_in(path: Traversable) -> Lesson:
    notebook, name = json.loads(path.read_bytes()), path.name.removesuffix(".ipynb")
    title, question = name.replace("_", " "), ""
    if heading := next(filter(None, map(_title_in, notebook["cells"])), None):
        markup = r"^ *#+|\s[#=]+ *$|<.*?>|[*`$]"
        title, question = re.sub(markup, "", heading["title"]).strip(), heading["question"] or ""
    exercises = [exercise for cell in notebook["cells"] for exercise in _exercises_in(cell)]
    needs_python = notebook["metadata"].get("cribedu", {}).get("needs_python", False)
    return Lesson(name, title, question, list(dict.fromkeys(exercises)), needs_python)


def lesson_files(folder: Traversable | None = None) -> list[Traversable]:
    """List a folder's notebooks in reading order, or else ours, which link to `notebooks/`."""
    place = folder or files("cribedu.kit") / FOLDER
    contents = place.iterdir() if place.is_dir() else ()
    notebooks = [file for file in contents if re.fullmatch(r"[^.].*\.ipynb", file.name)]
    if not notebooks and not folder:
        raise CribbageError(
            "The lessons are missing from this installation. Install cribedu again."
        )
    return sorted(notebooks, key=_reading_order)


def _reading_order(file: Traversable) -> tuple[int, str, str]:
    name = file.name.removesuffix(".ipynb")
    place_at_the_end = _LISTED_LAST.index(name) if name in _LISTED_LAST else -1
    return place_at_the_end, _LISTED_BEFORE.get(name, name), name


# Whole notebooks


def read_notebook(path: Traversable, *, site: bool, solutions: bool) -> dict[str, Any]:
    """Read a notebook with only those cells that belong on the site, or only those for Jupyter."""
    unwanted = {"notebook-only" if site else "site-only"}
    if not solutions:
        unwanted.update(_SOLUTION_TAGS)
    notebook: dict[str, Any] = json.loads(path.read_bytes())
    return notebook | {"cells": [cell for cell in notebook["cells"] if not tags(cell) & unwanted]}


def learners_copy(path: Traversable, solutions: bool) -> bytes:
    """Make the file that a learner opens, with no cell numbered and no prediction spoiled."""
    notebook = read_notebook(path, site=False, solutions=solutions)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = _with_red_suits(source(cell)).splitlines(keepends=True)
        if "reveal" in tags(cell):
            if "outputs" in cell:
                cell["outputs"] = []
            else:
                cell["source"] = [FOLD_START + source(cell) + FOLD_END]
        for numbered in (cell, *cell.get("outputs", ())):
            if "execution_count" in numbered:
                numbered["execution_count"] = None
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _with_red_suits(markdown: str) -> str:
    """Colour the hearts and diamonds in some markdown, but only where they are plain words."""
    return _NOT_WORDS.sub(lambda found: found["kept"] or red_suits(found[0]), markdown)


def skeleton(path: Traversable) -> bytes:
    """Cut a notebook down to what `outline` needs, for the site's copy of the package."""
    notebook = json.loads(path.read_bytes())
    cells = notebook["cells"]
    needed = [
        cell | {"outputs": [{"metadata": {"cribedu": note}} for note in widgets_in(cell)]}
        for cell in (*filter(_title_in, cells), *filter(_exercises_in, cells))
    ]
    return json.dumps({"cells": needed, "metadata": notebook["metadata"]}).encode()


# Cells


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def tags(cell: Cell) -> set[str]:
    return set(cell["metadata"].get("tags", ()))


def _title_in(cell: Cell) -> re.Match[str] | None:
    """Find a cell's first main heading, and the question in bold that may follow it."""
    if cell["cell_type"] != "markdown":
        return None
    words = re.sub(_FENCE, "", source(cell), flags=re.MULTILINE | re.DOTALL)
    heading = r"^ {0,3}# +.+|^.+\n=+ *$|<h1.*?</h1>"
    return re.search(rf"(?m)(?P<title>{heading})(?:\s*\*\*(?P<question>.+?)\*\*)?", words)


def exercise_in(cell: Cell) -> str | None:
    """Find the name of the exercise of ours that a code cell checks."""
    check = re.search(r'^cb\.check\("([\w-]+)", answer\)', source(cell), re.MULTILINE)
    return check[1] if check and cell["cell_type"] == "code" else None


def _exercises_in(cell: Cell) -> list[str]:
    """List the names of a cell's exercises, whether they are ours or a teacher's."""
    if cell["cell_type"] != "code":
        return []
    return list(filter(None, [exercise_in(cell), *map(own_name, _own_exercises_in(cell))]))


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


# A teacher's own exercises


def own_name(question: str) -> str:
    """Name a teacher's exercise after its words, so that it can move without losing its answers."""
    return OWN + hashlib.sha256(" ".join(question.split()).encode()).hexdigest()[:12]


def own_answers(folder: Traversable | None = None) -> dict[str, object]:
    """Return the answer to each of a teacher's own exercises by its name, or None if unknown."""
    answers: dict[str, object] = {}
    for path in lesson_files(folder):
        with suppress(*_NOT_A_NOTEBOOK):
            for cell in json.loads(path.read_bytes())["cells"]:
                in_cell = _own_exercises_in(cell) if cell["cell_type"] == "code" else {}
                answers |= {own_name(question): answer for question, answer in in_cell.items()}
    return answers


def _own_exercises_in(cell: Cell) -> dict[str, object]:
    """Find a teacher's questions in a code cell, each with its answer, or with None if unknown.

    The cell may have been corrected since it was last run, so an answer that its source spells out
    replaces the answer that it showed.
    """
    shown = dict(shown_exercises(cell))
    written = dict(_written_exercises(source(cell)))
    questions = shown or written
    spelled_out = {question: answer for question, answer in written.items() if answer is not None}
    return {question: spelled_out.get(question, shown.get(question)) for question in questions}


def shown_exercises(cell: Cell) -> Iterator[tuple[str, object]]:
    """Yield the question and the answer of each `Exercise` that a cell showed when it was run."""
    for note in widgets_in(cell):
        if note["widget"] == "Exercise":
            question, answer = note["arguments"]
            yield question, answer


def _written_exercises(python: str) -> Iterator[tuple[str, object]]:
    """Read each call of `Exercise` without running it. An answer that needs Python is None."""
    with suppress(SyntaxError, ValueError):
        for call in ast.walk(ast.parse(python)) if "Exercise(" in python else ():
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("Exercise"):
                arguments = dict(zip(("question", "answer"), call.args, strict=False))
                arguments |= {str(keyword.arg): keyword.value for keyword in call.keywords}
                if isinstance(question := _constant(arguments.get("question")), str):
                    yield question, _constant(arguments.get("answer"))


def _constant(node: ast.expr | None) -> object:
    """Return a literal's value, or the text of plain arithmetic such as 1 / 26, or else None."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.BinOp) and re.fullmatch(r"[-+*/()\d. ]+", text := ast.unparse(node)):
        return text
    return None

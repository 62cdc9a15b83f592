"""Run a teacher's folder of notebooks, in a copy, and save them in the form of our own lessons."""

import json
import mimetypes
import os
import re
import shutil
import subprocess
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.resources import files
from importlib.util import decode_source
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize
from urllib.parse import unquote

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from cribedu.display.words import listed, quoted
from cribedu.kit import lessons
from cribedu.kit.lessons import WIDGET_VIEW, Cell, source, tags
from cribedu.kit.site.cells import describe_cell
from cribedu.notation import CribbageError

Report: TypeAlias = Callable[[str], object]

_SECONDS_A_CELL = 600
_OUR_PAGES = ("index", "teaching", "worksheet")
_KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
# This runs after a notebook's last cell. JupyterLab shows each widget as the run leaves it, and a
# page should do the same.
_TAKING_STOCK = """import sys
from cribedu.kit.lab.host import outputs_as_they_are_now
from IPython.display import JSON
files = [getattr(each, "__dict__", {}).get("__file__") for each in sys.modules.copy().values()]
JSON({"widgets": outputs_as_they_are_now(), "modules": [each for each in files if each]})"""
_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
_PICTURE_ADDRESS = re.compile(
    r"""!\[[^\]]*\]\(\s*(?:<([^>]+)>|([^\s)]+))|<img[^>]*?src=["']?([^"'>]+)|^ *\[.+\]: *(\S+)""",
    re.MULTILINE,
)
_LINK_TO_A_NOTEBOOK = re.compile(r"""(\]\(<?|href=["']|\]: +)(?:\./)?([^\n"<>\]]+?\.ipynb)""")
_RED_SUIT = re.compile(r'<span class="cribedu-red"[^>]*>(.*?)</span>')
"""What `learners_copy` wrote round a red suit. A saved copy has no other record of it."""


def prepare(folder: Path, scratch: Path, say: Report, warn: Report) -> Path:
    """Run a folder's notebooks, and return a new folder within `scratch` that has them alone."""
    paths = [Path(str(path)) for path in lessons.lesson_files(folder)]
    if not paths:
        raise CribbageError(
            f"There are no notebooks in {folder}. 'cribedu lessons FOLDER' makes some."
        )
    names = _page_names(paths)
    notebooks = {path: _read(path) for path in paths}
    copy, ready = _copied(folder, scratch / "copy"), scratch / "ready"
    ready.mkdir()
    say(f"Running the notebooks in {folder}, in a copy of that folder.")
    for path, notebook in notebooks.items():
        say(f"    {path.name}")
        stock = _run(notebook, path.name, copy)
        for warning in _settle_widgets(notebook, stock["widgets"]):
            warn(f"{path.name}: {warning}")
        if modules := _own_modules(stock["modules"], copy):
            say(f"        It imports {listed(modules)}, which will be published with it.")
        notebook.metadata.cribedu = notebook.metadata.get("cribedu", {}) | {"modules": modules}
        for cell in notebook.cells:
            _attach_pictures(cell, copy)
        saved = json.dumps(_as_ours(notebook, path.name, names))
        (ready / f"{names[path.name]}.ipynb").write_text(saved, encoding="utf-8")
    _refuse_twin_exercises(ready)
    return ready


def _page_names(paths: list[Path]) -> dict[str, str]:
    """Return each notebook's file name a page's name, which has no spaces or punctuation."""
    names: dict[str, str] = {}
    for path in paths:
        name = re.sub(r"[^\w-]+", "_", normalize("NFC", path.stem)).strip("_") or "lesson"
        if name.casefold() in (*_OUR_PAGES, *map(str.casefold, names.values())):
            raise CribbageError(
                f"Rename {path.name}: the site has another page called {name}.html."
            )
        names[path.name] = name
    return names


def _read(path: Path) -> Any:
    """Read a notebook of any version as version 4.5, in which every cell has an id."""
    try:
        notebook = nbformat.convert(nbformat.from_dict(json.loads(path.read_bytes())), 4)
        for number, cell in enumerate(notebook.cells):
            cell.source = source(cell)
            # A learner's edits are kept under the id, which older notebooks do not have.
            cell.setdefault("id", f"cell-{number}")
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = getattr(error, "strerror", None) or "it is not a whole notebook"
        raise CribbageError(f"Cannot read {path.name}: {cause}.") from error
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    return notebook


def _copied(folder: Path, copy: Path) -> Path:
    """Copy the folder, so that a notebook can read the files beside it but can change none."""

    def unwanted(place: str, names: list[str]) -> list[str]:
        hidden = [name for name in names if name.startswith(".")]
        environments = [name for name in names if Path(place, name, "pyvenv.cfg").exists()]
        return hidden + environments

    try:
        shutil.copytree(folder, copy, ignore=unwanted, ignore_dangling_symlinks=True)
    except OSError as error:
        raise CribbageError(f"Cannot copy {folder} to run it: {error}") from error
    for place in (copy, *copy.rglob("*/")):  # The folder may have been read-only.
        place.chmod(0o700)
    return copy


def _run(notebook: Any, name: str, place: Path) -> dict[str, Any]:
    """Run a notebook in place, in the kernel of `cribedu lab`. Return `_TAKING_STOCK`'s result."""
    kernels = KernelSpecManager(kernel_dirs=[str(files("cribedu.kit") / "lab" / "kernels")])
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels)
    reached: list[Cell] = []
    notebook.cells.append(nbformat.v4.new_code_cell(_TAKING_STOCK))
    client = NotebookClient(
        notebook,
        manager,
        timeout=_SECONDS_A_CELL,
        coalesce_streams=True,
        record_timing=False,
        on_cell_execute=lambda cell, **_: reached.append(cell),
    )
    environment = os.environ | {"TQDM_DELAY": "1e9"}
    try:
        client.execute(cwd=str(place), env=environment, stderr=subprocess.DEVNULL, cleanup_kc=True)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        number = next(n for n, cell in enumerate(notebook.cells, 1) if cell is reached[-1])
        raise CribbageError(
            f"{name} failed at cell {number}, {describe_cell(reached[-1])}: {_cause(error)}\n"
            "The site has not been changed."
        ) from None
    return dict(notebook.cells.pop().outputs[-1].data["application/json"])


def _cause(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}"
    if isinstance(error, CellTimeoutError):
        return f"it was still running after {_SECONDS_A_CELL // 60} minutes."
    return "Python stopped, perhaps for lack of memory."


def _settle_widgets(notebook: Any, ours: Mapping[str, Any]) -> list[str]:
    """Put in each widget's place the outputs that a page can show, and return any warnings.

    `ours` has the last output of each of our widgets, by its model's id.
    """
    models = notebook.metadata.get("widgets", {}).get(_WIDGET_STATE, {}).get("state", {})
    shown: set[str] = set()
    not_live: list[str] = []

    def settled(outputs: Iterable[Any]) -> Iterator[Any]:
        for output in outputs:
            view = output.get("data", {}).get(WIDGET_VIEW)
            yield from outputs_of(view["model_id"]) if view else [output]

    def outputs_of(model: str) -> Iterator[Any]:
        state = models.get(model, {}).get("state", {})
        kind = state.get("_model_name", "Widget").removesuffix("Model")
        if model in ours:
            shown.add(model)
            yield ours[model]
        elif "children" in state:  # A box, whose children go one under another.
            for title, child in zip_longest(state.get("titles", ()), state["children"]):
                yield from [_shown_as("text/markdown", f"**{title}**")] if title else []
                yield from outputs_of(child.removeprefix("IPY_MODEL_")) if child else []
        elif kind == "Output":
            yield from settled(state["outputs"])
        elif kind in ("HTML", "HTMLMath", "Label"):
            yield _shown_as("text/markdown", state["value"])
        else:
            not_live.append(kind)

    warnings = []
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = list(settled(cell.outputs))
        if not_live:
            warnings.append(
                f"in {describe_cell(cell)}, {listed(dict.fromkeys(not_live))} is left out, because "
                "only cribedu's own widgets work in a page."
            )
            not_live.clear()
    unshown = {"outputs": [ours[model] for model in ours.keys() - shown]}
    return warnings + [
        f"the exercise {quoted(question)} is never shown, so it cannot be answered. A cell shows "
        "only its last line, so put display(...) round each exercise."
        for question in sorted(question for question, _ in lessons.shown_exercises(unshown))
    ]


def _shown_as(media_type: str, text: str) -> dict[str, Any]:
    return {"output_type": "display_data", "data": {media_type: text}, "metadata": {}}


def _own_modules(imported: Iterable[str], folder: Path) -> dict[str, str]:
    """Read the source of each imported file that lies in the course's folder, by its path there."""
    paths = (Path(file).resolve() for file in imported if file.endswith(".py"))
    return {
        path.relative_to(folder.resolve()).as_posix(): decode_source(path.read_bytes())
        for path in sorted(paths)
        if path.is_relative_to(folder.resolve()) and path.is_file()
    }


def _attach_pictures(cell: Any, folder: Path) -> None:
    """Attach each picture that markdown takes from the course's folder, as if it were pasted in."""
    if cell.cell_type != "markdown":
        return
    for found in reversed(list(_PICTURE_ADDRESS.finditer(cell.source))):
        group = found.lastindex or 0
        address = found[group]
        media_type, _ = mimetypes.guess_type(address)
        if not (media_type and media_type.startswith("image/")):
            continue
        if address.startswith("data:") and ";base64," in address:
            encoded = address.partition(",")[2]
        elif (path := (folder / unquote(address)).resolve()).is_relative_to(
            folder.resolve()
        ) and os.path.isfile(path):
            encoded = b64encode(path.read_bytes()).decode()
        else:
            continue
        name = f"picture-{found.start()}"
        cell.setdefault("attachments", {})[name] = {media_type: encoded}
        start, end = found.span(group)
        cell.source = f"{cell.source[:start]}attachment:{name}{cell.source[end:]}"


def _as_ours(notebook: Any, file_name: str, names: dict[str, str]) -> dict[str, Any]:
    """Put a notebook in the form of ours. A copy of a lesson gets back its site-only cells."""
    shipped = {path.name: path for path in lessons.lesson_files()}.get(file_name)
    ours = json.loads(shipped.read_bytes())["cells"] if shipped else []
    our_ids = {cell["id"] for cell in ours}
    cells = [_tidied(cell, names, is_new=cell["id"] not in our_ids) for cell in notebook.cells]
    _tag_slow_cells(cells, ours)
    for before, cell in pairwise(ours):
        ids = [present["id"] for present in cells]
        if "site-only" in tags(cell) and cell["id"] not in ids and before["id"] in ids:
            cells.insert(ids.index(before["id"]) + 1, cell)
    our_metadata = {key: value for key, value in notebook.metadata.items() if key == "cribedu"}
    return {**notebook, "cells": cells, "metadata": _KERNEL | our_metadata}


def _tag_slow_cells(cells: list[Cell], ours: list[Cell]) -> None:
    """Tag a cell as slow only if ours is, and if all the code down to it is still ours.

    The tag promises that a cell changes no value, which is known only of our own code.
    """
    our_code = (cell for cell in ours if cell["cell_type"] == "code")
    is_still_ours = True
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        original = next(our_code, None)
        new_tags = tags(cell) - {"slow"}
        if is_still_ours and original and source(original) == source(cell):
            new_tags |= tags(original) & {"slow"}
        else:
            is_still_ours = False
        cell["metadata"]["tags"] = sorted(new_tags)


def _tidied(cell: Cell, page_names: dict[str, str], is_new: bool) -> Cell:
    if cell["cell_type"] == "markdown":
        return cell | {"source": _with_links_renamed(_as_written(cell), page_names)}
    if cell["cell_type"] != "code":
        return cell
    # What goes to stderr is a warning for the teacher, and has this computer's paths in it.
    outputs = [output for output in cell["outputs"] if output.get("name") != "stderr"]
    for output in outputs:
        output.get("data", {}).pop(WIDGET_VIEW, None)
        if "traceback" in output:
            output["traceback"] = []
    new_tags = tags(cell) | {"show-code"} if is_new else tags(cell)
    return cell | {"outputs": outputs, "metadata": cell["metadata"] | {"tags": sorted(new_tags)}}


def _as_written(cell: Cell) -> str:
    """Undo the colouring and the folding that `learners_copy` did to a markdown cell."""
    markdown = _RED_SUIT.sub(r"\1", source(cell))
    is_folded = markdown.startswith(lessons.FOLD_START) and markdown.endswith(lessons.FOLD_END)
    if "reveal" in tags(cell) and is_folded:
        return markdown.removeprefix(lessons.FOLD_START).removesuffix(lessons.FOLD_END)
    return markdown


def _with_links_renamed(markdown: str, page_names: dict[str, str]) -> str:
    """Point each link to a notebook at the name under which the notebook is published."""
    # A Mac saves the ç in a file's name as two characters, and a keyboard types it as one.
    pages = {normalize("NFC", file_name): page for file_name, page in page_names.items()}

    def renamed(link: re.Match[str]) -> str:
        page = pages.get(normalize("NFC", unquote(link[2])))
        return f"{link[1]}{page}.ipynb" if page else link[0]

    return _LINK_TO_A_NOTEBOOK.sub(renamed, markdown)


def _refuse_twin_exercises(folder: Path) -> None:
    """Refuse two exercises with the same words, since they would share their students' answers."""
    first_seen_in: dict[str, str] = {}
    for path in lessons.lesson_files(folder):
        for cell in json.loads(path.read_bytes())["cells"]:
            for question, _ in lessons.shown_exercises(cell):
                name = lessons.own_name(question)
                if name in first_seen_in:
                    raise CribbageError(
                        f"Two exercises ask {quoted(question)}, in {first_seen_in[name]} and "
                        f"{path.name}. Word them differently, so that their answers can be told "
                        "apart."
                    )
                first_seen_in[name] = path.name

"""Run a learner's code. `runner.js` calls `run`, in a Python that can reach none of their work.

The running comes first, then the words for its errors, and last the output that it sends to the
page.
"""

import ast
import builtins
import io
import json
import linecache
import os
import random
import re
import sys
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import (
    chdir,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from markupsafe import Markup

import cribedu
from cribedu.cards import Shown
from cribedu.display.bar_charts import in_place_of_a_plot
from cribedu.display.html import aside, framed, line, tag, verdict
from cribedu.display.results import joint_heat_map
from cribedu.display.tables import Worked
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import ExerciseEntry
from cribedu.kit.site.in_page import BrowserLog
from cribedu.kit.site.needs import JUPYTER, Piece, PlannedStep, Statement, cell_name, plan
from cribedu.notation import CribbageError
from cribedu.odds.spaces import Joint

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MOST_PRINTED = 50_000
_MOST_DRAWN = 3_000_000
_MOST_SAVED = 10 * 2**20
_MOST_FILES = 20
# A line or a result counts for this much more than its length, so that tiny ones are limited too.
_COST_OF_A_LINE, _COST_OF_A_RESULT = 10, 10_000
# Files from the code above are given this date, to tell them from those of the piece that is run.
_WRITTEN_ABOVE = 0


class _TooMuch(BaseException):
    """The output is over its limit. A learner's `except Exception` does not catch this."""


class _NeedsJupyter(SyntaxError):
    """A line needs Jupyter. As a SyntaxError, this can name the line without having run it."""


def run(request: str, send: Callable[[str], object]) -> str:
    """Run the last of a request's `cells`, each the fields of a `Piece`, and `send` its output.

    The request's `modules` are a teacher's own, which the cells may import. The JSON that is
    returned has the `verdict` that the learner saw, their `tries` at exercises, and whether this
    Python is `spent` for lack of memory.
    """
    asked = json.loads(request)
    pieces, modules = [Piece(*fields) for fields in asked["cells"]], asked["modules"]
    for place, piece in enumerate(pieces):
        linecache.cache[cell_name(place)] = (0, None, piece.source.splitlines(keepends=True), "")
    screen, spent = _Screen(send), False
    # No run may see the names of an earlier run, or go on from its seed.
    names = {"__name__": "__main__", "__builtins__": builtins, "input": _no_input}
    random.seed()
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        _importable(modules),
        _plotting_in_the_page(names),
    ):
        try:
            screen.send(state="above")
            last_piece = _run_above(pieces, modules, names)
            screen.send(state="running")
            outcome = _verdict_in(_run_last_piece(last_piece, names, screen))
        except BaseException as error:
            spent = isinstance(error, MemoryError)
            outcome, where = (
                _explanation(error),
                _line_at_fault(error, [piece.label for piece in pieces]),
            )
            screen.flush()
            screen.send(html=framed(verdict(False, outcome, where)))
        screen.flush()
        _offer_files(screen)
    tries = [(entry.name, entry.answer, entry.correct) for entry in log.entries(ExerciseEntry)]
    return json.dumps({"verdict": outcome, "tries": tries, "spent": spent})


@contextmanager
def _importable(modules: Mapping[str, str]) -> Iterator[None]:
    """Let one run import a teacher's modules, and then forget whatever the run did to them."""
    with TemporaryDirectory() as folder:
        for name, source in modules.items():
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(source, encoding="utf-8")
        sys.path.append(folder)
        try:
            yield
        finally:
            sys.path.remove(folder)
            packages = {name.partition("/")[0].removesuffix(".py") for name in modules}
            for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
                del sys.modules[name]


@contextmanager
def _plotting_in_the_page(names: dict[str, Any]) -> Iterator[None]:
    """Make `.plot()` show the page's own chart, since a page has no matplotlib."""

    def plot(result: Any, _ax: object, title: str | None, log: bool = False, **_: object) -> None:
        if isinstance(result, Joint):
            markup = joint_heat_map(result, title)
        else:
            markup = in_place_of_a_plot(result, log, title)
        names["display"](Worked(repr(result), markup))

    with_matplotlib, Shown.as_plot = Shown.as_plot, plot
    try:
        yield
    finally:
        Shown.as_plot = with_matplotlib


def _run_above(
    pieces: Sequence[Piece], modules: Mapping[str, str], names: dict[str, Any]
) -> list[Statement]:
    """Run the code above the last piece, showing nothing. Return the last piece's statements."""
    log.keep_in(BrowserLog())
    try:
        steps, last_piece = plan(pieces, modules)
        names["display"] = lambda *_: None
        left_out: set[str] = set()
        with redirect_stdout(nowhere := _Nowhere()), redirect_stderr(nowhere):
            for place, steps_of_piece in groupby(steps, lambda step: step.statement.place):
                # Run All goes on after an error only in a cell that has this tag.
                may_raise = "raises-exception" in pieces[place].tags
                with suppress(Exception) if may_raise else nullcontext():
                    for step in steps_of_piece:
                        if not _was_run(step, names, left_out):
                            left_out |= step.changes
        return last_piece
    finally:
        # This log is never stored. It only collects what `check` notes in the last piece.
        log.keep_in(BrowserLog())
        for path in _files():
            os.utime(path, (_WRITTEN_ABOVE, _WRITTEN_ABOVE))


def _was_run(step: PlannedStep, names: dict[str, Any], left_out: set[str]) -> bool:
    """Run a step, unless there is a reason to leave it out. Say whether it was run."""
    if not step.is_needed and (step.is_avoided or step.statement.reads & left_out):
        return False
    try:
        _execute(step.statement, names)
    except (FileNotFoundError, ModuleNotFoundError):  # The notebook had what a page lacks.
        if step.is_needed:
            raise
        return False
    return True


def _run_last_piece(
    statements: Sequence[Statement], names: dict[str, Any], screen: "_Screen"
) -> object:
    """Run the last piece, and show its final expression unless a semicolon follows that."""
    names["display"], value = screen.display, None
    with redirect_stdout(screen), redirect_stderr(screen):
        for statement in statements:
            value = _execute(statement, names)
        if value is None or _ends_in_a_semicolon(statements[-1]):
            return None
        screen.display(value)
    return value


def _execute(statement: Statement, names: dict[str, Any]) -> object:
    """Run a statement, and return its value if it is an expression."""
    node, file = statement.node, cell_name(statement.place)
    if JUPYTER in statement.lacks:
        raise _NeedsJupyter(JUPYTER, (file, getattr(node, "lineno", 1), 1, ""))
    if isinstance(node, ast.Expr):
        return eval(compile(ast.Expression(node.value), file, "eval"), names)
    exec(compile(ast.Module([node], []), file, "exec"), names)
    return None


def _ends_in_a_semicolon(statement: Statement) -> bool:
    last_line = linecache.getline(cell_name(statement.place), statement.node.end_lineno or 0)
    return last_line.encode()[statement.node.end_col_offset :].lstrip().startswith(b";")


def _no_input(_prompt: object = "") -> NoReturn:
    raise CribbageError("A page cannot stop to ask for input. Put the value in your code.")


def _verdict_in(value: object) -> str:
    """Find the words to log for a piece's final value, if that is a check or a match."""
    if isinstance(value, cribedu.Feedback | cribedu.ScorerReport):
        return value.message
    return repr(value) if type(value).__module__.startswith("cribedu.game") else ""


# Errors


def _explanation(error: BaseException) -> str:
    """Explain an error to the learner."""
    if isinstance(error, _TooMuch):
        return "That is too much to show, so it was stopped. Is there a loop that never ends?"
    if isinstance(error, MemoryError):
        return "The code ran out of memory, and was stopped. Is something growing without end?"
    if isinstance(error, _NeedsJupyter):
        return "This needs Jupyter, so it cannot run in a page."
    if isinstance(error, ModuleNotFoundError):
        return f"A page has only Python's own modules and cribedu, and so no {error.name}."
    if isinstance(error, NameError) and error.name == "cb":
        return f"NameError: {error}. Put this line above it: import cribedu as cb"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    prefix = "" if isinstance(error, CribbageError) else f"{type(error).__name__}: "
    return " ".join([f"{prefix}{str(error)[:1000]}", *getattr(error, "__notes__", ())])


def _line_at_fault(error: BaseException, labels: Sequence[str]) -> Iterator[Markup]:
    """Show the last of the learner's own lines that an error passed through."""
    files = [cell_name(place) for place in range(len(labels))]
    frames = traceback.walk_tb(error.__traceback__)
    lines = [(frame.f_code.co_filename, number) for frame, number in frames]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno or 1))
    if learners_lines := [(file, number) for file, number in lines if file in files]:
        file, number = learners_lines[-1]
        above = "" if file == files[-1] else f" of {labels[files.index(file)]}, further up"
        yield line(f"At line {number}{above}:")
        yield tag("pre", linecache.getline(file, number).strip())


# Output


def _files() -> list[Path]:
    return sorted(path for path in Path().rglob("*") if path.is_file())


def _offer_files(screen: "_Screen") -> None:
    """Offer the files that the piece wrote as downloads, since they last only for the run."""
    room = _MOST_SAVED
    for path in (path for path in _files() if path.stat().st_mtime != _WRITTEN_ABOVE):
        room -= max(path.stat().st_size, _MOST_SAVED // _MOST_FILES)
        if room < 0:
            return screen.send(html=framed(aside("There are more files than a page can offer.")))
        screen.send(file=path.name, data=b64encode(path.read_bytes()).decode())


class _Nowhere(io.TextIOBase):
    """A stream that discards what the code above prints."""

    def write(self, text: str) -> int:
        return len(text)


class _Screen(io.TextIOBase):
    """A stream that sends output to the page as it comes, so that it is still there after Stop."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send, self._line = send, ""
        self._printed = self._drawn = 0

    def send(self, **output: str) -> None:
        self._send(json.dumps(output))

    def write(self, text: str) -> int:
        room = max(_MOST_PRINTED - self._printed, 0)
        self._printed += len(text) + _COST_OF_A_LINE * text.count("\n")
        self._line += text[:room]
        if len(text) > room:
            raise _TooMuch
        if "\n" in text:
            self.flush()
        return len(text)

    def flush(self) -> None:
        if self._line:
            self.send(text=_TERMINAL_COLOUR.sub("", self._line))
        self._line = ""

    def display(self, *values: Any) -> None:
        """Show each value as Jupyter's `display` would, in HTML if the value has any."""
        for value in values:
            html = getattr(type(value), "_repr_html_", lambda _: None)(value)
            self._drawn += len(html or "") + _COST_OF_A_RESULT
            if self._drawn > _MOST_DRAWN:
                raise _TooMuch
            self.flush()
            if html:
                self.send(html=html)
            else:
                self.write(f"{value!r}\n")

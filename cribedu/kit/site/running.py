"""Run a learner's code. `runner.js` calls this, in a Python that can reach nothing of theirs."""

import ast
import builtins
import io
import json
import linecache
import os
import random
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout, suppress
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from markupsafe import Markup

import cribedu
from cribedu.display.html import aside, framed, line, tag, verdict
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import ExerciseEntry
from cribedu.kit.site.in_page import BrowserLog
from cribedu.kit.site.needs import JUPYTER, Piece, PlannedStep, Statement, cell_name, plan
from cribedu.notation import CribbageError

_MOST_PRINTED = 50_000
_MOST_DRAWN = 3_000_000
_MOST_SAVED = 10 * 2**20
# Each counts for this much more than its length, so that a flood of tiny ones is stopped too.
_A_LINE, _A_RESULT = 10, 10_000
# Files from the code above are given this date, to tell them from those of the piece that is run.
_WRITTEN_ABOVE = 0


class _TooMuch(BaseException):
    """A learner's `except Exception` does not catch it."""


class _NeedsJupyter(SyntaxError):
    """Like any SyntaxError, it names the line at fault without having run it."""


class _Nowhere(io.TextIOBase):
    """Takes what the code above prints."""

    def write(self, text: str) -> int:
        return len(text)


class _Screen(io.TextIOBase):
    """Passes output to the page as it comes, so that it is still there after Stop."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send, self._line = send, ""
        self._printed = self._drawn = 0

    def send(self, **output: str) -> None:
        self._send(json.dumps(output))

    def write(self, text: str) -> int:
        room = max(_MOST_PRINTED - self._printed, 0)
        self._printed += len(text) + _A_LINE * text.count("\n")
        self._line += text[:room]
        if len(text) > room:
            raise _TooMuch
        if "\n" in text:
            self.flush()
        return len(text)

    def flush(self) -> None:
        if self._line:
            self.send(text=self._line)
        self._line = ""

    def display(self, *values: Any) -> None:
        """As Jupyter's does."""
        for value in values:
            html = getattr(type(value), "_repr_html_", lambda _: None)(value)
            self._drawn += len(html or "") + _A_RESULT
            if self._drawn > _MOST_DRAWN:
                raise _TooMuch
            self.flush()
            self.send(html=html) if html else self.write(f"{value!r}\n")


def run(request: str, send: Callable[[str], object]) -> str:
    """The request has the `cells` down to the one to run, each as the fields of a `Piece`.

    It gives the `verdict` that the learner saw, and their `tries` at exercises.
    """
    pieces = [Piece(*fields) for fields in json.loads(request)["cells"]]
    for place, piece in enumerate(pieces):
        linecache.cache[cell_name(place)] = (0, None, piece.source.splitlines(keepends=True), "")
    screen, spent = _Screen(send), False
    # No run may see the names of an earlier run, or go on from its seed.
    names = {"__name__": "__main__", "__builtins__": builtins, "input": _no_input}
    random.seed()
    with TemporaryDirectory() as folder, chdir(folder):
        try:
            screen.send(state="above")
            own = _run_above(pieces, names)
            screen.send(state="running")
            said = _verdict(_run_own(own, names, screen))
        except BaseException as error:
            spent = isinstance(error, MemoryError)
            said, where = _trouble(error), _where(error, [piece.label for piece in pieces])
            screen.flush()
            screen.send(html=framed(verdict(False, said, where)))
        screen.flush()
        _offer_files(screen)
    tries = [(entry.name, entry.answer, entry.correct) for entry in log.entries(ExerciseEntry)]
    return json.dumps({"verdict": said, "tries": tries, "spent": spent})


def _run_above(pieces: Sequence[Piece], names: dict[str, Any]) -> list[Statement]:
    """Run the code above the last piece, showing nothing. Give the last piece's statements."""
    log.keep_in(BrowserLog())
    try:
        steps, own = plan(pieces)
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
        return own
    finally:
        # This log is never stored. It only collects what `check` notes in the last piece.
        log.keep_in(BrowserLog())
        for path in _files():
            os.utime(path, (_WRITTEN_ABOVE, _WRITTEN_ABOVE))


def _was_run(step: PlannedStep, names: dict[str, Any], left_out: set[str]) -> bool:
    """Run a step, unless it cannot affect the result and there is a reason to leave it out."""
    if not step.is_needed and (step.is_avoided or step.statement.reads & left_out):
        return False
    try:
        _execute(step.statement, names)
    except (FileNotFoundError, ModuleNotFoundError):  # The notebook had it, and a page has not.
        if step.is_needed:
            raise
        return False
    return True


def _run_own(statements: Sequence[Statement], names: dict[str, Any], screen: _Screen) -> object:
    """As in a notebook, a final expression is shown unless a semicolon follows it."""
    names["display"], value = screen.display, None
    with redirect_stdout(screen), redirect_stderr(screen):
        for statement in statements:
            value = _execute(statement, names)
        if value is None or _ends_in_a_semicolon(statements[-1]):
            return None
        screen.display(value)
    return value


def _execute(statement: Statement, names: dict[str, Any]) -> object:
    """Give the statement's value, if it is an expression."""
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


def _verdict(value: object) -> str:
    if isinstance(value, cribedu.Feedback | cribedu.ScorerReport):
        return value.message
    return repr(value) if type(value).__module__.startswith("cribedu.game") else ""


def _trouble(error: BaseException) -> str:
    if isinstance(error, _TooMuch):
        return "That is too much to show, so it was stopped. Is there a loop that never ends?"
    if isinstance(error, MemoryError):
        return "It ran out of memory, and was stopped. Is something growing without end?"
    if isinstance(error, _NeedsJupyter):
        return "This needs Jupyter, so it cannot run in a page."
    if isinstance(error, ModuleNotFoundError):
        return f"A page has only Python's own modules and cribedu, and so no {error.name}."
    if isinstance(error, NameError) and error.name == "cb":
        return f"NameError: {error}. Put this line above it: import cribedu as cb"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    said = "" if isinstance(error, CribbageError) else f"{type(error).__name__}: "
    return " ".join([f"{said}{str(error)[:1000]}", *getattr(error, "__notes__", ())])


def _where(error: BaseException, labels: Sequence[str]) -> Iterator[Markup]:
    """The last of the learner's own lines that it passed through."""
    names = [cell_name(place) for place in range(len(labels))]
    lines = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno or 1))
    for name, number in [each for each in lines if each[0] in names][-1:]:
        above = "" if name == names[-1] else f" of {labels[names.index(name)]}, further up"
        yield line(f"At line {number}{above}:")
        yield tag("pre", linecache.getline(name, number).strip())


def _files() -> list[Path]:
    return sorted(path for path in Path().rglob("*") if path.is_file())


def _offer_files(screen: _Screen) -> None:
    """A page's files last only for the run, so the learner is given those that the piece wrote."""
    room = _MOST_SAVED
    for path in (path for path in _files() if path.stat().st_mtime != _WRITTEN_ABOVE):
        if (room := room - max(path.stat().st_size, _MOST_SAVED // 20)) < 0:
            return screen.send(html=framed(aside("There are more files than a page can offer.")))
        screen.send(file=path.name, data=b64encode(path.read_bytes()).decode())

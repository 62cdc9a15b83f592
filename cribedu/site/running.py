"""Run a learner's code. `runner.js` calls this, in a Python that can reach nothing of theirs."""

import ast
import builtins
import io
import json
import linecache
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from markupsafe import Markup

import cribedu
from cribedu.display.html import aside, framed, line, tag, verdict
from cribedu.errors import CribbageError
from cribedu.progress import log
from cribedu.progress.entries import ExerciseEntry
from cribedu.site._browser_log import BrowserLog
from cribedu.site._needs import cell_name, needed_for

_MOST_PRINTED = 50_000
_MOST_DRAWN = 3_000_000
_MOST_SAVED = 10 * 2**20
# Each counts for this much more than its length, so that a flood of tiny ones is stopped too.
_A_LINE, _A_RESULT = 10, 10_000


class _TooMuch(BaseException):
    """A learner's `except Exception` does not catch it."""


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
    """The request has the `cells` down to the one to run, each as its label and its source.

    It gives the `verdict` that the learner saw, and their `tries` at exercises.
    """
    labels, sources = zip(*json.loads(request)["cells"], strict=True)
    screen, spent = _Screen(send), False
    log.keep_in(BrowserLog())  # It is never stored. It only collects what `check` notes.
    with TemporaryDirectory() as folder, chdir(folder):
        try:
            said = _verdict(_execute(sources, screen))
        except BaseException as error:
            spent = isinstance(error, MemoryError)
            said, where = _trouble(error), _where(error, labels)
            screen.flush()
            screen.send(html=framed(verdict(False, said, where)))
        screen.flush()
        _offer_files(screen)
    tries = [(entry.name, entry.answer, entry.correct) for entry in log.entries(ExerciseEntry)]
    return json.dumps({"verdict": said, "tries": tries, "spent": spent})


def _execute(sources: Sequence[str], screen: _Screen) -> object:
    """Every run starts with no names, so its result never depends on what was run before."""
    for place, text in enumerate(sources):
        linecache.cache[cell_name(place)] = (0, None, text.splitlines(keepends=True), "")
    *above, source = sources
    own = cell_name(len(above))
    cell = ast.parse(source, own)
    names = {"__name__": "__main__", "__builtins__": builtins, "cb": cribedu, "input": _no_input}
    with redirect_stdout(unseen := _Screen(len)), redirect_stderr(unseen):
        names["display"] = unseen.display
        for place, node in needed_for(cell, above):
            exec(compile(ast.Module([node], []), cell_name(place), "exec"), names)
    names["display"] = screen.display
    last = cell.body[-1] if cell.body and not source.rstrip().endswith(";") else None
    with redirect_stdout(screen), redirect_stderr(screen):
        if not isinstance(last, ast.Expr):
            exec(compile(cell, own, "exec"), names)
            return None
        exec(compile(ast.Module(cell.body[:-1], []), own, "exec"), names)
        if (value := eval(compile(ast.Expression(last.value), own, "eval"), names)) is not None:
            screen.display(value)
        return value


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
    if isinstance(error, ModuleNotFoundError):
        return f"A page has only Python's own modules and cribedu, and so no {error.name}."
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


def _offer_files(screen: _Screen) -> None:
    """A page's files last only for the run, so the learner is given those that it wrote."""
    room = _MOST_SAVED
    for path in sorted(path for path in Path().rglob("*") if path.is_file()):
        if (room := room - max(path.stat().st_size, _MOST_SAVED // 20)) < 0:
            return screen.send(html=framed(aside("There are more files than a page can offer.")))
        screen.send(file=path.name, data=b64encode(path.read_bytes()).decode())

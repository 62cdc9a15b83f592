"""An IPython extension, which the kernel of `cribedu lab` loads as it starts."""

import os
import re
from pathlib import Path
from typing import Any

import cribedu
from cribedu import widgets
from cribedu.kit.lab import PROGRESS_VARIABLE
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.progress import log
from cribedu.kit.progress.checking import NOT_A_POWER
from cribedu.kit.questions.scorer import HOMES

# Plain words for the errors that come of writing mathematics, or cards, as they are at school.

_IMPORT = "first put this line above it: from {} import {}"
_FUNCTIONS = {"C": "comb", "nCr": "comb", "choose": "comb", "P": "perm", "nPr": "perm"}
# An answer with such as 4!, 5², 2(3 + 1) or 20C4 in it, outside quotation marks.
_SCHOOL_SYMBOLS = re.compile(
    r"""^answer *=[^#"'\n]*([\d)] ?!(?!=)|[²³¼-¾⅐-⅞√×÷−]|\d *([(xC]|choose))""", re.MULTILINE
)


def advice_on(error: BaseException | None, cell: str) -> str:
    if isinstance(error, NameError) and error.name:
        return _unknown_name(error.name, cell)
    if isinstance(error, TypeError) and "for ^" in str(error):
        return NOT_A_POWER
    if isinstance(error, SyntaxError | TypeError) and _SCHOOL_SYMBOLS.search(cell):
        return (
            "Python does not know all of the symbols that you use at school.\n"
            'Put your calculation in quotation marks, like answer = "...", and it will be read.'
        )
    return ""


def _unknown_name(name: str, cell: str) -> str:
    if name in _FUNCTIONS and re.search(rf"\b{name} *\(", cell):
        function = _FUNCTIONS[name]
        how = _IMPORT.format("math", function)
        return f"In Python, {name}(n, k) is written {function}(n, k).\nTo use that, {how}"
    if name in HOMES:
        return f"To use {name}, {_IMPORT.format(HOMES[name], name)}"
    return (
        f"Python does not know {name} yet. If a cell further up makes it, choose\n"
        "Run All Above Selected Cell from the Run menu, then run this cell again.\n"
        f'If it is a card or a word, put it in quotation marks, like "{name}".'
    )


# An IPython extension, which the kernel of `cribedu lab` loads as it starts.
#
# A learner's copy of a lesson is never updated, and older ones import only in their first cell.
# With these names in place, their widgets and exercises also work when run first.
# This is also where progress starts to be kept.


def load_ipython_extension(shell: Any) -> None:
    names = {name: getattr(widgets, name) for name in widgets.__all__}
    shell.push({"cb": cribedu, **names}, interactive=False)
    shell.events.register("post_run_cell", _explain_error)
    shell.config.InlineBackend.figure_formats = {"retina"}  # Sharp on a projector.
    if path := os.environ.get(PROGRESS_VARIABLE):
        log.keep_in(file_log := FileLog(Path(path)))
        file_log.read_ahead()  # While the learner is still reading, and not when they run a cell.
        told = {""}

        def tell_of_trouble(_: object) -> None:
            if file_log.trouble not in told:
                told.add(file_log.trouble)
                print(file_log.trouble)

        shell.events.register("post_run_cell", tell_of_trouble)


def _explain_error(result: Any) -> None:
    if not result:
        return
    if advice := advice_on(result.error_before_exec or result.error_in_exec, result.info.raw_cell):
        print(advice)

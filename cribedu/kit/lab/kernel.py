"""An IPython extension, which the kernel of `cribedu lab` loads as it starts.

The extension opens the progress log. It also adds plain words to a beginner's usual errors, which
come of a missing import, or of writing mathematics and cards as they are written at school.
"""

import re
import sys
from typing import Any

from cribedu import widgets
from cribedu.kit.lab.file_log import keep_progress
from cribedu.kit.questions.exercises import NOT_A_POWER
from cribedu.kit.questions.scorer import USUAL_MODULES

_SCHOOL_FUNCTIONS = {"C": "comb", "nCr": "comb", "choose": "comb", "P": "perm", "nPr": "perm"}
# An answer with such as 4!, 5², 2(3 + 1) or 20C4 in it, outside quotation marks.
_SCHOOL_SYMBOLS = re.compile(
    r"""^answer *=[^#"'\n]*([\d)] ?!(?!=)|[²³¼-¾⅐-⅞√×÷−]|\d *([(xC]|choose))""", re.MULTILINE
)


def load_ipython_extension(shell: Any) -> None:
    """Set up a new kernel. IPython calls this function by its name."""
    shell.events.register("post_run_cell", _explain_error)
    shell.config.InlineBackend.figure_formats = {"retina"}  # Sharp on a projector.
    keep_progress(shell)
    # A module beside the notebook can be imported, but a learner's random.py never hides Python's.
    sys.path.append("")


def _explain_error(result: Any) -> None:
    if not result:
        return
    error = result.error_before_exec or result.error_in_exec
    if advice := _advice_on(error, result.info.raw_cell):
        print(advice)


def _advice_on(error: BaseException | None, cell: str) -> str:
    if isinstance(error, NameError) and error.name:
        return _advice_on_unknown_name(error.name, cell)
    if isinstance(error, TypeError) and "for ^" in str(error):
        return NOT_A_POWER
    if isinstance(error, SyntaxError | TypeError) and _SCHOOL_SYMBOLS.search(cell):
        return (
            "Python does not know all of the symbols that you use at school.\n"
            'Put your calculation in quotation marks, like answer = "...", and it will be read.'
        )
    return ""


def _advice_on_unknown_name(name: str, cell: str) -> str:
    if name in _SCHOOL_FUNCTIONS and re.search(rf"\b{name} *\(", cell):
        function = _SCHOOL_FUNCTIONS[name]
        return (
            f"In Python, {name}(n, k) is written {function}(n, k).\n"
            f"To use that, first put this line above it: from math import {function}"
        )
    if statement := _import_statement(name):
        return f"To use {name}, first put this line above it: {statement}"
    return (
        f"Python does not know {name} yet. If a cell further up makes it, choose\n"
        "Run All Above Selected Cell from the Run menu, then run this cell again.\n"
        f'If it is a card or a word, put it in quotation marks, like "{name}".'
    )


def _import_statement(name: str) -> str | None:
    """Write the import for a name that the lessons use."""
    if name == "cb":
        return "import cribedu as cb"
    module = widgets.__name__ if name in widgets.__all__ else USUAL_MODULES.get(name)
    return f"from {module} import {name}" if module else None

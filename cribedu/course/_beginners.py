"""Plain words for the errors that come of writing mathematics, or cards, as they are at school."""

import re

from cribedu.progress.checking import NOT_A_POWER
from cribedu.questions.scorer._faults import HOMES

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

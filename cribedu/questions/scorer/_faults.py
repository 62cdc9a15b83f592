"""What goes wrong with a scorer because of the notebook round it, and not because of a hand."""

import linecache
import traceback
from collections.abc import Callable
from typing import Any

HOMES = {
    **dict.fromkeys(("combinations", "permutations", "product"), "itertools"),
    **dict.fromkeys(("comb", "perm", "prod", "sqrt", "factorial"), "math"),
    **{"Counter": "collections", "cache": "functools", "Fraction": "fractions"},
}
"""The modules that learners most often forget to import from."""


def forget_caches(function: Callable[..., Any]) -> None:
    """A cache beside it may hold answers from a function that has since been changed."""
    beside = getattr(getattr(function, "__wrapped__", function), "__globals__", {})
    candidates: list[Any] = [function, *beside.values()]
    for each in candidates:
        ours = each is function or getattr(each, "__module__", "") == beside.get("__name__")
        if ours and hasattr(type(each), "cache_clear"):
            each.cache_clear()


def where(error: BaseException) -> str:
    """The last line of the student's own that it passed through."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("cribedu")
    ]
    if not frames:
        return ""
    own = [each for each in frames if each[0].f_globals is frames[0][0].f_globals]
    code, number = own[-1][0].f_code, own[-1][1]
    text = linecache.getline(code.co_filename, number).strip()
    return f" at line {number}" + (f" ({text})" if text else "")


def is_a_missing_name(error: BaseException) -> bool:
    return isinstance(error, NameError | ImportError) and not isinstance(error, UnboundLocalError)


def what_to_run(error: BaseException) -> str:
    name = getattr(error, "name", None) or "that name"
    if isinstance(error, ImportError):
        advice = "Mend that import"
    elif name == "cb" or name in HOMES:
        line = "import cribedu as cb" if name == "cb" else f"from {HOMES[name]} import {name}"
        advice = f"Run this first: {line}"
    else:
        advice = f"Check the spelling of {name}, or first run the code that makes it"
    said = f"{type(error).__name__}: {str(error)[:200]}"
    return f"Your function could not run. It met {said}{where(error)}.\n{advice}"

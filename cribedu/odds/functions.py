"""Call a student's function on many outcomes, name the function, and explain how it fails."""

import ast
import dataclasses
import linecache
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeAlias

from cribedu.display.progress_bar import progress_bar
from cribedu.display.words import listed
from cribedu.notation import CribbageError

Event: TypeAlias = Callable[[Any], object]
"""A function that takes an outcome, and says whether something happens in it."""
Variable: TypeAlias = str | Callable[[Any], Any]
"""A function that gives a value for an outcome, or the name of one of the outcome's fields."""

_OUTCOMES_A_STEP = 500


def happenings(event: Event, outcomes: Sequence[Any]) -> list[object]:
    """Say for each outcome whether the event happens in it."""
    if not callable(event):
        like = f"lambda h: h.{event} > 0" if event in fields_of(outcomes[0]) else _like(outcomes[0])
        raise CribbageError(
            f"An event is a function that says True or False of an outcome, but this is "
            f"{repr(event)[:40]}. Write it like {like}."
        )
    return _results(event, outcomes)


def values_of(variable: Variable, outcomes: Sequence[Any]) -> list[Any]:
    """Return the variable's value for each outcome."""
    if callable(variable):
        return _results(variable, outcomes)
    if variable in fields_of(outcomes[0]):
        return list(map(attrgetter(variable), outcomes))
    raise CribbageError(
        f"{repr(variable)[:40]} is not a function, or the name of a field. "
        f"{_what_it_has(outcomes[0])} A function is written like {_like(outcomes[0])}."
    )


def fields_of(outcome: object) -> tuple[str, ...]:
    """List the names of an outcome's fields. A plain number or tuple has none."""
    if hasattr(outcome, "_fields") or not dataclasses.is_dataclass(outcome):
        return tuple(getattr(outcome, "_fields", ()))
    return tuple(field.name for field in dataclasses.fields(outcome))


def _results(function: Callable[[Any], Any], outcomes: Sequence[Any]) -> list[Any]:
    results: list[Any] = []
    with progress_bar("counting", len(outcomes), "outcomes") as advance:
        for start in range(0, len(outcomes), _OUTCOMES_A_STEP):
            try:
                for outcome in outcomes[start : start + _OUTCOMES_A_STEP]:
                    results.append(function(outcome))
            except Exception as error:
                raise CribbageError(_explained(error, outcome)) from error
            advance(len(results) - start)
    if all(result is None for result in results):
        raise CribbageError("Your function gave None for every outcome. Does it lack a return?")
    if callable(results[0]) or isinstance(results[0], Iterator):
        raise CribbageError(
            f"Your function gave a {type(results[0]).__name__}, and not a value. Call a method "
            "with its brackets, like ranks.count(5), and put a loop inside any(), all() or sum()."
        )
    return results


def _explained(error: Exception, outcome: object) -> str:
    """Say what went wrong in a student's function, on which of its lines, and for which outcome."""
    lines = [f"Your function raised {type(error).__name__}: {str(error)[:200]}"]
    # The first frame is ours, and the second is the student's function, unless it never started.
    for frame in traceback.extract_tb(error.__traceback__)[1:2]:
        lines.append(f"It happened at line {frame.lineno}:  {frame.line}".rstrip(": "))
    lines.append(f"The outcome was {repr(outcome)[:300]}.")
    if isinstance(error, AttributeError | TypeError):
        lines.append(f"{_what_it_has(outcome)} A function takes one, like {_like(outcome)}.")
    return "\n".join(lines)


def _what_it_has(outcome: object) -> str:
    if fields := fields_of(outcome):
        return f"An outcome has the fields {listed(fields)}."
    return f"An outcome here is a plain {type(outcome).__name__}, such as {repr(outcome)[:60]}."


def _like(outcome: object) -> str:
    """Write an example of a function that works on outcomes such as this."""
    if fields := fields_of(outcome):
        return "lambda h: h.total >= 8" if "total" in fields else f"lambda x: x.{fields[0]}"
    if isinstance(outcome, tuple) and outcome:
        if isinstance(outcome[0], tuple):
            return "lambda packets: packets[1][0] in packets[0]"
        return f"lambda cards: {outcome[0]!r} in cards"
    return f"lambda x: x == {outcome!r}"


def name_of(variable: Variable) -> str:
    """Name a variable or an event for a caption: by its field, its `def`, or its lambda's code."""
    name = variable if isinstance(variable, str) else getattr(variable, "__name__", "")
    if name != "<lambda>":
        return name.replace("_", " ")
    code = variable.__code__  # type: ignore[union-attr]
    source = "".join(linecache.getlines(code.co_filename))
    places = {(line, column) for line, _, column, end in code.co_positions() if end}
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            # One line may have several lambdas. This one has code where its body starts.
            if isinstance(node, ast.Lambda) and (node.body.lineno, node.body.col_offset) in places:
                return ast.unparse(node.body)
    return ""

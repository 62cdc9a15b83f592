"""Which statements above a piece of code a Run may leave out, and whether a page can run the rest.

Run goes through a page's code from the top, as Run All does. It leaves a statement out only if
there is a reason to: a page lacks its library, or the lesson has tagged it as slow. Even then, no
chain of shared variables may link the statement to the piece that is run. Whatever mentions a
variable is taken to change it, so nothing here has to guess what a call does.
"""

import ast
import builtins
import dis
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from types import CodeType
from typing import NamedTuple

JUPYTER = "Jupyter"
# What these parts of cribedu would load, and a page has not.
_BEHIND = {"plots": "matplotlib", "widgets": JUPYTER, "classroom": "files"}
# Every Jupyter kernel starts with these names.
_IN_THE_KERNEL = {"get_ipython", "In", "Out", "_"}
_PROVIDED = {*dir(builtins), *_IN_THE_KERNEL, "display"}
# Using one of these modules leaves no trace in it, as using `random` would.
_STATELESS = {
    *("cribedu", "collections", "fractions", "functools", "itertools", "math", "statistics")
}
# These libraries show the values that they are given, and do not change them.
_DRAWING = ("cribedu.plots.", "cribedu.widgets.", "matplotlib.", "ipywidgets.", "IPython.display.")
_HARMLESS_BUILTINS = {"display", "float", "int", "len", "print", "range", "round", "str"}
_DICTIONARY_VIEWS = {"items", "keys", "values"}
_REACH_EVERY_NAME = {"dir", "eval", "exec", "globals", "locals", "vars"}
_ANY_NAME = "*"

_SETUP_MAGIC = re.compile(r"^([ \t]*)%(matplotlib|config|load_ext|autoreload|pip|conda)\b.*", re.M)
_TIMING_MAGIC = re.compile(r"^([ \t]*)%%?time(it)?\b( +-\w *\d*)* *", re.M)
_SHELL_LINE = re.compile(r"^([ \t]*)!.*", re.M)
_ANY_MAGIC = re.compile(r"^[ \t]*([\w, ]+= *)?[%!]|^[\w.]+\?+$", re.M)


class Piece(NamedTuple):
    """One code cell of a page."""

    label: str
    source: str
    """The code as it reads now."""
    original: str = ""
    """The code as the lesson has it."""
    tags: Collection[str] = ()


class Statement(NamedTuple):
    """One statement at the top level of a piece, with the global names that it mentions."""

    place: int
    node: ast.stmt
    reads: frozenset[str]
    binds: frozenset[str]
    lacks: frozenset[str]
    """The libraries that it needs and that a page does not have."""


class PlannedStep(NamedTuple):
    """A statement above the piece that is run."""

    statement: Statement
    changes: frozenset[str]
    """The names whose values may be wrong if it is left out."""
    is_avoided: bool
    """Whether there is a reason to leave it out."""
    is_needed: bool = False
    """Whether it could affect the piece that is run."""


def cell_name(place: int) -> str:
    return f"<code {place}>"


def lacking(pieces: Sequence[Piece]) -> list[str]:
    """What the last piece needs that a page does not have."""
    try:
        steps, own = plan(pieces)
    except SyntaxError:  # It ran in a notebook, so it is Python that only Jupyter reads.
        return [JUPYTER]
    statements = [*(step.statement for step in steps if step.is_needed), *own]
    # A teacher's data files are not published.
    files = {"files" for statement in statements if "open" in statement.reads}
    return sorted(files.union(*(statement.lacks for statement in statements)))


def plan(pieces: Sequence[Piece]) -> tuple[list[PlannedStep], list[Statement]]:
    """Give the steps above the last piece, in order, and that piece's own statements."""
    statements = [each for place in range(len(pieces)) for each in _statements(pieces, place)]
    bound = set[str]().union(*(each.binds for each in statements))
    in_the_kernel = _IN_THE_KERNEL - bound
    statements = [
        each._replace(lacks=each.lacks | {JUPYTER}) if each.reads & in_the_kernel else each
        for each in statements
    ]
    own = [each for each in statements if each.place == len(pieces) - 1]
    variables = frozenset[str]().union(
        *(each.binds for each in statements if not _is_a_stateless_import(each.node))
    )
    wanted = _taken_from_above(own) | {_ANY_NAME}
    if _ANY_NAME in variables:  # After `from random import *`, any unknown name may hold state.
        unknown = set[str]().union(*(each.reads for each in statements)) - bound - _PROVIDED
        variables, wanted = variables | unknown, wanted | unknown
    above = statements[: len(statements) - len(own)]
    steps = list(_steps(above, pieces, variables))
    while True:
        everything = bool(wanted & _REACH_EVERY_NAME - variables)
        steps = [s._replace(is_needed=everything or bool(s.changes & wanted)) for s in steps]
        needed = (step.statement for step in steps if step.is_needed)
        if (linked := wanted.union(*(each.reads | each.binds for each in needed))) == wanted:
            return steps, own
        wanted = linked


def _steps(
    above: Iterable[Statement], pieces: Sequence[Piece], variables: frozenset[str]
) -> Iterator[PlannedStep]:
    """Work out what each statement may change, and whether there is a reason to leave it out."""
    drawing: set[str] = set()  # The names of plots, widgets and the libraries that make them.
    edited = (place for place, piece in enumerate(pieces) if piece.source != piece.original)
    first_edit = next(edited, len(pieces))
    for statement in above:
        piece = pieces[statement.place]
        is_slow = "slow" in piece.tags and ast.unparse(statement.node) in _each_of(piece.original)
        if only_draws := _only_draws(statement, drawing, variables):
            drawing = drawing | statement.binds
        # The tag promises that the lesson's own code changes no value, until the learner edits it.
        changes_no_value = only_draws or (is_slow and statement.place < first_edit)
        changes = statement.binds | (set() if changes_no_value else statement.reads & variables)
        yield PlannedStep(statement, changes, is_avoided=is_slow or bool(statement.lacks))


def _each_of(source: str) -> list[str]:
    return [ast.unparse(node) for node in ast.parse(_SETUP_MAGIC.sub(r"\1pass", source)).body]


def _only_draws(statement: Statement, drawing: set[str], variables: frozenset[str]) -> bool:
    """Whether it makes a plot or a widget, and calls nothing that could change other values."""
    if modules := _imported(statement.node):
        return all(f"{module}.".startswith(_DRAWING) for module in modules)

    def is_harmless(node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Attribute(attr=method)) if method in _DICTIONARY_VIEWS:
                return True
            case ast.Call(called) if (name := _first_name(called)) not in drawing:
                is_builtin = hasattr(builtins, name) and name not in _HARMLESS_BUILTINS
                return bool(name) and name not in variables and not is_builtin
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                return _first_name(node) in drawing
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.AugAssign():
                return False
        return True

    return bool(statement.reads & drawing) and all(map(is_harmless, ast.walk(statement.node)))


def _first_name(node: ast.AST) -> str:
    """The `ax` of `ax.spines["top"].set_visible`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _taken_from_above(own: Iterable[Statement]) -> set[str]:
    """The names that a piece reads before it has made them itself."""
    taken: set[str] = set()
    made: set[str] = set()
    for statement in own:
        if isinstance(loop := statement.node, ast.For):
            made |= _names_in(loop.target) - _names_in(loop.iter)
        taken |= statement.reads - made
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            made.add(statement.node.name)
        elif isinstance(statement.node, ast.Assign):
            made |= statement.binds
    return taken


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _statements(pieces: Sequence[Piece], place: int) -> list[Statement]:
    """Read a piece as Python. Jupyter's magics for setting a notebook up do nothing in a page."""
    source = pieces[place].source
    plain = _SETUP_MAGIC.sub(r"\1pass", source)
    untimed = _SHELL_LINE.sub(r"\1pass", _TIMING_MAGIC.sub(r"\1", plain))
    for text, lacks in ((source, ()), (plain, ()), (untimed, (JUPYTER,))):
        try:
            nodes = ast.parse(text, cell_name(place)).body
            return [_statement(place, each, lacks) for node in nodes for each in _singly(node)]
        except SyntaxError as error:
            fault = error
    if "raises-exception" in pieces[place].tags and place < len(pieces) - 1:
        return []
    if not _ANY_MAGIC.search(untimed):
        raise fault
    # A magic such as %run could make or change any name.
    return [Statement(place, ast.Pass(), frozenset(), frozenset(_ANY_NAME), frozenset([JUPYTER]))]


def _singly(node: ast.stmt) -> list[ast.stmt]:
    """Split an import, since a page may have only some of its modules."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = (ast.ImportFrom(node.module, [name], node.level) for name in node.names)
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def _statement(place: int, node: ast.stmt, lacks: Iterable[str]) -> Statement:
    code = compile(ast.Module([node], []), cell_name(place), "exec")
    reads = {*_operands(code, {"LOAD_NAME", "LOAD_GLOBAL"})}
    binds = {*_operands(code, {"STORE_GLOBAL", "DELETE_GLOBAL"})}
    # Below the top level, these two operations make the names of a class.
    binds |= {
        i.argval for i in dis.get_instructions(code) if i.opname in ("STORE_NAME", "DELETE_NAME")
    }
    for module in _imported(node):
        binds |= {_ANY_NAME} if module.endswith("*") else set()
        # Names that come from one module share its state, as `seed` and `shuffle` do.
        if (package := module.partition(".")[0]) not in _STATELESS:
            state = {f"the module {package}"}
            reads, binds = reads | state, binds | state
    missing = frozenset({*lacks, *_missing_libraries(node)})
    return Statement(place, node, frozenset(reads), frozenset(binds), missing)


def _operands(code: CodeType, operations: Collection[str]) -> Iterator[str]:
    """The names that those operations use, in this code and in the functions within it."""
    yield from (each.argval for each in dis.get_instructions(code) if each.opname in operations)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _operands(inner, operations)


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{each.name}" for each in node.names]
    return [each.name for each in node.names] if isinstance(node, ast.Import) else []


def _is_a_stateless_import(node: ast.stmt) -> bool:
    return any(module.partition(".")[0] in _STATELESS for module in _imported(node))


def _missing_libraries(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        for first, *rest in (module.split(".") for module in _imported(node)):
            if first == "cribedu":
                yield from (_BEHIND[name] for name in rest[:1] if name in _BEHIND)
            elif first not in sys.stdlib_module_names:
                yield first
        match node:
            case ast.Attribute(ast.Name("cb" | "cribedu"), part) if part in _BEHIND:
                yield _BEHIND[part]
            case ast.Attribute(attr="to_pandas"):
                yield "pandas"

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
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from types import CodeType
from typing import NamedTuple

JUPYTER = "Jupyter"
# What each of these parts of cribedu needs, and a page does not have.
_NEEDED_BY_PART = {"plots": "matplotlib", "widgets": JUPYTER, "classroom": "files"}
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
    """The position of the statement's piece among the page's pieces."""
    node: ast.stmt
    reads: frozenset[str]
    binds: frozenset[str]
    lacks: frozenset[str]
    """The libraries that the statement needs and that a page does not have."""


class PlannedStep(NamedTuple):
    """A statement above the piece that is run, with what decides whether it is run too."""

    statement: Statement
    changes: frozenset[str]
    """The names whose values may be wrong if the statement is left out."""
    is_avoided: bool
    """Whether there is a reason to leave the statement out."""
    is_needed: bool = False
    """Whether the statement could affect the piece that is run."""


def cell_name(place: int) -> str:
    """Make the file name under which a piece is compiled, and which a traceback then shows."""
    return f"<code {place}>"


def lacking(pieces: Sequence[Piece], modules: Mapping[str, str]) -> list[str]:
    """List what the last piece needs that a page does not have, such as "pandas"."""
    try:
        steps, last_piece = plan(pieces, modules)
    except SyntaxError:  # The code ran in a notebook, so it is Python that only Jupyter reads.
        return [JUPYTER]
    statements = [*(step.statement for step in steps if step.is_needed), *last_piece]
    # A teacher's data files are not published.
    files = {"files" for statement in statements if "open" in statement.reads}
    return sorted(files.union(*(statement.lacks for statement in statements)))


def plan(
    pieces: Sequence[Piece], modules: Mapping[str, str]
) -> tuple[list[PlannedStep], list[Statement]]:
    """Return the steps above the last piece, in order, and the last piece's statements.

    `modules` has the source of each of a teacher's own modules that the page has, by its path.
    """
    statements = [
        statement._replace(lacks=_still_lacking(statement.lacks, modules))
        for place in range(len(pieces))
        for statement in _statements(pieces, place)
    ]
    bound = _union(statement.binds for statement in statements)
    kernels_names = _IN_THE_KERNEL - bound
    statements = [
        s._replace(lacks=s.lacks | {JUPYTER}) if s.reads & kernels_names else s for s in statements
    ]
    above = [statement for statement in statements if statement.place < len(pieces) - 1]
    last_piece = statements[len(above) :]

    variables = _union(s.binds for s in statements if not _is_a_stateless_import(s.node))
    wanted = frozenset({*_taken_from_above(last_piece), _ANY_NAME})
    if _ANY_NAME in variables:  # After `from random import *`, any unknown name may hold state.
        unknown = _union(statement.reads for statement in statements) - bound - _PROVIDED
        variables, wanted = variables | unknown, wanted | unknown
    steps = list(_steps(above, pieces, variables))
    return _with_needs_marked(steps, wanted, variables), last_piece


def _still_lacking(libraries: Iterable[str], modules: Mapping[str, str]) -> frozenset[str]:
    """Replace each of a teacher's modules, among some libraries, with what that module lacks."""
    lacks, own = set(libraries), set[str]()
    packages = {path: path.partition("/")[0].removesuffix(".py") for path in modules}
    while reached := lacks.intersection(packages.values()) - own:
        own |= reached
        for path in (path for path in modules if packages[path] in reached):
            lacks.update(_missing_libraries(ast.parse(modules[path])))
    return frozenset(lacks - own)


def _with_needs_marked(
    steps: list[PlannedStep], wanted: frozenset[str], variables: frozenset[str]
) -> list[PlannedStep]:
    """Mark each step that changes a wanted name. The names in such a step are then wanted too."""
    while True:
        reaches_every_name = bool(wanted & (_REACH_EVERY_NAME - variables))
        steps = [
            step._replace(is_needed=reaches_every_name or bool(step.changes & wanted))
            for step in steps
        ]
        needed = [step.statement for step in steps if step.is_needed]
        linked = wanted | _union(statement.reads | statement.binds for statement in needed)
        if linked == wanted:
            return steps
        wanted = linked


def _union(sets: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset[str]().union(*sets)


def _steps(
    above: Iterable[Statement], pieces: Sequence[Piece], variables: frozenset[str]
) -> Iterator[PlannedStep]:
    """Work out what each statement may change, and whether there is a reason to leave it out."""
    drawing: set[str] = set()  # The names of plots, widgets and the libraries that make them.
    edited = (place for place, piece in enumerate(pieces) if piece.source != piece.original)
    first_edit = next(edited, len(pieces))
    for statement in above:
        piece = pieces[statement.place]
        is_slow = "slow" in piece.tags and _is_in(statement, piece.original)
        if only_draws := _only_draws(statement, drawing, variables):
            drawing = drawing | statement.binds
        # The tag promises that the lesson's own code changes no value, until the learner edits it.
        changes_no_value = only_draws or (is_slow and statement.place < first_edit)
        changes = statement.binds | (set() if changes_no_value else statement.reads & variables)
        yield PlannedStep(statement, changes, is_avoided=is_slow or bool(statement.lacks))


def _is_in(statement: Statement, source: str) -> bool:
    """Say whether some code has this statement, however either of them is laid out."""
    nodes = ast.parse(_SETUP_MAGIC.sub(r"\1pass", source)).body
    return ast.unparse(statement.node) in map(ast.unparse, nodes)


def _only_draws(statement: Statement, drawing: set[str], variables: frozenset[str]) -> bool:
    """Say whether a statement makes a plot or a widget, and can change no other value."""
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
    """Find the name that an expression starts with, such as `ax` in `ax.spines["top"].set`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _taken_from_above(statements: Iterable[Statement]) -> set[str]:
    """Find the names that a piece reads before it has made them itself."""
    taken: set[str] = set()
    made: set[str] = set()
    for statement in statements:
        if isinstance(loop := statement.node, ast.For):
            made |= _names_in(loop.target) - _names_in(loop.iter)
        taken |= statement.reads - made
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            made.add(statement.node.name)
        elif isinstance(statement.node, ast.Assign):
            made |= statement.binds
    return taken


def _names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


# Reading a piece's statements


def _statements(pieces: Sequence[Piece], place: int) -> list[Statement]:
    """Read a piece as Python. Jupyter's magics for setting a notebook up do nothing in a page."""
    source = pieces[place].source
    plain = _SETUP_MAGIC.sub(r"\1pass", source)
    untimed = _SHELL_LINE.sub(r"\1pass", _TIMING_MAGIC.sub(r"\1", plain))
    for text, lacks in ((source, ()), (plain, ()), (untimed, (JUPYTER,))):
        try:
            nodes = ast.parse(text, cell_name(place)).body
            return [
                _statement(place, single, lacks)
                for node in nodes
                for single in _one_import_each(node)
            ]
        except SyntaxError as error:
            fault = error
    if "raises-exception" in pieces[place].tags and place < len(pieces) - 1:
        return []
    if not _ANY_MAGIC.search(untimed):
        raise fault
    # A magic such as %run could make or change any name.
    return [Statement(place, ast.Pass(), frozenset(), frozenset(_ANY_NAME), frozenset([JUPYTER]))]


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """Split an import into one for each name, since a page may have only some of its modules."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = (ast.ImportFrom(node.module, [name], node.level) for name in node.names)
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def _statement(place: int, node: ast.stmt, lacks: Iterable[str]) -> Statement:
    """Find the global names that a statement reads and binds, from its compiled code."""
    code = compile(ast.Module([node], []), cell_name(place), "exec")
    reads = {*_operands(code, {"LOAD_NAME", "LOAD_GLOBAL"})}
    binds = {*_operands(code, {"STORE_GLOBAL", "DELETE_GLOBAL"})}
    # Below the top level, these two operations make the names of a class.
    binds |= {
        step.argval
        for step in dis.get_instructions(code)
        if step.opname in ("STORE_NAME", "DELETE_NAME")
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
    """Yield the names that some bytecode operations use, in code and in the functions within it."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _operands(inner, operations)


def _imported(node: ast.AST) -> list[str]:
    """List the dotted names that a node imports, if it is an import and not a relative one."""
    if isinstance(node, ast.ImportFrom) and not node.level:
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _is_a_stateless_import(node: ast.stmt) -> bool:
    return any(module.partition(".")[0] in _STATELESS for module in _imported(node))


def _missing_libraries(statement: ast.AST) -> Iterator[str]:
    """Yield the libraries that a statement uses and that a page does not have."""
    for node in ast.walk(statement):
        for first, *rest in (module.split(".") for module in _imported(node)):
            if first == "cribedu":
                yield from (_NEEDED_BY_PART[name] for name in rest[:1] if name in _NEEDED_BY_PART)
            elif first not in sys.stdlib_module_names:
                yield first
        match node:
            case ast.Attribute(ast.Name("cb" | "cribedu"), part) if part in _NEEDED_BY_PART:
                yield _NEEDED_BY_PART[part]
            case ast.Attribute(attr="to_pandas"):
                yield "pandas"

"""Which statements from the cells above a cell needs, and whether a page can run them all."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# What these parts of cribedu would load, and a page has not.
_BEHIND = {"plots": "matplotlib", "to_pandas": "pandas", "widgets": "Jupyter", "classroom": "files"}
# Methods that give a result and change their owner too: a list, say, or a source of random numbers.
_TAKES = re.compile(r"pop\w*|setdefault|rand\w+|choices?|sample|uniform|gauss")
# Functions of the standard library that change their first argument.
_CHANGES_FIRST = re.compile(r"(\w+\.)?(shuffle|heap\w+|insort\w*|next)")


class Statement(NamedTuple):
    cell: int
    node: ast.stmt


class _Names(NamedTuple):
    used: set[str]
    bound: set[str]


def needed_for(cell: ast.Module, above: Sequence[str]) -> list[Statement]:
    """In order: each that makes or changes a name which is wanted, by the cell or by one of these.

    Raises the SyntaxError of a cell above, if that seems to be where a name is made.
    """
    statements, broken = _statements(above)
    ours = {name for _, node in statements if _is_from_cribedu(node) for name in _names(node).bound}
    functions = {node.name: node for _, node in statements if isinstance(node, ast.FunctionDef)}
    # A call such as `cb.facts(...)` changes nothing, where `scores.append(...)` does.
    affected = [
        _names(node).bound | (set(_changed(node, functions)) - ours) for _, node in statements
    ]
    wanted, chosen = _wanted_by(cell.body), set[int]()
    while (
        more := {place for place, names in enumerate(affected) if names & {*wanted, "*"}} - chosen
    ):
        chosen |= more
        wanted |= {name for place in more for name in _wanted_by([statements[place].node])}
    for text, error in broken:
        if wanted & set(re.findall(r"(?m)^(?:def |class )?(\w+) *[=(:]", text)):
            raise error
    return [statements[place] for place in sorted(chosen)]


def cell_name(place: int) -> str:
    return f"<code {place}>"


def _statements(cells: Sequence[str]) -> tuple[list[Statement], list[tuple[str, SyntaxError]]]:
    statements, broken = [], []
    for place, text in enumerate(cells):
        try:
            statements += [
                Statement(place, node) for node in ast.parse(text, cell_name(place)).body
            ]
        except SyntaxError as error:
            broken.append((text, error))
    return statements, broken


def _wanted_by(body: Iterable[ast.stmt]) -> set[str]:
    wanted: set[str] = set()
    made: set[str] = set()
    for node in body:
        used, bound = _names(node)
        loops = (each.target for each in ast.walk(node) if isinstance(each, ast.For))
        wanted |= used - made - {name for target in loops for name in _names(target).bound}
        made |= bound
    return wanted


def _names(node: ast.AST) -> _Names:
    """Those that it takes from the top level, and those that it makes there."""
    if isinstance(node, ast.Name):
        return (
            _Names(set(), {node.id})
            if isinstance(node.ctx, ast.Store)
            else _Names({node.id}, set())
        )
    if isinstance(node, ast.alias):
        return _Names(set(), {node.asname or node.name.partition(".")[0]})
    if isinstance(node, ast.arg):
        return _Names(_names(node.annotation).used if node.annotation else set(), {node.arg})
    inside = [_names(child) for child in ast.iter_child_nodes(node)]
    used, bound = (set[str]().union(*(names[n] for names in inside)) for n in (0, 1))
    if isinstance(node, ast.AugAssign):
        return _Names(used | bound, bound)
    if isinstance(node, _SCOPES + _DEFINITIONS):
        made = {node.name} if isinstance(node, _DEFINITIONS) else set()
        return _Names(used - bound | _declared_global(node), made)
    return _Names(used, bound)


def _declared_global(node: ast.AST) -> set[str]:
    return {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}


def _changed(node: ast.AST, functions: Mapping[str, ast.FunctionDef]) -> Iterator[str]:
    """The names whose values it may alter, without making them afresh."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            yield from _names(owner).used
        case ast.Subscript(owner, _, use) | ast.Attribute(owner, _, use) if not isinstance(
            use, ast.Load
        ):
            yield from _names(owner).used
        case ast.Call(ast.Name(name)) if name in functions:
            yield from _changed_by_calling(functions[name], node, functions)
        case ast.Call(called, [first, *_]) if _CHANGES_FIRST.fullmatch(ast.unparse(called)):
            yield from _names(first).used
        case ast.Call(ast.Attribute(owner, method)) if _TAKES.fullmatch(method):
            yield from _names(owner).used
    for child in ast.iter_child_nodes(node):
        yield from _changed(child, functions)


def _changed_by_calling(
    function: ast.FunctionDef, call: ast.Call, functions: Mapping[str, ast.FunctionDef]
) -> set[str]:
    others = {name: each for name, each in functions.items() if each is not function}
    inside = {name for statement in function.body for name in _changed(statement, others)}
    changed = (inside & _names(function).used) | _declared_global(function)
    if inside & _names(function.args).bound:
        changed |= _names(call).used - {function.name}
    return changed


def _is_from_cribedu(node: ast.stmt) -> bool:
    return any(module.partition(".")[0] == "cribedu" for module in _imported(node))


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{each.name}" for each in node.names]
    return [each.name for each in node.names] if isinstance(node, ast.Import) else []


def lacking(source: str, above: Sequence[str]) -> list[str]:
    """What a cell needs that a page has not got."""
    try:
        cell = ast.parse(source)
        statements = [*(node for _, node in needed_for(cell, above)), cell]
    except SyntaxError:  # It ran in a notebook, so this is such as %timeit.
        return ["Jupyter"]
    found = []
    for node in (node for statement in statements for node in ast.walk(statement)):
        for first, *rest in (module.split(".") for module in _imported(node)):
            if first == "cribedu":
                found += [_BEHIND[name] for name in rest[:1] if name in _BEHIND]
            elif first not in sys.stdlib_module_names:
                found.append(first)
        if isinstance(node, ast.Attribute) and node.attr in _BEHIND:
            found.append(_BEHIND[node.attr])
        if isinstance(node, ast.Name) and node.id == "open":
            found.append("files")
    return sorted(set(found))

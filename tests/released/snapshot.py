"""Record a release's names, signatures, flags and lessons, for `test_released.py` to hold.

Run it with that release first on the path: python tests/released/snapshot.py NOTEBOOKS OUT.json
"""

import argparse
import ast
import enum
import importlib
import inspect
import json
import re
import sys
from pathlib import Path

PACKAGES = ["", ".odds", ".game", ".practice", ".classroom", ".plots", ".widgets", ".cli"]
MODULES = [".cards", ".errors", ".notation", ".scoring", ".explanation", ".pegging"]


def parameters(thing):
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(thing).parameters.values()
        if not p.name.startswith("_")
    ]


def describe(thing):
    if isinstance(thing, enum.EnumType):
        return {"values": {member.name: member.value for member in thing}}
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing)} if inspect.isfunction(thing) else {}
    ours = [base for base in thing.__mro__ if base.__module__.startswith("cribedu")]
    declared = (name for base in ours for name in (*vars(base), *inspect.get_annotations(base)))
    members = {name for name in declared if not name.startswith("_")}
    made_by_users = thing.__name__ == "Card" or ".widgets" in thing.__module__
    built = {"parameters": parameters(thing.__init__)} if made_by_users else {}
    return {"members": sorted(members), **built}


def defined_in(module):
    nodes = ast.parse(inspect.getsource(module)).body
    names = [node.name for node in nodes if hasattr(node, "name")]
    for node in nodes:
        for target in getattr(node, "targets", [getattr(node, "target", None)]):
            names += [n.id for n in ast.walk(target) if isinstance(n, ast.Name)] if target else []
    return [name for name in names if not name.startswith("_")]


def names():
    for suffix in PACKAGES + MODULES:
        module = importlib.import_module(f"cribedu{suffix}")
        for name in module.__all__ if suffix in PACKAGES else defined_in(module):
            yield f"cribedu{suffix}:{name}", describe(getattr(module, name))


def flags():
    from cribedu.cli._arguments import _parser

    (commands,) = (a for a in _parser()._actions if isinstance(a, argparse._SubParsersAction))
    return {name: sorted(sub._option_string_actions) for name, sub in commands.choices.items()}


def code_of(path):
    """Each code cell, and each solution as the cell that a learner would make of it."""
    for cell in json.loads(path.read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            yield ["code", source]
        elif "solution" in cell["metadata"].get("tags", ()):
            yield ["solution", re.search("```python\n(.*)```", source, re.DOTALL)[1]]


if __name__ == "__main__":
    lessons = {path.stem: list(code_of(path)) for path in sorted(Path(sys.argv[1]).glob("*.ipynb"))}
    parts = {"names": dict(names()), "flags": flags(), "lessons": lessons}
    # One entry to a line, so that the file can be read and compared.
    sections = (
        f'"{part}": {{\n'
        + ",\n".join(json.dumps({k: v}, ensure_ascii=False)[1:-1] for k, v in entries.items())
        + "\n}"
        for part, entries in parts.items()
    )
    Path(sys.argv[2]).write_text("{" + ",\n".join(sections) + "}\n", encoding="utf-8")

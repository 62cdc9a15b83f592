"""Record the documented names, flags and lessons of a release, for `test_released.py` to hold.

Run it with that release first on the path: python tests/released/snapshot.py CHECKOUT OUT.json
"""

import argparse
import enum
import importlib
import inspect
import json
import re
import sys
from pathlib import Path

DOCUMENTED = ["", ".game", ".plots", ".widgets", ".classroom"]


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


def names():
    for suffix in DOCUMENTED:
        module = importlib.import_module(f"cribedu{suffix}")
        for name in module.__all__:
            yield f"cribedu{suffix}:{name}", describe(getattr(module, name))


def only_documented(described, words):
    """Leave out any name, and any member of a class, that no user doc or lesson shows."""
    for path, about in described:
        if "members" in about:
            about["members"] = [member for member in about["members"] if member in words]
        if path.partition(":")[2] in words:
            yield path, about


def words_in_code(root, lessons):
    docs = [root / "README.md", *(p for p in root.glob("docs/*.md") if p.stem != "contributing")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in docs)
    code = re.findall(r"```.*?```|`[^`\n]+`", text, re.DOTALL)
    code += [source for cells in lessons.values() for _, source in cells]
    return set(re.findall(r"\w+", " ".join(code)))


def flags():
    from cribedu.kit.cli import _parser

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
    root = Path(sys.argv[1])
    lessons = {path.stem: list(code_of(path)) for path in sorted(root.glob("notebooks/*.ipynb"))}
    documented = dict(only_documented(names(), words_in_code(root, lessons)))
    parts = {"names": documented, "flags": flags(), "lessons": lessons}
    # One entry to a line, so that the file can be read and compared.
    sections = (
        f'"{part}": {{\n'
        + ",\n".join(json.dumps({k: v}, ensure_ascii=False)[1:-1] for k, v in entries.items())
        + "\n}"
        for part, entries in parts.items()
    )
    Path(sys.argv[2]).write_text("{" + ",\n".join(sections) + "}\n", encoding="utf-8")

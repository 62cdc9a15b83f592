"""What was released keeps working: its documented names and flags, and its saved lessons."""

import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
import snapshot

import cribedu as cb

RELEASES = {
    file.stem: json.loads(file.read_bytes()) for file in Path(__file__).parent.glob("*.json")
}


def every(part):
    return [
        (release, key) for release in sorted(RELEASES) for key in RELEASES[release].get(part, ())
    ]


@pytest.mark.parametrize(("release", "path"), every("names"))
def test_a_released_name_is_as_it_was(release, path):
    module, name = path.split(":")
    then = RELEASES[release]["names"][path]
    now = snapshot.describe(getattr(importlib.import_module(module), name))
    assert then.keys() <= now.keys()
    assert set(then.get("members", ())) <= set(now.get("members", ()))
    assert then.get("values", {}).items() <= now.get("values", {}).items()
    old, new = then.get("parameters", []), now.get("parameters", [])
    if old and old[-1][1] == "VAR_KEYWORD":  # A new option may come before the **options.
        assert old[-1] == new[-1]
        old = old[:-1]
    assert new[: len(old)] == old
    assert all(default is not None or kind == "VAR_KEYWORD" for _, kind, default in new[len(old) :])


@pytest.mark.parametrize(("release", "command"), every("flags"))
def test_released_flags_remain(release, command):
    assert set(RELEASES[release]["flags"][command]) <= set(snapshot.flags()[command])


@pytest.mark.parametrize(("release", "lesson"), every("lessons"))
def test_a_released_lesson_runs_and_its_solutions_pass(release, lesson, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # One of Explore's recipes saves a figure.
    monkeypatch.setattr(plt, "show", plt.close)
    namespace, exercise = {}, None
    for kind, source in RELEASES[release]["lessons"][lesson]:
        # These checks take seconds each, and nothing later depends on them.
        exec(re.sub(r"(?m)^cb\.check_scorer\(.*", "", source), namespace)
        if ours := re.search(r"def our_(\w+)", source):  # As if the learner had filled in the stub.
            namespace[ours[1]] = namespace[f"our_{ours[1]}"]
        if kind == "solution":
            assert cb.check(exercise, namespace["answer"]).correct
        elif found := re.search(r'cb\.check\("(.*)", answer\)', source):
            exercise = found[1]
    plt.close("all")


def test_the_kit_loads_on_use_and_is_listed_before_then():
    code = """
import sys, cribedu as cb
cb.score("5C 5D 5H JS | 5S"), cb.explain("5C 5D 5H JS | 5S").spoken
assert {*cb.__all__, "game", "classroom", "plots", "widgets"} <= set(dir(cb))
print(*{name.partition(".")[2] for name in sys.modules if name.startswith("cribedu.")})
assert all(getattr(cb, name) for name in cb.__all__)
assert not hasattr(cb, "scroe")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True)
    assert set(done.stdout.split()) == {
        *("cards", "notation", "scoring", "explanation"),
        *("odds", "odds.quick_score", "display", "display.words"),
    }

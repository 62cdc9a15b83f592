"""What a Run button does, tried in this Python."""

import json
import re

import pytest

from cribedu import lessons
from cribedu.site._needs import lacking
from cribedu.site.running import run


def shown(*cells):
    """The text of what the last cell shows."""
    outputs = []
    request = {"cells": [[f"Code {n}", source] for n, source in enumerate(cells, 1)]}
    run(json.dumps(request), lambda output: outputs.append(json.loads(output)))
    parts = (each.get("text") or each.get("file") or each["html"] for each in outputs)
    return re.sub(r"(?s)<style.*?</style>|</?(div|pre|span|b)\b.*?>", "", "".join(parts)).strip()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["a = 1\nprint('above')", "b = a + 1", "b"], "2"),
        (["a = 1", "1 / 0", "while True: pass", "a"], "1"),
        (["a = 1", "a += 2", "a"], "3"),
        (["a = []", "for n in (1, 2):\n    a.append(n)", "a"], "[1, 2]"),
        (["a = {}", "a['k'] = 5", "a"], "{'k': 5}"),
        (["def f():\n    return g()", "def g():\n    return 7", "f()"], "7"),
        (["class A:\n    n = 4", "class B(A):\n    pass", "B().n"], "4"),
        (["from math import *", "comb(5, 2)"], "10"),
        (["a = 1", "def broken(:", "a"], "1"),
        (["a = []", "def add(to):\n    to.append(1)", "add(a)", "a"], "[1]"),
        (["a = []", "def add():\n    a.append(1)", "add()", "a"], "[1]"),
        (["n = 0", "def up():\n    global n\n    n += 1", "up()", "n"], "1"),
        (["from heapq import heappush\na = []", "heappush(a, 3)", "a"], "[3]"),
        (["a = [1, 2]", "last = a.pop()", "a"], "[1]"),
        (["import random", "random.seed(1)", "random.random()"], "0.13436424411240122"),
        (["from random import Random\nr = Random(1)", "a = r.random()", "r.randint(1, 9)"], "2"),
        (["a = 1", "def f(n):\n    return f(n)", "f(a)", "a"], "1"),
        (["1 + 1;"], ""),
        (["print(1)\ndisplay('two')\n3"], "1\n'two'\n3"),
    ],
)
def test_a_cell_gives_what_it_would_in_a_notebook_and_runs_only_what_it_needs(cells, expected):
    assert shown(*cells) == expected


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["a = 1\nb = a / 0"], "ZeroDivisionError.*At line 2:b = a / 0"),
        (["def f():\n    return oops", "f()"], "NameError.*line 2 of Code 1, further up:return oo"),
        (["def f(:\n    pass", "f()"], "SyntaxError.*line 1 of Code 1"),
        (["\ncb.score('5H')"], "At line 2:cb.score"),
        (["input('Name?')"], "cannot stop to ask"),
        (["import not_in_a_page"], "only Python.* and so no not_in_a_page"),
        (
            ["while True:\n    try:\n        print()\n    except Exception:\n        pass"],
            "too much",
        ),
        (["while True:\n    display(cb.facts({'a': 1}))"], "too much"),
        (["raise ValueError('<i>')"], "&lt;i&gt;"),
    ],
)
def test_an_error_shows_the_learners_own_line(cells, words):
    assert re.search(words, shown(*cells), re.DOTALL)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["import pandas as pd\nimport math", "math.pi"], []),
        (["import pandas as pd", "t = pd.DataFrame()", "t.mean()"], ["pandas"]),
        (["from cribedu import plots", "plots.distribution(d)"], ["matplotlib"]),
        (["cb.distribution().to_pandas()"], ["pandas"]),
        (["%timeit 1"], ["Jupyter"]),
    ],
)
def test_what_a_page_cannot_run(cells, expected):
    assert lacking(cells[-1], cells[:-1]) == expected


def scorer_lesson(solutions):
    (path,) = (path for path in lessons.lesson_files() if path.name.startswith("08"))
    cells = lessons.read(path, site=True, solutions=solutions)["cells"]
    return [lessons.source(cell) for cell in cells if cell["cell_type"] == "code"]


def test_the_scorer_lesson_can_be_finished_with_none_of_our_functions():
    cells = scorer_lesson(solutions=False)
    cells = cells[: cells.index("cb.check_scorer(fast_score)") + 1]
    assert "Wrong on" in shown(*cells)
    for ours in (cell for cell in scorer_lesson(solutions=True) if "def our_" in cell):
        start = re.search(r"def \w+\(", written := ours.replace("def our_", "def "))[0]
        cells = [written if start in cell else cell for cell in cells]
    assert "right on all 35,860" in shown(*cells)

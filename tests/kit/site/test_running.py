"""What a Run button does, tried in this Python."""

import ast
import json
import re
from random import Random
from types import ModuleType

import pytest

from cribedu import game
from cribedu.kit import lessons
from cribedu.kit.panels import Event
from cribedu.kit.panels.code import CodePanel
from cribedu.kit.site.needs import Piece, lacking, plan
from cribedu.kit.site.running import run

CB = "import cribedu as cb"
PYPLOT = "import matplotlib.pyplot as plt"


def pieces(cells):
    return [
        Piece(f"Code {n}", cell) if isinstance(cell, str) else cell
        for n, cell in enumerate(cells, 1)
    ]


def slow(source, edited=None):
    return Piece("Slow", edited or source, source, ["slow"])


def shown(*cells, modules=None):
    """The text of what the last cell shows."""
    outputs = []
    run(
        json.dumps({"cells": pieces(cells), "modules": modules or {}}),
        lambda output: outputs.append(json.loads(output)),
    )
    parts = (each.get("text") or each.get("file") or each.get("html", "") for each in outputs)
    return re.sub(r"(?s)<style.*?</style>|</?(div|pre|span|b)\b.*?>", "", "".join(parts)).strip()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["a = 1\nprint('above')", "b = a + 1", "b"], "2"),
        ([r"print('\x1b[1;31mred\x1b[0m')"], "red"),
        (["scores = []\nmine = scores\nmine.append(12)", "len(scores)"], "1"),
        (["a = [1]\nboth = {'a': a}", "both['a'] += [2]", "a"], "[1, 2]"),
        (["a = iter([1, 2, 3])", "b = list(a)", "list(a)"], "[]"),
        (["globals()['a'] = 3", "a"], "3"),
        (["open('n', 'w').write('7')", "open('n').read()"], "'7'"),
        (["%matplotlib inline\nfrom fractions import Fraction", "print(Fraction(1, 2))"], "1/2"),
        (["%config InlineBackend.figure_format = 'svg'\na = (7\n% 4)\na"], "3"),
        (["a = 1", "%timeit sum(range(9))", "!ls", "a"], "1"),
        (["a = 1", "rows = open('not published.csv').read()", "len(rows)", "a"], "1"),
        (["from cribedu.widgets import HandCounter\na = 1\nHandCounter(crib=a)", "a"], "1"),
        ([Piece("", "a = 1\n1 / 0\na = 2", "", ["raises-exception"]), "a"], "1"),
        ([slow("a = 1\nwhile a: pass"), "a + 1"], "2"),
        ([slow("a = 1\nb = 1 / 0"), "c = b", "a"], "1"),
        ([slow("a = [5]\nlen(a)", edited="a = [5]\na.pop()"), "a"], "[]"),
        (["a = 1", "a += 2", "a"], "3"),
        (["a = []", "for n in (1, 2):\n    a.append(n)", "a"], "[1, 2]"),
        (["a = {}", "a['k'] = 5", "a"], "{'k': 5}"),
        (["def f():\n    return g()", "def g():\n    return 7", "f()"], "7"),
        (["class A:\n    n = 4", "class B(A):\n    pass", "B().n"], "4"),
        (["from math import *", "comb(5, 2)"], "10"),
        (["a = []", "def add(to):\n    to.append(1)", "add(a)", "a"], "[1]"),
        (["a = []", "def add():\n    a.append(1)", "add()", "a"], "[1]"),
        (["n = 0", "def up():\n    global n\n    n += 1", "up()", "n"], "1"),
        (["from heapq import heappush\na = []", "heappush(a, 3)", "a"], "[3]"),
        (["a = [1, 2]", "last = a.pop()", "a"], "[1]"),
        (["import random", "random.seed(1)", "random.random()"], "0.13436424411240122"),
        (["from random import Random\nr = Random(1)", "a = r.random()", "r.randint(1, 9)"], "2"),
        (["1 + 1;"], ""),
        (["'♥' + '♠';  # Not shown."], ""),
        (["print(1)\ndisplay('two')\n3"], "1\n'two'\n3"),
    ],
)
def test_a_cell_gives_what_it_would_in_a_notebook(cells, expected):
    assert shown(*cells) == expected


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["a = 1\nb = a / 0"], "ZeroDivisionError.*At line 2:b = a / 0"),
        (["def f():\n    return oops", "f()"], "NameError.*line 2 of Code 1, further up:return oo"),
        (["def f(:\n    pass", "f()"], "SyntaxError.*line 1 of Code 1"),
        (["a = 1", "1 / 0", "a"], "ZeroDivisionError.*line 1 of Code 2, further up"),
        (["a = []", "%time a.append(1)", "a"], "needs Jupyter.*line 1 of Code 2"),
        (["%run mine.py", "1"], "needs Jupyter.*line 1 of Code 1"),
        (["import absent\na = []", "b = a\nabsent.fill(b)", "a"], "no absent.*Code 1"),
        ([f"{CB}\ncb.score('5H')"], "At line 2:cb.score"),
        (["cb.DECK"], "Put this line above it: import cribedu as cb"),
        (["input('Name?')"], "cannot stop to ask"),
        (["import not_in_a_page"], "only Python.* and so no not_in_a_page"),
        (
            ["while True:\n    try:\n        print()\n    except Exception:\n        pass"],
            "too much",
        ),
        ([CB, "while True:\n    display(cb.facts({'a': 1}))"], "too much"),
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
        (["%matplotlib inline\nfrom math import pi", "pi"], []),
        (["from cribedu import game, plots", "game.win_chance(0, 0)"], []),
        ([PYPLOT, "a = {}\nfig, ax = plt.subplots()\nax.bar(a.keys(), a.values())", "a"], []),
        ([PYPLOT, "a = [1]\nplt.plot(a.pop())", "a"], ["matplotlib"]),
        ([PYPLOT, "from random import *", "plt.plot(random())", "random()"], ["matplotlib"]),
        (["import numpy as np", "a = b = []", "np.random.shuffle(b)", "a"], ["numpy"]),
    ],
)
def test_what_a_page_cannot_run(cells, expected):
    assert lacking(pieces(cells), {}) == expected


STATEMENTS = [
    *("{0} = []", "{0} = {1}", "{0} = [{1}]", "{0} = list({1})", "{0} += [1]", "{0}.append(2)"),
    *("{0}[:] = [*{1}, 3]", "add({0})", "add = {0}.append", "{0}.append(rng.random())"),
    *("for each in [{0}, {1}]:\n    each.append(4)", "def add(_):\n    {0}.append(5)"),
    *("plt.plot({0})", "plt.plot(add({0}))", "absent.fill({0})", "{0} = absent.make()"),
]
START = "from random import Random\nrng = Random(1)\nadd = repr\na = []\nb = []\nc = []\nd = []"


def run_all(cells):
    """What the last cell shows in a notebook, which has the libraries that a page lacks."""

    class Library:
        plot = staticmethod(lambda data: None)
        fill = staticmethod(lambda items: items.append(6))
        make = staticmethod(lambda: [7])

    names = {"absent": Library, "plt": Library}
    for cell in cells[1:-1]:
        exec(cell, names)
    return repr(eval(cells[-1], names))


def test_run_gives_what_run_all_gives_or_says_that_it_cannot():
    rng, answered = Random(1), 0
    for _ in range(300):
        middle = [rng.choice(STATEMENTS).format(*rng.sample("abcd", 2)) for _ in range(6)]
        cells = [f"import absent\n{PYPLOT}", START, *middle, rng.choice("abcd")]
        if "absent" in lacking(pieces(cells), {}):
            assert "and so no absent" in shown(*cells), cells
        elif not lacking(pieces(cells), {}):
            assert shown(*cells) == run_all(cells), cells
            answered += 1
    assert answered > 150


def test_only_the_piece_that_is_run_offers_its_files_and_has_its_tries_counted():
    names = ("games-to-show", "pairs")
    cells = [f"open('{name}.txt', 'w').close()\ncb.check('{name}', 1);" for name in names]
    assert shown(CB, *cells) == "pairs.txt"
    result = json.loads(run(json.dumps({"cells": pieces([CB, *cells]), "modules": {}}), len))
    assert [name for name, *_ in result["tries"]] == ["pairs"]


def test_a_run_does_not_go_on_from_the_seed_of_an_earlier_run():
    shown("import random\nrandom.seed(1)")
    assert shown("import random\nrandom.random()") != repr(Random(1).random())


def lesson(start, solutions=True):
    (path,) = (path for path in lessons.lesson_files() if path.name.startswith(start))
    cells = lessons.read_notebook(path, site=True, solutions=solutions)["cells"]
    return [
        Piece("Code", lessons.source(cell), lessons.source(cell), sorted(lessons.tags(cell)))
        for cell in cells
        if cell["cell_type"] == "code"
    ]


def edited(cells, sign, source):
    """The cells down to the one that has the sign in it, which gets the new source."""
    place = next(n for n, cell in enumerate(cells) if sign in cell.source)
    return [*cells[:place], cells[place]._replace(source=source)]


@pytest.mark.parametrize("name", [each.name for each in lessons.outline()])
def test_a_page_imports_cb_before_it_uses_it(name):
    steps, _ = plan([*lesson(name), Piece("", "")], {})
    mentions = [s.statement for s in steps if "cb" in s.statement.reads | s.statement.binds]
    assert all("cb" in first.binds for first in mentions[:1])


def test_the_scorer_lesson_can_be_finished_with_none_of_our_functions():
    cells = edited(
        lesson("08", False), "cb.check_scorer(fast_score)", "cb.check_scorer(fast_score)"
    )
    assert "Wrong on" in shown(*cells)
    for ours in (cell.source for cell in lesson("08") if "def our_" in cell.source):
        start = re.search(r"def \w+\(", written := ours.replace("def our_", "def "))[0]
        cells = [cell._replace(source=written) if start in cell.source else cell for cell in cells]
    assert "right on all 35,860" in shown(*cells)


def test_the_cache_in_the_scorer_lesson_is_as_the_check_above_left_it():
    cells = edited(lesson("08"), "usage = ", "rank_points.cache_info().currsize")
    assert shown(*cells) == "6175"  # The ways to choose five ranks, less the five of a kinds.


def test_a_learners_player_does_not_wait_for_the_lessons_matches(monkeypatch):
    for name in ("match", "play"):
        monkeypatch.setattr(game, name, lambda *_, **__: pytest.fail("A game was played."))
    mine = "class MyPlayer(Pegger):\n    pass\nlen([MyPlayer(), casual])"
    assert shown(*edited(lesson("10"), "class MyPlayer", mine)) == "2"


@pytest.mark.parametrize("name", ["08", "10", "explore"])
def test_a_slow_cell_of_ours_changes_no_value_as_its_tag_promises(name, monkeypatch):
    """Matches are cut short, since a player that keeps no state in two games keeps none in 400."""
    match = game.match
    monkeypatch.setattr(game, "match", lambda a, b, games, seed: match(a, b, games=2, seed=seed))
    cells = lesson(name)
    last_slow = max(n for n, cell in enumerate(cells) if "slow" in cell.tags)
    names = {}
    for step in plan(cells[: last_slow + 2], {})[0]:
        values = [names[each] for each in step.statement.reads if each in names]
        before = list(map(state_of, values))
        exec(ast.unparse(step.statement.node).replace("range(400)", "range(2)"), names)
        assert (
            "slow" not in cells[step.statement.place].tags or list(map(state_of, values)) == before
        )


def state_of(value):
    attributes = {} if isinstance(value, ModuleType) else getattr(value, "__dict__", {})
    return repr([value, attributes, getattr(value, "cache_info", str)()])


def test_a_downloaded_notebook_has_no_output_that_an_edit_could_have_changed():
    cells = [{"id": name, "source": ["1"], "outputs": ["saved"]} for name in "abc"]
    event = Event("notebook", "", {"notebook": json.dumps({"cells": cells})})
    (file,) = CodePanel("lesson", {"b": "Code 2"}, {"b": "2"}).downloads(event)
    assert [cell["outputs"] for cell in json.loads(file.data)["cells"]] == [["saved"], [], []]


def test_a_plot_is_drawn_as_the_pages_own_chart():
    dice = "dice = cb.SampleSpace.of([(a, b) for a in range(1, 7) for b in range(1, 7)])"
    assert "Two dice" in shown(CB, dice, "dice.distribution(sum).plot(title='Two dice')")
    assert "Highest and lowest" in shown(
        CB, dice, "dice.joint(max, min).plot(title='Highest and lowest')"
    )


def test_a_teachers_modules_are_imported_afresh_for_each_run():
    modules = {"helper.py": "from kit.more import seen", "kit/__init__.py": ""}
    modules |= {"kit/more.py": "seen = []", "tables.py": "import helper, pandas"}
    for _ in range(2):
        assert (
            shown("import helper\nhelper.seen.append(1)", "helper.seen", modules=modules) == "[1]"
        )
    assert lacking(pieces(["import helper", "helper.seen"]), modules) == []
    assert lacking(pieces(["import tables", "tables.x"]), modules) == ["pandas"]

"""Answers as a beginner types them in a cell, run by the kernel of `cribedu lab`."""

import pytest
from IPython.core.interactiveshell import InteractiveShell

from cribedu.kit.lab import kernel
from cribedu.kit.progress.entries import LogEntry


@pytest.fixture
def run_cell(capsys):
    kernel.load_ipython_extension(shell := InteractiveShell.instance())

    def run(cell):
        shell.run_cell(cell, True)
        return capsys.readouterr().out

    yield run
    InteractiveShell.clear_instance()


@pytest.fixture
def answer(run_cell):
    run_cell("import cribedu as cb")
    return lambda typed: run_cell(f'answer = {typed}\nprint(cb.check("games-to-show", answer))')


@pytest.mark.parametrize(
    ("cell", "missing_line"),
    [
        ('cb.score("5C 5D 5H JS | 5S")', "import cribedu as cb"),
        ("HandCounter()", "from cribedu.widgets import HandCounter"),
    ],
)
def test_a_missing_import_is_spelled_out(run_cell, cell, missing_line):
    assert f"first put this line above it: {missing_line}" in run_cell(cell)
    assert "Error" not in run_cell(f"{missing_line}\n{cell}")


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("1/(0.52-0.5)**2", "Right."),
        ('"50^2"', "Right."),
        ("50^2", "Write ** in its place"),
        ("1 / 0.02^2", "Write ** in its place"),
        ("50  # or 50^2?", "The edge must be squared"),
        ("C(48, 5)", "written comb(n, k)"),
        ("comb(48, 5)", "from math import comb"),
        ("KS", 'in quotation marks, like "KS"'),
        *((typed, "Put your calculation in quot") for typed in ("4!", "50²", "2(3+1)", "20C4")),
    ],
)
def test_what_is_said(answer, typed, said):
    assert said in answer(typed)


def test_a_caret_gets_no_hint_on_the_method_and_is_not_a_try(answer, file_log):
    assert "edge" not in answer("50^2")
    assert file_log.entries(LogEntry) == []

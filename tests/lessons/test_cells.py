"""Answers as a beginner types them in a cell, run by the kernel of `cribedu lab`."""

import pytest
from IPython.core.interactiveshell import InteractiveShell

from cribedu.kit.lab import kernel
from cribedu.kit.progress.entries import LogEntry


@pytest.fixture
def answer(capsys, monkeypatch):
    monkeypatch.delenv("CRIBEDU_PROGRESS", raising=False)
    kernel.load_ipython_extension(shell := InteractiveShell.instance())

    def run(typed):
        shell.run_cell(f'answer = {typed}\nprint(cb.check("games-to-show", answer))', True)
        return capsys.readouterr().out

    yield run
    InteractiveShell.clear_instance()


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

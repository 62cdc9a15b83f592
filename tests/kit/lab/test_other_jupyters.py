"""A stock kernel, as a JupyterHub, Notebook or VS Code starts it, with none of our launcher."""

import os
from contextlib import contextmanager

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from cribedu.kit.cli import main
from cribedu.kit.lab import lab_environment
from cribedu.kit.lessons import WIDGET_VIEW

ANSWER = "import cribedu as cb\ncb.check('pairs', 8)"
PROGRESS = "from cribedu.widgets import MyProgress\nprint(MyProgress()._markup)"


@contextmanager
def notebook_in(folder):
    """Give a function that runs a cell as a person does, and returns its outputs' contents."""
    manager, client = start_new_kernel(kernel_name="python3", cwd=str(folder))

    def run(cell):
        messages = []
        reply = client.execute_interactive(cell, allow_stdin=True, output_hook=messages.append)
        assert reply["content"]["status"] == "ok", reply["content"]
        outputs = ("stream", "display_data", "execute_result")
        return [message["content"] for message in messages if message["msg_type"] in outputs]

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def course(tmp_path):
    main(["lessons", str(tmp_path / "course")])
    return tmp_path / "course"


def test_an_answer_in_a_folder_of_lessons_outlives_its_kernel(course):
    (course / "mine").mkdir()
    with notebook_in(course / "mine") as run:
        run(ANSWER)
    with notebook_in(course) as run:
        assert "1 of 5" in str(run(PROGRESS))
    assert '"name":"pairs"' in (course / "my-progress.jsonl").read_text()


def test_anywhere_else_nothing_is_written_and_the_panel_says_so(tmp_path):
    with notebook_in(tmp_path) as run:
        run(ANSWER)
        assert "not being kept" in str(run(PROGRESS))
        (live,) = run("from cribedu import widgets\nwidgets.HandCounter()")
        (still,) = run("widgets.show_pictures()\nwidgets.HandCounter()")
    assert os.listdir(tmp_path) == []
    assert {WIDGET_VIEW, "text/html"} <= live["data"].keys()
    assert WIDGET_VIEW not in still["data"]
    assert "only a picture" in still["data"]["text/html"]


@pytest.mark.parametrize("in_a_terminal_of_our_lab", [False, True])
def test_a_program_that_runs_a_notebook_logs_nothing(course, monkeypatch, in_a_terminal_of_our_lab):
    if in_a_terminal_of_our_lab:
        monkeypatch.setenv("JUPYTER_PATH", lab_environment()["JUPYTER_PATH"])
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ANSWER)])
    NotebookClient(notebook, kernel_name="python3").execute(cwd=str(course))
    assert "Right" in str(notebook.cells[0].outputs)
    assert not (course / "my-progress.jsonl").exists()

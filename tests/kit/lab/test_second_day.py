"""A learner comes back to a saved lesson, on a computer that is not tidy."""

import json
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

from cribedu.kit import lab as course
from tests.support.jupyterlab_driver import CURRENT, Lab, button, open_fold, press, server

LESSON = "01_counting_a_hand"
IMPORTS = "import cribedu as cb\nfrom cribedu.widgets import HandCounter"
VIEW = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def home(tmp_path):
    """With the learner's own random.py, and Jupyter set up for some other work."""
    for folder in ("config", "other-work", "data/kernels/python3", "lessons"):
        (tmp_path / folder).mkdir(parents=True)
    for folder in (tmp_path, tmp_path / "lessons"):
        (folder / "random.py").write_text("raise SystemExit('not the real random')")
    other = str(tmp_path / "other-work")
    config = {
        "ServerApp": {"preferred_dir": other, "notebook_dir": other},
        "FileContentsManager": {"preferred_dir": other, "root_dir": other},
    }
    (tmp_path / "config/jupyter_server_config.json").write_text(json.dumps(config))
    stale = {"argv": ["/gone/python"], "display_name": "Old", "language": "python"}
    (tmp_path / "data/kernels/python3/kernel.json").write_text(json.dumps(stale))
    return tmp_path


def save_as_the_release_did(path):
    """Its imports are in the first cell alone, and its widget points to a kernel that is gone."""
    sources = [
        f"{IMPORTS}\nmine = 8",
        'HandCounter("6C 9D 9H KS", "2C")',
        'answer = 8\ncb.check("pairs", answer)',
        "print(mine)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, store_widget_state=False).execute()
    assert VIEW in notebook.cells[1].outputs[0].data
    nbformat.write(notebook, path)
    NotebookNotary(data_dir=str(path.parent.parent / "data")).sign(notebook)


def read(home):
    return nbformat.read(home / "lessons" / f"{LESSON}.ipynb", as_version=4)


def first_day(lab, home):
    expect(lab.page.get_by_text("official Jupyter news")).to_have_count(0)
    lab.open(LESSON)
    lab.wait_for_kernel()
    prompts = lab.notebook.locator(".jp-CodeCell .jp-InputPrompt").all_inner_texts()
    assert set(prompts) - {""} == {"[ ]:"}  # A collapsed cell has no prompt.

    (source,) = (c.source for c in read(home).cells if 'check("pairs"' in c.source)
    exercise = lab.run_cell('check("pairs"', source.replace("...", "8"))
    expect(exercise).to_contain_text("Right")
    typo = lab.run_cell("cb.DECK", 'cb.explain("5H 6X 7C 8C | 9C")').locator(".jp-OutputArea")
    expect(typo).to_contain_text("CribbageError: '6X' is not a card")
    assert len(typo.inner_text().strip().splitlines()) == 1

    cell = lab.run_cell("HandCounter(")
    counter = cell.locator(".cribedu")
    open_fold(counter, "More hands")
    press(counter, "The perfect hand")
    expect(counter).to_contain_text("Total 29")
    button(counter, "Put back the five of clubs").focus()
    assert lab.page.evaluate(f"{CURRENT}.context.model.dirty")
    lab.page.keyboard.press("Control+s")
    lab.page.wait_for_function(f"!{CURRENT}.context.model.dirty")
    saved = json.dumps(read(home))
    assert "answer = 8" in saved
    assert VIEW not in saved
    press(counter, "Four hearts")
    expect(counter).to_contain_text("Total 6")  # Saving left it alive.
    lab.page.keyboard.press("Escape")
    expect(cell).to_be_focused()

    lab.page.evaluate(f"{CURRENT}.sessionContext.restartKernel()")
    press(counter, "Clear")
    expect(cell.get_by_text("Run this widget's cell again")).to_be_in_viewport()


def second_day(lab, home):
    for name in (LESSON, "released"):
        lab.open(name)
        lab.wait_for_kernel()
        expect(lab.cell("HandCounter(")).to_contain_text("only a picture. Run the cell above")
        expect(lab.notebook).not_to_contain_text("model not found")
        expect(lab.cell('check("pairs"')).to_contain_text("answer = 8")
        if name == "released":
            expect(lab.run_cell("HandCounter(")).to_contain_text("first put this line above it")
            lab.run_cell("HandCounter(", f"{IMPORTS}\nHandCounter()")
        counter = lab.run_cell("HandCounter(").locator(".cribedu")
        open_fold(counter, "More hands")
        press(counter, "The perfect hand")
        expect(counter).to_contain_text("Total 29")
    exercise = lab.run_cell('check("pairs"')
    expect(exercise.locator(".jp-InputPrompt")).to_have_text("[4]:")
    expect(exercise).to_contain_text("Right")
    expect(lab.run_cell("print(mine)")).to_contain_text("Run All Above Selected Cell")

    lab.open("00_start_here")
    lab.wait_for_kernel()
    progress = lab.run_cell("MyProgress()").locator(".cribedu")
    expect(progress).to_contain_text("1 of 5 exercises")
    progress.get_by_label("Your name").fill("Student 1")
    with lab.page.expect_download() as download:
        press(progress, "Hand in")
    assert '"name":"pairs","answer":"8"' in download.value.path().read_text()


@pytest.mark.exhaustive
def test_the_second_day(browser, home):
    released = home / "lessons" / "released.ipynb"
    save_as_the_release_did(released)
    before = released.read_bytes()
    for day in (first_day, second_day):
        with server(home, JUPYTER_PREFER_ENV_PATH="0") as address:
            lab = Lab(browser, address)
            day(lab, home)
            lab.page.close()
    assert released.read_bytes() == before
    assert not list(home.glob("settings/**/notification*"))


@pytest.mark.exhaustive
def test_a_cell_that_is_run_too_soon_runs_or_says_to_wait(browser, tmp_path):
    with server(tmp_path) as address:
        page = browser.new_page()
        held = []
        page.route("**/api/sessions?*", lambda route: hold_back_the_kernel(route, held))
        page.goto(address)
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("Shift+Enter")
        expect(page.get_by_text("still initializing")).to_be_visible()
        page.unroute_all(behavior="ignoreErrors")
        page.close()


def hold_back_the_kernel(route, held):
    held.append(route) if route.request.method == "POST" else route.continue_()


@pytest.mark.exhaustive
def test_an_export_keeps_the_pictures(tmp_path):
    course.copy_lessons(tmp_path, solutions=True)
    flags = ["--execute", "--to", "html", "--ExecutePreprocessor.store_widget_state=False"]
    command = [sys.executable, "-m", "nbconvert", *flags, "practice.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    page = (tmp_path / "practice.html").read_text(encoding="utf-8")
    assert "What does this hand score?" in page
    assert f'type="{VIEW}"' not in page

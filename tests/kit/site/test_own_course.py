"""A site built from a teacher's folder."""

import json
import re
import shutil
from base64 import b64encode
from html import unescape
from io import BytesIO

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

import cribedu as cb
from cribedu import classroom
from cribedu.kit import lessons
from cribedu.kit.cli import main
from cribedu.kit.site import own_course
from cribedu.kit.site.cells import Body
from cribedu.kit.site.in_page import start_panel
from cribedu.kit.site.own_course import prepare
from tests.support import site_driver as site
from tests.support.jupyterlab_driver import download
from tests.support.site_driver import Code, answer, live, serving

QUESTION = "What is the chance of a <red> five?"
EXERCISE = f"""from cribedu.widgets import Exercise
Exercise({QUESTION!r}, "1/26", hint="Count them.", slips={{"1/13": "Only two are red."}})"""
PLOT = "import matplotlib.pyplot as plt\nplt.bar([1], [2])\nplt.savefig('made.png')\nplt.show()"


def write_notebook(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def last_site(built, tmp_path):
    """Pyodide and the editor are taken from it."""
    return shutil.copytree(built, tmp_path / "site")


@pytest.fixture
def folder(tmp_path):
    """Two of our lessons, one of them edited, and one new notebook that has never been run."""
    main(["lessons", str(folder := tmp_path / "my lessons")])
    for path in folder.glob("*.ipynb"):
        if not path.name.startswith(("00", "01")):
            path.unlink()
    first = folder / "01_counting_a_hand.ipynb"
    text = first.read_text(encoding="utf-8").replace("# Counting a hand", "# Year 9 counts")
    first.write_text(text, encoding="utf-8")
    write_notebook(
        folder / "Red fives (week 2).ipynb",
        new_markdown_cell("# Red fives\nSee [my notes](notes.txt)."),
        *map(new_code_cell, (EXERCISE, "from counts import fives", "fives / 52", PLOT)),
    )
    (folder / "counts.py").write_text("fives = 2")
    for name in ("my-progress.jsonl", "notes.txt", "unused.py"):
        (folder / name).write_text("Not for the class")
    return folder


def test_three_lessons_are_built_answered_and_marked(
    folder, last_site, visit, axe, tmp_path, capsys
):
    before = contents(folder)
    assert main(["site", str(last_site), "--lessons", str(folder)]) == 0
    said = capsys.readouterr()
    assert "Running the notebooks" in said.out
    assert said.err.count("no alt text") == said.err.count("notes.txt is now plain text") == 1
    assert contents(folder) == before
    for data in contents(last_site).values():
        assert b"Not for the class" not in data
        assert str(tmp_path).encode() not in data
    assert not list(last_site.rglob("made.png")) + list(last_site.rglob("02_*"))

    with serving(last_site) as address:
        visitor = visit(address, **site.PHONE)
        page = visitor.open("01_counting_a_hand")
        expect(page.get_by_role("heading", name="Year 9 counts")).to_be_visible()
        expect(page.get_by_text("Flushes, nobs and the crib")).to_be_visible()
        expect(page.locator("a[href^='02_']")).to_have_count(0)
        expect(live(page, "HandCounter").first).to_contain_text("Total")

        box = live(visitor.open("Red_fives_week_2"), "Exercise")
        expect(box).to_contain_text(QUESTION)
        for given, words in (("1/13", "Only two"), ("1/2", "Count them"), ("3.85%", "✓ Right")):
            answer(box, given)
            expect(box).to_contain_text(words)
        expect(Code(page, "fives / 52").run("fives * 13")).to_have_text("26")
        site.is_sound(page, axe)

        progress = live(visitor.open("index"), "MyProgress")
        expect(progress.get_by_role("listitem").filter(has_text="Red fives")).to_contain_text(
            "✓ Done"
        )
        progress.get_by_label("Your name").fill("Student 1")
        file = download(progress, "Hand in", tmp_path)
    (student,) = classroom.mark(file).to_dict()["students"]
    assert [(a["question"], a["outcome"]) for a in student["answers"]] == [(QUESTION, "right")]


def page_of(tmp_path, *cells, beside=None):
    """Run a notebook as the build does. Give its lesson, its page's body and all that was said."""
    (folder := tmp_path / "lessons").mkdir(exist_ok=True)
    for name, data in (beside or {}).items():
        (folder / name).write_bytes(data)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    write_notebook(folder / "0 week.ipynb", *cells)
    said = []
    ready = prepare(folder, tmp_path, said.append, said.append)
    lesson, *others = lessons.outline(ready)
    notebook = json.loads((ready / "0_week.ipynb").read_bytes())
    body = Body(lesson, notebook, published={f"{other.name}.html" for other in others})
    return lesson, body, "\n".join(said + body.warnings)


def test_widgets_reach_the_page_as_the_notebook_shows_them_or_the_build_says_why_not(tmp_path):
    lesson, body, said = page_of(
        tmp_path,
        "from cribedu.widgets import Exercise, HandCounter, HandStepper, MyProgress",
        "from ipywidgets import IntSlider, Label, Output, VBox",
        "box = VBox([Label('Try these'), Exercise('One?', 1)])\nbox",
        "box.children += (Exercise('Two?', 2), IntSlider())",
        "for n in (3, 4):\n    Exercise(f'Number {n}?', n)",
        "with (out := Output()):\n    display(Exercise('Five?', 5))\nout",
        "counter = HandCounter(crib=True)\ncounter",
        "counter.hand = '5C 5D 5H JS'",
        "stepper = HandStepper('5C 5D 5H JS | 5S')\nstepper.step = 2\nstepper",
        "MyProgress()",
    )
    starts = [json.loads(unescape(each)) for each in re.findall('data-start="(.*?)"', body.html)]
    assert [arguments[0] for _, arguments, _ in starts[:3]] == ["One?", "Two?", "Five?"]
    assert len(lesson.exercises) == 3
    counter = start_panel(*starts[3])
    assert (counter.hand, counter.crib) == (cb.parse_cards("5C 5D 5H JS"), True)
    assert "<p>Try these</p>" in body.html
    assert "This is only a picture." in body.html
    assert "Run the cell" not in body.html
    for words in ("so it is a picture", "starts without its step", "IntSlider is left out"):
        assert words in said
    assert re.findall("exercise '(.*)' is never shown", said) == ["Number 3?", "Number 4?"]


def test_a_notebook_brings_its_pictures_its_modules_and_its_links(tmp_path):
    Image.new("RGB", (8, 4)).save(picture := BytesIO(), "PNG")
    (tmp_path / "outside.png").write_bytes(picture.getvalue())
    pasted = {"a.png": {"image/png": b64encode(picture.getvalue()).decode()}}
    lesson, body, said = page_of(
        tmp_path,
        new_markdown_cell("Name: ____\n\n```\n# Not this\n```\n# The **title**"),
        new_markdown_cell("![Pasted](attachment:a.png)", attachments=pasted),
        new_markdown_cell("![Beside](my%20b.png) <img alt='Tag' src='my b.png' width=40>"),
        new_markdown_cell("![Out](../outside.png) ![Broken](c.png) [On](Leçon%202.ipynb#Two)"),
        "import helper\nhelper.ANSWER",
        "from IPython.display import JSON\nJSON([1, 2])",
        beside={
            "my b.png": picture.getvalue(),
            "c.png": b"Not a picture",
            "helper.py": b"from inner import ANSWER",
            "inner.py": b"ANSWER = 42",
            "marks.py": b"SECRET = 1",
            "Lec\u0327on 2.ipynb": nbformat.writes(new_notebook()).encode(),
        },
    )
    assert lesson.title == "The title"
    widths = re.findall(r'alt="(\w+)" width="(\d+)"', body.html)
    assert widths == [("Pasted", "8"), ("Beside", "8"), ("Tag", "40")]
    assert said.count("is left out") == 2
    assert 'href="Le%C3%A7on_2.html#Two"' in body.html
    assert list(body.modules) == ["helper.py", "inner.py"]
    assert "helper.py and inner.py, which will be published" in said
    assert "cannot-run" not in body.html.partition("IPython")[0]
    assert "JSON object" not in body.html


@pytest.mark.parametrize("change", ["", "# Changed\n"])
def test_a_teachers_copy_has_slow_cells_only_while_its_code_is_ours(change, tmp_path, monkeypatch):
    monkeypatch.setattr(own_course, "_run", lambda *_: {"widgets": {}, "modules": []})
    main(["lessons", str(folder := tmp_path / "lessons")])
    notebook = nbformat.read(path := folder / "10_skill_or_luck.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("class Pegger", f"{change}class Pegger")
    nbformat.write(notebook, path)
    cells = json.loads((prepare(folder, tmp_path, print, print) / path.name).read_bytes())["cells"]
    assert sum("slow" in lessons.tags(cell) for cell in cells) == (3 if change else 6)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (
            ["a = 1", "b = a / 0"],
            "week.ipynb failed at cell 2, the cell that starts 'b = a / 0': Zero",
        ),
        ([EXERCISE.replace('"1/26"', '"red"')], "The answer must be a number"),
        ([EXERCISE, EXERCISE], "Two exercises ask"),
        (None, "Cannot read week.ipynb: it is not a whole notebook"),
    ],
)
def test_a_fault_stops_the_build_and_leaves_the_last_site(
    cells, cause, last_site, tmp_path, capsys
):
    (folder := tmp_path / "lessons").mkdir()
    if cells:
        write_notebook(folder / "week.ipynb", *map(new_code_cell, cells))
    else:
        (folder / "week.ipynb").write_text(json.dumps(new_notebook())[:-5])
    before = contents(last_site)
    assert main(["site", str(last_site), "--lessons", str(folder)]) == 2
    assert cause in capsys.readouterr().err
    assert contents(last_site) == before

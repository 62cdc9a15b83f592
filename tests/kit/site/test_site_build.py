"""The files that `cribedu site` writes, and those that it must leave alone."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from html.parser import HTMLParser
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest

from cribedu.kit import lessons
from cribedu.kit.cli import main
from cribedu.kit.panels.progress import ContentsPanel
from cribedu.kit.site import pages
from cribedu.kit.site.build import publish, publish_as_zip
from cribedu.kit.site.cells import Body
from cribedu.kit.site.prose import PageProse
from cribedu.notation import CribbageError


class Page(HTMLParser):
    """`text` is what is in view with every fold shut."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self._shut = [], "", 0
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, name, attributes):
        self.tags.append((name, dict(attributes)))
        self._shut += name in ("details", "template")

    def handle_endtag(self, name):
        self._shut -= name in ("details", "template")

    def handle_data(self, data):
        self.text += "" if self._shut else data


def test_there_is_a_page_for_each_notebook_and_every_link_leads_somewhere(built):
    names = {path.stem for path in built.glob("*.html")}
    assert names == {
        "index",
        "worksheet",
        "teaching",
        *(path.stem for path in lessons.lesson_files()),
    }
    for path in built.glob("*.html"):
        page = Page(path)
        ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
        assert len(ids) == len(set(ids))
        assert path.stem != "glossary" or "[" not in page.text  # Its links are by reference.
        for name, attributes in page.tags:
            target = urlsplit(attributes.get("href") or attributes.get("src") or path.name)
            assert not target.netloc
            assert (built / target.path).is_file() if target.path else target.fragment in ids
            is_a_figure = name == "img" and target.path.startswith("figures/")
            assert not is_a_figure or len(attributes["alt"]) > 60


def test_a_page_never_speaks_of_running_cells(built):
    for lesson in lessons.outline():
        if not lesson.needs_python:
            html = (built / f"{lesson.name}.html").read_text(encoding="utf-8")
            seen = re.sub(r' data-[\w-]+="[^"]*"', "", html)
            assert not re.findall(r"(?i)\bcells?\b|shift\+enter|three dots|answer = |kernel", seen)


def test_a_fold_hides_the_answer_and_nothing_else(built):
    text = Page(built / "02_flushes_nobs_and_the_crib.html").text
    assert "Is there still a flush?" in text
    assert "Total 6" in text
    assert "can add a fifth card to a flush" not in text
    assert "sample space" in Page(built / "04_the_score_distribution.html").text
    assert "Two events are independent" in Page(built / "B_two_cards.html").text
    scorer = Page(built / "08_write_your_own_scorer.html").text
    assert "def runs_first_try" in scorer
    assert "runs inside a longer" not in scorer
    assert "def our_runs" not in scorer


def test_mathematics_needs_no_script():
    html = PageProse(()).render(r'Half is $\frac{1}{2}$. Write `answer = "5H"`.', in_boxes=True)
    assert "<mfrac>" in html
    assert "<code>5H</code>" in html


@pytest.mark.parametrize(
    ("markdown", "shown", "not_shown"),
    [
        ("```csv\nscore,count\n```", "score,count", "csv"),
        ("```python title='a'\n1\n```", 'class="mi"', "title"),
        ("$P(A) = ____$", "<code>P(A) = ____</code>", "<math"),
        ("`5♥` and $P(5♥)$ and <code>5♥</code>", "<code>5♥</code>", "span"),
        ("The 10♥.", ">10♥</span>", "&lt;"),
        (r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$", "<mtable", "&"),
        (r"\begin{align} a &= 1 \\ b &= 2 \end{align}", "<mtable", "begin"),
        (r"$\text{<b> & c}$", "&lt;b&gt;", "<b>"),
        ("## Part Two", 'id="Part-Two"', "part"),
        ("~~old~~", "<del>old</del>", "~"),
    ],
)
def test_markdown_is_shown_as_in_jupyter(markdown, shown, not_shown):
    html = str(PageProse(()).render(markdown))
    assert shown in html
    assert not_shown not in html


@pytest.mark.exhaustive
def test_a_rebuild_needs_no_npm_and_can_drop_the_solutions(built, tmp_path, monkeypatch, capsys):
    shutil.copytree(built, tmp_path / "site")
    monkeypatch.setenv("PATH", "")
    assert main(["site", str(tmp_path / "site"), "--no-solutions"]) == 0
    assert "http.server" in capsys.readouterr().out
    for folder, expected in ((built, True), (tmp_path / "site", False)):
        for name in ("01_counting_a_hand.html", "notebooks/01_counting_a_hand.ipynb"):
            assert ("Show a solution" in (folder / name).read_text(encoding="utf-8")) == expected
        for name, ours in (("08_write_your_own_scorer", r"\bour_"), ("10_skill_or_luck", "5, 21")):
            for file in (f"{name}.html", f"notebooks/{name}.ipynb"):
                text = re.sub("</?span.*?>", "", (folder / file).read_text(encoding="utf-8"))
                assert bool(re.search(ours, text)) == expected
    assert "Mozilla Public License" in next(built.glob("pyodide-*/LICENSE.txt")).read_text()


def test_pyodide_is_checked_and_what_is_needed_is_said(pyodide, tmp_path, monkeypatch, capsys):
    with tarfile.open(pyodide) as archive:
        archive.extractall(tmp_path, filter="data")
    site = ["site", str(tmp_path / "site")]
    assert main(["site", str(tmp_path / "good"), "--pyodide", str(tmp_path / "package")]) == 0
    (tmp_path / "package/pyodide.mjs").write_text("alert(1)")
    monkeypatch.setenv("PATH", "")
    for flags, cause in (
        ([], "npm was not found"),
        (["--pyodide", str(tmp_path / "package")], "pyodide.mjs has the wrong hash"),
        (["--pyodide", str(tmp_path / "package/README.md")], "not a folder or a whole tarball"),
        (["--pyodide", str(tmp_path / "good")], "pyodide.mjs is missing"),
    ):
        assert main([*site, *flags]) == 2
        assert re.search(f"{cause}.*npm pack pyodide@", capsys.readouterr().err)
    assert not (tmp_path / "site").exists()


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_rebuild_replaces_its_own_files_and_no_others(tmp_path):
    publish(tmp_path, {"a": b"1", "old/b": b"1", "edited": b"1"})
    for name in ("edited", "CNAME"):
        (tmp_path / name).write_text("mine")
    publish(tmp_path, {"a": b"2", "new/c": b"2"})
    after = {"a": "2", "new/c": "2", "edited": "mine", "CNAME": "mine"}
    assert contents(tmp_path) == after
    assert not (tmp_path / "old").exists()
    (tmp_path / "a").write_text("mine")
    for name in ("a", "CNAME"):
        with pytest.raises(CribbageError, match=f"Will not overwrite .*{name}"):
            publish(tmp_path, {name: b"3", "new/c": b"3"})
    assert contents(tmp_path) == after | {"a": "mine"}


@pytest.mark.parametrize("files_that_fit", range(4))
def test_a_rebuild_on_a_full_disk_leaves_the_last_site_whole(tmp_path, monkeypatch, files_that_fit):
    publish(tmp_path, before := {"index.html": b"1", "assets-1/a.js": b"1", "b.html": b"1"})
    room = iter(range(files_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(CribbageError, match="No space left"):
        publish(tmp_path, {"index.html": b"2", "assets-2/a.js": b"2", "b.html": b"2"})
    assert contents(tmp_path) == dict.fromkeys(before, "1")


def test_a_zip_replaces_only_an_unchanged_build(tmp_path):
    publish_as_zip(path := tmp_path / "course.zip", {"index.html": b"1"})
    publish_as_zip(path, {"index.html": b"2"})
    with ZipFile(path, "a") as archive:
        assert archive.read("index.html") == b"2"
        archive.extractall(tmp_path / "unpacked")
        archive.writestr("CNAME", "mine")
    publish(tmp_path / "unpacked", {"index.html": b"3"})
    (tmp_path / "notes.zip").write_text("mine")
    for theirs in (path, tmp_path / "notes.zip"):
        with pytest.raises(CribbageError, match="Will not overwrite"):
            publish_as_zip(theirs, {"index.html": b"3"})


@pytest.mark.exhaustive
def test_the_zip_has_the_whole_site_with_its_index_at_the_top(built, pyodide, tmp_path):
    path = tmp_path / "course.zip"
    assert main(["site", str(path), "--pyodide", str(pyodide)]) == 0
    files = {each.relative_to(built).as_posix() for each in built.rglob("*") if each.is_file()}
    with ZipFile(path) as archive:
        assert "index.html" in set(archive.namelist()) == files


def test_a_record_cannot_reach_outside_its_folder(tmp_path):
    publish(tmp_path / "site", {"a": b"1"})
    (tmp_path / "theirs").write_text("1")
    record = tmp_path / "site/.cribedu-site.json"
    record.write_text(
        json.dumps({"cribedu": {"../theirs": json.loads(record.read_text())["cribedu"]["a"]}})
    )
    publish(tmp_path / "site", {"b": b"2"})
    assert (tmp_path / "theirs").exists()
    record.write_text("{")
    with pytest.raises(CribbageError, match="damaged"):
        publish(tmp_path / "site", {"b": b"3"})


def test_the_sites_own_python_knows_the_lessons_and_needs_nothing_compiled(built, tmp_path):
    zips = [str(path) for path in built.glob("assets-*/*.zip")]
    code = f"""
import sys
sys.path[:0] = {zips}
from cribedu import classroom
from cribedu.kit import lessons
classroom.worksheet("week"), classroom.mark("week")
print(lessons.outline())
"""
    bare = [sys.executable, "-I", "-S", "-c", code]  # With nothing that is installed here.
    assert subprocess.check_output(bare, cwd=tmp_path, text=True) == f"{lessons.outline()}\n"


def test_a_page_loads_only_the_libraries_that_it_needs(built):
    def needs(name):
        panels = (attributes for _, attributes in Page(built / f"{name}.html").tags)
        return {zipped for panel in panels for zipped in panel.get("data-needs", "").split()}

    assert needs("00_start_here") == needs("play") == {"cribedu", "markupsafe"}
    assert "openpyxl" in needs("for_teachers") - needs("index")


def test_every_displayed_formula_in_the_lessons_is_set_as_one():
    cells = [c for path in lessons.lesson_files() for c in json.loads(path.read_bytes())["cells"]]
    texts = [text for cell in cells if "$$" in (text := lessons.source(cell))]
    assert texts
    for text in texts:
        html = PageProse(()).render(text, in_boxes=True)
        assert html.count('display="block"') == text.count("$$") // 2
        assert "$" not in html


def test_a_teachers_own_html_follows_the_rules_for_markdown():
    markdown = (
        '<h1 style="color:teal">Week 1</h1>\n\n## A\n## B &amp; <i>b</i>\n## C\n'
        '[Gone](gone.ipynb), <a class="x" href="notes.txt">my <b>notes</b></a>, [here](week.ipynb) '
        "and <img alt='a map' src='map.png'>."
    )
    table = "<style>td > b {}</style><table><tr><th></th><th>1 &lt; 2</th></tr></table>"
    cells = [
        {"cell_type": "markdown", "source": markdown, "metadata": {}},
        {"cell_type": "code", "source": "1", "metadata": {}, "id": "a"}
        | {"outputs": [{"data": {"text/html": table}}]},
    ]
    notebook = {"cells": cells, "metadata": {}}
    body = Body(lessons.Lesson("week", "week", "", [], False), notebook, {"week.html"})
    assert body.html.startswith('<h1 style="color:teal">Week 1</h1><nav')
    assert re.findall('href="(.*?)"', body.html) == ["#A", "#B-&amp;-b", "#C", "week.html"]
    assert 'Gone, my <b>notes</b>, <a href="week.html">here</a> and <em>a map</em>.' in body.html
    assert '"a"><table><tr><td></td><th>1 &lt; 2</th></tr></table></div>' in body.html
    picture, links = body.warnings
    assert "map.png is left out" in picture
    assert "gone.ipynb and notes.txt is now plain text" in links


def code_cell(code, **metadata):
    return {"cell_type": "code", "source": code, "metadata": metadata, "id": code, "outputs": []}


def words_cell(words, **metadata):
    return {"cell_type": "markdown", "source": words, "metadata": metadata}


def body_of(*cells, needs_python=False):
    lesson = lessons.Lesson("week", "Week", "", [], needs_python)
    return Body(lesson, {"cells": list(cells), "metadata": {}}, set())


@pytest.mark.parametrize(("needs_python", "tags"), [(True, []), (False, ["show-code"])])
def test_code_that_is_collapsed_in_jupyter_waits_behind_the_code_switch(needs_python, tags):
    shown = code_cell("1", tags=tags, jupyter={"source_hidden": False})
    collapsed = code_cell("2", tags=tags, jupyter={"source_hidden": True})
    assert not body_of(shown, needs_python=needs_python).has_hidden_code
    body = body_of(shown, collapsed, needs_python=needs_python)
    assert body.has_hidden_code
    assert re.findall('class="(runnable.*?)"', body.html) == ["runnable", "runnable source"]


def test_an_exercise_shares_a_box_with_its_question_and_its_solution():
    before, boxed = body_of(
        words_cell("## Exercises\n\n**1.** How many pairs?"),
        code_cell('answer = ...\ncb.check("pairs", answer)'),
        words_cell("Four of them.", tags=["solution"]),
        words_cell("Onward."),
    ).html.split('<div class="cb-question">')
    assert "Exercises</h2>" in before
    assert boxed.startswith("<p><strong>1.</strong> How many pairs?</p>")
    assert boxed.endswith("<p>Four of them.</p>\n</div><p>Onward.</p>\n")


@pytest.mark.parametrize(
    ("names", "listed"),
    [
        (
            "0 01_counting_a_hand 01b A_one_card week glossary for_teachers",
            "0, Counting, 01_counting_a_hand, 01b, Chance, A_one_card, week, At any time, glossary",
        ),
        ("dice coins", "dice, coins"),
    ],
)
def test_the_contents_put_a_teachers_notebook_in_the_part_before_it(names, listed):
    contents = ContentsPanel.start((name, name, "", [], False) for name in names.split()).picture()
    assert ", ".join(re.findall(r"([^>]+)</(?:a|h3)>", contents)) == listed


def test_every_header_leads_to_the_teachers_page_if_the_course_has_it(built):
    link = '<a href="for_teachers.html">For teachers</a>'
    for path in built.glob("*.html"):
        assert link in path.read_text(encoding="utf-8").partition("</header>")[0]
    frame = pages.Frame("assets", has_editor=False, has_teachers_page=False)
    assert link.encode() not in pages.worksheet_page(frame)


@pytest.mark.parametrize(
    ("last_line", "has_result"), [("print(1)", True), ('cb.check("lab-bar-chart", answer)', False)]
)
def test_code_that_a_page_cannot_run_speaks_of_a_result_only_if_it_shows_one(last_line, has_result):
    cell = code_cell(f"import matplotlib\nanswer = ...\n{last_line}")
    cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "Saved words"}]
    html = body_of(cell, needs_python=True).html
    assert "cannot run in a page" in html
    assert ("Saved words" in html) is ("The result below" in html) is has_result

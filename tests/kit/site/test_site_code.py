"""Code that is edited and run in the page, in Chromium."""

import json
import re
import socketserver
import threading

import pytest
from playwright.sync_api import expect

from cribedu import classroom
from cribedu.kit import lessons
from tests.support import site_driver as site
from tests.support.jupyterlab_driver import download, press
from tests.support.site_driver import Code, live, serving

SCORER = "08_write_your_own_scorer"
BUGGY = """def pairs(hand, starter, crib):
    return sum(2 for a, b in combinations([*hand, starter], 2) if a.value == b.value)


cb.check_scorer(pairs, part="pairs")"""
MENDED = BUGGY.replace("value", "rank")


def wait_until_stored(visitor, words):
    for _ in range(300):
        if words in json.dumps(visitor.stored("rows")):
            return
        visitor.page.wait_for_timeout(100)
    pytest.fail(f"{words!r} was not stored.")


def test_a_scorer_is_mended_kept_offline_downloaded_and_handed_in(visit, built, tmp_path):
    with serving(built) as address:
        visitor = visit(address)
        page = visitor.open(SCORER)
        visitor.wait_until_kept()
        pairs = Code(page, "def pairs")
        expect(pairs.run(BUGGY)).to_contain_text("Wrong on")
        expect(pairs.run(MENDED)).to_contain_text("right on all 35,860")
        wait_until_stored(visitor, "right on all 35,860")
    visitor.open(SCORER)
    expect(pairs.box).to_have_value(MENDED)
    expect(pairs.status).to_contain_text("Press Run")
    expect(pairs.output).to_be_empty()
    expect(page.locator("iframe")).to_have_count(0)
    expect(pairs.run()).to_contain_text("right on all 35,860")
    assert page.url == f"{address}{SCORER}.html"

    with page.expect_download() as saved:
        page.get_by_text("Download this page").click()
    cells = json.loads(saved.value.path().read_bytes())["cells"]
    assert [lessons.source(c) for c in cells if "def pairs" in lessons.source(c)] == [MENDED]

    contents = live(visitor.open("index"), "MyProgress")
    contents.get_by_label("Your name").fill("Student 1")
    (written,) = classroom.mark(download(contents, "Hand in", tmp_path)).code["Student 1"]
    assert written.source == MENDED
    assert "right on all 35,860" in written.verdict


def test_a_result_that_an_edit_could_change_is_marked(visit):
    visitor = visit()
    page = visitor.open("explore")
    first, second = Code(page, "hunch = "), Code(page, "hunch.at_least(12)")
    expect(page.locator(".old-result")).to_have_count(0)
    first.write("import cribedu as cb\nhunch = cb.Distribution.of([12, 14])")
    for output in (first.output, second.output, page.locator(".output").last):
        expect(output).to_contain_text("the lesson's saved result")
    expect(second.run()).to_contain_text("100.0%")
    expect(second.output.locator(".old-result")).to_have_count(0)
    first.write("hunch = 2")
    expect(second.output).to_contain_text("has been changed since")
    visitor.open("explore")
    expect(second.output).to_contain_text("the lesson's saved result")
    first.press("reset")
    expect(page.locator(".old-result")).to_have_count(0)


@pytest.mark.exhaustive
def test_an_exercise_that_is_done_in_code_counts(visit):
    visitor = visit()
    code = Code(visitor.open(SCORER), "def faulty_nobs")
    output = code.run('answer = "2C 4D 6H 8S | JC"\ncb.check("catch-the-scorer", answer)')
    expect(output).to_contain_text("✓ Right")
    wait_until_stored(visitor, "2C 4D 6H 8S")
    expect(live(visitor.open("index"), "MyProgress")).to_contain_text("1 of 4 exercises")


@pytest.mark.exhaustive
def test_the_first_run_works_from_the_snapshot_that_has_every_panel(visit):
    page = (visitor := visit()).open("explore")
    visitor.wait_for_snapshot()
    expect(Code(page, "hunch = ").run("6 * 7")).to_have_text("42")


def test_a_runaway_is_stopped_and_nothing_is_harmed(visit):
    page = visit().open("explore")
    code = Code(page, "hunch = ")
    code.write(endless := "print('Off we go')\nwhile True:\n    pass")
    code.press("run")
    expect(code.output).to_contain_text("Off we go")
    press(explorer := live(page, "DistributionExplorer"), "Crib")
    expect(explorer).to_contain_text("crib=True")
    code.press("stop")
    expect(code.status).to_contain_text("Stopped")
    expect(code.box).to_have_value(endless)
    expect(code.run("while True:\n    print('again')")).to_contain_text("too much to show")
    growing = "heap = []\nwhile True:\n    heap.append('x' * (10**7 + len(heap)))"
    expect(code.run(growing)).to_contain_text("ran out of memory")
    expect(code.run("def f():\n    f()\nf()")).to_contain_text("RecursionError")
    expect(code.run("6 * 7")).to_have_text("42")


@pytest.mark.exhaustive
def test_an_edited_player_plays_a_match_and_a_tournament(visit):
    page = visit().open("10_skill_or_luck")
    player = """class MyPlayer(Beginner):
    def lay(self, view):
        return max(view.legal)

game.match(MyPlayer(), casual, games=6, seed=4)"""
    mine = Code(page, "class MyPlayer")
    expect(mine.run(player)).to_contain_text(re.compile(r"\d of 6"))
    mine.write(player.replace("max(view.legal)", "1 / 0").partition("game.match")[0])
    standings = Code(page, "game.tournament").run(
        "game.tournament({'Mine': MyPlayer(), 'Casual': casual}, games=4, seed=1)"
    )
    expect(standings).to_contain_text(re.compile("Mine.*division by zero", re.DOTALL))


@pytest.mark.exhaustive
def test_a_chart_is_drawn_and_saved_on_a_phone(visit, axe):
    page = visit(**site.PHONE).open("explore")
    code = Code(page, "hunch = ")
    output = code.run("c = cb.chart({'<b>Mon': 3, 'Tue': 5}, up='Wins')\nc.save('week.svg')\nc")
    expect(output).to_contain_text("<b>Mon")
    with page.expect_download() as saved:
        output.get_by_role("button", name="Save week.svg").click()
    assert "Wins" in saved.value.path().read_text(encoding="utf-8")
    site.is_sound(page, axe)
    expect(page.get_by_text("This needs matplotlib, so it cannot run").first).to_be_visible()


@pytest.mark.exhaustive
def test_a_keyboard_alone_edits_runs_leaves_and_resets(visit):
    visitor = visit()
    page = visitor.open(SCORER)
    code = Code(page, "card.rank, card.value")
    code.root.locator("[data-do=run]").focus()
    site.keys(page, "Tab Enter")
    expect(code.box).to_be_focused()
    site.keys(page, "Control+a")
    page.keyboard.type("if True:\n1 / 0")
    site.keys(page, "Control+Enter")
    expect(code.output).to_contain_text(re.compile("ZeroDivisionError.*At line 2:1 / 0"))
    site.keys(page, "Escape Tab Enter")
    expect(code.box).to_have_value(re.compile("^card = "))
    expect(code.output).to_have_text("(12, 10, 'H')")
    code.box.press("Control+z")
    expect(code.box).to_have_value("if True:\n    1 / 0")
    code.press("reset")
    expect(code.status).to_contain_text("lesson's version")
    visitor.open(SCORER)
    expect(code.root).not_to_have_class(re.compile("edited"))


@pytest.mark.exhaustive
def test_an_edit_survives_leaving_at_once_and_reaches_another_tab(visit):
    visitor = visit()
    other = visitor.open(SCORER, visitor.context.new_page())
    Code(visitor.open(SCORER), "def pairs").write("mine = 1")
    expect(Code(visitor.open(SCORER), "def pairs").box).to_have_value("mine = 1")
    other.bring_to_front()
    expect(Code(other, "def pairs").box).to_have_value("mine = 1")


@pytest.fixture
def other_host():
    """Its address, and a list with an item for each connection that is made to it."""
    callers = []

    class Note(socketserver.BaseRequestHandler):
        def handle(self):
            callers.append(self.client_address)

    with socketserver.TCPServer(("127.0.0.1", 0), Note) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}", callers
        server.shutdown()


REACHING = """import js
for way in [
    "fetch('http://HOST/').catch(() => {})",
    "x = new XMLHttpRequest(), x.open('GET', 'http://HOST/', false), x.send()",
    "new WebSocket('ws://HOST/')",
    "new EventSource('http://HOST/')",
    "import('http://HOST/a.js').catch(() => {})",
    "new Worker(`data:text/javascript,fetch('http://HOST/').catch(() => {})`)",
]:
    try:
        js.eval(way)
    except Exception:
        pass
for store in ["indexedDB.open('a')", "caches.keys()", "localStorage.length"]:
    try:
        js.eval(store)
    except Exception:
        print("refused")

class Page:
    def _repr_html_(self):
        return '''<img src="http://HOST/"><a href="http://HOST/">a link</a>
        <meta http-equiv="refresh" content="0;http://HOST/"><iframe src="http://HOST/"></iframe>
        <p onclick="alert(1)" style="background:url(http://HOST/)">drawn</p>'''
Page()"""


def test_code_reaches_no_other_host_and_none_of_the_learners_work(visit, browser, other_host):
    host, callers = other_host
    visitor = visit()
    output = Code(visitor.open(SCORER), "def pairs").run(REACHING.replace("HOST", host))
    expect(output).to_contain_text(re.compile(r"(refused\s+){3}.*drawn", re.DOTALL))
    expect(output.locator("img, a, meta, iframe, [onclick]")).to_have_count(0)
    visitor.page.wait_for_timeout(2000)
    assert callers == []
    # A page with no policy does get through, so the silence above means something.
    with browser.new_page() as plain:
        plain.goto(f"{visitor.address}offline.js")
        plain.evaluate("url => fetch(url).catch(() => {})", f"http://{host}/")
    assert callers
    visitor.faults.clear()  # The browser reports each refusal.


def saved_cells():
    for path in lessons.lesson_files():
        cells = lessons.read_notebook(path, site=True, solutions=True)["cells"]
        plain = [c for c in cells if c["cell_type"] == "code" and not lessons.widgets_in(c)]
        if plain:
            yield pytest.param(path.stem, plain, id=path.stem)


# The words and the styles of the saved results, and of those that are shown.
BOTH = r"""(place, outputs) => {
  const read = (html) => Object.assign(document.createElement("div"), { innerHTML: html });
  const look = (root) => [...root.querySelectorAll("[style]")].map((each) => each.style.cssText);
  const saved = outputs.map(([html, text]) => html ? read(html) : new Text(text));
  const shown = [...place.children].filter((each) => !each.matches("button"));
  return [saved, shown].map((all) => [
    all.map((each) => each.textContent).join("").replace(/\s+/g, ""),
    all.flatMap((each) => each instanceof Text ? [] : look(each)),
  ]);
}"""


def html_and_text(output):
    data = output.get("data", {"text/plain": output.get("text")})
    return ["".join(data.get(kind, "")) for kind in ("text/html", "text/plain")]


@pytest.fixture(scope="module")
def regular(browser, address):
    """One visitor for every page, since a later page starts Python sooner."""
    visitor = site.Visitor(browser, address)
    yield visitor
    visitor.context.close()
    assert visitor.faults == []


@pytest.mark.exhaustive
@pytest.mark.parametrize(("name", "cells"), list(saved_cells()))
def test_every_run_button_gives_what_the_notebook_holds(regular, name, cells):
    page = regular.open(name)
    site.unfold(page)
    page.evaluate("document.querySelectorAll('#code').forEach((box) => box.checked = true)")
    runnable = [cell for cell in cells if page.locator(f"[data-code='{cell['id']}']").count()]
    for cell in reversed(runnable):  # Last first, so that none can lean on an earlier run.
        output = Code(page, cell["id"]).run()
        if ".plot(" in lessons.source(cell):  # The page draws its own chart, and not matplotlib's.
            expect(output.locator(".cribedu-chart, .cribedu-heat")).to_have_count(1)
            continue
        saved, shown = output.evaluate(BOTH, list(map(html_and_text, cell["outputs"])))
        assert shown == saved, lessons.source(cell)
    others = page.locator(".cannot-run").count() + live(page, "Exercise").count()
    assert len(runnable) + others == len(cells)

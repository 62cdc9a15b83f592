"""What the screen says is what the log holds, and nothing older or emptier replaces it."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cribedu import classroom
from tests.support.game_driver import act, cards_in, log_of_a_new_game, play_until
from tests.support.jupyterlab_driver import download, open_fold, press, restore
from tests.support.long_log import long_log
from tests.support.site_driver import answer, begin, exercise, live, unfold, wait_for_python

RELEASED = Path(__file__).parents[2] / "released" / "edac335"
LINK = "#seed=3&hands=2&topic=runs"
CAUGHT_UP = "was changed in another tab, and this one has caught up"
LESSON = "01_counting_a_hand"


def paper_of(visitor, name, page=None):
    page = page or visitor.page
    page.goto(f"{visitor.address}worksheet.html{LINK}")
    return begin(page, name)


def write(paper, number, text):
    (box := paper.get_by_label(f"Answer {number}")).fill(text)
    box.press("Enter")
    expect(box).to_have_attribute("value", text)


def hand_in(visitor, name, folder):
    (contents := live(visitor.open("index"), "MyProgress")).get_by_label("Your name").fill(name)
    return download(contents, "Hand in", folder)


@contextmanager
def reloading(page):
    """A tab loads itself again when another tab removes the learner's work."""
    with page.expect_event("load"):
        yield
    wait_for_python(page)


def table(game):
    return game.locator(".cb-board").inner_html(), cards_in(game)


@pytest.mark.exhaustive
def test_an_older_tab_catches_up_with_a_game_and_a_reload_keeps_its_hints(visit):
    visitor = visit()
    visitor.store(log_of_a_new_game(seed=3))
    lesson = live(visitor.open("07_the_rest_of_the_deal"), "Game")
    game = live(other := visitor.open("play", visitor.context.new_page()), "Game")
    play_until(game, "Count your")
    expect(lesson).to_contain_text(CAUGHT_UP)
    act(game, "Give the total")
    for _ in range(12):
        act(game, "Hint")
    act(game, "Tap the cards", "That's all")
    before = table(game)
    expect(lesson.locator(".cb-prompt")).to_have_text(game.locator(".cb-prompt").inner_text())
    unfold(visitor.page)
    act(lesson, "Muggins")
    assert table(lesson) == table(live(visitor.open("play", other), "Game")) == before


@pytest.mark.exhaustive
def test_an_older_tab_catches_up_with_a_drill_and_a_paper(visit):
    visitor = visit()
    pages = visitor.page, visitor.context.new_page()
    older, newer = (live(visitor.open("practice", page), "Drill") for page in pages)
    open_fold(newer, "Topic")
    act(newer, "Pairs")
    expect(older).to_contain_text(CAUGHT_UP)
    assert cards_in(older) == cards_in(newer)

    older, newer = (paper_of(visitor, "Student 1", page) for page in pages)
    write(newer, 1, "7")
    expect(older.get_by_label("Answer 1")).to_have_value("7")
    expect(older).to_contain_text(CAUGHT_UP)
    write(older, 2, "4")
    expect(newer.get_by_label("Answer 2")).to_have_value("4")
    expect(newer.get_by_label("Answer 1")).to_have_value("7")


@pytest.mark.exhaustive
def test_what_is_typed_is_kept_over_a_reload(visit):
    visitor = visit()
    box = exercise(visitor.open(LESSON), "pairs").get_by_label("Your answer")
    box.fill("4 + ")
    visitor.open(LESSON)
    expect(box).to_have_value("4 + ")
    paper_of(visitor, "Student 1").get_by_label("Answer 2").fill("12")
    visitor.page.reload()
    expect(begin(visitor.page, "Student 1").get_by_label("Answer 2")).to_have_value("12")


@pytest.mark.exhaustive
def test_an_answer_that_is_checked_while_python_starts_is_kept_on_leaving(visit):
    visitor = visit(service_workers="block")
    visitor.context.route("**/pyodide.module.js", lambda route: None)
    answer(exercise(page := visitor.open(LESSON, ready=False), "pairs"), "8")
    expect(page.get_by_text("Your answers will be kept")).to_be_visible()
    visitor.open("glossary")
    visitor.context.unroute_all(behavior="ignoreErrors")
    expect(live(visitor.open("index"), "MyProgress")).to_contain_text("1 of 5 exercises")
    assert "unsent" not in page.evaluate("Object.keys(localStorage).join()")


@pytest.mark.exhaustive
def test_a_worksheet_that_is_begun_on_another_device_replaces_no_answer(visit, tmp_path):
    first, second = visit(), visit()
    write(paper := paper_of(first, "Student 1"), 1, "7")
    file = download(paper, "Hand in", tmp_path)
    assert file.name == "cribedu-Student-1-worksheet-runs-3.jsonl"
    press(paper, "Clear this paper")
    expect(paper).to_contain_text("has been cleared")
    expect(begin(first.page, "Student 1").get_by_label("Answer 1")).to_have_value("")

    paper_of(second, "Student 1")
    restore(contents := live(second.open("index"), "MyProgress"), file.read_text())
    expect(contents).to_contain_text("may be someone else's")
    press(contents, "Add")
    expect(contents).to_contain_text("2 new records")
    expect(paper_of(second, "Student 1").get_by_label("Answer 1")).to_have_value("7")


@pytest.mark.exhaustive
def test_restore_asks_before_it_mixes_and_start_again_leaves_nothing_on_show(visit):
    visitor = visit()
    later = '{"cribedu":"progress","version":2}'
    visitor.store(later)
    lesson = visitor.open(LESSON, visitor.context.new_page())
    answer(exercise(lesson, "pairs"), "8")
    (typed := exercise(lesson, "fifteens").get_by_label("Your answer")).fill("half typed")
    contents = live(visitor.open("index"), "MyProgress")
    expect(contents).to_contain_text("later version")
    row = contents.get_by_role("listitem").filter(has_text="Counting a hand")
    question = "Add the work of 'Student 2' only if both are yours"
    with reloading(lesson):
        for choice, left in (("Cancel", "1 of 5 exercises"), ("Replace", "0 of 5 exercises")):
            restore(contents, long_log(300, "Student 2"))
            expect(contents).to_contain_text(question)
            act(contents, choice)
            expect(row).to_contain_text(left)
    expect(contents).to_contain_text("Your practice")
    expect(typed).to_have_value("")

    answer(exercise(lesson, "pairs"), "8")
    expect(row).to_contain_text("1 of 5 exercises")
    typed.fill("half typed")
    contents.get_by_label("Your name").fill("Student 2")
    with reloading(lesson):
        press(contents, "Start again", "Yes, start again")
    expect(contents.get_by_label("Your name")).to_have_value("")
    for name in ("pairs", "fifteens"):
        expect(exercise(lesson, name).get_by_label("Your answer")).to_have_value("")
    for words in ("Set aside", "Your practice"):
        expect(visitor.page.locator("body")).not_to_contain_text(words)
    assert visitor.stored("rows") == []
    assert later in visitor.stored("notes")


def test_all_that_the_release_kept_is_brought_across(visit, tmp_path):
    rows = json.loads((RELEASED / "storage.json").read_bytes()).values()
    (visitor := visit()).store(*rows)
    game = live(visitor.open("play"), "Game")
    assert json.loads((RELEASED / "shown.json").read_bytes())["site game"] in game.inner_html()
    assert visitor.page.evaluate("localStorage.length") == 0
    kept = sorted(line for row in rows for line in row.splitlines()[1:])
    assert sorted(hand_in(visitor, "Student 1", tmp_path).read_text().splitlines()[1:]) == kept


def test_the_database_that_a_release_left_in_the_browser_opens(visit):
    stored = RELEASED.with_name("dfc32f4")
    shown = json.loads((stored / "shown.json").read_bytes())
    (visitor := visit()).fill_database(json.loads((stored / "database.json").read_bytes()))
    expect(live(visitor.open("play"), "Game")).to_contain_text(shown["game"]["scores"])
    desk = live(visitor.open("for_teachers"), "TeacherDesk")
    expect(desk.get_by_label("Class list")).to_have_value(shown["desk"]["names"])


@pytest.mark.exhaustive
def test_a_years_work_is_restored_kept_handed_in_and_marked(visit, tmp_path):
    visitor, year = visit(), long_log(50_000, "Student 1")
    visitor.context.add_init_script("navigator.storage.persist = async () => window.asked = true")
    restore(contents := live(visitor.open("index"), "MyProgress"), year)
    expect(contents).to_contain_text("50,000 new records", timeout=180_000)
    assert visitor.page.evaluate("window.asked")
    file = hand_in(visitor, "Student 1", tmp_path)
    assert year.partition("\n")[2] in file.read_text()  # The header gains the list of lessons.
    assert classroom.mark(file).students[0].answered >= year.count('"move":"complete"') > 2000


@pytest.mark.exhaustive
def test_a_learner_with_much_work_and_no_copy_is_reminded(visit, tmp_path):
    (visitor := visit()).store(long_log(1000))  # Much of this is working, which is not counted.
    reminder = "Much of your work is only in this browser"
    expect(live(visitor.open("practice"), "Drill")).to_contain_text(reminder)
    hand_in(visitor, "Student 1", tmp_path)
    expect(contents := live(visitor.page, "MyProgress")).to_contain_text("Safari may do so")
    expect(contents).not_to_contain_text(reminder)


@pytest.mark.exhaustive
def test_storage_that_is_full_says_so_and_claims_nothing(visit):
    visitor = visit(service_workers="block")
    visitor.open("glossary")
    visitor.limit_storage(100_000)
    restore(contents := live(visitor.open("index"), "MyProgress"), long_log(10_000))
    expect(contents).to_contain_text("This browser's storage is full. Nothing changed.")
    expect(contents).not_to_contain_text("Your practice")
    assert visitor.stored("rows") == []


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("sabotage", "cause"),
    [
        ("indexedDB.open = () => { throw new DOMException('', 'SecurityError') };", "has blocked"),
        (
            "IDBObjectStore.prototype.add = () => { throw new QuotaExceededError() };",
            "storage is full",
        ),
    ],
)
def test_an_answer_that_cannot_be_kept_is_still_marked(visit, sabotage, cause):
    visitor = visit(service_workers="block")
    visitor.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException() } })"
    )
    visitor.context.route(
        "**/storage.js", lambda r: r.fulfill(response=(js := r.fetch()), body=sabotage + js.text())
    )
    answer(box := exercise(page := visitor.open(LESSON), "pairs"), "8")
    expect(box).to_contain_text("Right")
    expect(trouble := page.locator("#trouble")).to_be_in_viewport()
    expect(trouble).to_contain_text("progress is not being kept")
    expect(trouble).to_contain_text(cause)

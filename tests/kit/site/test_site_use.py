"""The built site in Chromium. Every test fails on a console error or a request to another host."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

import cribedu as cb
from cribedu.kit import lessons
from cribedu.kit.site import pages
from cribedu.kit.site.build import build
from tests.support import oracle
from tests.support import site_driver as site
from tests.support.jupyterlab_driver import button, open_fold, press
from tests.support.site_driver import TWO_TAPS_ON_AN_IPAD, answer, exercise, live, serving

PERFECT = [card.name for card in cb.parse_cards("5C 5D 5H JS 5S")]
PHONE = {"width": 360, "height": 740, "has_touch": True}


def cards_in(drill):
    return [cb.Card.parse(c.get_attribute("data-card")) for c in drill.locator("[data-card]").all()]


def a_lesson_and_a_drill(visitor):
    page = visitor.open("00_start_here")
    counter = live(page, "HandCounter").first
    press(counter, *PERFECT)
    expect(counter).to_contain_text("Total 29")
    box = exercise(page, "swap-the-jack")
    answer(box, "29")
    expect(box).to_contain_text("That is the total before the swap")
    answer(box, "29 - 1")
    expect(box).to_contain_text("Right")

    drill = live(visitor.open("practice"), "Drill")
    open_fold(drill, "Topic")
    press(drill, "Runs")
    open_fold(drill, "Ways to answer")
    press(drill, "Give the total")
    expect(drill.get_by_label("Total")).to_be_visible()
    *hand, starter = first = cards_in(drill)
    drill.get_by_label("Total").fill(str(oracle.total(hand, starter)))
    press(drill, "Check")
    expect(drill).to_contain_text("1 of 1")
    visitor.open("practice")
    assert cards_in(drill) == first


def it_is_all_there(visitor):
    box = exercise(visitor.open("00_start_here"), "swap-the-jack")
    expect(box.get_by_label("Your answer")).to_have_value("29 - 1")
    expect(box).to_contain_text("Right")
    drill = live(visitor.open("practice"), "Drill")
    open_fold(drill, "Topic: Runs")
    expect(button(drill, "Runs")).to_have_attribute("aria-pressed", "true")
    expect(drill).to_contain_text("1 of 1")
    contents = live(visitor.open("index"), "MyProgress")
    expect(contents).to_contain_text("Go on with Start here")
    expect(contents).to_contain_text("1 of 3 exercises")
    return contents


def hand_in_and_restore(visitor, folder):
    contents = it_is_all_there(visitor)
    contents.get_by_label("Your name").fill("Élève <b>1</b>")
    with visitor.page.expect_download() as download:
        press(contents, "Hand in")
    download.value.save_as(file := folder / download.value.suggested_filename)
    assert json.loads(file.read_text().splitlines()[0])["name"] == "Élève <b>1</b>"
    press(contents, "Start again", "No, keep it", "Start again")
    expect(contents).to_contain_text("1 of 3 exercises")
    press(contents, "Yes, start again")
    expect(contents).to_contain_text("0 of 3 exercises")
    assert visitor.stored("rows") == []
    contents.get_by_label("Restore").set_input_files(file)
    expect(contents).to_contain_text("Restored the work of 'Élève <b>1</b>': 5 new records")
    return file


def test_work_is_kept_handed_in_and_restored_on_another_device(visit, tmp_path):
    phone, laptop = visit(**PHONE), visit()
    a_lesson_and_a_drill(phone)
    file = hand_in_and_restore(phone, tmp_path)
    contents = live(laptop.open("index"), "MyProgress")
    contents.get_by_label("Restore").set_input_files(__file__)
    expect(contents).to_contain_text("is not a cribedu progress file")
    contents.get_by_label("Restore").set_input_files(file)
    expect(contents).to_contain_text("5 new records")
    it_is_all_there(laptop)


@pytest.mark.exhaustive
def test_all_of_that_with_the_server_gone(visit, built, tmp_path):
    with serving(built) as address:
        visitor = visit(address)
        visitor.open("glossary")
        visitor.wait_until_kept()
    a_lesson_and_a_drill(visitor)
    hand_in_and_restore(visitor, tmp_path)
    page = visitor.open("04_the_score_distribution", ready=False)
    assert all(page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)"))


@pytest.mark.exhaustive
def test_a_rebuilt_site_replaces_the_old_one(visit, built, tmp_path, monkeypatch):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    with serving(tmp_path) as address:
        visitor = visit(address)
        page = visitor.open("glossary")
        visitor.wait_until_kept()
        (old,) = page.evaluate("caches.keys()")
        monkeypatch.setattr(pages, "_SITE_TITLE", "A new name")
        build(tmp_path)
        assert "A new name" in visitor.open("glossary").title()
        page.evaluate("navigator.serviceWorker.ready.then(it => it.update()).then(() => true)")
        for _ in range(300):
            if old not in (kept := page.evaluate("caches.keys()")):
                break
            page.wait_for_timeout(100)
    assert len(kept) == 1
    assert old not in kept
    assert visitor.open("index").title() == "A new name"


@pytest.mark.exhaustive
def test_taps_made_while_python_loads_are_kept_and_a_drill_waits(visit):
    visitor, held = visit(**PHONE), []
    visitor.context.route("**/pyodide.module.js", lambda route: held.append(route))
    page = visitor.open("01_counting_a_hand", ready=False)
    counter = live(page, "HandCounter").first
    deck = counter.get_by_role("group", name="Deck")
    open_fold(counter, "More hands")
    press(counter, "The perfect hand", "Crib")
    answer(exercise(page, "pairs"), "8")
    expect(page.get_by_text("Python is starting")).to_be_visible()
    expect(page.locator(".panel-Drill .live")).to_have_attribute("inert", "")
    held[0].continue_()
    expect(counter).to_contain_text("Total 29")
    expect(button(counter, "Crib")).to_have_attribute("aria-pressed", "true")
    expect(exercise(page, "pairs")).to_contain_text("Right")
    expect(page.locator("[inert], [data-pending]")).to_have_count(0)

    def gap():
        return deck.bounding_box()["y"] - counter.bounding_box()["y"]

    press(counter, "Put back the five of spades")
    expect(counter).to_contain_text("Now pick the starter")
    full = gap()
    press(counter, "Clear")
    expect(counter).to_contain_text("Pick 4 cards")
    assert gap() == pytest.approx(full, abs=3)  # The deck stays under the finger.
    button(counter, "ace of clubs").focus()
    page.keyboard.press("ArrowDown")
    expect(button(counter, "eight of clubs")).to_be_focused()


WRONG_TYPE = {"content_type": "application/octet-stream", "body": ""}
NOT_WEBASSEMBLY = {"content_type": "application/wasm", "body": "\0asm, of a later kind"}


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("file", "reply", "cause"),
    [
        ("pyodide.asm.wasm", {"status": 404}, "did not give.*pyodide.asm.wasm: 404"),
        ("cribedu.zip", {"status": 403}, "did not give.*cribedu.zip: 403"),
        ("worker.js*", {"status": 404}, "did not give.*worker.js: 404"),
        ("page.js", {"status": 404}, "did not give.*page.js: 404"),
        ("pyodide.asm.wasm", WRONG_TYPE, "wrong type.*pyodide.asm.wasm: application/octet"),
        ("storage.js", WRONG_TYPE, "wrong type.*storage.js: application/octet"),
        ("pyodide.asm.wasm", NOT_WEBASSEMBLY, "browser is too old.*Safari 16.4"),
        ("python_stdlib.zip", None, "could not be fetched.*python_stdlib.zip"),
    ],
)
def test_if_python_cannot_start_the_page_says_why_and_stays_readable(visit, file, reply, cause):
    visitor = visit(service_workers="block")
    visitor.context.route(f"**/{file}", lambda r: r.fulfill(**reply) if reply else r.abort())
    page = visitor.open("00_start_here", ready=False)
    expect(page.locator("[data-cause]:visible")).to_have_text(re.compile(cause))
    expect(page.get_by_text("Python could not start")).to_be_visible()
    expect(page.locator(".picture").first).to_be_visible()
    visitor.faults.clear()  # Here they are expected.


def test_without_javascript(visit):
    page = visit(java_script_enabled=False).open("02_flushes_nobs_and_the_crib", ready=False)
    expect(page.locator(".panel-HandCounter .picture")).to_be_visible()
    page.get_by_text("Show the answer").first.click()
    expect(page.locator(".source").first).to_be_hidden()
    page.get_by_role("checkbox", name="Code").check()
    expect(page.locator(".source").first).to_be_visible()
    expect(page.get_by_text("can add a fifth card to a flush")).to_be_visible()


@pytest.mark.parametrize(
    "name", ["index", "worksheet", "teaching", *(path.stem for path in lessons.lesson_files())]
)
def test_every_page_takes_its_solutions_fits_a_phone_and_passes_axe(visit, axe, name):
    page = visit(has_touch=True).open(name)
    site.unfold(page)
    boxes = live(page, "Exercise").all()
    solutions = [
        text.removeprefix("Answer: ")
        for text in page.get_by_text(re.compile("^Answer: ")).all_inner_texts()
    ]
    for box, solution in zip(boxes, solutions, strict=True):
        answer(box, solution)
        expect(box).to_contain_text("✓ Right")
    expected = [
        each.exercises for each in lessons.outline() if each.name == name and not each.needs_python
    ]
    assert len(boxes) == sum(map(len, expected))
    page.evaluate(axe)
    for width, theme in ((768, "dark"), (360, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert page.evaluate(site.TOO_WIDE) + page.evaluate(site.TOO_SMALL) == []
        assert site.violations(page) == []


def test_an_older_browser_is_told_so(visit):
    notice = (visitor := visit()).open("glossary").get_by_text("so parts of this page may")
    expect(notice).to_be_hidden()
    visitor.context.add_init_script("CSS.supports = (what) => !what.includes(':has')")
    visitor.open("glossary")
    expect(notice).to_be_visible()


def test_a_double_tap_on_an_ipad_acts_once(visit):
    drill = live(visit().open("practice"), "Drill")
    card = drill.locator("[data-action=tap]").first
    card.evaluate(TWO_TAPS_ON_AN_IPAD)
    press(drill, "Hint")  # Its answer comes after any that the second tap would have had.
    expect(drill.locator("[data-pending]")).to_have_count(0)
    expect(drill).to_contain_text("Look")
    expect(card).to_have_attribute("aria-pressed", "true")


@pytest.mark.exhaustive
def test_a_verdict_goes_when_its_answer_is_changed(visit):
    pairs = exercise(visit().open("01_counting_a_hand"), "pairs")
    answer(pairs, "8 ")
    expect(right := pairs.get_by_text("Right")).to_be_visible()
    pairs.get_by_label("Your answer").fill("99")
    expect(right).to_be_hidden()
    answer(pairs, "")
    expect(pairs).to_contain_text("Type your answer in the box first")
    expect(right).to_be_hidden()
    answer(pairs, "4 + 4")
    expect(right).to_be_visible()

"""Click through every widget in real JupyterLab."""

import re
import urllib.error
import urllib.request
from itertools import combinations

import pytest
from playwright.sync_api import expect

import cribedu as cb
from cribedu import classroom
from cribedu.display.faces import board
from cribedu.display.html import framed
from tests.support.game_driver import act, log_of_a_new_game, play_until
from tests.support.jupyterlab_driver import CURRENT, Lab, button, open_fold, press, server

FOUR_FIVES = 'import cribedu as cb; cb.widgets.DistributionExplorer(holding="5C 5D 5H 5S")'


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    (lessons := tmp_path_factory.mktemp("lab") / "lessons").mkdir()
    (lessons / "my-progress.jsonl").write_text(log_of_a_new_game(seed=3))
    with server(lessons.parent) as printed:
        yield printed


@pytest.fixture(scope="module")
def lab(browser, address):
    return Lab(browser, address)


def test_the_course_opens_on_the_first_lesson_with_a_picture_and_a_token(lab, address):
    expect(lab.notebook).to_contain_text("Start here")
    expect(lab.notebook).to_contain_text("This is only a picture. Run the cell above")
    expect(lab.notebook.locator(".jp-OutputArea")).not_to_contain_text(["model not found"])
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
        direct.open(address.split("/lab")[0] + "/api/contents")
    refusal.value.close()


def test_counter(lab):
    counter = lab.run("00_start_here").first
    press(counter, "ace of hearts", "two of hearts", "six of hearts", "nine of hearts")
    expect(counter).to_contain_text("Now pick the starter")
    press(counter, "king of clubs")
    expect(counter).to_contain_text("Total 6")
    counter.get_by_role("listitem").first.hover()
    expect(counter.locator("[data-lit=true]")).to_have_count(2)
    press(counter, "Crib")
    expect(counter).to_contain_text("Total 2")
    open_fold(counter, "More hands")
    press(counter, "The perfect hand", "Swap the jack of spades with the starter")
    expect(counter).to_contain_text("Total 28")
    press(counter, "One step at a time", "Next")
    expect(counter).to_contain_text("So far: 2")
    expect(counter.locator(".cb-current")).to_have_count(2)
    press(counter, "One step at a time")
    counter.get_by_role("textbox").fill("5H <i>6X</i>")
    counter.get_by_role("textbox").press("Enter")
    expect(counter.locator("[role=alert]:not(:empty)")).to_contain_text("'<i>6X<' is not a card")


def test_counter_by_keyboard_fires_no_shortcut(lab):
    counter = lab.run("01_counting_a_hand").first
    press(counter, "Clear")
    expect(counter).to_contain_text("Pick 4 cards")
    cells = lab.notebook.locator(".jp-Cell").count()
    button(counter, "ace of clubs").focus()
    keys = "Enter ArrowRight Space d d ArrowDown Enter ArrowRight Enter x End Enter"
    for key in keys.split():
        lab.page.keyboard.press(key)
    expect(counter).to_contain_text("Total 14")  # A♣ 2♣ 2♦ 3♦ K♠: 3 fifteens, a double run
    expect(button(counter, "Random deal")).to_be_focused()  # The deck has gone.
    for key in ("Tab", "d", "d", "b"):
        lab.page.keyboard.press(key)
    expect(button(counter, "Put back the ace of clubs")).to_be_focused()
    assert lab.notebook.locator(".jp-Cell").count() == cells
    counter.get_by_role("listitem").last.focus()
    expect(counter.locator("[data-lit=true]")).to_have_count(3)


def test_hand_stepper(lab):
    stepper = lab.run("03_the_perfect_29").first
    press(stepper, *["Next"] * 13)
    expect(stepper).to_contain_text("So far: 16")
    press(stepper, "Back")
    expect(stepper).to_contain_text("So far: 14")
    press(stepper, *["Next"] * 9)
    expect(stepper).to_contain_text("Total 29")


def test_the_ceilings(lab):
    expect(widgets := lab.run("03_the_perfect_29")).to_have_count(4)
    _, four, _, chains = widgets.all()
    press(four, "J")
    four.get_by_role("button", name="Four alike").click()
    press(four, "5")
    expect(four).to_contain_text("Total 29")
    press(chains, "5")
    expect(chains.get_by_title("2 + 3 + 5 + 5", exact=True)).to_contain_text("15")


def test_sketching_and_dealing(lab):
    expect(widgets := lab.run("04_the_score_distribution")).to_have_count(3)
    sketcher, simulator, _ = widgets.all()
    sketcher.get_by_role("slider").first.focus()
    for key in ("ArrowRight", "PageUp", "ArrowUp", "Tab", "Enter"):
        lab.page.keyboard.press(key)
    expect(sketcher).to_contain_text("Your sketch peaks at 1, and the true bars peak at 4")
    expect(sketcher).to_contain_text("Yours add up to 6%")
    press(simulator, "Deal 1,000", "Deal 1")
    expect(simulator).to_contain_text("1,001 deals")


def test_adding_hands_and_piling_up_intervals(lab):
    lab.open("09_real_hands")
    lab.wait_for_kernel()
    (adder := lab.run_cell("HandAdder(").locator(".cribedu")).get_by_role("slider").fill("9")
    expect(adder).to_contain_text("9 hands: mean 73.2")
    lab.open("10_skill_or_luck")
    lab.wait_for_kernel()
    press(matches := lab.run_cell("MatchSimulator(").locator(".cribedu"), "Play 20")
    expect(matches.locator(".cb-interval")).to_have_count(20)


def test_explorer(lab):
    explorer = lab.run("explore").first
    act(explorer, "five of hearts")
    open_fold(explorer, "More options")
    explorer.get_by_role("slider", name="Starter's rank").fill("5")
    expect(explorer).to_contain_text('cb.distribution(starter="5")')
    expect(explorer).to_contain_text("mean 6.704")
    press(explorer, "Log")
    explorer.get_by_role("button", name="Score 29:").click()
    expect(explorer).to_contain_text("4 of 999,600 cases")


def test_discard_trainer(lab):
    trainer = lab.run("06_choosing_a_discard").first
    press(trainer, "Clear", *(card.name for card in cb.parse_cards("2C 3D 7H 8S 8C KD")))
    press(trainer, "Throw the two of clubs", "Throw the three of diamonds")
    expect(trainer).to_contain_text("You are throwing")
    expect(trainer.get_by_role("table")).to_have_count(0)
    press(trainer, "Show the ranking")
    expect(trainer).to_contain_text("Nothing beats")
    press(trainer, "Pone", "Show the ranking")
    expect(trainer).to_contain_text("The best throw is 2♣ and K♦")


def test_drill_by_tapping_with_one_wrong_claim(lab):
    drill = lab.run("practice").first
    expect(drill.locator("[data-card]")).to_have_count(5)
    cards = [
        cb.Card.parse(c.get_attribute("data-card")) for c in drill.locator("[data-card]").all()
    ]
    press(drill, *(card.name for card in cards), "Fifteen")
    expect(drill).to_contain_text(f"Those cards add up to {sum(card.value for card in cards)}")
    count = cb.explain(cards[:4], cards[4])
    for combination in count.combinations:
        press(drill, *(card.name for card in combination.cards), "Fifteen")
    press(drill, "That's all")
    expect(drill).to_contain_text(f"Right: it scores {count.total}")
    expect(drill).to_contain_text("0 of 1")
    expect(button(drill, "Next hand")).to_be_focused()


def test_pegging_and_the_board(lab):
    widgets = lab.run("07_the_rest_of_the_deal")
    expect(widgets).to_have_count(4)
    trainer, _, endgame, _ = widgets.all()
    press(trainer, "Clear")
    for name in ("four of clubs", "six of hearts", "five of spades"):
        press(trainer, name)
        expect(trainer).to_contain_text("How many points")
        trainer.get_by_role("textbox").fill("0")
        press(trainer, "Check")
        expect(trainer).to_contain_text("Pick a card to lay")
    expect(trainer).to_contain_text("Not 0. The 5♠ pegs 5")
    press(endgame, *["Next"] * 10)
    expect(endgame).to_contain_text("Pone reaches 121 and wins")
    expect(endgame.get_by_title("dealer: hole 120")).to_be_visible()


@pytest.mark.exhaustive
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_worksheet_prints_one_page_for_each_student(browser, tmp_path, paper):
    sheet, *_ = classroom.worksheet(tmp_path, seed=1, students=["Student 1", "Student 2"])
    page = browser.new_page()
    page.goto(sheet.as_uri())
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2


@pytest.mark.exhaustive
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_every_printed_page_has_the_name_and_the_seed(browser, tmp_path, paper):
    names = ["Student 1", "Student 2"]
    topics = "mixed,pegging,probability,expectation"
    sheet, *_ = classroom.worksheet(tmp_path, topic=topics, hands=17, seed=41, students=names)
    page = browser.new_page()
    page.goto(sheet.as_uri())
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 6
    assert page.locator("section header bdi").all_inner_texts() == sorted(names * 3)
    expect(page.locator("section", has_text="Seed: 41")).to_have_count(6)
    assert page.locator(".number").all_inner_texts() == [str(n) for n in range(1, 18)] * 2


@pytest.mark.exhaustive
def test_a_double_click_or_tap_acts_once(browser, address):
    lab = Lab(browser, address, has_touch=True)
    lab.open("02_flushes_nobs_and_the_crib")
    lab.wait_for_kernel()
    drill = lab.run_cell('Drill("flushes"').locator(".cribedu")
    card = drill.locator("[data-action=tap]").first
    card.dblclick()
    press(drill, "Hint")  # Its answer comes after any that the second click would have had.
    expect(drill).to_contain_text("Look at the")
    expect(card).to_have_attribute("aria-pressed", "true")
    box = button(drill, "Hint").bounding_box()
    for _ in range(2):
        lab.page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    card.click()
    expect(card).to_have_attribute("aria-pressed", "false")
    expect(drill).to_contain_text("left to find")
    expect(drill).not_to_contain_text("Here is one")
    lab.page.close()


@pytest.mark.exhaustive
def test_an_error_is_in_view_beside_its_control(browser, address):
    lab = Lab(browser, address, width=768, height=500)
    lab.open("explore")
    lab.wait_for_kernel()
    explorer = lab.run_cell("DistributionExplorer(", FOUR_FIVES).locator(".cribedu")
    error = explorer.locator("[role=alert]:not(:empty)")
    act(explorer, "two of clubs")
    open_fold(explorer, "More options")
    rank, ace = explorer.get_by_role("slider"), button(explorer, "ace of clubs")
    for control, use, words in (
        (rank, lambda: rank.fill("5"), "No five is left"),
        (ace, ace.click, "Four cards are held"),
    ):
        use()
        expect(error).to_contain_text(words)
        expect(error).to_be_in_viewport(ratio=0.9)
        expect(control).to_be_in_viewport()
    lab.page.close()


@pytest.mark.exhaustive
@pytest.mark.parametrize("width", [320, 440, 768, 1366])
def test_each_peg_is_inside_its_own_hole(browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_content(framed(board({"pone": (116, 121), "dealer": (119, 120)}, 121)))
    boxes = page.locator("span").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert len(boxes) == 2 * 122
    assert len({(round(box["width"]), round(box["height"])) for box in boxes}) == 1
    for a, b in combinations(boxes, 2):
        assert max(abs(a["x"] - b["x"]), abs(a["y"] - b["y"])) > a["width"] - 0.1
    assert max(box["right"] for box in boxes) <= width
    page.close()


@pytest.mark.exhaustive
def test_a_deal_by_keyboard_and_mouse_which_survives_a_restart(lab):
    game = lab.run("play").first
    button(game, "Cut").focus()
    lab.page.keyboard.press("Enter")
    expect(game).to_contain_text("Tap two cards")
    for key in ("Enter", "Tab", "Enter"):  # The focus has moved to the first card.
        lab.page.keyboard.press(key)
    expect(game.locator(".cb-card[aria-pressed=true]")).to_have_count(2)
    act(game, "Throw")
    play_until(game, "end of the deal")
    expect(game).to_contain_text("The coach, on this deal")
    before = game.inner_text()
    lab.page.evaluate(f"{CURRENT}.sessionContext.restartKernel()")
    expect(game).to_have_attribute("data-state", "gone")
    expect(lab.run("play").first).to_have_attribute("data-state", "live")
    assert game.inner_text() == before


@pytest.mark.exhaustive
def test_the_coachs_link_opens_its_lesson(lab):
    game = lab.run("play").first
    play_until(game, "wins?, by 121")
    link = game.get_by_role("link")
    with lab.page.expect_popup() as opened:
        link.click()
    notebook = link.get_attribute("href")
    opened.value.wait_for_function(f"{CURRENT}?.context?.path === '{notebook}'")
    opened.value.close()


@pytest.mark.exhaustive
def test_a_long_job_shows_a_bar_that_is_not_an_error_and_is_not_saved(browser, tmp_path):
    with server(tmp_path, TQDM_DELAY="0") as address:
        lab = Lab(browser, address)
        lab.wait_for_kernel()
        endless = (
            'import cribedu as cb; cb.game.match(*[cb.game.player("casual")] * 2, games=10**6)'
        )
        cell = lab.run_cell("cb.explain(", endless)
        expect(cell.get_by_text("cribedu is playing")).to_be_visible()
        expect(cell.locator("[data-mime-type*=stderr]")).to_have_count(0)
        lab.command("notebook:interrupt-kernel")
        expect(cell).to_contain_text("KeyboardInterrupt")
        expect(cell.get_by_text("cribedu is playing")).to_have_count(0)
        lab.command("docmanager:save")
        lab.page.close()
    saved = (tmp_path / "lessons" / "00_start_here.ipynb").read_text(encoding="utf-8")
    assert "games=10**6" in saved
    assert "widget-view" not in saved

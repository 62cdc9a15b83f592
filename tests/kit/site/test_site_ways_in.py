"""The first deal, the game's pace, the tools, and lessons A and B, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from cribedu import classroom
from tests.support import site_driver as site
from tests.support.game_driver import act, log_of_a_new_game, play_until, prompt, step
from tests.support.jupyterlab_driver import button, open_fold
from tests.support.site_driver import PHONE, in_view, is_sound, keys, live, wait_for_python

# A whole game's pauses would take minutes. Short timers are left alone.
HURRY = """const wait = setTimeout;
window.setTimeout = (then, ms, ...rest) => wait(then, ms > 1000 ? ms / 25 : ms, ...rest)"""
SIX, OTHER_SIX, EIGHT = "six of clubs", "six of diamonds", "eight of spades"
NINE, TEN = "nine of diamonds", "ten of clubs"
# What is asked, a wrong move, what is said of it, and the right move.
FIRST_DEAL = [
    ("Tap the 2♦", [NINE], "go well together", ["two of diamonds", "king of spades", "Throw"]),
    ("Press Cut", [], "", ["Cut"]),
    ("Press Next", [], "Now comes the play", ["Next"]),
    ("Tap your 6♣", [f"Lay the {TEN}"], "This time", [f"Lay the {SIX}"]),
    ("Press Next", [], "An ace adds 1", ["Next"]),
    ("the card that makes 15", [f"Lay the {NINE}"], "you want 15", [f"Lay the {EIGHT}"]),
    ("How many holes", ["4"], "Making the count 15", ["2"]),
    ("Press Next", [f"Lay the {NINE}"], "Read the new rule", ["Next"]),
    ("press Go", [f"Lay the {NINE}"], "past 31", ["Go"]),
    ("Press Next", [], "laid the last card", ["Next"]),
    ("Lay either", ["Go"], "only when no card fits", [f"Lay the {TEN}"]),
    ("your last card", ["Go"], "only when no card fits", [f"Lay the {NINE}"]),
    ("holes just for the run", ["1"], "three cards", ["3", "Next"]),
    ("press Fifteen", [SIX, EIGHT, "Fifteen"], "14", [SIX, NINE, "Fifteen"]),
    ("another fifteen", [SIX, NINE, "Fifteen"], "already", [OTHER_SIX, NINE, "Fifteen"]),
    ("press Pair", ["Pair"], "Tap the cards first", [SIX, OTHER_SIX, "Pair"]),
    ("press Run", [SIX, EIGHT, NINE, "Run"], "✗", [EIGHT, NINE, TEN, "Run"]),
    ("That is all", ["7"], "Add up your points", ["9", "Next", "Next"]),
    ("Press Next", [], "is called nobs", ["Next"]),
    ("Press Next", [], "a whole deal", ["Next"]),
]


def pages_in(pdf):
    return len(re.findall(rb"/Type\s*/Page\b", pdf))


def test_the_first_deal_on_a_phone_with_a_wrong_move_at_each_step(visit, axe):
    page = visit(**PHONE).open("index")
    page.get_by_role("link", name="Your first deal").click()
    page.locator(".page-first_deal").wait_for()
    wait_for_python(page)
    game = live(page, "FirstDeal")
    for asked, wrong, said, right in FIRST_DEAL:
        expect(game.locator(".cb-prompt")).to_contain_text(asked)
        act(game, *wrong)
        expect(game).to_contain_text(said)
        in_view(game.locator(".cb-prompt"), game.locator("[data-card]").last)
        is_sound(page, axe)
        act(game, *right)
    expect(game).to_contain_text("You 15 · Computer 14")
    act(game, "Play on")
    page.reload()
    expect(game.locator(".cb-prompt")).to_contain_text("two cards for your crib")


@pytest.mark.exhaustive
def test_a_whole_game_needs_no_tap_for_the_computer_and_a_reload_loses_nothing(visit):
    (visitor := visit(**PHONE)).store(log_of_a_new_game(seed=3, stepping="off"))
    game = live(page := visitor.open("play"), "Game")
    play_until(game, "Tap a card")
    step(game)
    expect(game.locator(".cb-prompt")).to_have_text("The computer's turn.")
    laid = game.locator(".cb-yours").inner_text()
    visitor.context.add_init_script(HURRY)
    visitor.open("play")
    expect(game.locator(".cb-pile .cb-theirs")).to_have_count(1)
    assert game.locator(".cb-yours").inner_text() == laid
    gos = 0
    while "by 121" not in (asked := play_until(game, "")):
        assert not button(game, "Next").count()
        if "Say go" in asked:
            button(game, "Go").focus()
            keys(page, "Enter")
            expect(game).not_to_contain_text("Say go.")
            if "Tap a card" in play_until(game, ""):
                expect(game.locator(".cb-mine button").first).to_be_focused()
                gos += 1
        else:
            step(game)
    assert gos


@pytest.mark.exhaustive
def test_calling_and_checking_on_a_phone(visit, axe):
    (visitor := visit(**PHONE)).store(log_of_a_new_game(seed=3))
    game = live(page := visitor.open("play"), "Game")
    open_fold(game, "Options")
    act(game, "Call my points", "Computer miscounts")
    play_until(game, "Call your points")
    act(game, "14")
    in_view(button(game, "14"), game.get_by_text("Not 14"))
    is_sound(page, axe)
    while "Is that total right" not in prompt(game):
        act(game, "0") if "Call your" in prompt(game) else step(game)
    is_sound(page, axe)
    act(game, "Agree")
    expect(game).to_contain_text(re.compile(r"(hand|crib) scores \d+"))


def test_the_tools_take_five_taps_and_open_links(visit, axe):
    visitor = visit(**PHONE, color_scheme="dark")
    tools = live(page := visitor.open("tools"), "TableTools")
    for card in ("five of clubs", "five of diamonds", "five of hearts", "jack of spades"):
        in_view(button(tools, "ace of clubs"), button(tools, "king of spades"))
        act(tools, card)
    act(tools, "five of spades")
    in_view(tools.get_by_text("Total 29"))
    assert page.evaluate("scrollY") < 60
    link = tools.get_by_role("link").get_attribute("href")
    assert link == f"{visitor.address}tools.html#hand=5C5D5HJS&starter=5S"
    for ending, shown in (
        ("deal=2C3D7H8S8CKD", "Throw 2♣ and 3♦"),
        ("play=7+8+9+5+4+3+Q+K", "start at card 5"),
        ("hand=5C5C", "could not be opened"),
        ("hand=5C5D5HJS&starter=5S", "Total 29"),
    ):
        page.goto(f"{visitor.address}tools.html#{ending}")
        expect(tools).to_contain_text(shown)
        is_sound(page, axe)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["index", "tools"])
def test_a_page_can_go_on_a_home_screen(visit, name):
    page = (visitor := visit()).open(name)
    browser = visitor.context.new_cdp_session(page)
    manifest = browser.send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["startUrl"] == page.url
    for icon in manifest["manifest"]["icons"]:
        assert visitor.context.request.get(icon["url"]).body().startswith(b"\x89PNG")


@pytest.mark.exhaustive
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_rules_card_and_each_plan_print_on_one_page(visit, paper):
    (visitor := visit()).context.add_init_script("window.print = () => {}")
    assert pages_in(visitor.open("tools").pdf(format=paper)) == 1
    for number in range(3):
        page = visitor.open("teaching")
        page.get_by_role("button", name="Print this plan").nth(number).click()
        assert pages_in(page.pdf(format=paper)) == 1


@pytest.mark.exhaustive
@pytest.mark.parametrize("difficulty", ["easier", "standard", "harder"])
def test_six_questions_with_diagrams_fit_a_page(browser, tmp_path, difficulty):
    students, page = [f"Student {n}" for n in range(4)], browser.new_page()
    for topic in ("events", "two-cards"):
        options = {"topic": topic, "hands": 6, "seed": 1, "difficulty": difficulty}
        page.goto(classroom.worksheet(tmp_path / topic, students=students, **options)[0].as_uri())
        assert [pages_in(page.pdf(format=paper)) for paper in ("A4", "Letter")] == [4, 4]
    page.close()


def test_lessons_a_and_b_by_keyboard(visit, axe):
    page = (visitor := visit(**PHONE)).open("A_one_card")
    button(cutter := live(page, "CutSimulator").first, "Cut 1").focus()
    keys(page, "Tab Tab Enter")
    expect(cutter).to_contain_text("of 100 were worth 10")
    button(explorer := live(page, "EventExplorer").last, "Five").first.focus()
    keys(page, "End Enter")
    expect(explorer).to_contain_text("26/52 + 16/52 − 8/52 = 34/52")
    is_sound(page, axe)

    tree = live(visitor.open("B_two_cards"), "TreeBuilder").first
    tree.get_by_label("Chance").focus()
    for number, chance in enumerate(("2/5", "0.6", "1/4", "75%", "1/2", "2/4", "2/20")):
        page.keyboard.type(chance)
        keys(page, "Enter")
        expect(tree.get_by_label("Chance")).to_have_attribute("data-key", f"out/{number + 1}")
    in_view(tree.get_by_label("Chance"), tree.get_by_text("Yes: 2 of the 20 ways"))
    (reader := live(page, "TreeReader").first).get_by_role("button").first.focus()
    keys(page, "Enter Tab Tab Enter Tab Tab ArrowRight")
    expect(reader).to_contain_text("Now it is 16/28")
    is_sound(page, axe)


@pytest.mark.exhaustive
@pytest.mark.parametrize("topic", ["events", "two-cards"])
def test_a_papers_diagrams_can_be_filled_in_on_a_phone(visit, axe, topic):
    page = (visitor := visit(**PHONE)).page
    page.goto(f"{visitor.address}worksheet.html#seed=1&hands=6&topic={topic}")
    paper = site.begin(page, "Student 1")
    (gap := paper.locator(".cb-gap").first).fill("7")
    paper.get_by_label("Answer 1", exact=True).fill("50")
    paper.get_by_label("Answer 2", exact=True).fill("1/2")
    act(paper, "Hand in")
    expect(gap).to_have_value("7")
    is_sound(page, axe)

"""A lesson is something to do: by touch, mouse or keyboard, with the reply beside the tap."""

import pytest
from playwright.sync_api import expect

from cribedu.kit import lessons
from tests.support import site_driver as site
from tests.support.game_driver import act, log_of_a_new_game, prompt, step
from tests.support.jupyterlab_driver import button, open_fold
from tests.support.site_driver import PHONE, in_view, is_sound, keys, live


def test_the_first_screen_has_a_live_counter_and_a_whole_count_fits_a_phone(visit):
    counter = live(page := visit(**PHONE).open("index"), "HandCounter")
    cards, lines = counter.locator("[data-card]"), counter.get_by_role("listitem")
    in_view(cards.first, counter.get_by_text("Total 16"), lines.last)
    open_fold(counter, "More hands")
    act(counter, "The perfect hand")
    in_view(cards.first, counter.get_by_text("Total 29"), lines.last)
    act(counter, "One step at a time", *["Next"] * 15)
    in_view(cards.first, counter.get_by_text("So far: 29"), lines.last, button(counter, "Next"))
    pictures = live(page, "MyProgress").locator("li img")
    loaded = pictures.evaluate_all("all => all.map((each) => each.naturalWidth > 0)")
    assert loaded == [True] * sum(map(len, lessons.PARTS.values()))


@pytest.mark.parametrize("screen", [PHONE, {"width": 1280, "height": 720}])
def test_the_first_screen_has_one_way_in_and_a_line_lights_up_its_cards(visit, screen):
    counter = live(page := visit(**screen).open("index"), "HandCounter")
    start = page.get_by_role("link", name="Start the course")
    teachers = page.get_by_role("banner").get_by_role("link", name="For teachers")
    in_view(start, teachers, *counter.locator("[data-card]").all())
    expect(start).to_have_attribute("href", "00_start_here.html")
    line = counter.get_by_role("listitem").last
    line.tap() if screen is PHONE else line.hover()
    lit = counter.locator("[data-lit=true]")
    assert lit.evaluate_all("all => all.map((card) => card.dataset.card)") == ["4C", "5H", "6S"]
    act(counter, "Put back the king of hearts")
    expect(button(counter, "ace of clubs")).to_be_focused()
    act(counter, "four of spades")
    in_view(counter.get_by_text("Total 24"))


def test_expected_points_shows_no_more_than_fifty_buttons_on_a_phone(visit):
    page = visit(**PHONE).open("05_expected_points")
    buttons = page.locator("button, [role=button]").filter(visible=True)
    assert 0 < buttons.count() <= 50
    act(live(page, "Simulator").first, "Deal 1,000")
    assert buttons.count() <= 50


@pytest.mark.exhaustive
def test_on_a_phone_the_reply_is_beside_the_tap(visit):
    (visitor := visit(**PHONE)).store(log_of_a_new_game(seed=3))
    pegging = live(page := visitor.open("07_the_rest_of_the_deal"), "PeggingTrainer")
    act(pegging, "five of spades")
    in_view(button(pegging, "five of spades"), pegging.get_by_text("How many points"))
    pegging.get_by_role("textbox").fill("2")
    act(pegging, "Check")
    in_view(button(pegging, "Check"), pegging.get_by_text("Not 2."))
    step(game := live(page, "Game"))
    act(game, "Hint")
    in_view(button(game, "Hint"), game.locator("[data-reply]"))

    trainer = live(visitor.open("06_choosing_a_discard"), "DiscardTrainer").first
    act(trainer, "Throw the eight of spades", "Throw the seven of hearts", "Show the ranking")
    ranking = trainer.get_by_role("table").first
    in_view(button(trainer, "Show the ranking"), ranking)
    assert ranking.evaluate("table => parseFloat(getComputedStyle(table).fontSize)") >= 12


@pytest.mark.exhaustive
def test_the_game_fits_1280_by_720_to_its_end(visit):
    (visitor := visit(width=1280, height=720)).store(log_of_a_new_game(seed=3))
    game, tallest = live(visitor.open("play"), "Game"), 0
    while "by 121" not in prompt(game):
        step(game)
        tallest = max(tallest, game.bounding_box()["height"])
    assert tallest <= 720


@pytest.mark.exhaustive
@pytest.mark.parametrize("by", ["touch", "mouse"])
def test_a_sketch_is_drawn_and_kept_and_its_true_bars_can_be_tapped(visit, axe, by):
    visitor = visit(**PHONE, color_scheme="dark" if by == "touch" else "light")
    sketcher = live(page := visitor.open("04_the_score_distribution"), "DistributionSketcher")
    sketcher.scroll_into_view_if_needed()
    first, tenth = (sketcher.locator("[role=slider] > :first-child").nth(n) for n in (0, 10))
    start, end = first.bounding_box(), tenth.bounding_box()
    points = [(start["x"] + start["width"] / 2, start["y"] + start["height"] / 3)]
    points.append((end["x"] + end["width"] / 2, end["y"] + end["height"]))
    drag(visitor, by, *points)
    heights = sketcher.get_by_role("slider").evaluate_all("all => all.map((e) => +e.ariaValueNow)")
    assert heights == [*range(20, 0, -2), *[0] * 20]
    act(sketcher, "Show the true bars")
    # The draft is sent at a pause too, so the first reply may not be the reply to this press.
    expect(sketcher).to_contain_text("Yours add up to 110%")
    visitor.open("04_the_score_distribution")
    expect(sketcher).to_contain_text("Yours add up to 110%")
    (bar := sketcher.get_by_role("button", name="Score 18:")).click()
    in_view(bar, sketcher.get_by_text("Fifteens").last)
    act(sketcher, "Higher")
    expect(sketcher).to_contain_text("never come to 19")
    is_sound(page, axe)


def drag(visitor, by, start, end):
    if by == "mouse":
        (mouse := visitor.page.mouse).move(*start)
        mouse.down()
        mouse.move(*end)
        return mouse.up()
    screen = visitor.context.new_cdp_session(visitor.page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        fingers = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    return None


@pytest.mark.parametrize(
    ("lesson", "widget", "pressed", "said"),
    [
        ("03_the_perfect_29", "CeilingTester", "Enter Tab ArrowRight Enter", "Total 20"),
        ("05_expected_points", "Simulator", "Enter Tab Tab Enter", "1,001 deals"),
        ("05_expected_points", "DistributionExplorer", "ArrowRight", 'starter="2"'),
        ("09_real_hands", "HandAdder", "ArrowRight ArrowRight ArrowRight", "4 hands: mean 32.5"),
        ("10_skill_or_luck", "MatchSimulator", "End Enter Tab Tab Tab Enter", "of 20 ("),
    ],
)
def test_by_keyboard_alone(visit, axe, lesson, widget, pressed, said):
    panel = live(page := visit(**PHONE).open(lesson), widget).first
    panel.locator("button, input").first.focus()
    keys(page, pressed)
    expect(panel).to_contain_text(said)
    site.unfold(page)
    is_sound(page, axe)


def test_a_simulators_bars_are_reached_by_keyboard_once_it_has_dealt(visit):
    simulator = live(page := visit(**PHONE).open("04_the_score_distribution"), "Simulator")
    act(simulator, "Deal 1,000")
    keys(page, "Tab End Enter")
    expect(simulator).to_contain_text("A score of 29")


def test_a_guess_opens_its_answer_and_is_there_beside_it_next_time(visit):
    page = (visitor := visit()).open("02_flushes_nobs_and_the_crib")
    choice, number = page.locator(".predict").all()
    act(choice, "Yes")
    expect(number.get_by_text("Total 2")).to_be_hidden()
    number.get_by_role("textbox").fill("6")
    act(number, "Guess")
    for _ in range(2):
        expect(choice.get_by_text("can add a fifth card to a flush")).to_be_visible()
        expect(choice).to_contain_text("You guessed: Yes")
        expect(number.get_by_text("Total 2")).to_be_visible()
        expect(number).to_contain_text("You guessed: 6")
        visitor.open("02_flushes_nobs_and_the_crib")


@pytest.mark.exhaustive
def test_a_widget_or_a_figure_fills_a_projector_and_stays_live(visit, axe):
    page = visit(width=1920, height=1080).open("05_expected_points")
    for stage in (".panel-Simulator", ".output:has(img)"):
        (enlarge := page.locator(stage).get_by_role("button", name="Enlarge")).click()
        shown = page.get_by_role("dialog").locator(stage)
        in_view(shown)
        box = shown.bounding_box()
        assert max(box["width"] / 1920, box["height"] / 1080) > 0.9
        if "Simulator" in stage:
            act(shown, "Deal 10")
            in_view(shown)
            is_sound(page, axe)
        page.keyboard.press("Escape")
        expect(enlarge).to_be_focused()
    expect(page.locator("main")).to_contain_text("10 deals: mean")


@pytest.mark.exhaustive
@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_cards_and_pegs_move_unless_the_reader_asks(visit, motion, moves):
    visitor = visit(reduced_motion=motion)
    visitor.context.add_init_script(
        """const animate = Element.prototype.animate;
        Element.prototype.animate = function (...given) {
          (window.moved ??= []).push(this.dataset.moves);
          return animate.apply(this, given);
        }"""
    )
    stepper = live(page := visitor.open("07_the_rest_of_the_deal"), "DealStepper").first
    act(stepper, "Next", "Next")
    assert ({"dealer", "4C"} <= set(page.evaluate("window.moved ?? []"))) == moves


def dealt_on(visitor):
    act(counter := live(visitor.open("index"), "HandCounter"), "Random deal")
    return counter.locator(".cb-count").inner_text()


@pytest.mark.exhaustive
def test_a_later_page_starts_from_a_snapshot_with_new_shuffles_or_else_from_cold(visit):
    visitor = visit(service_workers="block")
    visitor.open("index")
    visitor.wait_for_snapshot()
    # Only a start from cold leaves a basic snapshot.
    visitor.context.route(
        "**/warm.js*", lambda route: route.fulfill(content_type="text/javascript")
    )
    assert len({dealt_on(visitor) for _ in range(3)}) == 3
    assert snapshots(visitor) == ["warm"]
    snapshots(visitor, spoil=True)
    assert "Total" in dealt_on(visitor)
    assert snapshots(visitor) == ["basic"]


def snapshots(visitor, spoil=False):
    script = """async ([name, spoil]) => {
      const cache = await caches.open(name);
      const kept = await cache.keys();
      if (spoil) await cache.put(kept[0], new Response("not a snapshot"));
      return kept.map(({ url }) => url.match(/(\\w+)\\.snapshot/)[1]);
    }"""
    return visitor.page.evaluate(script, [f"cribedu-python {visitor.address}", spoil])


@pytest.mark.exhaustive
def test_a_browser_with_no_caches_starts_from_cold(visit):
    visitor = visit(service_workers="block")
    hidden = "delete WorkerGlobalScope.prototype.caches;"
    visitor.context.route(
        "**/python.js", lambda r: r.fulfill(response=(js := r.fetch()), body=hidden + js.text())
    )
    assert "Total" in dealt_on(visitor)
    assert snapshots(visitor) == []

"""A whole game on the site, on a phone, and the chance of winning it."""

import pytest
from playwright.sync_api import expect

from tests.support import site_driver as site
from tests.support.game_driver import (
    act,
    give_total,
    log_of_a_new_game,
    play_until,
    prompt,
    true_count,
)
from tests.support.jupyterlab_driver import open_fold
from tests.support.site_driver import live


@pytest.mark.exhaustive
def test_a_whole_game_with_a_wrong_count_and_a_reload(visit, axe):
    visitor = visit(width=360, height=740, has_touch=True)
    visitor.store(log_of_a_new_game(seed=3))
    game = live(page := visitor.open("07_the_rest_of_the_deal"), "Game")
    open_fold(game, "Options")
    act(game, "Muggins")
    play_until(game, "Count your")
    right = true_count(game)
    give_total(game, right + 30)
    expect(game).to_contain_text(f"Not {right + 30}")
    give_total(game, right - 1)
    expect(game).to_contain_text("calls muggins, and pegs the 1 that you missed")
    play_until(game, "Tap a card")
    before = game.locator(".cb-table").inner_text()

    game = live(visitor.open("play"), "Game")
    assert game.locator(".cb-table").inner_text() == before
    page.evaluate(axe)
    for moment in ("Tap a card", "Count your", "Tap two cards", "wins?, by 121"):
        play_until(game, moment)
        if "win" not in prompt(game):
            act(game, "Hint")
        assert page.evaluate(site.TOO_WIDE) + page.evaluate(site.TOO_SMALL) == []
        assert site.violations(page) == []
    expect(game.get_by_role("row", name="Your counting")).to_contain_text("−2")  # One by muggins.
    expect(game.get_by_role("img", name="Your chance began at")).to_be_visible()
    game.get_by_role("link", name="Open in the analyser").last.click()
    expect(live(page, "TableTools").locator(".cb-ranked").first).to_contain_text("wins")


def test_solving_the_race_and_moving_about_the_map(visit):
    page = visit(**site.PHONE).open("11_the_chance_of_winning")
    race, chances = live(page, "RaceSolver"), live(page, "WinMap")
    for typed, said in (("1", "Not 1."), ("0.5", "Right: 1/2 × 1 + 1/2 × 0 = 1/2")):
        race.get_by_label("Your chance").fill(typed)
        race.get_by_label("Your chance").press("Enter")
        expect(race).to_contain_text(said)
    expect(race.get_by_label("Your chance")).to_be_focused()
    site.in_view(race.get_by_role("table"), *race.get_by_role("status").all())
    chances.locator("[data-value='80 60']").tap()
    expect(chances.get_by_label("Pone", exact=True)).to_have_value("60")
    chances.get_by_label("Dealer", exact=True).press("ArrowLeft")
    expect(chances).to_contain_text("Dealer 79, pone 60")


def test_the_analyser_thinks_aloud_refuses_with_the_cause_and_has_a_link(visit, axe):
    tools = live(page := visit(**site.PHONE).open("tools"), "TableTools")
    act(tools, "Analyse")
    thinking = tools.get_by_text("Thinking…")
    expect(thinking).to_be_hidden()
    tools.get_by_label("Your cards").evaluate("box => box.dataset.pending = ''")
    expect(thinking).to_be_visible()
    for label, text in (("Your cards", "2 3 7 8 8 K"), ("Your score", "121")):
        tools.get_by_label(label).fill(text)
    tools.get_by_label("Your score").press("Enter")
    expect(tools.get_by_role("alert")).to_contain_text("121 ends the game")
    tools.get_by_label("Your score").fill("107")
    tools.get_by_label("Your score").press("Enter")
    expect(tools.locator(".cb-ranked")).to_have_count(15)
    site.in_view(tools.get_by_role("status"))
    site.is_sound(page, axe)
    ranking = tools.locator(".cb-ranked").first.inner_text()
    assert tools.get_by_role("link").evaluate("link => link.href") == page.url
    page.reload()
    page.wait_for_function("document.querySelector('[name=cards]')?.value.startsWith('2C')")
    assert tools.locator(".cb-ranked").first.inner_text() == ranking

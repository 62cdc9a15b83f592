"""A whole game on the site, on a phone."""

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
from tests.support.site_driver import live


def test_a_whole_game_with_a_wrong_count_and_a_reload(visit, axe):
    visitor = visit(width=360, height=740, has_touch=True)
    visitor.store(log_of_a_new_game(seed=3))
    game = live(page := visitor.open("07_the_rest_of_the_deal"), "Game")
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
    expect(game.get_by_role("row", name="Your counting")).to_contain_text("−1")
    game.get_by_role("link").click()
    expect(page.locator("h1")).not_to_have_text("Play")

"""Play the Game widget in a browser, from what is on the screen."""

import json
import re

from playwright.sync_api import expect

import cribedu as cb
from tests.support import oracle
from tests.support.jupyterlab_driver import button, press


def log_of_a_new_game(seed, stepping="on"):
    """A page's `Game()` draws its own seed, unless it has a game to resume."""
    answer = {"seed": str(seed), "stepping": stepping}
    start = {"id": "seeded", "at": "2026-01-01T00:00:00.000+00:00", "kind": "game", "after": ""}
    start |= {"name": "casual/off/None", "move": "start", "answer": answer}
    return f'{{"cribedu":"progress","version":1}}\n{json.dumps(start)}\n'


def cards_in(place):
    codes = place.locator("[data-card]").evaluate_all("all => all.map((e) => e.dataset.card)")
    return [cb.Card.parse(code) for code in codes]


def prompt(game):
    return game.locator(".cb-prompt").inner_text()


def act(game, *names):
    """Press buttons, and wait for Python's answer to each."""
    for name in names:
        press(game, name)
        expect(game.locator("[data-pending]")).to_have_count(0)


def true_count(game):
    *hand, starter = cards_in(game)
    return oracle.total(hand, starter, "crib" in prompt(game))


def give_total(game, total):
    if button(game, "Give the total").get_attribute("aria-pressed") != "true":
        act(game, "Give the total")
    game.get_by_label("Total", exact=True).fill(str(total))
    act(game, "Check")


def step(game):
    """Do what the prompt says."""
    asked = prompt(game)
    if "Tap two cards" in asked:
        act(game, *(card.name for card in cards_in(game)[-2:]), "Throw")
    elif "Tap a card" in asked:
        act(game, f"Lay the {min(cards_in(game.locator('.cb-mine'))).name}")
    elif asked.startswith("Count your"):
        give_total(game, true_count(game))
    elif "end of the deal" in asked:
        act(game, "Next deal")
    else:
        act(game, "Go" if "Say go" in asked else re.search(r"Press (\w+)", asked)[1])


def play_until(game, words):
    for _ in range(500):
        expect(game.locator("[data-auto]")).to_have_count(0, timeout=60_000)
        if re.search(words, asked := prompt(game)):
            return asked
        step(game)
    raise AssertionError(f"The game never came to {words!r}")

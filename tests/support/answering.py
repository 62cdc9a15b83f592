"""For each widget that takes an answer: how a learner gives one in a browser, and how it shows."""

from collections.abc import Callable
from typing import NamedTuple

from playwright.sync_api import expect

from tests.support.game_driver import act
from tests.support.site_driver import answer, begin


class Answering(NamedTuple):
    arguments: tuple
    give: Callable
    find: Callable
    options: dict = {}  # noqa: RUF012


def settle(widget):
    expect(widget.locator("[data-pending]")).to_have_count(0)


def enter(widget, label, *texts):
    for text in texts:
        (box := widget.get_by_role("textbox", name=label, exact=True)).fill(text)
        box.press("Enter")
        settle(widget)


def says(*words):
    def find(widget):
        for each in words:
            expect(widget).to_contain_text(each)

    return find


def has_pressed(action, number):
    pressed = f"[data-action={action}][aria-pressed=true]"
    return lambda widget: expect(widget.locator(pressed)).to_have_count(number)


def tap_two(widget, action):
    for card in widget.locator(f"[data-action={action}]").all()[:2]:
        card.click()
        settle(widget)


def cut_and_pick(game):
    act(game, "Cut")
    tap_two(game, "pick")


def fill_a_gap_and_answer(widget, label):
    widget.locator(".cb-gap").first.fill("7/9")
    enter(widget, label, "8/9")


def find_the_gap_and_answer(widget, label):
    expect(widget.locator(".cb-gap").first).to_have_value("7/9")
    expect(widget.get_by_label(label, exact=True)).to_have_value("8/9")


def find_on_the_paper(paper):
    find_the_gap_and_answer(begin(paper.page, "Student 1"), "Answer 1")


def sketch(sketcher):
    for key in ("PageUp", "PageUp", "ArrowUp"):
        sketcher.get_by_role("slider").nth(4).press(key)
    expect(sketcher.locator("[data-heights^='0 0 0 0 11 0']")).to_have_count(1)


def find_the_sketch(sketcher):
    expect(sketcher.get_by_role("slider").nth(4)).to_have_attribute("aria-valuenow", "11")


def peg_a_five(trainer):
    act(trainer, "five of spades")
    enter(trainer, "It will peg", "2")


def pool(simulator):
    simulator.get_by_text("Pool with your class").click()
    enter(simulator, "Scores", "4 8 12")


IN_BOTH_HOSTS = {
    "CeilingTester": Answering(("four-of-a-kind",), lambda w: act(w, "3"), says("Your best is 24")),
    "DiscardTrainer": Answering(
        ("2C 3D 7H 8S 8C KD",),
        lambda w: act(
            w, "Throw the two of clubs", "Throw the three of diamonds", "Show the ranking"
        ),
        says("Nothing beats throwing 2♣ and 3♦"),
    ),
    "DistributionSketcher": Answering((), sketch, find_the_sketch),
    "Drill": Answering(
        ("two-cards",),
        lambda w: fill_a_gap_and_answer(w, "Your answer"),
        lambda w: find_the_gap_and_answer(w, "Your answer"),
        {"seed": 0},
    ),
    "FirstDeal": Answering((), lambda w: act(w, "king of spades"), has_pressed("pick", 1)),
    "Game": Answering((), cut_and_pick, has_pressed("pick", 2), {"seed": 3}),
    "OwnExercise": Answering(("How many fives?", 4), lambda w: answer(w, "4"), says("✓ Right")),
    "PeggingTrainer": Answering(("4C 6H",), peg_a_five, says("Not 2. The 5♠ pegs 5")),
    "RaceSolver": Answering(
        (),
        lambda w: enter(w, "Your chance", "1/2", "75"),
        says("You need 2, and they need 2", "looks like a percentage"),
    ),
    "Simulator": Answering((), pool, says("3 deals, and their mean is 8.000")),
    "TreeBuilder": Answering(
        (),
        lambda w: enter(w, "Chance", "1/4", "3/4", "0.24"),
        says("13/52", "39/52", "needs more digits"),
    ),
    "TreeReader": Answering((), lambda w: act(w, "worth 10, says go: 16"), has_pressed("end", 1)),
}
ON_THE_SITE_ALONE = {
    "Exercise": Answering(("pairs",), lambda w: answer(w, "8"), says("✓ Right")),
    "Paper": Answering(
        (),
        lambda w: fill_a_gap_and_answer(begin(w.page, "Student 1"), "Answer 1"),
        find_on_the_paper,
    ),
    "Prediction": Answering(
        ("a-guess",), lambda w: enter(w, "Your guess", "6"), says("guessed: 6")
    ),
}

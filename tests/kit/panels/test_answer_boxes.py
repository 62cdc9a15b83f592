"""Every box for a number hints as an exercise does, and an option that is chosen stays as it is."""

import html
import re
from fractions import Fraction
from random import Random

import pytest

from cribedu import widgets
from cribedu.kit.progress.entries import LogEntry
from tests.support.widget_driver import send, text

DIGITS, PER_CENT = "needs more digits", "looks like a percentage"


@pytest.mark.parametrize(
    ("pile", "shown", "typed", "words"),
    [
        (None, 0, "25", PER_CENT),
        (None, 2, "0.24", DIGITS),  # 12/51
        (None, 6, "0.059", DIGITS),  # 1/17
        (None, 6, "5.88", PER_CENT),
        ("5H 2C", 3, "100", PER_CENT),
        (None, 0, "answer = 1/4", "✓ Yes"),
    ],
)
def test_a_tree_reads_and_hints_as_an_exercise_does(pile, shown, typed, words):
    tree = widgets.TreeBuilder(pile=pile) if pile else widgets.TreeBuilder()
    for _ in range(shown):
        send(tree, "show")
    send(tree, "check", chance=typed)
    assert words in text(tree)


@pytest.mark.parametrize(
    ("shown", "typed", "words"),
    [(0, "50", PER_CENT), (3, "100", PER_CENT), (5, "0.81", DIGITS), (0, "'1/2'", "✓ Right")],
)
def test_the_race_reads_and_hints_as_an_exercise_does(shown, typed, words):
    race = widgets.RaceSolver()
    for square in range(shown):
        send(race, "show", str(square))
    send(race, "check", chance=typed)
    assert words in text(race)


def test_a_gap_in_a_drill_is_judged_only_once_that_cannot_earn_mastery():
    drill = widgets.Drill("two-cards", seed=2)
    size, hearts = map(int, re.search(r"has (\d+) cards, and (\d+) are", text(drill)).groups())
    assert "keep it out" in text(drill)
    chance = Fraction(hearts - 1, size - 1)
    name = re.search(r'name="([^"]*After heart, second: heart)"', drill._markup)[1]

    def remark_on(typed):
        send(drill, "gap", name, **{name: typed})
        return text(drill).partition("second: heart”: ")[2]

    assert remark_on("1/97") == remark_on(str(chance)) == ""
    assert PER_CENT in remark_on(f"{float(100 * chance):.1f}")
    send(drill, "hint")
    assert "Not yet. Count the cards" in remark_on("1/97")
    assert DIGITS in remark_on(f"{float(chance):.2f}")
    assert remark_on(str(chance)) == ""


def test_keep_it_out_leaves_a_tree_as_it_is():
    send(tree := widgets.TreeBuilder(), "check", chance="1/4")
    send(tree, "way", "out")
    assert "13/52" in text(tree)


SWITCHES = re.compile(r'<div class="cb-switch".*?</div>')
BUTTONS = re.compile(r'data-action="([^"]*)" data-value="([^"]*)"(?![^>]*aria-disabled)([^>]*)>')
WITH_OPTIONS = {
    "Analyser": (),
    "CeilingTester": ("run",),
    "CutSimulator": (),
    "DiscardTrainer": ("2C 3D 7H 8S 8C KD",),
    "DistributionExplorer": (),
    "Drill": (),
    "EventExplorer": ("five", "red"),
    "Game": (),
    "HandCounter": ("5C 5D 5H JS | 5S",),
    "MatchSimulator": (),
    "TableTools": (),
    "TreeBuilder": (),
    "WinMap": (),
}
# These would make most presses slow, or would take away the cards that there is work on.
LEFT_ALONE = {"pick", "clear", "opponent", "against", "square", "score", "type", "preset"}


@pytest.mark.parametrize("name", WITH_OPTIONS)
def test_pressing_an_option_that_is_already_chosen_changes_nothing(file_log, name):
    rng, widget, checked = Random(name), getattr(widgets, name)(*WITH_OPTIONS[name]), 0
    for _ in range(25):
        markup = html.unescape(widget._markup)
        fields = dict.fromkeys(re.findall(r' name="([^"]+)"', markup), "3")
        before = widget._live.panel.draw(), len(file_log.records(LogEntry))
        for action, value, rest in BUTTONS.findall("".join(SWITCHES.findall(markup))):
            if 'aria-pressed="true"' in rest:
                send(widget, action, value, **fields)
                now = widget._live.panel.draw(), len(file_log.records(LogEntry))
                assert now == before, f"Pressing {action} {value} again changed something."
                checked += 1
        buttons = [each for each in BUTTONS.findall(markup) if each[0] not in LEFT_ALONE]
        action = rng.choice(sorted({action for action, _, _ in buttons}))
        send(widget, action, rng.choice([v for a, v, _ in buttons if a == action]), **fields)
    assert checked

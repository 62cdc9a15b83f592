"""What the screen says is what the log holds, whatever was pressed, and in whichever tab."""

import html
import re
from dataclasses import replace
from random import Random

import pytest

from cribedu import widgets
from cribedu.kit import drill as saved
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.panels import Live
from cribedu.kit.panels.ceiling import CeilingTesterPanel
from cribedu.kit.panels.drill import DrillPanel
from cribedu.kit.panels.exercise import LessonExercisePanel, PredictionPanel
from cribedu.kit.panels.game import GamePanel
from cribedu.kit.panels.paper import PaperPanel
from cribedu.kit.panels.pegging import PeggingTrainerPanel
from cribedu.kit.panels.trees import TreeBuilderPanel, TreeReaderPanel
from cribedu.kit.panels.winning import RaceSolverPanel
from cribedu.kit.panels.working import WorkingPanel
from cribedu.kit.progress import format as form
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import LogEntry, MasteryEntry
from tests.support import oracle
from tests.support.widget_driver import send, text

CAUGHT_UP = "was changed in another tab, and this one has caught up"
SELDOM = {"topic", "quit", "new", "count_for_me", "leave", "clear", "reveal"}


def press(live, action, value="", **fields):
    live.receive({"action": action, "value": value, "fields": fields})


def paper():
    live = Live(PaperPanel.start("#seed=3&hands=3&topic=runs"))
    press(live, "begin", name="Student 1")
    return live


PANELS = {
    "game": lambda: Live(GamePanel.start(seed=3)),
    "drill": lambda: Live(DrillPanel.start("mixed", seed=3)),
    "exercise": lambda: Live(LessonExercisePanel.start("pairs")),
    "paper": paper,
    "guess": lambda: Live(PredictionPanel.start("a-guess")),
    "diagrams": lambda: Live(DrillPanel.start("two-cards", seed=3)),
    "tree": lambda: Live(TreeBuilderPanel.start()),
    "reader": lambda: Live(TreeReaderPanel.start()),
    "race": lambda: Live(RaceSolverPanel.start()),
    "ceiling": lambda: Live(CeilingTesterPanel.start("run")),
    "pegging": lambda: Live(PeggingTrainerPanel.start("4C 6H")),
}


def press_anything(live, rng):
    """Any button on show, or any box that is left, with small numbers typed in."""
    markup = html.unescape(live.markup)
    controls = re.findall(r'data-(?:action|keep|auto)="([^"]*)" data-value="([^"]*)"', markup)
    fields = {name: str(rng.randrange(9)) for name in re.findall(r' name="([^"]+)"', markup)}
    weights = [0.1 if action in SELDOM else 1 for action, _ in controls]
    ((action, value),) = rng.choices(controls, weights)
    press(live, action, value, **fields | {"name": "Student 1", "student": "Student 1"})
    if isinstance(live.panel, PaperPanel) and not live.panel.name:
        press(live, "begin", name="Student 1")


def settled(panel):
    """Its state, apart from what is not yet a move: cards just picked, or a question asked."""
    match panel:
        case GamePanel(game=game):
            counting = game.counting and replace(game.counting, tapped=())
            set_aside = game.set_aside and replace(game.set_aside, tapped=())
            hint = "" if counting else panel.hint
            return replace(game, counting=counting, set_aside=set_aside), hint
        case DrillPanel(state=state):
            untapped = replace(state.attempt, tapped=()) if panel.counting else state.attempt
            return replace(state, attempt=untapped), panel.in_the_gaps
        case WorkingPanel():
            return panel.working
        case PaperPanel():
            return panel.questions, panel.answers
    return panel


def reopened(start, path):
    """As a new kernel would find it."""
    kept = log.current()
    log.keep_in(FileLog(path))
    try:
        return start()
    finally:
        log.keep_in(kept)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("kind", "presses"),
    [
        ("game", 300),
        ("drill", 200),
        ("exercise", 10),
        ("paper", 30),
        ("guess", 10),
        ("diagrams", 30),
        ("tree", 30),
        ("reader", 10),
        ("race", 20),
        ("ceiling", 20),
        ("pegging", 60),
    ],
)
def test_after_any_events_a_resumed_panel_equals_the_live_one(
    file_log, monkeypatch, kind, presses, seed
):
    monkeypatch.setattr(saved, "_SUMMARY_EVERY", 7)
    rng, live = Random(seed), PANELS[kind]()
    for _ in range(presses):
        press_anything(live, rng)
        assert settled(reopened(PANELS[kind], file_log.path).panel) == settled(live.panel)
    assert len(file_log.entries(LogEntry)) > presses / 5


@pytest.mark.parametrize("kind", PANELS)
def test_in_two_kernels_the_tab_last_pressed_shows_the_log(file_log, kind):
    rng, tabs = Random(kind), [(FileLog(file_log.path), PANELS[kind]()) for _ in range(2)]
    for _ in range(80):
        kernel, live = rng.choice(tabs)
        log.keep_in(kernel)
        press_anything(live, rng)
        assert settled(reopened(PANELS[kind], file_log.path).panel) == settled(live.panel)


@pytest.mark.parametrize(
    ("kind", "tap"), [("game", ["muggins"]), ("drill", ["topic", "runs"]), ("drill", ["hint"])]
)
def test_a_tap_in_an_older_tab_only_makes_it_catch_up(file_log, kind, tap):
    rng, older, newer = Random(1), PANELS[kind](), PANELS[kind]()
    for _ in range(60):
        press_anything(newer, rng)
    before = file_log.path.read_bytes()
    press(older, *tap)
    assert (settled(older.panel), file_log.path.read_bytes()) == (settled(newer.panel), before)
    assert CAUGHT_UP in older.markup
    press(older, *tap)
    assert CAUGHT_UP not in older.markup


def test_an_older_paper_changes_only_the_box_that_was_typed_in(file_log):
    older, newer = paper(), paper()
    press(newer, "save", "q1", q1="7", q2="", q3="")
    press(older, "save", "q2", q1="", q2="4", q3="")
    assert paper().panel.answers == older.panel.answers == ("7", "4", "")
    newer.catch_up()
    assert CAUGHT_UP in newer.markup


def test_hints_that_were_taken_by_total_still_count_after_a_reload(file_log):
    rng, game = Random(1), PANELS["game"]()
    while not ((counting := game.panel.game.counting) and len(counting.unclaimed) > 1):
        press_anything(game, rng)
    before, count = game.panel.scores[0], counting.count
    press(game, "style", "total")
    for _ in range(4 * len(counting.unclaimed)):
        press(game, "hint")
    press(game, "style", "tap")
    press(game, "complete")
    pegged = before + oracle.total(count.hand, count.starter, count.crib)
    assert game.panel.scores[0] == GamePanel.start(seed=3).scores[0] == pegged


def test_starting_again_in_one_kernel_leaves_nothing_to_go_on_with_in_another(file_log):
    drill, game = widgets.Drill(seed=1), widgets.Game(seed=3)
    send(drill, "reveal")
    send(game, "muggins")
    FileLog(file_log.path).start_again()
    send(drill, "next")
    send(game, "count_for_me")
    assert "0 of 1" not in text(drill)
    assert not file_log.path.exists()


def test_a_summary_is_not_trusted_once_older_work_is_restored(file_log, tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "_SUMMARY_EVERY", 2)
    phone = FileLog(tmp_path / "phone.jsonl")
    for device, hands in ((phone, 1), (file_log, 3)):
        log.keep_in(device)
        drill = widgets.Drill("runs", style="total")
        for _ in range(hands):
            send(drill, "total", total=str(oracle.total(drill.hand, drill.starter)))
            send(drill, "next")
    assert "3 of 3" in text(widgets.Drill())
    assert file_log.records(MasteryEntry)
    file_log.merge(map(form.Record.of, phone.entries(LogEntry)))
    assert "4 of 4" in text(widgets.Drill())

"""Working, which earns no mark, comes back from the log and is never marked."""

import html
import json
import re

import pytest

from cribedu import classroom, widgets
from cribedu.kit.coach.coached_game import Stage
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.panels import Live
from cribedu.kit.panels.paper import PaperPanel
from cribedu.kit.progress import log
from cribedu.kit.progress.copies import copy_is_due
from tests.support.learner import Learner
from tests.support.widget_driver import send, text

NAME = "Student 1"
HEIGHTS = " ".join(map(str, range(30)))


def restart(file_log):
    log.keep_in(FileLog(file_log.path))


def gaps_in(markup):
    """The name and the text of each gap."""
    boxes = re.findall(r'<input[^>]*class="cb-gap"[^>]*>', markup)
    found = (dict(re.findall(r' (name|value)="([^"]*)"', box)) for box in boxes)
    return {html.unescape(box["name"]): box.get("value", "") for box in found}


def press(live, action, value="", **fields):
    live.receive({"action": action, "value": value, "fields": fields})


def paper(name=NAME):
    live = Live(PaperPanel.start("#seed=1&hands=1&topic=two-cards"))
    press(live, "begin", name=name)
    return live


def fill_the_first_gap(live, typed):
    name = next(iter(gaps_in(live.markup)))
    press(live, "save", name, **{name: typed})


def test_each_tree_comes_back_with_both_of_its_ways(file_log):
    send(tree := widgets.TreeBuilder(), "check", chance="1/4")
    send(tree, "way", "back")
    send(tree, "show", "", "")
    restart(file_log)
    assert "first card is a heart?" in text(widgets.TreeBuilder(put_back=True))
    tree = widgets.TreeBuilder()
    assert "second card is a heart?" in text(tree)
    assert tree.put_back
    send(tree, "way", "out")
    assert "first card is not a heart?" in text(tree)


def test_a_sketch_comes_back_before_it_is_finished_and_not_after_sketch_again(file_log):
    sketcher = widgets.DistributionSketcher()
    assert 'data-keep="draw"' in sketcher._markup
    send(sketcher, "draw", sketch=HEIGHTS)
    restart(file_log)
    sketcher = widgets.DistributionSketcher()
    assert re.findall(r'aria-valuenow="(\d+)"', sketcher._markup) == HEIGHTS.split()
    assert sketcher.sketch == ()
    send(sketcher, "reveal", sketch=HEIGHTS)
    send(sketcher, "again")
    assert widgets.DistributionSketcher()._markup.count('aria-valuenow="0"') == 30


def test_start_again_brings_back_the_lessons_own_cards(file_log):
    for make, trait in ((widgets.DiscardTrainer, "deal"), (widgets.PeggingTrainer, "laid")):
        send(make("2C 3D"), "clear")
        trainer = make("2C 3D")
        assert getattr(trainer, trait) == ()
        send(trainer, "again")
        assert str(getattr(make("2C 3D"), trait)) == "2♣ 3♦"


def test_cards_that_are_picked_come_back_in_a_drill_with_no_seed(file_log):
    send(drill := widgets.Drill(), "tap", *(card.code for card in drill.hand[:2]))
    send(drill, "hint")
    restart(file_log)
    assert widgets.Drill()._markup == drill._markup


@pytest.mark.parametrize(("stage", "action"), [(Stage.THROW, "pick"), (Stage.COUNT, "tap")])
def test_cards_that_are_picked_come_back_in_a_game(file_log, stage, action):
    learner = Learner(seed=3).until(stage)
    code = re.search(rf'data-action="{action}" data-value="(\w+)"', learner.live.markup)[1]
    learner.send(action, code)
    restart(file_log)
    assert f'aria-pressed="true" data-card="{code}"' in Learner(seed=3).live.markup


def test_a_wrong_answer_comes_back_beside_its_verdict(file_log):
    send(widgets.Drill("runs", style="total", seed=1), "total", total="27")
    drill = widgets.Drill("runs", style="total", seed=1)
    assert ('value="27"' in drill._markup, "Not 27" in text(drill)) == (True, True)


def test_a_papers_gaps_are_one_students_and_leave_the_answer_alone(file_log, tmp_path):
    press(mine := paper(), "save", "q1", q1="1/2")
    fill_the_first_gap(mine, "7/9")
    restart(file_log)
    assert "7/9" in gaps_in(paper().markup).values()
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "mine.jsonl").write_text(log.current().hand_in(NAME))
    (student,) = classroom.mark(inbox).students
    assert [each.answer for each in student.answers] == [0.5]
    assert not any(gaps_in(paper("Student 2").markup).values())
    press(mine := paper(), "hand-in")
    press(mine, "clear")
    assert "7/9" not in log.current().hand_in("")


def test_working_is_in_a_hand_in_and_earns_no_mark(file_log, tmp_path):
    send(widgets.Exercise("How many fives?", 4), "check", answer="4")
    reports = []
    for folder in (tmp_path / "before", tmp_path / "after"):
        folder.mkdir()
        (folder / "mine.jsonl").write_text(file_log.hand_in(NAME))
        reports.append(classroom.mark(folder).encoded(".csv"))
        send(widgets.TreeBuilder(), "check", chance="1/4")
        send(widgets.RaceSolver(), "check", chance="1/2")
    assert '"kind":"working"' in (folder / "mine.jsonl").read_text()
    assert reports[0] == reports[1]


def test_working_does_not_hasten_the_reminder_to_hand_in(file_log):
    file_log.may_be_cleared = True
    send(widgets.TreeReader(), "end", *["0"] * 200)
    assert file_log.path.read_text().count("working") >= 200
    assert not copy_is_due(file_log)


@pytest.mark.parametrize("damage", ["", "-1", "99", "x", "5H 5H", 7])
@pytest.mark.parametrize(
    ("make", "pressed"),
    [
        (widgets.TreeBuilder, ["show"]),
        (widgets.TreeReader, ["end", "0"]),
        (widgets.RaceSolver, ["show", "0"]),
        (lambda: widgets.CeilingTester("run"), ["rank", "4"]),
        (widgets.PeggingTrainer, ["pick", "5H"]),
        (widgets.DiscardTrainer, ["pick", "5H"]),
    ],
)
def test_a_widget_opens_whichever_part_of_its_working_is_damaged(file_log, make, pressed, damage):
    send(make(), *pressed)
    header, line = file_log.path.read_text().splitlines()
    for part in (entry := json.loads(line))["working"]:
        damaged = entry | {"working": entry["working"] | {part: damage}}
        file_log.path.write_text(f"{header}\n{json.dumps(damaged)}\n")
        restart(file_log)
        assert "another tab" not in text(make())


@pytest.mark.parametrize(
    ("typed", "words"),
    [("0.33", "2 significant figures"), ("33", "looks like a percentage"), ("a third", "a third")],
)
def test_a_gap_on_a_paper_is_queried_but_never_judged(file_log, typed, words):
    fill_the_first_gap(mine := paper(), typed)
    assert re.search(f"”: [^<]*{words}", html.unescape(mine.markup))
    fill_the_first_gap(mine, "1/97")
    assert "”: " not in mine.markup

"""The progress log: what goes in it, what comes back, and what is never lost."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import date
from fractions import Fraction

import pytest

import cribedu as cb
from cribedu import widgets
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.progress import format as form
from cribedu.kit.progress.entries import ExerciseEntry, LogEntry
from cribedu.kit.questions.exercises import marked
from tests.support import oracle
from tests.support.widget_driver import send, text, upload

# As docs/progress.md gives version 1. It must always be readable.
VERSION_1 = """\
{"cribedu":"progress","version":1,"name":"Student 1"}
{"id":"a","at":"2026-03-02T09:10:00.000+00:00","kind":"exercise","name":"pairs","answer":"8","correct":true}
{"id":"b","at":"2026-03-02T09:11:00.000+00:00","kind":"drill","topic":"runs","covers":"runs","retest":false,"style":"total","hand":"9C TD JH 2S","starter":"KC","mode":"hand","move":"total","answer":{"total":"3"},"drill":"runs/total/1","attempt":"c"}
"""  # noqa: E501


def passed(log):
    return {entry.name for entry in log.entries(ExerciseEntry) if entry.correct}


def restore(data):
    upload(panel := widgets.MyProgress(), "restore", {"file": data})
    return panel


def right_total(drill):
    return str(oracle.total(drill.hand, drill.starter, drill.crib))


def test_nothing_is_written_unless_a_host_asks(tmp_path):
    code = "import cribedu as cb; cb.check('pairs', 8); cb.widgets.Drill().topic = 'runs'"
    environment = os.environ | {"HOME": str(tmp_path)}
    (tmp_path / "cribedu-lessons.txt").touch()
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
    assert os.listdir(tmp_path) == ["cribedu-lessons.txt"]


def test_version_1_is_read(file_log):
    assert "the work of 'Student 1': 2 new" in text(restore(VERSION_1.encode()))
    assert ": 0 new" in text(restore(VERSION_1.replace("\n", "\r\n").encode("utf-16")))
    assert passed(file_log) == {"pairs"}
    assert "1 of 1" in text(widgets.Drill("runs"))
    assert file_log.hand_in("Student 1") == VERSION_1


def test_logged_answers_can_be_marked_again(file_log):
    answers = [
        ("pairs", 6),
        ("pairs", 8),
        ("chance-of-the-cut", Fraction(1, 46)),
        ("chance-of-the-cut", 1 / 46),
        ("make-23", next(cb.find_hands(23))),
        ("throw-as-dealer", cb.parse_cards("5H 5S")),
        ("flush-and-nobs", cb.Card(13, "S")),
    ]
    for name, answer in [*answers, answers[-1], ("runs", ...)]:
        cb.check(name, answer)
    verdicts = [marked(entry.name, entry.answer).correct for entry in file_log.entries(LogEntry)]
    assert (
        verdicts == [entry.correct for entry in file_log.entries(LogEntry)] == [False] + [True] * 6
    )


def test_a_drill_resumes_in_the_middle_of_a_hand_with_its_slip(file_log):
    drill = widgets.Drill(seed=1)
    drill.topic = "pairs"
    first, *rest = cb.explain(drill.hand, drill.starter).combinations
    send(drill, "hint")
    send(drill, "tap", *(card.code for card in first.cards))
    send(drill, "claim", first.kind)
    again = widgets.Drill(seed=1)
    assert (again.topic, again.hand, again._markup) == ("pairs", drill.hand, drill._markup)
    for found in rest:
        send(again, "tap", *(card.code for card in found.cards))
        send(again, "claim", found.kind)
    send(again, "complete")
    send(third := widgets.Drill(seed=1), "next")
    assert "0 of 1" in text(third)
    assert third.hand != drill.hand


def test_mastery_and_a_hand_that_was_left_are_remembered(file_log):
    drill = widgets.Drill("runs", style="total", seed=3)
    send(drill, "hint")
    drill.topic = "nobs"
    for _ in range(3):
        send(drill, "total", total=right_total(drill))
        send(drill, "next")
    other = widgets.Drill("crib")
    assert other.topic == "crib"
    assert other.mastered == ("nobs",)
    assert "0 of 1" in text(other)


def test_two_kernels_lose_nothing(file_log):
    code = """
import pathlib, sys
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.progress.entries import ExerciseEntry
log = FileLog(pathlib.Path(sys.argv[1]))
for number in range(60):
    log.add(ExerciseEntry("pairs", "8", True))
assert not log.trouble, log.trouble
"""
    kernels = [subprocess.Popen([sys.executable, "-c", code, file_log.path]) for _ in range(3)]
    assert [kernel.wait() for kernel in kernels] == [0, 0, 0]
    assert (len(file_log.entries(LogEntry)), file_log.trouble) == (180, "")


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        (VERSION_1.replace('"version":1', '"version":2'), "later version"),
        ("", "not a cribedu progress file"),
        ("[" * 100_000, "not a cribedu progress file"),
    ],
    ids=["later", "empty", "nested"],
)
def test_a_log_that_cannot_be_read_is_set_aside_whole(file_log, broken, words):
    assert words in text(restore(broken.encode()))
    file_log.path.write_text(broken)
    cb.check("runs", 12)
    (aside,) = file_log.path.parent.glob("*set-aside*")
    assert (aside.read_text(), len(file_log.entries(LogEntry))) == (broken, 1)
    assert words in file_log.trouble
    assert aside.name in text(widgets.Drill())
    send(panel := widgets.MyProgress(), "ask")
    send(panel, "clear")
    assert aside.name not in text(panel) + text(widgets.Drill())


def test_a_log_that_was_saved_again_as_utf_16_is_carried_over(file_log):
    file_log.path.write_text(VERSION_1, encoding="utf-16")
    assert file_log.hand_in("Student 1") == VERSION_1


DAMAGED = {
    "torn": (VERSION_1[:-30], 3),
    "a card twice": (VERSION_1.replace("9C TD", "9C 9C"), 3),
    "no such move": (VERSION_1.replace('"move":"total"', '"move":"fly"'), 3),
    "a number for text": (VERSION_1.replace('"answer":"8"', '"answer":8'), 2),
}


@pytest.mark.parametrize(("broken", "line"), DAMAGED.values(), ids=DAMAGED)
def test_restore_takes_the_readable_part_and_says_what_it_left_out(file_log, broken, line):
    said = text(restore(broken.encode()))
    assert f"1 new record. The file is damaged at line {line}. Left out: 1 line." in said
    assert len(file_log.entries(LogEntry)) == 1


@pytest.mark.parametrize("broken", [broken for broken, _ in DAMAGED.values()], ids=DAMAGED)
def test_a_damaged_line_hides_no_other(file_log, broken):
    file_log.path.write_text(broken)
    cb.check("runs", 12)
    assert len(FileLog(file_log.path).entries(LogEntry)) == 2
    assert file_log.path.read_text().startswith(broken)


@pytest.fixture
def disk(file_log):
    """Gives a way to let the log grow by only so many bytes, as a full disk would."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    @contextmanager
    def with_room_for(room):
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_log.path.stat().st_size + room, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return with_room_for


def test_a_disk_that_fills_hides_nothing_and_is_caught_up_with(file_log, disk):
    for number in range(100):
        cb.check("pairs", number)
    with disk(40):
        cb.check("pairs", 100)
        assert "not being kept. The disk is full." in file_log.trouble
        assert len(file_log.entries(LogEntry)) == 101
        next_day = FileLog(file_log.path)
        assert len(next_day.entries(LogEntry)) == 100
        assert "cut short" in next_day.trouble
        assert "Could not restore the work of 'Student 1'" in text(add(VERSION_1))
    cb.check("pairs", 101)
    assert (len(next_day.entries(LogEntry)), next_day.trouble, file_log.trouble) == (102, "", "")
    assert "Damage made 1 saved line unreadable." in text(widgets.MyProgress())


def add(log):
    send(panel := restore(log.encode()), "add")
    return panel


@pytest.mark.parametrize(
    ("choice", "left"),
    [("keep", {"fifteens"}), ("add", {"fifteens", "pairs"}), ("replace", {"pairs"})],
)
def test_restoring_over_other_work_asks_first(file_log, choice, left):
    cb.check("fifteens", 8)
    panel = restore(VERSION_1.encode())
    assert "may be someone else's" in text(panel)
    assert passed(file_log) == {"fifteens"}
    send(panel, choice)
    assert passed(FileLog(file_log.path)) == passed(file_log) == left
    assert any('"fifteens"' in path.read_text() for path in file_log.path.parent.iterdir())


def test_a_log_that_cannot_be_written_says_so_and_can_still_be_handed_in(file_log):
    file_log.path.mkdir()
    assert cb.check("pairs", 8).correct
    assert "not being kept" in file_log.trouble
    assert len(form.read(file_log.hand_in("Student 1")).entries) == 1


def test_the_widget_hands_in_and_starts_again_without_losing_the_old_log(file_log):
    panel = restore(VERSION_1.encode())
    assert "Go on with Counting a hand" in text(panel)
    send(panel, "hand-in", name=" ")
    assert "Type your name" in text(panel)
    reply = panel._live.receive({"action": "hand-in", "value": "", "fields": {"name": "../A/B"}})
    assert reply["files"][0]["name"] == f"cribedu-A-B-progress-{date.today()}.jsonl"
    send(panel, "clear")
    assert passed(file_log) == {"pairs"}
    send(panel, "ask")
    send(panel, "clear")
    (old,) = file_log.path.parent.iterdir()
    assert (file_log.entries(LogEntry), json.loads(old.read_text().splitlines()[1])["id"]) == (
        [],
        "a",
    )

"""Hand-ins from a teacher's own course, at the command and at that course's desk."""

import csv
import json
import re
from base64 import b64decode

import pytest

from cribedu import classroom, widgets
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.progress import log
from tests.support.widget_driver import send, upload


def write_lesson(folder, name, title, *sources):
    cells = [{"cell_type": "markdown", "source": f"# {title}", "metadata": {}}]
    cells += [{"cell_type": "code", "source": each, "metadata": {}} for each in sources]
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.ipynb").write_text(json.dumps({"cells": cells, "metadata": {}}))


def sums(*numbers):
    return [f'Exercise("What is {n} + {n}?", {2 * n})' for n in numbers]


def hand_in_from(folder, *tries):
    """Each try is a question, the answer that was set, and what the student typed."""
    log.keep_in(FileLog(folder / "my-progress.jsonl"))
    for question, answer, typed in tries:
        send(widgets.Exercise(question, answer), "check", answer=typed)
    message = {"action": "hand-in", "value": "", "fields": {"name": "Student 1"}}
    (file,) = widgets.MyProgress()._live.receive(message)["files"]
    log.keep_in(None)
    return b64decode(file["data"])


def at_the_desk(folder, data):
    log.keep_in(FileLog(folder / "my-progress.jsonl"))
    upload(desk := widgets.TeacherDesk(), "mark", {"work.jsonl": data})
    return desk.report


def grid(report):
    return [re.split(r"\s{2,}", line) for line in str(report).splitlines()[1:3]]


def with_header(data, **fields):
    header = {"cribedu": "progress", "version": 1, "name": "Student 1"} | fields
    return json.dumps(header).encode() + b"\n" + data.partition(b"\n")[2]


ONE, FIVE = ("What is 1 + 1?", 2, "2"), ("What is 5 + 5?", 10, "10")


@pytest.mark.parametrize(
    ("titles", "headings"),
    [
        (["Sums: small", "Sums: large"], ["Sums: small", "Sums: large"]),
        (["Sums", "Sums"], ["Sums (a)", "Sums (b)"]),
        (["Week 1: small", "Week 2: large"], ["Week 1", "Week 2"]),
    ],
)
def test_each_lesson_is_apart_and_has_its_true_total(tmp_path, save, titles, headings):
    write_lesson(course := tmp_path / "course", "a", titles[0], *sums(1, 2, 3, 4))
    write_lesson(course, "b", titles[1], *sums(5, 6))
    data = hand_in_from(course, ONE, FIVE)
    for report in (classroom.mark(save(data)), at_the_desk(course, with_header(data))):
        assert grid(report) == [
            ["Student", *headings, "Correct"],
            ["Student 1", "1 of 4", "1 of 2", "2 of 6"],
        ]
        header, row = csv.reader(report.encoded(".csv").decode().splitlines())
        assert (len(set(header)), row) == (6, ["Student 1", "2", "2", "6", "1", "1"])


def test_one_of_our_lessons_that_a_teacher_cut_short_has_its_true_total(tmp_path, save):
    checks = [f'cb.check("{name}", answer)' for name in ("pairs", "runs")]
    write_lesson(course := tmp_path / "course", "01_counting_a_hand", "1. Counting a hand", *checks)
    entry = {
        "id": "a",
        "at": "",
        "kind": "exercise",
        "name": "pairs",
        "answer": "8",
        "correct": True,
    }
    data = hand_in_from(course) + json.dumps(entry).encode()
    assert grid(classroom.mark(save(data)))[1] == ["Student 1", "1 of 2", "1 of 2"]


@pytest.mark.parametrize("fields", [{}, {"lessons": 3}, {"lessons": [{"name": "a"}]}])
def test_no_total_is_claimed_for_a_hand_in_that_lists_no_lessons(tmp_path, save, fields):
    write_lesson(course := tmp_path / "course", "a", "Sums", *sums(1, 2))
    report = classroom.mark(save(with_header(hand_in_from(course, ONE), **fields)))
    assert grid(report)[1] == ["Student 1", "1 of at least 1", "1 of at least 1"]


@pytest.mark.parametrize("corrected", ['"1/26"', "1 / 26", 'answer="2/52"'])
@pytest.mark.parametrize(("typed", "mark"), [("1/26", 1), ("1/13", 0)])
def test_the_desk_marks_against_the_teachers_present_answer(tmp_path, corrected, typed, mark):
    write_lesson(course := tmp_path / "course", "a", "Chance", 'Exercise("A red five?", "1/13")')
    data = hand_in_from(course, ("A red five?", "1/13", typed))
    write_lesson(course, "a", "Chance", f'Exercise("A red five?", {corrected})')
    report = at_the_desk(course, data)
    assert report.students[0].correct == mark
    assert "present answer, 1/26. Some students did it when its answer was 1/13" in report.notes[0]


def test_the_command_says_which_answer_it_used(tmp_path, save):
    write_lesson(course := tmp_path / "course", "a", "Sums", *sums(1))
    data = hand_in_from(course, ONE)
    assert "'What is 1 + 1?' was marked against 2," in classroom.mark(save(data)).notes[0]
    assert at_the_desk(course, data).notes == ()

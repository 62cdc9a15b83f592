"""A worksheet's answers, on their way from a learner's log to the teacher."""

import pytest

from cribedu import classroom
from cribedu.course.progress import FileLog
from cribedu.panels import Live
from cribedu.panels.paper import PaperPanel
from cribedu.panels.progress import file_name
from cribedu.progress import log

NAME = "Student 1"


def begin(**answers):
    paper = Live(PaperPanel.start("#seed=3&hands=2&topic=runs"))
    paper.receive({"action": "begin", "value": "", "fields": {"name": NAME}})
    paper.receive({"action": "save", "value": "", "fields": answers})
    return paper.panel.answers


def marked(folder, *hand_ins):
    folder.mkdir()
    for number, text in enumerate(hand_ins):
        (folder / f"{number}.jsonl").write_text(text)
    (student,) = classroom.mark(folder).students
    return [each.answer for each in student.answers]


def test_beginning_on_another_device_replaces_no_answer(file_log, tmp_path):
    begin(q1="7", q2="4")
    first = file_log.hand_in(NAME)
    log.keep_in(other := FileLog(tmp_path / "other.jsonl"))
    assert begin(q2="5") == ("", "5")
    second = other.hand_in(NAME)
    other.restore("first.jsonl", first.encode())
    assert begin() == ("7", "5")
    assert marked(tmp_path / "both", first, second) == [7, 5]
    assert marked(tmp_path / "merged", other.hand_in(NAME)) == [7, 5]


def test_an_answer_that_is_deleted_stays_deleted(file_log, tmp_path):
    begin(q1="7", q2="4")
    begin(q1="")
    assert begin() == ("", "4")
    assert marked(tmp_path / "inbox", file_log.hand_in(NAME)) == [None, 4]


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("अनिल", "अनिल"),
        ("மாணவர் 1", "மாணவர்-1"),
        ("E\u0301le\u0300ve 2", "E\u0301le\u0300ve-2"),
        ("../Student: 3?", "Student-3"),
    ],
)
def test_a_hand_ins_file_name_keeps_every_letter_and_mark(name, stem):
    assert file_name(name) == f"cribedu-{stem}.jsonl"

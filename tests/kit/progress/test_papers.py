"""A worksheet's answers, on their way from a learner's log to the teacher."""

from base64 import b64decode

import pytest

import cribedu as cb
from cribedu import classroom, widgets
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.panels import Live
from cribedu.kit.panels.paper import PaperPanel
from cribedu.kit.progress import format as form
from cribedu.kit.progress import log
from cribedu.kit.progress.copies import file_name
from tests.support.class_files import exercise_entry, hand_in
from tests.support.widget_driver import send, text, upload

NAME = "Student 1"


def begin(**answers):
    paper = Live(PaperPanel.start("#seed=3&hands=2&topic=runs"))
    paper.receive({"action": "begin", "value": "", "fields": {"name": NAME}})
    for box in answers:
        paper.receive({"action": "save", "value": box, "fields": answers})
    return paper.panel.answers


def marked(folder, *hand_ins):
    folder.mkdir()
    for number, content in enumerate(hand_ins):
        (folder / f"{number}.jsonl").write_text(content)
    (student,) = classroom.mark(folder).students
    return [each.answer for each in student.answers]


def test_beginning_on_another_device_replaces_no_answer(file_log, tmp_path):
    begin(q1="7", q2="4")
    first = file_log.hand_in(NAME)
    log.keep_in(other := FileLog(tmp_path / "other.jsonl"))
    assert begin(q2="5") == ("", "5")
    second = other.hand_in(NAME)
    other.merge(map(form.Record.of, form.read(first).entries))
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
    assert file_name(name, "progress") == f"cribedu-{stem}-progress.jsonl"


def press(paper, action, value="", **fields):
    return paper.receive({"action": action, "value": value, "fields": fields})


def test_after_hand_in_a_paper_can_be_cleared_and_no_other_is(file_log):
    papers = {name: Live(PaperPanel.start("#seed=3&hands=2&topic=runs")) for name in ("A", NAME)}
    for name, paper in papers.items():
        press(paper, "begin", name=name)
        press(paper, "save", "q1", q1="7")
    assert "Clear this paper" not in paper.markup
    (file,) = press(paper, "hand-in")["files"]
    assert file["name"] == "cribedu-Student-1-worksheet-runs-3.jsonl"
    assert "Clear this paper" in paper.markup
    press(paper, "clear")
    assert NAME not in file_log.hand_in("")
    assert begin() == ("", "")
    press(paper, "begin", name="A")
    assert paper.panel.answers == ("7", "")


@pytest.mark.parametrize(
    ("typed", "doubted"),
    [("0.33", True), ("0.022", True), ("33%", True), (",5", True), ("0.99", True)]
    + [(typed, False) for typed in ("0.333", "0.0222", "0.250", "1/3", "33.3%", "0.5 * 0.2", "1")],
)
def test_a_paper_states_the_rule_on_digits_and_prompts_whatever_is_right(file_log, typed, doubted):
    paper = Live(PaperPanel.start("#seed=3&hands=4&topic=probability"))
    press(paper, "begin", name=NAME)
    assert paper.markup.count("a decimal to 3 significant figures") == 4
    for box in ("q1", "q2", "q3", "q4"):
        press(paper, "save", box, **{box: typed})
    assert paper.markup.count("Unless it is exact") == 4 * doubted


@pytest.mark.parametrize(
    ("topic", "typed", "warning"),
    [
        ("pegging", "3½", "not a number of points"),
        ("pegging", "15-2", "not a number of points"),
        ("counting", "2.5", "one whole number"),
        ("probability", "3/2", "from 0 to 1"),
    ],
)
def test_a_paper_warns_of_an_answer_that_no_such_question_has(file_log, topic, typed, warning):
    paper = Live(PaperPanel.start(f"#seed=3&hands=1&topic={topic}"))
    press(paper, "begin", name=NAME)
    press(paper, "save", "q1", q1=typed)
    assert warning in paper.markup
    press(paper, "save", "q1", q1="1")
    assert warning not in paper.markup


@pytest.mark.parametrize(
    ("sitters", "own"),
    [
        (["Student 1", "élève deux"], "élève deux"),
        (["Student 1", "Deux, Eleve"], "Deux, Eleve"),
        (["Eleve Deux", "Élève Deux"], "Élève Deux"),
    ],
)
def test_a_hand_in_carries_no_paper_that_another_student_did(file_log, sitters, own):
    cb.check("pairs", 8)
    for name in sitters:
        press(Live(PaperPanel.start("#seed=3&hands=1&topic=runs")), "begin", name=name)
    progress = widgets.MyProgress()._live
    (file,) = press(progress, "hand-in", name="Élève Deux")["files"]
    exercise, *papers = form.read(b64decode(file["data"])).entries
    assert (exercise.name, [each.student for each in papers]) == ("pairs", [own])
    assert "leaves out 1 worksheet" in progress.markup
    assert len(form.read(file_log.path.read_bytes()).entries) == 3


@pytest.mark.parametrize("has_work", [True, False])
def test_after_restoring_the_name_is_that_of_the_files_owner(file_log, has_work):
    if has_work:
        cb.check("fifteens", 8)
    send(panel := widgets.MyProgress(), "hand-in", name=NAME)
    file = hand_in("Élève Deux", exercise_entry("pairs", "8")).encode()
    upload(panel, "restore", {"work.jsonl": file}, name=NAME)
    send(panel, "replace", name=NAME)
    assert "Restored the work of 'Élève Deux'" in text(panel)
    assert 'name="name" value="Élève Deux"' in panel._markup
    send(panel, "ask")
    send(panel, "clear")
    assert "Élève Deux" not in panel._markup

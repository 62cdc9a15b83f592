"""The teacher's desk, with no browser."""

import json
import re
from base64 import b64decode

import pytest

from cribedu import widgets
from cribedu.kit.panels import desk as _inbox
from cribedu.kit.progress.log import Note
from tests.support.class_files import LONG, as_text, zipped
from tests.support.widget_driver import send, text, upload

FIELDS = {"names": "", "column": "", "hands": "2", "seed": "1"}


@pytest.mark.parametrize("beside", [[], [as_text(LONG[:2]).encode()]], ids=["alone", "with others"])
@pytest.mark.parametrize(
    ("data", "fix"),
    [
        (b"Name,Q1,Q2\nStudent 1,2,3\n", "Add the worksheet's workbook"),
        (b"Who?,Table,Q1: AH 2H 6H 9H | KC\nStudent 1,3,6\n", "press Mark again"),
        (as_text(LONG).encode("cp1252"), "save the file as CSV UTF-8"),
    ],
    ids=["key", "names", "encoding"],
)
def test_a_fix_is_given_in_the_desks_own_words(data, fix, beside):
    desk = widgets.TeacherDesk()
    upload(desk, "mark", {f"{n}.csv": each for n, each in enumerate([data, *beside])}, **FIELDS)
    assert fix in text(desk)
    assert "--" not in text(desk)


def test_a_class_list_in_columns_names_no_flag():
    send(desk := widgets.TeacherDesk(), "make", **FIELDS | {"names": "7,Student 1"})
    assert "Give one name a line, or put 'name' above the names." in text(desk)


def answers_from(student, total=9):
    rows = [["student", "hand", "starter", "answer"], [student, "AH 2H 6H 9H", "KC", total]]
    return as_text(rows).encode()


def marked(desk):
    return sorted(student.name for student in desk.report.students)


def test_a_late_file_joins_the_rest_and_any_can_be_removed():
    desk = widgets.TeacherDesk()
    upload(desk, "mark", {"a.csv": answers_from("Student 1")})
    upload(desk, "mark", {"a.csv": answers_from("Student 2"), "b.csv": answers_from("Student 1")})
    assert marked(desk) == ["Student 1", "Student 2"]
    assert "2 files" in text(desk)
    assert "Skipped 1 file that the desk already has" in text(desk)
    assert "already a file called 'a.csv'. Both are marked" in text(desk)
    send(desk, "remove", "a.csv")
    assert marked(desk) == ["Student 2"]
    send(desk, "remove", "a (2).csv")
    assert desk.report is None
    assert "Remove" not in text(desk)


def test_files_past_the_limit_are_refused_and_the_rest_stay(monkeypatch):
    monkeypatch.setattr(_inbox, "_MAX_BYTES", 2**20)
    upload(desk := widgets.TeacherDesk(), "mark", {"a.csv": answers_from("Student 1")})
    upload(desk, "mark", {"film.mp4": bytes(2**20)})
    assert "The desk takes 1 MB in all, so these files were not added" in text(desk)
    assert marked(desk) == ["Student 1"]


def test_a_report_for_an_earlier_class_list_says_so():
    upload(desk := widgets.TeacherDesk(), "mark", {"a.csv": answers_from("Student 1")})
    send(desk, "keep", names="Student 1\nStudent 2")
    assert "The class list has changed" in text(desk)
    send(desk, "mark")
    assert "The class list has changed" not in text(desk)
    assert desk.report.missing == ("Student 2",)


def test_the_names_are_shown_as_read_before_any_paper_is_made():
    send(desk := widgets.TeacherDesk(), "keep", names="Names\nStudent <1>\n\n Student  2 ")
    assert "2 names, as read" in text(desk)
    assert "<bdi>Student &lt;1&gt;</bdi></li><li><bdi>Student 2</bdi>" in desk._markup
    assert "Papers to print" not in text(desk)


@pytest.mark.parametrize("fault", [{"hands": "ten"}, {"seed": "-"}, {"names": "A\nA"}])
def test_a_failed_make_leaves_no_old_papers_on_show(fault):
    send(desk := widgets.TeacherDesk(), "make", **FIELDS)
    assert "Papers to print" in text(desk)
    send(desk, "make", **FIELDS | fault)
    assert "✗" in text(desk)
    assert "Papers to print" not in text(desk)
    assert "Made" not in text(desk)


def test_the_desk_is_kept_until_it_is_cleared(file_log):
    send(desk := widgets.TeacherDesk(), "topic", "counting")
    send(desk, "make", **FIELDS)
    send(desk, "make", **FIELDS | {"names": "Student 1\nStudent 2", "seed": ""})
    assert widgets.TeacherDesk()._markup == desk._markup
    assert "seed=1&hands=2" in text(desk).partition("Earlier links")[2]
    assert "Student" not in file_log.hand_in("")
    file_log.start_again()
    send(desk, "clear")  # Without being asked.
    assert "Made 2 papers" in text(widgets.TeacherDesk())
    send(desk, "ask")
    send(desk, "clear")
    assert "Student" not in text(desk) + text(widgets.TeacherDesk())
    assert list(file_log.path.parent.iterdir()) == []


def test_an_older_desk_does_not_replace_what_a_newer_one_kept(file_log):
    older, newer = widgets.TeacherDesk(), widgets.TeacherDesk()
    send(newer, "make", **FIELDS | {"names": "Student 1"})
    send(older, "topic", "runs", names="", hands="8", seed="77")
    for desk in (older, widgets.TeacherDesk()):
        assert "Made 1 paper." in text(desk)
        assert 'value="77"' in desk._markup


def papers(desk):
    """The rows of answers.csv, which has every student's questions."""
    (file,) = desk._live.receive({"action": "file", "value": "answers.csv", "fields": {}})["files"]
    return set(b64decode(file["data"]).splitlines())


@pytest.mark.parametrize("meanwhile", ["nothing", "a reload", "a failed make"])
def test_making_again_for_a_late_student_leaves_the_others_their_papers(file_log, meanwhile):
    send(desk := widgets.TeacherDesk(), "make", names="Student 1\nStudent 2")
    before = papers(desk)
    if meanwhile == "a reload":
        desk = widgets.TeacherDesk()
    if meanwhile == "a failed make":
        send(desk, "make", names="Student 1\nStudent 1")
    send(desk, "make", names="Student 0\nStudent 1\nStudent 2")
    assert before < papers(desk)


def test_a_desk_that_was_kept_with_no_word_on_its_seed_keeps_its_papers(file_log):
    boxes = {"names": "Student 1", "hands": "2", "seed": "", "column": "Nom"}
    kept = {"boxes": boxes, "topics": ["runs"], "links": ["seed=7&hands=2&topic=runs"]}
    file_log.remember(Note.DESK, json.dumps(kept | {"made_for": ["Student 1"]}))
    send(desk := widgets.TeacherDesk(), "make", names="Student 1\nStudent 2")
    assert "Made 2 papers. Topic: runs. Seed: 7." in text(desk)
    assert 'value="Nom"' not in desk._markup


@pytest.mark.parametrize(("action", "hands"), [("make-afresh", ["2"] * 3), ("make", "234")])
def test_new_work_gets_a_new_seed(action, hands):
    desk, seeds = widgets.TeacherDesk(), set()
    for each in hands:
        send(desk, action, hands=each)
        seeds.add(re.search(r"Seed: (\d+)", text(desk))[1])
    assert len(seeds) > 1


def form(*people):
    """A form with one question, from each heading and the name under it."""
    headings, names = zip(*people, strict=True)
    return as_text([[*headings, "Q1: AH 2H 6H 9H | KC"], [*names, 6]]).encode()


THIS_WEEK = form(("Who?", "Student 1"), ("Table", "A"))
NEXT_WEEK = form(("Name", "Student 2"), ("Who?", "Teacher 1"))


def shown_column(desk):
    return "".join(re.findall('name="column" value="(.*?)"', desk._markup))


@pytest.mark.parametrize("meanwhile", ["a reload", "remove-all", "nothing"])
def test_the_column_of_names_belongs_to_the_files_for_which_it_was_set(file_log, meanwhile):
    upload(desk := widgets.TeacherDesk(), "mark", {"a.zip": zipped({"a.csv": THIS_WEEK})})
    send(desk, "mark", column="Who?")
    assert marked(desk) == ["Student 1"]
    if meanwhile == "a reload":
        desk = widgets.TeacherDesk()
    if meanwhile == "remove-all":
        send(desk, "remove-all", column="Who?")
    upload(desk, "mark", {"b.csv": NEXT_WEEK}, column=shown_column(desk))
    send(desk, "mark", column=shown_column(desk))
    assert marked(desk) == ["Student 1", "Student 2"][meanwhile != "nothing" :]


def test_two_files_can_each_have_their_own_column_of_names():
    upload(desk := widgets.TeacherDesk(), "mark", {"a.csv": THIS_WEEK}, column="Who?")
    upload(desk, "mark", {"b.csv": form(("Nom", "Student 2"), ("Classe", "B"))}, column="Who?")
    send(desk, "mark", column="Non")
    assert "No file has a column of names 'Non'" in text(desk)
    send(desk, "mark", column="Nom")
    assert (marked(desk), desk.report.problems) == (["Student 1", "Student 2"], ())

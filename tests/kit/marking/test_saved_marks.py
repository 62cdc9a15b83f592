"""The marks as a spreadsheet, and as a file for Canvas."""

import csv
import io
import re

import openpyxl
import pytest

import cribedu as cb
from cribedu import classroom
from cribedu.kit.marking.report import canvas_file
from tests.support.class_files import (
    FORM,
    LONG,
    QUESTIONS,
    as_text,
    busy_log,
    exercise_entry,
    hand_in,
    marked,
    paper_entries,
)

QUIZ = [
    ["Name", "ID", "SIS User ID", "Section", *FORM[0][2:4]],
    ["Student 1", "007", "s7", "Maths 1", 12, 2],
    ["Student 2", "8", "=s8", "Maths 1", 9, 2],
]
ROSTER = [
    "Student,ID,SIS User ID,SIS Login ID,Section,Old quiz (12)",
    "  Points Possible,,,,,10",
    '"1, Student",101,s1,one,7B,4',
    '"4, Student",104,s4,four,7B,5',
]


def lines(data):
    """Without the code that follows "Cribbage quiz", which has tests of its own."""
    return re.sub(r"(?<=Cribbage quiz) \w+", "", data.decode("utf-8-sig")).splitlines()


def test_everyone_is_saved_with_a_column_for_each_question():
    report = marked({"a.csv": as_text(LONG)}, ["Student 1", "Élève 2", "Student 3", "Student 4"])
    expected = [
        "Student,Correct,Answered,Questions,Q1,Q2,Q3",
        "Student 1,3,3,3,1,1,1",
        "Élève 2,1,3,3,0,0,1",
        "Student 3,1,2,3,1,,0",
        "Student 4,0,0,0,,,",
    ]
    assert lines(report.encoded(".csv")) == expected
    sheet = openpyxl.load_workbook(io.BytesIO(report.encoded(".xlsx"))).active
    assert [",".join("" if v is None else str(v) for v in row) for row in sheet.values] == expected
    assert canvas_file(report) is None


def test_several_pieces_of_work_each_have_a_total_and_their_own_columns():
    progress = hand_in("Student 1", exercise_entry("pairs", "8"))
    report = marked({"quiz.csv": as_text(QUIZ), "a.jsonl": progress})
    header, first, second = csv.reader(lines(report.encoded(".csv")))
    assert list(zip(header, first, second, strict=True))[4:] == [
        ("quiz.csv: correct", "2", "1"),
        ("quiz.csv: Q1", "1", "0"),
        ("quiz.csv: Q2", "1", "1"),
        ("Lessons: correct", "1", ""),
        ("Lessons: Counting a hand (of 5)", "1", ""),
        ("ID", "007", "8"),
        ("SIS User ID", "s7", "'=s8"),
        ("Section", "Maths 1", "Maths 1"),
    ]
    assert lines(canvas_file(report))[0].endswith("Cribbage quiz,Cribbage: Counting a hand")


def test_the_ids_in_the_answers_go_to_canvas():
    assert lines(canvas_file(marked({"quiz.csv": as_text(QUIZ)}))) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Cribbage quiz",
        "Student 1,007,s7,,Maths 1,2",
        "Student 2,8,'=s8,,Maths 1,1",
    ]


def test_the_ids_in_the_class_list_go_to_canvas_and_the_missing_get_no_mark():
    assert lines(canvas_file(marked({"a.csv": as_text(LONG[:4])}, ROSTER))) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Cribbage quiz",
        '"1, Student",101,s1,one,7B,3',
        '"4, Student",104,s4,four,7B,',
    ]


def test_microsoft_forms_row_numbers_are_not_ids():
    rows = [["ID", "Start time", "Name", FORM[0][2]], [1, "9:00", "Student 1", 12]]
    assert canvas_file(marked({"form.csv": as_text(rows)})) is None


def test_questions_that_are_numbered_on_share_their_columns():
    rows = [[f"Student {n // 2}", n + 1, *LONG[1][2:]] for n in range(40)]
    saved = lines(marked({"a.csv": as_text([LONG[0], *rows])}).encoded(".csv"))
    assert saved[:2] == ["Student,Correct,Answered,Questions,#1,#2", "Student 0,2,2,2,1,1"]


def test_saved_marks_are_not_taken_for_answers():
    saved = marked({"a.csv": as_text(LONG)}).encoded(".csv")
    with pytest.raises(cb.CribbageError, match="marks that were saved"):
        marked({"marks.csv": saved})


def for_canvas(files):
    """Student 1's marks, by their headings."""
    header, row, *_ = csv.reader(canvas_file(marked(files, ROSTER)).decode().splitlines())
    return dict(zip(header[5:], row[5:], strict=True))


def test_each_weeks_quiz_has_its_own_column_in_canvas():
    this_week = for_canvas({"quiz.csv": as_text(QUIZ)})
    next_week = [["Name", FORM[0][2], FORM[0][4]], ["Student 1", 12, 1]]
    assert this_week.keys().isdisjoint(for_canvas({"quiz.csv": as_text(next_week)}))
    with_a_late_student = [*QUIZ, ["Student 0", "9", "s9", "Maths 1", 1, 1]]
    assert for_canvas({"quiz (1).csv": as_text(with_a_late_student)}) == this_week
    both = for_canvas({"a.csv": as_text(QUIZ), "b.csv": as_text(next_week)})
    assert this_week.items() < both.items()


def test_a_workbook_and_its_link_have_one_column_in_canvas(tmp_path):
    headings = {}
    for difficulty in ("standard", "harder"):
        options = {"topic": "runs", "hands": 3, "seed": 3, "difficulty": difficulty}
        classroom.worksheet(tmp_path / difficulty, students=["Student 1"], **options)
        workbook = (tmp_path / difficulty / "answers.xlsx").read_bytes()
        (headings[difficulty],) = for_canvas({"answers.xlsx": workbook})
    entries = paper_entries("Student 1", "seed=3&hands=3&topic=runs", QUESTIONS, [12, 2, 1])
    assert for_canvas({"a.jsonl": hand_in("Student 1", *entries)}) == {headings["standard"]: "3"}
    assert headings["harder"] != headings["standard"]


def test_each_lesson_and_topic_has_its_own_column_in_canvas():
    files = {
        "a.jsonl": hand_in("Student 1", exercise_entry("pairs", "8"), day=2),
        "b.jsonl": busy_log("Student 1", games=0, hands=2),
        "c.jsonl": hand_in("Student 4", exercise_entry("as-a-crib", "8")),
    }
    (first, second, *practice) = for_canvas(files).items()
    assert (first, second[1]) == (("Cribbage: Counting a hand", "1"), "")
    assert practice == [("Cribbage practice: Fifteens", "1"), ("Cribbage practice: Pairs", "1")]


def saved(report):
    return next(csv.DictReader(lines(report.encoded(".csv"))))


@pytest.mark.parametrize(("beside", "totals"), [([], "1 1 5"), (LONG[:4], "4 4 8")])
def test_the_saved_totals_count_the_exercises_that_were_not_tried(beside, totals):
    files = {"a.jsonl": hand_in("Student 1", exercise_entry("pairs", "8"))}
    report = marked(files | ({"b.csv": as_text(beside)} if beside else {}))
    assert "1 of 5" in str(report)
    assert [saved(report)[each] for each in ("Correct", "Answered", "Questions")] == totals.split()


def test_functions_that_passed_are_saved_beside_their_lesson():
    files = {"a.jsonl": hand_in("Student 1", exercise_entry("mend-the-pairs", "<function pairs>"))}
    report = marked(files)
    assert "0+1 of 4" in str(report)
    for row in (saved(report), for_canvas(files)):
        assert [mark for heading, mark in row.items() if "scorer" in heading] == ["0", "1"]
        assert "passed on the learner's device" in list(row)[-1]

"""The marks as a spreadsheet, and as a file for Canvas."""

import csv
import io

import openpyxl
import pytest

import cribedu as cb
from cribedu.classroom.gradebook import canvas_file
from tests.support.class_files import FORM, LONG, as_text, exercise_entry, hand_in, marked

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
    return data.decode("utf-8-sig").splitlines()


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
        ("Lessons: 1. Counting a hand (of 5)", "1", ""),
        ("ID", "007", "8"),
        ("SIS User ID", "s7", "'=s8"),
        ("Section", "Maths 1", "Maths 1"),
    ]
    assert lines(canvas_file(report))[0].endswith("Cribbage: quiz.csv,Cribbage: Lessons")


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

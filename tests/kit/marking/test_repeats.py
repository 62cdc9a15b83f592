"""A form that was submitted twice, and a name that was typed two ways."""

import datetime

import pytest

from tests.support.class_files import FORM, as_text, as_workbook, marked, marks

RIGHT, WRONG = [12, 2, 1], [9, 6, 0]
ALL_RIGHT = ("Student 1", 3, 3, 3)


def twice(right_at, wrong_at, *others):
    rows = [[right_at, "Student 1", *RIGHT], [wrong_at, "Student 1", *WRONG]]
    return rows + [[time, "Student 2", *RIGHT] for time in others]


@pytest.mark.parametrize(
    "rows",
    [
        twice("2026/03/09 1:05:00 PM GMT+1", "2026/03/09 11:05:00 AM GMT+1"),
        twice("2026-04-03 09:00:00 UTC", "2026-03-04 09:00:00 UTC"),
        twice("10 March 2026 9:00 AM", "9 March 2026 9:00 AM"),
        twice("10:10", "9:10"),
        twice("3/4/2026 10:00:00", "3/4/2026 9:00:00"),  # Later either way.
        twice("3/4/2026 9:00", "4/3/2026 9:00", "25/3/2026 9:00"),
        twice("4/3/2026 9:00", "3/4/2026 9:00", "3/25/2026 9:00"),
        twice("03.04.26 9:00", "31.03.26 9:00"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_later_attempt_counts(rows, order):
    report = marked({"form.csv": as_text([FORM[0], *rows[::order]])})
    assert ALL_RIGHT in marks(report)
    (problem,) = report.problems
    assert "The later attempt counts" in problem.message


def test_a_workbooks_own_times_are_used():
    rows = twice(datetime.datetime(2026, 4, 3, 9), datetime.datetime(2026, 3, 4, 9))
    assert marks(marked({"form.xlsx": as_workbook([FORM[0], *rows])})) == [ALL_RIGHT]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (twice("3/4/2026 9:00", "4/3/2026 9:00"), "the day or the month first"),
        (twice("9:00", "9:00"), "times are the same"),
        (twice("9:00", "soon"), "'soon' cannot be read as a time"),
        (twice("9:00", "99/99/2026 9:00"), "cannot be read as a time"),
        (twice("9:00", ""), "cannot be read as a time"),
    ],
)
def test_which_is_later_is_never_guessed(rows, cause):
    report = marked({"form.csv": as_text([FORM[0], *rows])})
    assert marks(report) == [("Student 1", 0, 0, 3)]
    assert cause in report.problems[0].message
    assert "! could not be marked" in str(report)


def test_an_empty_attempt_replaces_nothing():
    rows = [["9:00", "Student 1", *RIGHT], ["9:05", "Student 1", "", "", ""]]
    assert marks(marked({"form.csv": as_text([FORM[0], *rows])})) == [ALL_RIGHT]


def test_two_people_with_one_name_are_not_taken_for_two_attempts():
    rows = [[*row, f"s{n}@example.org"] for n, row in enumerate(twice("10:00", "9:00"))]
    report = marked({"form.csv": as_text([[*FORM[0], "Email Address"], *rows])})
    assert marks(report) == [
        ("Student 1 (s0@example.org)", 3, 3, 3),
        ("Student 1 (s1@example.org)", 0, 3, 3),
    ]
    assert "marked apart" in report.notes[0]
    # A class list that has just one student of that name leaves it in doubt which row is theirs.
    report = marked({"form.csv": as_text([[*FORM[0], "Email Address"], *rows])}, ["Student 1"])
    assert marks(report) == [("Student 1", 0, 0, 3)]
    assert "two people" in report.problems[0].message


def test_a_name_in_another_case_is_the_same_student():
    rows = [["9:00", "student 1", *WRONG], ["9:05", "Student 1", *RIGHT]]
    report = marked({"form.csv": as_text([FORM[0], *rows])})
    assert marks(report) == [ALL_RIGHT]
    assert report.notes == ("Taken as the same student: 'student 1' as 'Student 1'.",)


def test_names_that_the_class_list_tells_apart_by_case_stay_apart():
    rows = [["9:00", "student 1", *WRONG], ["9:05", "Student 1", *RIGHT]]
    report = marked({"form.csv": as_text([FORM[0], *rows])}, ["student 1", "Student 1"])
    assert marks(report) == [("student 1", 0, 3, 3), ALL_RIGHT]

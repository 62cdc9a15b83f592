"""A class list gives the students and only the students, and each answer goes to the right one."""

import csv

import pytest

import cribedu as cb
from cribedu import classroom
from cribedu.display.files import File
from cribedu.kit.marking.class_list import read_class_list
from cribedu.kit.marking.files import ReadOptions
from cribedu.kit.marking.report import canvas_file
from tests.support import oracle
from tests.support.class_files import (
    FORM,
    LONG,
    QUESTIONS,
    as_text,
    exercise_entry,
    hand_in,
    marked,
    marks,
    paper_entries,
)

LINK = "seed=3&hands=3&topic=runs"
RIGHT, WRONG = [12, 2, 1], [9, 6, 0]


def names_in(text):
    return list(read_class_list(File("class.csv", text.encode()), ReadOptions()).students)


def paper(name, answers=RIGHT):
    return hand_in(name, *paper_entries(name, LINK, QUESTIONS, answers))


LISTS = {
    "google classroom": "Last Name,First Name,Email Address,Essay\nDate,,,Sep 1\nPoints,,,100\n"
    "Class average,,,79\nOne,Student,s1@example.org,88\nTwo,Student,s2@example.org,70",
    "total": "Name,Merits\nStudent One,3\nStudent Two,4\nTotal,7",
    "mean and grand total": "Name;Mark\nStudent One;3\nStudent Two;4\nMean;3,5\nGRAND TOTAL:;7",
    "total with no heading": "Student One\nStudent Two\nTotal: 2",
    "head count": "Student One\nStudent Two\n2 students",
    "numbers": "Names:\n1. Student One\n2. Student Two",
    "bare numbers": "Name\n1\tStudent One\n2\tStudent Two",
    "bullets": "Pupil,Form\n• Student One,7B\n• Student Two,7B",
    "addresses": "Name\nStudent One <s1@example.org>\nStudent Two <s2@example.org>",
    "to line": "Students\nStudent One <s1@example.org>; Student Two <s2@example.org>",
    "brightspace": "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
    "#1,_,Student One,#\n#2,Two,Student,#",
    "other signs for no name": "Surname,Forename\n.,Student One\nStudent Two,-",
    "fence": "```\nStudent One\nStudent Two\n```",
    "fence round a table": "```csv\r\nName,Form\r\nStudent One,7B\r\nStudent Two,7B\r\n```",
    "markdown table": "| Name | Form |\n|:---|---|\n| Student One | 7B |\n| Student Two | 7B |",
    "markdown list": "## Maths\n---\n- Student One\n- Student Two",
}


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_a_class_list_gives_the_students_and_only_the_students(text):
    assert names_in(text) == ["Student One", "Student Two"]


def test_a_student_whose_name_is_like_a_label_stays():
    assert names_in("Surname,Email\nDate,s1@example.org") == ["Date"]
    assert names_in("Surname,Forename\nPoints,Student") == ["Student Points"]
    assert names_in("Max\nMean\nTotal Student") == ["Max", "Mean", "Total Student"]


def test_a_row_of_totals_under_the_answers_is_not_marked():
    report = marked({"a.csv": as_text([*FORM[:2], ["", "Total", 12, 2, 1]])})
    assert marks(report) == [("Student 1", 3, 3, 3)]


def test_answers_under_a_numbered_name_go_to_that_student():
    rows = [FORM[0], ["9:00", "1. Student One", *RIGHT]]
    report = marked({"a.csv": as_text(rows)}, ["Name", "1. Student One"])
    assert (marks(report), report.missing) == ([("Student One", 3, 3, 3)], ())


NAMESAKES = [
    "Student,ID,Email,Section",
    '"One, Student",11,a@example.org,A',
    '"One, Student",12,b@example.org,A',
]
APART = ["One, Student (11)", "One, Student (12)"]


def test_two_students_with_one_name_get_two_papers_and_two_marks(save, tmp_path):
    roster = save("\n".join(NAMESAKES))
    with pytest.warns(UserWarning, match="2 students are called"):
        *_, sheet = classroom.worksheet(tmp_path / "week", hands=4, seed=1, students=roster)
    header, *rows = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert [row[2] for row in rows[:4]] != [row[2] for row in rows[4:]]
    for row in rows[:5]:
        row[5] = oracle.total(cb.parse_cards(row[2]), cb.Card.parse(row[3]), row[4] == "crib")
    report = marked({"answers.csv": as_text([header, *rows])}, NAMESAKES)
    _, *saved = csv.reader(canvas_file(report).decode("utf-8-sig").splitlines())
    assert [(row[1], row[-1]) for row in saved] == [("11", "4"), ("12", "1")]


def test_a_forms_rows_go_to_namesakes_by_any_of_their_ids():
    rows = [
        [*FORM[0], "Email address"],
        ["9:00", "Student One", *WRONG, "B@example.org"],
        ["9:05", "student one", *RIGHT, "a@example.org"],
    ]
    report = marked({"form.csv": as_text(rows)}, NAMESAKES)
    assert sorted(marks(report)) == [(APART[0], 3, 3, 3), (APART[1], 0, 3, 3)]
    assert report.problems == ()


def test_a_hand_in_goes_to_a_namesake_only_if_it_has_their_id():
    files = {"a.jsonl": paper("Student One 12"), "b.jsonl": paper("Student One", WRONG)}
    report = marked(files, NAMESAKES)
    assert marks(report) == [(APART[1], 3, 3, 3), ("Student One", 0, 3, 3)]
    assert report.missing == (APART[0],)
    assert "credited to none of them" in report.problems[0].message


@pytest.mark.parametrize(
    "rows", ["Name,ID\nA,1\nA,1", "Name,Section\nA,1\nA,2", "Name,ID\nA,1\nA,"]
)
def test_one_name_twice_is_refused_unless_ids_show_two_students(rows):
    with pytest.raises(cb.CribbageError, match="2 times"):
        names_in(rows)


def test_an_id_that_only_counts_rows_splits_nobody():
    rows = [[*row, number or "ID"] for number, row in enumerate(LONG[:4])]
    assert marks(marked({"a.csv": as_text(rows)})) == [("Student 1", 3, 3, 3)]


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("Eleve Deux", "Élève Deux"),
        ("Élève Deux", "DEUX, Eleve"),
        ("Uczen Maly", "Uczeń Mały"),
        ("Leleve Trois", "L’élève Trois"),
    ],
)
def test_a_name_without_its_accents_is_the_same_student(typed, listed):
    report = marked({"a.jsonl": paper(typed)}, [listed, "Student 1"])
    assert (marks(report), report.missing) == ([(listed, 3, 3, 3)], ("Student 1",))


def test_accents_are_matched_with_no_class_list_too():
    progress = hand_in("Élève Deux", exercise_entry("pairs", "8"))
    report = marked({"a.jsonl": paper("Eleve Deux"), "b.jsonl": progress})
    assert marks(report) == [("Élève Deux", 4, 4, 4)]


def test_a_paper_in_a_progress_file_is_marked_unless_it_is_a_classmates():
    files = {"a.jsonl": hand_in("Élève Deux", *paper_entries("Eleve Deux", LINK, QUESTIONS, RIGHT))}
    assert marks(marked(files, ["Élève Deux"])) == [("Élève Deux", 3, 3, 3)]
    assert marks(marked(files, ["Élève Deux", "Eleve Deux"])) == [("Élève Deux", 0, 0, 0)]


def test_a_name_that_could_be_two_students_is_credited_to_neither():
    both = ["Élève Deux", "Elevé Deux"]
    report = marked({"a.jsonl": paper("Eleve Deux")}, both)
    assert report.missing == tuple(both)
    assert "could be Élève Deux or Elevé Deux" in report.problems[0].message


@pytest.mark.parametrize("names", [("Élève Deux", "Eleve Deux"), ("कमल", "कमला")])
def test_two_rows_of_one_table_are_not_joined_for_their_marks(names):
    rows = [FORM[0], ["9:00", names[0], *RIGHT], ["9:05", names[1], *WRONG]]
    assert marks(marked({"a.csv": as_text(rows)})) == [(names[0], 3, 3, 3), (names[1], 0, 3, 3)]

"""Each piece of work has its own grid, and its own list of who is missing."""

import io
import re

import openpyxl
import pytest

import cribedu as cb
from cribedu import classroom
from cribedu.display.files import File
from cribedu.kit import lessons
from cribedu.kit.marking.files import ReadOptions
from cribedu.kit.marking.pipeline import mark_files
from tests.support import oracle
from tests.support.class_files import (
    FORM,
    LONG,
    MARKS,
    QUESTIONS,
    as_text,
    busy_log,
    exercise_entry,
    hand_in,
    log_of_length,
    marked,
    marks,
    paper_entries,
    zipped,
)

CLASS = ["Student 1", "Student 2", "Student 3"]
THIS_WEEK, LAST_WEEK = "seed=4&hands=3&topic=multiple-runs,crib", "seed=3&hands=3&topic=runs"
RIGHT = [12, 2, 1]
PAIRS = exercise_entry("pairs", "8")  # Three nines and two fours.


def paper(name, link, answers=RIGHT, day=1):
    return hand_in(name, *paper_entries(name, link, QUESTIONS, answers), day=day)


def rows(text):
    return [re.split(r"\s{2,}", line) for line in text.splitlines()]


def test_a_lesson_is_marked_out_of_all_of_its_exercises():
    tries = (exercise_entry("as-a-crib", "8"), exercise_entry("make-twelve", "KC KD KH KS | 2C"))
    report = marked({"a.jsonl": hand_in("Student 1", *tries, PAIRS)})
    assert rows(str(report))[:3] == [
        ["Lessons"],
        ["Student", "Start here", "Counting a hand", "Flushes, nobs and the crib", "Correct"],
        ["Student 1", "1 of 3", "1 of 5", "0 of 4", "2 of 12"],
    ]
    for shown in (str(report), report.html(), report.encoded(".csv").decode()):
        assert "Counting a hand" in shown
        assert not re.search("as-a-crib|make-twelve", shown)
    assert "Flushes, nobs and the crib, exercise 2" in str(report)
    (student,) = report.to_dict()["students"]
    assert (student["correct"], student["questions"]) == (2, 3)
    assert "Lesson 2: as-a-crib" in [each["question"] for each in student["answers"]]


def test_the_lessons_number_their_exercises_as_the_report_does():
    for path in lessons.lesson_files():
        numbers, asked = [], []
        for cell in lessons.read_notebook(path, site=False, solutions=False)["cells"]:
            asked += re.findall(
                r"^(?:\*\*|## Step )(\d+)(?:\.\*\*|:) ", lessons.source(cell), re.MULTILINE
            )
            numbers += [int(asked[-1])] if lessons.exercise_in(cell) else []
        assert numbers == list(range(1, len(numbers) + 1)), path.name


def test_code_that_passed_is_shown_but_earns_nothing():
    tries = [
        exercise_entry("mend-the-pairs", "<function pairs>"),
        exercise_entry("your-own-scorer", "<function total>", correct=False),
    ]
    report = marked({"a.jsonl": hand_in("Student 1", *tries)}, CLASS)
    assert ["Student 1", "0+1 of 4", "0 of 4"] in rows(str(report))
    assert "own device" in str(report)
    assert report.sections[0].missing == ("Student 2", "Student 3")


@pytest.mark.parametrize("class_list", [CLASS, None])
def test_other_work_takes_nobody_off_this_weeks_missing_list(class_list):
    files = {f"{n}.jsonl": paper(f"Student {n}", THIS_WEEK) for n in (1, 2)}
    files["old.jsonl"] = paper("Student 3", LAST_WEEK)
    files["progress.jsonl"] = hand_in("Student 3", PAIRS, day=2)
    report = marked(files, class_list)
    assert [(each["title"], each["missing"]) for each in report.to_dict()["sections"]] == [
        ("Multiple runs and crib (3 questions, seed 4)", ["Student 3"]),
        ("Runs (3 questions, seed 3)", ["Student 1", "Student 2"]),
        ("Lessons", ["Student 1", "Student 2"]),
    ]
    assert rows(str(report))[1:4] == [
        ["Student", "1", "2", "3", "Correct"],
        *([name, "✓", "✓", "✓", "3 of 3"] for name in CLASS[:2]),
    ]
    assert (report.missing, report.problems) == ((), ())
    assert report.students[0].answers[0].question == f"{report.sections[0].label}: 1"


def test_a_progress_file_beside_its_own_worksheet_is_no_repeat():
    entries = paper_entries("Student 1", THIS_WEEK, QUESTIONS, RIGHT)
    files = {"a": hand_in("Student 1", *entries), "b": hand_in("Student 1", *entries, PAIRS)}
    report = marked(files)
    assert (marks(report), report.problems) == ([("Student 1", 4, 4, 4)], ())
    assert "a and c" in marked(files | {"b": "", "c": files["a"]}).problems[1].message


@pytest.mark.parametrize(
    ("link", "title"),
    [(f"{LAST_WEEK}&v=2", "Runs (3 questions, seed 3)"), ("seed=3", "Worksheet 'seed=3'")],
)
def test_a_paper_is_marked_from_its_own_questions_whatever_its_link(link, title):
    report = marked({"a.jsonl": paper("Student 1", link)})
    assert (report.sections[0].title, marks(report)) == (title, MARKS[:1])


def workbook(folder, seed, answering):
    """Filled in rightly for some, and each student's questions and answers."""
    classroom.worksheet(folder, topic="runs", hands=3, seed=seed, students=CLASS)
    book, papers = openpyxl.load_workbook(folder / "answers.xlsx"), {}
    for name, number, hand, cut, mode, _ in book["Key"].iter_rows(min_row=3, values_only=True):
        right = oracle.total(cb.parse_cards(hand), cb.Card.parse(cut), mode == "crib")
        papers.setdefault(name, {})[hand, cut, mode] = right
        if name in answering:
            book["Answers"].cell(CLASS.index(name) + 2, number + 1, right)
    book.save(data := io.BytesIO())
    return data.getvalue(), papers


def test_two_weeks_workbooks_are_two_sections(tmp_path):
    first, _ = workbook(tmp_path / "1", 3, CLASS)
    second, _ = workbook(tmp_path / "2", 4, CLASS[:2])
    files = [File("answers.xlsx", first), File("answers.xlsx", second)]
    report = mark_files(files, None, ReadOptions())
    assert [(each.title, each.missing) for each in report.sections] == [
        ("Runs (3 questions, seed 3)", ()),
        ("Runs (3 questions, seed 4)", ("Student 3",)),
    ]
    assert ([each.correct for each in report.students], report.problems) == ([6, 6, 3], ())


def test_a_workbook_and_hand_ins_of_the_same_sheet_are_one_section(tmp_path):
    book, papers = workbook(tmp_path, 3, ["Student 1"])
    entries = paper_entries("Student 2", LAST_WEEK, own := papers["Student 2"], own.values())
    report = marked({"answers.xlsx": book, "late.jsonl": hand_in("Student 2", *entries)})
    (section,) = report.sections
    assert (section.title, section.missing) == ("Runs (3 questions, seed 3)", ("Student 3",))
    assert (sorted(marks(section)), report.problems) == (
        [("Student 1", 3, 3, 3), ("Student 2", 3, 3, 3), ("Student 3", 0, 0, 3)],
        (),
    )


def test_one_forms_two_exports_are_one_section():
    report = marked({"a.csv": as_text(FORM[:2]), "b.csv": as_text([FORM[0], *FORM[2:]])})
    assert ([each.title for each in report.sections], marks(report)) == (["a.csv and b.csv"], MARKS)


def chance_answered(typed):
    """Two cards from ten, of which two are wanted: 1/45."""
    return [["Student 1", n, "both 10 2", "", "probability", t] for n, t in enumerate(typed, 1)]


TYPED = ["0.0222", "0.7", "0.022", "no idea", ""]


@pytest.mark.parametrize(
    "content",
    [
        as_text([LONG[0], *chance_answered(TYPED)]),
        hand_in(
            "Student 1",
            *paper_entries("Student 1", "s", [("both 10 2", "", "probability")] * 5, TYPED),
        ),
    ],
    ids=["table", "hand-in"],
)
def test_the_grid_tells_five_outcomes_apart(content):
    report = marked({"answers": content})
    assert rows(str(report))[2] == ["Student 1", "✓", "0.7", "≈0.022", "?", "–", "1 of 5"]
    outcomes = [each["outcome"] for each in report.to_dict()["students"][0]["answers"]]
    assert outcomes == ["right", "wrong", "too-few-digits", "unreadable", "unanswered"]
    for words in ("is right", "wrong answer", "too few digits", "unreadable", "unanswered"):
        assert words in report.html()


def test_someone_whose_answers_are_all_unreadable_is_not_missing():
    report = marked({"a.csv": as_text([LONG[0], *chance_answered(["no idea"])])}, CLASS[:1])
    assert (report.missing, report.sections[0].missing) == ((), ())


def test_a_student_who_is_absent_from_moodle_is_missing():
    header = ["Last name", "First name", "Status", "Completed", "Question 1", "Response 1"]
    present, absent = [1, "Student", "Finished", "", FORM[0][2], 12], [2, "Student", *"----"]
    report = marked({"quiz.csv": as_text([header, present, absent])})
    assert (marks(report), report.problems) == ([("Student 1", 1, 1, 1)], ())
    assert report.missing == report.sections[0].missing == ("Student 2",)
    assert marked({"quiz.csv": as_text([header, absent])}).missing == ("Student 2",)


def test_names_and_totals_stay_in_view_on_a_narrow_screen():
    grid = re.search("<tbody><tr>(.*?)</tr>", marked({"a.csv": as_text(LONG)}).html())[1]
    name, *answers, total = re.findall('style="(.*?)"', grid)
    assert re.search("sticky.*left:0", name)
    assert re.search("sticky.*right:0", total)
    assert all("nowrap" in style for style in (*answers, total))


def test_thirty_busy_logs_are_marked():
    names = [f"Student {n}" for n in range(1, 31)]
    report = marked({f"{name}.jsonl": busy_log(name, games=6, hands=240) for name in names})
    assert (marks(report), report.problems) == ([(name, 180, 240, 240) for name in names], ())
    assert rows(str(report))[2] == ["Student 1", *["60 of 80"] * 3, "180 of 240"]


def test_a_log_of_fifty_thousand_entries_is_read_from_a_zip(save):
    log = log_of_length("Student 1", 50_000)
    report = classroom.mark(save(zipped({"a.jsonl": log})))
    assert (report.students[0].questions, report.problems) == (log.count('"complete"'), ())


def test_a_huge_wrong_file_spoils_nothing_else():
    report = marked({"film.mov": bytes(11 * 2**20), "a.jsonl": paper("Student 1", THIS_WEEK)})
    assert marks(report) == MARKS[:1]
    assert "film.mov could not be read. It is over 10 MB" in report.problems[0].message


def test_a_log_with_nothing_to_mark_says_so():
    report = marked({"a.jsonl": busy_log("Student 1", games=1, hands=0)})
    assert report.sections == ()
    assert "Nobody has" in report.html()


def test_a_name_typed_another_way_at_the_link_is_not_missing_from_the_workbook(tmp_path):
    book, _ = workbook(tmp_path, 3, ["Student 1", "Student 3"])
    report = marked({"answers.xlsx": book, "late.jsonl": paper("2, Student", LAST_WEEK)}, CLASS)
    assert [section.missing for section in report.sections] == [()]

import csv
import os
from collections import Counter
from fractions import Fraction
from itertools import combinations

import openpyxl
import pytest

import cribedu as cb
from cribedu import classroom
from cribedu.kit.marking.papers import Worksheet, deal_paper, key_page
from cribedu.kit.questions.mistakes import Topic
from cribedu.kit.questions.task import Task
from tests.support import oracle

AWKWARD = [
    "=1+1",
    "'=x",
    "-Student",
    "@Student;=2",
    "<script>alert(1)</script>",
    "../学生 1",
    "طالب",
]


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(path, answer):
    rows = [row | {"answer": answer(row)} for row in read(path)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def right_answer(row):
    return oracle.total(
        cb.parse_cards(row["hand"]), cb.Card.parse(row["starter"]), row["mode"] == "crib"
    )


def test_a_class_of_thirty_makes_the_round_trip(tmp_path):
    names = [f"Student {n}" for n in range(1, 31)]
    _, key, answers = classroom.worksheet(tmp_path, hands=10, seed=5, students=names)
    rows = read(answers)
    assert list(rows[0]) == ["student", "question", "hand", "starter", "mode", "answer"]
    assert len({(frozenset(row["hand"].split()), row["starter"]) for row in rows}) == 300
    assert key.read_text(encoding="utf-8").count(">Total ") == 300
    sizes = Counter()
    for row in rows:
        count = cb.explain(row["hand"], row["starter"], crib=row["mode"] == "crib")
        sizes[row["student"]] += len(count.combinations)
    assert len(set(sizes.values())) == 1
    assert {student.answered for student in classroom.mark(answers).students} == {0}

    fill_in(answers, lambda row: right_answer(row) + (row["question"] == "7"))
    report = classroom.mark(answers)
    assert [(s.name, s.correct) for s in report.students] == [(name, 9) for name in names]
    assert report.questions[0] == ("7", 0, 30)


@pytest.mark.exhaustive
def test_a_printed_paper_is_the_one_that_the_link_gives(tmp_path):
    names = [f"Student {n}" for n in range(1, 101)]
    *_, answers = classroom.worksheet(
        tmp_path, topic="multiple-runs", hands=20, seed=1, students=names
    )
    sheet = Worksheet.from_link("seed=1&hands=20&topic=multiple-runs")
    printed = [(row["hand"], row["starter"], row["mode"]) for row in read(answers)]
    assert printed == [question.columns for name in names for question in deal_paper(sheet, name)]


def test_the_same_seed_gives_the_same_files(tmp_path):
    def files(folder, seed):
        return [path.read_bytes() for path in classroom.worksheet(tmp_path / folder, seed=seed)]

    assert files("a", 1) == files("b", 1) != files("c", 2)


def test_if_one_file_exists_none_is_written(tmp_path):
    (tmp_path / "answers.csv").write_text("marks")
    with pytest.raises(cb.CribbageError, match=r"answers\.csv"):
        classroom.worksheet(tmp_path)
    assert os.listdir(tmp_path) == ["answers.csv"]
    assert (tmp_path / "answers.csv").read_text() == "marks"


def test_names_stay_text_everywhere(tmp_path):
    sheet, key, answers = classroom.worksheet(tmp_path, hands=1, seed=1, students=AWKWARD)
    report = classroom.mark(answers)
    assert [student.name for student in report.students] == AWKWARD
    for suffix in ("csv", "xlsx", "html"):
        report.save(tmp_path / f"marks.{suffix}")
    for page in (sheet, key, tmp_path / "marks.html"):
        assert "&lt;script&gt;" in page.read_text(encoding="utf-8")
        assert "<script" not in page.read_text(encoding="utf-8")
    for table in (answers, tmp_path / "marks.csv"):
        assert not any(next(iter(row.values()))[0] in "=+-@" for row in read(table))
    column = openpyxl.load_workbook(tmp_path / "marks.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [(name, "s") for name in AWKWARD]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Student 1\n\nStudent, 2\n", ["Student 1", "Student, 2"]),
        ("Student 1\nLast, Student\n", ["Student 1", "Last, Student"]),
        ("Name\nStudent, 1\n", ["Student, 1"]),
        ("Year 8\nID;Pupil;Form\n7;Student 1;8B\n", ["Student 1"]),
        ("Surname,First name\n1,Student\n", ["Student 1"]),
        ("Students\nName\nStudent 1\n", ["Student 1"]),
        ("Students\nAutumn\nID;Name\n7;Student 1\n", ["Student 1"]),
        ("name;form\nStudent, 3;8C\n", ["Student, 3"]),
        ("Name (Last, First)\nOne, Student\n", ["One, Student"]),
        ("Name:,Teacher 1\nStudent,Class\nStudent 1,7B\n", ["Student 1"]),
        ("Student,First name,Last name\n1001,Student,1\n", ["Student 1"]),
        ("Name,1,2,3\nStudent 1,,,\n", ["Student 1"]),
        ("Surname,Name\n1,Student\n", ["Student 1"]),
        ("Student Names\nStudent 1\n", ["Student 1"]),
        ("Year 8 Class List\nNames of pupils\nStudent 1\n", ["Student 1"]),
        ("Period 3\nStudent 1\n", ["Student 1"]),
        ("Legal Surname,Forename,Tutor name\n1,Student,Teacher 1\n", ["Student 1"]),
        ("Preferred Forename,Legal Forename,Legal Surname\nS,Student,1\n", ["Student 1"]),
        ('Student,ID,Quiz\n,,Manual\n  Points Possible,,10\n"1, Student",7,\n', ["1, Student"]),
    ],
)
@pytest.mark.filterwarnings("ignore:Taken as a title", "ignore:Row 3")
def test_class_lists(tmp_path, text, names):
    (tmp_path / "class.csv").write_text(text)
    *_, answers = classroom.worksheet(tmp_path, hands=1, students=tmp_path / "class.csv")
    assert [row["student"] for row in read(answers)] == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Student 1\nStudent  1\n", "2 times"),
        ("7,Student 1\n", "several columns"),
        ("name,form\n,8B\n", "Row 2"),
        ("\n", "empty"),
        ("{\\rtf1\\ansi Student 1\\\nStudent 2}", "RTF"),
        ("<html><body>Student 1", "web page"),
        ("Pupil,Learner\nStudent 1,Student 2\nStudent 3,Student 4\n", "column"),
    ],
)
def test_class_lists_that_are_refused(tmp_path, text, cause):
    (tmp_path / "class.csv").write_text(text)
    with pytest.raises(cb.CribbageError, match=cause):
        classroom.worksheet(tmp_path, students=tmp_path / "class.csv")


def test_what_is_taken_for_a_title_is_said(tmp_path):
    (tmp_path / "class.txt").write_text("Student 1\nStudent\nStudent 3\n")
    with pytest.warns(UserWarning, match="title.*'Student 1'"):
        classroom.worksheet(tmp_path, hands=1, students=tmp_path / "class.txt")


def test_a_missing_name_in_a_list(tmp_path):
    with pytest.raises(cb.CribbageError, match="none missing"):
        classroom.worksheet(tmp_path, students=["Student 1", float("nan")])


@pytest.mark.parametrize("topic", Topic)
@pytest.mark.parametrize(("hands", "seed"), [(8, 3), (4, 1)])
def test_a_copied_paper_earns_under_half_marks(topic, hands, seed):
    sheet = Worksheet.read(topic, hands, seed)
    keys = [[each.right for each in deal_paper(sheet, f"Student {n}")] for n in range(25)]
    same = [a == b for pair in combinations(keys, 2) for a, b in zip(*pair, strict=True)]
    assert sum(same) / len(same) < 0.5


def numbers_by_question(topic, seed):
    """For each question, its kind and the numbers or cards that each of 30 students gets."""
    sheet = Worksheet.from_link(Worksheet.read(topic, 8, seed).link)
    papers = [deal_paper(sheet, f"Student {n}") for n in range(30)]
    for questions in zip(*papers, strict=True):
        (kind,) = {question.columns.hand.split()[0] for question in questions}
        yield kind, [question.columns.hand.split()[1:] for question in questions]


@pytest.mark.parametrize("seed", range(3))
def test_papers_on_mathematics_are_alike_with_no_trivial_case(seed):
    kinds = set()
    for topic in ("counting", "probability", "expectation"):
        for kind, given in numbers_by_question(topic, seed):
            kinds.add(kind)
            if kind == "choose":
                assert len({k for _, k in given}) == 1
                assert min(int(n) for n, _ in given) >= 8
            elif kind in ("runs", "pairs"):
                assert not any("1" in copies for copies in given)
            elif kind == "ten":
                assert all(any(card[0] in "TJQK" for card in cards) for cards in given)
            elif kind == "nobs":
                assert {sum(card[0] == "J" for card in cards[:4]) for cards in given} == {1}
    assert kinds >= {"choose", "runs", "pairs", "ten", "nobs"}


def test_one_sheet_may_mix_topics_and_each_row_can_be_marked(tmp_path):
    topics = "runs, Pegging,counting,probability,expectation"
    *_, answers = classroom.worksheet(tmp_path, topic=topics, hands=5, seed=2)
    modes = [row["mode"] for row in read(answers)]
    assert modes == ["hand", "pegging", "counting", "probability", "expectation"]
    paper = deal_paper(Worksheet.read(topics, 5, 2), "")
    fill_in(answers, lambda row: f"{float(paper[int(row['question']) - 1].right):.6g}")
    assert classroom.mark(answers).students[0].correct == 5


@pytest.mark.parametrize(
    "link",
    [
        "",
        "seed=1&hands=8",
        "seed=1&hands=8&topic=ru",
        "seed=1&hands=999&topic=runs",
        "seed=1&hands=8&v=3&topic=counting",
    ],
)
def test_a_link_that_is_cut_short_or_altered(link):
    with pytest.raises(cb.CribbageError):
        Worksheet.from_link(link)


def test_the_same_seed_gives_the_same_workbook_with_every_box_as_text(tmp_path):
    for folder in "ab":
        classroom.worksheet(tmp_path / folder, hands=2, seed=1, students=["a_x0041_"])
    assert (tmp_path / "a/answers.xlsx").read_bytes() == (tmp_path / "b/answers.xlsx").read_bytes()
    sheet = openpyxl.load_workbook(tmp_path / "a/answers.xlsx")["Answers"]
    assert [cell.number_format for cell in sheet[2]] == ["@"] * 3
    assert classroom.mark(tmp_path / "a/answers.xlsx").students[0].name == "a_x0041_"


@pytest.mark.parametrize(
    ("exact", "decimal"),
    [("5/16", "0.313"), ("1/32", "0.0313"), ("17/8", "2.13"), ("201/200", "1.01")],
)
def test_the_key_rounds_a_half_up(exact, decimal):
    question = Task("How likely?", Fraction(exact), "", "", {})
    assert f"{exact} ≈ {decimal}<" in key_page({"": [question]}, "").decode()
    assert question.mark(decimal).correct

import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

import cribedu as cb
from cribedu import classroom
from tests.support.class_files import FORM, LONG, MARKS, as_text, as_workbook, marks


def untidy(rows):
    return [["Year 8; cribbage, week 1"], [], *(["", *row, "", "x"] for row in rows), ["", ""]]


@pytest.mark.parametrize("rows", [LONG, FORM, untidy(LONG), untidy(FORM)])
@pytest.mark.parametrize(
    "encode",
    [
        lambda rows: as_text(rows).encode(),
        lambda rows: as_text(rows, ";", "\r\n").encode("utf-8-sig"),
        lambda rows: as_text(rows, "\t", "\r").encode("utf-16"),
        lambda rows: as_text(rows, "|").encode("utf-16-be"),
        as_workbook,
    ],
)
def test_the_same_marks_however_the_file_is_saved(save, rows, encode):
    report = classroom.mark(save(encode(rows)))
    assert (marks(report), report.problems, report.notes) == (MARKS, (), ())
    assert report.questions[0] == ("2", 1, 2)
    assert {"four-card-crib-flush", "multiple-run-counted-once"} == {
        tally.mistake for tally in report.mistakes[:2]
    }


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_an_old_encoding_is_read_with_a_note(save, encoding):
    report = classroom.mark(save(as_text(LONG).encode(encoding)))
    assert marks(report) == MARKS
    assert encoding in report.notes[0]


def test_an_encoding_can_be_named(save):
    path = save(as_text(LONG).replace("Élève", "Ученик").encode("cp1251"))
    assert classroom.mark(path, encoding="cp1251").students[1].name == "Ученик 2"


def test_synonyms_and_a_hand_in_four_columns(save):
    header = ["NAME", "Card 1", "Card 2", "Card 3", "Card 4", "Turn-Up", "is_crib", "Points"]
    rows = [
        [name, *hand.split(), cut, mode == "crib", f"{answer}.0 points" if answer != "" else ""]
        for name, _, hand, cut, mode, answer in LONG[1:]
    ]
    assert marks(classroom.mark(save([header, *rows]))) == MARKS


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("Student 4,1,AC 2D 2H 6X,9C,hand,1", "hand", "6X"),
        ("Student 4,1,AC 2D 2H,9C,hand,1", "hand", "3 cards"),
        ("Student 4,1,AC 2D 2H 3S,,hand,1", "starter", "no cards"),
        ("Student 4,1,AC 2D 2H 3S,9,hand,1", "starter", "suit"),
        ("Student 4,1,AC 2D 2H 3S,9C,yes,1", "mode", "hand or crib"),
        ("Student 4,1,AC 2D 2H 3S,9C,hand,12.5", "answer", "12.5"),
        ("Student 4,1,AC 2D 2H 3S,9C,hand,12,5", "7", "more cells"),
        (",1,AC 2D 2H 3S,9C,hand,12", "student", "no name"),
        ('"Student 4,1,AC 2D 2H 3S,9C,hand,12', "", "quotation mark"),
    ],
)
def test_an_unreadable_row_is_reported_and_the_rest_are_marked(save, line, column, cause):
    report = classroom.mark(save(as_text(LONG[:4]) + line + "\n" + as_text(LONG[4:])))
    (problem,) = report.problems
    assert problem.row == 5
    assert problem.column == column
    assert cause in problem.message
    assert [row for row in marks(report) if row[2]] == MARKS


@pytest.mark.parametrize(("answer", "correct", "outcome"), [(12, 3, "once"), (9, 2, "conflict")])
def test_repeated_rows_are_reported(save, answer, correct, outcome):
    report = classroom.mark(save([*LONG, [*LONG[1][:5], answer]]))
    (problem,) = report.problems
    assert problem.row == 11
    assert "row 2" in problem.message
    assert outcome in problem.message
    assert marks(report)[0] == ("Student 1", correct, correct, 3)


def test_a_second_sheet_and_an_uncalculated_formula_are_reported(save):
    rows = [*LONG[:-1], [*LONG[-1][:5], "=1-1"]]
    second, formula = classroom.mark(save(as_workbook(rows, LONG))).problems
    assert "not read" in second.message
    assert "=1-1" in formula.message


def test_suits_lost_to_an_old_encoding_are_named(save):
    report = classroom.mark(save(as_text(FORM).encode("cp1252", errors="replace")))
    assert "question marks" in report.problems[0].message


def bomb():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(101 * 2**20))
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"x" * (10 * 2**20 + 1), "10 MB"),
        (bomb, "100 MB"),
        (lambda: "name,answer\n" + "a,1\n" * 100_001, "100,000 rows"),
        (lambda: "", "empty"),
        (lambda: LONG[:1], "no answers"),
        (lambda: [row[:5] for row in LONG], "no header row"),
        (lambda: [["name", "hand", "total", "score"], ["a", "b", 1, 2]], "'total' and 'score'"),
        (lambda: "name,hand,answer,Student answer\na,b,1,2", "could each be the answer"),
        (lambda: "name,hand,answer,Crib turn\na,b,1,yes", "'Crib turn'"),
        (lambda: b"PK\x03\x04 cut short", "not a readable"),
        (lambda: b"\xd0\xcf\x11\xe0", r"old \.xls"),
        (lambda: bytes(100), "not text"),
    ],
)
def test_files_that_are_refused(save, content, cause):
    with pytest.raises(cb.CribbageError, match=cause):
        classroom.mark(save(content()))


HEARTS = "AH 2H 6H 9H"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"name,hand,starter,Crib or hand,answer\nS,{HEARTS},KC,crib,2", (1, 1, 1)),
        (f"name,hand,cut,Answer (correct),Student answer\nS,{HEARTS},KC,6,4", (0, 1, 1)),
        (f"Student #,Name,Hand #,Cards,Cut,Total\n17,S,1,{HEARTS},KC,6", (1, 1, 1)),
        (f'name,hand,cut,answer,note\nS,{HEARTS},KC,6,"two\nlines, fine"', (1, 1, 1)),
        ("Name,5C5D5HJS + 5S,5 ♣ 5 ♦ 5 ♥ 5 ♠ cut J ♠\nS,29,28", (2, 2, 2)),
        (f"Name,Q1 Type it in the box: {HEARTS} | KC\nS,6", (1, 1, 1)),
        (f"Name,Q1a: {HEARTS} | KC,Q1b: Count this crib hand: {HEARTS} | KC\nS,6,2", (2, 2, 2)),
        (f"Name,1.1: {HEARTS} | KC,Hand 3 (crib): {HEARTS} | KC\nS,6,2", (2, 2, 2)),
    ],
)
def test_headings_that_are_easy_to_misread(save, text, expected):
    report = classroom.mark(save(text))
    assert (marks(report), report.problems) == ([("S", *expected)], ())


@pytest.mark.parametrize(
    ("text", "rows", "cause"),
    [
        (f"name,hand,cut,Which,answer\nS,{HEARTS},KC,crib,2", [2], "'mode'"),
        (f"Name,Q1 (not a crib): {HEARTS} | KC\nS,6", [1], "hand or a crib"),
        (f"S,{HEARTS},KC,6\nname,hand,cut,answer\nT,{HEARTS},KC,6", [1], "above the header"),
        (f'name,hand,cut,answer,note\nS,{HEARTS},KC,6,"\nT,{HEARTS},KC,6,"', [2, 3], "quotation"),
    ],
)
def test_nothing_is_guessed_or_dropped_in_silence(save, text, rows, cause):
    problems = classroom.mark(save(text)).problems
    assert [problem.row for problem in problems] == rows
    assert cause in problems[0].message


def test_a_far_off_cell_that_is_only_formatted(save):
    book, data = openpyxl.load_workbook(io.BytesIO(as_workbook(LONG))), io.BytesIO()
    book.worksheets[1]["XFD1"].number_format = "0.0"
    book.save(data)
    assert marks(classroom.mark(save(data.getvalue()))) == MARKS


@pytest.mark.parametrize("title", ["Hands", "Hands,Week 3"])
def test_a_title_that_looks_like_a_header(save, title):
    scored = classroom.score_file(save(f"{title}\nhand,starter\n5C 5D 5H JS,5S\n"))
    assert ([count.total for count in scored], scored.problems) == ([29], ())


def test_score_file_keeps_the_order_and_reports_bad_rows(save):
    scored = classroom.score_file(save("Cards\n5C,5D,5H,JS | 5S\n5C 5D\nAH 2H 6H 9H cut KC\n"))
    assert ([count.total for count in scored], scored.rows) == ([29, 6], (2, 4))
    assert [(problem.row, problem.column) for problem in scored.problems] == [(3, "Cards")]


@pytest.mark.parametrize(
    ("heading", "cribs", "hands"),
    [("mode", "crib c Box", "hand H"), ("is_crib", "yes Y true t 1 1.0 x ✓", "no n FALSE f 0 0.0")],
)
def test_every_way_to_say_crib_or_hand(save, heading, cribs, hands):
    rows = [["AH 2H 6H 9H | KC", word] for word in (*cribs.split(), *hands.split(), "")]
    scored = classroom.score_file(save([["hand", heading], *rows]))
    assert [count.total for count in scored] == [2] * len(cribs.split()) + [6] * len(
        f"{hands} -".split()
    )


def test_two_columns_that_disagree_about_the_crib(save):
    scored = classroom.score_file(save("hand,mode,is_crib\nAH 2H 6H 9H | KC,crib,no\n"))
    assert len(scored) == 0
    assert "disagrees" in scored.problems[0].message


def test_a_quiz_forms_box_and_its_extra_columns(save):
    question = "Q1 (box): AH 2H 6H 9H | KC"
    header = ["Name", question, f"{question} [Score]", f"Points - {question}"]
    report = classroom.mark(save([header, ["Student 1", 2, 0, 0]]))
    assert (marks(report), report.problems) == ([("Student 1", 1, 1, 1)], ())


def test_one_question_with_two_different_hands_is_not_marked(save):
    rows = [["Student 1", 1, hand, "KC", "hand", 6] for hand in ("AH 2H 6H 9H", "AH 2H 6H 9S")]
    report = classroom.mark(save([LONG[0], *rows]))
    assert marks(report) == [("Student 1", 0, 0, 1)]
    assert "conflict" in report.problems[0].message


def test_the_report_grows_in_proportion_when_questions_are_numbered_on(save):
    def report_on(students):
        rows = [[f"Student {n // 10}", n + 1, *LONG[1][2:]] for n in range(10 * students)]
        return classroom.mark(save([LONG[0], *rows])).html()

    small, large = report_on(20), report_on(80)
    assert len(large) < 4.5 * len(small)
    assert large.count(">✓<") == 800


def class_list_headed(heading, folder):
    rows = [["Classe", heading], *(["5B", name] for name, *_ in MARKS), ["5B", "Student 4"]]
    (path := folder / "class list.csv").write_text(as_text(rows), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("in_list", "in_answers"), [("Nom", "Nom"), ("Nom", "student"), ("Name", "Nom")]
)
def test_the_name_column_may_be_in_the_class_list_too(save, tmp_path, in_list, in_answers):
    answers = save([[in_answers, *LONG[0][1:]], *LONG[1:]])
    students = class_list_headed(in_list, tmp_path)
    report = classroom.mark(answers, students=students, name_column="Nom")
    assert marks(report) == MARKS
    assert report.missing == ("Student 4",)


def test_a_name_column_that_is_in_neither_file_is_refused(save, tmp_path):
    with pytest.raises(cb.CribbageError, match="not just one column 'Nom'"):
        classroom.mark(save(LONG), students=class_list_headed("Name", tmp_path), name_column="Nom")


def test_text_in_no_known_encoding_is_never_garbled_in_silence(save):
    data = as_text(LONG).replace("Student 3", "Student 3" + "\x01" * 9).encode("cp1252")
    assert "not UTF-8" in classroom.mark(save(data)).notes[0]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("cribedu.classroom", {"openpyxl", "chardet", "dateutil"}),
        ("cribedu.kit.panels.paper", {"openpyxl", "cribedu.kit.marking.files"}),
    ],
)
def test_slow_modules_wait_until_they_are_needed(module, unwanted):
    command = [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert module in loaded
    assert unwanted.isdisjoint(loaded)

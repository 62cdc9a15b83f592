"""Files in the shapes that spreadsheets, forms and learning platforms really save."""

import csv
import datetime
import io
import re
import zipfile

import openpyxl
import pytest

import cribedu as cb
from cribedu import classroom
from tests.support.class_files import (
    FORM,
    LONG,
    MARKS,
    as_text,
    as_workbook,
    hand_in,
    marks,
    zipped,
)

HEARTS = "AH 2H 6H 9H | KC"  # 6 as a hand, and 2 as a crib.
Q1 = f"Q1: {HEARTS}"
ONE_RIGHT = [("Student 1", 1, 1, 1)]


def edited(rows, change):
    book, data = openpyxl.load_workbook(io.BytesIO(as_workbook(rows))), io.BytesIO()
    change(book, book.worksheets[1])
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("heading", "answer"),
    [
        (f"Q1 Count this box: {HEARTS}", 2),
        (f"The dealer's kitty: {HEARTS}", 2),
        (f"What does {HEARTS} score as a crib?", 2),
        (f"Crib quiz, question 1 (crib): {HEARTS}", 2),
        (f"Crib test: count the crib: {HEARTS}", 2),
        (f"Crib quiz hand 1: {HEARTS}", 6),
        (f"Cribbage quiz 1: {HEARTS}", 6),
        (f"Count {HEARTS} and put your answer in the box", 6),
        ("Crib quiz 1: AH 2H 6H 9S | KC", 2),  # The same either way, so there is nothing to ask.
        ("1. Score A♥ 2♥ 6♥ 9♥ with starter K♣.", 6),
    ],
)
def test_a_heading_says_hand_or_crib(save, heading, answer):
    report = classroom.mark(save([["Name", heading], ["Student 1", answer]]))
    assert (marks(report), report.problems) == (ONE_RIGHT, ())


@pytest.mark.parametrize(
    "rows",
    [
        # Google Forms: a quiz with numbered questions.
        [
            [
                "Timestamp",
                "Total score",
                "1. Name",
                "1. Name [Score]",
                f"2. {HEARTS}",
                f"2. {HEARTS} [Score]",
            ],
            ["9:10", "0.00 / 1", "Student 1", "-- / 0", 6, "0.00 / 1"],
        ],
        # Microsoft Forms, open to anyone: its own Name is empty.
        [
            [
                "ID",
                "Start time",
                "Email",
                "Name",
                "Total points",
                "Name2",
                "Points - Name2",
                Q1,
                f"Points - {Q1}",
            ],
            [1, "9:10", "anonymous", "", 0, "Student 1", "", 6, 0],
        ],
        [
            ["ID", "Email", "Name", "Please type your full name", Q1],
            [1, "anonymous", "", "Student 1", 6],
        ],
        # Canvas's student analysis.
        [
            [
                "name",
                "id",
                "submitted",
                "attempt",
                f"1234567: {Q1}",
                "1.0",
                "n correct",
                "n incorrect",
                "score",
            ],
            ["Student 1", 11, "9:10", 1, "6.0000", "0.0", 0, 1, "0.0"],
        ],
        # Moodle's responses.
        [
            [
                "Surname",
                "First name",
                "Grade/2.00",
                "Question 1",
                "Response 1",
                "Right answer 1",
                "Question 2",
                "Response 2",
            ],
            [1, "Student", "0.00", f"Count this hand: {HEARTS}", 6, 9, "How was it?", "-"],
        ],
        [["Name", Q1, "Q2: How sure are you (1-5)?", "Q3"], ["Student 1", 6, 3, "fine"]],
        [
            ["Name", Q1, "Working"],
            ["Student 1", 6, "fifteens:\n2, 4, 6, 8\n6H, 9H, so 2\nthen, pairs, runs"],
        ],
    ],
)
@pytest.mark.parametrize(
    "encode", [as_text, as_workbook, lambda rows: zipped({"Quiz.csv": as_text(rows)})]
)
def test_exports(save, rows, encode):
    report = classroom.mark(save(encode(rows)))
    assert (marks(report), report.problems) == (ONE_RIGHT, ())


def test_every_report_says_how_the_file_was_read(save):
    report = classroom.mark(save(as_workbook([["Time", "Pupil", Q1, "Q2: Sure?"], [1, "S", 6, 3]])))
    for words in (
        "sheet 'Sheet1'",
        "a column for each question",
        "Names: 'Pupil'",
        "Questions: 1.",
        "left out: 'Time', 'Q2: Sure?'",
    ):
        assert words in str(report)
        assert words in report.to_dict()["reading"][0]


def test_an_anonymous_form_is_marked_by_row(save):
    report = classroom.mark(
        save([["ID", "Start time", "Email", "Name", Q1], [1, "9", "anonymous", "", 6]])
    )
    assert marks(report) == [("Row 2", 1, 1, 1)]
    assert "no names" in report.notes[0]


@pytest.mark.parametrize("headings", [["Who?", "Table"], ["Pupil", "Your name"]])
def test_a_doubtful_name_column_is_refused_until_it_is_named(save, headings):
    path = save([[*headings, Q1], ["Student 1", "Other", 6]])
    with pytest.raises(cb.CribbageError, match="--name-column"):
        classroom.mark(path)
    assert marks(classroom.mark(path, name_column=headings[0].upper())) == ONE_RIGHT


ROW = ["Student 1", 1, "AH 2H 6H 9H", "KC"]
NO_MODE = [*LONG[0][:4], "answer"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["Name", f"Crib quiz 1: {HEARTS}"], ["Student 1", 6]], "Put (hand) or (crib)"),
        ([["Name", f"Q1: 3S {HEARTS}"], ["Student 1", 6]], "4 cards"),
        ([[*NO_MODE, "Whose"], [*ROW, 6, "Dealer's box"]], "This says crib"),
        ([[*LONG[0], ""], [*ROW, "hand", "", 6]], "one column to the right"),
        ([[*LONG[0], "Notes"], [*ROW, "hand", "", 6]], "Are they the answers"),
        ([["Name", Q1, f"Q2: {HEARTS}", ""], ["Student 1", "", 6, 6]], "one column to the right"),
        ([LONG[0], ["Student 2", *ROW[1:], "crib", 0], [*ROW, "", 6]], "a crib in another row"),
        ([LONG[0], ["Student 1", 1, "both 10 4", "", "probability", "15-Feb"]], "made this a date"),
    ],
)
def test_what_could_be_misread_is_reported_and_earns_nothing(save, rows, cause):
    report = classroom.mark(save(rows))
    assert cause in report.problems[0].message
    assert not any(student.correct for student in report.students)


def test_initials_for_hand_and_crib_under_an_unknown_heading(save):
    with pytest.raises(cb.CribbageError, match="What is the column 'Which'"):
        classroom.mark(save([[*NO_MODE, "Which"], [*ROW, 2, "C"], [*ROW, 6, "H"]]))


@pytest.mark.parametrize(
    "encode", [lambda rows: as_text(rows, ";").encode("utf-8-sig"), as_text, as_workbook]
)
def test_answers_csv_through_an_excel_that_splits_on_semicolons(save, encode):
    rows = [[as_text([LONG[0]]).strip(), ""]] + [
        [as_text([[*r[:5], ""]]).strip(), r[5]] for r in LONG[1:]
    ]
    report = classroom.mark(save(encode(rows)))
    assert (marks(report), report.problems) == (MARKS, ())


def test_what_a_workbook_says_of_itself_is_trusted(save):
    def change(book, sheet):
        old = book.create_sheet("Last year", 0)
        for row in FORM[:2]:
            old.append(row)
        old.sheet_state = "hidden"
        sheet.merge_cells("A2:A4")
        sheet["C3"] = "AH 2H 6H 9H_x000D_\n"

    report = classroom.mark(save(edited(LONG, change)))
    assert marks(report) == MARKS
    assert report.problems == ()
    assert "hidden" in report.notes[0]


def test_a_fraction_that_became_a_date_is_not_read_as_its_serial_number(save):
    rows = [LONG[0], ["Student 1", 1, "both 10 4", "", "probability", datetime.date(2026, 2, 15)]]
    assert "made this a date" in classroom.mark(save(as_workbook(rows))).problems[0].message


def test_a_formula_that_gives_nothing_is_a_blank(save):
    with zipfile.ZipFile(io.BytesIO(as_workbook([LONG[0], [*ROW, "hand", '=""']]))) as book:
        parts = {n: book.read(n).replace(b'r="F2"', b'r="F2" t="str"') for n in book.namelist()}
    report = classroom.mark(save(zipped(parts)))
    assert (marks(report), report.problems) == ([("Student 1", 0, 0, 1)], ())


def test_opendocument_is_called_by_its_name(save):
    with pytest.raises(cb.CribbageError, match="OpenDocument"):
        classroom.mark(save(zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"})))


def test_a_gradebook_is_marked_against_its_worksheet(save, tmp_path):
    folder = tmp_path / "week"
    classroom.worksheet(folder, hands=2, seed=1, students=["Student 1", "Student 2"])
    with (folder / "answers.csv").open(encoding="utf-8-sig") as file:
        right = [
            cb.score(r["hand"], r["starter"], crib=r["mode"] == "crib")
            for r in csv.DictReader(file)
        ]
    path = save([["Name", "Q2", "Q1"], ["1, student", right[1], right[0]], ["Student 9", 1, 1]])
    with pytest.raises(cb.CribbageError, match="--key"):
        classroom.mark(path)
    report = classroom.mark(path, key=folder)
    assert (marks(report), report.missing) == ([("1, student", 2, 2, 2)], ("Student 2",))
    assert "no paper for 'Student 9'" in report.problems[0].message
    path.rename(folder / "gradebook.csv")  # The blank sheets beside it then serve as its key.
    assert marks(classroom.mark(folder)) == marks(report)


def paper(name, answer):
    cards = {"hand": "AH 2H 6H 9H", "starter": "KC", "mode": "crib", "correct": True}
    return {
        "kind": "paper",
        "sheet": "s",
        "student": name,
        "question": 1,
        "answer": answer,
        **cards,
    }


@pytest.mark.parametrize("as_zip", [False, True])
def test_hand_ins_are_marked_again_and_accounted_for(tmp_path, as_zip):
    claimed = {"kind": "exercise", "name": "as-a-crib", "answer": "8", "correct": True}
    move = {
        "kind": "drill",
        "drill": "",
        "attempt": "a",
        "topic": "crib",
        "covers": "crib",
        "style": "total",
    }
    move |= {
        "retest": False,
        "hand": "AH 2H 6H 9H",
        "starter": "KC",
        "mode": "crib",
        "move": "total",
    }
    tries = [move | {"answer": {"total": total}} for total in "62"]
    files = {
        "a.jsonl": hand_in("Student 1", paper("Student 1", "2")),
        "late/a.txt": hand_in("student 1", paper("student 1", "2")),
        "b.jsonl": hand_in("Student 2", paper("Student 2", "6"), claimed, *tries),
        "c.jsonl": hand_in("Student 1", paper("Student 1", "2")).replace(
            ':"Student 1"', ':"../=Student 3"'
        ),
        "photo.jpg": "\0",
        "__MACOSX/._a.jsonl": "\0",
    }
    (tmp_path / "in.zip").write_bytes(zipped(files))
    with zipfile.ZipFile(tmp_path / "in.zip") as archive:
        archive.extractall(tmp_path / "in")
    report = classroom.mark(
        tmp_path / ("in.zip" if as_zip else "in"), students=["Student 1", "Student 2", "Student 4"]
    )
    assert sorted(marks(report)) == [
        ("../=Student 3", 1, 1, 1),
        ("Student 1", 1, 1, 1),
        ("Student 2", 0, 3, 3),
    ]
    said = " ".join(map(str, (*report.problems, *report.notes)))
    for words in (
        "a.jsonl and late/a.txt",
        "very same records",
        "photo.jpg could not",
        "not on the class list",
    ):
        assert words in said
    assert (len(report.problems), report.missing) == (3, ("Student 4",))
    likeliest = report.to_dict()["mistakes"][0]
    assert (likeliest["answers"], likeliest["names"], likeliest["section"]) == (
        3,
        ["Student 2"],
        "The crib",
    )


def test_the_limits_are_for_a_folder_or_a_zip_as_a_whole(tmp_path, save):
    rows = "name,answer\n" + "a,1\n" * 60_000
    with pytest.raises(cb.CribbageError, match="100,000 rows"):
        classroom.mark(save(zipped({"a.csv": rows, "b.csv": rows})))
    with pytest.raises(cb.CribbageError, match="100 MB"):
        classroom.mark(save(zipped(dict.fromkeys("ab", bytes(51 * 2**20)))))
    for name in "ab":
        (tmp_path / name).write_bytes(bytes(6 * 2**20))
    with pytest.raises(cb.CribbageError, match="10 MB"):
        classroom.mark(tmp_path)


def test_a_semicolon_in_a_name_is_not_taken_for_that_excel(save):
    report = classroom.mark(save([LONG[0], ["Student; 1", *ROW[1:], "hand", 6]]))
    assert marks(report) == [("Student; 1", 1, 1, 1)]


def with_parts_changed(workbook, changes):
    with zipfile.ZipFile(io.BytesIO(workbook)) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    for old, new in changes.items():
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


@pytest.mark.parametrize("built_in", [14, 27, 36, 50, 56, 58])
def test_each_built_in_date_format_is_a_date(save, built_in):
    rows = [LONG[0], ["Student 1", 1, "both 10 4", "", "probability", datetime.date(2026, 2, 15)]]
    workbook = with_parts_changed(
        as_workbook(rows), {'<xf numFmtId="164"': f'<xf numFmtId="{built_in}"'}
    )
    assert "made this a date" in classroom.mark(save(workbook)).problems[0].message


@pytest.mark.parametrize(
    "changes",
    [
        {'<dimension ref="A1:F10"': '<dimension ref="A1"'},
        {"</sheetData>": '</sheetData><mergeCells><mergeCell ref="H1:XFD1048576"/></mergeCells>'},
        {
            "schemas.openxmlformats.org/spreadsheetml/2006": "purl.oclc.org/ooxml/spreadsheetml",
            "schemas.openxmlformats.org/officeDocument/2006": "purl.oclc.org/ooxml/officeDocument",
            "<workbook ": '<workbook conformance="strict" ',
        },
    ],
    ids=["wrong size", "huge merge", "strict"],
)
def test_workbooks_as_other_programs_write_them(save, changes):
    report = classroom.mark(save(with_parts_changed(as_workbook(LONG), changes)))
    assert (marks(report), report.problems) == (MARKS, ())


@pytest.mark.parametrize("name", ["Ученик 2", "طالب", "Ελένη", "学生 1", "Zoë"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_is_never_taken_for_anything_else(save, name, encoding):
    report = classroom.mark(save(as_text(LONG).replace("Élève 2", name).encode(encoding)))
    assert (report.students[1].name, report.notes) == (name, ())


@pytest.mark.parametrize("ending", ["", "\r\n"])
def test_one_name_in_windows_1252(save, tmp_path, ending):
    with pytest.warns(UserWarning, match="read as cp1252, which gives 'José'"):
        *_, sheet = classroom.worksheet(tmp_path, students=save(f"José{ending}".encode("cp1252")))
    assert classroom.mark(sheet).students[0].name == "José"


@pytest.mark.parametrize("typed", ["4 pts", "4 PTS.", "2 + 2"])
def test_points_are_not_a_date_in_any_topic(save, typed):
    rows = [LONG[0], ["Student 1", 1, "last KC 9D 6H 6S", "", "pegging", typed]]
    assert marks(classroom.mark(save(rows))) == ONE_RIGHT


def test_an_enormous_answer_is_only_wrong(save, tmp_path):
    rows = [LONG[0], ["Student 1", 1, "both 10 4", "", "probability", "10**200*10**200/3"]]
    report = classroom.mark(save(rows))
    for suffix in ("json", "html", "xlsx"):
        report.save(tmp_path / f"marks.{suffix}")
    assert (marks(report), report.problems) == ([("Student 1", 0, 1, 1)], ())
    assert "3.33e+399" in str(report)


def test_a_label_with_a_colon_has_its_own_column(save):
    rows = [["Student 1", label, *ROW[2:], "hand", 5] for label in ("A: one", "A: two")]
    assert re.search(r"A: one +A: two.*\n.* 5 +5", str(classroom.mark(save([LONG[0], *rows]))))

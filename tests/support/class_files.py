"""One small class's answers, in two layouts, and ways to save them."""

import csv
import io
import zipfile

import openpyxl

QUESTIONS = [
    ("AC 2D 2H 3S", "9C", "hand"),
    ("AH 2H 6H 9H", "KC", "crib"),
    ("JC 2D 6H 8S", "KC", "hand"),
]
ANSWERS = {"Student 1": [12, 2, 1], "Élève 2": [9, 6, 1], "Student 3": [12, "", 0]}
MARKS = [("Student 1", 3, 3, 3), ("Élève 2", 1, 3, 3), ("Student 3", 1, 2, 3)]
LONG = [["student", "question", "hand", "starter", "mode", "answer"]] + [
    [name, n + 1, *QUESTIONS[n], answers[n]] for name, answers in ANSWERS.items() for n in range(3)
]
FORM = [
    [
        "Timestamp",
        "Name",
        "Q1: A♣ 2♦ 2♥ 3♠ | 9♣",
        "Q2 (crib): AH, 2H, 6H, 9H cut KC",
        "3. JC 2D 6H 8S + KC",
    ],
    *(["09:10", name, *answers] for name, answers in ANSWERS.items()),
]


def as_text(rows, separator=",", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def as_workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def marks(report):
    return [(s.name, s.correct, s.answered, s.questions) for s in report.students]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()

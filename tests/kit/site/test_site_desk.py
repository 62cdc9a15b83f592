"""A class of 25 goes round the teacher's loop three ways, through the desk."""

import csv
import io
import re
import shutil
import subprocess

import openpyxl
import pytest
from playwright.sync_api import expect

from cribedu import classroom
from cribedu.kit.questions.question import Columns
from cribedu.kit.questions.task_codes import from_columns
from tests.support import site_driver as site
from tests.support.class_files import LONG, as_text
from tests.support.jupyterlab_driver import Lab, button, download, open_fold, press, server
from tests.support.site_driver import live

NAMES = [f"Student {n}" for n in range(1, 26)]
EXPECTED = [f"{8 - n % 4} of 8" for n in range(25)]


def set_work(desk):
    desk.get_by_label("Class list").fill("\n".join(["Student Names", *NAMES]))
    open_fold(desk, "Length, difficulty and seed")
    desk.get_by_label("Seed").fill("3")
    open_fold(desk, "Topics")
    press(desk, "Pegging", "Probability", "Make the worksheet")
    expect(desk).to_contain_text("Made 25 papers")


def answers_to(sheet):
    """Student n gets their first n % 4 questions wrong, counting students from 0."""
    rows = list(csv.DictReader(io.StringIO(sheet.read_text(encoding="utf-8-sig"))))
    for row in rows:
        right = from_columns(Columns(row["hand"], row["starter"], row["mode"])).right
        row["answer"] = str(right + (int(row["question"]) <= NAMES.index(row["student"]) % 4))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return {name: [row["answer"] for row in rows if row["student"] == name] for name in NAMES}


def through_libreoffice(workbook, answers):
    book = openpyxl.load_workbook(workbook)
    for name, *cells in list(book["Answers"].rows)[1:]:
        for cell, answer in zip(cells, answers[name.value], strict=True):
            cell.value = answer
    book.save(workbook)
    folder = workbook.parent / "again"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        folder,
        workbook,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return folder / workbook.name


def hand_ins(student, link, answers, folder):
    page = student.page
    page.goto(link)
    for name, given in answers.items():
        paper = site.begin(page, name)
        for number, answer in enumerate(given, 1):
            paper.get_by_label(f"Answer {number}").fill(answer)
        if name == NAMES[0]:  # Their answers survive a reload.
            paper.get_by_label("Answer 8").press("Enter")
            expect(paper.get_by_label("Answer 8")).to_have_attribute("value", given[-1])
            page.reload()
            site.begin(page, name)
            expect(paper.get_by_label("Answer 1")).to_have_value(given[0])
            assert page.evaluate(site.TOO_WIDE) + page.evaluate(site.TOO_SMALL) == []
        yield download(paper, "Hand in", folder)
        press(paper, "This is not me")
        page.wait_for_timeout(100)  # Chromium drops downloads that come over ten a second.


def marks_at(desk, files, how):
    if button(desk, "Remove all").count():
        press(desk, "Remove all")
    desk.get_by_label("Choose the answers").set_input_files(files)
    expect(desk).to_contain_text(how)
    return [
        row.split() for row in desk.locator("table").first.locator("tbody tr").all_inner_texts()
    ]


def test_three_ways_round_give_the_same_marks(visit, tmp_path, need):
    need(shutil.which("soffice"), "LibreOffice was not found.")
    page = visit().open("for_teachers")
    set_work(desk := live(page, "TeacherDesk"))
    link = desk.get_by_role("link").get_attribute("href")
    assert "Student" not in link
    answers = answers_to(sheet := download(desk, "The same as CSV", tmp_path))
    workbook = through_libreoffice(download(desk, "Workbook for answers", tmp_path), answers)
    files = list(hand_ins(visit(width=360, height=740), link, answers, tmp_path))

    grid = marks_at(desk, sheet, "a row for each answer")
    assert [" ".join(row[-3:]) for row in grid] == EXPECTED
    assert marks_at(desk, workbook, "a gradebook, marked against its key") == grid
    assert marks_at(desk, files, "25 hand-ins") == grid
    marks_at(desk, files[1:], "No answers from: Student 1.")
    assert "To teach again" in download(desk, "Save the report", tmp_path).read_text("utf-8")


@pytest.mark.exhaustive
def test_an_old_macs_file_is_read_in_the_browser(visit):
    desk = live(visit().open("for_teachers"), "TeacherDesk")
    data = as_text(LONG, line_end="\r").encode("mac-roman")
    file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": data}
    marks_at(desk, file, "read as mac-roman, which gives 'Élève 2'")
    set_work(desk)
    expect(button(desk, "Workbook for answers")).to_be_visible()


@pytest.mark.exhaustive
def test_the_desk_in_jupyterlab(browser, tmp_path):
    with server(tmp_path) as address:
        lab = Lab(browser, address)
        lab.open("for_teachers")
        lab.wait_for_kernel()
        set_work(desk := lab.run_cell("TeacherDesk()").locator(".cribedu"))
        answers_to(sheet := download(desk, "The same as CSV", tmp_path))
        grid = marks_at(desk, sheet, "a row for each answer")
        lab.page.close()
    assert [" ".join(row[-3:]) for row in grid] == EXPECTED


@pytest.mark.exhaustive
@pytest.mark.parametrize("topic", ["mixed", "pegging,counting,probability,expectation"])
def test_the_key_opens_with_one_page_of_answers(browser, tmp_path, topic):
    sheet, key, _ = classroom.worksheet(tmp_path, topic=topic, seed=3, students=NAMES)
    page = browser.new_page()

    def pages():
        return len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter")))

    page.goto(sheet.as_uri())
    assert pages() == 25
    page.goto(key.as_uri())
    whole = pages()
    page.locator("section").last.evaluate("working => working.remove()")
    assert pages() == 1
    assert whole < 10

"""A made-up class of 30 goes through two weeks at the desk."""

from base64 import b64decode

import openpyxl
import pytest
from playwright.sync_api import expect

from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.panels import Live
from cribedu.kit.panels.paper import PaperPanel
from cribedu.kit.progress import log
from tests.support import site_driver as site
from tests.support.class_files import exercise_entry, hand_in
from tests.support.game_driver import act
from tests.support.jupyterlab_driver import button, download, open_fold
from tests.support.site_driver import live

NAMES = [f"Student {n}" for n in range(1, 31)]
PASTED = "\n".join(f"{n}. {name}" for n, name in enumerate(NAMES, 1))


def sit(link, name, folder):
    """Student n gets their first n % 3 questions wrong."""
    log.keep_in(FileLog(folder / "device.jsonl"))
    paper = Live(PaperPanel.start(link))

    def press(action, value="", **fields):
        return paper.receive({"action": action, "value": value, "fields": fields})

    press("begin", name=name)
    for number, question in enumerate(paper.panel.questions, 1):
        given = question.right + (number <= int(name.split()[1]) % 3)
        press("save", f"q{number}", **{f"q{number}": str(given)})
    (file,) = press("hand-in")["files"]
    (path := folder / file["name"]).write_bytes(b64decode(file["data"]))
    return path


def set_work(desk, seed, *topics):
    open_fold(desk, "Length, difficulty and seed")
    desk.get_by_label("Seed").fill(seed)
    open_fold(desk, "Topics")
    act(desk, *topics, "Make the worksheet")
    expect(desk).to_contain_text("Made 30 papers. ")
    return desk.get_by_role("link").first.get_attribute("href")


def drop(desk, *files):
    desk.get_by_label("Choose the answers").set_input_files(files)
    expect(button(desk, f"Remove {files[-1].name}")).to_be_attached()


def missing(desk):
    lines = desk.get_by_text("No answers from: ").all_inner_texts()
    return [line.removeprefix("No answers from: ").rstrip(".").split("; ") for line in lines]


def first_week(desk, folder):
    desk.get_by_label("Class list").fill(PASTED)
    as_read = desk.get_by_role("group", name="Names as read").get_by_role("listitem")
    expect(as_read).to_have_text(NAMES)
    link = set_work(desk, "1", "Mixed", "Runs")
    files = [sit(link, name, folder) for name in NAMES]
    drop(desk, *files[:28])
    assert missing(desk) == [NAMES[28:]]
    drop(desk, files[28])
    assert missing(desk) == [NAMES[29:]]
    return link, files


def second_week(desk, folder, last_weeks):
    """Student 1 sends last week's file, Student 2 their progress, and Student 3 a photo."""
    link = set_work(desk, "2", "Runs", "Probability")
    (progress := folder / "progress.jsonl").write_text(
        hand_in("Student 2", exercise_entry("pairs", "8"))
    )
    (photo := folder / "photo.png").write_bytes(desk.page.screenshot())
    drop(desk, *(sit(link, name, folder) for name in NAMES[3:]), last_weeks, progress, photo)
    assert missing(desk) == [NAMES[:3], NAMES[1:], [NAMES[0], *NAMES[2:]]]
    expect(desk).to_contain_text("photo.png could not be read")
    expect(desk.get_by_role("row", name="Student 2 1 of 5")).to_be_visible()
    return link


@pytest.mark.exhaustive
def test_two_weeks_with_a_late_hand_in_a_wrong_file_and_a_reload(visit, axe, tmp_path):
    visitor = visit(width=360, height=740, has_touch=True)
    desk = live(page := visitor.open("for_teachers"), "TeacherDesk")
    first_link, files = first_week(desk, tmp_path)

    visitor.open("for_teachers")
    expect(desk.get_by_label("Class list")).to_have_value(PASTED)
    expect(desk.get_by_label("Seed")).to_have_value("1")
    expect(desk.get_by_role("link")).to_have_attribute("href", first_link)
    assert "Student 30" in download(desk, "Papers to print", tmp_path).read_text("utf-8")

    second_link = second_week(desk, tmp_path, files[0])
    site.unfold(page)
    page.evaluate(axe)
    assert page.evaluate(site.TOO_SMALL) + site.violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    act(desk, "Remove photo.png", f"Remove {files[0].name}", "Remove progress.jsonl")
    drop(desk, sit(second_link, "student 1", tmp_path))
    assert missing(desk) == [NAMES[1:3]]
    _, *rows = openpyxl.load_workbook(download(desk, "Save the marks", tmp_path)).active.values
    expected = {name: 8 - n % 3 for n, name in enumerate(NAMES, 1)} | dict.fromkeys(NAMES[1:3], 0)
    assert {name: correct for name, correct, *_ in rows} == expected

    act(desk, "Clear the desk", "Yes, clear")
    expect(desk.get_by_label("Class list")).to_have_value("")
    assert "Student" not in "".join(visitor.stored("notes"))

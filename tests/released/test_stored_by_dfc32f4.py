"""What users stored with the release dfc32f4 opens whole.

Everything in `dfc32f4/` was written by that commit's site in Chromium, and is never edited.
`shown.json` is what the site showed at the time, and the paper that each link gave.

    database.json    IndexedDB: a log with a game in progress, and the notes, with a kept desk
    handed-in.jsonl  that log, from Hand in on the contents page
    paper.jsonl      one worksheet, from its own Hand in
    answers.csv      the sheet for answers that the kept desk gave
    keys.json        what a log could refer to in each lesson: exercises, guesses and editable cells
"""

import html
import json
import re
from base64 import b64decode
from pathlib import Path

import pytest

from cribedu.kit import lessons
from cribedu.kit.marking.papers import Worksheet, deal_paper
from cribedu.kit.site.cells import Body
from tests.support.stored import entries_in, marks_in, opened, page_holding, press

STORED = Path(__file__).parent / "dfc32f4"
SHOWN = json.loads((STORED / "shown.json").read_bytes())
KEYS = json.loads((STORED / "keys.json").read_bytes())
DATABASE = json.loads((STORED / "database.json").read_bytes())


@pytest.fixture
def page():
    return page_holding(DATABASE["rows"], DATABASE["notes"])


def cards_in(markup):
    return re.findall('data-card="(.*?)"', markup)


def test_answers_guesses_and_the_drill_come_back(page):
    assert re.search(r'value="4 \* 2".*✓ Right', opened(page, "Exercise", "pairs"))
    assert SHOWN["sketch"] in opened(page, "DistributionSketcher")
    assert cards_in(opened(page, "Drill", "fifteens", seed=2024)) == SHOWN["drill"]


@pytest.mark.parametrize("name", KEYS)
def test_every_answer_guess_and_edit_still_has_its_place_in_its_lesson(name):
    (lesson,) = (each for each in lessons.outline() if each.name == name)
    (file,) = (each for each in lessons.lesson_files() if each.name == f"{name}.ipynb")
    page = Body(lesson, notebook := json.loads(file.read_bytes()), set()).html
    guesses = [cell["metadata"].get("cribedu", {}).get("guess", {}) for cell in notebook["cells"]]
    assert set(KEYS[name]["exercises"]) <= set(lesson.exercises)
    assert set(KEYS[name]["guesses"]) <= {guess.get("name") for guess in guesses}
    assert set(KEYS[name]["cells"]) <= set(re.findall('data-code="(.*?)"', page))


def test_the_game_goes_on_from_where_it_was_left(page):
    game, then = opened(page, "Game"), SHOWN["game"]
    assert then["scores"] in game
    assert re.findall('data-action="lay" data-value="(.*?)"', game) == then["held"]
    assert "could not be read" not in game


def test_the_desk_has_its_class_its_links_and_the_same_papers(page):
    desk = html.unescape(opened(page, "TeacherDesk"))
    assert SHOWN["desk"]["names"] in desk
    assert re.findall("#(seed=.*?)<", desk) == SHOWN["desk"]["links"]
    (file,) = press(page, "file", "answers.csv")["reply"]["files"]
    assert b64decode(file["data"]) == (STORED / "answers.csv").read_bytes()


def test_a_paper_has_its_answers(page):
    opened(page, "Paper", address=f"#{SHOWN['desk']['links'][0]}")
    paper = press(page, "begin", name="Student 1")["markup"]["0"]
    assert re.findall(r'name="q\d" value="(.+?)"', paper)[:3] == SHOWN["paper"]


def test_handing_in_again_gives_every_entry_that_it_gave_then(page):
    opened(page, "MyProgress", [])
    (file,) = press(page, "hand-in", name="Student 1")["reply"]["files"]
    then = (STORED / "handed-in.jsonl").read_text(encoding="utf-8")
    assert entries_in(b64decode(file["data"]).decode()) == entries_in(then)


@pytest.mark.parametrize("file", ["handed-in.jsonl", "paper.jsonl"])
def test_a_hand_in_gets_the_same_marks(file):
    assert marks_in(STORED / file) == SHOWN[file]


@pytest.mark.parametrize("paper", [name for name in SHOWN if name.startswith("paper ")])
def test_a_link_gives_the_same_paper(paper):
    dealt = deal_paper(Worksheet.from_link(paper.removeprefix("paper ")), "Student 1")
    assert [list(question.columns) for question in dealt] == SHOWN[paper]

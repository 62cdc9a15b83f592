"""What users stored with the release edac335 opens whole.

Everything in `edac335/` was written by that commit, and is never edited. `shown.json` is what it
showed for those files, and the paper that each link gave.

    my-progress.jsonl  the log of `cribedu lab`, with every kind of entry and of move
    handed-in.jsonl    that log, from Hand in
    storage.json       Chromium's local storage, after using the site
    answers.xlsx       a marks workbook, with answers typed in
"""

import json
import re
import shutil
from base64 import b64decode
from pathlib import Path

import pytest

from cribedu import widgets
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.marking.papers import Worksheet, deal_paper
from cribedu.kit.progress import log
from tests.support.stored import entries_in, marks_in, opened, page_holding, press

STORED = Path(__file__).parent / "edac335"
SHOWN = json.loads((STORED / "shown.json").read_bytes())


@pytest.fixture
def lab_log(tmp_path):
    """Keep progress in a copy of the stored log."""
    copy = Path(shutil.copy(STORED / "my-progress.jsonl", tmp_path))
    log.keep_in(FileLog(copy))
    return copy


def site_with_its_storage():
    stored = json.loads((STORED / "storage.json").read_bytes())
    return page_holding(stored.values()), stored


def test_the_labs_log_brings_back_the_drill_and_the_game(lab_log):
    drill = widgets.Drill("runs", style="total", seed=1)
    assert SHOWN["drill"] == {
        "topic": drill.topic,
        "style": drill.style,
        "cards": f"{drill.hand} | {drill.starter}",
        "mastered": list(drill.mastered),
    }
    assert list(widgets.Game(seed=3, muggins=True).scores) == SHOWN["game"]
    assert lab_log.read_bytes() == (STORED / "my-progress.jsonl").read_bytes()


def test_the_browsers_storage_brings_back_every_panel():
    page, _ = site_with_its_storage()
    assert re.search(r'value="4 \* 2".*✓ Right', opened(page, "Exercise", "pairs"))
    assert re.search("Runs</td><td[^>]*>✓ mastered", opened(page, "Drill"))
    assert SHOWN["site game"] in opened(page, "Game")
    opened(page, "Paper", address="#seed=3&hands=2&topic=runs")
    assert 'name="q1" value="7"' in press(page, "begin", name="Student 1")["markup"]["0"]


def test_handing_in_loses_no_entry_and_no_field():
    page, stored = site_with_its_storage()
    opened(page, "MyProgress", [])
    (file,) = press(page, "hand-in", name="Student 1")["reply"]["files"]
    every = [entry for text in stored.values() for entry in entries_in(text)]
    assert entries_in(b64decode(file["data"]).decode()) == sorted(every, key=lambda e: e["at"])


def test_a_hand_in_and_a_workbook_get_the_same_marks():
    assert marks_in(STORED / "handed-in.jsonl") == SHOWN["hand-in"]
    assert marks_in(STORED / "answers.xlsx") == SHOWN["workbook"]


@pytest.mark.parametrize("paper", [name for name in SHOWN if name.startswith("paper ")])
def test_a_link_gives_the_same_paper(paper):
    dealt = deal_paper(Worksheet.from_link(paper.removeprefix("paper ")), "Student 1")
    assert [list(question.columns) for question in dealt] == SHOWN[paper]

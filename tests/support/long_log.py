"""A log as long as a term's or a year's, in which one week's real work comes round again."""

import json
import re
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from cribedu.kit.coach.coached_game import Stage
from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.panels import Live
from cribedu.kit.panels.drill import DrillPanel
from cribedu.kit.panels.game import GamePanel
from cribedu.kit.progress import format as form
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import LogEntry, MasteryEntry

ID = re.compile(r'"([0-9a-f]{10})[0-9a-f]{6}"')
BUTTON = re.compile(r'data-action="(\w+)" data-value="([^"]*)"')
MOVES = {"pick", "throw", "lay", "go", "next"}


def press(live, action, value=""):
    live.receive({"action": action, "value": value, "fields": {}})


def play_a_game():
    rng, game = Random(1), Live(GamePanel.start(seed=1))
    press(game, "count_for_me")
    press(game, "stepping")  # So that Next is a button.
    while game.panel.game.stage is not Stage.OVER:
        buttons = BUTTON.findall(game.markup)
        press(game, *rng.choice([button for button in buttons if button[0] in MOVES]))


def practise(hands):
    """Each combination is tapped and claimed, and one hand in four takes a hint."""
    drill = Live(DrillPanel.start())
    press(drill, "topic", "mixed")
    for hand in range(hands):
        if hand % 4 == 0:
            press(drill, "hint")
        for combination in drill.panel.counting.count.combinations:
            for card in combination.cards:
                press(drill, "tap", card.code)
            press(drill, "claim", combination.kind)
        press(drill, "complete")
        press(drill, "next")


@cache
def _a_week():
    with TemporaryDirectory() as folder:
        before = log.current()
        log.keep_in(week := FileLog(Path(folder, "week.jsonl")))
        play_a_game()
        practise(hands=60)
        log.keep_in(before)
        return [record.line for record in week.records(LogEntry) if record.kind is not MasteryEntry]


def long_log(entries, name=""):
    """It has no summary of mastery, which would not hold for the weeks that are repeated."""
    lines = (ID.sub(rf'"\g<1>{week:06x}"', line) for week in count() for line in _a_week())
    start, text = datetime(2025, 1, 1, tzinfo=UTC), form.header(name)
    for number, line in enumerate(islice(lines, entries)):
        time = (start + timedelta(minutes=number)).isoformat(timespec="milliseconds")
        text += json.dumps(json.loads(line) | {"at": time}, separators=(",", ":")) + "\n"
    return text

"""Host panels in a web page. This runs in the browser's Python, and `worker.js` calls `handle`."""

import json
import traceback
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any

from cribedu.notation.words import plural
from cribedu.panels import Live, Panel
from cribedu.progress import format as form
from cribedu.progress import log
from cribedu.progress.entries import LogEntry, new_id

# By name, so that a page compiles only the panels that it has.
PANELS = {
    "DealStepper": "steppers.DealPanel",
    "DiscardTrainer": "trainer.TrainerPanel",
    "DistributionExplorer": "explorer.ExplorerPanel",
    "Drill": "drill.DrillPanel",
    "Exercise": "exercise.ExercisePanel",
    "Game": "game.GamePanel",
    "HandCounter": "counter.CounterPanel",
    "HandStepper": "steppers.HandPanel",
    "MyProgress": "progress.ProgressPanel",
    "Paper": "paper.PaperPanel",
    "PeggingTrainer": "pegging.PeggingPanel",
    "TeacherDesk": "desk.DeskPanel",
}


def start_panel(name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Panel:
    module, kind = PANELS[name].split(".")
    panel: Panel = getattr(import_module(f"cribedu.panels.{module}"), kind).start(
        *arguments, **options
    )
    return panel


class BrowserLog(log.Log):
    """Each write is a whole small log under a new key, so no tab can replace another's."""

    def __init__(self) -> None:
        self._readings: dict[str, form.Reading] = {}
        self.changes: dict[str, str | None] = {}
        """What the page must put in storage. None removes a key."""

    def see(self, stored: Mapping[str, str]) -> None:
        self._readings |= {key: form.read(text) for key, text in stored.items()}
        if faults := [reading.fault for reading in self._readings.values() if reading.fault]:
            self.trouble = (
                f"Set aside, and left as it is: {plural(len(faults), 'saved record')}. "
                f"{'It' if len(faults) == 1 else 'The first'} {faults[0]}."
            )

    def load(self) -> Iterator[LogEntry]:
        return (
            e for reading in self._readings.values() if not reading.fault for e in reading.entries
        )

    def store(self, entries: list[LogEntry]) -> None:
        key = new_id()
        self._readings[key] = form.Reading(entries)
        self.changes[key] = form.header() + form.lines(entries)

    def clear(self) -> None:
        for key in [key for key, reading in self._readings.items() if not reading.fault]:
            del self._readings[key]
            self.changes[key] = None


class Page:
    def __init__(self) -> None:
        self._live: dict[int, Live] = {}
        self._log = BrowserLog()
        log.keep_in(self._log)

    def handle(self, text: str) -> str:
        """A request has what is `stored`, or a `panel`'s number and a `start` or a `message`."""
        request = json.loads(text)
        answer = self._for_panel(request) if "panel" in request else self._see(request["stored"])
        changes, self._log.changes = self._log.changes, {}
        return json.dumps(answer | {"store": changes, "trouble": self._log.trouble})

    def _see(self, stored: Mapping[str, str]) -> dict[str, Any]:
        self._log.see(stored)
        for live in self._live.values():  # Another tab has added to the log.
            live.show(live.panel)
        return {"markup": {number: live.markup for number, live in self._live.items()}}

    def _for_panel(self, request: Mapping[str, Any]) -> dict[str, Any]:
        number, reply = request["panel"], {}
        if "start" in request:
            self._live[number] = Live(start_panel(*request["start"]))
        else:
            try:
                reply = self._live[number].receive(request["message"])
            except Exception:  # The panel has said so, and the rest of the page can go on.
                traceback.print_exc()
        return {"markup": {number: self._live[number].markup}, "panel": number, "reply": reply}

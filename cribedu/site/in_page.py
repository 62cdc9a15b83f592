"""Host panels in a web page. This runs in the browser's Python, and `worker.js` calls `handle`."""

import json
import traceback
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import datetime
from importlib import import_module
from typing import Any

from cribedu.panels import Event, Live, Panel
from cribedu.progress import log
from cribedu.site._browser_log import BrowserLog, Stored

# By name, so that a page compiles only the panels that it has.
PANELS = {
    "Analyser": "analyser.AnalyserPanel",
    "CeilingTester": "ceiling.CeilingPanel",
    "Code": "code.CodePanel",
    "CutSimulator": "chance.cuts.CutsPanel",
    "DealStepper": "steppers.DealPanel",
    "DiscardTrainer": "trainer.TrainerPanel",
    "DistributionExplorer": "explorer.ExplorerPanel",
    "DistributionSketcher": "sketcher.SketcherPanel",
    "Drill": "drill.DrillPanel",
    "EventExplorer": "chance.events.EventsPanel",
    "Exercise": "exercise.ExercisePanel",
    "FirstDeal": "game.first_deal.FirstDealPanel",
    "Game": "game.GamePanel",
    "HandAdder": "adder.AdderPanel",
    "HandCounter": "counter.CounterPanel",
    "HandStepper": "steppers.HandPanel",
    "MatchSimulator": "matches.MatchesPanel",
    "MyProgress": "progress.ProgressPanel",
    "OwnExercise": "exercise.OwnExercisePanel",
    "Paper": "paper.PaperPanel",
    "PeggingTrainer": "pegging.PeggingPanel",
    "Prediction": "prediction.PredictionPanel",
    "RaceSolver": "race.RacePanel",
    "Simulator": "simulator.SimulatorPanel",
    "TableTools": "tools.ToolsPanel",
    "TeacherDesk": "desk.DeskPanel",
    "TreeBuilder": "chance.tree.TreePanel",
    "TreeReader": "chance.backward.BackwardPanel",
    "WinMap": "win_map.WinMapPanel",
}


def _panel_class(name: str) -> Any:
    module, kind = PANELS[name].rsplit(".", 1)
    return getattr(import_module(f"cribedu.panels.{module}"), kind)


def start_panel(name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Panel:
    panel: Panel = _panel_class(name).start(*arguments, **options)
    return panel


def warm_up() -> None:
    """Load and count what learners' pages need, for a snapshot that they then start from."""
    for name in PANELS.keys() - {"TeacherDesk"}:
        _panel_class(name)
    Live(start_panel("DistributionExplorer", (), {}).apply(Event("score", "0", {})))
    Live(start_panel("HandAdder", (), {}))
    import_module("cribedu.site.running")


class Page:
    def __init__(self) -> None:
        self._live: dict[int, Live] = {}
        self._before: dict[int, Live] = {}
        """The panels as they were before the last request."""
        self._log = BrowserLog()
        log.keep_in(self._log)

    def handle(self, text: str) -> str:
        """A request has what is newly `stored`, and may be about a `panel`, or be `left_over`.

        If the browser then will not store the answer, the request comes again with its `refusal`.
        """
        request = json.loads(text)
        if refusal := request.get("refusal"):
            self._live = self._before
        self._before = {number: copy(live) for number, live in self._live.items()}
        self._log.see(Stored(**request["stored"]), refusal)
        number, reply = request.get("panel"), {}
        try:
            reply = self._act(number, request)
        except Exception:
            if "start" in request and number is not None:
                raise
            traceback.print_exc()  # The panel has said so, and the rest of the page can go on.
        for live in self._live.values():
            live.catch_up()
        markup = {number: live.markup for number, live in self._live.items()}
        changes, trouble = self._log.take_changes(), self._log.trouble
        return json.dumps({"markup": markup, "reply": reply, "store": changes, "trouble": trouble})

    def _act(self, number: int | None, request: Mapping[str, Any]) -> dict[str, Any]:
        if number is not None and "start" in request:
            self._live[number] = Live(start_panel(*request["start"]))
        elif number is not None:
            return self._live[number].receive(request["message"])
        elif "left_over" in request:
            left_over = json.loads(request["left_over"])
            # It counts from when it was sent, so that it cannot replace a later answer.
            sent = datetime.fromisoformat(left_over["at"])
            Live(start_panel(*left_over["start"])).receive(left_over["message"], sent)
        return {}

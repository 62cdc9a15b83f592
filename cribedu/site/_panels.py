"""A widget's place in a page."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from markupsafe import Markup

from cribedu.display.html import framed, tag
from cribedu.site._python import EVERY_PAGE, NEEDED_BY
from cribedu.site.in_page import PANELS, start_panel

ENLARGE = tag("button", "Enlarge", type="button", kind="enlarge")
_NOT_FOR_A_PROJECTOR = {
    "Code",
    "Exercise",
    "MyProgress",
    "OwnExercise",
    "Paper",
    "Prediction",
    "TeacherDesk",
}
_NEEDS_THE_LOG = {
    "CeilingTester",
    "DiscardTrainer",
    "DistributionSketcher",
    "Drill",
    "FirstDeal",
    "Game",
    "PeggingTrainer",
    "RaceSolver",
    "TeacherDesk",
    "TreeBuilder",
    "TreeReader",
}
# The answers that are delivered by a later page, if this one is left before Python has had them.
_DELIVERS = {
    "Code": "keep",
    "DistributionSketcher": "draw",
    "Drill": "gap",
    "Exercise": "check",
    "OwnExercise": "check",
    "Paper": "save",
    "Prediction": "guess",
}
_NEEDS_THE_ADDRESS = {"Paper", "TableTools", "TeacherDesk"}


def panel(name: str, /, *arguments: Any, **options: Any) -> Markup:
    """Its picture, and its first live markup, which the page shows without waiting for Python."""
    started = start_panel(name, arguments, options)
    return tag(
        "div",
        tag("div", Markup(framed(started.picture())), kind="picture")
        + tag("template", started.draw())
        + ("" if name in _NOT_FOR_A_PROJECTOR else ENLARGE),
        kind=f"panel panel-{name.removeprefix('Own')}",
        tabindex=-1,
        data_start=json.dumps([name, arguments, options]),
        data_needs=" ".join([*EVERY_PAGE, *NEEDED_BY.get(name, ())]),
        data_address="" if name in _NEEDS_THE_ADDRESS else None,
        data_delivers=_DELIVERS.get(name),
        data_waits="" if name in _NEEDS_THE_LOG else None,
    )


def shown_widget(start: Mapping[str, Any]) -> Markup | None:
    """From what a widget notes in its cell's output. None if a page has no such panel."""
    name = {"Exercise": "OwnExercise", "MyProgress": ""}.get(start["widget"], start["widget"])
    return panel(name, *start["arguments"], **start["options"]) if name in PANELS else None


def tool(python: str) -> Markup:
    """The panel for a call such as `HandCounter()`."""

    def stand_in(name: str) -> Callable[..., Markup]:
        return lambda *arguments, **options: panel(name, *arguments, **options)

    return Markup(eval(python, {name: stand_in(name) for name in PANELS}))

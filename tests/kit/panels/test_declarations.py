"""A widget is declared once, on its panel, and both hosts find it."""

import inspect
import json
import pydoc
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cribedu
from cribedu import widgets
from cribedu.kit.panels import declared_panels
from cribedu.kit.panels.controls import Host
from cribedu.kit.progress import log
from cribedu.kit.site.cells import _tool
from tests.support.stored import ask, entries_in, page_holding

REFERENCE = Path(__file__).parents[3] / "docs" / "reference.md"
NEW_PANEL = '''
from dataclasses import dataclass
from cribedu.kit.panels import Declaration, Panel, controls

@dataclass(frozen=True)
class ClickerPanel(Panel):
    """Count the clicks."""
    declaration = Declaration("Clicker", read_only=("clicks",))
    clicks: int

    @classmethod
    def start(cls, clicks=0): return cls(clicks)
    def apply(self, event): return ClickerPanel(self.clicks + 1)
    def draw(self): return controls.button(f"Clicks: {self.clicks}", "click")
    def picture(self): return ""
'''
USE_IN_BOTH_HOSTS = """
import json, sys
from cribedu.kit.site.in_page import Page
start = {"start": ["Clicker", [3], {}], "module": "cribedu.kit.panels.clicker"}
assert "Clicks: 3" in Page().handle(json.dumps({"stored": {}, "panel": 0, **start}))
assert "cribedu.kit.panels.analyser" not in sys.modules
from cribedu.kit.site.cells import panel
assert 'data-module="cribedu.kit.panels.clicker"' in panel("Clicker")
from cribedu.widgets import *
clicker = Clicker(3)
clicker.observe(lambda change: print(change.old, change.new), "clicks")
clicker._receive(clicker, {"action": "click", "value": "", "fields": {}}, [])
"""


def test_one_new_class_is_a_widget_in_both_hosts(tmp_path):
    shutil.copytree(Path(cribedu.__file__).parent, tmp_path / "cribedu")
    (tmp_path / "cribedu/kit/panels/clicker.py").write_text(NEW_PANEL)
    command = [sys.executable, "-c", USE_IN_BOTH_HOSTS]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "3 4\n"


def test_no_two_panels_answer_to_one_name():
    in_pages = [panel.declaration.name_in_pages for panel in declared_panels(Host.SITE)]
    assert len(set(in_pages)) == len(in_pages)
    assert len(widgets.__all__) == len(declared_panels(Host.JUPYTER))


@pytest.mark.parametrize("name", widgets.__all__)
def test_the_reference_gives_each_widgets_parameters(name):
    rows = re.findall(rf"^\| `{name}(\(.*?\))`", REFERENCE.read_text("utf-8"), re.MULTILINE)
    assert len(rows) == 1, f"Add one row for {name} to the widgets in docs/reference.md."
    (written,) = rows
    documented = eval(f"lambda {written[1:-1]}: None", {"DECK": cribedu.DECK})

    def parameters(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    assert parameters(getattr(widgets, name).__init__)[1:] == parameters(documented)


@pytest.mark.filterwarnings("ignore:Widget.* is deprecated")  # help() reads every attribute.
def test_help_and_a_wrong_call_name_the_widget():
    page = pydoc.render_doc(widgets.HandCounter, renderer=pydoc.plaintext)
    assert "HandCounter in module cribedu.widgets" in page
    assert "Pick four cards and a starter" in page
    assert "crib: bool = False" in page
    with pytest.raises(TypeError, match=r"TableTools.*address"):
        widgets.TableTools(address="")


def test_a_widget_notes_the_call_that_a_page_must_make():
    _, metadata = widgets.Exercise(
        answer=4, question="How many?", hint="Count."
    )._repr_mimebundle_()
    call = {"arguments": ["How many?", 4], "options": {"hint": "Count."}}
    assert metadata["cribedu"] == {"widget": "Exercise", **call}


def test_a_widget_can_be_subclassed():
    class Perfect(widgets.HandCounter):
        def __init__(self, jack):
            super().__init__(f"5C 5D 5H {jack}", "5S")

    counter = Perfect("JS")
    assert (counter.total, repr(counter)) == (29, "<Perfect>")
    counter.starter = "KS"
    assert counter.total == 21


@pytest.mark.parametrize("module", [{}, {"module": "cribedu.kit.panels.moved_away"}])
@pytest.mark.parametrize("start", [["Exercise", ["pairs"], {}], ["OwnExercise", ["Eh?", 8], {}]])
def test_an_answer_left_over_by_an_earlier_release_is_delivered(start, module):
    message = {"action": "check", "value": "", "fields": {"answer": "8"}}
    left_over = {"start": start, "message": message, "at": "2026-01-05T09:00:00.000Z", **module}
    try:
        (row,) = ask(page_holding([]), left_over=json.dumps(left_over))["store"]["rows"]
    finally:
        log.keep_in(None)
    assert [(entry["answer"], entry["correct"]) for entry in entries_in(row)] == [("8", True)]


def test_a_lessons_tool_is_read_and_never_run():
    assert "Total 29" in _tool("HandCounter('5C 5D 5H JS', starter='5S')")
    with pytest.raises(cribedu.CribbageError, match="plain arguments"):
        _tool("HandCounter(str(5))")

"""Keep what a learner has made of a page's code. `site/running.py` runs the code."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.files import File
from cribedu.display.html import NOTHING, tag
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.controls import Host
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import CodeEntry, ExerciseEntry, LogEntry
from cribedu.kit.questions.exercises import EXERCISES, new_tries
from cribedu.notation import CribbageError

_MAX_SOURCE = 100_000
_MAX_REPORTED = 1000


@dataclass(frozen=True)
class CodePanel(Panel):
    """Keep what a learner has made of a page's code, and put it in the notebook to download."""

    declaration = Declaration(
        "Code", only_in=Host.SITE, can_be_enlarged=False, answering_action="keep"
    )

    lesson: str
    places: Mapping[str, str]
    """For the id of each cell that can be edited, where a teacher would find that cell."""
    edits: Mapping[str, str]
    """The learner's source for each cell that they have changed, by the cell's id."""
    new_entries: tuple[LogEntry, ...] = ()

    @classmethod
    def start(cls, lesson: str, places: Mapping[str, str]) -> Self:
        return cls(lesson, places, {}).caught_up()

    def caught_up(self) -> Self:
        latest = {cell: self._latest(cell) for cell in self.places}
        edits = {cell: entry.source for cell, entry in latest.items() if entry and entry.source}
        return self if edits == self.edits else replace(self, edits=edits)

    def _latest(self, cell: str) -> CodeEntry | None:
        return log.latest(CodeEntry, f"{self.lesson}/{cell}")

    def apply(self, event: Event) -> Self:
        match event.action:
            case "keep":
                return self._keep(event.value, event.fields)
            case "notebook":
                return self
        raise unknown_action(event)

    def _keep(self, cell: str, fields: Mapping[str, str]) -> Self:
        """Log a cell's `source`, and the `result` of a run if there has just been one.

        The source is empty if it is as the lesson has it.
        """
        if len(source := _as_text(fields["source"])) > _MAX_SOURCE:
            raise CribbageError(
                f"This code is over {_MAX_SOURCE:,} characters, so it is not being kept."
            )
        verdict, entries = _read_result(fields.get("result", ""))
        last = self._latest(cell)
        is_new = source != (last.source if last else "")
        has_a_new_verdict = source and "result" in fields and last and verdict != last.verdict
        if is_new or has_a_new_verdict:
            entries.append(CodeEntry(f"{self.lesson}/{cell}", self.places[cell], source, verdict))
        edits = {cell_id: text for cell_id, text in {**self.edits, cell: source}.items() if text}
        return replace(self, edits=edits, new_entries=tuple(entries))

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        return () if self.new_entries is before.new_entries else self.new_entries

    def downloads(self, event: Event) -> Sequence[File]:
        """Give back the lesson's notebook with the learner's edits in it."""
        if event.action != "notebook":
            return ()
        notebook = json.loads(event.fields["notebook"])
        follows_an_edit = False
        for cell in notebook["cells"]:
            if source := self.edits.get(cell["id"]):
                cell["source"], follows_an_edit = source.splitlines(keepends=True), True
            if follows_an_edit and "outputs" in cell:  # The learner's code did not make them.
                cell["outputs"] = []
        text = json.dumps(notebook, indent=1, ensure_ascii=False)
        return [File(f"{self.lesson}.ipynb", f"{text}\n".encode())]

    def draw(self) -> Markup:
        return tag("div", ui.alert(), data_edits=json.dumps(self.edits))

    def picture(self) -> Markup:
        return NOTHING


def _as_text(text: object) -> str:
    """Replace any half of a surrogate pair, which would spoil its line of the log."""
    return str(text).encode(errors="replace").decode()


def _read_result(result: str) -> tuple[str, list[LogEntry]]:
    """Read a run's verdict and its tries at exercises.

    The result comes from the Python that ran the learner's code, so it is not trusted.
    """
    try:
        report = json.loads(result)
        tries = [
            ExerciseEntry(name, _as_text(answer)[:_MAX_REPORTED], correct is True)
            for name, answer, correct in report["tries"][-len(EXERCISES) :]
            if name in EXERCISES
        ]
        return _as_text(report["verdict"])[:_MAX_REPORTED], list(new_tries(tries))
    except (ValueError, LookupError, TypeError):
        return "", []

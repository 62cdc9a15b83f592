"""Set work and mark it, with nothing typed but names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from markupsafe import Markup

from cribedu.classroom._report import ClassReport
from cribedu.classroom.gradebook import canvas_file
from cribedu.display.files import File
from cribedu.display.html import aside, div, joined, line, tag, verdict
from cribedu.notation import CribbageError
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.panels.desk import _steps
from cribedu.panels.desk._inbox import Inbox
from cribedu.panels.desk._setting import Setting, files_for
from cribedu.progress import log
from cribedu.questions.topics import Difficulty, Topic


@dataclass(frozen=True)
class DeskPanel(Panel):
    address: str = ""
    """The page's, when it is on the site."""
    setting: Setting = field(default_factory=Setting)
    inbox: Inbox = field(default_factory=Inbox)
    note: str = ""
    """What the device had kept, when it was last looked at."""
    not_made: str = ""
    not_kept: str = ""
    asking: bool = False

    @classmethod
    def start(cls, address: str = "") -> Self:
        return cls(address).with_typed({})

    @property
    def report(self) -> ClassReport | None:
        return self.inbox.report

    def apply(self, event: Event) -> Self:
        return self.with_typed(event.fields).after(event).kept()

    def with_typed(self, fields: Mapping[str, str]) -> Self:
        """What was typed here goes on top of whatever another tab has kept meanwhile."""
        note = current.recall(log.Note.DESK) if (current := log.current()) else ""
        setting = self.setting if note == self.note else Setting.from_note(note)
        boxes = setting.boxes._replace(**self.setting.boxes.changed_in(fields))
        return replace(self, setting=replace(setting, boxes=boxes), note=note)

    def after(self, event: Event) -> Self:
        match event.action:
            case "topic":
                return replace(self, setting=self.setting.toggled(Topic.read(event.value)))
            case "difficulty":
                setting = replace(self.setting, difficulty=Difficulty.read(event.value))
                return replace(self, setting=setting)
            case "make" | "make-afresh":
                return self._made(afresh=event.action == "make-afresh")
            case "mark":
                typed = event.fields.get("column", self.inbox.column).strip()
                return self._marking(self.inbox.joined_by(event.files, typed))
            case "remove":
                return self._marking(self.inbox.without(event.value))
            case "remove-all":
                return self._marking(Inbox())
            case "ask" | "cancel":
                return replace(self, asking=event.action == "ask")
            case "clear" if self.asking:
                return type(self)(self.address, note=self.note)
            case "keep" | "file" | "report" | "canvas" | "clear":
                return self
        raise unknown(event)

    def _made(self, *, afresh: bool) -> Self:
        try:
            return replace(self, setting=self.setting.made(afresh=afresh), not_made="")
        except CribbageError as error:
            return replace(self, setting=replace(self.setting, papers=None), not_made=str(error))

    def _marking(self, inbox: Inbox) -> Self:
        folder = current.folder if (current := log.current()) else None
        return replace(self, inbox=inbox.marked(self.setting.boxes.names, folder))

    def kept(self) -> Self:
        if not (current := log.current()) or (note := self.setting.to_note()) == self.note:
            return self
        try:
            current.remember(log.Note.DESK, note)
        except log.NotStored as error:
            return replace(self, not_kept=f"The desk is not being kept. {error}")
        return replace(self, note=note, not_kept="")

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action == "report" and self.report:
            return [File(f"marks{event.value}", self.report.encoded(event.value))]
        if event.action == "canvas" and self.report and (data := canvas_file(self.report)):
            return [File("marks-for-canvas.csv", data)]
        if event.action == "file" and self.setting.papers:
            return [File(event.value, files_for(self.setting.papers)[event.value])]
        return ()

    def draw(self) -> Markup:
        return ui.box(
            "page",
            _steps.set_the_work(self.setting, self.not_made),
            _steps.give_it_out(self.setting, self.address),
            _steps.mark_it(self.inbox, self.setting.boxes),
            self._keeping(),
        )

    def picture(self) -> Markup:
        steps = (
            "Paste a class list, and choose topics.",
            "Get the papers and the key.",
            "Drop in the answers.",
        )
        return tag("ol", joined(tag("li", step) for step in steps))

    def _keeping(self) -> Markup:
        if not (current := log.current()):
            return aside("The class list and links are kept only if you start with cribedu lab.")
        what = "The class list and the links are kept on this device. Answers and marks are not."
        words = aside(f"{what} {ui.MAY_BE_CLEARED}" if current.may_be_cleared else what)
        question = line("Clear the class list, the links and the files from the desk?") + ui.box(
            "row", ui.main_button("No, keep them", "cancel"), ui.button("Yes, clear", "clear")
        )
        return div(
            (verdict(False, self.not_kept) if self.not_kept else words)
            + ui.box("row", ui.button("Clear the desk", "ask"))
            + ui.status(question if self.asking else ""),
            "margin-top:1.5em",
        )

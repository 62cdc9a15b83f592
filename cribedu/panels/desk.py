"""Set work and mark it, with nothing typed but names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.classroom import ClassReport
from cribedu.classroom.marking import mark_files
from cribedu.classroom.papers import Worksheet
from cribedu.classroom.reading.class_list import class_list
from cribedu.classroom.reading.options import Fix, ReadOptions
from cribedu.classroom.worksheets import worksheet_files
from cribedu.display.html import NOTHING, aside, div, joined, line, tag, verdict
from cribedu.errors import CribbageError
from cribedu.files import File
from cribedu.notation.words import plural, quoted
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.questions.topics import Topic

# Sent as text, this just fits in one of Jupyter's messages.
_MAX_BYTES = 7 * 2**20
_FILES = {
    "worksheet.html": "Papers to print",
    "key.html": "Key",
    "answers.xlsx": "Workbook for answers",
    "answers.csv": "The same as CSV",
}
_REPORTS = {".html": "Save the report", ".xlsx": "Save the marks"}
_AT_THE_DESK = ReadOptions(
    fixes={
        Fix.NAME_THE_COLUMN: "Type the heading of the names in the box, and press Mark again.",
        Fix.TIDY_THE_CLASS_LIST: "Give one name a line, or put 'name' above the names.",
        Fix.GIVE_THE_KEY: "Choose it together with the worksheet's workbook.",
        Fix.NAME_THE_ENCODING: "If that looks wrong, save the file as CSV UTF-8.",
    }
)


@dataclass(frozen=True)
class DeskPanel(Panel):
    address: str = ""
    """The page's, when it is on the site."""
    topics: tuple[Topic, ...] = (Topic.MIXED,)
    sheet: Worksheet | None = None
    made: tuple[File, ...] = ()
    notes: tuple[str, ...] = ()
    given: tuple[File, ...] = ()
    report: ClassReport | None = None
    failure: str = ""

    @classmethod
    def start(cls, address: str = "") -> Self:
        return cls(address)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "topic":
                chosen = set(self.topics) ^ {Topic.read(event.value)}
                return replace(self, topics=tuple(t for t in Topic if t in chosen))
            case "make":
                return self._made(event.fields)
            case "mark":
                return self._marked(event.files or self.given, event.fields)
            case "file" | "report":
                return self
        raise unknown(event)

    def _made(self, fields: Mapping[str, str]) -> Self:
        names, notes = _names(fields)
        seed = _whole(fields["seed"], "The seed") if fields["seed"].strip() else None
        sheet = Worksheet.read(
            self.topics, _whole(fields["hands"], "The number of questions"), seed
        )
        files = tuple(File(*each) for each in worksheet_files(sheet, names).items())
        papers = plural(len(names), "paper") if names else "one paper for everyone"
        return replace(self, sheet=sheet, made=files, notes=(*notes, f"Made {papers}. {sheet}"))

    def _marked(self, given: tuple[File, ...], fields: Mapping[str, str]) -> Self:
        """The files are kept after a failure, so that it can be mended and tried again."""
        try:
            if sum(len(file.data) for file in given) > _MAX_BYTES:
                raise CribbageError("The desk takes 7 MB at a time. Zip them, or mark fewer.")
            options = _AT_THE_DESK._replace(name_column=fields["column"].strip() or None)
            report = mark_files(given, _pasted_list(fields), options)
        except CribbageError as error:
            return replace(self, report=None, given=given, failure=_AT_THE_DESK.words_for(error))
        return replace(self, report=report, given=given, failure="")

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action == "report" and self.report:
            return [File(f"marks{event.value}", self.report.encoded(event.value))]
        return [file for file in self.made if event.action == "file" and file.name == event.value]

    def draw(self) -> Markup:
        return ui.box("page", self._making(), div(self._files()), self._marking())

    def picture(self) -> Markup:
        steps = (
            "Paste a class list, and choose topics.",
            "Get the papers and the key.",
            "Drop in the answers.",
        )
        return tag("ol", joined(tag("li", step) for step in steps))

    def _making(self) -> Markup:
        names = tag("textarea", name="names", rows=6, spellcheck=False, autocomplete="off")
        topics = joined(
            ui.button(topic.label, "topic", topic, aria_pressed=topic in self.topics)
            for topic in Topic
        )
        hands = ui.field("Questions each", "hands", "make", value="8")
        seed = ui.field("Seed, to repeat a sheet", "seed", "make", example="any")
        return div(
            _step("1. Set the work")
            + tag("label", "Class list, one name a line" + names, kind="cb-lines")
            + line("Topics")
            + ui.group("switch", "Topics", topics)
            + ui.box("row", hands, seed)
            + ui.box("row", ui.main_button("Make the worksheet", "make"))
            + ui.alert("make")
            + ui.status(*map(line, self.notes))
        )

    def _files(self) -> Markup:
        if self.sheet is None:
            return NOTHING
        site = self.address.partition("#")[0].rpartition("/")[0]
        link = f"{site}/worksheet.html#{self.sheet.link}"
        shown = tag("a", link, href=link, target="_blank") if site else tag("code", link)
        where = "this link" if site else "the address of your cribedu site, followed by this"
        return (
            _step("2. Give it out")
            + ui.box("row", *(ui.button(label, "file", name) for name, label in _FILES.items()))
            + line(f"Or, with no paper, give out {where}:")
            + div(shown, "overflow-wrap:anywhere")
            + aside(
                "The link holds no names. Each student types theirs, and hands in a file. "
                "It suits homework, and not an exam, since the counter is a tab away."
            )
        )

    def _marking(self) -> Markup:
        again = ui.field("Column of names, if asked", "column", "mark", example="")
        saves = (ui.button(label, "report", suffix) for suffix, label in _REPORTS.items())
        done = (
            line(f"Marked {plural(len(self.report.students), 'student')}.") if self.report else ""
        )
        return div(
            _step("3. Mark it")
            + aside("Give the filled-in workbook, a form's export, or hand-ins, loose or in a zip.")
            + ui.upload("Choose the answers, or drop them here", "mark", _MAX_BYTES, several=True)
            + ui.box("row", again, ui.button("Mark again", "mark", enabled=bool(self.given)))
            + ui.status(verdict(False, self.failure) if self.failure else done)
            + (Markup(self.report.html()) + ui.box("row", *saves) if self.report else "")
        )


def _step(text: str) -> Markup:
    return line(text, "font-size:1.2em;font-weight:bold;margin-top:1em")


def _pasted_list(fields: Mapping[str, str]) -> File | None:
    text = fields["names"]
    return File("the class list", text.encode(errors="replace")) if text.strip() else None


def _names(fields: Mapping[str, str]) -> tuple[list[str], list[str]]:
    pasted = _pasted_list(fields)
    try:
        return class_list(pasted, _AT_THE_DESK) if pasted else ([], [])
    except CribbageError as error:
        raise CribbageError(_AT_THE_DESK.words_for(error)) from error


def _whole(text: str, what: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 20):
        raise CribbageError(f"{what} must be a whole number, not {quoted(text)}.")
    return int(text)

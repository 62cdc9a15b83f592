"""The teacher's desk: set the work, give it out, and mark it.

The file has the desk's two halves of state, which are the work that is set and the files that are
dropped. Then comes the panel, and last the markup of its three steps.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, count
from os.path import splitext
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from markupsafe import Markup

from cribedu.display.files import File
from cribedu.display.html import NOTHING, aside, div, joined, line, tag, verdict
from cribedu.display.words import listed, plural, quoted
from cribedu.kit.marking.class_list import Roster, read_class_list
from cribedu.kit.marking.files import Fix, ReadOptions
from cribedu.kit.marking.papers import Worksheet
from cribedu.kit.marking.pipeline import mark_files
from cribedu.kit.marking.report import ClassReport, canvas_file, has_canvas_ids, worksheet_files
from cribedu.kit.numbers import read_whole
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.progress import log
from cribedu.kit.questions.mistakes import Difficulty, Topic
from cribedu.kit.storing import StoredWith, as_object, from_data, to_data
from cribedu.notation import CribbageError

# The desk has boxes and buttons where the command has flags, so it words each fix its own way.
_AT_THE_DESK = ReadOptions(
    fixes={
        Fix.NAME_THE_COLUMN: "Type the heading of the names in the box, and press Mark again.",
        Fix.TIDY_THE_CLASS_LIST: "Give one name a line, or put 'name' above the names.",
        Fix.GIVE_THE_KEY: "Add the worksheet's workbook, which has the key.",
        Fix.NAME_THE_ENCODING: "If that looks wrong, save the file as CSV UTF-8.",
    }
)
_FOR_THE_CLASS_LIST = ReadOptions(
    fixes={
        **_AT_THE_DESK.fixes,
        Fix.NAME_THE_COLUMN: "In the class list, put 'name' above just one column.",
    }
)


def _as_a_file(pasted: str) -> File | None:
    """Wrap a pasted class list as a file, so that it is read as any other is."""
    return File("the class list", pasted.encode(errors="replace")) if pasted else None


# The work that is set.

_MAX_SEED = 10**19 - 1


class Boxes(NamedTuple):
    """The text in each of the desk's boxes, under the name that the box has in the page."""

    names: str = ""
    hands: str = "8"
    seed: str = ""

    def changed_in(self, fields: Mapping[str, str]) -> dict[str, str]:
        """Return the text of only those boxes that the teacher has changed."""
        typed = {name: fields.get(name, old).strip() for name, old in self._asdict().items()}
        return {name: text for name, text in typed.items() if text != getattr(self, name)}


class ClassAsRead(NamedTuple):
    """The names in a pasted class list and notes on them, or else why the list was refused."""

    names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    fault: str = ""


@lru_cache(maxsize=1)
def _read_class(pasted: str) -> ClassAsRead:
    try:
        file = _as_a_file(pasted)
        roster = read_class_list(file, _FOR_THE_CLASS_LIST) if file else Roster()
    except CribbageError as error:
        return ClassAsRead(fault=_FOR_THE_CLASS_LIST.words_for(error))
    return ClassAsRead(tuple(roster.students), tuple(roster.notes))


class MadePapers(NamedTuple):
    """A worksheet, and the students for whom it was made."""

    sheet: Worksheet
    names: tuple[str, ...]


@lru_cache(maxsize=1)
def _files_for(papers: MadePapers) -> Mapping[str, bytes]:
    """Make a worksheet's files. They are not stored, since the same papers give the same files."""
    return worksheet_files(*papers)


@dataclass(frozen=True)
class Setting:
    """What a teacher has typed, chosen and made. The device keeps this until it is cleared."""

    boxes: Boxes = Boxes()  # noqa: RUF009 (it is a tuple)
    topics: tuple[Topic, ...] = (Topic.MIXED,)
    papers: MadePapers | None = None
    sheets: tuple[Worksheet, ...] = ()
    """Every worksheet that has been made, latest first."""
    difficulty: Difficulty = Difficulty.STANDARD
    seed_was_drawn: bool = False
    """Whether the desk chose the latest sheet's seed, because none was typed."""

    def toggled(self, topic: Topic) -> Self:
        chosen = set(self.topics) ^ {topic}
        return replace(self, topics=tuple(topic for topic in Topic if topic in chosen))

    def made(self, *, afresh: bool) -> Self:
        """Make papers for the class list. With `afresh`, no seed that was drawn is used again."""
        names, _, fault = _read_class(self.boxes.names)
        if fault:
            raise CribbageError(fault)
        seed = read_whole(self.boxes.seed, "The seed", most=_MAX_SEED) if self.boxes.seed else None
        hands = read_whole(self.boxes.hands, "The number of questions")
        sheet = Worksheet.read(self.topics, hands, seed, self.difficulty)
        if seed is None and self.seed_was_drawn and not afresh:
            # With the same choices, this is the same work. A late student changes no other paper.
            latest = self.sheets[0]
            sheet = latest if sheet._replace(seed=latest.seed) == latest else sheet
        papers = MadePapers(sheet, names)
        _files_for(papers)  # If the files cannot be made, the teacher is told now.
        sheets = tuple(dict.fromkeys((sheet, *self.sheets)))
        return replace(self, papers=papers, sheets=sheets, seed_was_drawn=seed is None)

    def to_note(self) -> str:
        """Return the text that the device stores, which is empty for a clear desk."""
        if self == Setting():
            return ""
        links = tuple(sheet.link for sheet in self.sheets)
        made_for = self.papers.names if self.papers else None
        note = _DeskNote(
            self.boxes, self.topics, self.difficulty, links, made_for, self.seed_was_drawn
        )
        return json.dumps(to_data(note))

    @classmethod
    def from_note(cls, text: str) -> Self:
        """Read what the device stored. A missing or damaged note gives a clear desk."""
        try:
            note = from_data(_DeskNote, json.loads(text))
            sheets = tuple(map(Worksheet.from_link, note.links))
            papers = None if note.made_for is None else MadePapers(sheets[0], note.made_for)
        except (ValueError, IndexError):
            return cls()
        drawn = not note.boxes.seed if note.seed_was_drawn is None else note.seed_was_drawn
        return cls(note.boxes, note.topics, papers, sheets, note.difficulty, drawn and bool(sheets))


class _DeskNote(NamedTuple):
    """A `Setting` as the device stores it. An older note has no difficulty or `seed_was_drawn`."""

    boxes: Annotated[Boxes, StoredWith(form=as_object(Boxes))]
    topics: tuple[Topic, ...]
    difficulty: Annotated[Difficulty, StoredWith(if_absent=Difficulty.STANDARD)]
    links: tuple[str, ...]
    made_for: tuple[str, ...] | None
    seed_was_drawn: Annotated[bool | None, StoredWith(if_absent=None)]


# The files that are dropped.

_MAX_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Inbox:
    """The files that a teacher has dropped on the desk, and their marks. None of it is stored."""

    files: tuple[File, ...] = ()
    """The files in the order that they came. No two have the same name."""
    news: str = ""
    report: ClassReport | None = None
    failure: str = ""
    class_list: str = ""
    """The class list as it was when the files were marked."""
    column: str = ""
    """What the box for the column of names shows."""
    name_columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each file, the headings that were typed in that box while it was here, latest first."""

    def joined_by(self, dropped: Sequence[File], typed: str) -> Self:
        """Add any files that were dropped. `typed` is the text in the box for the names' column."""
        files = {file.name: file for file in self.files}
        repeats, namesakes = 0, []
        for file in dropped:
            if any(file.data == other.data for other in files.values()):
                repeats += 1
                continue
            if file.name in files:
                namesakes.append(quoted(file.name))
            name = _unused_name(file.name, files)
            files[name] = File(name, file.data)
        if sum(len(file.data) for file in files.values()) > _MAX_BYTES:
            raise CribbageError(
                f"The desk takes {_MAX_BYTES // 2**20} MB in all, so these files were not added. "
                "Zip them, or mark fewer at a time."
            )
        inbox = replace(self, files=tuple(files.values()), news=_news(repeats, namesakes))
        if typed != self.column:
            return inbox.with_column(typed)
        # The heading that is still in the box was for the earlier files, which keep it.
        return replace(inbox, column="") if len(files) > len(self.files) else inbox

    def with_column(self, typed: str) -> Self:
        """Set a heading for the files that are here, in place of the one that the box showed."""
        name_columns = {}
        for name, _ in self.files:
            headings = self.name_columns.get(name, ())
            earlier = [heading for heading in headings if heading != self.column]
            name_columns[name] = tuple(filter(None, (typed, *earlier)))
        return replace(self, column=typed, name_columns=name_columns)

    def without(self, name: str) -> Self:
        files = tuple(file for file in self.files if file.name != name)
        name_columns = {other: typed for other, typed in self.name_columns.items() if other != name}
        return replace(self, files=files, name_columns=name_columns, news="")

    def marked(self, class_list: str, lessons_folder: Path | None) -> Self:
        """Mark the files. They stay after a failure, so that the teacher can mend it and retry."""
        if not self.files:
            return type(self)()
        if fault := _read_class(class_list).fault:
            return replace(self, report=None, failure=fault)
        options = _AT_THE_DESK._replace(lessons_folder=lessons_folder)
        try:
            report = mark_files(self.files, _as_a_file(class_list), options, self.name_columns)
        except CribbageError as error:
            return replace(self, report=None, failure=options.words_for(error))
        return replace(self, report=report, failure="", class_list=class_list)


def _unused_name(name: str, taken: Collection[str]) -> str:
    stem, suffix = splitext(name)
    numbered = (f"{stem} ({number}){suffix}" for number in count(2))
    return next(candidate for candidate in chain([name], numbered) if candidate not in taken)


def _news(repeats: int, namesakes: list[str]) -> str:
    """Say how many dropped files were already here, and which others had a name that was taken."""
    news = [f"Skipped {plural(repeats, 'file')} that the desk already has."] if repeats else []
    if namesakes:
        news.append(
            f"There was already a file called {listed(namesakes)}. Both are marked. "
            "If the new file is a correction, remove the old file."
        )
    return " ".join(news)


# The panel.


@dataclass(frozen=True)
class TeacherDeskPanel(Panel):
    """Paste a class list, get a worksheet, and drop in the answers.

    `report` can be read and observed. It is None until something has been marked.
    """

    declaration = Declaration(
        "TeacherDesk",
        read_only=("report",),
        can_be_enlarged=False,
        waits_for_the_log=True,
        takes_the_address=True,
        libraries=("chardet", "openpyxl", "et_xmlfile", "python_dateutil", "six"),
    )

    address: str = ""
    """The page's address, when the desk is on the site."""
    setting: Setting = field(default_factory=Setting)
    inbox: Inbox = field(default_factory=Inbox)
    note: str = ""
    """What the device had stored, when it was last looked at."""
    why_not_made: str = ""
    why_not_stored: str = ""
    asking: bool = False
    """Whether the teacher is being asked to confirm Clear the desk."""

    @classmethod
    def start(cls, address: str = "") -> Self:
        return cls(address).with_typed({})

    @property
    def report(self) -> ClassReport | None:
        return self.inbox.report

    def apply(self, event: Event) -> Self:
        return self.with_typed(event.fields).after(event).stored()

    def with_typed(self, fields: Mapping[str, str]) -> Self:
        """Put what was typed here on top of whatever another tab has stored meanwhile."""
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
        raise unknown_action(event)

    def _made(self, *, afresh: bool) -> Self:
        try:
            return replace(self, setting=self.setting.made(afresh=afresh), why_not_made="")
        except CribbageError as error:
            return replace(
                self, setting=replace(self.setting, papers=None), why_not_made=str(error)
            )

    def _marking(self, inbox: Inbox) -> Self:
        folder = current.folder if (current := log.current()) else None
        return replace(self, inbox=inbox.marked(self.setting.boxes.names, folder))

    def stored(self) -> Self:
        """Store the setting on the device, if it has changed."""
        if not (current := log.current()) or (note := self.setting.to_note()) == self.note:
            return self
        try:
            current.remember(log.Note.DESK, note)
        except log.NotStored as error:
            return replace(self, why_not_stored=f"The desk is not being kept. {error}")
        return replace(self, note=note, why_not_stored="")

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action == "report" and self.report:
            return [File(f"marks{event.value}", self.report.encoded(event.value))]
        if event.action == "canvas" and self.report and (data := canvas_file(self.report)):
            return [File("marks-for-canvas.csv", data)]
        if event.action == "file" and self.setting.papers:
            return [File(event.value, _files_for(self.setting.papers)[event.value])]
        return ()

    def draw(self) -> Markup:
        return ui.box(
            "page",
            _set_the_work(self.setting, self.why_not_made),
            _give_it_out(self.setting, self.address),
            _mark_it(self.inbox, self.setting.boxes),
            self._about_storage(),
        )

    def picture(self) -> Markup:
        steps = (
            "Paste a class list, and choose topics.",
            "Get the papers and the key.",
            "Drop in the answers.",
        )
        return tag("ol", joined(tag("li", step) for step in steps))

    def _about_storage(self) -> Markup:
        """Say what the device stores, and offer to clear it."""
        if not (current := log.current()):
            return aside("The class list and links are kept only in a folder of lessons.")
        what = "The class list and the links are kept on this device. Answers and marks are not."
        words = aside(f"{what} {ui.MAY_BE_CLEARED}" if current.may_be_cleared else what)
        question = line("Clear the class list, the links and the files from the desk?") + ui.box(
            "row", ui.main_button("No, keep them", "cancel"), ui.button("Yes, clear", "clear")
        )
        return div(
            (verdict(False, self.why_not_stored) if self.why_not_stored else words)
            + ui.box("row", ui.quiet_button("Clear the desk", "ask"))
            + ui.status(question if self.asking else ""),
            "margin-top:1.5em",
        )


# The desk's three steps, as markup.

_OTHER_FILES = {
    "key.html": "Key",
    "answers.xlsx": "Workbook for answers",
    "answers.csv": "The same as CSV",
}
_DIFFICULTIES = {difficulty: difficulty.label for difficulty in Difficulty}
_REPORTS = {".html": "Save the report", ".xlsx": "Save the marks"}


def _set_the_work(setting: Setting, failure: str) -> Markup:
    boxes = setting.boxes
    topics = joined(
        ui.button(topic.label, "topic", topic, aria_pressed=topic in setting.topics)
        for topic in Topic
    )
    hands = ui.field("Questions each", "hands", "make", value=boxes.hands)
    seed = ui.field("Seed, to repeat a sheet", "seed", "make", example="any", value=boxes.seed)
    afresh = ui.quiet_button("Make with new questions", "make-afresh")
    make = ui.button if setting.papers else ui.main_button
    difficulty = ui.switch("Difficulty", "difficulty", _DIFFICULTIES, setting.difficulty)
    chosen = ", ".join(topic.label for topic in setting.topics) or "none"
    pasted = ui.text_area("Class list, one name a line", "names", "keep", boxes.names)
    return div(
        _heading("1. Set the work")
        + ui.box("pair", pasted, _names_as_read(setting))
        + ui.fold(
            ["Topics: ", tag("b", chosen)], ui.box("row", ui.group("switch", "Topics", topics))
        )
        + ui.fold(
            "Length, difficulty and seed", ui.box("row", difficulty), ui.box("row", hands, seed)
        )
        + ui.box(
            "row", make("Make the worksheet", "make"), afresh if setting.seed_was_drawn else ""
        )
        + ui.alert("make", "make-afresh")
        + ui.status(verdict(False, failure) if failure else _what_was_made(setting))
    )


def _names_as_read(setting: Setting) -> Markup:
    """Show the names as read, at a fixed height so that no button moves from under a finger."""
    names, notes, fault = _read_class(setting.boxes.names)
    if fault:
        shown = verdict(False, fault)
    elif names:
        shown = joined(map(line, notes)) + tag("ol", (tag("li", tag("bdi", n)) for n in names))
    else:
        shown = aside("With no names, there is one paper for everyone.")
    title = f"{plural(len(names), 'name')}, as read" if names else "The names, as read"
    box = tag("div", shown, kind="cb-scroll", role="group", aria_label="Names as read", tabindex=0)
    return div(tag("div", title, aria_live="polite") + box)


def _what_was_made(setting: Setting) -> Markup:
    if not (papers := setting.papers):
        return NOTHING
    made = plural(len(papers.names), "paper") if papers.names else "one paper for everyone"
    if papers.names != _read_class(setting.boxes.names).names:
        made += ", for an earlier class list"
    return line(f"Made {made}. {papers.sheet}") + aside(
        "For a late student, add their name, change nothing else, and make the worksheet again. "
        "The other students keep their papers."
    )


def _give_it_out(setting: Setting, address: str) -> Markup:
    site = address.partition("#")[0].rpartition("/")[0]
    if not setting.papers:
        waiting = aside("The papers, the key and a link will be here once the worksheet is made.")
        return div(_heading("2. Give it out") + waiting + _earlier_links(setting.sheets, site))
    papers = ui.main_button("Papers to print", "file", "worksheet.html")
    others = (ui.quiet_button(label, "file", name) for name, label in _OTHER_FILES.items())
    where = "this link" if site else "the address of your cribedu site, followed by this"
    return div(
        _heading("2. Give it out")
        + ui.box("row", papers, others)
        + line(f"Or, with no paper, give out {where}:")
        + _link(setting.papers.sheet, site)
        + aside(
            "The link holds no names. Each student types their name, and hands in a file. "
            "A link suits homework and not an exam, since a student can open the hand counter."
        )
        + _earlier_links(setting.sheets[1:], site)
    )


def _link(sheet: Worksheet, site: str) -> Markup:
    link = f"{site}/worksheet.html#{sheet.link}"
    shown = tag("a", link, href=link, target="_blank") if site else tag("code", link)
    return div(shown, "overflow-wrap:anywhere")


def _earlier_links(sheets: tuple[Worksheet, ...], site: str) -> Markup:
    links = tag("ul", (tag("li", _link(sheet, site)) for sheet in sheets))
    return ui.fold("Earlier links", links) if sheets else NOTHING


def _mark_it(inbox: Inbox, boxes: Boxes) -> Markup:
    label = "Column of names, if asked"
    column = ui.field(label, "column", "mark", example="", value=inbox.column)
    again = ui.box("row", column, ui.button("Mark again", "mark"))
    return div(
        _heading("3. Mark it")
        + aside(
            "Give the filled-in workbook, a form's export, or hand-ins, loose or in a zip. "
            "You can add late work afterwards."
        )
        + ui.upload("Choose the answers, or drop them here", "mark", _MAX_BYTES, several=True)
        + ui.alert("mark", "remove", "remove-all")
        + div(_list_of_files(inbox))
        + div(again if inbox.files else "")
        + ui.status(line(inbox.news), _outcome(inbox, boxes))
        + (_report(inbox.report) if inbox.report else "")
    )


def _report(report: ClassReport) -> Markup:
    saves = [ui.button(label, "report", suffix) for suffix, label in _REPORTS.items()]
    if has_canvas_ids(report):
        saves.append(ui.button("Save for Canvas", "canvas"))
    return div(ui.box("row", *saves) + Markup(report.html()))


def _list_of_files(inbox: Inbox) -> Markup:
    if not inbox.files:
        return NOTHING
    rows = (
        tag(
            "li",
            tag("bdi", name),
            ui.quiet_button("Remove", "remove", name, aria_label=f"Remove {name}"),
            data_key=name,
        )
        for name, _ in reversed(inbox.files)
    )
    total = tag("span", f"{plural(len(inbox.files), 'file')}, latest first")
    top = ui.box("row", total, ui.quiet_button("Remove all", "remove-all"))
    return top + tag("ul", rows, kind="cb-files", aria_label="Files")


def _outcome(inbox: Inbox, boxes: Boxes) -> Markup:
    if not inbox.report:
        return verdict(False, inbox.failure) if inbox.failure else NOTHING
    if inbox.class_list != boxes.names:
        return verdict(False, "The class list has changed since this report. Press Mark again.")
    return line(f"Marked {plural(len(inbox.report.students), 'student')}.")


def _heading(text: str) -> Markup:
    return ui.box("heading", text)

"""The desk's three steps, as markup."""

from markupsafe import Markup

from cribedu.classroom._report import ClassReport
from cribedu.classroom.gradebook import has_canvas_ids
from cribedu.classroom.papers import Worksheet
from cribedu.display.html import NOTHING, aside, div, joined, line, tag, verdict
from cribedu.display.words import plural
from cribedu.panels import _controls as ui
from cribedu.panels.desk._inbox import MAX_BYTES, Inbox
from cribedu.panels.desk._setting import Boxes, Setting, read_class
from cribedu.questions.topics import Difficulty, Topic

_FILES = {
    "worksheet.html": "Papers to print",
    "key.html": "Key",
    "answers.xlsx": "Workbook for answers",
    "answers.csv": "The same as CSV",
}
_DIFFICULTIES = {each: each.label for each in Difficulty}
_REPORTS = {".html": "Save the report", ".xlsx": "Save the marks"}


def set_the_work(setting: Setting, failure: str) -> Markup:
    boxes = setting.boxes
    topics = joined(
        ui.button(topic.label, "topic", topic, aria_pressed=topic in setting.topics)
        for topic in Topic
    )
    hands = ui.field("Questions each", "hands", "make", value=boxes.hands)
    seed = ui.field("Seed, to repeat a sheet", "seed", "make", example="any", value=boxes.seed)
    afresh = ui.button("Make with new questions", "make-afresh") if setting.seed_was_drawn else ""
    pasted = ui.lines("Class list, one name a line", "names", "keep", boxes.names)
    return div(
        _heading("1. Set the work")
        + ui.box("pair", pasted, _as_read(setting))
        + line("Topics")
        + ui.group("switch", "Topics", topics)
        + ui.box("row", ui.switch("Difficulty", "difficulty", _DIFFICULTIES, setting.difficulty))
        + ui.box("row", hands, seed)
        + ui.box("row", ui.main_button("Make the worksheet", "make"), afresh)
        + ui.alert("make", "make-afresh")
        + ui.status(verdict(False, failure) if failure else _made(setting))
    )


def _as_read(setting: Setting) -> Markup:
    """Its height is fixed, so that no button moves from under a finger as it fills."""
    names, notes, fault = read_class(setting.boxes.names)
    if fault:
        shown = verdict(False, fault)
    elif names:
        shown = joined(map(line, notes)) + tag("ol", (tag("li", tag("bdi", n)) for n in names))
    else:
        shown = aside("With no names, there is one paper for everyone.")
    title = f"{plural(len(names), 'name')}, as read" if names else "The names, as read"
    box = tag("div", shown, kind="cb-scroll", role="group", aria_label="Names as read", tabindex=0)
    return div(tag("div", title, aria_live="polite") + box)


def _made(setting: Setting) -> Markup:
    if not (papers := setting.papers):
        return NOTHING
    made = plural(len(papers.names), "paper") if papers.names else "one paper for everyone"
    changed = papers.names != read_class(setting.boxes.names).names
    return line(
        f"Made {made}{', for an earlier class list' if changed else ''}. {papers.sheet}"
    ) + aside(
        "For a late student, add their name, change nothing else, and make the worksheet again. "
        "The others keep their papers."
    )


def give_it_out(setting: Setting, address: str) -> Markup:
    site = address.partition("#")[0].rpartition("/")[0]
    if not setting.papers:
        return div(_earlier(setting.sheets, site))
    where = "this link" if site else "the address of your cribedu site, followed by this"
    return div(
        _heading("2. Give it out")
        + ui.box("row", *(ui.button(label, "file", name) for name, label in _FILES.items()))
        + line(f"Or, with no paper, give out {where}:")
        + _link(setting.papers.sheet, site)
        + aside(
            "The link holds no names. Each student types theirs, and hands in a file. "
            "It suits homework, and not an exam, since the counter is a tab away."
        )
        + _earlier(setting.sheets[1:], site)
    )


def _link(sheet: Worksheet, site: str) -> Markup:
    link = f"{site}/worksheet.html#{sheet.link}"
    shown = tag("a", link, href=link, target="_blank") if site else tag("code", link)
    return div(shown, "overflow-wrap:anywhere")


def _earlier(sheets: tuple[Worksheet, ...], site: str) -> Markup:
    links = tag("ul", (tag("li", _link(sheet, site)) for sheet in sheets))
    return tag("details", tag("summary", "Earlier links") + links) if sheets else NOTHING


def mark_it(inbox: Inbox, boxes: Boxes) -> Markup:
    label = "Column of names, if asked"
    column = ui.field(
        label, "column", "mark", key=bool(inbox.files), example="", value=inbox.column
    )
    again = ui.button("Mark again", "mark", enabled=bool(inbox.files))
    return div(
        _heading("3. Mark it")
        + aside(
            "Give the filled-in workbook, a form's export, or hand-ins, loose or in a zip. "
            "Late ones join the rest."
        )
        + ui.upload("Choose the answers, or drop them here", "mark", MAX_BYTES, several=True)
        + ui.alert("mark", "remove", "remove-all")
        + div(_files(inbox))
        + ui.box("row", column, again)
        + ui.status(line(inbox.news), _outcome(inbox, boxes))
        + (_report(inbox.report) if inbox.report else "")
    )


def _report(report: ClassReport) -> Markup:
    saves = [ui.button(label, "report", suffix) for suffix, label in _REPORTS.items()]
    if has_canvas_ids(report):
        saves.append(ui.button("Save for Canvas", "canvas"))
    return div(ui.box("row", *saves) + Markup(report.html()))


def _files(inbox: Inbox) -> Markup:
    if not inbox.files:
        return NOTHING
    rows = (
        tag(
            "li",
            tag("bdi", name) + ui.button("Remove", "remove", name, aria_label=f"Remove {name}"),
            data_key=name,
        )
        for name, _ in reversed(inbox.files)
    )
    count = tag("span", f"{plural(len(inbox.files), 'file')}, latest first")
    top = ui.box("row", count, ui.button("Remove all", "remove-all"))
    return top + tag("ul", rows, kind="cb-files", aria_label="Files")


def _outcome(inbox: Inbox, boxes: Boxes) -> Markup:
    if not inbox.report:
        return verdict(False, inbox.failure) if inbox.failure else NOTHING
    if inbox.class_list != boxes.names:
        return verdict(False, "The class list has changed since this report. Press Mark again.")
    return line(f"Marked {plural(len(inbox.report.students), 'student')}.")


def _heading(text: str) -> Markup:
    return line(text, "font-size:1.2em;font-weight:bold;margin-top:1em")

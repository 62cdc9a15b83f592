"""Host panels in a web page. This module runs in the browser's Python.

`worker.js` passes each request to `Page.handle`. Python cannot wait for the browser's database, so
a request brings what is newly stored, and its answer carries the changes to store.
"""

import json
import traceback
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass, field
from datetime import datetime
from importlib import import_module
from typing import Any, NamedTuple

from cribedu.display.words import plural
from cribedu.kit.panels import Live, Panel, declared_panels, panel_modules
from cribedu.kit.panels.controls import Host
from cribedu.kit.progress import format as form
from cribedu.kit.progress import log
from cribedu.kit.progress.format import Record
from cribedu.kit.progress.log import Log, Note, NotStored

_TEACHERS_ONLY = "cribedu.kit.panels.desk"
"""A module that is too large to put in every learner's snapshot."""


class Page:
    """The live panels of one page, by number, and the log that they share."""

    def __init__(self) -> None:
        self._live: dict[int, Live] = {}
        self._live_before: dict[int, Live] = {}
        """The panels as they were before the last request."""
        self._log = BrowserLog()
        log.keep_in(self._log)

    def handle(self, text: str) -> str:
        """Answer a request, in JSON, with every panel's markup and the changes to store.

        A request has what is newly `stored`. It may also `start` a `panel`, bring a panel a
        `message`, or deliver a message that was `left_over` by an earlier page. If the browser will
        not store the changes, the same request comes again with the browser's `refusal`.
        """
        request = json.loads(text)
        if refusal := request.get("refusal"):
            self._live = self._live_before
        self._live_before = {number: copy(live) for number, live in self._live.items()}
        self._log.see(RowsRead(**request["stored"]), refusal)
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
        """Do what a request asks, and return the reply for `panel.js`."""
        if number is not None and "start" in request:
            self._live[number] = Live(_start_from(request))
        elif number is not None:
            return self._live[number].receive(request["message"])
        elif "left_over" in request:
            left_over = json.loads(request["left_over"])
            # The message is dated when it was sent, so that it cannot replace a later answer.
            sent = datetime.fromisoformat(left_over["at"])
            Live(_start_from(left_over)).receive(left_over["message"], sent)
        return {}


def start_panel(
    name: str, arguments: Sequence[Any], options: Mapping[str, Any], module: str | None = None
) -> Panel:
    """Start the panel that pages know by this name.

    The build tells a page each panel's `module`, so that the page imports only what it shows. A
    message that an earlier release left undelivered may name no module, or one that has moved,
    and then the other modules are searched.
    """
    panel = (module and _panel_in(module, name)) or _search_for_panel(name)
    return panel.start(*arguments, **options)


def _panel_in(module: str, name: str) -> type[Panel] | None:
    """Import a module, and find the panel in it that pages know by this name."""
    try:
        panels = declared_panels(Host.SITE, [module])
    except ModuleNotFoundError:  # The module has moved, or this page lacks its libraries.
        return None
    return next((panel for panel in panels if panel.declaration.name_in_pages == name), None)


def _search_for_panel(name: str) -> type[Panel]:
    for module in panel_modules():
        if panel := _panel_in(module, name):
            return panel
    raise LookupError(f"This page cannot load a panel called {name!r}.")


def _start_from(request: Mapping[str, Any]) -> Panel:
    name, arguments, options = request["start"]
    return start_panel(name, arguments, options, request.get("module"))


def warm_up() -> None:
    """Load and count what learners' pages need, for a snapshot that they then start from."""
    for module in panel_modules():
        if module != _TEACHERS_ONLY:
            import_module(module)
    import_module("cribedu.kit.site.running")
    explorer = import_module("cribedu.kit.panels.explorer")
    Live(explorer.DistributionExplorerPanel.start().with_score(0))
    Live(explorer.HandAdderPanel.start())


# The progress log in a browser

_FULL = "This browser's storage is full."
_BLOCKED = "This browser has blocked its storage."


class RowsRead(NamedTuple):
    """What `storage.js` has read from the browser's database, before a request."""

    rows: Sequence[str] = ()
    """Each row is a whole small log, so that no tab's writing can spoil another's."""
    afresh: bool = False
    """Whether these are all of the rows, and not just the new ones."""
    notes: Mapping[str, str] = {}


@dataclass
class RowsToWrite:
    """What `storage.js` is to write after a request. It stores all of the changes, or none."""

    rows: list[str] = field(default_factory=list)
    afresh: bool = False
    """Whether the rows that have been seen are to be removed."""
    notes: dict[str, str] = field(default_factory=dict)


class BrowserLog(Log):
    """A log that is told what the browser has stored, and collects changes for it to store."""

    may_be_cleared = True

    def __init__(self) -> None:
        super().__init__()
        self._changes_due = RowsToWrite()
        self._notes: dict[str, str] = {}
        self._set_aside: list[str] = []
        self._refusal = ""
        self._unsaved_before: list[Record] = []
        """The records that were still unsaved before the last request."""

    def see(self, stored: RowsRead, refusal: str | None) -> None:
        """Take in what is stored. `refusal` names the error that any writing would meet."""
        if refusal:
            self._unsaved = self._unsaved_before
        self._unsaved_before, self._notes = list(self._unsaved), dict(stored.notes)
        cause = _FULL if refusal == "QuotaExceededError" else _BLOCKED
        self._refusal = cause if refusal else ""
        if stored.afresh:
            self._set_aside, self._warning = [], ""
            self._start_over()
        self._read(stored.rows)

    def take_changes(self) -> dict[str, Any] | None:
        """Hand over the changes that are due to be stored, if there are any."""
        changes, self._changes_due = self._changes_due, RowsToWrite()
        return None if changes == RowsToWrite() else asdict(changes)

    def recall(self, note: Note) -> str:
        return self._notes.get(note, "")

    def remember(self, note: Note, text: str) -> None:
        if text != self.recall(note):
            self._writing().notes[note] = self._notes[note] = text

    def _read(self, rows: Sequence[str]) -> None:
        """Take in the rows' records, and set aside any row whose header is not understood."""
        bodies, usual_header = [], form.header().strip()
        for row in rows:
            header, _, body = row.partition("\n")
            if header != usual_header and (fault := form.read_header(header).fault):
                self._set_aside.append(row)
                records_set_aside = plural(len(self._set_aside), "saved record")
                self._warning = f"Set aside, and left as it is: {records_set_aside}. One {fault}."
            else:
                bodies.append(body)
        records, damaged = form.records_in("\n".join(bodies))
        self.damaged += damaged
        self._take_in(records)

    def _refresh(self) -> None:
        """Do nothing, since Python cannot wait for the browser. `see` is given what is new."""

    def _append(self, records: Sequence[Record]) -> None:
        if records:
            self._writing().rows.append(form.header() + form.lines(records))

    def _rewrite(self, records: Sequence[Record]) -> str:
        changes = self._writing()
        changes.rows, changes.afresh = [], True
        self._append(records)
        # What could not be read is not ours to delete, but the next learner need not hear of it.
        unread = filter(None, [self.recall(Note.SET_ASIDE), *self._set_aside])
        self.remember(Note.SET_ASIDE, "\n".join(unread))
        self._set_aside = []
        return ""

    def _writing(self) -> RowsToWrite:
        """Return the changes to add to, or raise NotStored if the browser would refuse them."""
        if self._refusal:
            raise NotStored(self._refusal)
        return self._changes_due

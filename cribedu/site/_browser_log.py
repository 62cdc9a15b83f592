"""The progress log in a browser. `storage.js` reads and writes it, before and after a request."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from cribedu.display.words import plural
from cribedu.progress import format as form
from cribedu.progress.format import Record
from cribedu.progress.log import Log, Note, NotStored

_FULL = "This browser's storage is full."
_BLOCKED = "This browser has blocked its storage."


class Stored(NamedTuple):
    rows: Sequence[str] = ()
    """Each is a whole small log, so that no tab's writing can spoil another's."""
    afresh: bool = False
    """Whether these are all of the rows, and not just the new ones."""
    notes: Mapping[str, str] = {}


@dataclass
class Changes:
    """They are stored all together, or not at all."""

    rows: list[str] = field(default_factory=list)
    afresh: bool = False
    """Whether the rows that have been seen are to be removed."""
    notes: dict[str, str] = field(default_factory=dict)


class BrowserLog(Log):
    may_be_cleared = True

    def __init__(self) -> None:
        super().__init__()
        self._changes_due = Changes()
        self._notes: dict[str, str] = {}
        self._set_aside: list[str] = []
        self._refusal = ""
        self._held: list[Record] = []
        """What was still unsaved before the last request."""

    def see(self, stored: Stored, refusal: str | None) -> None:
        """`refusal` is the name of the error that any writing would meet, if there is one."""
        if refusal:
            self._unsaved = self._held
        self._held, self._notes = list(self._unsaved), dict(stored.notes)
        self._refusal = (_FULL if refusal == "QuotaExceededError" else _BLOCKED) if refusal else ""
        if stored.afresh:
            self._set_aside, self._warning = [], ""
            self._start_over()
        self._read(stored.rows)

    def take_changes(self) -> dict[str, Any] | None:
        changes, self._changes_due = self._changes_due, Changes()
        return None if changes == Changes() else asdict(changes)

    def recall(self, note: Note) -> str:
        return self._notes.get(note, "")

    def remember(self, note: Note, text: str) -> None:
        if text != self.recall(note):
            self._writing().notes[note] = self._notes[note] = text

    def _read(self, rows: Sequence[str]) -> None:
        bodies, usual = [], form.header().strip()
        for row in rows:
            first, _, body = row.partition("\n")
            if first != usual and (fault := form.read_header(first).fault):
                self._set_aside.append(row)
                which = plural(len(self._set_aside), "saved record")
                self._warning = f"Set aside, and left as it is: {which}. One {fault}."
            else:
                bodies.append(body)
        records, damaged = form.records_in("\n".join(bodies))
        self.damaged += damaged
        self._take_in(records)

    def _refresh(self) -> None:
        """Python cannot wait for the browser, so `see` is given what is new."""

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

    def _writing(self) -> Changes:
        if self._refusal:
            raise NotStored(self._refusal)
        return self._changes_due

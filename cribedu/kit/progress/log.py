"""The log of what a learner did, and the functions that read whichever log is current.

A learner's work only adds to the log, so two tabs cannot undo each other. Nothing is logged unless
a host, such as Jupyter or the site, calls `keep_in`.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from cribedu.kit.progress import format as form
from cribedu.kit.progress.entries import LogEntry
from cribedu.kit.progress.format import Record
from cribedu.notation import CribbageError

time_of = attrgetter("at")
E = TypeVar("E", bound=LogEntry)

_current: "Log | None" = None


class NotStored(CribbageError):
    """Storage refused a write. The message names the cause."""


class Note(StrEnum):
    """Something that a device keeps beside the log, and that is never handed in."""

    DESK = "desk"
    HANDED_IN = "handed-in"
    SET_ASIDE = "set-aside"


class Log(ABC):
    """A learner's entries. A subclass says where they are stored.

    Every method that writes raises NotStored if storage fails, except `add`.
    """

    may_be_cleared = False
    """Whether the storage can be emptied without the learner's asking."""
    folder: Path | None = None
    """The lessons' folder, if the log is a file beside them."""

    def __init__(self) -> None:
        self.damaged = 0
        """The number of stored lines that were passed over."""
        self._index, self._changes = _RecordIndex(), 0
        self._unsaved: list[Record] = []
        self._not_kept = self._warning = ""

    @abstractmethod
    def _refresh(self) -> None:
        """Take in what has been stored since the last look."""

    @abstractmethod
    def _append(self, records: Sequence[Record]) -> None:
        """Store these records after those that are already stored."""

    @abstractmethod
    def _rewrite(self, records: Sequence[Record]) -> str:
        """Store only these records. Return a message that says where the old records went."""

    @abstractmethod
    def recall(self, note: Note) -> str:
        """Return the text of a note, which is empty if none is kept."""

    @abstractmethod
    def remember(self, note: Note, text: str) -> None:
        """Keep a note beside the log, in place of its old text."""

    @property
    def trouble(self) -> str:
        """What the learner should be told, if storage has failed or something was set aside."""
        if self._not_kept:
            return f"Your progress is not being kept. {self._not_kept}"
        return self._warning

    @property
    def revision(self) -> int:
        """A number that changes whenever the log does."""
        self._refresh()
        return self._changes

    def records(self, kind: type[LogEntry], subject: str | None = None) -> Sequence[Record]:
        """List the records of one kind, oldest first. `LogEntry` stands for every kind."""
        self._refresh()
        return self._index.of(kind, subject)

    def entries(self, kind: type[E], subject: str | None = None) -> list[E]:
        """Read the entries of one kind in full, oldest first."""
        return list(read_each(self.records(kind, subject), kind))

    def add(self, *entries: LogEntry, at: datetime | None = None) -> None:
        """Log new entries. Any that cannot be stored are held, and tried again with the next."""
        for entry in entries:
            time = (at or self._next_time()).isoformat(timespec="milliseconds")
            self._unsaved.append(record := Record.of(replace(entry, at=time)))
            self._take_in([record])
        if entries:
            try:
                self._append(self._unsaved)
                self._unsaved, self._not_kept = [], ""
            except NotStored as error:
                self._not_kept = str(error)

    def merge(self, records: Iterable[Record]) -> None:
        """Add the records from another copy of the log that this log lacks."""
        self._refresh()
        new = [record for record in records if record.id not in self._index.ids]
        self._append(new)
        self._take_in(new)

    def replace_with(self, records: Sequence[Record]) -> str:
        """Keep only these records. Return a message that says where the old records went."""
        news = self._rewrite(records)
        self._unsaved, self._not_kept, self._warning = [], "", ""
        self._start_over()
        self._take_in(records)
        return news

    def start_again(self) -> str:
        """Empty the log. Give what to tell the learner about the old records."""
        news = self.replace_with([])
        self.remember(Note.HANDED_IN, "")
        return news

    def remove(self, ids: Collection[str]) -> None:
        self.replace_with([record for record in self.records(LogEntry) if record.id not in ids])

    def hand_in(self, name: str) -> str:
        """Write the whole log as a file that bears this name."""
        return form.header(name) + form.lines(self.records(LogEntry))

    def _take_in(self, records: Iterable[Record]) -> None:
        self._changes += self._index.add(records)

    def _start_over(self) -> None:
        """Forget all that was read."""
        self._index, self.damaged = _RecordIndex(), 0
        self._changes += 1
        self._take_in(self._unsaved)

    def _next_time(self) -> datetime:
        """Return a time that is after the last entry's, even if the clock is coarse or put back."""
        now = datetime.now(UTC)
        with suppress(IndexError, ValueError, TypeError, OverflowError):  # There may be no last.
            last = datetime.fromisoformat(self.records(LogEntry)[-1].at)
            return max(now, last + timedelta(milliseconds=1))
        return now


class _RecordIndex:
    """A log's records in memory, filed so that no look-up has to go through them all.

    Every list is oldest first, and has each record once.
    """

    def __init__(self) -> None:
        self.all: list[Record] = []
        self.ids: set[str] = set()
        self._filed: dict[tuple[type[LogEntry], str | None], list[Record]] = defaultdict(list)

    def of(self, kind: type[LogEntry], subject: str | None = None) -> Sequence[Record]:
        return self.all if kind is LogEntry else self._filed[kind, subject]

    def add(self, records: Iterable[Record]) -> bool:
        """File the records that are new, and say whether there were any."""
        unique = {record.id: record for record in records if record.id not in self.ids}
        new = sorted(unique.values(), key=time_of)
        in_order = not new or not self.all or self.all[-1].at <= new[0].at
        self.all += new
        self.ids.update(unique)
        for record in new:
            self._filed[record.kind, None].append(record)
            self._filed[record.kind, record.subject].append(record)
        if not in_order:
            for filed in (self.all, *self._filed.values()):
                filed.sort(key=time_of)
        return bool(new)


def read_each(records: Iterable[Record], kind: type[E]) -> Iterator[E]:
    """Read records in full, one at a time, and pass over any that are damaged."""
    for record in records:
        with suppress(ValueError):
            if isinstance(entry := record.entry(), kind):
                yield entry


# The current log.


def keep_in(log: Log | None) -> None:
    """Make this the log that every widget and `check` use. With None, nothing is logged."""
    global _current
    _current = log


def current() -> Log | None:
    """Return the log that a host has set, if there is one."""
    return _current


def entries(kind: type[E], subject: str | None = None) -> list[E]:
    """List the current log's entries of one kind, oldest first. With no log, there are none."""
    return _current.entries(kind, subject) if _current else []


def latest_first(kind: type[E], subject: str | None = None) -> Iterator[E]:
    """Go back through the current log's entries of one kind, reading each only when needed."""
    records = _current.records(kind, subject) if _current else ()
    return read_each(reversed(records), kind)


def latest(kind: type[E], subject: str | None = None) -> E | None:
    """Return the current log's latest entry of one kind, if there is one."""
    return next(latest_first(kind, subject), None)

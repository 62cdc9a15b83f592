"""One log of what a learner did. Entries are only ever added, so two writers lose nothing.

Nothing is logged unless a host, such as `cribedu lab` or the site, calls `keep_in`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from cribedu.errors import CribbageError
from cribedu.notation.words import quoted
from cribedu.progress import format as form
from cribedu.progress.entries import ExerciseEntry, LogEntry

E = TypeVar("E", bound=LogEntry)

_current: "Log | None" = None


class Log(ABC):
    """A subclass says where the entries are stored."""

    trouble = ""
    """What the learner should be told, if storage has failed or something was set aside."""

    @abstractmethod
    def load(self) -> Iterable[LogEntry]: ...
    @abstractmethod
    def store(self, entries: list[LogEntry]) -> None: ...
    @abstractmethod
    def clear(self) -> None: ...

    def entries(self, kind: type[E]) -> list[E]:
        """Oldest first, and each once. `LogEntry` gives those of every kind."""
        unique = {entry.id: entry for entry in self.load() if isinstance(entry, kind)}
        return sorted(unique.values(), key=lambda entry: entry.at)

    def add(self, entry: LogEntry) -> None:
        now = datetime.now(UTC)
        with suppress(ValueError, TypeError, OverflowError):  # There may be no last time.
            # Order matters, and a clock can be coarse or be put back.
            last = datetime.fromisoformat(max(each.at for each in self.load()))
            now = max(now, last + timedelta(milliseconds=1))
        self.store([replace(entry, at=now.isoformat(timespec="milliseconds"))])

    def hand_in(self, name: str) -> str:
        return form.header(name) + form.lines(self.entries(LogEntry))

    def restore(self, file: str, data: bytes) -> tuple[str, int]:
        """Merge in a file that was handed in. Give its learner's name, and how much was new."""
        if len(data) > form.MAX_BYTES:
            raise CribbageError(f"{quoted(file)} is over 10 MB, so it is not a progress file.")
        reading = form.read(data)
        if reading.fault:
            raise CribbageError(f"{quoted(file)} {reading.fault}. Nothing was changed.")
        known = {entry.id for entry in self.load()}
        if fresh := [entry for entry in reading.entries if entry.id not in known]:
            self.store(fresh)
        return reading.name, len(fresh)

    def last_answers(self) -> dict[str, ExerciseEntry]:
        return {entry.name: entry for entry in self.entries(ExerciseEntry)}


def keep_in(log: Log | None) -> None:
    global _current
    _current = log


def current() -> Log | None:
    return _current


def entries(kind: type[E]) -> list[E]:
    """Those in the current log, if there is one."""
    return _current.entries(kind) if _current else []

"""The progress log as a file beside the lessons, which several kernels may add to at once."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from cribedu.errors import CribbageError
from cribedu.files import write_new
from cribedu.progress import format as form
from cribedu.progress.entries import LogEntry, new_id
from cribedu.progress.log import Log


class FileLog(Log):
    def __init__(self, path: Path) -> None:
        self.path = path
        self._unsaved: list[LogEntry] = []
        self._read = (b"", form.Reading([]))

    def load(self) -> list[LogEntry]:
        try:
            return [*self._saved(), *self._unsaved]
        except (OSError, CribbageError) as error:
            self._not_saved(error)
            return list(self._unsaved)

    def store(self, entries: list[LogEntry]) -> None:
        self._unsaved += entries
        try:
            self._saved()  # Nothing is added to a file that cannot be read.
            self._append(self._unsaved)
            self._unsaved = []
        except (OSError, CribbageError) as error:
            self._not_saved(error)

    def clear(self) -> None:
        try:
            old = self._move_aside("old")
        except OSError as error:
            raise CribbageError(f"Cannot move {self.path.name}: {error.strerror}.") from error
        self._unsaved = []
        self.trouble = f"The old progress is in {old.name}, which you may delete." if old else ""

    def _saved(self) -> list[LogEntry]:
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return []
        if data != self._read[0] or not data:
            self._read = (data, form.read(data))
        if not (fault := self._read[1].fault):
            return self._read[1].entries
        if aside := self._move_aside("set-aside"):
            # Read it again, in case another kernel replaced it in the meantime.
            self._append(form.read(aside.read_bytes()).entries)
            self.trouble = (
                f"{self.path.name} {fault}. It is now {aside.name}, "
                "and a new file has all that could be read of it."
            )
        return self._saved()

    def _append(self, entries: list[LogEntry]) -> None:
        if not self.path.exists():
            try:
                write_new({self.path: form.header().encode()})
            except CribbageError:
                if not self.path.exists():  # Otherwise another kernel has just made it.
                    raise
        # One write to the end of the file, which the system keeps apart from any other's.
        with self.path.open("a+b", buffering=0) as file:
            file.seek(-1, os.SEEK_END)
            data = (b"" if file.read(1) == b"\n" else b"\n") + form.lines(entries).encode()
            if file.write(data) != len(data):
                raise CribbageError("The disk is full.")

    def _move_aside(self, why: str) -> Path | None:
        label = f"{why}-{datetime.now():%Y-%m-%d}-{new_id()[:8]}"
        with suppress(FileNotFoundError):
            return self.path.rename(self.path.with_suffix(f".{label}{form.SUFFIX}"))
        return None

    def _not_saved(self, error: Exception) -> None:
        cause = f"{self.path.name}: {error.strerror}." if isinstance(error, OSError) else error
        self.trouble = f"Your progress is not being kept. {cause}"

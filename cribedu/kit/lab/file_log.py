"""The progress log as a file beside the lessons, which several kernels may add to at once.

`keep_progress` decides whether a kernel keeps a log, and `FileLog` then keeps it.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from cribedu.display.files import draft_of, write_new
from cribedu.kit.lab import LESSONS_MARK, PROGRESS_FILE
from cribedu.kit.progress import format as form
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import new_id
from cribedu.kit.progress.format import Record
from cribedu.kit.progress.log import Log, Note, NotStored
from cribedu.notation import CribbageError

_BOOKMARK_BYTES = 1000


@cache
def keep_progress(shell: Any) -> None:
    """Keep a log for this IPython shell, if it is a kernel within a folder of lessons.

    The log is not opened until a person runs a cell. So a program that runs a learner's notebooks,
    such as nbconvert, nbval or the site's build, neither reads the log nor adds to it.
    """
    if not hasattr(shell, "kernel") or not (folder := _lessons_folder(Path(shell.starting_dir))):
        return
    file_log, troubles_told = FileLog(folder / PROGRESS_FILE), {""}

    def open_for_a_person(_cell: object = None) -> None:
        # Only a notebook that someone is looking at offers to answer input().
        if shell.kernel.get_parent().get("content", {}).get("allow_stdin"):
            log.keep_in(file_log)

    def tell_of_trouble(_result: object) -> None:
        if log.current() is file_log and file_log.trouble not in troubles_told:
            troubles_told.add(file_log.trouble)
            print(file_log.trouble)

    open_for_a_person()
    shell.events.register("pre_run_cell", open_for_a_person)
    shell.events.register("post_run_cell", tell_of_trouble)


def _lessons_folder(start: Path) -> Path | None:
    """Find the nearest folder, from this one upward, that `cribedu lessons` has marked."""
    marked = (each for each in (start, *start.parents) if os.path.isfile(each / LESSONS_MARK))
    return next(marked, None)


class FileLog(Log):
    """A log that reads only what is new in its file, and passes over any damaged line."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path, self.folder = path, path.parent
        self._read_to, self._bookmark = 0, b""
        """How far the file has been read, and the bytes just before that place."""
        self._torn = False
        """Whether the last line of the file is cut short."""

    @property
    def trouble(self) -> str:
        torn = (
            f"The last line of {self.path.name} was cut short, perhaps by a full disk. "
            "All that came before it is kept."
        )
        return super().trouble or (torn if self._torn else "")

    def recall(self, note: Note) -> str:
        try:
            return self._file_for(note).read_text(encoding="utf-8")
        except (OSError, ValueError):
            return ""

    def remember(self, note: Note, text: str) -> None:
        path = self._file_for(note)
        with self._storing():
            if text:
                with draft_of(path, text.encode()) as draft:
                    draft.replace(path)
            else:
                path.unlink(missing_ok=True)

    def _file_for(self, note: Note) -> Path:
        return self.path.with_name(f".cribedu-{note}")

    def _refresh(self) -> None:
        try:
            self._read_on()
        except NotStored as error:
            self._not_kept = str(error)

    def _read_on(self) -> None:
        """Take in the lines that have been added to the file since the last reading."""
        with self._storing():
            try:
                data = self._unread()
            except FileNotFoundError:
                return self._rewind()
            text = data.decode("utf-8-sig", "surrogateescape")
            if not self._read_to:
                header, _, text = text.lstrip().partition("\n")
                if fault := form.read_header(header).fault:
                    return self._set_aside(fault)
        # A line with no end may still be on its way from another kernel, so it is read again.
        whole_lines, _, last_line = text.rpartition("\n")
        records, damaged = form.records_in(whole_lines)
        unended, torn = form.records_in(last_line)
        self._take_in(records + unended)
        self.damaged, self._torn = self.damaged + damaged, bool(torn)
        consumed = data[: data.rfind(b"\n") + 1]
        self._read_to += len(consumed)
        self._bookmark = (self._bookmark + consumed[-_BOOKMARK_BYTES:])[-_BOOKMARK_BYTES:]
        return None

    def _unread(self) -> bytes:
        """Read the rest of the file, or all of it if another file has taken its place."""
        with self.path.open("rb") as file:
            file.seek(self._read_to - len(self._bookmark))
            if file.read(len(self._bookmark)) != self._bookmark:
                self._rewind()
                file.seek(0)
            return file.read()

    def _rewind(self) -> None:
        if self._read_to:
            self._read_to, self._bookmark, self._torn = 0, b"", False
            self._start_over()

    def _set_aside(self, fault: str) -> None:
        """Move a file with a bad header out of the way, and rescue whatever can be read of it."""
        if aside := self._move_aside("set-aside"):
            self._warning = f"{self.path.name} {fault}. It is now {aside.name}."
            # The file may be in another encoding, or another kernel may have just replaced it.
            if readable := form.read(aside.read_bytes()).entries:
                self._warning += " A new file has all that could be read of it."
                self.merge(map(Record.of, readable))

    def _append(self, records: Sequence[Record]) -> None:
        self._read_on()  # Nothing is added to a file that cannot be read.
        with self._storing():
            self._create()
            # One write to the end of the file, which the system keeps apart from any other's.
            with self.path.open("a+b", buffering=0) as file:
                file.seek(-1, os.SEEK_END)
                data = (b"" if file.read(1) == b"\n" else b"\n") + form.lines(records).encode()
                if file.write(data) != len(data):
                    raise NotStored("The disk is full.")
        self._torn = False

    def _create(self) -> None:
        if not self.path.exists():
            try:
                write_new({self.path: form.header().encode()})
            except CribbageError as error:
                if not self.path.exists():  # Otherwise another kernel has just made it.
                    raise NotStored(str(error)) from error

    def _rewrite(self, records: Sequence[Record]) -> str:
        with self._storing():
            if records:  # The old file stays in place until the new one is safely written.
                with draft_of(self.path, (form.header() + form.lines(records)).encode()) as draft:
                    old = self._move_aside("old")
                    draft.replace(self.path)
            else:
                old = self._move_aside("old")
        self._rewind()
        return f"The old progress is in {old.name}, which you may delete." if old else ""

    def _move_aside(self, why: str) -> Path | None:
        """Give the file a new name with `why` in it, and return that, unless the file has gone."""
        label = f"{why}-{datetime.now():%Y-%m-%d}-{new_id()[:8]}"
        with suppress(FileNotFoundError):
            return self.path.rename(self.path.with_suffix(f".{label}{form.SUFFIX}"))
        return None

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """Turn any of the system's errors into NotStored."""
        try:
            yield
        except OSError as error:
            raise NotStored(f"{self.path.name}: {error.strerror}.") from error

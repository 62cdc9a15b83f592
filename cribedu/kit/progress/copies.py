"""A learner's own copies of the log: restoring a copy, handing one in, and when another is due."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from cribedu.display.files import File
from cribedu.display.words import plural, quoted
from cribedu.kit.lessons import Syllabus
from cribedu.kit.names import Register
from cribedu.kit.progress import format as form
from cribedu.kit.progress.entries import LogEntry, MasteryEntry, PaperEntry, WorkingEntry
from cribedu.kit.progress.format import SUFFIX, Record
from cribedu.kit.progress.log import Log, Note, NotStored, time_of
from cribedu.notation import CribbageError

MAX_NAME = 80
_MUCH_WORK = 200
_RECENT = timedelta(days=7)
_MAX_IN_A_FILE_NAME = 40  # A letter may take four of the 255 bytes that systems allow.


class Copy(NamedTuple):
    """A file that was handed in, and is ready to be restored."""

    name: str
    """The learner's name, if the file gives it."""
    title: str
    """What messages call the copy."""
    records: list[Record]
    left_out: str
    """What to say of the file's damaged lines, if it has any."""

    @classmethod
    def read(cls, file: File) -> "Copy":
        """Read an uploaded file, and refuse it if it is too large or nothing in it can be read."""
        if len(file.data) > form.MAX_BYTES:
            limit = form.MAX_BYTES // 2**20
            raise CribbageError(f"{quoted(file.name)} is over {limit} MB, which is too large.")
        entries, name, fault, damaged = form.read(file.data)
        if fault and not entries:
            raise CribbageError(f"{quoted(file.name)} {fault}. Nothing was changed.")
        title = f"the work of {quoted(name, MAX_NAME)}" if name else quoted(file.name)
        left_out = f"The file {fault}. Left out: {plural(damaged, 'line')}." if fault else ""
        return cls(name[:MAX_NAME], title, list(map(Record.of, entries)), left_out)

    def would_mix_with(self, log: Log) -> bool:
        """Whether this copy and the log each have work that the other lacks, as two people's do."""
        here, there = (
            {record.id for record in records if record.kind is not MasteryEntry}
            for records in (log.records(LogEntry), self.records)
        )
        return bool(here - there and there - here)

    def restore(self, log: Log, *, replacing: bool) -> str:
        """Add this copy to the log, or put it in the log's place. Give what to tell the learner."""
        before = 0 if replacing else len(log.records(LogEntry))
        news_of_the_old = ""
        try:
            if replacing:
                news_of_the_old = log.replace_with(self.records)
            else:
                log.merge(self.records)
        except NotStored as error:
            stored = 0 if replacing else len(log.records(LogEntry)) - before
            outcome = f"Only {plural(stored, 'record')} went in." if stored else "Nothing changed."
            raise CribbageError(f"Could not restore {self.title}. {error} {outcome}") from error
        now = log.records(LogEntry)
        if now and not before:
            note_a_copy(log, now[-1].at)
        done = f"Restored {self.title}: {plural(len(now) - before, 'new record')}."
        return " ".join(filter(None, (done, self.left_out, news_of_the_old)))


def others_papers(entries: Iterable[LogEntry], learner: str) -> list[PaperEntry]:
    """Pick out the worksheet answers that other people gave on this learner's device.

    Of the papers for one link, the learner's is the one whose name is closest to theirs.
    """
    by_link: dict[str, list[PaperEntry]] = defaultdict(list)
    for entry in entries:
        if isinstance(entry, PaperEntry):
            by_link[entry.link].append(entry)
    others: list[PaperEntry] = []
    for answers in by_link.values():
        names = Register(answer.student.casefold() for answer in answers)
        closest = names.find(learner.casefold())
        others += (answer for answer in answers if answer.student.casefold() != closest)
    return others


def hand_in(log: Log, learner: str, lessons: Syllabus) -> str:
    """Write the log as one learner's file, without the papers that others did on this device."""
    others = {entry.id for entry in others_papers(log.entries(PaperEntry), learner)}
    records = (record for record in log.records(LogEntry) if record.id not in others)
    return form.header(learner, lessons) + form.lines(records)


def note_a_copy(log: Log, up_to: str | None = None) -> None:
    """Note that the learner has a file of all that they did up to this time, or up to now."""
    if log.may_be_cleared:
        with suppress(NotStored):  # At worst, they are reminded too soon.
            log.remember(Note.HANDED_IN, up_to or datetime.now(UTC).isoformat())


def copy_is_due(log: Log) -> bool:
    """Whether to remind the learner to hand in, as much work could be lost with the storage."""
    if not log.may_be_cleared:
        return False
    last = log.recall(Note.HANDED_IN)
    # Working is logged at every tap, so counting it would bring the reminder far too soon.
    entries, working = (
        len(records) - bisect_right(records, last, key=time_of)
        for records in (log.records(LogEntry), log.records(WorkingEntry))
    )
    is_long_ago = last < (datetime.now(UTC) - _RECENT).isoformat()
    return is_long_ago and entries - working >= _MUCH_WORK


# The name that a learner gives, and the name of the file that they are given.


def read_name(typed: str) -> str:
    """Tidy the spaces in a learner's name, and refuse a name that is empty or too long."""
    name = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    if not 0 < len(name) <= MAX_NAME:
        raise CribbageError(f"Type your name first, in at most {MAX_NAME} letters.")
    return name


def file_name(name: str, work: str) -> str:
    """Name a hand-in in characters that every system allows. The name as typed is inside it."""
    short = f"{name[:_MAX_IN_A_FILE_NAME]} {work}"
    words = "".join(c if _is_part_of_a_word(c) else " " for c in short).split()
    return "-".join(["cribedu", *words]) + SUFFIX


def _is_part_of_a_word(character: str) -> bool:
    """Count marks as well as letters, since many scripts write their vowels as marks."""
    return character.isalnum() or character == "_" or unicodedata.category(character)[0] == "M"

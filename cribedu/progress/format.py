"""The log as a file: a header line, then one JSON object a line."""

import json
import sys
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from cribedu.decoding import decode
from cribedu.lessons import LessonExercises, Syllabus
from cribedu.progress._entry_format import KINDS, Fields, read_entry, subject_of, write_entry
from cribedu.progress.entries import LogEntry

VERSION = 1
SUFFIX = ".jsonl"
MAX_BYTES = 100 * 2**20


class Record(NamedTuple):
    """An entry's line, read just far enough to file it. Most are never needed in full."""

    id: str
    at: str
    kind: type[LogEntry]
    subject: str
    """The exercise, drill, game or worksheet that it belongs to."""
    line: str

    @classmethod
    def of(cls, entry: LogEntry) -> "Record":
        return _record(entry.line or _line(write_entry(entry)))

    def entry(self) -> LogEntry:
        """Raises ValueError if it is damaged."""
        return read_entry(json.loads(self.line), self.line)


class Header(NamedTuple):
    name: str = ""
    """The learner's, if this was handed in."""
    fault: str = ""
    """Why the lines after it cannot be read, to follow the file's name."""
    lessons: Syllabus = ()
    """Those of the learner's course, if the file lists them."""


class Reading(NamedTuple):
    """What could be read of a log."""

    entries: list[LogEntry]
    name: str = ""
    fault: str = ""
    """Why not all of it could be read, to follow the file's name."""
    left_out: int = 0
    """The number of damaged lines."""


def header(name: str = "", lessons: Syllabus = ()) -> str:
    about = {"name": name, "lessons": [lesson._asdict() for lesson in lessons]}
    given = {field: value for field, value in about.items() if value}
    return _line({"cribedu": "progress", "version": VERSION} | given) + "\n"


def lines(records: Iterable[Record]) -> str:
    return "".join(f"{record.line}\n" for record in records)


def read_header(line: str) -> Header:
    top = _object(line)
    version, name = top.get("version"), top.get("name")
    if top.get("cribedu") != "progress" or type(version) is not int:
        return Header(fault="is not a cribedu progress file, or its first line is damaged")
    if version > VERSION:
        return Header(fault="is from a later version of cribedu")
    return Header(name if isinstance(name, str) else "", lessons=_syllabus(top.get("lessons", ())))


def _syllabus(listed: Any) -> Syllabus:
    """A list of lessons that is damaged counts as no list. The learner's work is still read."""
    try:
        return tuple(
            LessonExercises(
                str(each["name"]), str(each["title"]), tuple(map(str, each["exercises"]))
            )
            for each in listed
        )
    except (LookupError, TypeError):
        return ()


def records_in(body: str) -> tuple[list[Record], int]:
    """Those in the lines that follow a header, and the number of lines that are damaged."""
    records, damaged = [], 0
    for line in filter(str.strip, body.split("\n")):
        try:
            records.append(_record(line))
        except ValueError:
            damaged += 1
    return records, damaged


def read(data: bytes | str, kinds: Collection[type[LogEntry]] | None = None) -> Reading:
    """A whole file. With `kinds`, entries of any other kind are passed over."""
    text = data if isinstance(data, str) else decode(data).text
    numbered = ((n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip())
    top = read_header(next(numbered, (1, ""))[1])
    if top.fault:
        return Reading([], fault=top.fault)
    entries, damaged = [], []
    for number, line in numbered:
        try:
            record = _record(line)
            if kinds is None or record.kind in kinds:
                entries.append(record.entry())
        except ValueError:
            damaged.append(number)
    fault = f"is damaged at line {damaged[0]}" if damaged else ""
    return Reading(entries, top.name, fault, len(damaged))


def _record(line: str) -> Record:
    fields = _object(line)
    ident, at, kind = fields.get("id"), fields.get("at"), fields.get("kind")
    if not (isinstance(ident, str) and isinstance(at, str) and isinstance(kind, str)):
        raise ValueError("It is not an entry.")
    line = line.strip() if line.isascii() else _line(fields)
    return Record(ident, at, KINDS.get(kind, LogEntry), sys.intern(subject_of(fields)), line)


def _line(fields: Fields) -> str:
    """It is all ASCII, so it survives being saved again in another encoding."""
    return json.dumps(fields, separators=(",", ":"))


def _object(line: str) -> Fields:
    try:
        found = json.loads(line)
        if "\\u" in line or not line.isascii():
            json.dumps(found, ensure_ascii=False).encode()  # Half a surrogate pair is not text.
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}

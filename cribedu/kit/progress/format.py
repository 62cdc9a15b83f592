"""The log as a file: a header line, and then one JSON object on each line.

docs/progress.md gives the format, and `entries.py` has the fields of each kind of entry.
"""

import json
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, NamedTuple, TypeAlias

from cribedu.kit.lessons import LessonExercises, Syllabus
from cribedu.kit.progress.entries import LogEntry
from cribedu.kit.storing import StoredWith, as_object, form_of, from_data, to_data

VERSION = 1
SUFFIX = ".jsonl"
MAX_BYTES = 100 * 2**20

_Fields: TypeAlias = Mapping[str, object]
_KINDS = {kind.stored_as: kind for kind in LogEntry.__subclasses__()}
_SYLLABUS = form_of(
    tuple[Annotated[LessonExercises, StoredWith(form=as_object(LessonExercises))], ...]
)


class Record(NamedTuple):
    """An entry's line, read just far enough to file it. Most are never needed in full."""

    id: str
    at: str
    kind: type[LogEntry]
    subject: str
    """The exercise, drill, game or worksheet that the entry belongs to."""
    line: str

    @classmethod
    def of(cls, entry: LogEntry) -> "Record":
        """Return an entry's record. An entry that was read from a log keeps its own line."""
        if entry.line:
            return _record(entry.line)
        common = {"id": entry.id, "at": entry.at, "kind": entry.stored_as}
        return _record(_line(common | to_data(entry)))

    def entry(self) -> LogEntry:
        """Read the line in full, or raise ValueError if it is damaged."""
        entry = from_data(self.kind, json.loads(self.line), id=self.id, at=self.at, line=self.line)
        entry.validate()
        return entry


class Header(NamedTuple):
    """What the first line of a log says."""

    name: str = ""
    """The learner's name, if the log was handed in."""
    fault: str = ""
    """Why the log cannot be read, in words that follow the file's name."""
    lessons: Syllabus = ()
    """The lessons of the learner's course, if the file lists them."""


class LogReading(NamedTuple):
    """What could be read of a log."""

    entries: list[LogEntry]
    name: str = ""
    fault: str = ""
    """Why some of the log could not be read, in words that follow the file's name."""
    left_out: int = 0
    """The number of damaged lines."""


def header(name: str = "", lessons: Syllabus = ()) -> str:
    """Write a log's first line. Only a hand-in has a name and lessons."""
    optional = {"name": name, "lessons": _SYLLABUS.write(lessons)}
    present = {key: value for key, value in optional.items() if value}
    return _line({"cribedu": "progress", "version": VERSION} | present) + "\n"


def lines(records: Iterable[Record]) -> str:
    """Write the lines that follow a header."""
    return "".join(f"{record.line}\n" for record in records)


def read_header(line: str) -> Header:
    """Read a log's first line. A line that will not do gives a `fault`, and raises nothing."""
    top = _object(line)
    version, name = top.get("version"), top.get("name")
    if top.get("cribedu") != "progress" or type(version) is not int:
        return Header(fault="is not a cribedu progress file, or its first line is damaged")
    if version > VERSION:
        return Header(fault="is from a later version of cribedu")
    return Header(name if isinstance(name, str) else "", lessons=_syllabus(top.get("lessons", ())))


def _syllabus(listed: object) -> Syllabus:
    """Read a header's lessons. A damaged list counts as none, and the work is still read."""
    try:
        return tuple(_SYLLABUS.read(listed))
    except ValueError:
        return ()


def records_in(body: str) -> tuple[list[Record], int]:
    """Read the lines that follow a header. Give their records, and how many lines are damaged."""
    records, damaged = [], 0
    for line in filter(str.strip, body.split("\n")):
        try:
            records.append(_record(line))
        except ValueError:
            damaged += 1
    return records, damaged


def read(data: bytes | str, kinds: Collection[type[LogEntry]] | None = None) -> LogReading:
    """Read a whole file. With `kinds`, entries of any other kind are passed over."""
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    numbered = ((n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip())
    top = read_header(next(numbered, (1, ""))[1])
    if top.fault:
        return LogReading([], fault=top.fault)
    entries, damaged = [], []
    for number, line in numbered:
        try:
            record = _record(line)
            if kinds is None or record.kind in kinds:
                entries.append(record.entry())
        except ValueError:
            damaged.append(number)
    fault = f"is damaged at line {damaged[0]}" if damaged else ""
    return LogReading(entries, top.name, fault, len(damaged))


def _record(line: str) -> Record:
    fields = _object(line)
    ident, at, kind = fields.get("id"), fields.get("at"), fields.get("kind")
    if not (isinstance(ident, str) and isinstance(at, str) and isinstance(kind, str)):
        raise ValueError("It is not an entry.")
    line = line.strip() if line.isascii() else _line(fields)
    subject = str(fields.get("name") or fields.get("drill") or fields.get("sheet") or "")
    return Record(ident, at, _KINDS.get(kind, LogEntry), sys.intern(subject), line)


def _line(fields: _Fields) -> str:
    """Write a line in ASCII, so that it survives being saved again in another encoding."""
    return json.dumps(fields, separators=(",", ":"))


def _object(line: str) -> _Fields:
    """Read a line's JSON object. Anything else on the line gives an empty object."""
    try:
        data = json.loads(line)
        if "\\u" in line or not line.isascii():
            json.dumps(data, ensure_ascii=False).encode()  # Half a surrogate pair is not text.
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}

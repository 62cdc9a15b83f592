"""The log as a file: a header line, then one JSON object a line."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from cribedu.decoding import decode
from cribedu.progress._entry_format import Fields, read_entry, write_entry
from cribedu.progress.entries import LogEntry

VERSION = 1
SUFFIX = ".jsonl"
MAX_BYTES = 10 * 2**20


class Reading(NamedTuple):
    """What could be read of a log."""

    entries: list[LogEntry]
    name: str = ""
    """The learner's, if this was handed in."""
    fault: str = ""
    """Why not all of it could be read, to follow the file's name."""


def header(name: str = "") -> str:
    fields = {"cribedu": "progress", "version": VERSION}
    return _line(fields | {"name": name} if name else fields) + "\n"


def lines(entries: Iterable[LogEntry]) -> str:
    return "".join(f"{entry.line or _line(write_entry(entry))}\n" for entry in entries)


def read(data: bytes | str) -> Reading:
    text = data if isinstance(data, str) else decode(data).text
    numbered = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    top = _object(numbered[0][1]) if numbered else {}
    version, name = top.get("version"), top.get("name")
    if top.get("cribedu") != "progress" or type(version) is not int:
        return Reading([], fault="is not a cribedu progress file, or its first line is damaged")
    if version > VERSION:
        return Reading([], fault="is from a later version of cribedu")
    entries, fault = [], ""
    for number, line in numbered[1:]:
        fields = _object(line)
        try:
            entries.append(read_entry(fields, _line(fields)))
        except ValueError:
            fault = fault or f"is damaged at line {number}"
    return Reading(entries, name if isinstance(name, str) else "", fault)


def _line(fields: Fields) -> str:
    """It is all ASCII, so it survives being saved again in another encoding."""
    return json.dumps(fields, separators=(",", ":"))


def _object(line: str) -> Fields:
    try:
        found = json.loads(line)
        json.dumps(found, ensure_ascii=False).encode()  # Half a surrogate pair is not text.
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}

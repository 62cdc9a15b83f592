"""The code in a hand-in. It is only ever shown, as text: nothing here runs it."""

from collections.abc import Iterable, Mapping, Sequence
from textwrap import indent
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from cribedu.display.html import NOTHING, aside, joined, line, tag
from cribedu.display.words import plural
from cribedu.progress.entries import CodeEntry

_TITLE = "Code that was written"
_CAVEAT = "It has not been run here. Each verdict is what the learner's own device said."


class WrittenCode(NamedTuple):
    place: str
    source: str
    verdict: str

    @property
    def seen(self) -> str:
        return f"The learner saw: {self.verdict}" if self.verdict else "The learner saw no verdict."


ByStudent: TypeAlias = Mapping[str, Sequence[WrittenCode]]


def latest_code(entries: Iterable[CodeEntry]) -> tuple[WrittenCode, ...]:
    latest = {entry.name: entry for entry in entries}.values()
    return tuple(WrittenCode(e.place, e.source, e.verdict) for e in latest if e.source.strip())


def as_text(code: ByStudent) -> list[str]:
    pieces = [
        f"{student}: {each.place}\n{indent(each.source.rstrip(), '    ')}\n{each.seen}"
        for student, written in code.items()
        for each in written
    ]
    # A control character in a student's file must not reach a teacher's terminal.
    shown = ["".join(c if c.isprintable() or c in "\n\t" else "�" for c in p) for p in pieces]
    return [f"{_TITLE}\n{_CAVEAT}", *shown] if shown else []


def as_html(code: ByStudent) -> Markup:
    def piece(each: WrittenCode) -> Markup:
        source = tag("pre", each.source, style="white-space:pre-wrap;overflow-wrap:anywhere")
        return line(each.place, "font-weight:bold") + source + aside(each.seen)

    def fold(student: str, written: Sequence[WrittenCode]) -> Markup:
        title = f"{student}: {plural(len(written), 'piece')} of code"
        return tag("details", tag("summary", title, style="padding:0.8em 0"), map(piece, written))

    top = line(_TITLE, "font-size:1.15em;font-weight:bold;margin-top:1.2em"), aside(_CAVEAT)
    return joined(top, (fold(*each) for each in code.items())) if code else NOTHING

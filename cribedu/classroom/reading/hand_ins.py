"""Hand-ins, from the site's worksheets or from the progress log. No verdict in one is trusted.

A class's logs can come to hundreds of megabytes. So they are sorted by their first lines, and then
read and marked one student at a time.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cribedu.classroom._course import course_for
from cribedu.classroom._coursework import Exercises, is_own, marked_practice
from cribedu.classroom._marks import MarkedAnswer
from cribedu.classroom._written_code import WrittenCode, latest_code
from cribedu.classroom.papers import link_title
from cribedu.classroom.reading.grid import TooBig, tidy
from cribedu.classroom.reading.headed import Problem
from cribedu.classroom.reading.responses import AnswerSet, Response
from cribedu.classroom.reading.roster import Roster
from cribedu.classroom.reading.stored import StoredFile
from cribedu.decoding import decode
from cribedu.display.words import quoted
from cribedu.lessons import Syllabus
from cribedu.notation import CribbageError
from cribedu.progress import format as form
from cribedu.progress.copies import others_papers
from cribedu.progress.entries import (
    CodeEntry,
    DrillEntry,
    ExerciseEntry,
    LogEntry,
    PaperEntry,
    standing_answers,
)
from cribedu.questions.exercises.catalogue import EXERCISES
from cribedu.questions.stored import from_columns

MAX_BYTES_IN_ALL = 2 * 2**30
_ROOM_FOR_A_WORD = 8192
_ROOM_FOR_A_HEADER = 2**18  # It lists the course's exercises, and this is room for thousands.
# In any Unicode encoding, once its zero bytes are gone.
_FIRST_WORD = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*\{\s*"cribedu"')
_MARKED = (PaperEntry, ExerciseEntry, DrillEntry, CodeEntry)
_TELLTALES = 100


class HandIn(NamedTuple):
    file: StoredFile
    student: str
    """As they typed it."""
    lessons: Syllabus


def is_hand_in(file: StoredFile) -> bool:
    if file.name.endswith(form.SUFFIX):
        return True
    return bool(_FIRST_WORD.match(file.start(_ROOM_FOR_A_WORD).replace(b"\0", b"")))


def identified(file: StoredFile) -> HandIn:
    """From its first line alone."""
    if file.size > form.MAX_BYTES:
        raise CribbageError(f"It is over {form.MAX_BYTES >> 20} MB, the limit for one hand-in.")
    start = file.start(_ROOM_FOR_A_HEADER)
    # UTF-8 is cut at the line's end, since a cut within a letter would hide its encoding.
    text = decode(start if b"\0" in start else start.lstrip().partition(b"\n")[0]).text
    header = form.read_header(text.lstrip().partition("\n")[0])
    if not (name := tidy(header.name)):
        raise CribbageError(f"It {header.fault or 'has no name. Use Hand in to save it'}.")
    return HandIn(file, name, header.lessons)


def refuse_too_many(hand_ins: Sequence[HandIn]) -> None:
    if sum(each.file.size for each in hand_ins) > MAX_BYTES_IN_ALL:
        raise TooBig(
            f"The hand-ins come to over {MAX_BYTES_IN_ALL >> 30} GB. Mark one class at a time."
        )


class HandIns:
    """What is kept of each student's hand-ins."""

    def __init__(self, files: dict[str, list[HandIn]], roster: Roster, folder: Path | None) -> None:
        """`folder` holds the teacher's notebooks, if they are at hand."""
        self._roster = roster
        self.problems: list[Problem] = []
        syllabuses = (each.lessons for own in files.values() for each in own if each.lessons)
        self.exercises = Exercises(course_for(syllabuses, folder))
        self.practice: dict[str, tuple[MarkedAnswer, ...]] = {}
        self.code: dict[str, tuple[WrittenCode, ...]] = {}
        self._papers: dict[str, list[Response]] = defaultdict(list)
        self._records = _SharedRecords()
        for name, own in files.items():
            self._take(name, own)
        for difference in self.exercises.differing_answers():
            self._report(difference)
        for first, second in self._records.sharers():
            self._report(f"{quoted(second)} has some of the very same records as {quoted(first)}.")

    @property
    def papers(self) -> list[AnswerSet]:
        return [
            AnswerSet(link_title(link), own, link) for link, own in sorted(self._papers.items())
        ]

    def _report(self, message: str) -> None:
        self.problems.append(Problem(0, "", message))

    def _take(self, name: str, hand_ins: list[HandIn]) -> None:
        entries: dict[str, LogEntry] = {}
        for each in hand_ins:
            own = {entry.id: entry for entry in self._own_entries(each)}
            if _is_a_repeat(own, entries):
                self._report(
                    f"{quoted(name)} handed in {hand_ins[0].file.name} and {each.file.name}. "
                    "Where both answer a question, the later answer counts."
                )
            entries |= own
        log = sorted(entries.values(), key=lambda entry: entry.at)
        self._records.add(name, log)
        self._take_papers(name, [entry for entry in log if isinstance(entry, PaperEntry)])
        tries = [entry for entry in log if isinstance(entry, ExerciseEntry)]
        if unknown := {entry.name for entry in tries if not is_own(entry)} - EXERCISES.keys():
            self._report(
                f"{quoted(name)} has an exercise that is not known: {quoted(min(unknown))}."
            )
        self.exercises.add(name, tries)
        self.practice[name] = marked_practice(e for e in log if isinstance(e, DrillEntry))
        if code := latest_code(entry for entry in log if isinstance(entry, CodeEntry)):
            self.code[name] = code

    def _own_entries(self, hand_in: HandIn) -> list[LogEntry]:
        """A shared device's log may hold other people's worksheets."""
        file = hand_in.file
        try:
            reading = form.read(file.whole().data, _MARKED)
        except CribbageError as error:
            self._report(f"{file.name} could not be read. {error}")
            return []
        if reading.fault:
            self._report(f"{file.name} {reading.fault}. The rest of it was marked.")
        others = {entry.id for entry in others_papers(reading.entries, hand_in.student)}
        own = [
            entry
            for entry in reading.entries
            if entry.id not in others and not self._is_a_classmates(entry, hand_in.student)
        ]
        if len(own) < len(reading.entries):
            self._report(
                f"{file.name} has worksheet answers under another name, which are not marked."
            )
        return own

    def _is_a_classmates(self, entry: LogEntry, name: str) -> bool:
        """Two names on the class list may be as alike as two spellings of one name."""
        find = self._roster.find
        return isinstance(entry, PaperEntry) and find(entry.student) not in (None, find(name))

    def _take_papers(self, name: str, entries: list[PaperEntry]) -> None:
        for (link, number), entry in sorted(standing_answers(entries).items()):
            question = answer = None
            try:
                question = from_columns(entry.question)
                answer = question.read(entry.answer) if entry.answer else None
            except CribbageError as error:
                self._report(f"{quoted(name)}, question {number} of {link_title(link)}: {error}")
            self._papers[link].append(
                Response(0, "", name, str(number), question, answer, blank=not entry.answer)
            )


def _is_a_repeat(new: dict[str, LogEntry], old: dict[str, LogEntry]) -> bool:
    """A progress file holds the worksheets that were handed in by themselves. That is no repeat."""
    now, before = (
        standing_answers(entry for entry in entries.values() if isinstance(entry, PaperEntry))
        for entries in (new, old)
    )
    answered_again = any(now[place].id != before[place].id for place in now.keys() & before.keys())
    return answered_again or (bool(new) and new.keys() == old.keys())


class _SharedRecords:
    """Finds logs that were copied, in eight bytes for each entry.

    A copy holds its original's earliest entries or a whole paper, so only those are looked for.
    """

    def __init__(self) -> None:
        self._all: dict[str, array[int]] = {}
        self._telltales: dict[int, str] = {}

    def add(self, name: str, log: Sequence[LogEntry]) -> None:
        self._all[name] = array("q", (hash(entry.id) for entry in log))
        for entry in (*log[:_TELLTALES], *(e for e in log if isinstance(e, PaperEntry))):
            self._telltales.setdefault(hash(entry.id), name)

    def sharers(self) -> Iterator[tuple[str, str]]:
        seen = set()
        for name, records in self._all.items():
            owners = {self._telltales.get(record, name) for record in records} - {name}
            if owners and (pair := frozenset((name, min(owners)))) not in seen:
                seen.add(pair)
                yield min(owners), name

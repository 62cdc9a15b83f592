"""Hand-ins, from the site's worksheets or from the progress log, marked again."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from textwrap import indent
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from cribedu.display.html import NOTHING, aside, joined, line, tag
from cribedu.display.words import listed, plural, quoted
from cribedu.kit import lessons
from cribedu.kit.decoding import decode
from cribedu.kit.lessons import LessonExercises, Syllabus, own_name
from cribedu.kit.marking.class_list import Roster
from cribedu.kit.marking.columns import Problem, unused
from cribedu.kit.marking.files import StoredFile, TooBig, tidy
from cribedu.kit.marking.layouts import AnswerSet, Response
from cribedu.kit.marking.marks import Column, MarkedAnswer, Outcome, Section, StudentMarks, Work
from cribedu.kit.marking.papers import link_title
from cribedu.kit.numbers import Number
from cribedu.kit.progress import format as form
from cribedu.kit.progress.copies import others_papers
from cribedu.kit.progress.entries import (
    CodeEntry,
    DrillEntry,
    ExerciseEntry,
    LogEntry,
    PaperEntry,
    standing_answers,
)
from cribedu.kit.questions.attempts import Attempt, begin
from cribedu.kit.questions.exercise_kinds import own_question
from cribedu.kit.questions.exercises import EXERCISES, marked, verdict_on
from cribedu.kit.questions.mistakes import KnownMistake, Topic
from cribedu.kit.questions.question import NumberQuestion
from cribedu.kit.questions.task_codes import from_columns
from cribedu.notation import CribbageError

# The course against which exercises are marked: where each is set, and a teacher's own answers.

OTHER = Column("Other", "Exercises that are in no lesson", is_complete=False)
YOUR_OWN = Column("Your own", "Your own exercises", is_complete=False)


class ExercisePlace(NamedTuple):
    """Where the course sets an exercise."""

    exercise: str
    """The exercise's name."""
    lesson: str
    """As in "Lesson 0", which the JSON's labels start with."""
    column: Column
    label: str
    """What the report calls the exercise."""


class Course(NamedTuple):
    places: Sequence[ExercisePlace]
    """In the course's order. An exercise that two lessons set has a place in each."""
    own_answers: Mapping[str, object]
    """The present answer to each of the teacher's own exercises, by the exercise's name."""


def course_for(handed_in: Iterable[Syllabus], folder: Path | None) -> Course:
    """Work out the course from the lessons that hand-ins list, and from the notebooks at hand.

    The notebooks are those in `folder`, or else those that this package or site came with. If they
    have exercises of a teacher's own, they are that teacher's course as it is now. Otherwise they
    may be another course altogether, and the syllabus that most hand-ins give comes first.
    """
    at_hand, answers = (
        _read(folder) if folder and lessons.lesson_files(folder) else _packaged_course()
    )
    usual_first = [syllabus for syllabus, _ in Counter(handed_in).most_common()]
    syllabuses = [at_hand, *usual_first] if answers else [*usual_first, at_hand]
    return Course(list(_places(_merged(syllabuses))), answers)


def _read(folder: Path | None) -> tuple[Syllabus, Mapping[str, object]]:
    return lessons.syllabus(lessons.outline(folder)), lessons.own_answers(folder)


@cache
def _packaged_course() -> tuple[Syllabus, Mapping[str, object]]:
    return _read(None)


def _merged(syllabuses: Iterable[Syllabus]) -> list[LessonExercises]:
    """A later syllabus adds only whole lessons, and only with the exercises that have no place."""
    merged: dict[tuple[str, str], LessonExercises] = {}
    for syllabus in syllabuses:
        placed = {name for lesson in merged.values() for name in lesson.exercises}
        for lesson in syllabus:
            if new := tuple(name for name in lesson.exercises if name not in placed):
                merged.setdefault((lesson.name, lesson.title), lesson._replace(exercises=new))
    return list(merged.values())


def _places(course: Sequence[LessonExercises]) -> Iterator[ExercisePlace]:
    """A lesson is headed in full if its short heading is another lesson's too."""
    short, titles = Counter(map(_short_heading, course)), Counter(each.title for each in course)
    taken = {OTHER.heading, YOUR_OWN.heading}
    for lesson in course:
        title = lesson.title if titles[lesson.title] == 1 else f"{lesson.title} ({lesson.name})"
        heading = _short_heading(lesson)
        heading = unused(heading if short[heading] == 1 else title, taken)
        taken.add(heading)
        for number, name in enumerate(lesson.exercises, 1):
            label = f"{heading}, exercise {number}"
            yield ExercisePlace(name, f"Lesson {_number(lesson)}", Column(heading, title), label)


def _number(lesson: LessonExercises) -> str:
    return lesson.name.partition("_")[0].lstrip("0") or "0"


def _short_heading(lesson: LessonExercises) -> str:
    is_numbered = lesson.title.startswith(f"{_number(lesson)}. ")
    return f"Lesson {_number(lesson)}" if is_numbered else lesson.title.partition(":")[0]


# A progress log's exercises and practice hands, marked again, and their sections of a report.

_verdict = lru_cache(maxsize=4096)(marked)
_LONGEST_QUOTE = 80
_USE_THE_DESK = "The desk of your own course marks against the answer that the course has now."


class Exercises:
    """Every student's tries at the exercises of one course, marked again."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._lessons = {place.exercise: place.lesson for place in reversed(course.places)}
        self._present_answers: dict[str, NumberQuestion] = {}
        for name, answer in course.own_answers.items():
            with suppress(CribbageError):  # The report then says which answer it used instead.
                self._present_answers[name] = own_question(answer)
        self.tried: dict[str, dict[str, MarkedAnswer]] = {}
        """For each student, the exercises that they tried, by their names."""
        self._keys: dict[str, dict[Number, list[str]]] = defaultdict(lambda: defaultdict(list))
        """For each of a teacher's exercises, the answers that were set, and for which students."""
        self._words: dict[str, str] = {}
        """The question of each of a teacher's exercises that was tried."""

    def add(self, student: str, entries: Iterable[ExerciseEntry]) -> None:
        tries = defaultdict(list)
        for entry in entries:
            tries[entry.name].append(entry)
        ours = {
            name: _exercise(name, tries[name]).within(self._lessons.get(name, OTHER.heading))
            for name in EXERCISES
            if name in tries
        }
        own = {n: self._own(student, each) for n, each in tries.items() if is_own(each[-1])}
        self.tried[student] = ours | own

    def _own(self, student: str, tries: Sequence[ExerciseEntry]) -> MarkedAnswer:
        """Mark against the teacher's present answer if it is known, or else the hand-in's."""
        latest = tries[-1]
        label = self._words[latest.name] = " ".join(latest.question.split())
        question = self._present_answers.get(latest.name)
        with suppress(CribbageError):
            as_set = own_question(latest.right)
            self._keys[latest.name][as_set.right].append(student)
            question = question or as_set
        if question is None:
            return MarkedAnswer(label, Outcome.NOT_MARKED)
        right = next((each.answer for each in tries if verdict_on(question, each.answer)), None)
        outcome = Outcome.WRONG if right is None else Outcome.RIGHT
        return MarkedAnswer(label, outcome, right or latest.answer, str(question.right))

    def differing_answers(self) -> Iterator[str]:
        """Name each exercise for which students were marked against different answers."""
        for name, keys in self._keys.items():
            if len(keys) > 1 and name not in self._present_answers:
                which = "; ".join(f"{key} for {listed(names)}" for key, names in keys.items())
                yield (
                    f"The hand-ins differ on the right answer to {self._quoted(name)}, and each "
                    f"was marked against its own: {which}. {_USE_THE_DESK}"
                )

    def answers_used(self) -> Iterator[str]:
        """Say which answer was used, wherever the teacher's and the hand-ins' may not agree."""
        for name, keys in self._keys.items():
            start = f"{self._quoted(name)} was marked against"
            if present := self._present_answers.get(name):
                if earlier := [key for key in keys if key != present.right]:
                    yield (
                        f"{start} your present answer, {present.right}. "
                        f"Some students did it when its answer was {listed(earlier, 'or')}."
                    )
            elif len(keys) == 1:
                yield f"{start} {min(keys)}, its answer when the students did it. {_USE_THE_DESK}"

    def _quoted(self, name: str) -> str:
        return quoted(self._words[name], _LONGEST_QUOTE)

    def section(self, everyone: Iterable[str]) -> Section:
        """Each lesson that anyone has begun is marked out of all of its exercises."""
        tried = dict.fromkeys(name for own in self.tried.values() for name in own)
        unplaced = [self._in_no_lesson(name) for name in tried if name not in self._lessons]
        known = [*self._course.places, *sorted(unplaced, key=lambda place: place.column)]
        begun = {place.column for place in known if place.exercise in tried}
        places = [place for place in known if place.column in begun]
        students = tuple(
            StudentMarks(student, tuple(_in_words(own.get(at.exercise), at) for at in places))
            for student, own in self.tried.items()
            if own
        )
        columns = tuple(dict.fromkeys(place.column for place in places))
        missing = tuple(name for name in everyone if not self.tried.get(name))
        return Section(Work.LESSONS, "Lessons", columns, students, missing)

    def _in_no_lesson(self, name: str) -> ExercisePlace:
        if name in self._words:
            return ExercisePlace(name, YOUR_OWN.heading, YOUR_OWN, self._words[name])
        return ExercisePlace(name, OTHER.heading, OTHER, f"{OTHER.heading}, {name}")


def _in_words(tried: MarkedAnswer | None, place: ExercisePlace) -> MarkedAnswer:
    answer = tried or MarkedAnswer(place.label, Outcome.UNANSWERED)
    return replace(answer, question=place.label, group=place.column.heading)


def is_own(entry: ExerciseEntry) -> bool:
    """Whether it is a teacher's. Its question must be the one that its name was made from."""
    return bool(entry.right) and entry.name == own_name(entry.question)


def _exercise(name: str, tries: Sequence[ExerciseEntry]) -> MarkedAnswer:
    """It is right if any try at it was. The mistakes of every try are kept."""
    code = [entry for entry in tries if entry.answer.startswith("<function")]
    if any(entry.correct for entry in code):
        return MarkedAnswer(name, Outcome.PASSED_UNSEEN)
    verdicts = {entry.answer: _verdict(name, entry.answer) for entry in tries}
    right = next((text for text, verdict in verdicts.items() if verdict), None)
    if right is None and tries[-1] in code:
        return MarkedAnswer(name, Outcome.NOT_MARKED)
    mistakes = tuple(dict.fromkeys(m for verdict in verdicts.values() for m in verdict.mistakes))
    outcome = Outcome.WRONG if right is None else Outcome.RIGHT
    return MarkedAnswer(name, outcome, right or tries[-1].answer, right, mistakes)


def marked_practice(entries: Iterable[DrillEntry]) -> tuple[MarkedAnswer, ...]:
    """A finished hand is correct if it was right first time, with no hint."""
    seen: Counter[Topic] = Counter()
    hands = []
    for topic, attempt in _attempts(entries):
        if attempt.done:
            seen[topic] += 1
            right = attempt.question.right
            hands.append(_hand(topic, seen[topic], right, attempt.clean, attempt.mistakes))
    return tuple(hands)


def _attempts(entries: Iterable[DrillEntry]) -> Iterator[tuple[Topic, Attempt]]:
    moves = defaultdict(list)
    for entry in entries:
        moves[entry.attempt].append(entry)
    for own in moves.values():
        attempt = begin(own[0].question, own[0].style)
        for entry in own:
            with suppress(CribbageError):
                if not attempt.done:
                    attempt = attempt.restyled(entry.style).after(entry.move)
        yield own[0].topic, attempt


@lru_cache(maxsize=2**15)  # A class has a great many of these, and most are alike.
def _hand(
    topic: Topic, number: int, right: Number, clean: bool, mistakes: tuple[KnownMistake, ...]
) -> MarkedAnswer:
    outcome, answer = (Outcome.RIGHT, right) if clean else (Outcome.WRONG, "not at first")
    return MarkedAnswer(str(number), outcome, answer, right, mistakes).within(topic.capitalize())


def practice_section(
    hands: Mapping[str, tuple[MarkedAnswer, ...]], everyone: Iterable[str]
) -> Section:
    students = tuple(StudentMarks(name, own) for name, own in hands.items() if own)
    practised = {hand.group for own in hands.values() for hand in own}
    columns = tuple(Column(t.capitalize(), t.label) for t in Topic if t.capitalize() in practised)
    missing = tuple(name for name in everyone if not hands.get(name))
    return Section(Work.PRACTICE, "Practice", columns, students, missing)


# The code in a hand-in. It is only ever shown, as text: nothing here runs it.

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


# Hand-ins, from the site's worksheets or from the progress log. No verdict in one is trusted.
#
# A class's logs can come to hundreds of megabytes. So they are sorted by their first lines, and
# read and marked one student at a time.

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

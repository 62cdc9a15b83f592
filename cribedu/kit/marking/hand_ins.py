"""Mark hand-ins, which come from a worksheet's link or from the progress log.

No verdict in a hand-in is trusted, and no code in one is run. A class's logs can come to hundreds
of megabytes, so they are read and marked one student at a time, and only the marks are kept.

After `mark_hand_ins`, the file deals with one student's log, copied logs, the course, the
exercises, and practice.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from cribedu.display.words import listed, quoted
from cribedu.kit import lessons
from cribedu.kit.lessons import LessonExercises, Syllabus, own_name
from cribedu.kit.marking.answers import AnswerSet, Response
from cribedu.kit.marking.class_list import Roster
from cribedu.kit.marking.files import HandIn, Problem
from cribedu.kit.marking.marks import (
    Column,
    MarkedAnswer,
    Outcome,
    Section,
    StudentMarks,
    Work,
    unused_title,
)
from cribedu.kit.marking.papers import link_title
from cribedu.kit.numbers import Number
from cribedu.kit.progress import format as log_format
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


class WrittenCode(NamedTuple):
    """A piece of code that a student wrote on the site, and what their own device said of it."""

    place: str
    source: str
    verdict: str


class MarkedHandIns(NamedTuple):
    """All that a report takes from a class's hand-ins."""

    papers: list[AnswerSet]
    """The answers to each link. They are marked later, with any table that has the same papers."""
    sections: list[Section]
    """The lessons and the practice, if anyone has done any."""
    coursework: dict[str, tuple[MarkedAnswer, ...]]
    """The exercises that each student tried, and the practice questions that they finished."""
    code: dict[str, tuple[WrittenCode, ...]]
    problems: list[Problem]
    notes: list[str]


def mark_hand_ins(
    hand_ins: Sequence[HandIn],
    spellings: Mapping[str, str],
    everyone: Sequence[str],
    roster: Roster,
    lessons_folder: Path | None,
) -> MarkedHandIns:
    """Mark a class's hand-ins. `spellings` gives the report's name for each name that was typed."""
    if not hand_ins:  # The course takes a while to read, and tables do not need it.
        return MarkedHandIns([], [], {}, {}, [], [])
    syllabuses = (hand_in.lessons for hand_in in hand_ins if hand_in.lessons)
    course = _course_for(syllabuses, lessons_folder)
    files = defaultdict(list)
    for hand_in in hand_ins:
        files[spellings[hand_in.student]].append(hand_in)
    faults: list[str] = []
    work = {
        name: _marked_log(name, _read_log(name, files[name], roster, faults), course, faults)
        for name in files
    }
    own_exercises = _own_exercises(work)
    faults += _differing_answers(own_exercises, course)
    faults += _copied_logs(work)
    sections = (
        _lessons_section(work, course, own_exercises, everyone),
        _practice_section(work, everyone),
    )
    return MarkedHandIns(
        papers=_answers_by_link(work.values()),
        sections=[section for section in sections if section.students],
        coursework={name: (*log.exercises.values(), *log.practice) for name, log in work.items()},
        code={name: log.code for name, log in work.items() if log.code},
        problems=[Problem.of_a_file(fault) for fault in faults],
        notes=list(_answers_used(own_exercises, course)),
    )


# One student's log.

_MARKED_KINDS = (PaperEntry, ExerciseEntry, DrillEntry, CodeEntry)


class _MarkedLog(NamedTuple):
    """What is kept of one student's log."""

    papers: dict[str, list[Response]]
    """The student's answers to each worksheet, by its link."""
    exercises: dict[str, MarkedAnswer]
    """The exercises that the student tried, by their names."""
    own_tries: list[ExerciseEntry]
    """The latest try at each of the teacher's own exercises."""
    practice: tuple[MarkedAnswer, ...]
    code: tuple[WrittenCode, ...]
    fingerprint: "_Fingerprint"


def _read_log(
    name: str, hand_ins: Sequence[HandIn], roster: Roster, faults: list[str]
) -> list[LogEntry]:
    """Join all of one student's hand-ins into one log, earliest entry first."""
    entries: dict[str, LogEntry] = {}
    for hand_in in hand_ins:
        in_this_file = {entry.id: entry for entry in _entries_in(hand_in, roster, faults)}
        if _is_a_repeat(in_this_file, entries):
            faults.append(
                f"{quoted(name)} handed in {hand_ins[0].file.name} and {hand_in.file.name}. "
                "Where both answer a question, the later answer counts."
            )
        entries |= in_this_file
    return sorted(entries.values(), key=lambda entry: entry.at)


def _entries_in(hand_in: HandIn, roster: Roster, faults: list[str]) -> list[LogEntry]:
    """Read a hand-in, leaving out any worksheets that others did on the same device."""
    file = hand_in.file
    try:
        reading = log_format.read(file.whole(), _MARKED_KINDS)
    except CribbageError as error:
        faults.append(f"{file.name} could not be read. {error}")
        return []
    if reading.fault:
        faults.append(f"{file.name} {reading.fault}. The rest of it was marked.")
    others = {entry.id for entry in others_papers(reading.entries, hand_in.student)}
    # Two names on the class list may be as alike as two spellings of one name.
    owner = roster.find(hand_in.student)
    others.update(
        entry.id
        for entry in reading.entries
        if isinstance(entry, PaperEntry) and roster.find(entry.student) not in (None, owner)
    )
    if others:
        faults.append(
            f"{file.name} has worksheet answers under another name, which are not marked."
        )
    return [entry for entry in reading.entries if entry.id not in others]


def _is_a_repeat(new: dict[str, LogEntry], old: dict[str, LogEntry]) -> bool:
    """Whether a file is a copy of the earlier files, or answers one of their questions again.

    A progress file also holds the worksheets that were handed in by themselves. That is no repeat.
    """
    now, before = (
        standing_answers(entry for entry in entries.values() if isinstance(entry, PaperEntry))
        for entries in (new, old)
    )
    answered_again = any(now[place].id != before[place].id for place in now.keys() & before.keys())
    return answered_again or (bool(new) and new.keys() == old.keys())


def _marked_log(
    name: str, log: Sequence[LogEntry], course: "_Course", faults: list[str]
) -> _MarkedLog:
    papers = _read_papers(name, (entry for entry in log if isinstance(entry, PaperEntry)), faults)
    every_try = [entry for entry in log if isinstance(entry, ExerciseEntry)]
    if unknown := {entry.name for entry in every_try if not _is_own(entry)} - EXERCISES.keys():
        faults.append(f"{quoted(name)} has an exercise that is not known: {quoted(min(unknown))}.")
    tries = defaultdict(list)
    for entry in every_try:
        tries[entry.name].append(entry)
    return _MarkedLog(
        papers=papers,
        exercises=_marked_exercises(tries, course),
        own_tries=[latest for *_, latest in tries.values() if _is_own(latest)],
        practice=_marked_practice(entry for entry in log if isinstance(entry, DrillEntry)),
        code=_latest_code(entry for entry in log if isinstance(entry, CodeEntry)),
        fingerprint=_fingerprint(log),
    )


def _read_papers(
    name: str, entries: Iterable[PaperEntry], faults: list[str]
) -> dict[str, list[Response]]:
    papers = defaultdict(list)
    for (link, number), entry in sorted(standing_answers(entries).items()):
        question = answer = None
        try:
            question = from_columns(entry.question)
            answer = question.read(entry.answer) if entry.answer else None
        except CribbageError as error:
            faults.append(f"{quoted(name)}, question {number} of {link_title(link)}: {error}")
        papers[link].append(Response(0, "", name, str(number), question, answer, not entry.answer))
    return papers


def _answers_by_link(logs: Iterable[_MarkedLog]) -> list[AnswerSet]:
    responses: dict[str, list[Response]] = defaultdict(list)
    for log in logs:
        for link, paper in log.papers.items():
            responses[link] += paper
    return [AnswerSet(link_title(link), responses[link], link) for link in sorted(responses)]


def _latest_code(entries: Iterable[CodeEntry]) -> tuple[WrittenCode, ...]:
    """Return the last version of each piece of code, unless it was emptied."""
    latest = {entry.name: entry for entry in entries}
    return tuple(
        WrittenCode(entry.place, entry.source, entry.verdict)
        for entry in latest.values()
        if entry.source.strip()
    )


# Copied logs.

_EARLIEST_ENTRIES = 100


class _Fingerprint(NamedTuple):
    """The hashes of a log's IDs, which take eight bytes for each entry."""

    entries: Sequence[int]
    telltales: Sequence[int]
    """The earliest entries and the worksheets' answers, since any copy holds some of those."""


def _fingerprint(log: Sequence[LogEntry]) -> _Fingerprint:
    def hashes(entries: Iterable[LogEntry]) -> Sequence[int]:
        return array("q", (hash(entry.id) for entry in entries))

    on_papers = (entry for entry in log if isinstance(entry, PaperEntry))
    return _Fingerprint(hashes(log), hashes([*log[:_EARLIEST_ENTRIES], *on_papers]))


def _copied_logs(work: Mapping[str, _MarkedLog]) -> Iterator[str]:
    """Name each pair of students whose logs share an entry."""
    first_owner: dict[int, str] = {}
    for name, log in work.items():
        for telltale in log.fingerprint.telltales:
            first_owner.setdefault(telltale, name)
    reported = set()
    for name, log in work.items():
        others = {first_owner.get(entry, name) for entry in log.fingerprint.entries} - {name}
        if others and (pair := frozenset((name, min(others)))) not in reported:
            reported.add(pair)
            yield f"{quoted(name)} has some of the very same records as {quoted(min(others))}."


# The course against which exercises are marked.

_OTHER = Column("Other", "Exercises that are in no lesson", is_complete=False)
_YOUR_OWN = Column("Your own", "Your own exercises", is_complete=False)


class _ExercisePlace(NamedTuple):
    """Where the course sets an exercise."""

    exercise: str
    """The exercise's name."""
    column: Column
    label: str
    """What the report calls the exercise."""


class _Course(NamedTuple):
    """Where each exercise is set, and the answers to a teacher's own exercises."""

    places: Sequence[_ExercisePlace]
    """The places in the course's order. An exercise that two lessons set has a place in each."""
    first_lessons: Mapping[str, str]
    """The first lesson to set each exercise, as in "Lesson 0". The JSON's labels start with it."""
    present_answers: Mapping[str, NumberQuestion]
    """The teacher's own exercises as they are now, by their names."""


def _course_for(handed_in: Iterable[Syllabus], folder: Path | None) -> _Course:
    """Work out the course from the lessons that hand-ins list, and from the notebooks at hand.

    The notebooks are those in `folder`, or else those that this package or site came with. If they
    have exercises of a teacher's own, they are that teacher's course as it is now. Otherwise they
    may be another course altogether, and the syllabus that most hand-ins give comes first.
    """
    has_notebooks = folder and lessons.lesson_files(folder)
    at_hand, answers = _read_notebooks(folder) if has_notebooks else _packaged_course()
    usual_first = [syllabus for syllabus, _ in Counter(handed_in).most_common()]
    course = _merged([at_hand, *usual_first] if answers else [*usual_first, at_hand])
    first_lessons = {
        name: f"Lesson {_number(lesson)}"
        for lesson in reversed(course)
        for name in lesson.exercises
    }
    present_answers = {}
    for name, answer in answers.items():
        with suppress(CribbageError):  # The report then says which answer it used instead.
            present_answers[name] = own_question(answer)
    return _Course(list(_places(course)), first_lessons, present_answers)


def _read_notebooks(folder: Path | None) -> tuple[Syllabus, Mapping[str, object]]:
    """Return a folder's syllabus, and the answers to any exercises of the teacher's own."""
    return lessons.syllabus(lessons.outline(folder)), lessons.own_answers(folder)


@cache
def _packaged_course() -> tuple[Syllabus, Mapping[str, object]]:
    return _read_notebooks(None)


def _merged(syllabuses: Iterable[Syllabus]) -> list[LessonExercises]:
    """Join syllabuses. A later one adds only new lessons, with the exercises not yet placed."""
    merged: dict[tuple[str, str], LessonExercises] = {}
    for syllabus in syllabuses:
        placed = {name for lesson in merged.values() for name in lesson.exercises}
        for lesson in syllabus:
            if new := tuple(name for name in lesson.exercises if name not in placed):
                merged.setdefault((lesson.name, lesson.title), lesson._replace(exercises=new))
    return list(merged.values())


def _places(course: Sequence[LessonExercises]) -> Iterator[_ExercisePlace]:
    """Give each exercise its lesson's column, headed in full if a short heading would be shared."""
    short_headings = Counter(map(_short_heading, course))
    titles = Counter(lesson.title for lesson in course)
    taken = {_OTHER.heading, _YOUR_OWN.heading}
    for lesson in course:
        title = lesson.title if titles[lesson.title] == 1 else f"{lesson.title} ({lesson.name})"
        short = _short_heading(lesson)
        heading = unused_title(short if short_headings[short] == 1 else title, taken)
        taken.add(heading)
        for number, name in enumerate(lesson.exercises, 1):
            yield _ExercisePlace(name, Column(heading, title), f"{heading}, exercise {number}")


def _number(lesson: LessonExercises) -> str:
    """Return the number or letter that starts a lesson's file name."""
    return lesson.name.partition("_")[0].lstrip("0") or "0"


def _short_heading(lesson: LessonExercises) -> str:
    is_numbered = lesson.title.startswith(f"{_number(lesson)}. ")
    return f"Lesson {_number(lesson)}" if is_numbered else lesson.title.partition(":")[0]


# Exercises. Those that a teacher wrote are called "own" exercises.

_LONGEST_QUOTE = 80
_USE_THE_DESK = "The desk of your own course marks against the answer that the course has now."

_verdict = lru_cache(maxsize=4096)(marked)


def _is_own(entry: ExerciseEntry) -> bool:
    """Whether a try is at a teacher's own exercise, whose name is made from its question."""
    return bool(entry.right) and entry.name == own_name(entry.question)


def _marked_exercises(
    tries: Mapping[str, Sequence[ExerciseEntry]], course: _Course
) -> dict[str, MarkedAnswer]:
    """Mark the package's exercises in their own order, and then the teacher's."""
    answers = {}
    for name in filter(tries.__contains__, EXERCISES):
        lesson = course.first_lessons.get(name, _OTHER.heading)
        answers[name] = _marked_exercise(name, tries[name]).within(lesson)
    for name in tries:
        if _is_own(tries[name][-1]):
            answers[name] = _marked_own_exercise(tries[name], course)
    return answers


def _marked_exercise(name: str, tries: Sequence[ExerciseEntry]) -> MarkedAnswer:
    """Mark an exercise right if any try at it was right, and keep the mistakes of every try."""
    functions = [entry for entry in tries if entry.answer.startswith("<function")]
    if any(entry.correct for entry in functions):
        return MarkedAnswer(name, Outcome.PASSED_UNSEEN)
    verdicts = {entry.answer: _verdict(name, entry.answer) for entry in tries}
    right = next((answer for answer, verdict in verdicts.items() if verdict), None)
    if right is None and tries[-1] in functions:
        return MarkedAnswer(name, Outcome.NOT_MARKED)
    mistakes = tuple(dict.fromkeys(m for verdict in verdicts.values() for m in verdict.mistakes))
    outcome = Outcome.WRONG if right is None else Outcome.RIGHT
    return MarkedAnswer(name, outcome, right or tries[-1].answer, right, mistakes)


def _marked_own_exercise(tries: Sequence[ExerciseEntry], course: _Course) -> MarkedAnswer:
    """Mark against the teacher's present answer if that is known, or else the hand-in's."""
    latest = tries[-1]
    question = course.present_answers.get(latest.name) or _as_it_was_set(latest)
    if question is None:
        return MarkedAnswer(_wording(latest), Outcome.NOT_MARKED)
    right = next((entry.answer for entry in tries if verdict_on(question, entry.answer)), None)
    outcome = Outcome.WRONG if right is None else Outcome.RIGHT
    return MarkedAnswer(_wording(latest), outcome, right or latest.answer, str(question.right))


def _as_it_was_set(entry: ExerciseEntry) -> NumberQuestion | None:
    """Return a teacher's exercise with the answer that it had when the student tried it."""
    with suppress(CribbageError):
        return own_question(entry.right)
    return None


def _wording(entry: ExerciseEntry) -> str:
    return " ".join(entry.question.split())


class _OwnExercise(NamedTuple):
    """One of a teacher's exercises, as the class's hand-ins have it."""

    wording: str
    students_by_answer: dict[Number, list[str]]
    """Each answer that was set as right, and the students for whom it was set."""


def _own_exercises(work: Mapping[str, _MarkedLog]) -> dict[str, _OwnExercise]:
    exercises: dict[str, _OwnExercise] = {}
    for student, log in work.items():
        for entry in log.own_tries:
            exercise = exercises.setdefault(entry.name, _OwnExercise(_wording(entry), {}))
            if question := _as_it_was_set(entry):
                exercise.students_by_answer.setdefault(question.right, []).append(student)
    return exercises


def _differing_answers(exercises: Mapping[str, _OwnExercise], course: _Course) -> Iterator[str]:
    """Name each exercise for which students were marked against different answers."""
    for name, (wording, answers) in exercises.items():
        if len(answers) > 1 and name not in course.present_answers:
            which = "; ".join(f"{answer} for {listed(names)}" for answer, names in answers.items())
            yield (
                f"The hand-ins differ on the right answer to {quoted(wording, _LONGEST_QUOTE)}, "
                f"and each was marked against its own: {which}. {_USE_THE_DESK}"
            )


def _answers_used(exercises: Mapping[str, _OwnExercise], course: _Course) -> Iterator[str]:
    """Say which answer was used, wherever the teacher's and the hand-ins' may not agree."""
    for name, (wording, answers) in exercises.items():
        start = f"{quoted(wording, _LONGEST_QUOTE)} was marked against"
        if present := course.present_answers.get(name):
            if earlier := [answer for answer in answers if answer != present.right]:
                yield (
                    f"{start} your present answer, {present.right}. "
                    f"Some students did it when its answer was {listed(earlier, 'or')}."
                )
        elif len(answers) == 1:
            yield f"{start} {min(answers)}, its answer when the students did it. {_USE_THE_DESK}"


def _lessons_section(
    work: Mapping[str, _MarkedLog],
    course: _Course,
    own_exercises: Mapping[str, _OwnExercise],
    everyone: Iterable[str],
) -> Section:
    """Mark each lesson that anyone has begun out of all of its exercises."""
    exercises = {student: log.exercises for student, log in work.items() if log.exercises}
    tried = dict.fromkeys(name for answers in exercises.values() for name in answers)
    in_no_lesson = [
        _place_of_stray(name, own_exercises) for name in tried if name not in course.first_lessons
    ]
    places = [*course.places, *sorted(in_no_lesson, key=lambda place: place.column)]
    begun = {place.column for place in places if place.exercise in tried}
    places = [place for place in places if place.column in begun]
    students = tuple(
        StudentMarks(student, tuple(_answer_at(place, answers) for place in places))
        for student, answers in exercises.items()
    )
    columns = tuple(dict.fromkeys(place.column for place in places))
    missing = tuple(name for name in everyone if name not in exercises)
    return Section(Work.LESSONS, "Lessons", columns, students, missing)


def _place_of_stray(name: str, own_exercises: Mapping[str, _OwnExercise]) -> _ExercisePlace:
    """Make a place for an exercise that no known lesson sets."""
    if name in own_exercises:
        return _ExercisePlace(name, _YOUR_OWN, own_exercises[name].wording)
    return _ExercisePlace(name, _OTHER, f"{_OTHER.heading}, {name}")


def _answer_at(place: _ExercisePlace, answers: Mapping[str, MarkedAnswer]) -> MarkedAnswer:
    """Return a student's answer to the exercise at a place, labelled as the report shows it."""
    answer = answers.get(place.exercise) or MarkedAnswer(place.label, Outcome.UNANSWERED)
    return replace(answer, question=place.label, group=place.column.heading)


# Practice.


def _marked_practice(entries: Iterable[DrillEntry]) -> tuple[MarkedAnswer, ...]:
    """Mark each finished question, which is correct if it was right first time with no hint."""
    finished: Counter[Topic] = Counter()
    answers = []
    for topic, attempt in _replayed(entries):
        if attempt.done:
            finished[topic] += 1
            number, right = finished[topic], attempt.question.right
            answers.append(_practice_answer(topic, number, right, attempt.clean, attempt.mistakes))
    return tuple(answers)


def _replayed(entries: Iterable[DrillEntry]) -> Iterator[tuple[Topic, Attempt]]:
    """Make each attempt's moves again, and give the attempt as it ended."""
    by_attempt = defaultdict(list)
    for entry in entries:
        by_attempt[entry.attempt].append(entry)
    for moves in by_attempt.values():
        attempt = begin(moves[0].question, moves[0].style)
        for entry in moves:
            with suppress(CribbageError):
                if not attempt.done:
                    attempt = attempt.restyled(entry.style).after(entry.move)
        yield moves[0].topic, attempt


@lru_cache(maxsize=2**15)  # A class has a great many practice answers, and most are alike.
def _practice_answer(
    topic: Topic, number: int, right: Number, clean: bool, mistakes: tuple[KnownMistake, ...]
) -> MarkedAnswer:
    outcome, answer = (Outcome.RIGHT, right) if clean else (Outcome.WRONG, "not at first")
    return MarkedAnswer(str(number), outcome, answer, right, mistakes).within(topic.capitalize())


def _practice_section(work: Mapping[str, _MarkedLog], everyone: Iterable[str]) -> Section:
    practice = {name: log.practice for name, log in work.items() if log.practice}
    students = tuple(StudentMarks(name, answers) for name, answers in practice.items())
    practised = {answer.group for answers in practice.values() for answer in answers}
    every_column = (Column(topic.capitalize(), topic.label) for topic in Topic)
    columns = tuple(column for column in every_column if column.heading in practised)
    missing = tuple(name for name in everyone if name not in practice)
    return Section(Work.PRACTICE, "Practice", columns, students, missing)

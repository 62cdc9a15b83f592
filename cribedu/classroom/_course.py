"""The course against which exercises are marked: where each is set, and a teacher's own answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cribedu import lessons
from cribedu.classroom._marks import Column
from cribedu.classroom.reading.names import unused
from cribedu.lessons import LessonExercises, Syllabus

OTHER = Column("Other", "Exercises that are in no lesson", is_complete=False)
YOUR_OWN = Column("Your own", "Your own exercises", is_complete=False)


class Place(NamedTuple):
    """Where the course sets an exercise."""

    exercise: str
    """The exercise's name."""
    lesson: str
    """As in "Lesson 0", which the JSON's labels start with."""
    column: Column
    label: str
    """What the report calls the exercise."""


class Course(NamedTuple):
    places: Sequence[Place]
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


def _places(course: Sequence[LessonExercises]) -> Iterator[Place]:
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
            yield Place(name, f"Lesson {_number(lesson)}", Column(heading, title), label)


def _number(lesson: LessonExercises) -> str:
    return lesson.name.partition("_")[0].lstrip("0") or "0"


def _short_heading(lesson: LessonExercises) -> str:
    is_numbered = lesson.title.startswith(f"{_number(lesson)}. ")
    return f"Lesson {_number(lesson)}" if is_numbered else lesson.title.partition(":")[0]

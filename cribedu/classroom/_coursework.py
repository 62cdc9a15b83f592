"""A progress log's exercises and practice hands, marked again, and their sections of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from cribedu.classroom._marks import Column, MarkedAnswer, Outcome, Section, StudentMarks, Work
from cribedu.errors import CribbageError
from cribedu.lessons import OWN, outline, own_name
from cribedu.notation.numbers import Number
from cribedu.notation.words import listed, quoted
from cribedu.progress.entries import DrillEntry, ExerciseEntry
from cribedu.questions.attempt import Attempt
from cribedu.questions.counting import begin
from cribedu.questions.exercises import marked, verdict_on
from cribedu.questions.exercises.catalogue import EXERCISES
from cribedu.questions.exercises.own import own_question
from cribedu.questions.mistakes import KnownMistake
from cribedu.questions.topics import Topic

_verdict = lru_cache(maxsize=4096)(marked)
_OTHER = Column("Other", "Exercises that are in no lesson")
_OURS = Column("Your own", "Your own exercises")


class _Place(NamedTuple):
    """Where the course sets an exercise."""

    lesson: str
    """As in "Lesson 0", which the JSON's labels start with. With no lesson, the question."""
    column: Column
    number: int


@cache
def _places() -> dict[str, _Place]:
    """By the exercise's name, in the course's order."""
    places = {}
    for each in outline():
        number = each.name.partition("_")[0].lstrip("0") or "0"
        numbered = each.title.startswith(f"{number}. ")
        heading = f"Lesson {number}" if numbered else each.title.partition(":")[0]
        for place, name in enumerate(each.exercises, 1):
            places[name] = _Place(f"Lesson {number}", Column(heading, each.title), place)
    others = [name for name in EXERCISES if name not in places]
    return places | {name: _Place("Other", _OTHER, n) for n, name in enumerate(others, 1)}


def marked_exercises(entries: Iterable[ExerciseEntry]) -> dict[str, MarkedAnswer]:
    """Those that were tried, by their names."""
    tries = defaultdict(list)
    for entry in entries:
        tries[entry.name].append(entry)
    ours = {
        name: _exercise(name, tries[name]).within(_places()[name].lesson)
        for name in EXERCISES
        if name in tries
    }
    own = {name: _own_exercise(each) for name, each in tries.items() if is_own(each[-1])}
    return ours | own


def is_own(entry: ExerciseEntry) -> bool:
    """Whether it is a teacher's. Its question must be the one that its name was made from."""
    return bool(entry.right) and entry.name == own_name(entry.question)


def _own_exercise(tries: Sequence[ExerciseEntry]) -> MarkedAnswer:
    """It is marked again, but against the answer that the hand-in says was set."""
    label, latest = " ".join(tries[-1].question.split()), tries[-1]
    try:
        question = own_question(latest.right)
    except CribbageError:
        return MarkedAnswer(label, Outcome.NOT_MARKED)
    right = next((each.answer for each in tries if verdict_on(question, each.answer)), None)
    outcome = Outcome.WRONG if right is None else Outcome.RIGHT
    return MarkedAnswer(label, outcome, right or latest.answer, str(question.right))


def differing_answers(tried: Mapping[str, Mapping[str, MarkedAnswer]]) -> Iterator[str]:
    """A teacher's exercise was changed, or a hand-in was."""
    keys: dict[str, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
    for student, own in tried.items():
        for answer in (answer for name, answer in own.items() if name.startswith(OWN)):
            keys[answer.question][answer.right].append(student)
    for question, by_key in keys.items():
        if len(by_key) > 1:
            which = "; ".join(f"{key} for {listed(names)}" for key, names in by_key.items())
            yield f"The hand-ins differ on the right answer to {quoted(question, 80)}: {which}."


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


def lessons_section(
    tried: Mapping[str, Mapping[str, MarkedAnswer]], everyone: Iterable[str]
) -> Section:
    """Each lesson that anyone has begun is marked out of all of its exercises."""
    unplaced = {
        n: a.question for own in tried.values() for n, a in own.items() if n not in _places()
    }
    known = _places() | {name: _Place(words, _OURS, 0) for name, words in unplaced.items()}
    begun = {known[name].column for own in tried.values() for name in own}
    places = {name: place for name, place in known.items() if place.column in begun}
    students = tuple(
        StudentMarks(student, tuple(_in_words(own.get(name), at) for name, at in places.items()))
        for student, own in tried.items()
        if own
    )
    columns = tuple(dict.fromkeys(place.column for place in places.values()))
    missing = tuple(name for name in everyone if not tried.get(name))
    return Section(Work.LESSONS, "Lessons", columns, students, missing)


def _in_words(tried: MarkedAnswer | None, place: _Place) -> MarkedAnswer:
    label = f"{place.column.heading}, exercise {place.number}" if place.number else place.lesson
    answer = tried or MarkedAnswer(label, Outcome.UNANSWERED)
    return replace(answer, question=label, group=place.column.heading)


def practice_section(
    hands: Mapping[str, tuple[MarkedAnswer, ...]], everyone: Iterable[str]
) -> Section:
    students = tuple(StudentMarks(name, own) for name, own in hands.items() if own)
    practised = {hand.group for own in hands.values() for hand in own}
    columns = tuple(Column(t.capitalize(), t.label) for t in Topic if t.capitalize() in practised)
    missing = tuple(name for name in everyone if not hands.get(name))
    return Section(Work.PRACTICE, "Practice", columns, students, missing)

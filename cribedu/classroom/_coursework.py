"""A progress log's exercises and practice hands, marked again, and their sections of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from cribedu.classroom._course import OTHER, YOUR_OWN, Course, Place
from cribedu.classroom._marks import Column, MarkedAnswer, Outcome, Section, StudentMarks, Work
from cribedu.display.words import listed, quoted
from cribedu.kit.numbers import Number
from cribedu.lessons import own_name
from cribedu.notation import CribbageError
from cribedu.progress.entries import DrillEntry, ExerciseEntry
from cribedu.questions.attempt import Attempt
from cribedu.questions.counting import begin
from cribedu.questions.exercises import marked, verdict_on
from cribedu.questions.exercises.catalogue import EXERCISES
from cribedu.questions.exercises.own import own_question
from cribedu.questions.mistakes import KnownMistake
from cribedu.questions.question import NumberQuestion
from cribedu.questions.topics import Topic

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

    def _in_no_lesson(self, name: str) -> Place:
        if name in self._words:
            return Place(name, YOUR_OWN.heading, YOUR_OWN, self._words[name])
        return Place(name, OTHER.heading, OTHER, f"{OTHER.heading}, {name}")


def _in_words(tried: MarkedAnswer | None, place: Place) -> MarkedAnswer:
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

"""Hand-ins, from the site's worksheets or from the progress log. No verdict in one is trusted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from cribedu.classroom._marks import MarkedAnswer
from cribedu.classroom.reading.grid import Budget, tidy
from cribedu.classroom.reading.headed import Problem
from cribedu.classroom.reading.names import Register
from cribedu.decoding import decode
from cribedu.errors import CribbageError
from cribedu.files import File
from cribedu.lessons import outline
from cribedu.notation.words import plural, quoted
from cribedu.progress import format as form
from cribedu.progress.entries import (
    DrillEntry,
    ExerciseEntry,
    LogEntry,
    PaperEntry,
    standing_answers,
)
from cribedu.questions.attempt import Attempt
from cribedu.questions.counting import begin
from cribedu.questions.exercises import marked
from cribedu.questions.exercises.catalogue import EXERCISES
from cribedu.questions.stored import from_columns
from cribedu.questions.topics import Topic

_marked = lru_cache(maxsize=4096)(marked)


def is_hand_in(file: File) -> bool:
    if file.name.endswith(form.SUFFIX):
        return True
    return bool(re.match(r'\s*\{\s*"cribedu"', decode(file.data).text))


class HandIns:
    def __init__(self, register: Register) -> None:
        self.problems: list[Problem] = []
        self.files = 0
        self._register = register
        self._entries: dict[str, dict[str, LogEntry]] = defaultdict(dict)
        self._first_file: dict[str, str] = {}
        self._owners: dict[str, str] = {}

    def add(self, file: File, budget: Budget) -> None:
        budget.spend(rows=file.data.count(b"\n"))
        reading = form.read(file.data)
        if not (typed := tidy(reading.name)):
            raise CribbageError(f"It {reading.fault or 'has no name. Use Hand in to save it'}.")
        if reading.fault:
            self._report(f"{file.name} {reading.fault}. The rest of it was marked.")
        name = self._register.find(typed) or typed
        name = self._owners.setdefault(f"name {name.casefold()}", name)
        if name in self._first_file:
            self._report(
                f"{quoted(name)} handed in {self._first_file[name]} and {file.name}. "
                "They are marked together, and a worksheet's later answers count."
            )
        self._first_file.setdefault(name, file.name)
        self.files += 1
        # A shared device's log may hold other people's worksheets.
        own = [e for e in reading.entries if not _is_anothers(e, typed)]
        if others := {self._owners.setdefault(entry.id, name) for entry in own} - {name}:
            self._report(
                f"{quoted(name)} has some of the very same records as {quoted(min(others))}."
            )
        if len(own) < len(reading.entries):
            self._report(
                f"{file.name} has worksheet answers under another name, which are not marked."
            )
        self._entries[name] |= {entry.id: entry for entry in own}

    def marks(self) -> dict[str, list[MarkedAnswer]]:
        logs = {
            name: sorted(each.values(), key=lambda e: e.at) for name, each in self._entries.items()
        }
        sheets = sorted({e.link for log in logs.values() for e in log if isinstance(e, PaperEntry)})
        self.account = f"{plural(self.files, 'hand-in')}, each marked again." + "".join(
            f" Worksheet {number}: {sheet[:100]}." for number, sheet in enumerate(sheets, 1)
        )
        # One worksheet alone has a column for each question, and so needs no title.
        titles = {sheet: f"Worksheet {n}" for n, sheet in enumerate(sheets, 1) if len(sheets) > 1}
        return {
            name: [*self._papers(name, log, titles), *self._exercises(name, log), *_drills(log)]
            for name, log in logs.items()
        }

    def _report(self, message: str) -> None:
        self.problems.append(Problem(0, "", message))

    def _papers(
        self, name: str, log: list[LogEntry], titles: dict[str, str]
    ) -> Iterator[MarkedAnswer]:
        latest = standing_answers(entry for entry in log if isinstance(entry, PaperEntry))
        for (sheet, number), entry in sorted(latest.items()):
            question = answer = None
            try:
                question = from_columns(entry.question)
                answer = question.read(entry.answer) if entry.answer else None
            except CribbageError as error:
                self._report(f"{quoted(name)}, question {number}: {error}")
            result = MarkedAnswer.of(str(number), question, answer)
            yield result.within(titles[sheet]) if titles else result

    def _exercises(self, name: str, log: list[LogEntry]) -> Iterator[MarkedAnswer]:
        """An exercise is right if any try at it was. The mistakes of every try are kept."""
        tries = defaultdict(list)
        for entry in (entry for entry in log if isinstance(entry, ExerciseEntry)):
            tries[entry.name].append(entry.answer)
        if unknown := tries.keys() - EXERCISES.keys():
            self._report(
                f"{quoted(name)} has an exercise that is not known: {quoted(min(unknown))}."
            )
        for exercise in (exercise for exercise in EXERCISES if exercise in tries):
            lesson, texts = _lessons().get(exercise, "Other"), tries[exercise]
            if texts[-1].startswith("<function"):  # Code is not handed in, so it cannot be run.
                yield MarkedAnswer(exercise, None, None).within(lesson)
                continue
            verdicts = [_marked(exercise, text) for text in texts]
            right = next((text for text, v in zip(texts, verdicts, strict=True) if v), None)
            mistakes = dict.fromkeys(mistake for v in verdicts for mistake in v.mistakes)
            yield MarkedAnswer(exercise, right or texts[-1], right, tuple(mistakes)).within(lesson)


def _is_anothers(entry: LogEntry, name: str) -> bool:
    return isinstance(entry, PaperEntry) and tidy(entry.student).casefold() != name.casefold()


@cache
def _lessons() -> dict[str, str]:
    return {name: f"Lesson {int(each.name[:2])}" for each in outline() for name in each.exercises}


def _drills(log: list[LogEntry]) -> Iterator[MarkedAnswer]:
    """A finished hand is correct if it was right first time, with no hint."""
    seen: Counter[str] = Counter()
    attempts: dict[str, tuple[Topic, Attempt]] = {}
    for e in (entry for entry in log if isinstance(entry, DrillEntry)):
        topic, attempt = attempts.setdefault(e.attempt, (e.topic, begin(e.question, e.style)))
        with suppress(CribbageError):
            if not attempt.done:
                attempts[e.attempt] = topic, attempt.restyled(e.style).after(e.move)
    for topic, attempt in attempts.values():
        if attempt.done:
            seen[topic] += 1
            right = attempt.question.right
            answer = right if attempt.clean else "not at first"
            result = MarkedAnswer(str(seen[topic]), answer, right, attempt.mistakes)
            yield result.within(topic.capitalize())

"""Mark a class's answers, and work out what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from cribedu.classroom._marks import MarkedAnswer, MistakeTally, QuestionMarks, StudentMarks
from cribedu.classroom._report import ClassReport
from cribedu.classroom.reading.batch import Batch
from cribedu.classroom.reading.class_list import names_for_marking
from cribedu.classroom.reading.headed import Problem
from cribedu.classroom.reading.keys import key_file, read_key
from cribedu.classroom.reading.layouts import Response
from cribedu.classroom.reading.names import Register
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.sources import gather
from cribedu.files import File, PathLike
from cribedu.notation.words import listed, quoted
from cribedu.questions.mistakes import KnownMistake


def mark(
    file: PathLike,
    *,
    encoding: str | None = None,
    key: PathLike | None = None,
    name_column: str | None = None,
    students: PathLike | Iterable[str] | None = None,
) -> ClassReport:
    """Mark a table of answers, or a folder or zip of them or of hand-ins.

    `key` is a worksheet's folder, for a gradebook whose questions are only numbered. With
    `students`, a class list, the report says who is missing. What is unreadable is in `.problems`.
    """
    options = ReadOptions(encoding, name_column)
    return mark_files(gather(file), students, options, None if key is None else key_file(key))


def mark_files(
    files: Sequence[File],
    class_list: File | PathLike | Iterable[str] | None,
    options: ReadOptions,
    key: File | None = None,
) -> ClassReport:
    names, options = ([], options) if class_list is None else names_for_marking(class_list, options)
    register = Register(names)
    batch = Batch(files, register, key and read_key(key, options), options)
    given: dict[str, dict[str, list[Response]]] = defaultdict(lambda: defaultdict(list))
    for response in batch.responses:
        given[response.student][response.label].append(response)
    answers = {
        name: [_marked(each, batch.problems) for each in questions.values()]
        for name, questions in given.items()
    }
    for name, handed_in in batch.handed_in.items():
        if name in answers:
            message = f"{quoted(name)} is in a table and has a hand-in too. Both are marked."
            batch.problems.append(Problem(0, "", message))
        answers.setdefault(name, []).extend(handed_in)
    students = tuple(StudentMarks(name, tuple(marked)) for name, marked in answers.items())
    expected = Register(names or batch.expected)
    present = {expected.find(student.name) for student in students if student.answered}
    return ClassReport(
        students,
        _hardest_first(students),
        _likeliest_first(students),
        tuple(sorted(batch.problems, key=lambda problem: problem.row)),
        (
            *batch.notes,
            *_lookalikes(list(answers)),
            *_strangers(answers, register),
            *_nearly_right(students),
        ),
        tuple(batch.reading),
        tuple(name for name in expected.names if name not in present),
    )


def _nearly_right(students: Iterable[StudentMarks]) -> Iterator[str]:
    """These are marked wrong, but a teacher may want to give them some credit."""
    for student in students:
        for marked in (marked for marked in student.answers if marked.nearly):
            yield f"{quoted(student.name)}, question {marked.question}: {marked.nearly}"


def _strangers(names: Iterable[str], register: Register) -> Iterator[str]:
    if register.names and (unknown := [quoted(name) for name in names if not register.find(name)]):
        yield f"Marked, but not on the class list: {listed(unknown)}."


def _marked(responses: Sequence[Response], problems: list[Problem]) -> MarkedAnswer:
    """Mark one student's answer to one question, however many times it is given."""
    first, *repeats = responses
    answers = {response.answer for response in responses if response.answer is not None}
    conflict = len(answers) > 1 or any(other.question != first.question for other in repeats)
    outcome = (
        "They conflict, so the question is not marked. Delete the wrong one."
        if conflict
        else "It is marked once."
    )
    problems += [
        Problem(
            repeat.row,
            repeat.column,
            f"{quoted(first.student)} has question {quoted(first.label)} "
            f"in row {first.row} as well. {outcome}",
        )
        for repeat in repeats
    ]
    return MarkedAnswer.of(
        first.label, None if conflict else first.question, max(answers, default=None)
    )


def _hardest_first(students: Sequence[StudentMarks]) -> tuple[QuestionMarks, ...]:
    correct: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    for student in students:
        for marked in student.answers:
            correct[marked.question] += marked.correct
            answered[marked.question] += marked.answer is not None
    # A question that nobody answered says nothing of its difficulty, so it comes last.
    ranked = sorted(answered, key=lambda q: correct[q] / answered[q] if answered[q] else 2)
    return tuple(QuestionMarks(label, correct[label], answered[label]) for label in ranked)


def _likeliest_first(students: Sequence[StudentMarks]) -> tuple[MistakeTally, ...]:
    """A wrong answer that fits several mistakes gives each an equal share of its weight."""
    fits: dict[KnownMistake, list[tuple[str, int]]] = defaultdict(list)
    for student in students:
        for marked in student.answers:
            for mistake in marked.mistakes:
                fits[mistake].append((student.name, len(marked.mistakes)))
    ranked = sorted(fits, key=lambda m: (-sum(Fraction(1, rivals) for _, rivals in fits[m]), m))
    return tuple(
        MistakeTally(
            mistake,
            answers=len(fits[mistake]),
            only=sum(rivals == 1 for _, rivals in fits[mistake]),
            students=len({name for name, _ in fits[mistake]}),
        )
        for mistake in ranked
    )


def _lookalikes(names: list[str]) -> Iterator[str]:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name.casefold(), name)) != name:
            yield f"{quoted(other)} and {quoted(name)} differ only in case. They are marked apart."

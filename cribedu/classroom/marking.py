"""Mark a class's answers, and work out what to teach again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from cribedu.classroom._coursework import practice_section
from cribedu.classroom._marks import MarkedAnswer, Section, StudentMarks
from cribedu.classroom._report import ClassReport
from cribedu.classroom._set_work import missing_from, worksheet_sections
from cribedu.classroom._tallies import hardest_first, likeliest_first
from cribedu.classroom.reading.batch import Batch
from cribedu.classroom.reading.class_list import names_for_marking
from cribedu.classroom.reading.ids import Ids, agreed
from cribedu.classroom.reading.keys import key_file, read_key
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.roster import Roster
from cribedu.classroom.reading.stored import StoredFile, gather
from cribedu.display.files import File, PathLike
from cribedu.display.words import listed, quoted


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
    return _mark(gather(file), students, options, None if key is None else key_file(key))


def mark_files(
    files: Sequence[File],
    class_list: File | None,
    options: ReadOptions,
    name_columns: Mapping[str, Sequence[str]] = {},
) -> ClassReport:
    """Mark files in memory. `name_columns` has the headings that were given for each file."""
    stored = [StoredFile.of(f)._replace(name_columns=name_columns.get(f.name, ())) for f in files]
    return _mark(stored, class_list, options, None)


def _mark(
    files: Sequence[StoredFile],
    class_list: File | PathLike | Iterable[str] | None,
    options: ReadOptions,
    key: File | None,
) -> ClassReport:
    roster, options = (
        (Roster(), options) if class_list is None else names_for_marking(class_list, options)
    )
    on_the_list = list(roster.students)
    batch = Batch(files, roster, key and read_key(key, options), options)
    hand_ins, everyone = batch.hand_ins, on_the_list or batch.students
    worksheets = worksheet_sections(
        hand_ins.papers, batch.tables, on_the_list, everyone, batch.problems
    )
    coursework = (
        hand_ins.exercises.section(everyone),
        practice_section(hand_ins.practice, everyone),
    )
    # A stray hand-in from another week is not what the teacher came to see, so it goes lower.
    by_size = sorted(worksheets, key=lambda section: -sum(s.took_part for s in section.students))
    sections = _in_order([*by_size, *(each for each in coursework if each.students)], on_the_list)
    students = _all_work_together(batch, worksheets)
    missing = missing_from(
        students,
        on_the_list or [name for table in batch.tables for name in table.set_for],
        [name for table in batch.tables for name in table.absent],
    )
    return ClassReport(
        students,
        hardest_first(students),
        likeliest_first(students),
        tuple(sorted(batch.problems, key=lambda problem: problem.row)),
        (*roster.notes, *batch.notes, *_strangers(students, roster), *_nearly_right(sections)),
        tuple(batch.reading),
        missing,
        sections,
        _ids([*(student.name for student in students), *missing], roster, batch),
        hand_ins.code,
    )


def _in_order(sections: Iterable[Section], class_list: Sequence[str]) -> tuple[Section, ...]:
    """With their rows as the class list has them."""
    places = {name: place for place, name in enumerate(class_list)}

    def place(student: StudentMarks) -> int:
        return places.get(student.name, len(places))

    return tuple(replace(s, students=tuple(sorted(s.students, key=place))) for s in sections)


def _all_work_together(batch: Batch, worksheets: Iterable[Section]) -> tuple[StudentMarks, ...]:
    """Here an exercise counts only if it was tried."""
    answers: dict[str, list[MarkedAnswer]] = defaultdict(list)
    for section in worksheets:
        for student in section.students:
            answers[student.name] += (
                each.within(section.label) if section.label else each for each in student.answers
            )
    for name, exercises in batch.hand_ins.exercises.tried.items():
        answers[name] += (*exercises.values(), *batch.hand_ins.practice[name])
    names = [name for name in batch.students if name in answers]
    return tuple(StudentMarks(name, tuple(answers.pop(name))) for name in names)


def _ids(names: Iterable[str], roster: Roster, batch: Batch) -> dict[str, Ids]:
    """Where both have a column, the class list's is taken."""
    return {name: agreed(batch.ids.get(name, ())) | roster.students.get(name, {}) for name in names}


def _strangers(students: Iterable[StudentMarks], roster: Roster) -> Iterator[str]:
    unknown = [quoted(each.name) for each in students if each.name not in roster.students]
    if roster.students and unknown:
        yield f"Marked, but not on the class list: {listed(unknown)}."


def _nearly_right(sections: Sequence[Section]) -> Iterator[str]:
    """These earn nothing, but a teacher may want to give them some credit."""
    for section in sections:
        where = f" of {section.title}" if sections[1:] else ""
        for student in section.students:
            for each in (each for each in student.answers if each.nearly):
                yield f"{quoted(student.name)}, question {each.question}{where}: {each.nearly}"

"""From a teacher's files to a class's marks: bytes, rows, layout, answers, marks.

`_from_files_to_marks` is the whole journey, and its steps follow it in order. Each step takes all
of the files as the step before left them. `score_file`, at the end, takes a shorter journey.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from cribedu.display.files import File, PathLike
from cribedu.display.words import listed, plural, quoted
from cribedu.kit.marking.answers import (
    AnswerSet,
    Key,
    key_from_blank_sheets,
    read_answers,
    read_hands,
    read_key,
)
from cribedu.kit.marking.class_list import ClassList, Roster, roster_for_marking
from cribedu.kit.marking.columns import Ids, agreed_ids
from cribedu.kit.marking.files import (
    Budget,
    HandIn,
    Problem,
    ReadOptions,
    StoredFile,
    TooBig,
    gather,
    is_a_printed_page,
    load,
    load_key,
    refuse_too_many,
    table_or_hand_in,
    unzipped,
)
from cribedu.kit.marking.hand_ins import MarkedHandIns, mark_hand_ins
from cribedu.kit.marking.layouts import (
    AnswerTable,
    find_hands,
    find_key,
    find_layout,
    with_its_name_column,
)
from cribedu.kit.marking.marks import (
    MarkedAnswer,
    Section,
    StudentMarks,
    hardest_first,
    in_class_order,
    likeliest_first,
    missing_from,
    unused_title,
    worksheet_sections,
)
from cribedu.kit.marking.report import ClassReport, ScoredFile
from cribedu.kit.marking.rows import Source, one_source, open_source
from cribedu.notation import CribbageError

_Input = TypeVar("_Input", StoredFile, Source, AnswerTable)
_Output = TypeVar("_Output")


def mark(
    file: PathLike,
    *,
    encoding: str | None = None,
    key: PathLike | None = None,
    name_column: str | None = None,
    students: PathLike | Iterable[str] | None = None,
) -> ClassReport:
    """Mark a table of answers, or a folder or zip of tables or of hand-ins.

    `key` is a worksheet's folder, for a gradebook whose questions are only numbered. With
    `students`, a class list, the report says who is missing. What is unreadable is in `.problems`.
    """
    files = gather(file)
    key_file = None if key is None else load_key(key)
    return _from_files_to_marks(files, students, key_file, ReadOptions(encoding, name_column))


def mark_files(
    files: Sequence[File],
    class_list: File | None,
    options: ReadOptions,
    name_columns: Mapping[str, Sequence[str]] = {},
) -> ClassReport:
    """Mark files in memory. `name_columns` has the headings that were typed for each file."""
    stored = [StoredFile.of(file, name_columns.get(file.name, ())) for file in files]
    return _from_files_to_marks(stored, class_list, None, options)


def _from_files_to_marks(
    files: Sequence[StoredFile],
    class_list: ClassList | None,
    key_file: File | None,
    options: ReadOptions,
) -> ClassReport:
    roster, options = roster_for_marking(class_list, options)
    key = read_key(find_key(one_source(key_file, options))) if key_file else None
    job = _Job(options, roster, is_one_file=len(files) == 1, notes=list(roster.notes))
    with ExitStack() as open_zips:
        table_files, hand_ins = _bytes(files, open_zips, job)
        sources = _rows(table_files, job)
        tables = _layouts(sources, job)
        answer_sets = _answers(tables, key, job)
        return _marks(answer_sets, hand_ins, job)


@dataclass
class _Job:
    """What every step needs to know, and what the steps have to tell the teacher."""

    options: ReadOptions
    roster: Roster
    is_one_file: bool
    budget: Budget = field(default_factory=Budget)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def for_each(self, files: Iterable[_Input], step: Callable[[_Input], _Output]) -> list[_Output]:
        """Take each file through a step. A file that fails is reported, and goes no further.

        If it is the only file, or the limits are passed, the error stops everything.
        """
        results = []
        for file in files:
            try:
                results.append(step(file))
            except CribbageError as error:
                if self.is_one_file or isinstance(error, TooBig):
                    raise
                self.report(f"{file.name} could not be read. {self.options.words_for(error)}")
        return results

    def report(self, message: str) -> None:
        self.problems.append(Problem.of_a_file(message))


# Step one: bytes.


def _bytes(
    files: Sequence[StoredFile], open_zips: ExitStack, job: _Job
) -> tuple[list[StoredFile], list[HandIn]]:
    """Open any zips, and sort tables from hand-ins. What is too big is refused while unread."""
    files = list(chain.from_iterable(job.for_each(files, lambda file: unzipped(file, open_zips))))
    job.budget.spend(files=len(files))
    job.is_one_file &= len(files) == 1
    if not job.is_one_file:
        files = [file for file in files if not is_a_printed_page(file)]
    both_kinds = job.for_each(files, lambda file: table_or_hand_in(file, job.budget))
    hand_ins = [file for file in both_kinds if isinstance(file, HandIn)]
    refuse_too_many(hand_ins)
    return [file for file in both_kinds if isinstance(file, StoredFile)], hand_ins


# Step two: rows.


def _rows(files: Sequence[StoredFile], job: _Job) -> list[Source]:
    return job.for_each(files, lambda file: open_source(file, job.options, job.budget))


# Step three: layout.


def _layouts(sources: Sequence[Source], job: _Job) -> list[AnswerTable]:
    """Find each table's header, and its columns of names and of answers."""
    typed_headings = dict.fromkeys(chain.from_iterable(source.name_columns for source in sources))
    sources = job.for_each(sources, with_its_name_column)
    tables = job.for_each(sources, lambda source: find_layout(source, job.options, job.roster))
    for heading in typed_headings:
        if not any(heading in source.name_columns for source in sources):
            job.report(f"No file has a column of names {quoted(heading)}.")
    return tables


# Step four: answers.


def _answers(tables: Sequence[AnswerTable], key: Key | None, job: _Job) -> list[AnswerSet]:
    """Read each table. A gradebook with no key waits, since a blank sheet may serve as its key."""
    waiting = [table for table in tables if table.needs_a_key and not key]
    ready = [table for table in tables if key or not table.needs_a_key]
    answer_sets = job.for_each(ready, lambda table: read_answers(table, key))
    stand_in = key_from_blank_sheets(answer_sets)
    return answer_sets + job.for_each(waiting, lambda table: read_answers(table, stand_in))


# Step five: marks.


def _marks(answer_sets: Sequence[AnswerSet], hand_ins: Sequence[HandIn], job: _Job) -> ClassReport:
    """Settle whose work is whose, mark it, and gather the report."""
    tables = list(_worth_marking(answer_sets, bool(hand_ins), job))
    if not (tables or hand_ins):
        causes = " ".join(problem.message for problem in job.problems[:3])
        raise CribbageError(f"There is nothing to mark. {causes}".strip())
    spellings = _one_spelling_each(tables, hand_ins, job)
    tables = [table.respelled(spellings) for table in tables]
    in_the_files = list(dict.fromkeys(spellings.values()))
    on_the_list = list(job.roster.students)
    everyone = on_the_list or in_the_files

    handed_in = mark_hand_ins(hand_ins, spellings, everyone, job.roster, job.options.lessons_folder)
    job.problems += handed_in.problems
    worksheets = worksheet_sections(handed_in.papers, tables, on_the_list, everyone, job.problems)

    # A stray hand-in from another week is not what the teacher came to see, so it goes lower.
    largest_first = sorted(worksheets, key=lambda section: -section.took_part)
    sections = in_class_order([*largest_first, *handed_in.sections], on_the_list)
    students = _all_work_together(in_the_files, worksheets, handed_in)
    expected = on_the_list or [name for table in tables for name in table.set_for]
    missing = missing_from(students, expected, [name for table in tables for name in table.absent])
    remarks = chain(_strangers(students, job.roster), _nearly_right(sections))
    reading = [f"{plural(len(hand_ins), 'hand-in')}, each marked again."] if hand_ins else []
    reading += [f"{table.name}: {table.reading}" for table in tables]
    return ClassReport(
        students=students,
        questions=hardest_first(students),
        mistakes=likeliest_first(students),
        problems=tuple(sorted(job.problems, key=lambda problem: problem.row)),
        notes=(*job.notes, *handed_in.notes, *remarks),
        reading=tuple(reading),
        missing=missing,
        sections=sections,
        ids=_ids([*(student.name for student in students), *missing], tables, job.roster),
        code=handed_in.code,
    )


def _worth_marking(
    answer_sets: Sequence[AnswerSet], has_hand_ins: bool, job: _Job
) -> Iterator[AnswerSet]:
    """Leave out blank tables, name the others apart, and pass on what was noticed in them.

    If blank tables are all that there is, the first stays, so that the report shows who is missing.
    """
    all_are_blank = not has_hand_ins and all(table.is_blank for table in answer_sets)
    names: set[str] = set()
    for place, table in enumerate(answer_sets):
        names.add(name := unused_title(table.name, names))
        if table.is_blank:
            job.notes.append(f"{name} has no answers filled in.")
        if not table.is_blank or (all_are_blank and place == 0):
            where = "" if job.is_one_file else f"In {name}: "
            job.notes += [where + note for note in table.notes]
            job.problems += [p._replace(message=where + p.message) for p in table.problems]
            yield table if job.is_one_file else table.among_others(name)


def _one_spelling_each(
    tables: Sequence[AnswerSet], hand_ins: Sequence[HandIn], job: _Job
) -> Mapping[str, str]:
    """Map every name as it was typed to the name that the report will use."""
    in_tables = [[response.student for response in table.responses] for table in tables]
    typed = chain(
        *in_tables,
        *(table.absent for table in tables),
        (hand_in.student for hand_in in hand_ins),
    )
    spellings = job.roster.one_spelling_each(typed, in_tables, [table.set_for for table in tables])
    for name in dict.fromkeys(spellings.values()):
        if len(candidates := job.roster.candidates(name)) > 1:
            job.report(
                f"{quoted(name)} could be {listed(candidates, 'or')}, so the work under that "
                "name is credited to none of them. Find out whose it is."
            )
    changes = [f"{quoted(old)} as {quoted(new)}" for old, new in spellings.items() if old != new]
    if changes:
        job.notes.append(f"Taken as the same student: {listed(changes)}.")
    return spellings


def _all_work_together(
    names: Iterable[str], worksheets: Iterable[Section], handed_in: MarkedHandIns
) -> tuple[StudentMarks, ...]:
    """Join each student's answers to every piece of work. An exercise counts only if tried."""
    answers: dict[str, list[MarkedAnswer]] = defaultdict(list)
    for section in worksheets:
        for student in section.students:
            answers[student.name] += (
                marked.within(section.label) if section.label else marked
                for marked in student.answers
            )
    for name, coursework in handed_in.coursework.items():
        answers[name] += coursework
    return tuple(StudentMarks(name, tuple(answers[name])) for name in names if name in answers)


def _ids(names: Iterable[str], tables: Iterable[AnswerSet], roster: Roster) -> dict[str, Ids]:
    """Return each student's IDs. Where a table and the class list differ, the class list wins."""
    in_rows = defaultdict(list)
    for table in tables:
        for person in table.people:
            in_rows[person.name].append(person.ids)
    return {name: agreed_ids(in_rows[name]) | roster.students.get(name, {}) for name in names}


def _strangers(students: Iterable[StudentMarks], roster: Roster) -> Iterator[str]:
    """Note the students who have work but are not on the class list."""
    unknown = [quoted(student.name) for student in students if student.name not in roster.students]
    if roster.students and unknown:
        yield f"Marked, but not on the class list: {listed(unknown)}."


def _nearly_right(sections: Sequence[Section]) -> Iterator[str]:
    """Note the answers that are nearly right. They earn nothing, but a teacher may give credit."""
    for section in sections:
        where = f" of {section.title}" if len(sections) > 1 else ""
        for student in section.students:
            name = quoted(student.name)
            for marked in student.answers:
                if marked.nearly:
                    yield f"{name}, question {marked.question}{where}: {marked.nearly}"


# The shorter journey, for a table that has hands and no answers.


def score_file(file: PathLike, *, encoding: str | None = None) -> ScoredFile:
    """Explain each row of a CSV, TSV or xlsx table. Unreadable rows go in `.problems`."""
    source = one_source(load(file), ReadOptions(encoding))
    table = find_hands(source)
    counts = read_hands(table)
    problems = sorted(table.problems, key=lambda problem: problem.row)
    return ScoredFile(tuple(counts.values()), tuple(counts), tuple(problems), tuple(table.notes))

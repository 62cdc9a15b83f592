"""From a teacher's files to a class's marks: bytes, rows, layout, answers, marks."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from cribedu.display.files import File, PathLike
from cribedu.display.words import listed, plural, quoted
from cribedu.kit.marking.class_list import Roster, names_for_marking
from cribedu.kit.marking.columns import (
    Ids,
    Problem,
    agreed,
    clash,
    find_header,
    has_column,
    latest,
    unused,
)
from cribedu.kit.marking.files import Budget, ReadOptions, StoredFile, TooBig, gather, unzipped
from cribedu.kit.marking.hand_ins import (
    HandIn,
    HandIns,
    identified,
    is_hand_in,
    practice_section,
    refuse_too_many,
)
from cribedu.kit.marking.layouts import (
    AnswerSet,
    Key,
    NeedsKey,
    Reader,
    Response,
    key_file,
    own_key,
    read_key,
)
from cribedu.kit.marking.marks import (
    Column,
    MarkedAnswer,
    Outcome,
    Section,
    StudentMarks,
    Work,
    hardest_first,
    likeliest_first,
)
from cribedu.kit.marking.papers import link_title
from cribedu.kit.marking.report import ClassReport
from cribedu.kit.marking.rows import Source, open_source
from cribedu.kit.names import Register
from cribedu.kit.questions.question import Columns
from cribedu.notation import CribbageError

# Read all of the files that were given to be marked, within one set of limits.

_PRINTED_PAGES = ("worksheet.html", "key.html")


class Batch:
    """One unreadable file among several is a problem. If nothing can be read, that is an error."""

    def __init__(
        self,
        files: Sequence[StoredFile],
        roster: Roster,
        key: Key | None,
        options: ReadOptions,
    ) -> None:
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.reading: list[str] = []
        self._key, self._options, self._budget = key, options, Budget()
        self._roster = roster
        self._readers: dict[str, Reader] = {}
        self._gradebooks: list[tuple[Source, ReadOptions]] = []
        self._ids: list[tuple[str, Ids]] = []
        with ExitStack() as zips:
            table_files, hand_ins = self._sorted(self._unzipped(files, zips))
            self._read_tables(table_files)
            if hand_ins:
                self.reading.append(f"{plural(len(hand_ins), 'hand-in')}, each marked again.")
            tables = list(self._tables(are_all_there_is=not hand_ins))
            names = self._names(tables, hand_ins)
            self.hand_ins = HandIns(_by_student(hand_ins, names), roster, options.lessons_folder)
        self.tables = [_renamed(table, names) for table in tables]
        self.students = list(dict.fromkeys(names.values()))
        """Everyone who is in any of the files."""
        self.ids: dict[str, list[Ids]] = defaultdict(list)
        """Those in each of a student's rows."""
        for name, ids in self._ids:
            self.ids[names.get(name, name)].append(ids)
        self.problems += self.hand_ins.problems
        self.notes += self.hand_ins.exercises.answers_used()
        if not self.reading:
            causes = " ".join(problem.message for problem in self.problems[:3])
            raise CribbageError(f"There is nothing to mark. {causes}".strip())

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except CribbageError as error:
            if self._alone or isinstance(error, TooBig):
                raise
            cause = self._options.words_for(error)
            self.problems.append(Problem(0, "", f"{name} could not be read. {cause}"))

    def _unzipped(self, files: Sequence[StoredFile], zips: ExitStack) -> list[StoredFile]:
        self._alone, opened = len(files) == 1, []
        for file in files:
            with self._reporting(file.name):
                opened += unzipped(file, zips)
        self._budget.spend(files=len(opened))
        self._alone = self._alone and len(opened) == 1
        return opened

    def _sorted(self, files: list[StoredFile]) -> tuple[list[StoredFile], list[HandIn]]:
        """Tables and hand-ins. What is too big is refused here, before any of it is read."""
        tables, hand_ins = [], []
        for file in files:
            with self._reporting(file.name):
                if is_hand_in(file):
                    hand_ins.append(identified(file))
                elif self._alone or file.name.rpartition("/")[2] not in _PRINTED_PAGES:
                    file.charge(self._budget)
                    tables.append(file)
        refuse_too_many(hand_ins)
        return tables, hand_ins

    def _read_tables(self, files: list[StoredFile]) -> None:
        unfound = dict.fromkeys(heading for file in files for heading in file.name_columns)
        for file in files:
            with self._reporting(file.name):
                source, key = own_key(open_source(file.whole(), self._options, self._budget))
                options = self._options_for(source, file.name_columns)
                unfound.pop(options.name_column or "", None)
                try:
                    self._read(source, options, key or self._key)
                except NeedsKey:
                    self._gradebooks.append((source, options))
        self._read_gradebooks()
        for heading in unfound:
            self.problems.append(
                Problem(0, "", f"No file has a column of names {quoted(heading)}.")
            )

    def _options_for(self, source: Source, name_columns: Sequence[str]) -> ReadOptions:
        for heading in name_columns:
            if find_header(source, partial(has_column, chosen=heading)):
                return self._options._replace(name_column=heading)
        return self._options

    def _read(self, source: Source, options: ReadOptions, key: Key | None) -> None:
        reader = Reader(source, options, key, self._roster)
        self._readers[unused(source.name, self._readers)] = reader

    def _read_gradebooks(self) -> None:
        """A worksheet's own blank sheet, given beside a gradebook, serves as its key."""
        blank = [Key(each.responses) for each in self._readers.values() if _is_blank(each)]
        agreed = blank and all(key.papers == blank[0].papers for key in blank)
        for source, options in self._gradebooks:
            with self._reporting(source.name):
                self._read(source, options, blank[0] if agreed else None)

    def _tables(self, are_all_there_is: bool) -> Iterator[AnswerSet]:
        filled = {name for name, reader in self._readers.items() if not _is_blank(reader)}
        wanted = filled or (list(self._readers)[:1] if are_all_there_is else [])
        for name, reader in self._readers.items():
            if name not in filled:
                self.notes.append(f"{name} has no answers filled in.")
            if name in wanted:
                yield self._table(name, reader)

    def _table(self, name: str, reader: Reader) -> AnswerSet:
        source, where = ("", "") if self._alone else (name, f"In {name}: ")
        self.reading.append(f"{name}: {reader.account()}")
        self.notes += [where + note for note in reader.table.notes]
        self.problems += [p._replace(message=where + p.message) for p in reader.table.problems]
        self._ids += reader.ids
        return AnswerSet(
            name,
            [response._replace(source=source) for response in reader.responses],
            link=reader.link,
            set_for=tuple(reader.key.papers if reader.key and not reader.key.shared else ()),
            absent=tuple(reader.absent),
        )

    def _names(self, tables: list[AnswerSet], hand_ins: list[HandIn]) -> Mapping[str, str]:
        typed = [
            *(response.student for table in tables for response in table.responses),
            *(name for table in tables for name in table.absent),
            *(each.student for each in hand_ins),
        ]
        in_tables = [{response.student for response in table.responses} for table in tables]
        keys = [table.set_for for table in tables]
        names = self._roster.one_spelling_each(typed, in_tables, keys)
        for name in dict.fromkeys(names.values()):
            if len(candidates := self._roster.candidates(name)) > 1:
                message = (
                    f"{quoted(name)} could be {listed(candidates, 'or')}, so the work under that "
                    "name is credited to none of them. Find out whose it is."
                )
                self.problems.append(Problem(0, "", message))
        if changed := [
            f"{quoted(old)} as {quoted(new)}" for old, new in names.items() if old != new
        ]:
            self.notes.append(f"Taken as the same student: {listed(changed)}.")
        return names


def _is_blank(reader: Reader) -> bool:
    return not reader.table.problems and all(each.blank for each in reader.responses)


def _by_student(hand_ins: Iterable[HandIn], names: Mapping[str, str]) -> dict[str, list[HandIn]]:
    files = defaultdict(list)
    for each in hand_ins:
        files[names[each.student]].append(each)
    return files


def _renamed(table: AnswerSet, names: Mapping[str, str]) -> AnswerSet:
    return table._replace(
        responses=[each._replace(student=names[each.student]) for each in table.responses],
        absent=tuple(names[name] for name in table.absent),
    )


# Mark one student's paper, however many times they gave its answers.

_Submission: TypeAlias = list[Response]
"""One row of a form, or all that a student has in any other file."""


def marked_paper(responses: Iterable[Response], problems: list[Problem]) -> list[MarkedAnswer]:
    by_label = defaultdict(list)
    for submission in _standing(_submissions(responses), problems):
        for response in submission:
            by_label[response.label].append(response)
    return [_marked(_settled(each, problems)) for each in by_label.values()]


def _submissions(responses: Iterable[Response]) -> list[_Submission]:
    """One with no answer at all replaces nothing."""
    found = defaultdict(list)
    for each in responses:
        found[each.source, each.row if each.submitted else 0].append(each)
    every = list(found.values())
    return [own for own in every if not all(each.blank for each in own)] or every[:1]


def _standing(submissions: list[_Submission], problems: list[Problem]) -> list[_Submission]:
    """Just one, if it is clear which counts."""
    if len(submissions) == 1:
        return submissions
    firsts = [own[0] for own in submissions]
    standing, outcome = _chosen(submissions)
    message = f"{quoted(firsts[0].student)} has answers in {listed(map(_place, firsts))}. {outcome}"
    problems.append(Problem(firsts[-1].row, "", message))
    return standing


def _chosen(submissions: list[_Submission]) -> tuple[list[_Submission], str]:
    """With the reason."""
    firsts = [own[0] for own in submissions]
    if heading := clash(each.ids or {} for each in firsts):
        return submissions, f"They differ in {quoted(heading)}. If they are two people, rename one."
    first, *others = ([(r.label, r.question, r.answer) for r in own] for own in submissions)
    if all(other == first for other in others):
        return submissions[:1], "They are the same, and are marked once."
    times = [each.submitted for each in firsts if each.submitted]
    if len(times) < len(firsts):
        return submissions, "No times show which is later, so they are taken together."
    try:
        last = submissions[times.index(latest(times))]
    except CribbageError as error:
        return submissions, f"{error} So they are taken together."
    return [last], f"The later attempt counts, which is that in {_place(last[0])}."


def _place(response: Response) -> str:
    if not response.row:
        return "a hand-in"
    return f"row {response.row}" + (f" of {response.source}" if response.source else "")


def _settled(responses: Sequence[Response], problems: list[Problem]) -> Response:
    """The one answer to a question. If its answers conflict, it is left with no question."""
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
            f"{f'In {repeat.source}: ' if repeat.source else ''}{quoted(first.student)} has "
            f"question {quoted(first.label)} in {_place(first)} as well. {outcome}",
        )
        for repeat in repeats
        if conflict or (repeat.source == first.source and not repeat.submitted)
    ]
    return first._replace(
        question=None if conflict else first.question,
        answer=max(answers, default=None),
        blank=all(response.blank for response in responses),
    )


def _marked(response: Response) -> MarkedAnswer:
    label, question, answer = response.label, response.question, response.answer
    if question is None:
        return MarkedAnswer(label, Outcome.UNANSWERED if response.blank else Outcome.NOT_MARKED)
    if answer is None:
        outcome = Outcome.UNANSWERED if response.blank else Outcome.UNREADABLE
        return MarkedAnswer(label, outcome, None, question.right)
    return MarkedAnswer.of(label, question, answer)


# Sort tables and hand-ins into the worksheets that they answer, and make a section of each.

_Paper: TypeAlias = frozenset[tuple[str, Columns]]
"""One student's questions, with their labels."""
_CODE_LENGTH = 6


@dataclass
class _Sheet:
    """All of the answers to one worksheet. If it has a link, that is the first of its sets."""

    sets: list[AnswerSet] = field(default_factory=list)
    papers: dict[str, _Paper] = field(default_factory=dict)

    def agrees_with(self, papers: dict[str, _Paper]) -> bool:
        """A name that was typed another way is dealt another paper, so a few may differ."""
        same = Counter(self.papers[name] == papers[name] for name in papers if name in self.papers)
        return same[True] >= same[False]

    @property
    def link(self) -> str:
        return self.sets[0].link

    @property
    def title(self) -> str:
        if self.link:
            return link_title(self.link)
        first, *others = (each.name for each in self.sets)
        return f"{first} and {len(others)} more" if others[1:] else listed([first, *others])

    @property
    def code(self) -> str:
        """Sum up the questions, whatever the order of the rows and whoever has answered so far.

        The code comes from the paper that most students have. If each student has their own, it
        comes from the paper of the first name in the alphabet.
        """
        papers = Counter(self.papers[name] for name in sorted(self.papers))
        usual = max(papers, key=papers.__getitem__, default=())
        return hashlib.sha256(json.dumps(sorted(usual)).encode()).hexdigest()[:_CODE_LENGTH]


def worksheet_sections(
    links: Sequence[AnswerSet],
    tables: Sequence[AnswerSet],
    class_list: Sequence[str],
    everyone: Sequence[str],
    problems: list[Problem],
) -> list[Section]:
    """With no class list, a table says whom it was set for, and a link was set for everyone."""
    sections: dict[str, Section] = {}
    for sheet in _sheets(sorted([*links, *tables], key=lambda each: not each.link)):
        set_for = [name for each in sheet.sets for name in each.set_for]
        expected = class_list or set_for or (everyone if sheet.link else ())
        title = unused(sheet.title, sections)
        sections[title] = _section(sheet, title, expected, problems)
    return _labelled(list(sections.values()))


def _sheets(sets: Iterable[AnswerSet]) -> list[_Sheet]:
    """Sets with one link go together. A table with no link joins a set that has the same papers."""
    sheets: list[_Sheet] = []
    holder: dict[_Paper, _Sheet] = {}
    for each in sets:
        papers = _papers(each)
        if each.link:
            sheet = next((sheet for sheet in sheets if sheet.link == each.link), None)
        else:
            alike = (holder[paper] for paper in papers.values() if paper in holder)
            sheet = next((sheet for sheet in alike if sheet.agrees_with(papers)), None)
        if sheet is None:
            sheets.append(sheet := _Sheet())
        sheet.sets.append(each)
        sheet.papers |= papers
        holder |= dict.fromkeys(papers.values(), sheet)
    return sheets


def _papers(answers: AnswerSet) -> dict[str, _Paper]:
    asked = defaultdict(list)
    for each in answers.responses:
        if each.question:
            asked[each.student].append((each.label, each.question.columns))
    return {name: frozenset(questions) for name, questions in asked.items()}


def _section(
    sheet: _Sheet, title: str, expected: Iterable[str], problems: list[Problem]
) -> Section:
    given = defaultdict(list)
    for response in (response for each in sheet.sets for response in each.responses):
        given[response.student].append(response)
    students = _lined_up(
        [StudentMarks(name, tuple(marked_paper(own, problems))) for name, own in given.items()]
    )
    absent = [name for each in sheet.sets for name in each.absent]
    missing = missing_from(students, expected, [*given, *absent])
    columns = tuple(_columns(students))
    return Section(Work.WORKSHEET, title, columns, students, missing, sheet.link, code=sheet.code)


def missing_from(
    students: Iterable[StudentMarks], expected: Iterable[str], also: Iterable[str]
) -> tuple[str, ...]:
    """`also` has names as a file spells them, which may stand for ones that are expected."""
    register = Register(expected)
    present = {register.find(each.name) or each.name for each in students if each.took_part}
    names = dict.fromkeys([*register.names, *(register.find(name) or name for name in also)])
    return tuple(name for name in names if name not in present)


def _lined_up(students: list[StudentMarks]) -> tuple[StudentMarks, ...]:
    """If few students share a label, a column for each would grow as the square of the class."""
    labels = {marked.question for student in students for marked in student.answers}
    if len(labels) <= 2 * max((student.questions for student in students), default=0):
        return tuple(students)
    return tuple(
        replace(
            each, answers=tuple(replace(a, group=f"#{n}") for n, a in enumerate(each.answers, 1))
        )
        for each in students
    )


def _columns(students: Iterable[StudentMarks]) -> Iterator[Column]:
    headings = list(dict.fromkeys(heading for each in students for heading in each.by_column()))
    if all(heading.isdecimal() for heading in headings):
        headings.sort(key=lambda heading: (len(heading), heading))
    for heading in headings:
        yield Column(heading, f"Q{heading}" if heading[:1].isdecimal() else heading)


def _labelled(sections: list[Section]) -> list[Section]:
    names = [student.name for section in sections for student in section.students]
    if len(set(names)) == len(names) and sum(bool(section.link) for section in sections) < 2:
        return sections
    return [replace(each, label=f"Worksheet {n}") for n, each in enumerate(sections, 1)]


# Mark a class's answers, and work out what to teach again.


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

"""Read all of the files that were given to be marked, within one set of limits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from cribedu.classroom.reading._columns import has_column
from cribedu.classroom.reading.grid import Budget, TooBig
from cribedu.classroom.reading.hand_ins import (
    HandIn,
    HandIns,
    identified,
    is_hand_in,
    refuse_too_many,
)
from cribedu.classroom.reading.headed import Problem, find_header
from cribedu.classroom.reading.ids import Ids
from cribedu.classroom.reading.keys import own_key
from cribedu.classroom.reading.layouts import NeedsKey, Reader
from cribedu.classroom.reading.names import unused
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.responses import AnswerSet, Key
from cribedu.classroom.reading.roster import Roster
from cribedu.classroom.reading.sources import Source, open_source
from cribedu.classroom.reading.stored import StoredFile, unzipped
from cribedu.display.words import listed, plural, quoted
from cribedu.notation import CribbageError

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

"""Read all of the files that were given to be marked, within one set of limits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cribedu.classroom.reading.grid import Budget, TooBig
from cribedu.classroom.reading.hand_ins import HandIns, is_hand_in
from cribedu.classroom.reading.headed import Problem
from cribedu.classroom.reading.keys import own_key
from cribedu.classroom.reading.layouts import Key, NeedsKey, Reader, Response
from cribedu.classroom.reading.names import Register
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.sources import Source, open_source, unzipped
from cribedu.errors import CribbageError
from cribedu.files import File

_PRINTED_PAGES = ("worksheet.html", "key.html")


class Batch:
    """One unreadable file among several is a problem. If nothing can be read, that is an error."""

    def __init__(
        self,
        files: Sequence[File],
        register: Register,
        key: Key | None,
        options: ReadOptions,
    ) -> None:
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.reading: list[str] = []
        self.responses: list[Response] = []
        self.expected: list[str] = []
        """Everyone who was set a paper, if that is known."""
        self._key, self._options = key, options
        self._readers: dict[str, Reader] = {}
        self._gradebooks: list[Source] = []
        budget, hand_ins, opened = Budget(), HandIns(register), []
        self._alone = len(files) == 1
        for file in files:
            with self._reporting(file.name):
                opened += unzipped(file, budget)
        self._alone = self._alone and len(opened) == 1
        for file in opened:
            with self._reporting(file.name):
                if is_hand_in(file):
                    hand_ins.add(file, budget)
                elif self._alone or file.name.rpartition("/")[2] not in _PRINTED_PAGES:
                    self._read_table(open_source(file, options, budget))
        self._read_gradebooks()
        self.handed_in = hand_ins.marks()
        self.problems += hand_ins.problems
        self.reading += [hand_ins.account] if self.handed_in else []
        self._take_tables()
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

    def _read_table(self, whole: Source) -> None:
        source, key = own_key(whole)
        try:
            self._keep(source, Reader(source, self._options, key or self._key))
        except NeedsKey:
            self._gradebooks.append(source)

    def _keep(self, source: Source, reader: Reader) -> None:
        name = (
            source.name
            if source.name not in self._readers
            else f"{source.name} ({len(self._readers)})"
        )
        self._readers[name] = reader

    def _read_gradebooks(self) -> None:
        """A worksheet's own blank sheet, given beside a gradebook, serves as its key."""
        blank = [Key(each.responses) for each in self._readers.values() if _is_blank(each)]
        agreed = blank and all(key.papers == blank[0].papers for key in blank)
        for source in self._gradebooks:
            with self._reporting(source.name):
                self._keep(source, Reader(source, self._options, blank[0] if agreed else None))

    def _take_tables(self) -> None:
        filled = [name for name, reader in self._readers.items() if not _is_blank(reader)]
        wanted = filled or ([] if self.handed_in else list(self._readers)[:1])
        for name, reader in self._readers.items():
            where = "" if self._alone else f"In {name}: "
            if name not in filled:
                self.notes.append(f"{name} has no answers filled in.")
            if name in wanted:
                self.responses += reader.responses
                self.reading.append(f"{name}: {reader.account()}")
                self.notes += [where + note for note in reader.table.notes]
                self.problems += [
                    p._replace(message=where + p.message) for p in reader.table.problems
                ]
                self.expected += reader.key.papers if reader.key and not reader.key.shared else ()


def _is_blank(reader: Reader) -> bool:
    return not reader.table.problems and all(each.answer is None for each in reader.responses)

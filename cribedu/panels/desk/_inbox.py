"""The files that a teacher has dropped on the desk, and their marks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from os.path import splitext
from pathlib import Path
from typing import Self

from cribedu.classroom._report import ClassReport
from cribedu.classroom.marking import mark_files
from cribedu.display.files import File
from cribedu.display.words import listed, plural, quoted
from cribedu.notation import CribbageError
from cribedu.panels.desk._options import AT_THE_DESK, as_a_file
from cribedu.panels.desk._setting import read_class

MAX_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Inbox:
    files: tuple[File, ...] = ()
    """Each has a name of its own."""
    news: str = ""
    report: ClassReport | None = None
    failure: str = ""
    class_list: str = ""
    """As it was when they were marked."""
    column: str = ""
    """What the box for the column of names shows."""
    name_columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each file, the headings that were typed in that box while it was here, latest first."""

    def joined_by(self, dropped: Sequence[File], typed: str) -> Self:
        """Add any files that were dropped. `typed` is the text in the box for the names' column."""
        files, repeats, namesakes = {file.name: file for file in self.files}, 0, []
        for file in dropped:
            if any(file.data == other.data for other in files.values()):
                repeats += 1
                continue
            if file.name in files:
                namesakes.append(quoted(file.name))
            name = _unused(file.name, files)
            files[name] = File(name, file.data)
        if sum(len(file.data) for file in files.values()) > MAX_BYTES:
            raise CribbageError(
                f"The desk takes {MAX_BYTES // 2**20} MB in all, so those were not added. "
                "Zip them, or mark fewer at a time."
            )
        joined = replace(self, files=tuple(files.values()), news=_news(repeats, namesakes))
        if typed != self.column:
            return joined.with_column(typed)
        # The heading that is still in the box was for the earlier files, which keep it.
        return replace(joined, column="") if len(files) > len(self.files) else joined

    def with_column(self, typed: str) -> Self:
        """Set a heading for the files that are here, in place of the one that the box showed."""
        name_columns = {}
        for name, _ in self.files:
            earlier = [each for each in self.name_columns.get(name, ()) if each != self.column]
            name_columns[name] = tuple(filter(None, (typed, *earlier)))
        return replace(self, column=typed, name_columns=name_columns)

    def without(self, name: str) -> Self:
        files = tuple(file for file in self.files if file.name != name)
        name_columns = {key: each for key, each in self.name_columns.items() if key != name}
        return replace(self, files=files, name_columns=name_columns, news="")

    def marked(self, class_list: str, lessons_folder: Path | None) -> Self:
        """The files are kept after a failure, so that it can be mended and tried again."""
        if not self.files:
            return type(self)()
        if fault := read_class(class_list).fault:
            return replace(self, report=None, failure=fault)
        options = AT_THE_DESK._replace(lessons_folder=lessons_folder)
        try:
            report = mark_files(self.files, as_a_file(class_list), options, self.name_columns)
        except CribbageError as error:
            return replace(self, report=None, failure=options.words_for(error))
        return replace(self, report=report, failure="", class_list=class_list)


def _unused(name: str, taken: Collection[str]) -> str:
    stem, suffix = splitext(name)
    numbered = (f"{stem} ({number}){suffix}" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)


def _news(repeats: int, namesakes: list[str]) -> str:
    news = [f"Passed over, being here already: {plural(repeats, 'file')}."] if repeats else []
    if namesakes:
        news.append(
            f"There was already a file called {listed(namesakes)}. Both are marked. "
            "If the new one is a correction, remove the old."
        )
    return " ".join(news)

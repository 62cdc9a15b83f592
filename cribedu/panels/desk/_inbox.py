"""The files that a teacher has dropped on the desk, and their marks."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count
from os.path import splitext
from typing import Self

from cribedu.classroom import ClassReport
from cribedu.classroom.marking import mark_files
from cribedu.errors import CribbageError
from cribedu.files import File
from cribedu.notation.words import listed, plural, quoted
from cribedu.panels.desk._options import AT_THE_DESK, as_a_file
from cribedu.panels.desk._setting import Boxes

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

    def joined_by(self, dropped: Iterable[File]) -> Self:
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
        return replace(self, files=tuple(files.values()), news=_news(repeats, namesakes))

    def without(self, name: str) -> Self:
        return replace(self, files=tuple(f for f in self.files if f.name != name), news="")

    def marked(self, boxes: Boxes) -> Self:
        """The files are kept after a failure, so that it can be mended and tried again."""
        if not self.files:
            return type(self)()
        options = AT_THE_DESK._replace(name_column=boxes.column or None)
        try:
            report = mark_files(self.files, as_a_file(boxes.names), options)
        except CribbageError as error:
            return replace(self, report=None, failure=options.words_for(error))
        return replace(self, report=report, failure="", class_list=boxes.names)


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

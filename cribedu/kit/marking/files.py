"""Step one, bytes: the files that a teacher gives, wherever they lie."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, Self

from cribedu.display.files import File, PathLike, to_path
from cribedu.notation import CribbageError

# What a teacher can say about a file, and how to ask them for it.


class Fix(Enum):
    """What would make a file readable. The command and the desk each offer it their own way."""

    NAME_THE_COLUMN = auto()
    TIDY_THE_CLASS_LIST = auto()
    GIVE_THE_KEY = auto()
    NAME_THE_ENCODING = auto()


WITH_FLAGS = {
    Fix.NAME_THE_COLUMN: "Say which column has the names, with --name-column.",
    Fix.TIDY_THE_CLASS_LIST: "Give one name a line, or put 'name' above the names, or use "
    "--name-column.",
    Fix.GIVE_THE_KEY: "Give the worksheet's folder with --key.",
    Fix.NAME_THE_ENCODING: "If that looks wrong, name the encoding (such as --encoding cp1251), "
    "or save the file as CSV UTF-8.",
}


class Fixable(CribbageError):
    def __init__(self, cause: str, fix: Fix) -> None:
        super().__init__(f"{cause} {WITH_FLAGS[fix]}")
        self.cause, self.fix = cause, fix


class ReadOptions(NamedTuple):
    encoding: str | None = None
    name_column: str | None = None
    fixes: Mapping[Fix, str] = WITH_FLAGS
    """The words for each."""
    column_is_optional: bool = False
    """Whether a table may lack `name_column`, because the class list had it."""
    lessons_folder: Path | None = None
    """Where the teacher's notebooks are, if marking is done beside them."""

    def words_for(self, error: CribbageError) -> str:
        return (
            f"{error.cause} {self.fixes[error.fix]}" if isinstance(error, Fixable) else str(error)
        )


# What every kind of file is read into, and the limits on reading.

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 1000
MAX_FILES = 100_000
SAVE_AS = "Save it as CSV UTF-8 or as .xlsx."
A_DATE = "a date"
"""What a cell is read as if it is formatted as a date, but its date is not known."""
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff\ufffe\uffff]")


class TooBig(CribbageError):
    """This stops everything, where another fault would spoil only its own file."""


@dataclass
class Budget:
    """What has been read so far. A folder or a zip has one budget for all of its tables."""

    stored: int = 0
    unpacked: int = 0
    rows: int = 0
    files: int = 0

    def spend(self, *, stored: int = 0, unpacked: int = 0, rows: int = 0, files: int = 0) -> None:
        self.stored += stored
        self.unpacked += unpacked
        self.rows += rows
        self.files += files
        for over, what in (
            (self.stored > MAX_BYTES, "is over 10 MB, not counting any hand-ins"),
            (
                self.unpacked > MAX_UNPACKED_BYTES,
                "unpacks to over 100 MB, not counting any hand-ins",
            ),
            (self.rows > MAX_ROWS + 1, f"has over {MAX_ROWS:,} rows"),  # One more for the header.
            (self.files > MAX_FILES, f"has over {MAX_FILES:,} files"),
        ):
            if over:
                raise TooBig(f"What you gave {what}. Split it up, and take a part at a time.")


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: list[str]
    fault: str = ""


class Grid(NamedTuple):
    """One way to see a file as rows: a sheet of a workbook, or text split on one separator."""

    rows: Callable[[], Iterator[Row]]
    sheet: str = ""
    separator: str = ""
    how: str = ""
    """In words, for the report."""


def make_row(number: int, values: Iterable[str]) -> Row:
    cells = [tidy(value) if value else "" for value in values]
    if len(cells) > MAX_COLUMNS:
        raise CribbageError(
            f"Row {number} has over {MAX_COLUMNS:,} columns. Delete the spare ones."
        )
    return Row(number, cells)


def tidy(text: str) -> str:
    """One line, single spaces, and one spelling for each accented letter."""
    return unicodedata.normalize("NFC", _CONTROL.sub("", " ".join(text.split()))).strip()


# Files where they lie: in memory, in a folder or in a zip. None is read until it is wanted.

ZIP = b"PK\x03\x04"
# What operating systems and office programs leave beside people's files.
_LITTER = re.compile(r"(^|/)(\.|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_PARTS_OF_A_DOCUMENT = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}


class StoredFile(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    packed: int | None = None
    """The room that it takes in its zip, if it is in one."""
    name_columns: Sequence[str] = ()
    """Headings that a teacher gave for the column of names. The first that the file has is used."""

    @classmethod
    def of(cls, file: File) -> Self:
        return cls(file.name, len(file.data), partial(io.BytesIO, file.data))

    def start(self, length: int) -> bytes:
        with self._reading(), self.open() as stream:
            return stream.read(length)

    def whole(self) -> File:
        """No more than its size, which is what the limits were held against."""
        return File(self.name, self.start(self.size))

    def charge(self, budget: Budget) -> None:
        """Count it as a table. One that is too big by itself, such as a video, is just refused."""
        if (self.size if self.packed is None else self.packed) > MAX_BYTES:
            raise CribbageError(f"It is over {MAX_BYTES >> 20} MB, the limit for a table.")
        if self.packed is None:
            budget.spend(stored=self.size)
        else:
            budget.spend(stored=self.packed, unpacked=self.size)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        if self.packed is not None:
            with unpacking(self.name):
                yield
        else:
            with _from_the_disk(self.name):
                yield


@contextmanager
def _from_the_disk(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CribbageError(f"Cannot read {name}: {error.strerror}.") from error


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except CribbageError:
        raise
    except Exception as error:  # A damaged archive can raise nearly anything.
        raise CribbageError(
            f"{name} is not a readable zip or .xlsx workbook: it is damaged, or has a "
            f"password. {SAVE_AS}"
        ) from error


def load(where: PathLike) -> File:
    """A table. One byte over the limit is enough for it to be refused."""
    path = to_path(where)
    with _from_the_disk(path), path.open("rb") as file:
        return File(tidy(path.name), file.read(MAX_BYTES + 1))


def gather(where: PathLike) -> list[StoredFile]:
    """One file, or all that are in a folder."""
    path, budget = to_path(where), Budget()
    if os.path.isfile(path):
        return [_on_disk(path, path.name)]
    if not os.path.isdir(path):  # A pipe can be read only once.
        return [StoredFile.of(load(path))]
    files = []
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(name for name in inner if not _LITTER.search(f"{name}/"))
        for each in (Path(folder, name) for name in sorted(names) if not _LITTER.search(name)):
            budget.spend(files=1)
            files.append(_on_disk(each, each.relative_to(path).as_posix()))
    if not files:
        raise CribbageError(f"The folder {path} has no files in it.")
    return files


def _on_disk(path: Path, name: str) -> StoredFile:
    if not os.path.isfile(path):  # Such as a broken link. It is reported as empty.
        return StoredFile.of(File(tidy(name), b""))
    return StoredFile(tidy(name), path.stat().st_size, lambda: path.open("rb"))


def unzipped(file: StoredFile, keep_open: ExitStack) -> list[StoredFile]:
    """The files in a plain zip. Any other file is given back as it is."""
    if file.start(len(ZIP)) != ZIP:
        return [file]
    with unpacking(file.name), ExitStack() as opened:
        archive = opened.enter_context(zipfile.ZipFile(opened.enter_context(file.open())))
        if _PARTS_OF_A_DOCUMENT & set(archive.namelist()):
            return [file]
        keep_open.enter_context(opened.pop_all())
    # zipfile never unpacks more than a member declares, so these sizes can be trusted.
    return [
        StoredFile(
            tidy(m.filename),
            m.file_size,
            partial(archive.open, m),
            m.compress_size,
            file.name_columns,
        )
        for m in archive.infolist()
        if not m.is_dir() and not _LITTER.search(m.filename.lstrip("./"))
    ]

"""Step one, bytes: the files that a teacher gives, whether in memory, in a folder or in a zip.

The file starts with what every step shares: how a fault is told, and the limits on reading. Then
come the finding of files, none of which is read until it is wanted, the sorting of tables from
hand-ins, and the turning of bytes into text.
"""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, Self

from cribedu.display.files import File, PathLike, to_path
from cribedu.display.words import quoted
from cribedu.kit.lessons import Syllabus
from cribedu.kit.marking.papers import PRINTED_PAGES
from cribedu.kit.progress import format as log_format
from cribedu.notation import CribbageError

# Faults, and what a teacher can do about them.

SAVE_AS = "Save it as CSV UTF-8 or as .xlsx."


class Problem(NamedTuple):
    """Something in a file that could not be used as it stands."""

    row: int
    """The row's number, or 0 if the problem is with a whole file."""
    column: str
    message: str

    @classmethod
    def of_a_file(cls, message: str) -> Self:
        return cls(0, "", message)

    def __str__(self) -> str:
        column = f", column {quoted(self.column, 60)}" if self.column else ""
        return f"Row {self.row}{column}: {self.message}" if self.row else self.message


class Fix(Enum):
    """What would make a file readable. The command and the desk each offer it their own way."""

    NAME_THE_COLUMN = auto()
    TIDY_THE_CLASS_LIST = auto()
    GIVE_THE_KEY = auto()
    NAME_THE_ENCODING = auto()


_WITH_FLAGS = {
    Fix.NAME_THE_COLUMN: "Say which column has the names, with --name-column.",
    Fix.TIDY_THE_CLASS_LIST: "Give one name a line, or put 'name' above the names, or use "
    "--name-column.",
    Fix.GIVE_THE_KEY: "Give the worksheet's folder with --key.",
    Fix.NAME_THE_ENCODING: "If that looks wrong, name the encoding (such as --encoding cp1251), "
    "or save the file as CSV UTF-8.",
}


class Fixable(CribbageError):
    """An error whose fix is kept apart from its cause, so that the desk can reword the fix."""

    def __init__(self, cause: str, fix: Fix) -> None:
        super().__init__(f"{cause} {_WITH_FLAGS[fix]}")
        self.cause, self.fix = cause, fix


class ReadOptions(NamedTuple):
    """What a teacher has said about their files, and where the files are being read."""

    encoding: str | None = None
    name_column: str | None = None
    fixes: Mapping[Fix, str] = _WITH_FLAGS
    """The words in which each fix is offered."""
    column_is_optional: bool = False
    """Whether a table may lack `name_column`, because the class list had it."""
    lessons_folder: Path | None = None
    """Where the teacher's notebooks are, if marking is done beside them."""

    def words_for(self, error: CribbageError) -> str:
        """Return an error's message, with any fix in this host's own words."""
        if isinstance(error, Fixable):
            return f"{error.cause} {self.fixes[error.fix]}"
        return str(error)


# The limits on reading.

_MAX_BYTES = 10 * 2**20
_MAX_UNPACKED_BYTES = 100 * 2**20
_MAX_ROWS = 100_000
_MAX_FILES = 100_000


class TooBig(CribbageError):
    """A limit was passed. That stops everything, where another fault spoils only its own file."""


@dataclass
class Budget:
    """What has been read so far. A folder or a zip has one budget for all of its tables."""

    stored: int = 0
    unpacked: int = 0
    rows: int = 0
    files: int = 0

    def spend(self, *, stored: int = 0, unpacked: int = 0, rows: int = 0, files: int = 0) -> None:
        """Count what is about to be read, and refuse it if that passes a limit."""
        self.stored += stored
        self.unpacked += unpacked
        self.rows += rows
        self.files += files
        for is_over, fault in (
            (self.stored > _MAX_BYTES, "is over 10 MB, not counting any hand-ins"),
            (
                self.unpacked > _MAX_UNPACKED_BYTES,
                "unpacks to over 100 MB, not counting any hand-ins",
            ),
            (self.rows > _MAX_ROWS + 1, f"has over {_MAX_ROWS:,} rows"),  # One more for the header.
            (self.files > _MAX_FILES, f"has over {_MAX_FILES:,} files"),
        ):
            if is_over:
                raise TooBig(f"What you gave {fault}. Split it up, and take a part at a time.")


# Finding files.

ZIP = b"PK\x03\x04"
# What operating systems and office programs leave beside people's files.
_LITTER = re.compile(r"(^|/)(\.|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_PARTS_OF_A_DOCUMENT = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff\ufffe\uffff]")


class StoredFile(NamedTuple):
    """A file that has been found, but not yet read."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    packed: int | None = None
    """The room that the file takes in its zip, if it is in a zip."""
    name_columns: Sequence[str] = ()
    """Headings that a teacher typed for the names. The first that the file has is used."""

    @classmethod
    def of(cls, file: File, name_columns: Sequence[str] = ()) -> Self:
        return cls(file.name, len(file.data), partial(io.BytesIO, file.data), None, name_columns)

    def start(self, length: int) -> bytes:
        """Read the first bytes of the file."""
        naming_faults = _from_the_disk if self.packed is None else unpacking
        with naming_faults(self.name), self.open() as stream:
            return stream.read(length)

    def whole(self) -> bytes:
        """Read the file, but no more than its size, which is what the limits were held against."""
        return self.start(self.size)


def tidy(text: str) -> str:
    """Put a name or a cell on one line, with single spaces and one spelling for each accent."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", " ".join(text.split()))).strip()


@contextmanager
def _from_the_disk(name: object) -> Iterator[None]:
    """Turn a failure to read from the disk into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise CribbageError(f"Cannot read {name}: {error.strerror}.") from error


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turn a failure to read a zip or a workbook into an error that names the file."""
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
    """Read one table's file, stopping a byte past the limit, which is enough to refuse it."""
    path = to_path(where)
    with _from_the_disk(path), path.open("rb") as file:
        return File(tidy(path.name), file.read(_MAX_BYTES + 1))


def load_key(where: PathLike) -> File:
    """Read a key's file, given a worksheet's folder or either of its sheets for answers."""
    path = to_path(where)
    if not os.path.isdir(path):
        return load(path)
    for name in ("answers.xlsx", "answers.csv"):
        if (path / name).is_file():
            return load(path / name)
    raise CribbageError(f"{path} has no answers.csv or answers.xlsx, so it is not a worksheet's.")


def gather(where: PathLike) -> list[StoredFile]:
    """Find the one file at a path, or every file in a folder and its subfolders."""
    path, budget = to_path(where), Budget()
    if os.path.isfile(path):
        return [_on_disk(path, path.name)]
    if not os.path.isdir(path):  # A pipe can be read only once.
        return [StoredFile.of(load(path))]
    files = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not _LITTER.search(f"{name}/"))
        for file in (Path(folder, name) for name in sorted(names) if not _LITTER.search(name)):
            budget.spend(files=1)
            files.append(_on_disk(file, file.relative_to(path).as_posix()))
    if not files:
        raise CribbageError(f"The folder {path} has no files in it.")
    return files


def _on_disk(path: Path, name: str) -> StoredFile:
    if not os.path.isfile(path):  # Such as a broken link. It is reported as empty.
        return StoredFile.of(File(tidy(name), b""))
    return StoredFile(tidy(name), path.stat().st_size, lambda: path.open("rb"))


def unzipped(file: StoredFile, keep_open: ExitStack) -> list[StoredFile]:
    """List the files in a plain zip. Any other file, even a workbook, is given back as it is."""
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
            tidy(member.filename),
            member.file_size,
            partial(archive.open, member),
            member.compress_size,
            file.name_columns,
        )
        for member in archive.infolist()
        if not member.is_dir() and not _LITTER.search(member.filename.lstrip("./"))
    ]


# Sorting tables from hand-ins.

_MAX_BYTES_OF_HAND_INS = 2 * 2**30
_ROOM_FOR_A_WORD = 8192
_ROOM_FOR_A_HEADER = 2**18  # A header lists the course's exercises, and this is room for thousands.
# How a log starts in any Unicode encoding, once its zero bytes are gone.
_FIRST_WORD = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*\{\s*"cribedu"')


class HandIn(NamedTuple):
    """A student's progress log, of which only the first line has been read."""

    file: StoredFile
    student: str
    """The student's name, as they typed it."""
    lessons: Syllabus


def is_a_printed_page(file: StoredFile) -> bool:
    """Whether this is the papers or the key to print, which lie beside a worksheet's answers."""
    return file.name.rpartition("/")[2] in PRINTED_PAGES


def table_or_hand_in(file: StoredFile, budget: Budget) -> StoredFile | HandIn:
    """Say whose a hand-in is. Any other file is taken for a table, and counts against the budget.

    A file that is too big by itself, such as a video, is refused and costs nothing.
    """
    if file.name.endswith(log_format.SUFFIX) or _starts_like_a_log(file):
        return _hand_in(file)
    if (file.size if file.packed is None else file.packed) > _MAX_BYTES:
        raise CribbageError(f"It is over {_MAX_BYTES >> 20} MB, the limit for a table.")
    if file.packed is None:
        budget.spend(stored=file.size)
    else:
        budget.spend(stored=file.packed, unpacked=file.size)
    return file


def _starts_like_a_log(file: StoredFile) -> bool:
    return bool(_FIRST_WORD.match(file.start(_ROOM_FOR_A_WORD).replace(b"\0", b"")))


def _hand_in(file: StoredFile) -> HandIn:
    if file.size > log_format.MAX_BYTES:
        limit = log_format.MAX_BYTES >> 20
        raise CribbageError(f"It is over {limit} MB, the limit for one hand-in.")
    start = decode(file.start(_ROOM_FOR_A_HEADER)).text
    header = log_format.read_header(start.lstrip().partition("\n")[0])
    if not (name := tidy(header.name)):
        raise CribbageError(f"It {header.fault or 'has no name. Use Hand in to save it'}.")
    return HandIn(file, name, header.lessons)


def refuse_too_many(hand_ins: Sequence[HandIn]) -> None:
    if sum(hand_in.file.size for hand_in in hand_ins) > _MAX_BYTES_OF_HAND_INS:
        limit = _MAX_BYTES_OF_HAND_INS >> 30
        raise TooBig(f"The hand-ins come to over {limit} GB. Mark one class at a time.")


# Bytes to text, in whichever encoding chardet finds.


_CERTAIN = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
)
# What Excel's plain "CSV" is on Windows and on a Mac, in western Europe and the Americas.
_GUESSED = ("cp1252", "mac-roman")


class Decoded(NamedTuple):
    text: str
    guess: str | None
    """The encoding, if it is an older one that cannot be known for sure. Tell the user of it."""


def decode(data: bytes) -> Decoded:
    """Read bytes as text. A byte that is not text in the encoding becomes U+FFFD."""
    import chardet  # Late, since it is slow to load and only a text file needs it.

    detected = chardet.detect(
        data,
        include_encodings=_CERTAIN + _GUESSED,
        max_bytes=len(data) + 1,  # The only accent in a file may be in its last row.
        prefer_superset=False,
        compat_names=False,
    )
    encoding = detected["encoding"] or "utf-8"  # None means that it does not look like text.
    return Decoded(data.decode(encoding, "replace"), encoding if encoding in _GUESSED else None)

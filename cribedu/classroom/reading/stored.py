"""Files where they lie: in memory, in a folder or in a zip. None is read until it is wanted."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, Self

from cribedu.classroom.reading.grid import MAX_BYTES, SAVE_AS, Budget, tidy
from cribedu.display.files import File, PathLike, to_path
from cribedu.notation import CribbageError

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

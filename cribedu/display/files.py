"""Users' paths, and how a file is written whole without ever replacing another file."""

import errno
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple, TypeAlias

from cribedu.display.words import listed
from cribedu.notation import CribbageError

PathLike: TypeAlias = str | os.PathLike[str]


class File(NamedTuple):
    """A file that the user chose, or that they are given to save."""

    name: str
    data: bytes


def to_path(name: PathLike) -> Path:
    """Read a user's path. A leading ~ is the home folder, as it is in a shell."""
    return Path(os.path.expanduser(name))


def checked_suffix(path: Path, allowed: Collection[str]) -> str:
    suffix = path.suffix.lower()
    if suffix not in allowed:
        raise CribbageError(f"The name {path.name} must end in {listed(allowed, 'or')}.")
    return suffix


def refuse_existing(paths: Iterable[Path]) -> None:
    if taken := [path for path in paths if os.path.lexists(path)]:
        raise CribbageError(
            f"Will not overwrite {listed(taken)}. Choose another name, or move what is there."
        )


def write_new(contents: Mapping[Path, bytes]) -> None:
    """Write all of these files, or none of them."""
    refuse_existing(contents)
    created: list[Path] = []
    try:
        for path, data in contents.items():
            _write_whole(path, data)
            created.append(path)
    except BaseException as error:  # Ctrl+C too.
        for ours in created:
            ours.unlink()
        if not isinstance(error, OSError):
            raise
        cause = "part of that path is a file" if os.path.isfile(path.parent) else error.strerror
        raise CribbageError(f"Cannot write {path}: {cause}.") from error


def write_numbered(path: Path, data: bytes) -> Path:
    """Write a file and give its path. If the name is taken, a number is added to the name."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    free = next(name for name in names if not os.path.lexists(name))
    write_new({free: data})
    return free


def _write_whole(path: Path, data: bytes) -> None:
    with draft_of(path, data) as draft:
        try:
            os.link(draft, path)  # Unlike a rename, this fails if the name has just been taken.
        except (OSError, AttributeError):  # Memory sticks and some shared drives have no links.
            refuse_existing([path])
            draft.rename(path)


@contextmanager
def using_temporary_files() -> Iterator[None]:
    """Turn a lack of room in the temporary folder into an error that names the folder."""
    remedy = "Make room there, or set TMPDIR to another folder."
    try:
        folder = gettempdir()
    except OSError as error:
        raise CribbageError(f"No temporary folder can be written to. {remedy}") from error
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise CribbageError(f"The temporary folder, {folder}, is full. {remedy}") from error


@contextmanager
def draft_of(path: Path, data: bytes) -> Iterator[Path]:
    """Write a whole draft beside where a file will go, so that a crash leaves no part-file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".cribedu-", dir=path.parent) as folder:
        with (draft := Path(folder, "draft")).open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft

"""The first step: from files, folders and zips to grids, trusting what each format says."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from cribedu.classroom.reading._text import text_grids
from cribedu.classroom.reading.grid import MAX_BYTES, SAVE_AS, Budget, Grid, Row, make_row, tidy
from cribedu.classroom.reading.options import ReadOptions
from cribedu.errors import CribbageError
from cribedu.files import File, PathLike, to_path

# What operating systems and office programs leave beside people's files.
_LITTER = re.compile(r"(^|/)(\.|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_OUR_HEADER = "student,question,hand,starter,mode,answer"
_ZIP = b"PK\x03\x04"


class Source(NamedTuple):
    """A file, read but not yet understood."""

    name: str
    grids: list[Grid]
    notes: list[str]


def gather(where: PathLike) -> list[File]:
    """One file, or all that are in a folder. Reading stops once they are over the limit."""
    path, budget = to_path(where), Budget()
    if not os.path.isdir(path):
        return [load(path)]
    files = []
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(name for name in inner if not _LITTER.search(f"{name}/"))
        for each in (Path(folder, name) for name in sorted(names) if not _LITTER.search(name)):
            try:
                data = load(each).data if each.is_file() else b""
            except CribbageError:
                data = b""  # It is then reported with the others that cannot be used.
            budget.spend(stored=len(data), rows=1)
            files.append(File(tidy(each.relative_to(path).as_posix()), data))
    if not files:
        raise CribbageError(f"The folder {path} has no files in it.")
    return files


def load(where: PathLike) -> File:
    path = to_path(where)
    try:
        with path.open("rb") as file:
            return File(tidy(path.name), file.read(MAX_BYTES + 1))
    except OSError as error:
        raise CribbageError(f"Cannot read {path}: {error.strerror}.") from error


def unzipped(file: File, budget: Budget) -> list[File]:
    """The files in a plain zip, read in memory. Any other file is given back as it is."""
    budget.spend(stored=len(file.data))
    if not file.data.startswith(_ZIP):
        return [file]
    with _archive(file) as archive:
        if {"[Content_Types].xml", "xl/workbook.xml", "mimetype"} & set(archive.namelist()):
            return [file]
        members = [m for m in archive.infolist() if not m.is_dir()]
        # zipfile never unpacks more than a member declares, so these sizes can be trusted.
        budget.spend(unpacked=sum(member.file_size for member in members))
        wanted = (m for m in members if not _LITTER.search(m.filename.lstrip("./")))
        return [File(tidy(member.filename), archive.read(member)) for member in wanted]


def open_source(file: File, options: ReadOptions, budget: Budget) -> Source:
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CribbageError(f"The file is an old .xls file, or has a password. {SAVE_AS}")
    if file.data.startswith(_ZIP):
        grids, notes = _workbook(file, budget)
    else:
        grids, notes = text_grids(file.data, options, budget)
    return Source(file.name, _unfolded(grids) or grids, notes)


def one_source(file: File, options: ReadOptions) -> Source:
    budget = Budget()
    files = unzipped(file, budget)
    if len(files) != 1:
        raise CribbageError(f"{file.name} holds {len(files)} files, but just one is wanted here.")
    return open_source(files[0], options, budget)


@contextmanager
def _archive(file: File) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            yield archive
    except CribbageError:
        raise
    except Exception as error:  # A damaged archive can raise nearly anything.
        raise CribbageError(
            f"{file.name} is not a readable zip or .xlsx workbook: it is damaged, or has a "
            f"password. {SAVE_AS}"
        ) from error


def _workbook(file: File, budget: Budget) -> tuple[list[Grid], list[str]]:
    from cribedu.classroom.reading._xlsx import sheet_grids  # Late: openpyxl is slow to load.

    with _archive(file) as archive:
        budget.spend(unpacked=sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "xl/workbook.xml" in names:
            return sheet_grids(archive, budget)
    kind = "an OpenDocument file" if "mimetype" in names else "a zip or a document, not a workbook"
    raise CribbageError(f"The file is {kind}. {SAVE_AS}")


def _unfolded(grids: Iterable[Grid]) -> list[Grid]:
    """An Excel that splits on semicolons puts each line of answers.csv whole in column A."""
    for grid in (grid for grid in grids if grid.sheet or grid.separator in (";", "\t", ",")):
        rows = grid.rows()
        first = next(rows, Row(0, []))
        beside = (row.cells[1:] and row.cells[0].count(",") >= 5 for row in chain([first], rows))
        if first.cells[:1] == [_OUR_HEADER] and (
            grid.sheet or grid.separator == "," or any(beside)
        ):
            how = f"{grid.how}, with all the fields in one column"
            return [grid._replace(rows=partial(_split_first_column, grid), how=how)]
    return []


def _split_first_column(grid: Grid) -> Iterator[Row]:
    """The answer was typed either at the end of that line, or in a cell beside it."""
    for row in (row for row in grid.rows() if row.cells):
        fields = next(csv.reader([row.cells[0][: csv.field_size_limit()]]), [])
        beside = [cell for cell in row.cells[1:] if cell] if row.number > 1 else []
        in_the_line = fields[:-1] if beside and fields[-1:] == [""] else fields
        yield make_row(row.number, in_the_line + beside)._replace(fault=row.fault)

"""The first step: from a file to grids, trusting what each format says."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import NamedTuple

from cribedu.classroom.reading._text import text_grids
from cribedu.classroom.reading.grid import SAVE_AS, Budget, Grid, Row, make_row
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.stored import ZIP, StoredFile, unpacking, unzipped
from cribedu.display.files import File
from cribedu.notation import CribbageError

_OUR_HEADER = "student,question,hand,starter,mode,answer"


class Source(NamedTuple):
    """A file, read but not yet understood."""

    name: str
    grids: list[Grid]
    notes: list[str]


def open_source(file: File, options: ReadOptions, budget: Budget) -> Source:
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CribbageError(f"The file is an old .xls file, or has a password. {SAVE_AS}")
    if file.data.startswith(ZIP):
        grids, notes = _workbook(file, budget)
    else:
        grids, notes = text_grids(file.data, options, budget)
    return Source(file.name, _unfolded(grids) or grids, notes)


def one_source(file: File, options: ReadOptions) -> Source:
    budget = Budget()
    budget.spend(stored=len(file.data))
    with ExitStack() as zips:
        files = unzipped(StoredFile.of(file), zips)
        if len(files) != 1:
            raise CribbageError(
                f"{file.name} holds {len(files)} files, but just one is wanted here."
            )
        budget.spend(unpacked=files[0].size)
        return open_source(files[0].whole(), options, budget)


def _workbook(file: File, budget: Budget) -> tuple[list[Grid], list[str]]:
    from cribedu.classroom.reading._xlsx import sheet_grids  # Late: openpyxl is slow to load.

    with unpacking(file.name), zipfile.ZipFile(io.BytesIO(file.data)) as archive:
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

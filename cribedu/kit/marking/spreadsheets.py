"""Write CSV and workbooks in which users' text stays text, and never becomes a formula.

The headings at the top are those by which the readers know a file that was written here.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING

from cribedu.display.files import using_temporary_files

if TYPE_CHECKING:
    import openpyxl
    from openpyxl.worksheet.worksheet import Worksheet as Sheet

ANSWERS_HEADER = ("student", "question", "hand", "starter", "mode", "answer")
"""The header of answers.csv, and of a workbook's key."""
KEY_TITLE_START = "cribedu key, version "
KEY_TITLE = f"{KEY_TITLE_START}1"
"""The first cell of the sheet that holds a workbook's key. The worksheet's link is beside it."""
TOTALS = ("Student", "Correct", "Answered", "Questions")
"""The first headings of any saved marks."""

# CSV.

# Any apostrophes are included so that `unguarded` exactly undoes `_guarded`.
_FORMULA = re.compile("'*[=+@＝＋＠－-]")


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguarded(text: str) -> str:
    """Remove the apostrophe that kept a name like "=Sam" from becoming a formula."""
    return text.removeprefix("'") if _FORMULA.match(text) else text


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Write CSV in UTF-8, with the byte-order mark without which Excel garbles names."""
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Where Excel splits on semicolons, an unquoted one could start a formula in a new cell.
        writer = quoting if any(";" in str(cell) for cell in row) else plain
        writer.writerow(map(_guarded, row))
    return text.getvalue().encode("utf-8-sig")


# Workbooks. openpyxl is slow to load, so each function imports what it needs of it.

_TEXT_FORMAT = "@"
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A.


def to_xlsx(sheets: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """Write a workbook. Cells are formatted as text, so that a typed 3/13 is not made a date."""
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        _fill(book.create_sheet(name), rows)
    return _undated(book)


def _fill(sheet: "Sheet", rows: Sequence[Sequence[object]]) -> None:
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    bold = Font(name="Calibri", size=11, bold=True)
    sheet.freeze_panes = "B2"
    for number, values in enumerate(zip_longest(*rows, fillvalue=""), 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        longest = max(len(str(value)) for value in values)
        column.width = min(max(9, longest + 2), 40)
        column.number_format = _TEXT_FORMAT
    for row, values_across in enumerate(rows, 1):
        for place, value in enumerate(values_across, 1):
            if isinstance(value, int):
                sheet.cell(row, place, value)
                continue
            cell = sheet.cell(row, place, _LIKE_AN_ESCAPE.sub("_x005F_", str(value)))
            cell.data_type = "s"  # Or "=Sam" would be a formula.
            cell.number_format = _TEXT_FORMAT
            if row == 1:
                cell.font = bold


def _undated(book: "openpyxl.Workbook") -> bytes:
    """Save a workbook with no times in it, so that the same table gives the same bytes."""
    from openpyxl.writer.excel import ExcelWriter

    book.properties.created = book.properties.modified = datetime(2000, 1, 1)
    dated, undated = io.BytesIO(), io.BytesIO()
    with using_temporary_files(), zipfile.ZipFile(dated, "w") as archive:
        ExcelWriter(book, archive).save()
    with zipfile.ZipFile(dated) as parts, zipfile.ZipFile(undated, "w") as archive:
        for name in parts.namelist():
            archive.writestr(zipfile.ZipInfo(name), parts.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()

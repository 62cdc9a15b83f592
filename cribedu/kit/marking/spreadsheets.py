"""Write CSV and workbooks in which users' text stays text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import zip_longest

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from cribedu.display.files import using_temporary_files

# Write CSV in which users' text stays text.

# Any apostrophes are included so that `unguarded` exactly undoes `_guarded`.
_FORMULA = re.compile("'*[=+@＝＋＠－-]")


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguarded(text: str) -> str:
    """Remove the apostrophe that kept a name like "=Sam" from becoming a formula."""
    return text.removeprefix("'") if _FORMULA.match(text) else text


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel garbles names."""
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Where Excel splits on semicolons, an unquoted one could start a formula in a new cell.
        writer = quoting if any(";" in str(cell) for cell in row) else plain
        writer.writerow(map(_guarded, row))
    return text.getvalue().encode("utf-8-sig")


# Write a workbook in which users' text stays text.

_TEXT = "@"
_BOLD = Font(name="Calibri", size=11, bold=True)
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A.


def to_xlsx(sheets: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """Every cell but a number is formatted as text, so 3/13 typed in one is not made a date."""
    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        _fill(book.create_sheet(name), rows)
    return _undated(book)


def _fill(sheet: Worksheet, rows: Sequence[Sequence[object]]) -> None:
    sheet.freeze_panes = "B2"
    for number, values in enumerate(zip_longest(*rows, fillvalue=""), 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width = min(max(9, *(len(str(value)) + 2 for value in values)), 40)
        column.number_format = _TEXT
    for row, values_across in enumerate(rows, 1):
        for place, value in enumerate(values_across, 1):
            if isinstance(value, int):
                sheet.cell(row, place, value)
                continue
            cell = sheet.cell(row, place, _LIKE_AN_ESCAPE.sub("_x005F_", str(value)))
            cell.data_type, cell.number_format = "s", _TEXT  # Or "=Sam" would be a formula.
            if row == 1:
                cell.font = _BOLD


def _undated(book: Workbook) -> bytes:
    """With no times in it, the same table gives the same bytes."""
    book.properties.created = book.properties.modified = datetime(2000, 1, 1)
    dated, undated = io.BytesIO(), io.BytesIO()
    with using_temporary_files(), zipfile.ZipFile(dated, "w") as archive:
        ExcelWriter(book, archive).save()
    with zipfile.ZipFile(dated) as parts, zipfile.ZipFile(undated, "w") as archive:
        for name in parts.namelist():
            archive.writestr(zipfile.ZipInfo(name), parts.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()

"""A workbook's sheets as grids. openpyxl reads them a row at a time, so limits apply as it goes."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from openpyxl import load_workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from cribedu.classroom.reading.grid import A_DATE, MAX_COLUMNS, Budget, Grid, Row, make_row
from cribedu.display.words import quoted

_LAST_ROW = 2**20
# The built-in dates of Chinese, Japanese and Korean Excel, which openpyxl takes for numbers.
_MORE_DATE_FORMATS = {*range(27, 37), *range(50, 59)}
# What openpyxl does not report when it reads a row at a time.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
# Excel's "Strict Open XML Spreadsheet" differs in these names, and openpyxl knows only the usual.
_STRICT_NAMES = {
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
    b' conformance="strict"': b"",
}


def sheet_grids(archive: zipfile.ZipFile, budget: Budget) -> tuple[list[Grid], list[str]]:
    """The visible sheets, and a note for each hidden one."""
    data, grids, notes = _with_usual_names(archive), [], []
    with warnings.catch_warnings(action="ignore"):  # They are about styles that would be lost.
        reader = ExcelReader(data, read_only=True, data_only=True, keep_links=False)
        reader.read()
        for about, part in reader.parser.find_sheets():
            name = about.name
            if about.state != "visible":
                notes.append(f"The sheet {quoted(name)} is hidden, and was not read.")
            elif part.Type.endswith("/worksheet"):
                rows = _rows(reader.wb[name], reader.archive.read(part.target), data, budget)
                grids.append(
                    Grid(partial(list.__iter__, rows), name, how=f"the sheet {quoted(name)}")
                )
    return grids, notes


def _with_usual_names(archive: zipfile.ZipFile) -> io.BytesIO:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as copy:
        for name in set(archive.namelist()):
            part = archive.read(name)
            for strict, usual in _STRICT_NAMES.items():
                part = part.replace(strict, usual)
            copy.writestr(name, part)
    return data


def _rows(sheet: Any, xml: bytes, data: io.BytesIO, budget: Budget) -> list[Row]:
    values: dict[int, dict[int, str]] = {}
    no_result = set()
    for cell in _cells(sheet, budget):
        if text := _text(cell):
            budget.spend(rows=0 if cell.row in values else 1)
            values.setdefault(cell.row, {})[cell.column] = text
        elif cell.data_type != "str":  # That is a formula which gave "".
            no_result.add((cell.row, cell.column))
    if no_result and _FORMULA.search(xml):  # One that was never run must not pass for a blank.
        formulas = load_workbook(data, read_only=True, keep_links=False)[sheet.title]
        for cell in _cells(formulas, budget):
            if cell.data_type == "f" and (cell.row, cell.column) in no_result:
                formula = getattr(cell.value, "text", cell.value)
                values.setdefault(cell.row, {})[cell.column] = str(formula)
    for merged in _MERGED.findall(xml):
        _fill_down(values, merged.decode(), budget)
    return [_row(number, values[number]) for number in sorted(values)]


def _cells(sheet: Any, budget: Budget) -> Iterator[Any]:
    """Those that the file has, and not the gaps between them."""
    sheet.reset_dimensions()  # Many programs state them wrongly.
    for row in sheet.iter_rows(max_row=_LAST_ROW):
        budget.spend(unpacked=len(row))
        yield from (cell for cell in row if hasattr(cell, "row"))


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return unescape(value or "")
    if isinstance(value, datetime):
        return str(value)
    if cell.is_date or cell.style_array.numFmtId in _MORE_DATE_FORMATS:
        return A_DATE
    return str(value) if isinstance(value, bool) else f"{value:.15g}"


def _fill_down(values: dict[int, dict[int, str]], merged: str, budget: Budget) -> None:
    """A cell that is merged down several rows says the same of each."""
    column, top, _, bottom = (edge or 0 for edge in range_boundaries(merged))
    if text := values.get(top, {}).get(column):
        below = range(top + 1, min(bottom, _LAST_ROW) + 1)
        budget.spend(unpacked=len(below))
        for number in filter(values.__contains__, below):
            values[number][column] = text


def _row(number: int, values: dict[int, str]) -> Row:
    width = min(max(values), MAX_COLUMNS + 1)  # One over the limit is enough to be refused.
    return make_row(number, (values.get(column, "") for column in range(1, width + 1)))

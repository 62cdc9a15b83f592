"""Step two, rows: a file's bytes as grids of text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from cribedu.display.files import File
from cribedu.display.words import quoted
from cribedu.kit.decoding import Decoded, decode
from cribedu.kit.marking.files import (
    A_DATE,
    MAX_COLUMNS,
    SAVE_AS,
    ZIP,
    Budget,
    Fix,
    Grid,
    ReadOptions,
    Row,
    StoredFile,
    make_row,
    tidy,
    unpacking,
    unzipped,
)
from cribedu.notation import CribbageError

# Text as grids: one for each separator that it might use.

# No file uses the first, so with it each line is one cell.
_SEPARATORS = {"\x1f": "lines", ",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_MAX_LINES_IN_ROW = 50  # Bounds the search for a closing quotation mark.
# A fence round pasted text, or the rule under a table's header. Neither is a row.
_MARKDOWN_LINE = re.compile(r"^ *((`{3,}|~{3,}) ?\w*|(?=.*---)[-|: ]+|={3,}) *$")
_MARKUP = {
    r"\{\\rtf": "rich text (RTF)",
    "%PDF-": "a PDF",
    r"<(!doctype|html|\?xml|table)": "a web page or XML",
}


def text_grids(data: bytes, options: ReadOptions, budget: Budget) -> tuple[list[Grid], list[str]]:
    text, notes = _text_of(data, options)
    for start, kind in _MARKUP.items():
        if re.match(rf"\s*{start}", text, re.IGNORECASE):
            raise CribbageError(f"The file is {kind}. Save it as plain text, CSV or .xlsx.")
    lines = [_MARKDOWN_LINE.sub("", line) for line in io.StringIO(text, newline=None)]
    budget.spend(rows=sum(bool(line.strip(",;\t \n")) for line in lines))
    return [
        Grid(partial(_text_rows, lines, mark), separator=mark, how=f"text split by {name}")
        for mark, name in _SEPARATORS.items()
    ], notes


def _text_of(data: bytes, options: ReadOptions) -> tuple[str, list[str]]:
    """With a note, if its encoding had to be assumed."""
    decoded = _in_encoding(data, options.encoding) if options.encoding else decode(data)
    if "\0" in decoded.text:
        raise CribbageError(f"The file is not text, or is damaged: it has NUL bytes. {SAVE_AS}")
    if options.encoding or decoded.is_unicode:
        return decoded.text, []
    sample = max(re.split("[,;\t\r\n]", decoded.text), key=lambda word: not word.isascii())
    assumed = f"so it was read as {decoded.encoding}, which gives {quoted(sample)}"
    return decoded.text, [
        f"The file is not UTF-8, {assumed}. {options.fixes[Fix.NAME_THE_ENCODING]}"
    ]


def _in_encoding(data: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding), encoding)
    except LookupError as error:
        raise CribbageError(f"{encoding!r} is not an encoding. Try cp1252 or utf-8.") from error
    except UnicodeError as error:
        raise CribbageError(f"The file is not text in {encoding}. {SAVE_AS}") from error


def _text_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """A stray quotation mark spoils only its own line: reading goes on from the next."""
    place = number = 0
    while place < len(lines):
        number += 1
        ahead = lines[place : place + (_MAX_LINES_IN_ROW if '"' in lines[place] else 1)]
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells is None or _swallowed_rows(cells, ahead[: reader.line_num], separator):
            yield _broken_line(number, lines[place], separator)
            place += 1
        else:
            yield make_row(number, cells)
            place += reader.line_num


def _swallowed_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Two stray marks make one legal cell of the rows between them. Any other cell is trusted."""
    if len(lines) == 1:
        return False
    dittos = any("\n" in c and c[0] in (separator, "\n") and c[-1] == separator for c in cells)
    widths = {line.count(separator) + 1 for line in lines}
    return dittos or (len(widths) == 1 and len(cells) < min(widths))


def _broken_line(number: int, line: str, separator: str) -> Row:
    """Strict reading also refuses harmless things, such as a space after a closing quote."""
    if line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return make_row(
            number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        )
    return Row(number, [tidy(line)], "It has a stray quotation mark, or an enormous cell.")


# A workbook's sheets as grids. openpyxl reads them a row at a time, so limits apply as it goes.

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


# The first step: from a file to grids, trusting what each format says.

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
    pass  # MERGED  # Late: openpyxl is slow to load.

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

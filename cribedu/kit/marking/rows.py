"""Step two, rows: a file's bytes as grids of text, and rows written back as a file.

A workbook gives a grid for each visible sheet, and text gives a grid for each separator that it
might use. Which grid holds the table is left to the next step. After `open_source`, the file deals
with text, then workbooks, and an answers.csv that Excel has put in one column. Last comes writing,
in which users' text stays text and never becomes a formula.
"""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from cribedu.display.files import File, using_temporary_files
from cribedu.display.words import quoted
from cribedu.kit.marking.files import (
    SAVE_AS,
    ZIP,
    Budget,
    Fix,
    ReadOptions,
    StoredFile,
    decode,
    tidy,
    unpacking,
    unzipped,
)
from cribedu.notation import CribbageError

if TYPE_CHECKING:
    import openpyxl
    from openpyxl.worksheet.worksheet import Worksheet as Sheet

# The readers know our own files by these.
ANSWERS_HEADER = ("student", "question", "hand", "starter", "mode", "answer")
"""The header of answers.csv, and of a workbook's key."""
KEY_TITLE_START = "cribedu key, version "
KEY_TITLE = f"{KEY_TITLE_START}1"
"""The first cell of the sheet that holds a workbook's key. The worksheet's link is beside it."""
TOTALS = ("Student", "Correct", "Answered", "Questions")
"""The first headings of any saved marks."""

A_DATE = "a date"
"""What a cell is read as if it is formatted as a date, but its date is not known."""
_MAX_COLUMNS = 1000
_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    number: int
    """The number that a spreadsheet shows, from 1."""
    cells: list[str]
    fault: str = ""
    """Why the row could not be split into cells, if it could not."""

    def cell(self, column: int) -> str:
        """Return the text in a column, which is empty beyond the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


class Grid(NamedTuple):
    """One way to see a file as rows: a sheet of a workbook, or text split on one separator."""

    rows: Callable[[], Iterator[Row]]
    sheet: str = ""
    separator: str = ""
    how: str = ""
    """How the grid was read, in words for the report."""


class Source(NamedTuple):
    """A file that has been read into rows, but not yet understood."""

    name: str
    grids: list[Grid]
    notes: list[str]
    name_columns: Sequence[str]
    """Headings that a teacher typed for the names in this file."""

    @property
    def sheets(self) -> list[Grid]:
        return [grid for grid in self.grids if grid.sheet]


def open_source(file: StoredFile, options: ReadOptions, budget: Budget) -> Source:
    """Read a file as a workbook or as text, going by its bytes and not by its name."""
    data = file.whole()
    if data.startswith(_OLD_OFFICE_FILE):
        raise CribbageError(f"The file is an old .xls file, or has a password. {SAVE_AS}")
    if data.startswith(ZIP):
        grids, notes = _workbook_grids(file.name, data, budget)
    else:
        grids, notes = _text_grids(data, options, budget)
    return Source(file.name, _unfolded(grids) or grids, notes, file.name_columns)


def one_source(file: File, options: ReadOptions) -> Source:
    """Read a file that stands alone, such as a class list or a key. It may be in a zip."""
    budget = Budget()
    budget.spend(stored=len(file.data))
    with ExitStack() as open_zips:
        files = unzipped(StoredFile.of(file), open_zips)
        if len(files) != 1:
            raise CribbageError(
                f"{file.name} holds {len(files)} files, but just one is wanted here."
            )
        budget.spend(unpacked=files[0].size)
        return open_source(files[0], options, budget)


def _tidy_row(number: int, values: Iterable[str]) -> Row:
    cells = [tidy(value) if value else "" for value in values]
    if len(cells) > _MAX_COLUMNS:
        raise CribbageError(
            f"Row {number} has over {_MAX_COLUMNS:,} columns. Delete the spare ones."
        )
    return Row(number, cells)


# Text.

# No file uses the first separator, so it makes each line one cell.
_SEPARATORS = {"\x1f": "lines", ",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_MAX_LINES_IN_ROW = 50  # Bounds the search for a closing quotation mark.
# A fence round pasted text, or the rule under a table's header. Neither is a row.
_MARKDOWN_LINE = re.compile(r"^ *((`{3,}|~{3,}) ?\w*|(?=.*---)[-|: ]+|={3,}) *$")
_MARKUP = {
    r"\{\\rtf": "rich text (RTF)",
    "%PDF-": "a PDF",
    r"<(!doctype|html|\?xml|table)": "a web page or XML",
}


def _text_grids(data: bytes, options: ReadOptions, budget: Budget) -> tuple[list[Grid], list[str]]:
    """Return a grid for each separator, and any note on the encoding."""
    text, notes = _text_of(data, options)
    for start, kind in _MARKUP.items():
        if re.match(rf"\s*{start}", text, re.IGNORECASE):
            raise CribbageError(f"The file is {kind}. Save it as plain text, CSV or .xlsx.")
    lines = [_MARKDOWN_LINE.sub("", line) for line in io.StringIO(text, newline=None)]
    budget.spend(rows=sum(bool(line.strip(",;\t \n")) for line in lines))
    grids = [
        Grid(partial(_text_rows, lines, mark), separator=mark, how=f"text split by {name}")
        for mark, name in _SEPARATORS.items()
    ]
    return grids, notes


def _text_of(data: bytes, options: ReadOptions) -> tuple[str, list[str]]:
    """Return a file's text, with a note if its encoding was guessed or letters are lost."""
    if options.encoding:
        text, guess = _in_encoding(data, options.encoding), None
    else:
        text, guess = decode(data)
    if "\0" in text:
        raise CribbageError(f"The file is not text, or is damaged: it has NUL bytes. {SAVE_AS}")
    fix = options.fixes[Fix.NAME_THE_ENCODING]
    if guess and not text.isascii():
        sample = next(cell for cell in re.split("[,;\t\r\n]", text) if not cell.isascii())
        assumed = f"so it was read as {guess}, which gives {quoted(sample)}"
        return text, [f"The file is not UTF-8, {assumed}. {fix}"]
    if "�" in text:
        return text, [f"Some letters are not UTF-8, or were lost before, and show as �. {fix}"]
    return text, []


def _in_encoding(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError as error:
        raise CribbageError(f"{encoding!r} is not an encoding. Try cp1252 or utf-8.") from error
    except UnicodeError as error:
        raise CribbageError(f"The file is not text in {encoding}. {SAVE_AS}") from error


def _text_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """Split lines into cells. A stray quotation mark spoils only its own line."""
    place = number = 0
    while place < len(lines):
        number += 1
        most_lines = _MAX_LINES_IN_ROW if '"' in lines[place] else 1
        ahead = lines[place : place + most_lines]
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells is None or _swallowed_rows(cells, ahead[: reader.line_num], separator):
            yield _broken_line(number, lines[place], separator)
            place += 1
        else:
            yield _tidy_row(number, cells)
            place += reader.line_num


def _swallowed_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Whether two stray quotation marks have made one legal cell of the rows between them."""
    if len(lines) == 1:
        return False
    between_ditto_marks = any(
        "\n" in cell and cell[0] in (separator, "\n") and cell[-1] == separator for cell in cells
    )
    widths = {line.count(separator) + 1 for line in lines}
    each_line_is_a_row = len(widths) == 1 and len(cells) < min(widths)
    return between_ditto_marks or each_line_is_a_row


def _broken_line(number: int, line: str, separator: str) -> Row:
    """Read again a line that strict CSV refused. A space after a closing quote is harmless."""
    if line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return _tidy_row(
            number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        )
    return Row(number, [tidy(line)], "It has a stray quotation mark, or an enormous cell.")


# Workbooks. openpyxl is slow to load, so each function imports what it needs of it.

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


def _workbook_grids(name: str, data: bytes, budget: Budget) -> tuple[list[Grid], list[str]]:
    """Read a zip that is an .xlsx workbook, and refuse any other."""
    with unpacking(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        budget.spend(unpacked=sum(member.file_size for member in archive.infolist()))
        parts = archive.namelist()
        if "xl/workbook.xml" in parts:
            return _sheet_grids(archive, budget)
    kind = "an OpenDocument file" if "mimetype" in parts else "a zip or a document, not a workbook"
    raise CribbageError(f"The file is {kind}. {SAVE_AS}")


def _sheet_grids(archive: zipfile.ZipFile, budget: Budget) -> tuple[list[Grid], list[str]]:
    """Return a grid for each visible sheet, and a note for each hidden sheet."""
    from openpyxl.reader.excel import ExcelReader

    data, grids, notes = _with_usual_names(archive), [], []
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles that it drops.
        reader = ExcelReader(data, read_only=True, data_only=True, keep_links=False)
        reader.read()
        for listing, part in reader.parser.find_sheets():
            name = listing.name
            if listing.state != "visible":
                notes.append(f"The sheet {quoted(name)} is hidden, and was not read.")
            elif part.Type.endswith("/worksheet"):
                rows = _sheet_rows(reader.wb[name], reader.archive.read(part.target), data, budget)
                grids.append(Grid(rows.__iter__, name, how=f"the sheet {quoted(name)}"))
    return grids, notes


def _with_usual_names(archive: zipfile.ZipFile) -> io.BytesIO:
    """Copy a workbook, with any names of Excel's strict format changed to the usual ones."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as copy:
        for name in set(archive.namelist()):
            part = archive.read(name)
            for strict, usual in _STRICT_NAMES.items():
                part = part.replace(strict, usual)
            copy.writestr(name, part)
    return data


def _sheet_rows(sheet: Any, xml: bytes, data: io.BytesIO, budget: Budget) -> list[Row]:
    """Read a sheet a row at a time, so that the limits apply before all of it is in memory."""
    from openpyxl import load_workbook

    values: dict[int, dict[int, str]] = {}
    no_result = set()
    for cell in _cells(sheet, budget):
        if text := _cell_text(cell):
            budget.spend(rows=0 if cell.row in values else 1)
            values.setdefault(cell.row, {})[cell.column] = text
        elif cell.data_type != "str":  # That is a formula which gave "".
            no_result.add((cell.row, cell.column))
    if no_result and _FORMULA.search(xml):  # A formula that never ran must not pass for a blank.
        formulas = load_workbook(data, read_only=True, keep_links=False)[sheet.title]
        for cell in _cells(formulas, budget):
            if cell.data_type == "f" and (cell.row, cell.column) in no_result:
                formula = getattr(cell.value, "text", cell.value)
                values.setdefault(cell.row, {})[cell.column] = str(formula)
    for merged in _MERGED.findall(xml):
        _fill_down(values, merged.decode(), budget)
    return [_row_with_gaps(number, values[number]) for number in sorted(values)]


def _cells(sheet: Any, budget: Budget) -> Iterator[Any]:
    """Return the cells that the file holds, without the gaps between them."""
    sheet.reset_dimensions()  # Many programs state a sheet's size wrongly.
    for row in sheet.iter_rows(max_row=_LAST_ROW):
        budget.spend(unpacked=len(row))
        yield from (cell for cell in row if hasattr(cell, "row"))


def _cell_text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None or isinstance(value, str):
        return unescape(value or "")
    if isinstance(value, datetime):
        return str(value)
    if cell.is_date or cell.style_array.numFmtId in _MORE_DATE_FORMATS:
        return A_DATE
    return str(value) if isinstance(value, bool) else f"{value:.15g}"


def _fill_down(values: dict[int, dict[int, str]], merged: str, budget: Budget) -> None:
    """Copy the text of a cell that is merged downward into each row that it covers."""
    from openpyxl.utils import range_boundaries

    column, top, _, bottom = (edge or 0 for edge in range_boundaries(merged))
    if text := values.get(top, {}).get(column):
        below = range(top + 1, min(bottom, _LAST_ROW) + 1)
        budget.spend(unpacked=len(below))
        for number in filter(values.__contains__, below):
            values[number][column] = text


def _row_with_gaps(number: int, values: dict[int, str]) -> Row:
    width = min(max(values), _MAX_COLUMNS + 1)  # One over the limit is enough to be refused.
    return _tidy_row(number, (values.get(column, "") for column in range(1, width + 1)))


# An Excel that splits on semicolons puts each line of answers.csv whole in column A.


def _unfolded(grids: Iterable[Grid]) -> list[Grid]:
    """Split an answers.csv that has all of its fields in one column. Give [] for any other file."""
    for grid in filter(_is_folded, grids):
        how = f"{grid.how}, with all the fields in one column"
        return [grid._replace(rows=partial(_split_first_column, grid), how=how)]
    return []


def _is_folded(grid: Grid) -> bool:
    if not (grid.sheet or grid.separator in (";", "\t", ",")):
        return False
    if next(grid.rows(), Row(0, [])).cell(0) != ",".join(ANSWERS_HEADER):
        return False
    if grid.sheet or grid.separator == ",":
        return True
    # Split by semicolons or tabs, a healthy answers.csv is one column too, with nothing beside it.
    commas = len(ANSWERS_HEADER) - 1
    return any(len(row.cells) > 1 and row.cells[0].count(",") >= commas for row in grid.rows())


def _split_first_column(grid: Grid) -> Iterator[Row]:
    """Split column A at its commas. The answer is at the end of that cell, or in one beside it."""
    for row in (row for row in grid.rows() if row.cells):
        fields = next(csv.reader([row.cells[0][: csv.field_size_limit()]]), [])
        beside = [cell for cell in row.cells[1:] if cell] if row.number > 1 else []
        in_the_line = fields[:-1] if beside and fields[-1:] == [""] else fields
        yield _tidy_row(row.number, in_the_line + beside)._replace(fault=row.fault)


# Writing CSV.

# Any apostrophes are included so that `unguarded` exactly undoes `_guarded`.
_LIKE_A_FORMULA = re.compile("'*[=+@＝＋＠－-]")


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _LIKE_A_FORMULA.match(value) else value


def unguarded(text: str) -> str:
    """Remove the apostrophe that kept a name like "=Sam" from becoming a formula."""
    return text.removeprefix("'") if _LIKE_A_FORMULA.match(text) else text


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Write CSV in UTF-8, with the byte-order mark without which Excel garbles names."""
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Where Excel splits on semicolons, an unquoted one could start a formula in a new cell.
        writer = quoting if any(";" in str(cell) for cell in row) else plain
        writer.writerow(map(_guarded, row))
    return text.getvalue().encode("utf-8-sig")


# Writing workbooks.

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

"""Text as grids: one for each separator that it might use."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial

from cribedu.classroom.reading.grid import SAVE_AS, Budget, Grid, Row, make_row, tidy
from cribedu.classroom.reading.options import Fix, ReadOptions
from cribedu.decoding import Decoded, decode
from cribedu.display.words import quoted
from cribedu.notation import CribbageError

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

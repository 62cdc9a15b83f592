"""Names as they are pasted from a document, an email or a spreadsheet, with what surrounds them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cribedu.classroom._csv import unguarded
from cribedu.classroom.reading._columns import name_role_of
from cribedu.classroom.reading.ids import EMAIL, Ids
from cribedu.classroom.reading.names import SUMMARY
from cribedu.classroom.reading.options import Fix, Fixable
from cribedu.classroom.reading.sources import Source
from cribedu.display.words import quoted
from cribedu.notation import CribbageError

ADDRESS = re.compile(r"(?<![\w.+'’-])([\w.+'’-]+@[\w-]+(?:\.[\w-]+)+)")
_AROUND_A_NAME = ' \t,;:"<>[]–-'
_ITEM_MARK = re.compile(r"\d{1,3}[.)]\s*(?=[^\d\s])|\d{1,3}[.)]\s+|[•*–-]\s+")
_BARE_NUMBER = re.compile(r"(\d{1,3})\s+(?=\S)")
_ADDRESSES_LEFT_OUT = "Email addresses were left out of the names."
_SUFFIX = re.compile(r", (jr|sr|ii|iii|iv)\b\.?", re.IGNORECASE)
_LIST = r"\b(list|register)\b"  # These are surnames too, so they make no title by themselves.
_TITLE = re.compile(
    r"\b(names|roster|students|pupils|learners)\b|^(class|year|grade|period|form|group|set) ?\d|"
    rf"(\b(class|student|pupil|learner|name|group|form|set)|^\d+\w?|^the) {_LIST}|"
    rf"^{_LIST}( of | for |:|$)|^#+ \D",
    re.IGNORECASE,
)


class _Line(NamedTuple):
    number: int
    text: str
    """With a tab between its cells."""


def lines_of_names(source: Source) -> list[tuple[str, Ids]]:
    """There must be one column, apart from numbering and addresses. "Last, First" is one name."""
    lines = _without_titles(list(_lines(source)), source)
    texts = _without_numbering([line.text for line in lines], source.notes)
    lines = [line._replace(text=text) for line, text in zip(lines, texts, strict=True)]
    if lines and all(ADDRESS.fullmatch(line.text) for line in lines):
        source.notes.append("There are no names, so students go by their address.")
        return [(line.text, {}) for line in lines]
    if len(lines) == 1 and (names := _run_on(lines[0].text)):
        source.notes.append(f"The one line was split at its commas, into {len(names)} names.")
        return [(name, {}) for name in names]
    in_pairs = all(_could_be_two_names(line.text) for line in lines)
    found = [
        (_one_name(text, line, source, in_pairs and not ids), ids)
        for line in lines
        for text, ids in _people(line.text)
    ]
    if any(ids for _, ids in found):
        source.notes.append(_ADDRESSES_LEFT_OUT)
    return found


def names_in_cells(cells: Sequence[tuple[str, Ids]], notes: list[str]) -> list[tuple[str, Ids]]:
    """Take numbering and addresses out of the names in a column that has a heading."""
    texts = _without_numbering([text for text, _ in cells], notes)
    found = [
        (" ".join(name.split()) or address[EMAIL], address | ids)
        for text, (_, ids) in zip(texts, cells, strict=True)
        for name, address in _people(text)
    ]
    if [name for name, _ in found] != texts:
        notes.append(_ADDRESSES_LEFT_OUT)
    return found


def bare_name(text: str) -> str:
    """Take the number or bullet from before one name, and the address from beside it."""
    return _people(_unmarked(text, _ITEM_MARK))[0][0]


def _lines(source: Source) -> Iterator[_Line]:
    sheets = [grid for grid in source.grids if grid.sheet and any(grid.rows())]
    if len(sheets) > 1:
        raise CribbageError(f"{source.name} has several sheets. Put 'name' above the names.")
    for grid in sheets or [grid for grid in source.grids if grid.separator == "\t"]:
        for row in grid.rows():
            cells = [text for cell in row.cells if (text := cell.strip(",; "))]
            if cells and SUMMARY.fullmatch(cells[0]):
                source.notes.append(f"Row {row.number}, {quoted(cells[0])}, is not a student.")
            elif cells:
                yield _Line(row.number, "\t".join(cells))


def _without_titles(lines: list[_Line], source: Source) -> list[_Line]:
    while lines[1:] and _is_title(lines[0].text):
        source.notes.append(f"Taken as a title, and not a name: {quoted(lines.pop(0).text)}.")
    if lines and re.search(_LIST, lines[0].text, re.IGNORECASE):
        source.notes.append(f"Taken as a name: {quoted(lines[0].text)}. If it is not, delete it.")
    return lines


def _is_title(text: str) -> bool:
    is_an_item = _ITEM_MARK.match(text) or ADDRESS.search(text)
    return not is_an_item and bool(_TITLE.search(text) or name_role_of(text))


def _without_numbering(texts: list[str], notes: list[str]) -> list[str]:
    """A number with no full stop after it could be part of a name, unless they count up from 1."""
    numbers = [found and int(found[1]) for found in map(_BARE_NUMBER.match, texts)]
    mark = _BARE_NUMBER if numbers == list(range(1, len(texts) + 1)) else _ITEM_MARK
    bare = [_unmarked(text, mark) for text in texts]
    if bare != texts:
        notes.append("The list's numbers or bullets were left out of the names.")
    return bare


def _unmarked(text: str, mark: re.Pattern[str]) -> str:
    return text[found.end() :] if (found := mark.match(text)) else text


def _run_on(text: str) -> list[str]:
    """Three or more full names with commas between. Fewer or shorter could be "Last, First"."""
    names = [name.strip() for name in re.split(r",(?: and )?", text)]
    plain = not re.search(r"[\t;@]", text) and all(" " in name for name in names)
    return [_unmarked(name, _ITEM_MARK) for name in names] if plain and len(names) > 2 else []


def _could_be_two_names(text: str) -> bool:
    parts = _SUFFIX.sub("", text).split(",")
    return len(parts) == 2 and all(" " in part.strip() for part in parts)


def _people(text: str) -> list[tuple[str, Ids]]:
    """An email's "To" line has several, each with an address after the name."""
    *pieces, rest = ADDRESS.split(re.sub(rf"\({ADDRESS.pattern}\)", r"\1", text))
    if not pieces:
        return [(text, {})]
    names, addresses = [each.strip(_AROUND_A_NAME) for each in pieces[::2]], pieces[1::2]
    if rest := rest.strip(_AROUND_A_NAME):  # The name itself, or another column.
        names[-1] = f"{names[-1]}\t{rest}".strip()
    return [(name, {EMAIL: address}) for name, address in zip(names, addresses, strict=True)]


def _one_name(text: str, line: _Line, source: Source, in_pairs: bool) -> str:
    in_a_cell = any(grid.sheet for grid in source.grids)
    if not text:
        fault = "has an email address, but no name"
    elif "\t" in text or (not in_a_cell and re.search(r";|,\S", text)):
        fault = "has several columns"
    elif in_pairs or _SUFFIX.sub("", text).count(",") > 1:
        fault = "has commas that could be within a name or between names"
    else:
        return unguarded(text)
    raise Fixable(f"Row {line.number} of {source.name} {fault}.", Fix.TIDY_THE_CLASS_LIST)

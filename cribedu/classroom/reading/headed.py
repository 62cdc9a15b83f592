"""Find the header in a grid, hand out the rows under it, and note which columns were used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from cribedu.classroom.reading import _columns as columns
from cribedu.classroom.reading._columns import find_columns, mentions_cards, role_of
from cribedu.classroom.reading.grid import Grid, Row
from cribedu.classroom.reading.sources import Source
from cribedu.display.words import listed, quoted
from cribedu.notation import CribbageError

_HEADER_ROWS = 50
"""The header is looked for among this many rows that are not blank."""


class Problem(NamedTuple):
    """Something in a file that could not be used as it stands."""

    row: int
    """0 if it is about a whole file."""
    column: str
    message: str

    def __str__(self) -> str:
        column = f", column {quoted(self.column, 60)}" if self.column else ""
        return f"Row {self.row}{column}: {self.message}" if self.row else self.message


class CellError(CribbageError):
    def __init__(self, column: str, message: str) -> None:
        super().__init__(message)
        self.column = column


@contextmanager
def blame(column: str) -> Iterator[None]:
    """Lay any error about input at this column's door."""
    try:
        yield
    except CribbageError as error:
        raise CellError(column, str(error)) from error


@dataclass
class HeadedGrid:
    """A grid, and the row of it that is the header."""

    grid: Grid
    header: Row
    notes: list[str]
    problems: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        headings = self.header.cells
        self._columns = find_columns(headings)
        self.roles = set(self._columns)
        self.spare = [i for i in range(len(headings)) if not role_of(headings[i])]
        """The columns that have no role."""
        self.used: set[int] = set()
        for role, indexes in self._columns.items():
            best = self._columns[role] = columns.preferred(role, headings, indexes)
            if len(best) == 1 < len(indexes) and role not in columns.NAME_ROLES:
                others = listed((quoted(headings[i]) for i in indexes if i not in best), "or")
                self.notes.append(
                    f"The {role} is read from {quoted(headings[best[0]])}, not {others}."
                )

    def column(self, role: str) -> int | None:
        indexes = self._columns.get(role, [])
        if len(indexes) > 1:
            raise columns.ambiguous(role, [self.header.cells[index] for index in indexes])
        self.used.update(indexes)
        return indexes[0] if indexes else None

    def left_out(self) -> list[str]:
        return [text for n, text in enumerate(self.header.cells) if text and n not in self.used]

    def heading(self, role: str) -> str:
        index = self.column(role)
        return "" if index is None else self.header.cells[index]

    def cell(self, row: Row, role: str) -> str:
        index = self.column(role)
        return "" if index is None else row.cells[index]

    def rows(self) -> Iterator[Row]:
        """The rows under the header, padded to its width. Broken ones become problems."""
        width = len(self.header.cells)
        for row in self.grid.rows():
            if row.number == self.header.number or not any(row.cells):
                continue
            if row.number < self.header.number:
                if _looks_like_data(row, self.header):
                    message = (
                        f"It is above the header, in row {self.header.number}, so was not read."
                    )
                    self.problems.append(Problem(row.number, "", message))
            elif row.fault:
                self.problems.append(Problem(row.number, "", row.fault))
            elif row.cells == self.header.cells:
                self.notes.append(f"Row {row.number} repeats the header, and was passed over.")
            elif self.grid.separator and any(row.cells[width:]):
                message = (
                    f"It has more cells than the header's {width}. Put quotation marks round "
                    f"any cell that contains {self.grid.separator!r}."
                )
                self.problems.append(Problem(row.number, str(width + 1), message))
            else:
                yield row._replace(cells=row.cells + [""] * (width - len(row.cells)))

    @contextmanager
    def reporting(self, row: Row) -> Iterator[None]:
        """Turn an unreadable cell into a problem, and carry on."""
        try:
            yield
        except CellError as error:
            self.problems.append(Problem(row.number, error.column, str(error)))


def find_header(source: Source, is_header: Callable[[list[str]], bool]) -> HeadedGrid | None:
    found = [
        HeadedGrid(grid, header, list(source.notes))
        for grid in source.grids
        if (header := _best_header(grid, is_header))
    ]
    if not found:
        return None
    if found[0].grid.separator:  # The right separator splits the header into the most.
        return max(found, key=lambda table: (_fullness(table.header), -table.header.number))
    found[0].problems += [
        Problem(
            other.header.number,
            "",
            f"The sheet {quoted(other.grid.sheet)} has a table too, which was not read. "
            f"Only {quoted(found[0].grid.sheet)} was. Save the other as a file of its own.",
        )
        for other in found[1:]
    ]
    with_tables = [table.grid for table in found]
    found[0].notes += [
        f"The sheet {quoted(grid.sheet)} has no header row, and was not read."
        for grid in source.grids
        if grid not in with_tables and any(_top(grid))
    ]
    return found[0]


def require_header(
    source: Source, is_header: Callable[[list[str]], bool], wanted: str
) -> HeadedGrid:
    if table := find_header(source, is_header):
        return table
    tops = [row.cells for grid in source.grids for row in _top(grid)]
    if not tops:
        raise CribbageError(f"{source.name} is empty.")
    nearest = max(tops, key=lambda cells: len(find_columns(cells)))
    raise CribbageError(
        f"Found no header row in {source.name}. It needs {wanted} "
        f"The nearest row has {quoted(', '.join(nearest), 120)}."
    )


def _best_header(grid: Grid, is_header: Callable[[list[str]], bool]) -> Row | None:
    """A title such as "Hands" can pass for a header, so the first match is not always right."""
    headers = {row.number: row for row in _top(grid) if is_header(row.cells)}

    def merit(row: Row) -> tuple[int, bool, bool]:
        roles, cells = _fullness(row)
        below = headers.get(row.number + 1)
        return roles, cells > 1, below is None or below.cells == row.cells

    return max(headers.values(), key=merit, default=None)


def _looks_like_data(row: Row, header: Row) -> bool:
    """Tell a title from a row that was sorted above the header."""
    as_full = _fullness(row)[1] >= max(_fullness(header)[1] - 1, 3)
    return (as_full and any(map(str.isdigit, row.cells))) or any(map(mentions_cards, row.cells))


def _fullness(row: Row) -> tuple[int, int]:
    roles = {role_of(cell) or columns.name_role_of(cell) for cell in row.cells} - {None}
    return len(roles), sum(map(bool, row.cells))


def _top(grid: Grid) -> Iterator[Row]:
    return islice((row for row in grid.rows() if any(row.cells)), _HEADER_ROWS)

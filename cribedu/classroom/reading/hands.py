"""Read a table that has a hand in each row, and no answers."""

from cribedu.classroom.reading._columns import find_columns, has_cards
from cribedu.classroom.reading.cells import question_in_row, refuse_doubtful_columns
from cribedu.classroom.reading.headed import CellError, HeadedGrid, require_header
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.sources import one_source
from cribedu.classroom.reading.stored import load
from cribedu.display.files import PathLike
from cribedu.explanation import Explanation
from cribedu.notation import CribbageError
from cribedu.questions.hands import HandQuestion


def read_hands(file: PathLike, encoding: str | None) -> tuple[dict[int, Explanation], HeadedGrid]:
    table = require_header(
        one_source(load(file), ReadOptions(encoding)),
        lambda cells: has_cards(set(find_columns(cells))),
        "a column 'hand' (or 'card1' to 'card4'), and usually 'starter' and 'mode'.",
    )
    refuse_doubtful_columns(table)
    counts = {}
    for row in table.rows():
        with table.reporting(row):
            if not isinstance(question := question_in_row(table, row), HandQuestion):
                raise CellError(table.heading("mode"), "This question is not a hand to score.")
            counts[row.number] = question.count
    if not counts and not table.problems:
        raise CribbageError("The file has a header, but no hands under it.")
    return counts, table

"""Write CSV in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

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

"""Tell a pandas Series of scores from one of counts, which has the scores in its index."""

from typing import Any

from cribedu.errors import CribbageError
from cribedu.scoring import PARTS

_COUNTS = {"count", "counts", "ways", "cases", "n", "frequency", "freq", "size", "proportion"}
_SCORES = {"score", "scores", "total", "totals", "points", *PARTS}


def scores_or_counts(data: Any) -> Any:
    """A mapping for a Series of counts. Anything else that is not in doubt stays as it is."""
    if hasattr(data, "columns"):
        raise CribbageError(
            'That is a whole table. For a column of scores, give table["score"]. For counts, '
            'give dict(zip(table["score"], table["count"])).'
        )
    if not hasattr(data, "value_counts") or not hasattr(data, "index"):
        return data
    return data.to_dict() if _holds_counts(data) else data


def _holds_counts(series: Any) -> bool:
    index, name = series.index, str(series.name).lower()
    if not index.is_unique or index.nlevels > 1 or not all(map(_could_be_a_score, index)):
        return False
    numbers_its_rows = index.name is None and list(index) == list(range(len(index)))
    if name in _COUNTS:
        if name == "count" or not numbers_its_rows:
            return True
    elif index.name is None:
        if numbers_its_rows or series.name is not None:  # Some rows of a table's column.
            return False
    elif name not in _SCORES and (series.name is None or str(index.name).lower() in _SCORES):
        return True
    raise CribbageError(
        "That Series could hold scores, or how often each score in its index came up. "
        "For scores, give list(series). For counts, give series.to_dict()."
    )


def _could_be_a_score(label: object) -> bool:
    return isinstance(label, int | float)

"""Tell a pandas Series of scores from one of counts, which has the scores in its index."""

import re
from typing import Any

from cribedu.errors import CribbageError
from cribedu.scoring import PARTS

_WORDS_FOR_COUNTS = {
    *("count", "counts", "ways", "cases", "n", "frequency", "freq", "size", "proportion"),
    *("times", "many", "often", "tally", "occurrences"),
}
_WORDS_FOR_SCORES = {"score", "scores", "total", "totals", "points", "pts", *PARTS}


def scores_or_counts(data: Any) -> Any:
    """Turn a Series of counts into a mapping. Other data that is not in doubt stays as it is."""
    if hasattr(data, "columns"):
        raise CribbageError(
            'That is a whole table. For a column of scores, give table["score"]. For counts, '
            'give dict(zip(table["score"], table["count"])).'
        )
    if not hasattr(data, "value_counts") or not hasattr(data, "index"):
        return data
    return data.to_dict() if _holds_counts(data) else data


def _holds_counts(series: Any) -> bool:
    """Decide by the names of the Series and its index, and refuse if they do not settle it."""
    index = series.index
    if not index.is_unique or index.nlevels > 1 or not all(map(_could_be_a_score, index)):
        return False
    is_named_for_scores = _is_named(series, _WORDS_FOR_SCORES)
    numbers_its_rows = index.name is None and list(index) == list(range(len(index)))
    if _is_named(series, _WORDS_FOR_COUNTS):
        if series.name == "count" or not numbers_its_rows:
            return True
    elif index.name is None:
        is_a_plain_column = numbers_its_rows and hasattr(index, "step")  # Only a RangeIndex has it.
        # A renamed value_counts() has the largest first, under any name, even "total".
        may_be_a_tally = series.name != "score" and series.is_monotonic_decreasing
        if is_a_plain_column or (is_named_for_scores and not may_be_a_tally):
            return False
    elif not is_named_for_scores and (series.name is None or _is_named(index, _WORDS_FOR_SCORES)):
        return True
    raise CribbageError(
        "That Series could hold scores, or how often each score in its index came up. "
        "For scores, give list(series). For counts, give series.to_dict()."
    )


def _is_named(column: Any, words: set[str]) -> bool:
    return bool(words & set(re.findall("[a-z]+", str(column.name).lower())))


def _could_be_a_score(label: object) -> bool:
    return isinstance(label, int | float)

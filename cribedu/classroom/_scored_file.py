"""Score a whole table of hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from cribedu.classroom.reading.hands import read_hands
from cribedu.classroom.reading.headed import Problem
from cribedu.display.files import PathLike
from cribedu.display.html import aside, framed, joined
from cribedu.display.results import hands_table
from cribedu.display.words import plural
from cribedu.explanation import Explanation


@dataclass(frozen=True, slots=True, repr=False)
class ScoredFile(Sequence[Explanation]):
    """The explanations of a table's readable rows, in order."""

    _counts: tuple[Explanation, ...]
    rows: tuple[int, ...]
    """The row that each came from."""
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]

    @overload
    def __getitem__(self, index: int) -> Explanation: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Explanation]: ...
    def __getitem__(self, index: int | slice) -> Explanation | Sequence[Explanation]:
        return self._counts[index]

    def __len__(self) -> int:
        return len(self._counts)

    def __str__(self) -> str:
        return hands_table(self.rows, self).text()

    def __repr__(self) -> str:
        return f"<ScoredFile: {plural(len(self), 'hand')}, {plural(len(self.problems), 'problem')}>"

    def _repr_html_(self) -> str:
        remarks = joined(map(aside, (*self.problems, *self.notes)))
        return framed(remarks + hands_table(self.rows, self).html())


def score_file(file: PathLike, *, encoding: str | None = None) -> ScoredFile:
    """Explain each row of a CSV, TSV or xlsx table. Unreadable rows go in `.problems`."""
    counts, table = read_hands(file, encoding)
    return ScoredFile(
        tuple(counts.values()), tuple(counts), tuple(table.problems), tuple(table.notes)
    )

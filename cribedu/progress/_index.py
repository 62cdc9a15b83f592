"""A log's records in memory, filed so that no look-up has to go through them all."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from cribedu.progress.entries import LogEntry
from cribedu.progress.format import Record

time_of = attrgetter("at")


class Index:
    """Every list is oldest first, and has each record once."""

    def __init__(self) -> None:
        self.all: list[Record] = []
        self.ids: set[str] = set()
        self._filed: dict[tuple[type[LogEntry], str | None], list[Record]] = defaultdict(list)

    def of(self, kind: type[LogEntry], subject: str | None = None) -> Sequence[Record]:
        return self.all if kind is LogEntry else self._filed[kind, subject]

    def add(self, records: Iterable[Record]) -> bool:
        """Gives whether any was new."""
        unique = {record.id: record for record in records if record.id not in self.ids}
        new = sorted(unique.values(), key=time_of)
        in_order = not (new and self.all) or self.all[-1].at <= new[0].at
        self.all += new
        self.ids.update(unique)
        for record in new:
            self._filed[record.kind, None].append(record)
            self._filed[record.kind, record.subject].append(record)
        if not in_order:
            for each in (self.all, *self._filed.values()):
                each.sort(key=time_of)
        return bool(new)

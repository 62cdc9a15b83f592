"""Who is in a class, and which student a name in a file stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cribedu.classroom.reading._name_lines import bare_name
from cribedu.classroom.reading.ids import EMAIL, SECTION, Ids
from cribedu.kit.names import Register, unaccented


class Person(NamedTuple):
    """The name and the IDs that one row of a file gives."""

    name: str
    ids: Ids

    def named_with(self, heading: str) -> str:
        """Add the ID under this heading to the name, to tell this person from a namesake."""
        return f"{self.name} ({self.ids[heading]})"


def telling_heading(rows: Sequence[Ids]) -> str | None:
    """Find an ID that all of these rows have, and in which they differ.

    One student can be in two sections, so a section tells nobody apart. An address is the last
    choice, since the ID is printed on a paper and typed at a link.
    """
    shared = [each for each in rows[0] if each != SECTION and all(each in ids for ids in rows)]
    differing = (each for each in shared if len({ids[each].casefold() for ids in rows}) > 1)
    return min(differing, key=lambda heading: heading == EMAIL, default=None)


@dataclass(frozen=True)
class Roster:
    """A class, in the order of its list. It is empty if no class list was given."""

    students: dict[str, Ids] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """These say what was left out of the list, or changed in it."""
    namesakes: dict[str, list[str]] = field(default_factory=dict)
    """For each name that several students share, the names by which they are told apart."""

    @cached_property
    def register(self) -> Register:
        return Register([*self.students, *self.namesakes])

    def candidates(self, name: str) -> list[str]:
        """List the students whom this name could stand for."""
        fitting = self.register.candidates(name) or self.register.candidates(bare_name(name))
        return [student for each in fitting for student in self.namesakes.get(each, [each])]

    def find(self, name: str) -> str | None:
        candidates = self.candidates(name)
        return candidates[0] if len(candidates) == 1 else None

    def told_apart(self, people: Sequence[Person], answered: Sequence[object]) -> list[str]:
        """Give a name for each row of a table of answers, so that no two students share a name.

        `answered` says which question each row answers. Where the class list lacks a name, only
        two rows that answer the same question under different IDs show two students. An ID that
        merely counts a student's rows does not.
        """
        rows: dict[str, list[Ids]] = defaultdict(list)
        times: Counter[tuple[str, object]] = Counter()
        for person, question in zip(people, answered, strict=True):
            rows[person.name.casefold()].append(person.ids)
            times[person.name.casefold(), question] += 1
        repeated = {name for (name, _), count in times.items() if count > 1}
        headings = {name: telling_heading(rows[name]) for name in repeated}
        return [self._name_for(each, headings.get(each.name.casefold())) for each in people]

    def _name_for(self, person: Person, heading: str | None) -> str:
        candidates = self.candidates(person.name)
        if len(candidates) == 1:
            return person.name
        own = _identifying(person.ids)
        matches = [each for each in candidates if own & _identifying(self.students[each])]
        if len(matches) == 1:
            return matches[0]
        return person.named_with(heading) if heading else person.name

    def one_spelling_each(
        self, typed: Iterable[str], tables: Iterable[Iterable[str]], keys: Iterable[Sequence[str]]
    ) -> Mapping[str, str]:
        """Map each typed name to the class list's spelling, or else to the fullest that was typed.

        Names that differ only in case or accents are one student. They stay apart if the class
        list or a key has both, or if they differ in accents and one table has both.
        """
        names, lists = dict.fromkeys(typed), [self.register.names, *keys]
        twins = {name for each in lists for name in _repeats(map(str.casefold, each))}
        accent_twins = {
            name
            for each in (*lists, *tables)
            for name in _repeats(map(unaccented, set(map(str.casefold, each))))
        }

        def student(name: str) -> str:
            if name.casefold() in twins:
                return name
            return name.casefold() if unaccented(name) in accent_twins else unaccented(name)

        best: dict[str, str] = {}
        for name in sorted(names, key=_carelessness):
            best.setdefault(student(name), name)
        return {name: self.find(name) or best[student(name)] for name in names}


def _identifying(ids: Ids) -> set[tuple[str, str]]:
    return {(heading, value.casefold()) for heading, value in ids.items() if heading != SECTION}


def _repeats(names: Iterable[str]) -> list[str]:
    return [name for name, times in Counter(names).items() if times > 1]


def _carelessness(name: str) -> tuple[bool, bool]:
    """Rank a spelling: one with accents comes first, and then one with capitals in their places."""
    return unaccented(name) == name.casefold(), name.islower() or name.isupper()

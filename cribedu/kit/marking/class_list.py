"""Who is in a class, and which student a name in a file stands for.

The `Roster` comes first. Then comes the reading of a class list, which is a table with a column of
names, or else names as they are pasted from a document or an email.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from os import PathLike as OsPathLike
from typing import NamedTuple, TypeAlias

from cribedu.display.files import File, PathLike
from cribedu.display.words import listed, quoted
from cribedu.kit.marking.columns import (
    EMAIL,
    SECTION,
    SUMMARY,
    HeadedGrid,
    Ids,
    find_header,
    has_column,
    id_columns,
    ids_in,
    name_columns,
    name_role_of,
    named_rows,
    role_of,
)
from cribedu.kit.marking.files import Fix, Fixable, ReadOptions, load, tidy
from cribedu.kit.marking.rows import Source, one_source, unguarded
from cribedu.kit.names import Register, unaccented
from cribedu.notation import CribbageError

ClassList: TypeAlias = File | PathLike | Iterable[str]
"""A class list as a teacher gives it: a file in memory, a path, or the names themselves."""


class Person(NamedTuple):
    """The name and the IDs that one row of a file gives."""

    name: str
    ids: Ids

    def named_with(self, heading: str) -> str:
        """Add the ID under this heading to the name, to tell this person from a namesake."""
        return f"{self.name} ({self.ids[heading]})"


def _telling_heading(rows: Sequence[Ids]) -> str | None:
    """Find an ID that all of these rows have, and in which they differ.

    One student can be in two sections, so a section tells nobody apart. An address is the last
    choice, since the ID is printed on a paper and typed at a link.
    """
    shared = [
        heading for heading in rows[0] if heading != SECTION and all(heading in ids for ids in rows)
    ]
    differing = (
        heading for heading in shared if len({ids[heading].casefold() for ids in rows}) > 1
    )
    return min(differing, key=lambda heading: heading == EMAIL, default=None)


@dataclass(frozen=True)
class Roster:
    """A class, in the order of its list. It is empty if no class list was given."""

    students: dict[str, Ids] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Sentences on what was left out of the list, or changed in it."""
    namesakes: dict[str, list[str]] = field(default_factory=dict)
    """For each name that several students share, the names by which they are told apart."""

    @cached_property
    def register(self) -> Register:
        return Register([*self.students, *self.namesakes])

    def candidates(self, name: str) -> list[str]:
        """List the students whom this name could stand for."""
        fitting = self.register.candidates(name) or self.register.candidates(_bare_name(name))
        return [student for known in fitting for student in self.namesakes.get(known, [known])]

    def find(self, name: str) -> str | None:
        """Return the student whom this name stands for, or None unless just one fits."""
        candidates = self.candidates(name)
        return candidates[0] if len(candidates) == 1 else None

    def told_apart(self, people: Sequence[Person], answered: Sequence[object]) -> list[Person]:
        """Name the person in each row of a table of answers, so that no two students share a name.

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
        headings = {name: _telling_heading(rows[name]) for name in repeated}
        return [
            Person(self._name_for(person, headings.get(person.name.casefold())), person.ids)
            for person in people
        ]

    def _name_for(self, person: Person, heading: str | None) -> str:
        """Return the class list's student who has this person's ID, or add the ID to the name."""
        candidates = self.candidates(person.name)
        if len(candidates) == 1:
            return person.name
        ids = _identifying(person.ids)
        matches = [student for student in candidates if ids & _identifying(self.students[student])]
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
        twins = {name for group in lists for name in _repeats(map(str.casefold, group))}
        accent_twins = {
            name
            for group in (*lists, *tables)
            for name in _repeats(map(unaccented, set(map(str.casefold, group))))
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


# Reading a class list.

_LONGEST_NAME = 120
_ALSO_NAMES = {"first", "last", "student", "pupil"}
_OTHER_HEADINGS = {"", "#", "class", "email", "form", "grade", "group", "id", "name", "year"}


class _NoSuchColumn(CribbageError):
    """The class list lacks the heading that the teacher gave for the names."""


def read_class_list(students: ClassList, options: ReadOptions) -> Roster:
    """Read a class list, and refuse it unless every student can be told from every other."""
    if not isinstance(students, File | str | OsPathLike):
        names = list(students)
        is_a_data_frame = hasattr(students, "columns")
        if is_a_data_frame or not all(isinstance(name, str) for name in names):
            raise CribbageError("students must be a file, or a list of names with none missing.")
        return _with_namesakes_apart([Person(tidy(name), {}) for name in names], [])
    source = one_source(students if isinstance(students, File) else load(students), options)
    column = options.name_column
    if table := find_header(source, lambda cells: _is_header(cells, column)):
        return _with_namesakes_apart(_people_in_table(table, column), table.notes)
    if column:
        raise _NoSuchColumn(f"{source.name} has no column {quoted(column)}.")
    return _with_namesakes_apart(_people_in_lines(source), source.notes)


def roster_for_marking(
    students: ClassList | None, options: ReadOptions
) -> tuple[Roster, ReadOptions]:
    """Read any class list, and give the options with which to read the answers.

    A column of names that the teacher chose may be in the list, in the answers, or in both.
    """
    if students is None:
        return Roster(), options
    is_a_file = isinstance(students, File | str | OsPathLike)
    try:
        return read_class_list(students, options), options._replace(column_is_optional=is_a_file)
    except _NoSuchColumn:
        return read_class_list(students, options._replace(name_column=None)), options


def _with_namesakes_apart(people: list[Person], notes: list[str]) -> Roster:
    """Add an ID to the name of each student who shares that name with another."""
    rows = defaultdict(list)
    for person in people:
        rows[person.name].append(person.ids)
    headings = {name: heading for name, ids in rows.items() if (heading := _telling_heading(ids))}
    names = [p.named_with(headings[p.name]) if p.name in headings else p.name for p in people]
    _refuse_blanks_and_repeats(names)
    namesakes = {
        shared: [name for name, person in zip(names, people, strict=True) if person.name == shared]
        for shared in headings
    }
    notes += [
        f"{len(apart)} students are called {quoted(shared)}, so they go by "
        f"{listed(quoted(name, _LONGEST_NAME) for name in apart)}. "
        "At a worksheet's link, they must type those names."
        for shared, apart in namesakes.items()
    ]
    return Roster(dict(zip(names, (p.ids for p in people), strict=True)), notes, namesakes)


def _refuse_blanks_and_repeats(names: list[str]) -> None:
    if not names or not all(names):
        raise CribbageError("The class list is empty, or has a blank name.")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise CribbageError(
            f"{quoted(name)} is on the class list {times} times. Their marks would be mixed up, "
            "so make each name different, for example with an initial."
        )


def _is_header(cells: list[str], column: str | None) -> bool:
    """Whether a row is a class list's header. There may be none, and "Last, Sam" is a student."""
    words = {cell.casefold().strip("()") for cell in cells}
    if column:
        return has_column(cells, column)
    if any(map(_ADDRESS.search, cells)):
        return False
    # By its words alone, "Full name" is a heading, but "Name Student" could be a person.
    heads_names = any(name_role_of(cell) and (role_of(cell) or len(cells) > 1) for cell in cells)
    might_be_a_name = len(cells) == 2 and words & _ALSO_NAMES and words != {"first", "last"}
    return heads_names and not (might_be_a_name and words.isdisjoint(_OTHER_HEADINGS))


def _people_in_table(table: HeadedGrid, column: str | None) -> list[Person]:
    above = takewhile(lambda row: row.number < table.header.number, table.grid.rows())
    if titles := [quoted(" ".join(row.cells).strip()) for row in above if any(row.cells)]:
        table.notes.append(f"Taken as a title, being above the header: {listed(titles)}.")
    with_names = name_columns(table, column, used=())
    with_ids = id_columns(table, used=with_names)
    named = named_rows(table, with_names, with_ids)
    if table.problems:
        raise CribbageError(f"Cannot use the class list. {table.problems[0]}")
    cells = _without_numbering([name for name, _ in named], table.notes)
    people = [
        Person(" ".join(name.split()) or address[EMAIL], address | ids_in(row, with_ids))
        for cell, (_, row) in zip(cells, named, strict=True)
        for name, address in _people_in(cell)
    ]
    if [person.name for person in people] != cells:
        table.notes.append(_ADDRESSES_LEFT_OUT)
    return people


# Names as they are pasted, with the numbers, titles and addresses that surround them.

_ADDRESS = re.compile(r"(?<![\w.+'’-])([\w.+'’-]+@[\w-]+(?:\.[\w-]+)+)")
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
    """The line's cells, with a tab between each and the next."""


def _people_in_lines(source: Source) -> list[Person]:
    """Read a list with no header. It must be one column, apart from numbering and addresses."""
    lines = _without_titles(list(_lines(source)), source)
    texts = _without_numbering([line.text for line in lines], source.notes)
    lines = [line._replace(text=text) for line, text in zip(lines, texts, strict=True)]
    if lines and all(_ADDRESS.fullmatch(line.text) for line in lines):
        source.notes.append("There are no names, so students go by their address.")
        return [Person(line.text, {}) for line in lines]
    if len(lines) == 1 and (names := _names_on_one_line(lines[0].text)):
        source.notes.append(f"The one line was split at its commas, into {len(names)} names.")
        return [Person(name, {}) for name in names]
    in_pairs = all(_could_be_two_names(line.text) for line in lines)
    people = [
        Person(_one_name(text, line, source, in_pairs and not ids), ids)
        for line in lines
        for text, ids in _people_in(line.text)
    ]
    if any(ids for _, ids in people):
        source.notes.append(_ADDRESSES_LEFT_OUT)
    return people


def _bare_name(text: str) -> str:
    """Take the number or bullet from before one name, and the address from beside it."""
    return _people_in(_unmarked(text, _ITEM_MARK))[0].name


def _lines(source: Source) -> Iterator[_Line]:
    """Return the lines that have text in them, apart from any totals."""
    sheets = [sheet for sheet in source.sheets if any(sheet.rows())]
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
    while len(lines) > 1 and _is_title(lines[0].text):
        source.notes.append(f"Taken as a title, and not a name: {quoted(lines.pop(0).text)}.")
    if lines and re.search(_LIST, lines[0].text, re.IGNORECASE):
        source.notes.append(f"Taken as a name: {quoted(lines[0].text)}. If it is not, delete it.")
    return lines


def _is_title(text: str) -> bool:
    is_an_item = _ITEM_MARK.match(text) or _ADDRESS.search(text)
    return not is_an_item and bool(_TITLE.search(text) or name_role_of(text))


def _without_numbering(texts: list[str], notes: list[str]) -> list[str]:
    """Remove bullets and numbers. Numbers with no full stop go only if they count up from 1."""
    numbers = [match and int(match[1]) for match in map(_BARE_NUMBER.match, texts)]
    mark = _BARE_NUMBER if numbers == list(range(1, len(texts) + 1)) else _ITEM_MARK
    bare = [_unmarked(text, mark) for text in texts]
    if bare != texts:
        notes.append("The list's numbers or bullets were left out of the names.")
    return bare


def _unmarked(text: str, mark: re.Pattern[str]) -> str:
    return text[match.end() :] if (match := mark.match(text)) else text


def _names_on_one_line(text: str) -> list[str]:
    """Split a line of three or more full names. Fewer or shorter names could be "Last, First"."""
    names = [name.strip() for name in re.split(r",(?: and )?", text)]
    plain = not re.search(r"[\t;@]", text) and all(" " in name for name in names)
    return [_unmarked(name, _ITEM_MARK) for name in names] if plain and len(names) > 2 else []


def _could_be_two_names(text: str) -> bool:
    parts = _SUFFIX.sub("", text).split(",")
    return len(parts) == 2 and all(" " in part.strip() for part in parts)


def _people_in(text: str) -> list[Person]:
    """Part names from their addresses. An email's "To" line has several people in it."""
    *pieces, rest = _ADDRESS.split(re.sub(rf"\({_ADDRESS.pattern}\)", r"\1", text))
    if not pieces:
        return [Person(text, {})]
    names, addresses = [name.strip(_AROUND_A_NAME) for name in pieces[::2]], pieces[1::2]
    if rest := rest.strip(_AROUND_A_NAME):  # The name itself, or another column.
        names[-1] = f"{names[-1]}\t{rest}".strip()
    return [Person(name, {EMAIL: address}) for name, address in zip(names, addresses, strict=True)]


def _one_name(text: str, line: _Line, source: Source, in_pairs: bool) -> str:
    """Return the one name in a line, or refuse a line that could be read in another way."""
    if not text:
        fault = "has an email address, but no name"
    elif "\t" in text or (not source.sheets and re.search(r";|,\S", text)):
        fault = "has several columns"
    elif in_pairs or _SUFFIX.sub("", text).count(",") > 1:
        fault = "has commas that could be within a name or between names"
    else:
        return unguarded(text)
    raise Fixable(f"Row {line.number} of {source.name} {fault}.", Fix.TIDY_THE_CLASS_LIST)

"""Sort tables and hand-ins into the worksheets that they answer, and make a section of each."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from cribedu.classroom._marks import Column, Section, StudentMarks, Work
from cribedu.classroom._repeats import marked_paper
from cribedu.classroom.papers import link_title
from cribedu.classroom.reading.headed import Problem
from cribedu.classroom.reading.names import unused
from cribedu.classroom.reading.responses import AnswerSet
from cribedu.display.words import listed
from cribedu.kit.names import Register
from cribedu.questions.question import Columns

_Paper: TypeAlias = frozenset[tuple[str, Columns]]
"""One student's questions, with their labels."""
_CODE_LENGTH = 6


@dataclass
class _Sheet:
    """All of the answers to one worksheet. If it has a link, that is the first of its sets."""

    sets: list[AnswerSet] = field(default_factory=list)
    papers: dict[str, _Paper] = field(default_factory=dict)

    def agrees_with(self, papers: dict[str, _Paper]) -> bool:
        """A name that was typed another way is dealt another paper, so a few may differ."""
        same = Counter(self.papers[name] == papers[name] for name in papers if name in self.papers)
        return same[True] >= same[False]

    @property
    def link(self) -> str:
        return self.sets[0].link

    @property
    def title(self) -> str:
        if self.link:
            return link_title(self.link)
        first, *others = (each.name for each in self.sets)
        return f"{first} and {len(others)} more" if others[1:] else listed([first, *others])

    @property
    def code(self) -> str:
        """Sum up the questions, whatever the order of the rows and whoever has answered so far.

        The code comes from the paper that most students have. If each student has their own, it
        comes from the paper of the first name in the alphabet.
        """
        papers = Counter(self.papers[name] for name in sorted(self.papers))
        usual = max(papers, key=papers.__getitem__, default=())
        return hashlib.sha256(json.dumps(sorted(usual)).encode()).hexdigest()[:_CODE_LENGTH]


def worksheet_sections(
    links: Sequence[AnswerSet],
    tables: Sequence[AnswerSet],
    class_list: Sequence[str],
    everyone: Sequence[str],
    problems: list[Problem],
) -> list[Section]:
    """With no class list, a table says whom it was set for, and a link was set for everyone."""
    sections: dict[str, Section] = {}
    for sheet in _sheets(sorted([*links, *tables], key=lambda each: not each.link)):
        set_for = [name for each in sheet.sets for name in each.set_for]
        expected = class_list or set_for or (everyone if sheet.link else ())
        title = unused(sheet.title, sections)
        sections[title] = _section(sheet, title, expected, problems)
    return _labelled(list(sections.values()))


def _sheets(sets: Iterable[AnswerSet]) -> list[_Sheet]:
    """Sets with one link go together. A table with no link joins a set that has the same papers."""
    sheets: list[_Sheet] = []
    holder: dict[_Paper, _Sheet] = {}
    for each in sets:
        papers = _papers(each)
        if each.link:
            sheet = next((sheet for sheet in sheets if sheet.link == each.link), None)
        else:
            alike = (holder[paper] for paper in papers.values() if paper in holder)
            sheet = next((sheet for sheet in alike if sheet.agrees_with(papers)), None)
        if sheet is None:
            sheets.append(sheet := _Sheet())
        sheet.sets.append(each)
        sheet.papers |= papers
        holder |= dict.fromkeys(papers.values(), sheet)
    return sheets


def _papers(answers: AnswerSet) -> dict[str, _Paper]:
    asked = defaultdict(list)
    for each in answers.responses:
        if each.question:
            asked[each.student].append((each.label, each.question.columns))
    return {name: frozenset(questions) for name, questions in asked.items()}


def _section(
    sheet: _Sheet, title: str, expected: Iterable[str], problems: list[Problem]
) -> Section:
    given = defaultdict(list)
    for response in (response for each in sheet.sets for response in each.responses):
        given[response.student].append(response)
    students = _lined_up(
        [StudentMarks(name, tuple(marked_paper(own, problems))) for name, own in given.items()]
    )
    absent = [name for each in sheet.sets for name in each.absent]
    missing = missing_from(students, expected, [*given, *absent])
    columns = tuple(_columns(students))
    return Section(Work.WORKSHEET, title, columns, students, missing, sheet.link, code=sheet.code)


def missing_from(
    students: Iterable[StudentMarks], expected: Iterable[str], also: Iterable[str]
) -> tuple[str, ...]:
    """`also` has names as a file spells them, which may stand for ones that are expected."""
    register = Register(expected)
    present = {register.find(each.name) or each.name for each in students if each.took_part}
    names = dict.fromkeys([*register.names, *(register.find(name) or name for name in also)])
    return tuple(name for name in names if name not in present)


def _lined_up(students: list[StudentMarks]) -> tuple[StudentMarks, ...]:
    """If few students share a label, a column for each would grow as the square of the class."""
    labels = {marked.question for student in students for marked in student.answers}
    if len(labels) <= 2 * max((student.questions for student in students), default=0):
        return tuple(students)
    return tuple(
        replace(
            each, answers=tuple(replace(a, group=f"#{n}") for n, a in enumerate(each.answers, 1))
        )
        for each in students
    )


def _columns(students: Iterable[StudentMarks]) -> Iterator[Column]:
    headings = list(dict.fromkeys(heading for each in students for heading in each.by_column()))
    if all(heading.isdecimal() for heading in headings):
        headings.sort(key=lambda heading: (len(heading), heading))
    for heading in headings:
        yield Column(heading, f"Q{heading}" if heading[:1].isdecimal() else heading)


def _labelled(sections: list[Section]) -> list[Section]:
    names = [student.name for section in sections for student in section.students]
    if len(set(names)) == len(names) and sum(bool(section.link) for section in sections) < 2:
        return sections
    return [replace(each, label=f"Worksheet {n}") for n, each in enumerate(sections, 1)]

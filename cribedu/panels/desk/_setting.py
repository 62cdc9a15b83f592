"""What a teacher has typed and made at the desk. The device keeps it until they clear it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from cribedu.classroom.papers import Worksheet
from cribedu.classroom.reading.class_list import class_list
from cribedu.classroom.worksheets import worksheet_files
from cribedu.display.words import quoted
from cribedu.notation import CribbageError
from cribedu.panels.desk._options import FOR_THE_CLASS_LIST, as_a_file
from cribedu.questions.topics import Difficulty, Topic


class Boxes(NamedTuple):
    """The text in each, under the name that it has in the page."""

    names: str = ""
    hands: str = "8"
    seed: str = ""

    def changed_in(self, fields: Mapping[str, str]) -> dict[str, str]:
        typed = {name: fields.get(name, old).strip() for name, old in self._asdict().items()}
        return {name: text for name, text in typed.items() if text != getattr(self, name)}


class ClassAsRead(NamedTuple):
    names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    fault: str = ""


@lru_cache(maxsize=1)
def read_class(pasted: str) -> ClassAsRead:
    try:
        file = as_a_file(pasted)
        names, notes = class_list(file, FOR_THE_CLASS_LIST) if file else ([], [])
    except CribbageError as error:
        return ClassAsRead(fault=FOR_THE_CLASS_LIST.words_for(error))
    return ClassAsRead(tuple(names), tuple(notes))


class Papers(NamedTuple):
    sheet: Worksheet
    names: tuple[str, ...]


@lru_cache(maxsize=1)
def files_for(papers: Papers) -> Mapping[str, bytes]:
    """They are not kept, since the same papers always give the same files."""
    return worksheet_files(*papers)


@dataclass(frozen=True)
class Setting:
    boxes: Boxes = Boxes()  # noqa: RUF009 (it is a tuple)
    topics: tuple[Topic, ...] = (Topic.MIXED,)
    papers: Papers | None = None
    sheets: tuple[Worksheet, ...] = ()
    """All that have been made, latest first."""
    difficulty: Difficulty = Difficulty.STANDARD
    seed_was_drawn: bool = False
    """Whether the desk chose the latest sheet's seed, because none was typed."""

    def toggled(self, topic: Topic) -> Self:
        chosen = set(self.topics) ^ {topic}
        return replace(self, topics=tuple(each for each in Topic if each in chosen))

    def made(self, *, afresh: bool) -> Self:
        """Make papers for the class list. With `afresh`, no seed that was drawn is used again."""
        names, _, fault = read_class(self.boxes.names)
        if fault:
            raise CribbageError(fault)
        seed = _whole(self.boxes.seed, "The seed") if self.boxes.seed else None
        hands = _whole(self.boxes.hands, "The number of questions")
        sheet = Worksheet.read(self.topics, hands, seed, self.difficulty)
        if seed is None and self.seed_was_drawn and not afresh:
            # With the same choices, this is the same work. A late student changes no other paper.
            latest = self.sheets[0]
            sheet = latest if sheet._replace(seed=latest.seed) == latest else sheet
        files_for(papers := Papers(sheet, names))  # If they cannot be made, it is said now.
        sheets = tuple(dict.fromkeys((sheet, *self.sheets)))
        return replace(self, papers=papers, sheets=sheets, seed_was_drawn=seed is None)

    def to_note(self) -> str:
        if self == Setting():
            return ""
        fields = {
            "boxes": self.boxes._asdict(),
            "topics": self.topics,
            "difficulty": self.difficulty,
            "links": [sheet.link for sheet in self.sheets],
            "made_for": self.papers and self.papers.names,
            "seed_was_drawn": self.seed_was_drawn,
        }
        return json.dumps(fields)

    @classmethod
    def from_note(cls, note: str) -> Self:
        try:
            kept = json.loads(note)
            boxes = Boxes(*(str(kept["boxes"][name]) for name in Boxes._fields))
            sheets, names = tuple(map(Worksheet.from_link, kept["links"])), kept["made_for"]
            papers = None if names is None else Papers(sheets[0], tuple(map(str, names)))
            difficulty = Difficulty(kept.get("difficulty", Difficulty.STANDARD))
            drawn = bool(sheets and kept.get("seed_was_drawn", not boxes.seed))
            return cls(boxes, tuple(map(Topic, kept["topics"])), papers, sheets, difficulty, drawn)
        except (ValueError, LookupError, TypeError, AttributeError):  # There may be no note.
            return cls()


def _whole(text: str, what: str) -> int:
    if not (text.isdecimal() and len(text) < 20):
        raise CribbageError(f"{what} must be a whole number, not {quoted(text)}.")
    return int(text)

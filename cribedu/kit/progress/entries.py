"""The kinds of thing that the progress log records."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from cribedu.cards import Card, Cards
from cribedu.deal import GAME, SHORT_GAME
from cribedu.game.players import Level
from cribedu.kit.questions.attempts import Move, Style
from cribedu.kit.questions.mistakes import KnownMistake, Mistake, Topic
from cribedu.kit.questions.question import Columns, DealtQuestion

# The moves of a learner's game. The computer's are moves too, so no replay has to think.

GAME_STYLES = (Style.TAP, Style.TOTAL)
TARGETS = (GAME, SHORT_GAME)


@dataclass(frozen=True)
class Options:
    level: Level = Level.CASUAL
    style: Style = Style.TAP
    muggins: bool = False
    count_for_me: bool = False
    stepping: bool = False
    """Whether the computer waits for a press before each move."""
    calling: bool = False
    """Whether the learner calls their own points in the play."""
    miscounts: bool = False
    """Whether the computer sometimes counts wrongly, for the learner to catch."""
    target: int = GAME
    """It can be changed only before the first deal."""


@dataclass(frozen=True)
class Start:
    seed: int
    options: Options


@dataclass(frozen=True)
class ChangeOptions:
    changes: Mapping[str, Any]
    """New values for some of the fields of `Options`."""

    def applied_to(self, old: Options) -> Options:
        return replace(old, **self.changes)


@dataclass(frozen=True)
class CutForDeal:
    pass


@dataclass(frozen=True)
class ThrowToCrib:
    yours: Cards
    theirs: Cards


@dataclass(frozen=True)
class Lay:
    card: Card


@dataclass(frozen=True)
class Reply:
    """The computer lays a card."""

    card: Card


@dataclass(frozen=True)
class SayGo:
    pass


@dataclass(frozen=True)
class TurnUp:
    """The next hand, or the crib, is turned up to be counted."""


@dataclass(frozen=True)
class Announce:
    """The computer turns up its cards and gives their total, which is not pegged until checked."""

    total: int
    mistake: Mistake | None


@dataclass(frozen=True)
class Agree:
    """The learner lets the computer's total stand."""


@dataclass(frozen=True)
class NextDeal:
    pass


GameMove: TypeAlias = (
    Start | ChangeOptions | CutForDeal | ThrowToCrib | Lay | Reply | SayGo | TurnUp | Announce
    | Agree | Move | NextDeal
)  # fmt: skip


# The kinds of thing that the log records.

Working: TypeAlias = Mapping[str, str]
"""What a learner has put into a widget that earns no mark, as named pieces of text."""


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    """One that is of none of the kinds below came from a later release, and is only passed on."""

    id: str = field(default_factory=new_id)
    at: str = ""
    """The time in UTC, which the log fills in."""
    line: str = ""
    """As it was read, if it was. That is what is written back, so no field is ever lost."""


@dataclass(frozen=True)
class ExerciseEntry(LogEntry):
    name: str
    answer: str
    correct: bool
    question: str = ""
    """That of a teacher's own exercise, which the package does not know."""
    right: str = ""


@dataclass(frozen=True)
class CodeEntry(LogEntry):
    """A learner's version of some code on a page. It is only ever run by their pressing Run."""

    name: str
    place: str
    """Where that is, for a teacher."""
    source: str
    """Empty once it has been reset."""
    verdict: str
    """What the learner saw when they ran it, if they have."""


@dataclass(frozen=True)
class GuessEntry(LogEntry):
    """A prediction or a sketch in a lesson. It is never marked."""

    name: str
    answer: str


@dataclass(frozen=True)
class WorkingEntry(LogEntry):
    """All of the working in one widget, such as a half-built tree. It is never marked."""

    name: str
    working: Working


@dataclass(frozen=True)
class DrillEntry(LogEntry):
    """All that is needed to mark a move, and no verdict."""

    drill: str
    """Which drill it was, so that each can pick up where it was left."""
    attempt: str
    """Shared by the moves on one question."""
    topic: Topic
    covers: Topic
    retest: bool
    style: Style
    question: DealtQuestion
    move: Move


@dataclass(frozen=True)
class DrillViewEntry(LogEntry):
    """A drill turned to a new question, or to another way of answering. It is not a try."""

    drill: str
    attempt: str
    topic: Topic
    covers: Topic
    retest: bool
    style: Style
    question: DealtQuestion


@dataclass(frozen=True)
class MasteryEntry(LogEntry):
    """What the entries before it come to, so that they need not all be marked again."""

    counted: int
    """How many those were. If older ones are restored later, this shows that it is out of date."""
    summary: Mapping[str, Any]


@dataclass(frozen=True)
class PaperEntry(LogEntry):
    link: str
    student: str
    number: int
    question: Columns
    answer: str
    erased: bool = False
    """Whether the learner made this blank by deleting an answer."""
    working: Working | None = None
    """The gaps in the question's diagram. An entry with gaps is blank, so it changes no answer."""


@dataclass(frozen=True)
class GameEntry(LogEntry):
    name: str
    """Which game it was, so that each can pick up where it was left."""
    after: str
    """The id of the move before."""
    move: GameMove | None
    """None if it could not be read. The game then opens as far as the move before."""


@dataclass(frozen=True)
class MiscountEntry(LogEntry):
    """A wrong count or call in a game, for the drills to test again."""

    question: Columns
    mistakes: tuple[KnownMistake, ...]


def standing_answers(entries: Iterable[PaperEntry]) -> dict[tuple[str, int], PaperEntry]:
    """One learner's latest, by link and number. A question never answered replaces nothing."""
    standing: dict[tuple[str, int], PaperEntry] = {}
    for entry in entries:
        place = (entry.link, entry.number)
        if entry.answer or entry.erased or place not in standing:
            standing[place] = entry
    return standing

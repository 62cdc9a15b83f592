"""What the progress log records: the moves of a game, and then each kind of entry.

To add a kind of move or entry, write a dataclass directly under `TableMove` or `LogEntry`, and give
it a `stored_as`. Its fields are stored in their order, as `storing.py` describes. Learners keep
their logs, so no stored name or key is ever changed.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, TypeAlias

from cribedu.cards import Card, Cards, codes, parse_cards
from cribedu.deal import GAME, SHORT_GAME
from cribedu.game.players import Level
from cribedu.kit.questions.attempts import Claim, GiveSubtotals, Move, Style
from cribedu.kit.questions.mistakes import KNOWN_MISTAKES, KnownMistake, Mistake, Topic
from cribedu.kit.questions.question import Columns, DealtQuestion
from cribedu.kit.questions.task_codes import from_columns
from cribedu.kit.storing import (
    StoredForm,
    StoredWith,
    as_words,
    form_of,
    from_data,
    stored_fields,
    to_data,
)
from cribedu.scoring import PARTS, Kind

# A game's options.

GAME_STYLES = (Style.TAP, Style.TOTAL)
TARGETS = (GAME, SHORT_GAME)

_OnOrOff: TypeAlias = Annotated[bool, StoredWith(form=as_words({"on": True, "off": False}))]
_STYLE_WORDS = as_words({str(style): style for style in GAME_STYLES})
_COUNTER_WORDS = as_words({"computer": True, "you": False})
_TARGET_WORDS = as_words({str(target): target for target in TARGETS})


@dataclass(frozen=True)
class Options:
    """The settings of a learner's game."""

    level: Level = Level.CASUAL
    style: Annotated[Style, StoredWith(form=_STYLE_WORDS)] = Style.TAP
    muggins: _OnOrOff = False
    count_for_me: Annotated[bool, StoredWith(key="counter", form=_COUNTER_WORDS)] = False
    stepping: _OnOrOff = False
    """Whether the computer waits for a press before each move."""
    calling: _OnOrOff = False
    """Whether the learner calls their own points in the play."""
    miscounts: _OnOrOff = False
    """Whether the computer sometimes counts wrongly, for the learner to catch."""
    target: Annotated[int, StoredWith(form=_TARGET_WORDS)] = GAME
    """The score that wins. It can be changed only before the first deal."""


def _write_options(values: Mapping[str, object]) -> dict[str, str]:
    """Write some of the fields of `Options` as words, leaving out any value that has no word."""
    words = {
        option.key: option.form.write(values[option.name])
        for option in stored_fields(Options)
        if option.name in values
    }
    return {key: word for key, word in words.items() if word}


def _read_options(words: Mapping[str, str]) -> dict[str, Any]:
    """Read some of the fields of `Options`. A game with an unknown option cannot be followed."""
    options = {option.key: option for option in stored_fields(Options)}
    if not words.keys() <= options.keys():
        raise ValueError(f"No such option among {list(words)}")
    return {options[key].name: options[key].form.read(word) for key, word in words.items()}


def _read_starting_options(answer: Mapping[str, str]) -> Options:
    return Options(**_read_options({key: answer[key] for key in answer if key != "seed"}))


# The moves of a game. A move's fields are stored as its `answer`, in which every value is text.

_IntAsText: TypeAlias = Annotated[int, StoredWith(form=StoredForm(str, int))]
_SOME_OPTIONS = StoredForm(_write_options, _read_options)
_ALL_OPTIONS = StoredForm(lambda options: _write_options(vars(options)), _read_starting_options)
_MISTAKE_OR_BLANK = as_words({"": None} | {str(mistake): mistake for mistake in Mistake})


class TableMove:
    """A move that only a game has. The computer's are logged too, so no replay has to think."""

    stored_as: ClassVar[str]


GameMove: TypeAlias = TableMove | Move
"""A game also has the moves on a question, with which the learner counts and calls."""


@dataclass(frozen=True)
class Start(TableMove):
    """A new game begins."""

    stored_as = "start"
    seed: _IntAsText
    options: Annotated[Options, StoredWith(form=_ALL_OPTIONS, spread=True)]


@dataclass(frozen=True)
class ChangeOptions(TableMove):
    """The learner gives new values to some of the fields of `Options`."""

    stored_as = "option"
    changes: Annotated[Mapping[str, Any], StoredWith(form=_SOME_OPTIONS, spread=True)]

    def applied_to(self, old: Options) -> Options:
        return replace(old, **self.changes)


@dataclass(frozen=True)
class CutForDeal(TableMove):
    """Both players cut, to see who deals first."""

    stored_as = "cut"


@dataclass(frozen=True)
class ThrowToCrib(TableMove):
    """The learner and the computer each throw two cards."""

    stored_as = "throw"
    yours: Cards
    theirs: Cards


@dataclass(frozen=True)
class Lay(TableMove):
    """The learner lays a card."""

    stored_as = "lay"
    card: Card


@dataclass(frozen=True)
class Reply(TableMove):
    """The computer lays a card."""

    stored_as = "reply"
    card: Card


@dataclass(frozen=True)
class SayGo(TableMove):
    """The learner says that no card of theirs fits."""

    stored_as = "go"


@dataclass(frozen=True)
class TurnUp(TableMove):
    """The next hand, or the crib, is turned up to be counted."""

    stored_as = "show"


@dataclass(frozen=True)
class Announce(TableMove):
    """The computer turns up its cards and gives their total, which is not pegged until checked."""

    stored_as = "announce"
    total: _IntAsText
    mistake: Annotated[Mistake | None, StoredWith(form=_MISTAKE_OR_BLANK)]


@dataclass(frozen=True)
class Agree(TableMove):
    """The learner lets the computer's total stand."""

    stored_as = "agree"


@dataclass(frozen=True)
class NextDeal(TableMove):
    """The cards are gathered, and the other player deals."""

    stored_as = "deal"


# How a move is stored in an entry: its name under `move`, and its fields under `answer`.

_QUESTION_MOVES = {kind.stored_as: kind for kind in Move.__subclasses__()}
_TABLE_MOVES = {kind.stored_as: kind for kind in TableMove.__subclasses__()}


@dataclass(frozen=True)
class _StoredMove:
    move: str
    answer: Mapping[str, str]


def _write_move(move: GameMove) -> dict[str, Any]:
    match move:  # In these two moves, the answer's keys are data.
        case Claim(kind, cards):
            answer = {kind.value: codes(cards)}
        case GiveSubtotals(typed):
            answer = dict(typed)
        case _:
            answer = to_data(move)
    return to_data(_StoredMove(move.stored_as, answer))


def _question_move(stored: _StoredMove) -> Move:
    """Read a move on a question. An answer with an unknown key cannot be marked, so is refused."""
    kind, answer = _QUESTION_MOVES.get(stored.move), stored.answer
    if kind is Claim:
        ((scored_as, cards),) = answer.items()
        return Claim(Kind(scored_as), parse_cards(cards))
    if kind is GiveSubtotals:
        if answer.keys() <= PARTS.keys():
            return GiveSubtotals(answer)
    elif kind:
        move = from_data(kind, answer)
        if answer.keys() <= to_data(move).keys():
            return move
    raise ValueError(f"No such move: {stored.move}")


def _read_drill_move(data: object) -> Move:
    return _question_move(from_data(_StoredMove, data))


def _read_game_move(data: object) -> GameMove | None:
    """Return None for a move that is whole but unknown, so that its entry still links the chain."""
    stored = from_data(_StoredMove, data)
    try:
        kind = _TABLE_MOVES.get(stored.move)
        return from_data(kind, stored.answer) if kind else _question_move(stored)
    except ValueError:
        return None


# The kinds of entry.

Working: TypeAlias = Mapping[str, str]
"""What a learner has put into a widget that earns no mark, as named pieces of text."""

_read_list = form_of(tuple[Any, ...]).read


def _read_known_mistakes(data: object) -> tuple[KnownMistake, ...]:
    """Pass over any mistake that was named by a later release."""
    names = _read_list(data)
    return tuple(mistake for mistake in KNOWN_MISTAKES if mistake in names)


_DRILL_MOVE = StoredForm(_write_move, _read_drill_move)
_GAME_MOVE = StoredForm(_write_move, _read_game_move)
_MISTAKES = StoredForm(list, _read_known_mistakes)
_TRUE_OR_IGNORED = StoredForm(bool, lambda data: data is True)
_QUESTION = StoredForm(
    lambda question: to_data(question.columns), lambda data: from_columns(from_data(Columns, data))
)


def new_id() -> str:
    """Draw an id that no other entry has, on any device."""
    return os.urandom(8).hex()


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    """One thing that a learner did. A bare `LogEntry` is from a later release, and is passed on."""

    stored_as: ClassVar[str]
    """The entry's `kind` in the log."""
    id: str = field(default_factory=new_id)
    at: str = ""
    """The time in UTC, which the log fills in."""
    line: str = ""
    """The line that the entry was read from, if any. It is written back, so no field is lost."""

    def validate(self) -> None:
        """Raise ValueError if fields that were read, and are each sound, contradict each other."""


@dataclass(frozen=True)
class ExerciseEntry(LogEntry):
    """A try at an exercise, with the verdict that the learner saw."""

    stored_as = "exercise"
    name: str
    answer: str
    correct: bool
    question: Annotated[str, StoredWith(only_with="right")] = ""
    """The words of a teacher's own exercise, which the package does not know."""
    right: Annotated[str, StoredWith(only_with="right")] = ""
    """The answer to a teacher's own exercise."""


@dataclass(frozen=True)
class CodeEntry(LogEntry):
    """A learner's version of some code on a page. It is only ever run by their pressing Run."""

    stored_as = "code"
    name: str
    place: str
    """Where the code is, in words for a teacher."""
    source: str
    """The code, which is empty once it has been reset."""
    verdict: str
    """What the learner saw when they ran the code, if they have run it."""


@dataclass(frozen=True)
class GuessEntry(LogEntry):
    """A prediction or a sketch in a lesson. It is never marked."""

    stored_as = "guess"
    name: str
    answer: str


@dataclass(frozen=True)
class WorkingEntry(LogEntry):
    """All of the working in one widget, such as a half-built tree. It is never marked."""

    stored_as = "working"
    name: str
    working: Working


@dataclass(frozen=True)
class DrillEntry(LogEntry):
    """A move in a drill, with all that is needed to mark it, and no verdict."""

    stored_as = "drill"
    topic: Topic
    covers: Topic
    retest: bool
    style: Style
    question: Annotated[DealtQuestion, StoredWith(form=_QUESTION, spread=True)]
    drill: str
    """The drill's name, so that each drill can pick up where it was left."""
    attempt: str
    """An id that is shared by the moves on one question."""
    move: Annotated[Move, StoredWith(form=_DRILL_MOVE, spread=True)]

    def validate(self) -> None:
        if isinstance(self.move, Claim) and not set(self.move.cards) <= set(self.question.cards):
            raise ValueError("The cards claimed are not those of the hand.")


@dataclass(frozen=True)
class DrillViewEntry(LogEntry):
    """A drill turned to a new question, or to another way of answering. It is not a try."""

    stored_as = "drill-view"
    topic: Topic
    covers: Topic
    retest: bool
    style: Style
    question: Annotated[DealtQuestion, StoredWith(form=_QUESTION, spread=True)]
    drill: str
    attempt: str


@dataclass(frozen=True)
class MasteryEntry(LogEntry):
    """What the earlier drill moves and miscounts come to, so that they need not be marked again."""

    stored_as = "mastery"
    counted: int
    """How many entries were summed up. If older entries are restored, this number shows it."""
    summary: Mapping[str, Any]


@dataclass(frozen=True)
class PaperEntry(LogEntry):
    """An answer to one question of a worksheet, or the working in that question's diagram."""

    stored_as = "paper"
    link: Annotated[str, StoredWith(key="sheet")]
    student: str
    number: Annotated[int, StoredWith(key="question")]
    question: Annotated[Columns, StoredWith(spread=True)]
    answer: str
    working: Annotated[Working | None, StoredWith(form=form_of(Working), only_with="working")] = (
        None
    )
    """The gaps in the question's diagram. An entry with gaps is blank, so it changes no answer."""
    erased: Annotated[bool, StoredWith(form=_TRUE_OR_IGNORED, only_with="erased")] = False
    """Whether the learner made this entry blank by deleting an answer."""


@dataclass(frozen=True)
class GameEntry(LogEntry):
    """A move in a game. Each names the move before it, so two tabs cannot mix their games."""

    stored_as = "game"
    name: str
    """The game's name, so that each widget can pick up where it was left."""
    after: str
    """The id of the move before."""
    move: Annotated[GameMove | None, StoredWith(form=_GAME_MOVE, spread=True)]
    """None if the move could not be read. The game then opens as far as the move before."""


@dataclass(frozen=True)
class MiscountEntry(LogEntry):
    """A wrong count or call in a game, for the drills to test again."""

    stored_as = "miscount"
    question: Annotated[Columns, StoredWith(spread=True)]
    mistakes: Annotated[tuple[KnownMistake, ...], StoredWith(form=_MISTAKES)]


def standing_answers(entries: Iterable[PaperEntry]) -> dict[tuple[str, int], PaperEntry]:
    """Pick one learner's latest answer to each question, by its link and its number.

    A blank replaces an earlier answer only if the learner erased that answer.
    """
    standing: dict[tuple[str, int], PaperEntry] = {}
    for entry in entries:
        place = (entry.link, entry.number)
        if entry.answer or entry.erased or place not in standing:
            standing[place] = entry
    return standing

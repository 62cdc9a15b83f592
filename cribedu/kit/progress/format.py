"""The log as a file: a header line, and then one JSON object on each line."""

import json
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple, TypeAlias, TypeVar, assert_never

from cribedu.cards import codes, parse_card, parse_cards
from cribedu.game.players import Level
from cribedu.kit.decoding import decode
from cribedu.kit.lessons import LessonExercises, Syllabus
from cribedu.kit.progress.entries import (
    GAME_STYLES,
    TARGETS,
    Agree,
    Announce,
    ChangeOptions,
    CodeEntry,
    CutForDeal,
    DrillEntry,
    DrillViewEntry,
    ExerciseEntry,
    GameEntry,
    GameMove,
    GuessEntry,
    Lay,
    LogEntry,
    MasteryEntry,
    MiscountEntry,
    NextDeal,
    Options,
    PaperEntry,
    Reply,
    SayGo,
    Start,
    ThrowToCrib,
    TurnUp,
    WorkingEntry,
)
from cribedu.kit.questions.attempts import (
    Claim,
    Complete,
    GiveAnswer,
    GiveSubtotals,
    Move,
    Reveal,
    Style,
    TakeHint,
)
from cribedu.kit.questions.mistakes import KNOWN_MISTAKES, Mistake, Topic
from cribedu.kit.questions.question import Columns
from cribedu.kit.questions.task_codes import from_columns
from cribedu.notation import read_choice
from cribedu.scoring import PARTS, Kind

# A move as the log stores it: a name, and an answer that is all text.

_BARE_MOVES: dict[str, Move] = {"complete": Complete(), "hint": TakeHint(), "reveal": Reveal()}
_BARE_GAME_MOVES: dict[str, GameMove] = {
    "cut": CutForDeal(),
    "go": SayGo(),
    "show": TurnUp(),
    "agree": Agree(),
    "deal": NextDeal(),
}
_BARE_NAMES = {move: name for name, move in (_BARE_MOVES | _BARE_GAME_MOVES).items()}
_ON_OR_OFF = {"on": True, "off": False}
# Each option's name in the log: its field in `Options`, and the value that each word stands for.
_OPTIONS: dict[str, tuple[str, Mapping[str, object]]] = {
    "level": ("level", {str(level): level for level in Level}),
    "style": ("style", {str(style): style for style in GAME_STYLES}),
    "muggins": ("muggins", _ON_OR_OFF),
    "counter": ("count_for_me", {"computer": True, "you": False}),
    "stepping": ("stepping", _ON_OR_OFF),
    "calling": ("calling", _ON_OR_OFF),
    "miscounts": ("miscounts", _ON_OR_OFF),
    "target": ("target", {str(target): target for target in TARGETS}),
}


def write_move(move: GameMove) -> tuple[str, dict[str, str]]:
    match move:
        case GiveAnswer(typed):
            return "total", {"total": typed}
        case GiveSubtotals(typed):
            return "subtotals", dict(typed)
        case Claim(kind, cards):
            return "claim", {kind.value: codes(cards)}
        case Start(seed, options):
            return "start", {"seed": str(seed), **_write_options(asdict(options))}
        case ChangeOptions(changes):
            return "option", _write_options(changes)
        case ThrowToCrib(yours, theirs):
            return "throw", {"yours": codes(yours), "theirs": codes(theirs)}
        case Lay(card):
            return "lay", {"card": card.code}
        case Reply(card):
            return "reply", {"card": card.code}
        case Announce(total, mistake):
            return "announce", {"total": str(total), "mistake": mistake or ""}
        case Complete() | TakeHint() | Reveal():
            return _BARE_NAMES[move], {}
        case CutForDeal() | SayGo() | TurnUp() | Agree() | NextDeal():
            return _BARE_NAMES[move], {}
    assert_never(move)


def read_move(name: str, answer: Mapping[str, str]) -> Move:
    """Raises ValueError if it is not a move on a question."""
    if name == "total" and answer.keys() <= {"total"}:
        return GiveAnswer(answer.get("total", ""))
    if name == "subtotals" and answer.keys() <= PARTS.keys():
        return GiveSubtotals(answer)
    if name == "claim":
        ((kind, cards),) = answer.items()
        return Claim(Kind(kind), parse_cards(cards))
    if name in _BARE_MOVES and not answer:
        return _BARE_MOVES[name]
    raise ValueError(f"No such move: {name}")


def read_game_move(name: str, answer: Mapping[str, str]) -> GameMove:
    """Raises ValueError if it is not a move in a game."""
    match name, answer:
        case "start", {"seed": seed, **options}:
            return Start(int(seed), _read_options(options).applied_to(Options()))
        case "option", _:
            return _read_options(answer)
        case "throw", {"yours": yours, "theirs": theirs}:
            return ThrowToCrib(parse_cards(yours), parse_cards(theirs))
        case "lay", {"card": card}:
            return Lay(parse_card(card))
        case "reply", {"card": card}:
            return Reply(parse_card(card))
        case "announce", {"total": total, "mistake": mistake}:
            return Announce(int(total), Mistake(mistake) if mistake else None)
    return _BARE_GAME_MOVES.get(name) or read_move(name, answer)


def _write_options(values: Mapping[str, object]) -> dict[str, str]:
    return {
        name: word
        for name, (field, meanings) in _OPTIONS.items()
        for word, meaning in meanings.items()
        if values.get(field) == meaning
    }


def _read_options(words: Mapping[str, str]) -> ChangeOptions:
    if not words.keys() <= _OPTIONS.keys():
        raise ValueError(f"No such option among {list(words)}")
    changes = {}
    for name, word in words.items():
        field, meanings = _OPTIONS[name]
        changes[field] = meanings[read_choice(name, word, meanings)]
    return ChangeOptions(changes)


# An entry as the log stores it: one JSON object.

Fields: TypeAlias = Mapping[str, object]
T = TypeVar("T")

KINDS: dict[str, type[LogEntry]] = {
    "exercise": ExerciseEntry,
    "code": CodeEntry,
    "guess": GuessEntry,
    "working": WorkingEntry,
    "drill": DrillEntry,
    "drill-view": DrillViewEntry,
    "mastery": MasteryEntry,
    "paper": PaperEntry,
    "game": GameEntry,
    "miscount": MiscountEntry,
}


def subject_of(fields: Fields) -> str:
    return str(fields.get("name") or fields.get("drill") or fields.get("sheet") or "")


def write_entry(entry: LogEntry) -> Fields:
    return {"id": entry.id, "at": entry.at, **_own_fields(entry)}


def _own_fields(entry: LogEntry) -> Fields:
    match entry:
        case ExerciseEntry(name, answer, correct, words, right):
            own = {"question": words, "right": right} if words else {}
            return {"kind": "exercise", "name": name, "answer": answer, "correct": correct, **own}
        case CodeEntry(name, place, source, verdict):
            code = {"place": place, "source": source, "verdict": verdict}
            return {"kind": "code", "name": name, **code}
        case GuessEntry(name, answer):
            return {"kind": "guess", "name": name, "answer": answer}
        case WorkingEntry(name, working):
            return {"kind": "working", "name": name, "working": working}
        case DrillEntry():
            return {"kind": "drill", **_drill_fields(entry), **_move_fields(entry.move)}
        case DrillViewEntry():
            return {"kind": "drill-view", **_drill_fields(entry)}
        case MasteryEntry(counted, summary):
            return {"kind": "mastery", "counted": counted, "summary": summary}
        case PaperEntry(link, student, number, question, answer, erased, gaps):
            whose = {"sheet": link, "student": student, "question": number}
            fields = {"kind": "paper", **whose, **question._asdict(), "answer": answer}
            if gaps is not None:
                fields["working"] = gaps
            return fields | {"erased": True} if erased else fields
        case GameEntry(name, after, move) if move:
            return {"kind": "game", "name": name, "after": after, **_move_fields(move)}
        case MiscountEntry(question, mistakes):
            return {"kind": "miscount", **question._asdict(), "mistakes": list(mistakes)}
    raise TypeError(f"The log has no way to write {entry!r}.")


def _drill_fields(entry: DrillEntry | DrillViewEntry) -> Fields:
    return {
        "topic": entry.topic,
        "covers": entry.covers,
        "retest": entry.retest,
        "style": entry.style,
        **entry.question.columns._asdict(),
        "drill": entry.drill,
        "attempt": entry.attempt,
    }


def _move_fields(move: GameMove) -> Fields:
    name, answer = write_move(move)
    return {"move": name, "answer": answer}


def read_entry(fields: Fields, line: str) -> LogEntry:
    """Raises ValueError if it is damaged."""

    def text(name: str) -> str:
        return _field(fields, name, str)

    def columns() -> Columns:
        return Columns(text("hand"), text("starter"), text("mode"))

    def in_a_drill() -> dict[str, Any]:
        return {
            "drill": text("drill"),
            "attempt": text("attempt"),
            "topic": Topic(text("topic")),
            "covers": Topic(text("covers")),
            "retest": _field(fields, "retest", bool),
            "style": Style(text("style")),
            "question": from_columns(columns()),
        }

    common: dict[str, Any] = {"id": text("id"), "at": text("at"), "line": line}
    match text("kind"):
        case "exercise":
            correct = _field(fields, "correct", bool)
            own = (text("question"), text("right")) if "right" in fields else ("", "")
            return ExerciseEntry(text("name"), text("answer"), correct, *own, **common)
        case "code":
            return CodeEntry(text("name"), text("place"), text("source"), text("verdict"), **common)
        case "guess":
            return GuessEntry(text("name"), text("answer"), **common)
        case "working":
            return WorkingEntry(text("name"), _texts(fields, "working"), **common)
        case "drill":
            move = read_move(text("move"), _texts(fields, "answer"))
            entry = DrillEntry(**in_a_drill(), move=move, **common)
            if isinstance(move, Claim) and not set(move.cards) <= set(entry.question.cards):
                raise ValueError("The cards claimed are not those of the hand.")
            return entry
        case "drill-view":
            return DrillViewEntry(**in_a_drill(), **common)
        case "mastery":
            counted, summary = _field(fields, "counted", int), _field(fields, "summary", dict)
            return MasteryEntry(counted, summary, **common)
        case "paper":
            number, erased = _field(fields, "question", int), fields.get("erased") is True
            gaps = _texts(fields, "working") if "working" in fields else None
            whose = text("sheet"), text("student"), number
            return PaperEntry(*whose, columns(), text("answer"), erased, gaps, **common)
        case "game":
            game_move = _game_move(text("move"), _texts(fields, "answer"))
            return GameEntry(text("name"), text("after"), game_move, **common)
        case "miscount":
            names = _field(fields, "mistakes", list)
            known = tuple(mistake for mistake in KNOWN_MISTAKES if mistake in names)
            return MiscountEntry(columns(), known, **common)
    return LogEntry(**common)


def _field(fields: Fields, name: str, kind: type[T]) -> T:
    if not isinstance(value := fields.get(name), kind):
        raise ValueError(f"The field {name} is missing, or of the wrong type.")
    return value


def _texts(fields: Fields, name: str) -> dict[str, str]:
    """Read a field that is an object whose values are all text."""
    texts: dict[str, Any] = _field(fields, name, dict)
    return {key: _field(texts, key, str) for key in texts}


def _game_move(name: str, answer: Mapping[str, str]) -> GameMove | None:
    try:
        return read_game_move(name, answer)
    except ValueError:
        return None


# The log as a file: a header line, then one JSON object a line.

VERSION = 1
SUFFIX = ".jsonl"
MAX_BYTES = 100 * 2**20


class Record(NamedTuple):
    """An entry's line, read just far enough to file it. Most are never needed in full."""

    id: str
    at: str
    kind: type[LogEntry]
    subject: str
    """The exercise, drill, game or worksheet that it belongs to."""
    line: str

    @classmethod
    def of(cls, entry: LogEntry) -> "Record":
        return _record(entry.line or _line(write_entry(entry)))

    def entry(self) -> LogEntry:
        """Raises ValueError if it is damaged."""
        return read_entry(json.loads(self.line), self.line)


class Header(NamedTuple):
    name: str = ""
    """The learner's, if this was handed in."""
    fault: str = ""
    """Why the lines after it cannot be read, to follow the file's name."""
    lessons: Syllabus = ()
    """Those of the learner's course, if the file lists them."""


class LogReading(NamedTuple):
    """What could be read of a log."""

    entries: list[LogEntry]
    name: str = ""
    fault: str = ""
    """Why not all of it could be read, to follow the file's name."""
    left_out: int = 0
    """The number of damaged lines."""


def header(name: str = "", lessons: Syllabus = ()) -> str:
    about = {"name": name, "lessons": [lesson._asdict() for lesson in lessons]}
    given = {field: value for field, value in about.items() if value}
    return _line({"cribedu": "progress", "version": VERSION} | given) + "\n"


def lines(records: Iterable[Record]) -> str:
    return "".join(f"{record.line}\n" for record in records)


def read_header(line: str) -> Header:
    top = _object(line)
    version, name = top.get("version"), top.get("name")
    if top.get("cribedu") != "progress" or type(version) is not int:
        return Header(fault="is not a cribedu progress file, or its first line is damaged")
    if version > VERSION:
        return Header(fault="is from a later version of cribedu")
    return Header(name if isinstance(name, str) else "", lessons=_syllabus(top.get("lessons", ())))


def _syllabus(listed: Any) -> Syllabus:
    """A list of lessons that is damaged counts as no list. The learner's work is still read."""
    try:
        return tuple(
            LessonExercises(
                str(each["name"]), str(each["title"]), tuple(map(str, each["exercises"]))
            )
            for each in listed
        )
    except (LookupError, TypeError):
        return ()


def records_in(body: str) -> tuple[list[Record], int]:
    """Those in the lines that follow a header, and the number of lines that are damaged."""
    records, damaged = [], 0
    for line in filter(str.strip, body.split("\n")):
        try:
            records.append(_record(line))
        except ValueError:
            damaged += 1
    return records, damaged


def read(data: bytes | str, kinds: Collection[type[LogEntry]] | None = None) -> LogReading:
    """A whole file. With `kinds`, entries of any other kind are passed over."""
    text = data if isinstance(data, str) else decode(data).text
    numbered = ((n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip())
    top = read_header(next(numbered, (1, ""))[1])
    if top.fault:
        return LogReading([], fault=top.fault)
    entries, damaged = [], []
    for number, line in numbered:
        try:
            record = _record(line)
            if kinds is None or record.kind in kinds:
                entries.append(record.entry())
        except ValueError:
            damaged.append(number)
    fault = f"is damaged at line {damaged[0]}" if damaged else ""
    return LogReading(entries, top.name, fault, len(damaged))


def _record(line: str) -> Record:
    fields = _object(line)
    ident, at, kind = fields.get("id"), fields.get("at"), fields.get("kind")
    if not (isinstance(ident, str) and isinstance(at, str) and isinstance(kind, str)):
        raise ValueError("It is not an entry.")
    line = line.strip() if line.isascii() else _line(fields)
    return Record(ident, at, KINDS.get(kind, LogEntry), sys.intern(subject_of(fields)), line)


def _line(fields: Fields) -> str:
    """It is all ASCII, so it survives being saved again in another encoding."""
    return json.dumps(fields, separators=(",", ":"))


def _object(line: str) -> Fields:
    try:
        found = json.loads(line)
        if "\\u" in line or not line.isascii():
            json.dumps(found, ensure_ascii=False).encode()  # Half a surrogate pair is not text.
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}

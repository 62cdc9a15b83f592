"""An entry as the log stores it: one JSON object."""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

from cribedu.progress._move_format import read_game_move, read_move, write_move
from cribedu.progress.entries import (
    CodeEntry,
    DrillEntry,
    DrillViewEntry,
    ExerciseEntry,
    GameEntry,
    GuessEntry,
    LogEntry,
    MasteryEntry,
    MiscountEntry,
    PaperEntry,
    WorkingEntry,
)
from cribedu.progress.game_moves import GameMove
from cribedu.questions.mistakes import KNOWN_MISTAKES
from cribedu.questions.moves import Claim, Style
from cribedu.questions.question import Columns
from cribedu.questions.stored import from_columns
from cribedu.questions.topics import Topic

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

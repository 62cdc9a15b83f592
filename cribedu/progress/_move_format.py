"""A move as the log stores it: a name, and an answer that is all text."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import assert_never

from cribedu.cards import codes, parse_card, parse_cards
from cribedu.game.players import Level
from cribedu.notation import read_choice
from cribedu.progress.game_moves import (
    GAME_STYLES,
    TARGETS,
    Agree,
    Announce,
    ChangeOptions,
    CutForDeal,
    GameMove,
    Lay,
    NextDeal,
    Options,
    Reply,
    SayGo,
    Show,
    Start,
    Throw,
)
from cribedu.questions.mistakes import Mistake
from cribedu.questions.moves import (
    Claim,
    Complete,
    GiveAnswer,
    GiveSubtotals,
    Move,
    Reveal,
    TakeHint,
)
from cribedu.scoring import PARTS, Kind

_BARE_MOVES: dict[str, Move] = {"complete": Complete(), "hint": TakeHint(), "reveal": Reveal()}
_BARE_GAME_MOVES: dict[str, GameMove] = {
    "cut": CutForDeal(),
    "go": SayGo(),
    "show": Show(),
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
        case Throw(yours, theirs):
            return "throw", {"yours": codes(yours), "theirs": codes(theirs)}
        case Lay(card):
            return "lay", {"card": card.code}
        case Reply(card):
            return "reply", {"card": card.code}
        case Announce(total, mistake):
            return "announce", {"total": str(total), "mistake": mistake or ""}
        case Complete() | TakeHint() | Reveal():
            return _BARE_NAMES[move], {}
        case CutForDeal() | SayGo() | Show() | Agree() | NextDeal():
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
            return Throw(parse_cards(yours), parse_cards(theirs))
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

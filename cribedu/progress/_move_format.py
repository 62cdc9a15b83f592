"""A move as the log stores it: a name, and an answer that is all text."""

from collections.abc import Mapping
from typing import assert_never

from cribedu.cards import codes
from cribedu.game.levels import Level
from cribedu.notation import parse_card, parse_cards
from cribedu.notation.words import read_choice
from cribedu.progress.game_moves import (
    GAME_STYLES,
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
from cribedu.questions.moves import (
    Claim,
    Complete,
    GiveAnswer,
    GiveSubtotals,
    Move,
    Reveal,
    Style,
    TakeHint,
)
from cribedu.scoring import PARTS, Kind

_BARE_MOVES: dict[str, Move] = {"complete": Complete(), "hint": TakeHint(), "reveal": Reveal()}
_BARE_GAME_MOVES: dict[str, GameMove] = {
    "cut": CutForDeal(),
    "go": SayGo(),
    "show": Show(),
    "deal": NextDeal(),
}
_BARE_NAMES = {move: name for name, move in (_BARE_MOVES | _BARE_GAME_MOVES).items()}


def write_move(move: GameMove) -> tuple[str, dict[str, str]]:
    match move:
        case GiveAnswer(typed):
            return "total", {"total": typed}
        case GiveSubtotals(typed):
            return "subtotals", dict(typed)
        case Claim(kind, cards):
            return "claim", {kind.value: codes(cards)}
        case Start(seed, options):
            return "start", {"seed": str(seed), **_write_options(options)}
        case ChangeOptions():
            return "option", _write_options(move)
        case Throw(yours, theirs):
            return "throw", {"yours": codes(yours), "theirs": codes(theirs)}
        case Lay(card):
            return "lay", {"card": card.code}
        case Reply(card):
            return "reply", {"card": card.code}
        case Complete() | TakeHint() | Reveal() | CutForDeal() | SayGo() | Show() | NextDeal():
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
    return _BARE_GAME_MOVES.get(name) or read_move(name, answer)


def _write_options(options: Options | ChangeOptions) -> dict[str, str]:
    words = {
        "level": options.level,
        "style": options.style,
        "muggins": {True: "on", False: "off", None: None}[options.muggins],
        "counter": {True: "computer", False: "you", None: None}[options.count_for_me],
    }
    return {name: str(word) for name, word in words.items() if word}


def _read_options(words: Mapping[str, str]) -> ChangeOptions:
    if not words.keys() <= {"level", "style", "muggins", "counter"}:
        raise ValueError(f"No such option among {list(words)}")

    def read(name: str, *choices: str) -> str | None:
        return read_choice(name, words[name], choices) if name in words else None

    level, style = read("level", *Level), read("style", *GAME_STYLES)
    muggins, counter = read("muggins", "on", "off"), read("counter", "computer", "you")
    return ChangeOptions(
        level=Level(level) if level else None,
        style=Style(style) if style else None,
        muggins=muggins == "on" if muggins else None,
        count_for_me=counter == "computer" if counter else None,
    )

"""The moves of a learner's game. The computer's are moves too, so no replay has to think."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from cribedu.cards import Card, Cards
from cribedu.deal import GAME, SHORT_GAME
from cribedu.game.players import Level
from cribedu.questions.mistakes import Mistake
from cribedu.questions.moves import Move, Style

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
class Throw:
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
class Show:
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
    Start | ChangeOptions | CutForDeal | Throw | Lay | Reply | SayGo | Show | Announce | Agree
    | Move | NextDeal
)  # fmt: skip

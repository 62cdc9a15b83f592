"""The moves of a learner's game. The computer's are moves too, so no replay has to think."""

from dataclasses import dataclass
from typing import TypeAlias

from cribedu.cards import Card, Cards
from cribedu.game.levels import Level
from cribedu.questions.moves import Move, Style

GAME_STYLES = (Style.TAP, Style.TOTAL)


@dataclass(frozen=True)
class Options:
    level: Level = Level.CASUAL
    style: Style = Style.TAP
    muggins: bool = False
    count_for_me: bool = False


@dataclass(frozen=True)
class Start:
    seed: int
    options: Options


@dataclass(frozen=True)
class ChangeOptions:
    """None leaves an option as it is."""

    level: Level | None = None
    style: Style | None = None
    muggins: bool | None = None
    count_for_me: bool | None = None

    def applied_to(self, old: Options) -> Options:
        return Options(
            self.level or old.level,
            self.style or old.style,
            old.muggins if self.muggins is None else self.muggins,
            old.count_for_me if self.count_for_me is None else self.count_for_me,
        )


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
class NextDeal:
    pass


GameMove: TypeAlias = (
    Start | ChangeOptions | CutForDeal | Throw | Lay | Reply | SayGo | Show | Move | NextDeal
)

"""What a learner can do with a question, in a drill or in a game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from cribedu.cards import Cards
from cribedu.notation import Keyword
from cribedu.scoring import Kind


class Style(Keyword):
    """A way to count a hand."""

    TAP = "tap"
    TOTAL = "total"
    SUBTOTALS = "subtotals"


@dataclass(frozen=True)
class GiveAnswer:
    typed: str


@dataclass(frozen=True)
class GiveSubtotals:
    typed: Mapping[str, str]
    """For each part of a count, such as "runs"."""


@dataclass(frozen=True)
class Claim:
    """These cards score in this way."""

    kind: Kind
    cards: Cards


@dataclass(frozen=True)
class Complete:
    """Nothing more scores."""


@dataclass(frozen=True)
class TakeHint:
    pass


@dataclass(frozen=True)
class Reveal:
    """Give up, and see the working."""


Move: TypeAlias = GiveAnswer | GiveSubtotals | Claim | Complete | TakeHint | Reveal

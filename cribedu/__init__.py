"""Learn cribbage scoring, and counting and probability through it.

Importing this loads only the standard library. `plots`, `widgets` and `classroom` load on use.
"""

from importlib import import_module
from types import ModuleType

from cribedu._deal import Ledger, score_deal
from cribedu._quick import score
from cribedu.cards import DECK, Card
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation, explain
from cribedu.notation import parse_cards
from cribedu.odds import Discard, Distribution, discards, distribution, find_hands, patterns
from cribedu.pegging import Play, peg
from cribedu.practice import Feedback, Mistake, ScorerReport, check, check_scorer, diagnose
from cribedu.scoring import Combination, Kind

__all__ = [
    "DECK",
    "Card",
    "Combination",
    "CribbageError",
    "Discard",
    "Distribution",
    "Explanation",
    "Feedback",
    "Kind",
    "Ledger",
    "Mistake",
    "Play",
    "ScorerReport",
    "check",
    "check_scorer",
    "diagnose",
    "discards",
    "distribution",
    "explain",
    "find_hands",
    "parse_cards",
    "patterns",
    "peg",
    "score",
    "score_deal",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("plots", "widgets", "classroom"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Learn cribbage scoring, and counting and probability through it.

Importing this loads the small library that scores and explains. The rest loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cribedu.cards import DECK, Card
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation, explain
from cribedu.notation import parse_cards
from cribedu.scoring import Combination, Kind, score

__all__ = [
    "DECK", "Card", "Combination", "CribbageError", "Discard", "Distribution", "Explanation",
    "Feedback", "Kind", "Ledger", "Mistake", "Play", "ScorerReport", "chart", "check",
    "check_scorer", "crib_means", "diagnose", "discards", "distribution", "explain", "facts",
    "find_hands", "kept_hands", "parse_cards", "patterns", "peg", "score", "score_deal", "table",
]  # fmt: skip

_LOADED_ON_USE = ("pegging", "deal", "odds", "game", "practice", "classroom", "plots", "widgets")

if TYPE_CHECKING:
    from cribedu import classroom as classroom
    from cribedu import game as game
    from cribedu import odds as odds
    from cribedu import pegging as pegging
    from cribedu import plots as plots
    from cribedu import practice as practice
    from cribedu import widgets as widgets
    from cribedu.deal import Ledger, score_deal
    from cribedu.display.bar_charts import chart
    from cribedu.display.worked import facts, table
    from cribedu.odds import Discard, Distribution, discards, distribution, find_hands, patterns
    from cribedu.odds.cribs import crib_means
    from cribedu.odds.kept import kept_hands
    from cribedu.pegging import Play, peg
    from cribedu.practice import Feedback, Mistake, ScorerReport, check, check_scorer, diagnose
else:  # Hidden from type checkers, which would otherwise accept any misspelt name.
    _HOMES = {
        "pegging": "Play peg",
        "deal": "Ledger score_deal",
        "display.bar_charts": "chart",
        "display.worked": "facts table",
        "odds": "Discard Distribution discards distribution find_hands kept_hands patterns",
        "odds.cribs": "crib_means",
        "practice": "Feedback Mistake ScorerReport check check_scorer diagnose",
    }

    def __getattr__(name: str) -> object:
        if name in _LOADED_ON_USE:
            return import_module(f"{__name__}.{name}")
        for home, names in _HOMES.items():
            if name in names.split():
                module = import_module(f"{__name__}.{home}")
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, *_LOADED_ON_USE})

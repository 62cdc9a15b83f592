"""Learn cribbage scoring, and counting and probability through it.

Start reading at `scoring.py`, which has the rules. Importing cribedu loads only the small library
that scores and explains a hand. Everything else loads when it is first used.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cribedu.cards import DECK, Card, Shown, parse_cards
from cribedu.explanation import Explanation, explain
from cribedu.notation import CribbageError
from cribedu.odds.quick_score import score
from cribedu.scoring import Combination, Kind

__all__ = [
    "DECK", "Card", "Combination", "CribbageError", "Discard", "Distribution", "Explanation",
    "Feedback", "Joint", "Kind", "Ledger", "Mistake", "Play", "SampleSpace", "ScorerReport",
    "chart", "check", "check_scorer", "crib_means", "deals", "diagnose", "discards",
    "distribution", "explain", "facts", "find_hands", "hands", "kept_hands", "parse_cards",
    "patterns", "peg", "score", "score_deal", "table",
]  # fmt: skip

_PARTS_LOADED_ON_USE = ("classroom", "game", "plots", "widgets")

if TYPE_CHECKING:
    from cribedu import classroom as classroom
    from cribedu import game as game
    from cribedu import plots as plots
    from cribedu import widgets as widgets
    from cribedu.deal import Ledger, score_deal
    from cribedu.display.bar_charts import chart
    from cribedu.display.tables import facts, table
    from cribedu.kit.questions.exercises import check
    from cribedu.kit.questions.hands import diagnose
    from cribedu.kit.questions.mistakes import Mistake
    from cribedu.kit.questions.question import Feedback
    from cribedu.kit.questions.scorer import ScorerReport, check_scorer
    from cribedu.odds.discarding import Discard, crib_means, discards
    from cribedu.odds.distributions import Distribution, distribution
    from cribedu.odds.hands import deals, find_hands, hands, patterns
    from cribedu.odds.skilled import kept_hands
    from cribedu.odds.spaces import Joint, SampleSpace
    from cribedu.pegging import Play, peg
else:  # Hidden from type checkers, which would otherwise accept any misspelt name.
    _NAMES_LOADED_ON_USE = {
        "pegging": ("Play", "peg"),
        "deal": ("Ledger", "score_deal"),
        "display.bar_charts": ("chart",),
        "display.tables": ("facts", "table"),
        "odds.discarding": ("Discard", "crib_means", "discards"),
        "odds.distributions": ("Distribution", "distribution"),
        "odds.hands": ("deals", "find_hands", "hands", "patterns"),
        "odds.spaces": ("Joint", "SampleSpace"),
        "odds.skilled": ("kept_hands",),
        "kit.questions.exercises": ("check",),
        "kit.questions.question": ("Feedback",),
        "kit.questions.hands": ("diagnose",),
        "kit.questions.mistakes": ("Mistake",),
        "kit.questions.scorer": ("ScorerReport", "check_scorer"),
    }

    def __getattr__(name: str) -> object:
        if name in _PARTS_LOADED_ON_USE:
            return import_module(f"{__name__}.{name}")
        for home, names in _NAMES_LOADED_ON_USE.items():
            if name in names:
                module = import_module(f"{__name__}.{home}")
                if name == "check" and "ipykernel" in sys.modules:  # In Jupyter, answers are kept.
                    file_log = import_module(f"{__name__}.kit.lab.file_log")
                    file_log.keep_progress(sys.modules["IPython"].get_ipython())
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, *_PARTS_LOADED_ON_USE})


def _as_text(result: object) -> str:
    from cribedu.display.showing import to_text

    return to_text(result)


def _as_html(result: object) -> str:
    from cribedu.display.showing import to_html

    return to_html(result)


def _as_plot(result: object, ax: Any, **options: Any) -> Any:
    from cribedu.plots.scores import plot

    return plot(result, ax, **options)


Shown.as_text, Shown.as_html, Shown.as_plot = _as_text, _as_html, _as_plot

"""Exact answers about the whole deck, by counting and never by sampling."""

from cribedu.odds.cribs import crib_means
from cribedu.odds.discarding import Discard, discards
from cribedu.odds.distributions import Distribution, distribution
from cribedu.odds.kept import kept_hands
from cribedu.odds.pattern_rows import patterns
from cribedu.odds.search import find_hands

__all__ = [
    "Discard",
    "Distribution",
    "crib_means",
    "discards",
    "distribution",
    "find_hands",
    "kept_hands",
    "patterns",
]

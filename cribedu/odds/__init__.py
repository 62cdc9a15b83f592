"""Exact answers about the whole deck, by counting and never by sampling."""

from cribedu.odds._discards import Discard, discards
from cribedu.odds._distribution import Distribution, distribution
from cribedu.odds._patterns import patterns
from cribedu.odds._search import find_hands

__all__ = ["Discard", "Distribution", "discards", "distribution", "find_hands", "patterns"]

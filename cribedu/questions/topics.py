"""What a drill or a worksheet can be about. `dealing.py` has each topic's questions."""

from cribedu.notation import Keyword


class Topic(Keyword):
    FIFTEENS = "fifteens"
    PAIRS = "pairs"
    RUNS = "runs"
    MULTIPLE_RUNS = "multiple-runs"
    FLUSHES = "flushes"
    NOBS = "nobs"
    CRIB = "crib"
    MIXED = "mixed"
    PEGGING = "pegging"
    EVENTS = "events"
    TWO_CARDS = "two-cards"
    COUNTING = "counting"
    PROBABILITY = "probability"
    EXPECTATION = "expectation"


class Difficulty(Keyword):
    """Of a worksheet."""

    EASIER = "easier"
    STANDARD = "standard"
    HARDER = "harder"


IN_MIXED = (
    Topic.FIFTEENS,
    Topic.PAIRS,
    Topic.RUNS,
    Topic.MULTIPLE_RUNS,
    Topic.FLUSHES,
    Topic.NOBS,
    Topic.CRIB,
)
"""Worksheets' links, and the mastery of Mixed, depend on this. So a new topic never joins it."""

"""Mastery as the plain data that a log's `mastery` entry holds."""

from collections.abc import Mapping
from typing import Any

from cribedu.drill.mastery import Mastery, Tally, Watched
from cribedu.questions.mistakes import KNOWN_MISTAKES
from cribedu.questions.topics import Topic

_MISTAKES = {str(each): each for each in KNOWN_MISTAKES}


def summarised(mastery: Mastery) -> dict[str, Any]:
    return {
        "tallies": mastery.tallies,
        "covered": sorted(mastery.covered),
        "watched": mastery.watched,
        "earned": sorted(mastery.earned),
    }


def from_summary(summary: Mapping[str, Any]) -> Mastery | None:
    """None if it is damaged, or names something from a later release."""
    try:
        return Mastery(
            {Topic(topic): Tally(*map(int, row)) for topic, row in summary["tallies"].items()},
            frozenset(map(Topic, summary["covered"])),
            tuple(Watched(Topic(t), _MISTAKES[m], int(left)) for t, m, left in summary["watched"]),
            frozenset(map(Topic, summary["earned"])),
        )
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError):
        return None

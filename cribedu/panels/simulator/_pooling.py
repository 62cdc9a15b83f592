"""A class pools its deals by reading out its results, and typing in each other's."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Self

from markupsafe import Markup

from cribedu.display.html import NOTHING, div, line, tag
from cribedu.display.words import plural, quoted
from cribedu.notation import CribbageError
from cribedu.odds.distributions import of_all_hands
from cribedu.panels import _controls as ui

_WHOLE = re.compile(r"\d{1,9}|\d{1,3}([,. ]\d{3}){1,2}")
_TIMES = r"\s*[:×x*]\s*"
_TALLY = re.compile(r"(\d{1,9})(?::(\d{1,7}))?")


class Result(NamedTuple):
    deals: int
    points: int
    tally: Mapping[int, int]
    """How many made each score. It is empty if only the two totals were given."""

    @classmethod
    def of(cls, scores: Iterable[int] | Mapping[int, int]) -> Self:
        tally = Counter(scores)
        return cls(tally.total(), sum(score * times for score, times in tally.items()), tally)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.points, self.deals)


def pooled(results: Sequence[Result]) -> Result:
    tally = sum((Counter(each.tally) for each in results), Counter[int]())
    return Result(sum(each.deals for each in results), sum(each.points for each in results), tally)


def read_totals(deals: str, points: str) -> Result:
    result = Result(_whole("Deals", deals), _whole("Points", points), {})
    if not result.deals:
        raise CribbageError("Deals must be 1 or more.")
    if result.mean > max(of_all_hands()):
        given = f"{plural(result.deals, 'deal')} cannot score {plural(result.points, 'point')}"
        raise CribbageError(f"{given}. Are the two the right way round?")
    return result


def _whole(box: str, typed: str) -> int:
    if not _WHOLE.fullmatch(typed.strip()):
        raise CribbageError(f"{box} needs a whole number, not {quoted(typed)}.")
    return int(re.sub(r"\D", "", typed))


def read_scores(typed: str) -> Result:
    """Such as "4 8 2", or "4:20 8:9" for twenty hands of 4 and nine of 8."""
    tally: Counter[int] = Counter()
    for word in filter(None, re.split(r"[\s,;]+", re.sub(_TIMES, ":", typed))):
        if not (found := _TALLY.fullmatch(word)):
            raise CribbageError(f"{quoted(word)} is not a score. Write them like 4 8 2.")
        if (score := int(found[1])) not in of_all_hands():
            raise CribbageError(f"No hand scores {score}, so nothing was added. Check that one.")
        tally[score] += int(found[2] or 1)
    if not tally.total():
        raise CribbageError("Type some scores first, like 4 8 2.")
    return Result.of(tally)


def write_results(results: Iterable[Result]) -> str:
    """Give each result a line: its tally, like "4:20 8:9", or else its deals and its points."""
    return "\n".join(_as_tally(each) or f"{each.deals} {each.points}" for each in results)


def read_results(text: str) -> tuple[Result, ...]:
    """Read what `write_results` wrote."""
    return tuple(
        read_scores(each) if ":" in each else read_totals(*each.partition(" ")[::2])
        for each in text.splitlines()
    )


def controls(own: Result, others: Sequence[Result], *, totals: bool) -> Markup:
    """Each box is emptied when what it holds has been added."""
    key = len(others)
    scores = ui.field("Scores", "scores", "pool-scores", key=key, example="4 8 2, or 4:20 8:9")
    inside = (
        _totals(own, key) if totals else NOTHING,
        line("Type in the scores of real hands. Or type a tally: 4:20 is twenty hands of 4."),
        div(["Your tally is ", tag("code", _as_tally(own))] if own.deals else ""),
        ui.box("row", scores, ui.button("Add scores", "pool-scores")),
        ui.alert("pool-totals", "pool-scores"),
        ui.status(_so_far(own, others)),
    )
    return tag("details", tag("summary", "Pool with your class"), inside)


def _totals(own: Result, key: int) -> Markup:
    yours = f"Your totals are {plural(own.deals, 'deal')} and {plural(own.points, 'point')}."
    boxes = (ui.field(n.capitalize(), n, "pool-totals", key=key) for n in ("deals", "points"))
    add = ui.button("Add totals", "pool-totals")
    return line(f"{yours} Read them out, and type in a classmate's.") + ui.box("row", *boxes, add)


def _as_tally(result: Result) -> str:
    return " ".join(f"{score}:{result.tally[score]}" for score in sorted(result.tally))


def _so_far(own: Result, others: Sequence[Result]) -> Markup:
    if not others:
        return NOTHING
    everyone = pooled([own, *others])
    words = (
        f"With {plural(len(others), 'result')} added, there are "
        f"{plural(everyone.deals, 'deal')}, and their mean is {float(everyone.mean):.3f}."
    )
    return line(words) + ui.box("row", ui.button("Take back the last", "undo"))

"""What a total that is too low may have left out, when no known mistake would give it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from cribedu.display.words import in_words, listed
from cribedu.scoring import Combination, Kind

_MOST_WAYS = 3


def shortfall(combinations: Sequence[Combination], missed: int) -> str:
    there = Counter((found.kind, found.points) for found in combinations)
    ways = [_named(way) for way in _ways_to_make(missed, there)]
    if len(ways) == 1:
        return f"You are short by {ways[0]}."
    if 1 < len(ways) <= _MOST_WAYS:
        return f"You are short by {'; or by '.join(ways)}."
    return f"The points that you missed are among these: {_named(there)}."


def _ways_to_make(
    points: int, there: Counter[tuple[Kind, int]]
) -> Iterator[Counter[tuple[Kind, int]]]:
    for numbers in product(*(range(most + 1) for most in there.values())):
        way = +Counter(dict(zip(there, numbers, strict=True)))
        if sum(worth * number for (_, worth), number in way.items()) == points:
            yield way


def _named(found: Counter[tuple[Kind, int]]) -> str:
    def name(kind: Kind, number: int) -> str:
        if kind is Kind.NOBS:
            return "nobs"
        return f"a {kind}" if number == 1 else f"{in_words(number)} {kind}s"

    return listed(name(kind, number) for (kind, _), number in found.items())

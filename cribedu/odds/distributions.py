"""How many cases make each score: the class `Distribution`, and the function that counts them."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate, product, repeat
from math import sqrt
from random import Random
from typing import TYPE_CHECKING, Any

from cribedu.cards import CardsLike, Shown
from cribedu.display.chances import rounded
from cribedu.notation import CribbageError, whole_number
from cribedu.odds.conditions import Conditions, Subject, read_conditions
from cribedu.odds.counting import count_cases, pattern_points
from cribedu.scoring import PARTS

if TYPE_CHECKING:
    import pandas

_WIDEST_SPAN = 2000
_LARGEST_SAMPLE = 10**8


@dataclass(frozen=True, eq=False, repr=False)
class Distribution(Shown, Mapping[int, int]):
    """A mapping from each score that occurs to its number of cases. Other scores give 0."""

    _counts: dict[int, int]  # In order of score, with no zeros.
    about: Conditions | Subject

    @staticmethod
    def of(data: Iterable[int] | Mapping[int, int], *, label: str = "") -> "Distribution":
        """Make a distribution from scores, or from a mapping of each score to its count.

        A pandas Series may hold either.

        >>> die = Distribution.of(range(1, 7), label="one die")
        >>> (die + die).probability(7)
        Fraction(1, 6)
        """
        if isinstance(data, str | bytes) or not isinstance(data, Iterable):
            raise CribbageError(f"Give a list of scores, like [4, 8, 2], not {repr(data)[:40]}.")
        data = scores_or_counts(data)
        counts: Counter[int] = Counter()
        for score, count in data.items() if isinstance(data, Mapping) else zip(data, repeat(1)):
            if _integer("A count", count) < 0:
                raise CribbageError(f"A count cannot be negative, but that of {score} is {count}.")
            counts[_integer("A score", score)] += int(count)
        if not counts.total():
            raise CribbageError("There are no scores to make a distribution of.")
        return from_counts(counts, Subject(str(label)))

    def __add__(self, other: "Distribution") -> "Distribution":
        """Give the distribution of the sum of two independent scores."""
        if not isinstance(other, Distribution):
            return NotImplemented
        terms = (*self._terms(), *other._terms())
        label = f"sums of {len(terms)} {terms[0]}" if len(set(terms)) == 1 else " + ".join(terms)
        return self._combined(other, 1, label, terms)

    def __sub__(self, other: "Distribution") -> "Distribution":
        """Give the distribution of the difference of two independent scores."""
        if not isinstance(other, Distribution):
            return NotImplemented
        taken = other.about.caption()
        label = f"{self.about.caption()} − {f'({taken})' if other.about.terms else taken}"
        return self._combined(other, -1, label, (f"({label})",))

    def _terms(self) -> Sequence[str]:
        return self.about.terms or [self.about.caption()]

    def _combined(
        self, other: "Distribution", sign: int, label: str, terms: tuple[str, ...]
    ) -> "Distribution":
        counts: Counter[int] = Counter()
        for (a, ways), (b, more) in product(self._counts.items(), other.items()):
            counts[a + sign * b] += ways * more
        exhaustive = self.about.exhaustive and other.about.exhaustive
        weighted = self.about.weighted or other.about.weighted
        return from_counts(counts, Subject(label, exhaustive, weighted, terms))

    def __radd__(self, zero: int) -> "Distribution":
        """Let `sum`, which starts from 0, add up a list of distributions."""
        return self if zero == 0 else NotImplemented

    def __getitem__(self, score: int) -> int:
        return self._counts.get(whole_number("A score", score), 0)

    def __iter__(self) -> Iterator[int]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __contains__(self, score: object) -> bool:
        return score in list(self)

    def __hash__(self) -> int:
        return hash(tuple(self._counts.items()))

    @cached_property
    def cases(self) -> int:
        """How many equally likely cases were counted."""
        return sum(self._counts.values())

    @property
    def mean(self) -> Fraction:
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        """The mean squared distance from the mean, over the whole population of cases."""
        return self._moment(2) - self.mean**2

    @property
    def stdev(self) -> float:
        """The standard deviation of the whole population of cases."""
        return sqrt(self.variance)

    @property
    def median(self) -> int:
        """The lowest score that at least half of the cases do not exceed."""
        so_far = zip(self, accumulate(self._counts.values()), strict=True)
        return next(score for score, cases in so_far if 2 * cases >= self.cases)

    @property
    def mode(self) -> int:
        """The commonest score. If several scores tie, this is the lowest of them."""
        return max(self._counts, key=self.__getitem__)

    def probability(self, n: int) -> Fraction:
        """The chance of scoring exactly `n`."""
        return Fraction(self[n], self.cases)

    def at_least(self, n: int) -> Fraction:
        """The chance of scoring `n` or more."""
        least = whole_number("A score", n)
        return Fraction(sum(ways for s, ways in self._counts.items() if s >= least), self.cases)

    def at_most(self, n: int) -> Fraction:
        """The chance of scoring `n` or less."""
        return 1 - self.at_least(whole_number("A score", n) + 1)

    def sample(self, n: int, *, seed: int | None = None) -> list[int]:
        """Draw `n` independent scores, each as likely as its cases make it."""
        if not 0 <= whole_number("n", n) <= _LARGEST_SAMPLE:
            raise CribbageError(f"A sample has from 0 to {_LARGEST_SAMPLE:,} scores, not {n:,}.")
        rng = Random(None if seed is None else whole_number("seed", seed))
        scores, so_far = list(self), list(accumulate(self._counts.values()))
        return [scores[bisect(so_far, rng.randrange(self.cases))] for _ in range(n)]

    def to_pandas(self) -> "pandas.DataFrame":
        """Make a DataFrame with the columns `score`, `count` and `probability`."""
        import pandas

        rows = [(score, self[score], self[score] / self.cases) for score in self.span]
        return pandas.DataFrame(rows, columns=["score", "count", "probability"])

    def _moment(self, power: int) -> Fraction:
        return Fraction(sum(s**power * count for s, count in self._counts.items()), self.cases)

    @property
    def span(self) -> Sequence[int]:
        """Every score up to the highest, whether or not it occurs, unless that is thousands of
        scores.
        """
        lowest = min(self) if self.about.terms or min(self) > 29 else min(0, min(self))
        return range(lowest, max(self) + 1) if max(self) - lowest < _WIDEST_SPAN else list(self)

    @property
    def heading(self) -> str:
        return f"{self.about.caption(self.cases)}, mean {rounded(self.mean, 6, 0)}"

    def __repr__(self) -> str:
        return f"<Distribution of {self.heading}>"


def distribution(
    *,
    crib: bool = False,
    holding: CardsLike = (),
    starter: CardsLike | int | None = None,
    excluding: CardsLike = (),
    part: str | None = None,
) -> Distribution:
    """Count, exactly, the hands and starters that make each score.

    `holding` is up to four cards known to be in the hand, and `excluding` is cards known to be
    elsewhere. `starter` is a card or a rank. `part` counts only "fifteens", "pairs", "runs",
    "flush" or "nobs".

    >>> distribution()[29]
    4
    >>> distribution(holding="5C 5D 5H JS").probability(29)
    Fraction(1, 48)
    """
    return count_scores(read_conditions(crib, holding, starter, excluding, part))


def count_scores(conditions: Conditions) -> Distribution:
    counts: Counter[int] = Counter()
    for suit_points, counted in count_cases(conditions, pattern_points(conditions.part)).items():
        extra = suit_points.of(conditions.part)
        for points, ways in counted.items():
            counts[points + extra] += ways
    return from_counts(counts, conditions)


@cache  # There are only twelve.
def of_all_hands(crib: bool = False, part: str | None = None) -> Distribution:
    return count_scores(Conditions(crib, part=part))


def from_counts(counts: Mapping[int, int], about: Conditions | Subject) -> Distribution:
    return Distribution({score: counts[score] for score in sorted(counts) if counts[score]}, about)


def _integer(name: str, value: object) -> int:
    """Read a whole number. A column of a table often holds 8 as 8.0, so that is accepted."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return whole_number(name, value)


# Telling a pandas Series of scores from a Series of counts, which has the scores in its index.

_WORDS_FOR_COUNTS = {
    *("count", "counts", "ways", "cases", "n", "frequency", "freq", "size", "proportion"),
    *("times", "many", "often", "tally", "occurrences"),
}
_WORDS_FOR_SCORES = {"score", "scores", "total", "totals", "points", "pts", *PARTS}


def scores_or_counts(data: Any) -> Any:
    """Turn a Series of counts into a mapping. Other data that is not in doubt stays as it is."""
    if hasattr(data, "columns"):
        raise CribbageError(
            'That is a whole table. For a column of scores, give table["score"]. For counts, '
            'give dict(zip(table["score"], table["count"])).'
        )
    if not hasattr(data, "value_counts") or not hasattr(data, "index"):
        return data
    return data.to_dict() if _holds_counts(data) else data


def _holds_counts(series: Any) -> bool:
    """Decide by the names of the Series and its index, and refuse if they do not settle it."""
    index = series.index
    if not index.is_unique or index.nlevels > 1 or not all(map(_could_be_a_score, index)):
        return False
    is_named_for_scores = _is_named(series, _WORDS_FOR_SCORES)
    numbers_its_rows = index.name is None and list(index) == list(range(len(index)))
    if _is_named(series, _WORDS_FOR_COUNTS):
        if series.name == "count" or not numbers_its_rows:
            return True
    elif index.name is None:
        is_a_plain_column = numbers_its_rows and hasattr(index, "step")  # Only a RangeIndex has it.
        # A renamed value_counts() has the largest first, under any name, even "total".
        may_be_a_tally = series.name != "score" and series.is_monotonic_decreasing
        if is_a_plain_column or (is_named_for_scores and not may_be_a_tally):
            return False
    elif not is_named_for_scores and (series.name is None or _is_named(index, _WORDS_FOR_SCORES)):
        return True
    raise CribbageError(
        "That Series could hold scores, or how often each score in its index came up. "
        "For scores, give list(series). For counts, give series.to_dict()."
    )


def _is_named(column: Any, words: set[str]) -> bool:
    return bool(words & set(re.findall("[a-z]+", str(column.name).lower())))


def _could_be_a_score(label: object) -> bool:
    return isinstance(label, int | float)

"""How many cases make each score: the class `Distribution`, and the function that counts them."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate, compress, product, repeat
from math import isfinite, sqrt
from numbers import Real
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from cribedu.cards import CardsLike, Shown
from cribedu.display.words import one_in, percent, rounded
from cribedu.notation import CribbageError, whole_number
from cribedu.odds.conditions import Conditions, Subject, read_conditions
from cribedu.odds.counting import count_cases, pattern_points
from cribedu.odds.functions import Event, happenings, name_of, values_of
from cribedu.scoring import PARTS

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")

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
        return from_counts(counts, _subject_called(str(label)))

    def __add__(self, other: "Distribution") -> "Distribution":
        """Return the distribution of the sum of two independent scores."""
        if not isinstance(other, Distribution):
            return NotImplemented
        terms = (*self._terms(), *other._terms())
        label = f"sums of {len(terms)} {terms[0]}" if len(set(terms)) == 1 else " + ".join(terms)
        return self._combined(other, 1, label, terms)

    def __sub__(self, other: "Distribution") -> "Distribution":
        """Return the distribution of the difference of two independent scores."""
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
        is_a_score = self.about.is_a_score and other.about.is_a_score
        variable = "Total" if sign > 0 else "Difference"
        about = Subject(label, exhaustive, weighted, terms, variable, is_a_score)
        return from_counts(counts, about)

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
        return Exact(self._moment(1))

    @property
    def variance(self) -> Fraction:
        """The mean squared distance from the mean, over the whole population of cases."""
        return Exact(self._moment(2) - self.mean**2)

    @property
    def stdev(self) -> float:
        """The standard deviation of the whole population of cases."""
        return sqrt(self.variance)

    @property
    def median(self) -> int:
        """The lowest score that at least half of the cases do not exceed."""
        return self.quantile(Fraction(1, 2))

    @property
    def mode(self) -> int:
        """The commonest score. If several scores tie, this is the lowest of them."""
        return max(self._counts, key=self.__getitem__)

    def probability(self, n: int) -> Fraction:
        """The chance of scoring exactly `n`."""
        return Probability(self[n], self.cases)

    def at_least(self, n: int) -> Fraction:
        """The chance of scoring `n` or more."""
        least = whole_number("A score", n)
        cases = sum(ways for score, ways in self._counts.items() if score >= least)
        return Probability(cases, self.cases)

    def at_most(self, n: int) -> Fraction:
        """The chance of scoring `n` or less."""
        return Probability(1 - self.at_least(whole_number("A score", n) + 1))

    def sample(self, n: int, *, seed: int | None = None) -> list[int]:
        """Draw `n` independent scores, each as likely as its cases make it."""
        return draw(list(self), list(self._counts.values()), n, seed)

    def quantile(self, p: float | Fraction) -> int:
        """Return the lowest score that at least the share `p` of the cases do not exceed.

        >>> distribution().quantile(0.9)
        9
        """
        if isinstance(p, bool) or not (isinstance(p, Real) and 0 <= p <= 1):
            raise CribbageError(f"A quantile takes a share from 0 to 1, like 0.9, not {p!r}.")
        wanted = Fraction(str(p)) * self.cases  # By way of text, 0.1 is exactly a tenth.
        so_far = zip(self, accumulate(self._counts.values()), strict=True)
        return next(score for score, cases in so_far if cases >= wanted)

    def given(self, event: Event) -> "Distribution":
        """Keep only the scores for which the event is true.

        >>> distribution().given(lambda score: score >= 28).probability(29)
        Fraction(1, 20)
        """
        happens = happenings(event, list(self))
        condition = name_of(event) or "a condition"
        if not any(happens):
            raise CribbageError(
                f"No score meets {condition}. They run from {min(self)} to {max(self)}, so "
                f"write a condition like lambda score: score >= {self.median}."
            )
        label = f"{self.about.caption()}, given {condition}"
        return from_counts(dict(compress(self.items(), happens)), self._relabelled(label))

    def map(self, function: Callable[[int], int]) -> "Distribution":
        """Return the distribution of a function of the score.

        >>> distribution().map(lambda score: score % 2).mode
        0
        """
        values = values_of(function, list(self))
        about = self._relabelled(self.about.caption())
        about = replace(about, variable=name_of(function) or "Value", is_a_score=False)
        return tallied(values, self._counts.values(), about)

    def _relabelled(self, label: str) -> Subject:
        about = self.about
        return Subject(label, about.exhaustive, about.weighted, (), about.axis, about.is_a_score)

    def plot(
        self, ax: Any = None, *, log: bool = False, title: str | None = None, **options: Any
    ) -> Any:
        """Draw a bar for each probability, as `plots.distribution` does."""
        return Shown.as_plot(self, ax, log=log, title=title, **options)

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
        starts_at_zero = self.about.is_a_score and not self.about.terms and min(self) <= 29
        lowest = min(0, min(self)) if starts_at_zero else min(self)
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


def tallied(values: Iterable[Any], ways: Iterable[int], about: Subject) -> Distribution:
    """Make a distribution from the values that a student's function gave, each with its ways."""
    counts: dict[int, int] = defaultdict(int)
    for value, number in zip(values, ways, strict=True):
        if type(value) is not int:
            if not (isinstance(value, Real) and isfinite(value) and value == int(value)):  # type: ignore[call-overload]
                raise CribbageError(
                    f"A distribution is of whole numbers, but the function gave "
                    f"{repr(value)[:40]}. Use round() or len() to make a whole number of it. "
                    "For other values, ask for the .probability of each, or a .mean with by=."
                )
            value = int(value)  # type: ignore[call-overload]
        counts[value] += number
    return from_counts(counts, about)


def draw(outcomes: Sequence[T], ways: Sequence[int], n: int, seed: int | None) -> list[T]:
    """Draw `n` independent outcomes. Whole numbers keep each chance exact, however small."""
    if not 0 <= whole_number("n", n) <= _LARGEST_SAMPLE:
        raise CribbageError(f"A sample has from 0 to {_LARGEST_SAMPLE:,} draws, not {n:,}.")
    rng = Random(None if seed is None else whole_number("seed", seed))
    so_far = list(accumulate(ways))
    return [outcomes[bisect(so_far, rng.randrange(so_far[-1]))] for _ in range(n)]


def _subject_called(label: str) -> Subject:
    """A user's own numbers need not be scores, so their axis takes the user's label."""
    return Subject(label, variable=label[:1].upper() + label[1:] or "Value", is_a_score=False)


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


# The fractions that a distribution or a sample space gives as answers.


class Exact(Fraction):
    """A Fraction that shows its decimal too as a cell's last line, and takes formats like .2f."""

    __slots__ = ()

    def _about_the_size(self) -> str:
        return rounded(self, 4, 0).rstrip("0").rstrip(".")

    def _repr_html_(self) -> str:
        from cribedu.display.html import div, framed, tag  # Late: plain counting needs no HTML.

        sign = "=" if self * 10**4 % 1 == 0 else "≈"
        size = f" {sign} {self._about_the_size()}" if self.denominator > 1 else ""
        return framed(div([tag("b", str(self)), size], "font-size:1.2em;overflow-wrap:anywhere"))

    def __format__(self, form: str) -> str:
        is_for_a_decimal = form.endswith(("e", "f", "g", "%"))
        return format(float(self) if is_for_a_decimal else str(self), form)

    def __repr__(self) -> str:
        return f"Fraction({self.numerator}, {self.denominator})"


class Probability(Exact):
    """An exact chance, which is shown with its percentage and as "1 in" some number."""

    __slots__ = ()

    def _about_the_size(self) -> str:
        return f"{percent(self)}, or {one_in(self)}"

"""`SampleSpace`, which answers any question about its outcomes exactly, and `Joint`.

A sample space is a list of outcomes, with the number of ways that each outcome can happen. Every
way is equally likely, so every answer here is a sum of ways, divided by another sum of ways.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import compress, islice
from math import isfinite, sqrt
from numbers import Real
from typing import TYPE_CHECKING, Any

from cribedu.cards import Shown
from cribedu.display.words import plural
from cribedu.notation import CribbageError, whole_number
from cribedu.odds.conditions import Subject
from cribedu.odds.distributions import Distribution, Exact, Probability, draw, tallied
from cribedu.odds.functions import Event, Variable, fields_of, happenings, name_of, values_of
from cribedu.scoring import PARTS

if TYPE_CHECKING:
    import pandas

MOST_OUTCOMES = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class SampleSpace(Shown):
    """Outcomes, each with the number of equally likely ways in which it can happen.

    >>> dice = SampleSpace.of((a, b) for a in range(1, 7) for b in range(1, 7))
    >>> dice.probability(lambda roll: sum(roll) == 7)
    Fraction(1, 6)
    >>> dice.given(lambda roll: 6 in roll).mean(sum)
    Fraction(102, 11)
    """

    _outcomes: Sequence[Any]
    _ways: Sequence[int]
    caption: str = "outcomes"

    @staticmethod
    def of(outcomes: Iterable[Any] | Mapping[Any, int]) -> "SampleSpace":
        """Make a space of equally likely outcomes, or of `{outcome: its number of ways}`."""
        ways = _read_ways(outcomes)
        return SampleSpace(tuple(ways), tuple(ways.values()))

    @cached_property
    def cases(self) -> int:
        """The number of equally likely cases, which is the sum of all the outcomes' ways."""
        return sum(self._ways)

    def items(self) -> list[tuple[Any, int]]:
        """List each outcome with its number of ways."""
        return list(zip(self._outcomes, self._ways, strict=True))

    def probability(self, event: Event) -> Fraction:
        """Count the cases in which the event happens, and divide by all of the cases."""
        happens = happenings(event, self._outcomes)
        return Probability(sum(compress(self._ways, happens)), self.cases)

    def given(self, event: Event) -> "SampleSpace":
        """Make a smaller space, of only the outcomes in which the event happens."""
        happens = happenings(event, self._outcomes)
        condition = name_of(event) or "a condition"
        if not any(happens):
            raise CribbageError(
                f"No outcome meets {condition}, so nothing can be given it. "
                "To see that its chance is 0, use .probability(event) in place of .given(event)."
            )
        return replace(
            self,
            _outcomes=tuple(compress(self._outcomes, happens)),
            _ways=tuple(compress(self._ways, happens)),
            caption=f"{self.caption}, given {condition}",
        )

    def distribution(self, variable: Variable | None = None) -> Distribution:
        """Count the cases for each value of the variable, whose values are whole numbers."""
        variable = self._or_the_usual(variable)
        values = values_of(variable, self._outcomes)
        is_a_score = variable == "total" or variable in PARTS
        about = Subject(
            self.caption, exhaustive=True, variable=_axis(variable), is_a_score=is_a_score
        )
        return tallied(values, self._ways, about)

    def mean(self, variable: Variable | None = None, *, by: Variable | None = None) -> Any:
        """Return the variable's mean. With `by`, give a dict of its mean for each value of `by`."""
        variable = self._or_the_usual(variable)
        if by is None:
            return _mean(self._tally(values_of(variable, self._outcomes)))
        groups: dict[Any, dict[Any, int]] = defaultdict(dict)
        for (group, value), ways in self.joint(by, variable).items():
            groups[group][value] = ways
        means = {group: _mean(tally) for group, tally in groups.items()}
        return Means(means, _axis(variable), _axis(by))

    def joint(self, x: Variable, y: Variable) -> "Joint":
        """Count the cases for each pair of values of two variables."""
        pairs = zip(values_of(x, self._outcomes), values_of(y, self._outcomes), strict=True)
        tally = self._tally(pairs)
        in_order = {pair: tally[pair] for pair in _sorted(tally)}
        return Joint(in_order, _axis(x), _axis(y), self.caption)

    def sample(self, n: int, *, seed: int | None = None) -> list[Any]:
        """Draw `n` independent outcomes, each as likely as its ways make it."""
        return draw(self._outcomes, self._ways, n, seed)

    def to_pandas(self) -> "pandas.DataFrame":
        """Make a DataFrame with a row for each outcome. Weight every sum or mean by `ways`."""
        import pandas

        columns: dict[str, Sequence[Any]] = {
            name: values_of(name, self._outcomes) for name in fields_of(self._outcomes[0])
        }
        return pandas.DataFrame((columns or {"outcome": self._outcomes}) | {"ways": self._ways})

    def _or_the_usual(self, variable: Variable | None) -> Variable:
        """With no variable, a hand stands for its total, and a number stands for itself."""
        if variable is not None:
            return variable
        if isinstance(first := self._outcomes[0], Real):
            return value
        if "total" in fields_of(first):
            return "total"
        raise CribbageError(
            f"An outcome here is like {repr(first)[:60]}, so say which number you want from it. "
            "Give a function, like .distribution(sum) or .mean(lambda cards: cards.count(5))."
        )

    def _tally(self, values: Iterable[Any]) -> dict[Any, int]:
        tally: dict[Any, int] = defaultdict(int)
        try:
            for each, ways in zip(values, self._ways, strict=True):
                tally[each] += ways
        except TypeError as error:
            raise CribbageError(f"Give numbers, words or tuples, since {error}.") from error
        return tally

    def __repr__(self) -> str:
        size = f"{plural(self.cases, 'case')} in {plural(len(self._outcomes), 'outcome')}"
        return f"<SampleSpace of {self.caption}: {size}>"


class Means(Shown, dict[Any, Fraction]):
    """The mean of one variable, for each value of another."""

    def __init__(self, means: Mapping[Any, Fraction], variable: str, by: str) -> None:
        super().__init__(means)
        self.variable, self.by = variable, by


@dataclass(frozen=True, eq=False, repr=False)
class Joint(Shown):
    """A two-way table of two variables, x and y. `joint[a, b]` is the cases with x = a and y = b.

    >>> coins = SampleSpace.of([(0, 0), (0, 1), (1, 0), (1, 1)])
    >>> first_and_total = coins.joint(lambda toss: toss[0], sum)
    >>> first_and_total[1, 2], first_and_total.covariance
    (1, Fraction(1, 4))
    """

    _counts: Mapping[tuple[Any, Any], int]
    x_name: str
    y_name: str
    caption: str

    def __getitem__(self, pair: tuple[Any, Any]) -> int:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise CribbageError("Give a value for each of the two variables, like joint[2, 3].")
        return self._counts.get(pair, 0)

    def items(self) -> list[tuple[tuple[Any, Any], int]]:
        """List each pair of values that occurs, with its number of cases."""
        return list(self._counts.items())

    @cached_property
    def cases(self) -> int:
        return sum(self._counts.values())

    @cached_property
    def x_values(self) -> list[Any]:
        return _sorted({x for x, _ in self._counts})

    @cached_property
    def y_values(self) -> list[Any]:
        return _sorted({y for _, y in self._counts})

    @property
    def covariance(self) -> Fraction:
        """The mean of x times y, less the mean of x times the mean of y."""
        return Exact(self._mean_of(1, 1) - self._mean_of(1, 0) * self._mean_of(0, 1))

    @property
    def correlation(self) -> float:
        """The covariance, divided by both standard deviations. It lies from -1 to 1."""
        x_variance = self._mean_of(2, 0) - self._mean_of(1, 0) ** 2
        y_variance = self._mean_of(0, 2) - self._mean_of(0, 1) ** 2
        if not (x_variance and y_variance):
            constant = self.y_name if x_variance else self.x_name
            raise CribbageError(f"There is no correlation, because {constant} never varies.")
        covariance = self.covariance
        size = sqrt(covariance**2 / (x_variance * y_variance))
        return -size if covariance < 0 else size

    def _mean_of(self, x_power: int, y_power: int) -> Fraction:
        products = (
            _number(x) ** x_power * _number(y) ** y_power * cases
            for (x, y), cases in self._counts.items()
        )
        return sum(products, Fraction()) / self.cases

    def to_pandas(self) -> "pandas.DataFrame":
        """Make a DataFrame of the cases, with a row for each x and a column for each y."""
        import pandas

        rows = [[self[x, y] for y in self.y_values] for x in self.x_values]
        table = pandas.DataFrame(rows, index=self.x_values, columns=self.y_values)
        return table.rename_axis(index=self.x_name, columns=self.y_name)

    def plot(self, ax: Any = None, *, title: str | None = None, **options: Any) -> Any:
        """Draw a heat map of the probabilities, as `plots.joint` does."""
        return Shown.as_plot(self, ax, title=title, **options)

    def __repr__(self) -> str:
        return f"<Joint of {self.x_name} and {self.y_name}: {plural(self.cases, 'case')}>"


def value(outcome: Any) -> Any:
    """Return the outcome itself. This is the usual variable where the outcomes are numbers."""
    return outcome


def _axis(variable: Variable) -> str:
    """Name a variable for an axis or a heading. A lambda's code keeps its own capitals."""
    if variable == "total":
        return "Score"
    if variable in PARTS:
        return f"Points for {variable}"
    name = name_of(variable) or "value"
    return name.capitalize() if name.replace(" ", "").isalpha() else name


def _mean(tally: Mapping[Any, int]) -> Fraction:
    total = sum((_number(each) * ways for each, ways in tally.items()), Fraction())
    return Exact(total / sum(tally.values()))


def _number(each: Any) -> Fraction:
    """Read a value exactly. A float such as 1 / 3 stands for the simple fraction nearest to it."""
    if not (isinstance(each, Real) and isfinite(each)):
        raise CribbageError(f"This needs numbers, but the variable gave {repr(each)[:40]}.")
    if isinstance(each, float):
        simple = Fraction(each).limit_denominator(10**6)
        return simple if abs(simple - each) <= 1e-12 * abs(each) else Fraction(each)
    return Fraction(str(int(each) if isinstance(each, bool) else each))


def _sorted(values: Iterable[Any]) -> list[Any]:
    try:
        return sorted(values)
    except TypeError as error:
        raise CribbageError(f"A variable's values must be of one kind, but {error}.") from error


def _read_ways(outcomes: Any) -> dict[Any, int]:
    """Read what `SampleSpace.of` was given, as the number of ways for each outcome."""
    with_ways = "SampleSpace.of({'red': 26, 'black': 26})"
    like = f"SampleSpace.of([1, 2, 3]) or {with_ways}"
    if not isinstance(outcomes, Iterable) or hasattr(outcomes, "to_dict"):
        raise CribbageError(f"Give a list of outcomes, or a dict of their ways, like {like}.")
    if not isinstance(outcomes, Mapping):
        if len(listed := list(islice(outcomes, MOST_OUTCOMES + 1))) > MOST_OUTCOMES:
            raise CribbageError(
                f"That is over {MOST_OUTCOMES:,} outcomes, which is too many to list. Group the "
                f"outcomes that are alike, and give each group's ways, like {with_ways}."
            )
        try:
            outcomes = Counter(listed)
        except TypeError as error:
            raise CribbageError("An outcome cannot be a list or a set. Use a tuple.") from error
    ways = {outcome: whole_number("A number of ways", n) for outcome, n in outcomes.items()}
    if not any(ways.values()) or min(ways.values()) < 0:
        raise CribbageError(f"A space needs an outcome, and no negative ways, like {like}.")
    return {outcome: number for outcome, number in ways.items() if number}

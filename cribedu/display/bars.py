"""One distribution in solid bars, under the outline of another."""

from collections.abc import Callable, Iterator, Sequence

from markupsafe import Markup

from cribedu.display import charts
from cribedu.display.charts import Axis, Look
from cribedu.display.html import div, tag
from cribedu.odds import Distribution
from cribedu.odds.chances import rounded

LOOKS = (Look.SOLID, Look.OUTLINE)
_MOST_LABELS = 32

Columns = Callable[[dict[int, Markup]], Markup]
"""A way to set out each score's column, such as by making it a button."""


def still(drawn: dict[int, Markup]) -> Markup:
    return charts.columns(div(column, charts.COLUMN) for column in drawn.values())


def chart(
    asked: Distribution, baseline: Distribution, log: bool, set_out: Columns = still
) -> Markup:
    both = (asked,) if asked.about == baseline.about else (asked, baseline)
    up = axis_for(both, log)
    keys = (key(look, key_text(data), data) for data, look in zip(both, LOOKS, strict=False))
    drawn = by_score(scores_of(*both), lambda score: layers(both, up, score))
    return charts.frame(keys, up, set_out(drawn), asked.about.axis)


def layers(data: Sequence[Distribution], up: Axis, score: int) -> Iterator[Markup]:
    for each, look in zip(data, LOOKS, strict=False):
        yield charts.bar(up.height(each.probability(score)), look)


def by_score(scores: Sequence[int], draw: Callable[[int], Iterator[Markup]]) -> dict[int, Markup]:
    """Each score's column. Of many scores, only the round ones are labelled."""
    every = 1 if len(scores) <= _MOST_LABELS else 10 * (1 + len(scores) // 100)
    crowded = every == 1 and len(scores) > _MOST_LABELS / 2
    return {
        n: charts.column(draw(n), "" if n % every else str(n), minor=crowded and n % 5 != 0)
        for n in scores
    }


def scores_of(*data: Distribution) -> range:
    """To the top score for any hand, so that the axis holds still as the question changes."""
    parts = {each.about.part for each in data}
    return range(max(*map(max, data), 29 if None in parts else 0) + 1)


def key_text(data: Distribution) -> str:
    return f"All {data.about.caption()}"


def key(look: Look, words: str, data: Distribution) -> Markup:
    return charts.key(look, f"{words}: mean ", tag("b", rounded(data.mean, 3, 0)))


def axis_for(data: Sequence[Distribution], log: bool = False) -> Axis:
    chances = [each.probability(score) for each in data for score in each]
    return charts.log_of_chances(min(chances)) if log else charts.shares("Chance", max(chances))

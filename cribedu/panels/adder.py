"""Add up more and more kept hands, and watch their total turn into a bell."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Self

from markupsafe import Markup

from cribedu.display import bar_charts, charts
from cribedu.display.charts import Look
from cribedu.display.html import ORANGE, div, line, span
from cribedu.display.words import plural
from cribedu.notation import CribbageError, whole_number
from cribedu.odds.distributions import Distribution
from cribedu.odds.skilled import kept_hands
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui

_HANDS = range(1, 17)
_SPREADS_SHOWN = 4


@cache
def _total_of(hands: int) -> Distribution:
    one = kept_hands(dealer=False)
    return one if hands == 1 else _total_of(hands - 1) + one


@dataclass(frozen=True)
class AdderPanel(Panel):
    hands: int

    @classmethod
    def start(cls, hands: int = 1) -> Self:
        if whole_number("hands", hands) not in _HANDS:
            raise CribbageError(f"hands runs from 1 to {_HANDS[-1]}, so it cannot be {hands}.")
        return cls(int(hands))

    @property
    def distribution(self) -> Distribution:
        return _total_of(self.hands)

    def apply(self, event: Event) -> Self:
        if event.action != "slide":
            raise unknown(event)
        return self.start(int(event.fields["hands"]))

    def draw(self) -> Markup:
        slider = ui.slider("Hands added", "hands", "slide", _HANDS, self.hands)
        return ui.box("page", slider, ui.alert(), ui.status(self._summary()), self._chart(True))

    def picture(self) -> Markup:
        return self._summary() + self._chart(with_bell=False)

    def _summary(self) -> Markup:
        total, one = self.distribution, _total_of(1)
        return line(
            f"{plural(self.hands, 'hand')}: mean {float(total.mean):.1f}, "
            f"spread {total.stdev:.1f}, which is {total.stdev / one.stdev:.2f} times that of one."
        )

    def _chart(self, with_bell: bool) -> Markup:
        total = self.distribution
        bell = NormalDist(float(total.mean), total.stdev)
        reach = _SPREADS_SHOWN * bell.stdev
        scores = range(max(round(bell.mean - reach), 0), round(bell.mean + reach) + 1)
        up = charts.shares("Chance", max(total[total.mode] / total.cases, bell.pdf(bell.mean)))

        def layers(score: int) -> Iterator[Markup]:
            yield charts.bar(up.height(total.probability(score)), Look.SOLID)

        plot = bar_charts.still(bar_charts.by_score(scores, layers))
        keys = [charts.key(Look.SOLID, "The total")]
        if with_bell:
            curve = (
                ((n + 0.5) / len(scores), up.height(bell.pdf(x))) for n, x in enumerate(scores)
            )
            about = "A bell with the same mean and spread"
            plot += charts.drawing(charts.path(curve, stroke=ORANGE, stroke_width=2.5), about)
            keys.append(div([span("━", f"color:{ORANGE}"), f" {about}"]))
        return charts.frame(keys, up, plot, "Total score")

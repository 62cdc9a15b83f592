"""Draw the distribution that you expect, and then see the true one over it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Self

from markupsafe import Markup

from cribedu.display import bar_charts, charts
from cribedu.display.charts import Look
from cribedu.display.html import aside, line, tag
from cribedu.display.words import listed
from cribedu.notation import CribbageError
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import of_all_hands
from cribedu.panels import Event, Panel, _tapped_bar, unknown
from cribedu.panels import _controls as ui
from cribedu.panels._working import saved_working
from cribedu.progress import log
from cribedu.progress.entries import GuessEntry, LogEntry, WorkingEntry

_NAME = "sketch-of-all-hands"
_SCORES = range(30)
_FLAT = (0,) * len(_SCORES)
_TALLEST = 30  # Per cent.
_UP = charts.shares("Chance", Fraction(_TALLEST, 100))
_YOURS = charts.key(Look.DRAWN, "Your sketch")


@dataclass(frozen=True)
class SketcherPanel(Panel):
    sketch: tuple[int, ...] = ()
    """Each bar's height in per cent, once it is finished."""
    draft: tuple[int, ...] = _FLAT
    """The heights so far, while it is being drawn."""
    score: int | None = None

    @classmethod
    def start(cls) -> Self:
        return cls().caught_up()

    def caught_up(self) -> Self:
        last = log.latest(GuessEntry, _NAME)
        draft = _heights(saved_working(_NAME).get("heights", "")) or _FLAT
        return replace(self, sketch=_heights(last.answer) if last else (), draft=draft)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "reveal" if not self.sketch:
                if not any(sketch := _heights(event.fields["sketch"])):
                    raise CribbageError("Draw some bars first. A rough guess will do.")
                return type(self)(sketch)
            case "draw" if not self.sketch:
                return replace(self, draft=_heights(event.fields["sketch"]) or self.draft)
            case "reveal" | "draw":
                return self
            case "again":
                return type(self)()
            case "score":
                return replace(self, score=int(event.value))
        raise unknown(event)

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        entries: list[LogEntry] = []
        if self.draft != before.draft:
            entries.append(WorkingEntry(_NAME, {"heights": _written(self.draft)}))
        if self.sketch != before.sketch:
            entries.append(GuessEntry(_NAME, _written(self.sketch)))
        return entries

    def draw(self) -> Markup:
        if not self.sketch:
            how = "Drag across the chart to draw. Or tab to it, and use the arrow keys."
            button = ui.main_button("Show the true bars", "reveal")
            pad = _sketched(self.draft, partial(_to_draw_on, self.draft))
            return ui.box("page", pad, aside(how), _then(button))
        return ui.box(
            "page",
            self._compared(),
            line(self._verdict()),
            _tapped_bar.story(Conditions(), of_all_hands(), self.score),
            _then(ui.button("Sketch again", "again")),
        )

    def picture(self) -> Markup:
        return _sketched(_FLAT, bar_charts.still)

    def _compared(self) -> Markup:
        def layers(score: int) -> Iterator[Markup]:
            yield charts.bar(self.sketch[score] / _TALLEST, Look.DRAWN)
            yield charts.bar(_UP.height(of_all_hands().probability(score)), Look.OUTLINE)

        keys = [_YOURS, charts.key(Look.OUTLINE, "The true bars")]
        set_out = _tapped_bar.tappable(of_all_hands(), self.score)
        return charts.frame(keys, _UP, set_out(bar_charts.by_score(_SCORES, layers)), "Score")

    def _verdict(self) -> str:
        peaks = [score for score in _SCORES if self.sketch[score] == max(self.sketch)]
        where = listed(peaks) if len(peaks) < 4 else f"{len(peaks)} scores"
        return (
            f"You peaked at {where}, and the true bars peak at {of_all_hands().mode}. "
            f"Yours add up to {sum(self.sketch)}%, and the true ones to 100%."
        )


def _heights(text: str) -> tuple[int, ...]:
    """Nothing, unless there is one for each score."""
    allowed = {str(height): height for height in range(_TALLEST + 1)}
    heights = tuple(allowed[word] for word in text.split() if word in allowed)
    return heights if len(heights) == len(_SCORES) else ()


def _written(heights: Sequence[int]) -> str:
    return " ".join(map(str, heights))


def _sketched(heights: Sequence[int], set_out: bar_charts.Columns) -> Markup:
    drawn = bar_charts.by_score(
        _SCORES, lambda n: iter([charts.bar(heights[n] / _TALLEST, Look.DRAWN)])
    )
    return charts.frame([_YOURS], _UP, set_out(drawn), "Score")


def _to_draw_on(heights: Sequence[int], drawn: dict[int, Markup]) -> Markup:
    sliders = (
        tag(
            "div",
            column,
            style=charts.COLUMN,
            role="slider",
            aria_label=f"Per cent of hands that score {score}",
            aria_orientation="vertical",
            aria_valuemin=0,
            aria_valuemax=_TALLEST,
            aria_valuenow=heights[score],
        )
        for score, column in drawn.items()
    )
    pad = {"role": "group", "aria_label": "Your sketch", "data_sketch": "sketch"}
    kept = {"data_keep": "draw", "data_heights": _written(heights)}
    return charts.columns(sliders, **pad, **kept, data_roving="", data_key="blank")


def _then(button: Markup) -> Markup:
    return tag("div", ui.box("row", button), data_home="") + ui.alert()

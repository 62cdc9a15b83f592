"""The explorer's chart as an SVG file, which needs no plotting library."""

from markupsafe import Markup

from cribedu.display.bars import axis_for, key_text, scores_of
from cribedu.display.html import BLUE, tag
from cribedu.odds import Distribution
from cribedu.odds.chances import rounded

_WIDTH, _HEIGHT = 960, 540
_LEFT, _RIGHT, _TOP, _BOTTOM = 160, 940, 120, 480
_LOOKS = ({"fill": BLUE}, {"fill": "none", "stroke": "#555"})


def chart_file(asked: Distribution, baseline: Distribution, log: bool) -> bytes:
    title, ticks, height = axis_for([asked, baseline], log)
    scores, tall = scores_of(asked, baseline), _BOTTOM - _TOP
    step = (_RIGHT - _LEFT) / len(scores)
    parts = [tag("rect", width=_WIDTH, height=_HEIGHT, fill="#fff"), *_titles(asked, title, log)]
    for n, tick in enumerate(ticks):
        y = _BOTTOM - tall * n / (len(ticks) - 1)
        parts += [
            tag("path", d=f"M{_LEFT} {y:.1f}H{_RIGHT}", stroke="#ddd"),
            _text(tick, _LEFT - 8, y + 5, "end"),
        ]
    for n, (data, look) in enumerate(zip((asked, baseline), _LOOKS, strict=True)):
        parts.append(_box(20, 52 + 26 * n, 16, 16, look))
        parts.append(
            _text(f"{key_text(data)}: mean {rounded(data.mean, 3, 0)}", 44, 66 + 26 * n, "start")
        )
        for score in data:
            size = tall * height(data.probability(score))
            parts.append(
                _box(_LEFT + step * (score + 0.1 + 0.4 * n), _BOTTOM - size, 0.4 * step, size, look)
            )
    parts += [_text(str(score), _LEFT + step * (score + 0.5), _BOTTOM + 20) for score in scores]
    parts.append(_text(asked.about.axis, (_LEFT + _RIGHT) / 2, _BOTTOM + 46))
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {_WIDTH} {_HEIGHT}"}
    return tag("svg", parts, font_family="sans-serif", font_size=15, **frame).encode()


def _titles(asked: Distribution, up: str, log: bool) -> list[Markup]:
    part = asked.about.part
    title = (
        f"The chance of each number of points for {part}" if part else "The chance of each score"
    )
    turned = f"translate(24 {(_TOP + _BOTTOM) / 2}) rotate(-90)"
    return [
        tag("title", title),
        tag("text", title, x=20, y=34, font_size=22, font_weight="bold"),
        tag("text", f"{up}, on a log scale" if log else up, transform=turned, text_anchor="middle"),
    ]


def _box(x: float, y: float, width: float, height: float, look: dict[str, str]) -> Markup:
    return tag(
        "rect", x=f"{x:.1f}", y=f"{y:.1f}", width=f"{width:.1f}", height=f"{height:.1f}", **look
    )


def _text(words: str, x: float, y: float, anchor: str = "middle") -> Markup:
    return tag("text", words, x=f"{x:.1f}", y=f"{y:.1f}", text_anchor=anchor)

"""The explorer's chart as an SVG file, which needs no plotting library."""

from markupsafe import Markup

from cribedu.display.bars import key_text, scale, scores_of
from cribedu.display.html import BLUE, tag
from cribedu.odds import Distribution
from cribedu.odds.chances import rounded

_WIDTH, _HEIGHT = 960, 540
_LEFT, _RIGHT, _TOP, _BOTTOM = 140, 940, 90, 480
_LOOKS = ({"fill": BLUE}, {"fill": "none", "stroke": "#555"})


def chart_file(asked: Distribution, baseline: Distribution, log: bool) -> bytes:
    height, ticks = scale([asked, baseline], log)
    scores, tall = scores_of(asked, baseline), _BOTTOM - _TOP
    step = (_RIGHT - _LEFT) / len(scores)
    parts = [tag("rect", width=_WIDTH, height=_HEIGHT, fill="#fff")]
    for n, tick in enumerate(ticks):
        y = _BOTTOM - tall * n / (len(ticks) - 1)
        parts += [
            tag("path", d=f"M{_LEFT} {y:.1f}H{_RIGHT}", stroke="#ddd"),
            _text(tick, _LEFT - 8, y + 5, "end"),
        ]
    for n, (data, look) in enumerate(zip((asked, baseline), _LOOKS, strict=True)):
        parts.append(_box(20, 18 + 28 * n, 16, 16, look))
        parts.append(
            _text(f"{key_text(data)}: mean {rounded(data.mean, 3, 0)}", 44, 32 + 28 * n, "start")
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


def _box(x: float, y: float, width: float, height: float, look: dict[str, str]) -> Markup:
    return tag(
        "rect", x=f"{x:.1f}", y=f"{y:.1f}", width=f"{width:.1f}", height=f"{height:.1f}", **look
    )


def _text(words: str, x: float, y: float, anchor: str = "middle") -> Markup:
    return tag("text", words, x=f"{x:.1f}", y=f"{y:.1f}", text_anchor=anchor)

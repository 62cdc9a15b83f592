"""Self-contained pages that print in black and white, on A4 or Letter."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

from cribedu.display import _cards, _counts
from cribedu.explanation import Explanation
from cribedu.scoring import PARTS

Papers = Mapping[str, Sequence[Explanation]]

# Eight questions and a heading fit the shorter paper, Letter, and the narrower, A4.
_STYLE = """
@page { margin: 13mm }
body { font: 10.5pt/1.3 system-ui, sans-serif; color: #000; background: #fff;
       max-width: 184mm; margin: 0 auto }
@media screen { body { padding: 1em } section { margin-bottom: 3em } }
section + section { break-before: page }
header { display: flex; justify-content: space-between; align-items: baseline; gap: 1em }
h1 { font-size: 15pt; margin: 0; white-space: nowrap }
p { margin: 1.5mm 0 }
.questions { display: grid; grid-template-columns: 1fr 1fr; gap: 2.5mm }
.question { border: 1px solid #000; border-radius: 2mm; padding: 1.5mm 2.5mm; break-inside: avoid }
.cards { display: flex; gap: 2mm; font-size: 8.5pt }
.number { font-size: 12pt; font-weight: bold; min-width: 1.2em }
.room { height: 22mm }
.boxes { display: flex; justify-content: space-between; font-size: 8pt; text-align: center }
.boxes span { width: 11.5mm; border-top: 1px solid #000 }
.boxes .total { border-top-width: 3px; font-weight: bold }
.key { font-size: 8pt }
.cribedu-card, .cribedu-card * { color: #000 !important; border-color: #000 !important;
                                 background: none !important }
"""


def document(title: str, body: str) -> bytes:
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{escape(title)}'
        f"</title><style>{_STYLE}</style></head>\n<body>\n{body}\n</body></html>\n"
    ).encode()


def worksheet_page(papers: Papers, about: str) -> bytes:
    task = "Count each hand or crib with its starter, and show your working."
    return _page("Cribbage counting", f"{task} {about}", papers, _question)


def key_page(papers: Papers, about: str) -> bytes:
    return _page("Cribbage counting: key", about, papers, _solution)


def _page(title: str, about: str, papers: Papers, draw: Callable[[int, Explanation], str]) -> bytes:
    sections = (
        f"<section><header><h1>{title}</h1>"
        f"<span>Name: <b><bdi>{escape(name) or '_' * 36}</bdi></b></span></header>"
        f'<p>{escape(about)}</p><div class="questions">'
        + "".join(draw(number, count) for number, count in enumerate(counts, 1))
        + "</div></section>"
        for name, counts in papers.items()
    )
    return document(title, "\n".join(sections))


def _question(number: int, count: Explanation) -> str:
    boxes = "".join(f"<span>{part.capitalize()}</span>" for part in PARTS)
    return (
        f'<div class="question"><div class="cards"><span class="number">{number}</span>'
        f'{_cards.show(count.hand, count.starter, count.crib)}</div><div class="room"></div>'
        f'<div class="boxes">{boxes}<span class="total">Total</span></div></div>'
    )


def _solution(number: int, count: Explanation) -> str:
    return (
        f'<div class="question key"><span class="number">{number}</span> '
        f"{count._mode.capitalize()} {_cards.chips(count.hand)} "
        f"Starter {_cards.chip(count.starter)}<p></p>{_counts.working(count)}</div>"
    )

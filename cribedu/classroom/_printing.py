"""Self-contained pages that print in black and white, on A4 or Letter."""

from collections.abc import Mapping, Sequence
from itertools import starmap

from markupsafe import Markup

from cribedu.display.html import Content, span, tag
from cribedu.display.tables import Table
from cribedu.kit.numbers import written
from cribedu.questions.question import DealtQuestion

Papers = Mapping[str, Sequence[DealtQuestion]]

_TITLE = "Cribbage counting"
# These and a heading fit the shorter paper, Letter, and the narrower, A4.
_QUESTIONS_A_PAGE = 8
_WITH_DIAGRAMS = 6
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
.question { display: flex; flex-direction: column; justify-content: space-between; min-height: 54mm;
            box-sizing: border-box; border: 1px solid #000; border-radius: 2mm;
            padding: 1.5mm 2.5mm; break-inside: avoid }
.asked { display: flex; gap: 2mm }
.number { font-size: 12pt; font-weight: bold; min-width: 1.2em }
.boxes { display: flex; justify-content: space-between; font-size: 8pt; text-align: center }
.boxes span { width: 11.5mm; border-top: 1px solid #000 }
.boxes :last-child { border-top-width: 3px; font-weight: bold }
.boxes :only-child { width: 30mm; margin-left: auto }
.roomy .question { min-height: 72mm }
.cribedu-diagram * { border-color: #000 !important; background-color: transparent !important }
.cribedu-tree { grid-template-rows: auto repeat(9, 1.4em) !important; margin-bottom: 0 !important }
table { width: 100% } thead { display: table-header-group } tr { break-inside: avoid }
td, th { border-bottom: 1px solid #999 }
.grid { font-size: 9pt }
.working { columns: 2; font-size: 8pt } .working > div { break-inside: avoid; margin-bottom: 3mm }
.working p { margin: 0.5mm 0 0.5mm 4mm; text-indent: -4mm } h2 { font-size: 10pt; margin: 0 }
.cribedu-card, .cribedu-card * { color: #000 !important; border-color: #000 !important;
                                 background: none !important }
"""
_GRID_WIDTH = 10


def document(title: str, body: Content) -> bytes:
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(_STYLE)),
    )
    page = tag("html", tag("head", head) + "\n" + tag("body", "\n", body, "\n"), lang="en")
    return f"<!doctype html>\n{page}\n".encode()


def worksheet_page(papers: Papers, about: str) -> bytes:
    roomy = any(question.gaps for paper in papers.values() for question in paper)
    each = _WITH_DIAGRAMS if roomy else _QUESTIONS_A_PAGE
    pages = (
        _page(name, paper[start : start + each], start, about, roomy)
        for name, paper in papers.items()
        for start in range(0, len(paper), each)
    )
    return document(_TITLE, Markup("\n").join(pages))


def _page(
    name: str, questions: Sequence[DealtQuestion], start: int, about: str, roomy: bool
) -> Markup:
    """Each says whose it is, since loose pages get mixed up."""
    owner = span("Name: " + tag("b", tag("bdi", name or "_" * 36)))
    instructions = dict.fromkeys(question.instruction for question in questions)
    top = tag("header", tag("h1", _TITLE) + owner)
    working = "Fill in each diagram, and show your working." if roomy else "Show your working."
    top += tag("p", " ".join([working, *instructions, about]))
    boxes = starmap(_question, enumerate(questions, start + 1))
    return tag("section", top + _box("questions roomy" if roomy else "questions", *boxes))


def key_page(papers: Papers, about: str) -> bytes:
    """Every answer in a grid, and then the working."""
    title, length = f"{_TITLE}: key", len(next(iter(papers.values())))
    grids = ""
    for start in range(0, length, _GRID_WIDTH):
        numbers = range(start, min(start + _GRID_WIDTH, length))
        rows = [
            (name or "Everyone", *(written(paper[n].right) for n in numbers))
            for name, paper in papers.items()
        ]
        grids += Table([("Name", *(n + 1 for n in numbers)), *rows], 1).html()
    working = (
        _box(
            "paper",
            tag("h2", tag("bdi", name or "Everyone")),
            *starmap(_worked, enumerate(paper, 1)),
        )
        for name, paper in papers.items()
    )
    first = tag("section", tag("h1", title) + tag("p", about) + _box("grid", grids))
    return document(
        title, first + tag("section", tag("h1", "The working") + _box("working", *working))
    )


def _box(kind: str, *contents: str) -> Markup:
    return tag("div", contents, kind=kind)


def _question(number: int, question: DealtQuestion) -> Markup:
    asked = _box("asked", tag("span", str(number), kind="number"), question.printed())
    return _box("question", asked, _box("boxes", *map(span, question.boxes)))


def _worked(number: int, question: DealtQuestion) -> Markup:
    result = tag("b", f"{question.boxes[-1]} {written(question.right)}")
    return tag("p", tag("b", f"{number}."), f" {question.working()} ", result)

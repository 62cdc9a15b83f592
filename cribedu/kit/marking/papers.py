"""A worksheet, each student's paper, and the pages that print them.

A paper depends only on the worksheet and the student's name, so a link can set it too. Links of
every release must keep their papers, so the order of the random draws here must never change.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import starmap
from math import inf
from random import Random
from statistics import fmean
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup

from cribedu.display.html import Content, span, tag
from cribedu.display.tables import Table
from cribedu.display.words import listed, plural, quoted
from cribedu.kit.numbers import Number, read_whole, written
from cribedu.kit.questions.dealing import Slot, Sort, slot
from cribedu.kit.questions.mistakes import Difficulty, Topic
from cribedu.kit.questions.question import TRIVIAL, DealtQuestion
from cribedu.notation import CribbageError, whole_number

ANY_STUDENT = "Student 1"
"""The name on the sheets for answers when there is no class list."""
_MAX_HANDS = 100
# A link always gives the same paper. One with no `v` sets these topics at any difficulty.
_MATHEMATICS = {Topic.COUNTING, Topic.PROBABILITY, Topic.EXPECTATION}
_LEVELLED = "2"


class Worksheet(NamedTuple):
    """What a teacher sets. Each student gets a paper of their own from it."""

    topics: tuple[Topic, ...]
    hands: int
    seed: int
    levelled: bool = False
    """Whether question n of a mathematical topic takes the same steps for everyone."""
    difficulty: Difficulty = Difficulty.STANDARD

    @classmethod
    def read(
        cls, topic: str | Iterable[str], hands: int, seed: int | None, difficulty: str = "standard"
    ) -> Self:
        """Check a teacher's choices, and draw a seed if there is none. Topics may have commas."""
        named = topic if isinstance(topic, list | tuple) else str(topic).split(",")
        topics = tuple(dict.fromkeys(map(Topic.read, named)))
        if not topics:
            raise CribbageError("Choose at least one topic.")
        if not 1 <= (hands := whole_number("hands", hands)) <= _MAX_HANDS:
            raise CribbageError(f"hands must be from 1 to {_MAX_HANDS}, not {hands}.")
        if hands < len(topics):
            raise CribbageError(f"{len(topics)} topics need at least {len(topics)} questions.")
        seed = Random().randrange(100_000) if seed is None else whole_number("seed", seed)
        levelled = not _MATHEMATICS.isdisjoint(topics)
        return cls(topics, hands, seed, levelled, Difficulty.read(difficulty))

    @classmethod
    def from_link(cls, query: str) -> Self:
        """Read the part of a worksheet's address that follows the #."""
        parts = dict(parse_qsl(query))
        try:
            topic = parts["topic"]
            hands, seed = (read_whole(parts[name], name, least=-inf) for name in ("hands", "seed"))
        except (KeyError, CribbageError):
            raise CribbageError(
                f"This link is not whole: it ends in {quoted(query)}. Ask for it again."
            ) from None
        if parts.get("v", _LEVELLED) != _LEVELLED:
            raise CribbageError("This link is from a later version of cribedu, or was altered.")
        difficulty = parts.get("difficulty", Difficulty.STANDARD)
        return cls.read(topic, hands, seed, difficulty)._replace(levelled="v" in parts)

    @property
    def link(self) -> str:
        """The end of the address. The topic is last, so that a link cut short is refused."""
        parts: dict[str, object] = {"seed": self.seed, "hands": self.hands}
        if self.levelled:
            parts["v"] = _LEVELLED
        if self.difficulty is not Difficulty.STANDARD:
            parts["difficulty"] = self.difficulty
        return urlencode(parts | {"topic": ",".join(self.topics)}, safe=",")

    def __str__(self) -> str:
        usual = self.difficulty is Difficulty.STANDARD
        difficulty = "" if usual else f" Difficulty: {self.difficulty}."
        return f"Topic: {', '.join(self.topics)}.{difficulty} Seed: {self.seed}."


def link_title(link: str) -> str:
    """Name the worksheet that a link sets, as reports and gradebooks head it."""
    try:
        sheet = Worksheet.from_link(link)
    except CribbageError:
        return f"Worksheet {quoted(link)}"
    topics = listed(topic.label.lower() for topic in sheet.topics).capitalize()
    difficulty = "" if sheet.difficulty is Difficulty.STANDARD else f"{sheet.difficulty}, "
    return f"{topics} ({plural(sheet.hands, 'question')}, {difficulty}seed {sheet.seed})"


# Dealing the papers.

_SAMPLE = 60
"""How many questions are dealt to learn which answers are common."""
_GRADES = 4
"""The most answers that question n has across a class."""
_PATIENCE = 300
"""How many tries are made at a perfect fit, before a looser one will do."""


class _Grade(NamedTuple):
    """One of the few answers that a question commonly has, and how much there is to find."""

    answer: Number
    size: int


def _grade(question: DealtQuestion) -> _Grade:
    return _Grade(question.right, question.size)


@lru_cache(maxsize=4)
def _plan(sheet: Worksheet) -> list[tuple[Slot, list[_Grade]]]:
    """Return each question its sort and its grades. A sort whose answers vary enough has none."""
    plan = []
    for number in range(sheet.hands):
        lap, place = divmod(number, len(sheet.topics))
        where = slot(sheet.topics[place], sheet.seed, lap, sheet.difficulty)
        if sheet.levelled:
            where = _levelled(where, Random(f"{sheet.seed}/difficulty/{number}"))
        rng = Random(f"{sheet.seed}/plan/{number}")
        seen = Counter(_grade(where.deal(rng)) for _ in range(_SAMPLE))
        common: dict[Number, _Grade] = {}
        for grade, times in seen.most_common():
            if times > 1 and len(common) < _GRADES:
                common.setdefault(grade.answer, grade)
        varied = {grade.size for grade in seen} == {1} and max(seen.values()) < _SAMPLE / _GRADES
        plan.append((where, [] if varied else list(common.values())))
    return plan


def _levelled(where: Slot, rng: Random) -> Slot:
    """Make a slot deal at only one difficulty, the one that comes up most in a sample."""
    seen = Counter(where.deal(rng).difficulty for _ in range(_SAMPLE))
    difficulty = max(seen.keys() - {TRIVIAL}, key=lambda level: (seen[level], level))
    return where._replace(deal=partial(_deal_at, difficulty, where.deal))


def _deal_at(difficulty: int, deal: Sort, rng: Random) -> DealtQuestion:
    while True:
        if (question := deal(rng)).difficulty == difficulty:
            return question


def deal_paper(sheet: Worksheet, name: str) -> list[DealtQuestion]:
    """Deal one student's questions.

    Answers are drawn evenly, so copying fails, and sizes add up alike, so papers are fair.
    """
    rng = Random(f"{sheet.seed}/paper/{' '.join(name.casefold().split())}")
    plan = _plan(sheet)
    paper: list[DealtQuestion] = []
    for (where, _), grade in zip(plan, _balanced([grades for _, grades in plan], rng), strict=True):
        question_rng = Random(rng.getrandbits(64))
        for _ in range(_PATIENCE + 1):
            question = where.deal(question_rng)
            if question not in paper and grade in (None, _grade(question)):
                break
        paper.append(question)
    return paper


def _balanced(choices: list[list[_Grade]], rng: Random) -> list[_Grade | None]:
    """Draw a grade for each question, such that the sizes add up alike on every paper.

    With fewer than four hands, an equal sum would fix the answers, so any draw will do.
    """
    target = round(sum(fmean(grade.size for grade in grades) for grades in choices if grades))
    hands = sum(any(grade.size > 1 for grade in grades) for grades in choices)
    tries = 0
    while True:
        drawn = [rng.choice(grades) if grades else None for grades in choices]
        gap = abs(sum(grade.size for grade in drawn if grade) - target)
        if hands < _GRADES or gap <= tries // _PATIENCE:
            return drawn
        tries += 1


# Self-contained pages that print in black and white, on A4 or Letter.

_PapersByName = Mapping[str, Sequence[DealtQuestion]]

PRINTED_PAGES = ("worksheet.html", "key.html")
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


def printable_page(title: str, body: Content) -> bytes:
    """Wrap content in a whole HTML page, which needs no other file."""
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(_STYLE)),
    )
    page = tag("html", tag("head", head) + "\n" + tag("body", "\n", body, "\n"), lang="en")
    return f"<!doctype html>\n{page}\n".encode()


def worksheet_page(papers: _PapersByName, caption: str) -> bytes:
    """Print every student's paper. The caption gives the topics and the seed."""
    roomy = any(question.gaps for paper in papers.values() for question in paper)
    per_page = _WITH_DIAGRAMS if roomy else _QUESTIONS_A_PAGE
    pages = (
        _page(name, paper[start : start + per_page], start, caption, roomy)
        for name, paper in papers.items()
        for start in range(0, len(paper), per_page)
    )
    return printable_page(_TITLE, Markup("\n").join(pages))


def _page(
    name: str, questions: Sequence[DealtQuestion], start: int, caption: str, roomy: bool
) -> Markup:
    """Print one side of a paper. Every side has the name, since loose pages get mixed up."""
    owner = span("Name: " + tag("b", tag("bdi", name or "_" * 36)))
    instructions = dict.fromkeys(question.instruction for question in questions)
    top = tag("header", tag("h1", _TITLE) + owner)
    working = "Fill in each diagram, and show your working." if roomy else "Show your working."
    top += tag("p", " ".join([working, *instructions, caption]))
    boxes = starmap(_question, enumerate(questions, start + 1))
    return tag("section", top + _box("questions roomy" if roomy else "questions", *boxes))


def key_page(papers: _PapersByName, caption: str) -> bytes:
    """Print every answer in a grid, and then the working."""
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
    first = tag("section", tag("h1", title) + tag("p", caption) + _box("grid", grids))
    return printable_page(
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

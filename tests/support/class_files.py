"""One small class's answers in two layouts, made-up hand-ins, and ways to save them."""

import csv
import io
import json
import zipfile
from datetime import UTC, datetime, timedelta
from itertools import chain, count, islice
from random import Random

import openpyxl

import cribedu as cb
from cribedu.display.files import File
from cribedu.kit.marking.files import ReadOptions
from cribedu.kit.marking.pipeline import mark_files
from tests.support import oracle

QUESTIONS = [
    ("AC 2D 2H 3S", "9C", "hand"),
    ("AH 2H 6H 9H", "KC", "crib"),
    ("JC 2D 6H 8S", "KC", "hand"),
]
ANSWERS = {"Student 1": [12, 2, 1], "Élève 2": [9, 6, 1], "Student 3": [12, "", 0]}
MARKS = [("Student 1", 3, 3, 3), ("Élève 2", 1, 3, 3), ("Student 3", 1, 2, 3)]
LONG = [["student", "question", "hand", "starter", "mode", "answer"]] + [
    [name, n + 1, *QUESTIONS[n], answers[n]] for name, answers in ANSWERS.items() for n in range(3)
]
FORM = [
    [
        "Timestamp",
        "Name",
        "Q1: A♣ 2♦ 2♥ 3♠ | 9♣",
        "Q2 (crib): AH, 2H, 6H, 9H cut KC",
        "3. JC 2D 6H 8S + KC",
    ],
    *(["09:10", name, *answers] for name, answers in ANSWERS.items()),
]


def as_text(rows, separator=",", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def as_workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def marks(report):
    return [(s.name, s.correct, s.answered, s.questions) for s in report.students]


def marked(files, class_list=None):
    """As the desk does it, from each file's text or bytes by its name, and a class list's lines."""
    given = [File(name, c.encode() if isinstance(c, str) else c) for name, c in files.items()]
    pasted = class_list and File("the class list", "\n".join(class_list).encode())
    return mark_files(given, pasted, ReadOptions())


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def hand_in(name, *entries, day=1):
    """The same name, day and place give the same record."""
    start = datetime(2026, 1, day, tzinfo=UTC)
    lines = [{"cribedu": "progress", "version": 1, "name": name}]
    for n, entry in enumerate(entries):
        at = (start + timedelta(seconds=n)).isoformat(timespec="milliseconds")
        lines.append({"id": f"{name}/{day}/{n}", "at": at, **entry})
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def paper_entries(name, link, questions, answers):
    return [
        {"kind": "paper", "sheet": link, "student": name, "question": number, "answer": str(answer)}
        | dict(zip(("hand", "starter", "mode"), question, strict=True))
        for number, (question, answer) in enumerate(zip(questions, answers, strict=True), 1)
    ]


def exercise_entry(name, answer, correct=True):
    return {"kind": "exercise", "name": name, "answer": answer, "correct": correct}


def drill_entries(rng, number):
    """A random hand, counted by tapping. Every fourth is first given a wrong total."""
    *hand, starter = rng.sample(cb.DECK, 5)
    topic = ("fifteens", "pairs", "runs")[number % 3]
    about = {"topic": topic, "covers": topic, "retest": False, "style": "tap", "mode": "hand"}
    about |= {"hand": " ".join(card.code for card in hand), "starter": starter.code}
    about |= {"drill": "mixed/tap/None", "attempt": f"{rng.getrandbits(64):016x}"}
    yield {"kind": "drill-view", **about}
    if number % 4 == 3:
        wrong = {"total": str(oracle.total(hand, starter, False) + 2)}
        yield {"kind": "drill", **about, "style": "total", "move": "total", "answer": wrong}
    for found in cb.explain(hand, starter).combinations:
        claim = {found.kind.value: " ".join(card.code for card in found.cards)}
        yield {"kind": "drill", **about, "move": "claim", "answer": claim}
    yield {"kind": "drill", **about, "move": "complete", "answer": {}}


def game_entries(rng, moves=250):
    """As many as a game has, and of their size. Games are not marked, so they need not be legal."""
    for number in range(moves):
        move = {"move": ("lay", "reply")[number % 2], "answer": {"card": rng.choice(cb.DECK).code}}
        yield {"kind": "game", "name": "casual/off/None", "after": f"{number:016x}", **move}


def busy_log(name, games, hands):
    rng = Random(name)
    played = (game_entries(rng) for _ in range(games))
    return hand_in(name, *chain(*played, *(drill_entries(rng, n) for n in range(hands))))


def log_of_length(name, entries):
    """A game for every 40 practice hands."""
    rng = Random(name)

    def endless():
        for number in count():
            yield from drill_entries(rng, number)
            yield from game_entries(rng) if number % 40 == 39 else ()

    return hand_in(name, *islice(endless(), entries))

"""The third step: what a cell or a heading says, by the package's own card and number readers."""

import re
from contextlib import suppress
from functools import lru_cache

from cribedu.cards import parse_card, split_starter
from cribedu.classroom._csv import unguarded
from cribedu.classroom.reading._columns import CARD_COLUMNS, LABEL, mentions_cards
from cribedu.classroom.reading.grid import A_DATE, Row
from cribedu.classroom.reading.headed import CellError, HeadedGrid, blame
from cribedu.display.words import quoted
from cribedu.explanation import Explanation, explain
from cribedu.kit.numbers import Number, is_number, readings
from cribedu.notation import CribbageError
from cribedu.questions.hands import HandQuestion
from cribedu.questions.question import Columns, DealtQuestion
from cribedu.questions.stored import from_columns
from cribedu.questions.tasks import TASK_TOPICS

_MODES = {"": "", "hand": "hand", "h": "hand"} | dict.fromkeys(
    ("crib", "c", "box", "kitty"), "crib"
)
_YES_OR_NO = (
    _MODES
    | dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "1,0", "x", "✓"), "crib")
    | dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "0,0"), "hand")
)
_NAME_THE_MODE = "If it tells hands from cribs, call the column 'mode' or 'is_crib'."
_CRIB = r"(?<![a-z])(?:cribs?|box|kitty)(?![a-z])"
_JUST_CRIB = re.compile(rf"(?:(?:in|as|the|a|my|dealer'?s) )*{_CRIB}(?: hand)?\W*")
_ANSWER_BOX = (
    r"(?:type|write|enter|put|answer)\b[^:]*?\bbox|(?:text|tick) ?box|box (?:below|provided)"
)
_THE_GAME = (
    r"crib(?= (?:quiz|test|homework|practice|worksheet|exam|lesson|class|club|week|game|revision))"
)
_CARD = re.compile(r"(?<![A-Za-z])(?:(?:10|[2-9])[CDHScdhs?]|[AJQKT][CDHS?])(?![A-Za-z])|[♠-♧]")
_DATE_IN_WORDS = re.compile(r"(?i)\d+[-. ][a-z]{3}\.?|[a-z]{3}[-. ]\d+")
_DATE_IN_DIGITS = re.compile(r"\d\d?([-/.])\d\d?\1\d{2,4}( \d+:.*)?|\d{4}-\d\d-\d\d( \d+:.*)?")
_MAX_WORDS = 60


def question_in_row(table: HeadedGrid, row: Row) -> DealtQuestion:
    roles = CARD_COLUMNS if table.roles.issuperset(CARD_COLUMNS) else ("hand",)
    cells = {role: (table.heading(role), table.cell(row, role)) for role in (*roles, "starter")}
    starter_column, starter = cells.pop("starter")
    mode = mode_in_row(table, row) or "hand"
    try:
        return from_columns(Columns(" ".join(text for _, text in cells.values()), starter, mode))
    except CribbageError as error:
        # Only now is it worth reading the cells one at a time, to find the column at fault.
        held = 0
        for column, text in cells.values() if mode not in TASK_TOPICS else ():
            with blame(column):
                held += len(split_starter(text)[0] if len(cells) == 1 else [parse_card(text)])
        if starter or (starter_column and held == 4):
            with blame(starter_column):
                parse_card(starter, "one card as the starter")
        raise CellError(cells[roles[0]][0], str(error)) from error


def mode_in_row(table: HeadedGrid, row: Row) -> str:
    """A hand, a crib, one of the other topics, or nothing if the row does not say."""
    if table.roles.isdisjoint({"mode", "is_crib"}):
        for index in table.spare:
            if _JUST_CRIB.fullmatch(row.cells[index].casefold()):
                raise CellError(table.header.cells[index], f"This says crib. {_NAME_THE_MODE}")
    said = set()
    for role, meanings, wanted in (
        ("mode", _MODES | {str(topic): str(topic) for topic in TASK_TOPICS}, "hand or crib"),
        ("is_crib", _YES_OR_NO, "yes or no"),
    ):
        text = table.cell(row, role)
        if text.casefold() not in meanings:
            raise CellError(table.heading(role), f"{quoted(text)} should be {wanted}.")
        said.add(meanings[text.casefold()])
    if len(said - {""}) > 1:
        raise CellError(table.heading("is_crib"), "This disagrees with the mode column.")
    return max(said)


def refuse_doubtful_columns(table: HeadedGrid) -> None:
    """Ignoring one of these as an extra column would give wrong scores in silence."""
    if table.roles.isdisjoint({"mode", "is_crib"}):
        for index in table.spare:
            heading, rows = table.header.cells[index], table.grid.rows()
            below = (
                row.cells[index : index + 1] for row in rows if row.number > table.header.number
            )
            initials = {cell.casefold() for cells in below for cell in cells if cell} == {"c", "h"}
            if initials or re.search(
                rf"crib(?!bage)|{_CRIB}", re.sub(_ANSWER_BOX, "", heading.lower())
            ):
                raise CribbageError(f"What is the column {quoted(heading)}? {_NAME_THE_MODE}")
    if "card5" in table.roles:
        raise CribbageError(
            f"There is a column {quoted(table.heading('card5'))}, but a hand is four cards. "
            "If it is the starter, call it 'starter'."
        )


def asks_about_cards(text: str) -> bool:
    return mentions_cards(text) or ("|" in text and bool(_CARD.search(text)))


@lru_cache(maxsize=1024)
def question_in_words(text: str) -> HandQuestion:
    """Read such as "Q2 (crib): what does A♥ 2♥ 6♥ 9♥ | K♣ score?"."""
    if re.search(r"\w\? ", text) and len(re.findall(r"\b(?:10|[2-9AJQK])\?", text)) > 2:
        raise CribbageError(
            "Its suits have turned into question marks. Save the original as CSV UTF-8."
        )
    label = LABEL.match(text)
    count, wording = _cards_among(text[label.end() if label else 0 :])
    as_crib = explain(count.hand, count.starter, crib=True)
    crib = _says_crib(wording.casefold())
    if crib is None and as_crib.total != count.total:
        raise CribbageError("Is this a hand or a crib? Put (hand) or (crib) in it.")
    return HandQuestion(as_crib if crib else count)


def _cards_among(text: str) -> tuple[Explanation, str]:
    """The longest stretch of words that is a hand and starter, and the words around it."""
    words = re.findall(r"[^\s:?()]+|[:?()]", text)[-_MAX_WORDS:]
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            around = " ".join([*words[:start], "…", *words[end:]])
            if not _CARD.search(around):
                with suppress(CribbageError):
                    return explain(" ".join(words[start:end])), around
    explain(re.sub(rf"(?i){_CRIB}|\bhand\b", "", text.rpartition(":")[2]).rstrip("? "))
    raise CribbageError("It has more cards than one hand and its starter.")


def _says_crib(wording: str) -> bool | None:
    """None if it could be either."""
    if marked := re.search(rf"[(\[] ?(?:(hand)|{_CRIB}) ?[)\]]", wording):
        return not marked[1]
    wording = re.sub(_ANSWER_BOX, "", wording)
    wording, of_the_game = re.subn(_THE_GAME, "", wording)
    crib, hand = re.search(_CRIB, wording), re.search(r"\bhand\b", wording)
    if not crib:
        return None if of_the_game and not hand else False
    denied = re.search(r"\b(not|non|or)\b|n['’]t\b", wording)
    plainly = re.search(
        rf"{_CRIB} hand(?! \d)|\b(as|in|is|for) (\S+ ){{0,2}}{_CRIB}|{_CRIB}\W*…", wording
    )
    return None if denied or (hand and not plainly) else True


def label_of(text: str) -> str:
    """So that "Q1", "1" and "1.0" are one question."""
    number = re.fullmatch(r"(?:q|question)?\s*(\d{1,6})(?:[.,]0*)?", text, re.IGNORECASE)
    return str(int(number[1])) if number else unguarded(text)


def answer_in(text: str, question: DealtQuestion | None) -> Number | None:
    """With no question it cannot be marked, but it still shows that the cell was filled in."""
    if not text:
        return None
    if _is_a_date(text):
        raise CribbageError(
            "The spreadsheet has made this a date. Type it as a decimal, or with ' before it."
        )
    return question.read(text) if question else min(readings(text))


def _is_a_date(text: str) -> bool:
    """Months have other names in other languages, so "15-Okt" is one, though "4 pts" is not."""
    in_words = _DATE_IN_WORDS.fullmatch(text) and not is_number(text)
    return text == A_DATE or bool(in_words or _DATE_IN_DIGITS.fullmatch(text))

"""What a column's heading means."""

import re
import unicodedata
from collections import defaultdict

from cribedu.classroom.reading.grid import tidy
from cribedu.classroom.reading.options import Fix, Fixable
from cribedu.display.words import listed, quoted
from cribedu.notation import CribbageError

CARD_COLUMNS = ("card1", "card2", "card3", "card4")
# Beside one of these, a plain "answer" may well be the teacher's key.
_STUDENTS_OWN = "student answer, student's answer, student total, student score, your answer"
# A role's own name wins over these other headings for it.
_SYNONYMS = {
    "student": "name, names, students, student name, student names, pupil names, "
    "pupil, pupils, pupil name, learner, "
    "learner name, full name, your name, what is your name",
    "first name": "forename, given name, first",
    "last name": "surname, family name, last",
    "question": "q, question number, question no, q no, q number, item, problem, hand number",
    "hand": "hands, cards, hand cards, held, held cards, four cards",
    "starter": "starter card, start, cut, cut card, turn-up, turn-up card, flip, flip card",
    "mode": "type, kind, hand or crib, hand/crib, crib or hand, crib/hand, hand type, "
    "count as, counted as, scored as",
    "is_crib": "crib, box, is box, in crib, is it a crib, crib y/n, crib flag, crib hand",
    "answer": f"{_STUDENTS_OWN}, answers, response, total, points, score, count, guess",
} | {f"card{n}": f"c{n}, hand{n}, h{n}, hand card {n}" for n in range(1, 6)}
_SUIT = re.compile("[♠-♧\U0001f0a0-\U0001f0ff]|club|diamond|heart|spade", re.IGNORECASE)
_THREE_CODES = re.compile(
    r"(?:(?:10|[0-9ajqkt]) ?[cdhs?]\W{0,3}){3}|(?:\b[cdhs](?:10|[0-9ajqkt])\W{1,3}){3}",
    re.IGNORECASE,
)

LABEL = re.compile(
    r"(?:q|question)[\s_.]*{0}[\s_]*[.):-]?|{0}\s*[.):]".format(
        r"(\d{1,4}(?:\.\d{1,2}(?=[\s:)])|[a-z](?=[:)]))?)(?!\d)"  # 1, 1.2 or 1b
    ),
    re.IGNORECASE,
)
# Quiz forms add these beside each question, even the one that asks for a name.
MARKS_BESIDE = re.compile(r"^(points|feedback) - |\[(score|feedback)\]$", re.IGNORECASE)
NAME_ROLES = ("student", "first name", "last name")
# A longer heading is known by its words, unless it is about someone or something else.
_NAME_WORDS = {
    "student": r"\b(full ?name|(first|fore)\w* (name )?(and|&) (last|sur)|last,? first)",
    "last name": r"\b(surname|last ?name|family name)s?\d?\b",
    "first name": r"\b(forename|first ?name|given name)s?\d?\b",
    "": r"\bnames?\d?\b",
}
_NOT_THE_STUDENTS = re.compile(
    r"\b(teacher|tutor|parent|guardian|contact|partner|class|school|course|section|group|team|"
    r"quiz|test|file|user|login|middle|former|hand|card)",
    re.IGNORECASE,
)


def _plain(heading: str) -> str:
    """Without case, spaces, punctuation, or a remark in brackets that changes nothing."""
    heading = unicodedata.normalize("NFKC", heading).casefold().replace("#", " number")
    if not re.search(r"\b(id|no|number|correct|right|key|expected)\b", heading):
        heading = re.sub(r"(?<=.)[(\[][^()\[\]]*[)\]]", "", heading)
    return re.sub(r"[\W_]", "", heading)


_ROLES = {
    _plain(heading): role
    for role, synonyms in _SYNONYMS.items()
    for heading in (role, *synonyms.split(","))
}


def role_of(heading: str) -> str | None:
    if len(heading) >= 100 or MARKS_BESIDE.search(heading):
        return None
    label = LABEL.match(heading)  # A form may number every question, as in "1. Name".
    unnumbered = _ROLES.get(_plain(heading[label.end() :])) if label else None
    return _ROLES.get(_plain(heading)) or (unnumbered if unnumbered in NAME_ROLES else None)


def name_role_of(heading: str) -> str | None:
    """As `role_of`, but "Legal Surname" and "Please type your name" count too."""
    if role := role_of(heading):
        return role if role in NAME_ROLES else None
    if MARKS_BESIDE.search(heading) or _NOT_THE_STUDENTS.search(heading) or mentions_cards(heading):
        return None
    words = heading[:200].casefold().replace("_", " ")
    return next(
        (role or "student" for role, said in _NAME_WORDS.items() if re.search(said, words)), None
    )


def find_columns(headings: list[str]) -> dict[str, list[int]]:
    """The columns that could play each role."""
    found = defaultdict(list)
    for index, heading in enumerate(headings):
        if role := role_of(heading):
            found[role].append(index)
    return dict(found)


def preferred(role: str, headings: list[str], indexes: list[int]) -> list[int]:
    """Of several columns for a role, those that have the best claim to it."""
    plain = {index: _plain(headings[index]) for index in indexes}
    if set(plain.values()) & set(map(_plain, _STUDENTS_OWN.split(","))):
        return indexes
    return [index for index in indexes if plain[index] == _plain(role)] or indexes


def ambiguous(role: str, headings: list[str]) -> CribbageError:
    cause = f"The columns {listed(map(quoted, headings))} could each be the {role}."
    if role in NAME_ROLES:
        return Fixable(cause, Fix.NAME_THE_COLUMN)
    return CribbageError(f"{cause} Call just one of them '{role}'.")


def mentions_cards(text: str) -> bool:
    """Whether there seem to be three or more cards here, in any notation."""
    return len(_SUIT.findall(text)) >= 3 or bool(_THREE_CODES.search(text))


def has_cards(roles: set[str]) -> bool:
    return "hand" in roles or roles.issuperset(CARD_COLUMNS)


def has_column(headings: list[str], chosen: str | None) -> bool:
    """Whether the heading that a teacher typed is one of these."""
    return bool(chosen and tidy(chosen).casefold() in map(str.casefold, headings))

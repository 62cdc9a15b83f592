"""What a column's heading means."""

import re
import unicodedata
from collections import defaultdict

from cribedu._words import listed, quoted
from cribedu.errors import CribbageError

CARD_COLUMNS = ("card1", "card2", "card3", "card4")
# Each role's own name comes first, and wins over any other heading for it.
_SYNONYMS = {
    "student": "name, names, students, student name, pupil, pupils, pupil name, learner, "
    "learner name, full name, your name, what is your name",
    "first name": "forename, given name, first",
    "last name": "surname, family name, last",
    "question": "q, question number, question no, q no, item, problem",
    "hand": "hands, cards, hand cards, held, held cards, four cards",
    "starter": "starter card, start, cut, cut card, turn-up, turn-up card, flip, flip card",
    "mode": "type, kind, hand or crib, hand/crib, hand type, counted as",
    "is_crib": "crib, box, is box, in crib",
    "answer": "answers, response, student answer, your answer, total, points, score, count, guess",
} | {f"card{n}": f"c{n}, hand{n}, h{n}, hand card {n}" for n in range(1, 6)}


def _plain(heading: str) -> str:
    """Without case, spaces, punctuation, or a remark in brackets."""
    heading = unicodedata.normalize("NFKC", heading).casefold()
    return re.sub(r"(?<=.)[(\[][^()\[\]]*[)\]]|[\W_]", "", heading)


_ROLES = {
    _plain(heading): role
    for role, synonyms in _SYNONYMS.items()
    for heading in (role, *synonyms.split(","))
}


def role_of(heading: str) -> str | None:
    return _ROLES.get(_plain(heading)) if len(heading) < 100 else None


def find_columns(headings: list[str]) -> dict[str, list[int]]:
    """The columns that could play each role."""
    found = defaultdict(list)
    for index, heading in enumerate(headings):
        if role := role_of(heading):
            found[role].append(index)
    return {
        role: [i for i in indexes if _plain(headings[i]) == _plain(role)] or indexes
        for role, indexes in found.items()
    }


def ambiguous(role: str, headings: list[str]) -> CribbageError:
    return CribbageError(
        f"The columns {listed(map(quoted, headings))} could each be the {role}. "
        f"Call just one of them '{role}'."
    )


def has_cards(roles: set[str]) -> bool:
    return "hand" in roles or roles.issuperset(CARD_COLUMNS)


def has_names(roles: set[str]) -> bool:
    return not roles.isdisjoint({"student", "first name", "last name"})

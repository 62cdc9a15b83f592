"""Find the person whom a typed name stands for, however it was spelled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

# Only these marks are accents. Many scripts write their vowels as other marks.
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'‘’`´ʼ]")
# Unicode does not split these letters into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def unaccented(name: str) -> str:
    """Write a name as on a keyboard with no accents, in lower case and with no apostrophes.

    >>> unaccented("Élève Deux")
    'eleve deux'
    """
    letters = unicodedata.normalize("NFD", name.casefold()).translate(_PLAIN_LETTERS)
    return _ACCENTS_AND_APOSTROPHES.sub("", letters)


def _words(name: str) -> str:
    """Put the words of a name in alphabetical order, without their case or punctuation."""
    folded = unicodedata.normalize("NFC", name.casefold())
    unpunctuated = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded)
    return " ".join(sorted(unpunctuated.split())) or name


def _unaccented_words(name: str) -> str:
    return _words(unaccented(name))


_STRICTEST_FIRST = (str, _words, _unaccented_words)


class Register:
    """A list of known names, in which "1, student" finds "Student 1" if it fits nobody else."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = dict.fromkeys(names)
        self._alike: dict[tuple[object, str], list[str]] = defaultdict(list)
        for name in self.names:
            for spelling in _STRICTEST_FIRST:
                self._alike[spelling, spelling(name)].append(name)

    def candidates(self, name: str) -> list[str]:
        """List the known names that come closest to this name, if any of them fits it."""
        fitting = (self._alike.get((spelling, spelling(name))) for spelling in _STRICTEST_FIRST)
        return next(filter(None, fitting), [])

    def find(self, name: str) -> str | None:
        """Return the known name that this name stands for, or None unless just one fits."""
        candidates = self.candidates(name)
        return candidates[0] if len(candidates) == 1 else None

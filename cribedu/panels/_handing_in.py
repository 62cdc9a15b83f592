"""The name that a learner gives, and the name of the file that they are given."""

import unicodedata

from cribedu.notation import CribbageError
from cribedu.progress.copies import MAX_NAME
from cribedu.progress.format import SUFFIX

_MAX_IN_A_FILE_NAME = 40  # A letter may take four of the 255 bytes that systems allow.


def read_name(typed: str) -> str:
    name = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    if not 0 < len(name) <= MAX_NAME:
        raise CribbageError(f"Type your name first, in at most {MAX_NAME} letters.")
    return name


def file_name(name: str, work: str) -> str:
    """The name as it was typed is inside the file. This has only what every system allows."""
    short = f"{name[:_MAX_IN_A_FILE_NAME]} {work}"
    words = "".join(c if _is_part_of_a_word(c) else " " for c in short).split()
    return "-".join(["cribedu", *words]) + SUFFIX


def _is_part_of_a_word(character: str) -> bool:
    """Many scripts write their vowels as marks, which are not letters to Python."""
    return character.isalnum() or character == "_" or unicodedata.category(character)[0] == "M"

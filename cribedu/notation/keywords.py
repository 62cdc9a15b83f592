"""Options that have names."""

from enum import StrEnum
from typing import Self

from cribedu.notation.words import read_choice


class Keyword(StrEnum):
    """One of a few options. It equals its name as text, and is shown and stored as that."""

    @classmethod
    def read(cls, typed: object) -> Self:
        """In any case, with spaces or hyphens between its words."""
        return cls(read_choice(cls.__name__.lower(), typed, list(cls)))

    @property
    def label(self) -> str:
        """For a button or a heading."""
        return self.replace("-", " ").capitalize()

    def __repr__(self) -> str:
        return repr(str(self))

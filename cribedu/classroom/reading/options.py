"""What a teacher can say about a file, and how to ask them for it."""

from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from cribedu.notation import CribbageError


class Fix(Enum):
    """What would make a file readable. The command and the desk each offer it their own way."""

    NAME_THE_COLUMN = auto()
    TIDY_THE_CLASS_LIST = auto()
    GIVE_THE_KEY = auto()
    NAME_THE_ENCODING = auto()


WITH_FLAGS = {
    Fix.NAME_THE_COLUMN: "Say which column has the names, with --name-column.",
    Fix.TIDY_THE_CLASS_LIST: "Give one name a line, or put 'name' above the names, or use "
    "--name-column.",
    Fix.GIVE_THE_KEY: "Give the worksheet's folder with --key.",
    Fix.NAME_THE_ENCODING: "If that looks wrong, name the encoding (such as --encoding cp1251), "
    "or save the file as CSV UTF-8.",
}


class Fixable(CribbageError):
    def __init__(self, cause: str, fix: Fix) -> None:
        super().__init__(f"{cause} {WITH_FLAGS[fix]}")
        self.cause, self.fix = cause, fix


class ReadOptions(NamedTuple):
    encoding: str | None = None
    name_column: str | None = None
    fixes: Mapping[Fix, str] = WITH_FLAGS
    """The words for each."""
    column_is_optional: bool = False
    """Whether a table may lack `name_column`, because the class list had it."""
    lessons_folder: Path | None = None
    """Where the teacher's notebooks are, if marking is done beside them."""

    def words_for(self, error: CribbageError) -> str:
        return (
            f"{error.cause} {self.fixes[error.fix]}" if isinstance(error, Fixable) else str(error)
        )

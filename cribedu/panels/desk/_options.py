"""How the desk reads a file: it has boxes and buttons where the command has flags."""

from cribedu.classroom.reading.options import Fix, ReadOptions
from cribedu.display.files import File

AT_THE_DESK = ReadOptions(
    fixes={
        Fix.NAME_THE_COLUMN: "Type the heading of the names in the box, and press Mark again.",
        Fix.TIDY_THE_CLASS_LIST: "Give one name a line, or put 'name' above the names.",
        Fix.GIVE_THE_KEY: "Add the worksheet's workbook, which has the key.",
        Fix.NAME_THE_ENCODING: "If that looks wrong, save the file as CSV UTF-8.",
    }
)
FOR_THE_CLASS_LIST = ReadOptions(
    fixes={
        **AT_THE_DESK.fixes,
        Fix.NAME_THE_COLUMN: "In the class list, put 'name' above just one column.",
    }
)


def as_a_file(pasted: str) -> File | None:
    return File("the class list", pasted.encode(errors="replace")) if pasted else None

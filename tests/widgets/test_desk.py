"""The teacher's desk, with no browser."""

import pytest

from cribedu import widgets
from tests.support.class_files import LONG, as_text
from tests.support.widget_driver import send, text, upload

FIELDS = {"names": "", "column": "", "hands": "2", "seed": "1"}


@pytest.mark.parametrize("beside", [[], [as_text(LONG[:2]).encode()]], ids=["alone", "with others"])
@pytest.mark.parametrize(
    ("data", "fix"),
    [
        (b"Name,Q1,Q2\nStudent 1,2,3\n", "together with the worksheet's workbook"),
        (b"Who?,Table,Q1: AH 2H 6H 9H | KC\nStudent 1,3,6\n", "press Mark again"),
        (as_text(LONG).encode("cp1252"), "save the file as CSV UTF-8"),
    ],
    ids=["key", "names", "encoding"],
)
def test_a_fix_is_given_in_the_desks_own_words(data, fix, beside):
    desk = widgets.TeacherDesk()
    upload(desk, "mark", {f"{n}.csv": each for n, each in enumerate([data, *beside])}, **FIELDS)
    assert fix in text(desk)
    assert "--" not in text(desk)


def test_a_class_list_in_columns_names_no_flag():
    send(desk := widgets.TeacherDesk(), "make", **FIELDS | {"names": "7,Student 1"})
    assert "Give one name a line, or put 'name' above the names." in text(desk)

"""What a teacher pastes or drops at the desk, and the words that they get back."""

import re

import pytest

import cribedu as cb
from cribedu.display.files import File
from cribedu.kit.marking.class_list import read_class_list
from cribedu.kit.marking.files import Fix, ReadOptions
from cribedu.kit.marking.pipeline import mark_files
from tests.support.class_files import FORM, LONG, as_text, zipped

NO_FLAGS = ReadOptions(fixes=dict.fromkeys(Fix, "Mend it."))
CLASS = ["Student 1", "Student 2", "Student 3"]


def pasted(text):
    roster = read_class_list(File("the class list", text.encode()), NO_FLAGS)
    return list(roster.students), roster.notes


@pytest.mark.parametrize(
    ("form", "between"),
    [
        ("{0}. Student {0}", "\n"),
        ("{0})\tStudent {0}", "\r\n"),
        ("{0}\tStudent {0}", "\n"),
        ("• Student {0}", "\n"),
        ("Student {0} s{0}@example.org", "\n"),
        ("Student {0}, s{0}@example.org", "\n"),
        ("Student {0} (s{0}@example.org)", "\n"),
        ("s{0}@example.org\tStudent {0}", "\n"),
        ('"Student {0}" <s{0}@example.org>', "; "),
        ("Student {0} <s{0}@example.org>", ", "),
        ("Student {0}", ", "),
        ("Student {0}", ","),
        ("{0}. Student {0}", ", "),
    ],
)
def test_a_list_is_read_with_a_note_on_what_was_done(form, between):
    names, notes = pasted(between.join(form.format(n) for n in (1, 2, 3)))
    assert names == CLASS
    assert notes


@pytest.mark.parametrize("first", ["A List", "List, A", "List, Student"])
def test_a_first_student_whose_surname_is_list(first):
    assert pasted(f"{first}\nStudent 2")[0] == [first, "Student 2"]


@pytest.mark.parametrize("title", ["Class list", "7B List", "Student List", "List of pupils"])
def test_a_title_is_left_out_and_reported(title):
    names, (note,) = pasted(f"{title}\nStudent 2")
    assert names == ["Student 2"]
    assert title in note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Student 1, Student 2", "commas"),
        ("Student 1, Student 2\nStudent 3, Student 4", "commas"),
        ("One, Two, Three", "commas"),
        ("Student 1 s1@example.org\ns2@example.org", "Row 2 .* no name"),
    ],
)
def test_a_list_that_could_be_read_two_ways_is_refused(text, cause):
    with pytest.raises(cb.CribbageError, match=cause):
        pasted(text)


TROUBLE = {
    "no names": as_text([["Who?", "Table", FORM[0][2]], ["Student 1", "A", 12]]).encode(),
    "two names": as_text([["Pupil", "Your name", FORM[0][2]], ["Student 1", "A", 12]]).encode(),
    "no key": b"Name,Q1,Q2\nStudent 1,4,5\n",
    "old encoding": as_text(LONG).encode("cp1252"),
    "no starter": b"name,hand,answer\nStudent 1,AC 2D 2H 3S,12\n",
    "six cards": b"name,hand,starter,answer\nStudent 1,AC 2D 2H 3S 4S,9C,12\n",
    "two starters": b"name,hand,starter,answer\nStudent 1,AC 2D 2H 3S | 4S,9C,12\n",
    "no suits": b"name,hand,starter,answer\nStudent 1,A 2 2 3,9,12\n",
    "bad task": b"name,hand,mode,answer\nStudent 1,peg K Q J 5,pegging,1\n",
    "no name.jsonl": b'{"cribedu":"progress","version":1}\n',
    "empty": b"",
    "empty zip": zipped({".hidden": ""}),
}


@pytest.mark.parametrize("name", TROUBLE)
@pytest.mark.parametrize("beside", [[], [File("good.csv", as_text(FORM).encode())]])
@pytest.mark.parametrize("names", [None, File("the class list", b"7,Student 1")])
def test_no_message_names_a_flag_or_an_argument(name, beside, names):
    try:
        said = mark_files([File(name, TROUBLE[name]), *beside], names, NO_FLAGS).encoded(".txt")
    except cb.CribbageError as error:
        said = NO_FLAGS.words_for(error).encode()
    assert not re.search(rb"--\w|\w=|\w_\w|\w\(\)", said)

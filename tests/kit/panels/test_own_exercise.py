"""A teacher's own question, from its cell to the report."""

from fractions import Fraction

import pytest

from cribedu import CribbageError
from cribedu.kit.lessons import own_name
from cribedu.widgets import Exercise
from tests.support.class_files import exercise_entry, hand_in, marked
from tests.support.widget_driver import send, text

QUESTION = "What is the chance of a <red> five?"


def red_five(answer="1/26"):
    return Exercise(QUESTION, answer, hint="Count them.", slips={"1/13": "Only two are red."})


@pytest.mark.parametrize("key", ["1/26", Fraction(2, 52), 1 / 26, "2 / 52"])
@pytest.mark.parametrize(
    ("typed", "words", "correct"),
    [
        ("1/26", "✓ Right", True),
        ("2/52", "✓ Right", True),
        ("3.85%", "✓ Right", True),
        ("4/52", "Only two are red.", False),
        ("1/2", "Count them.", False),
    ],
)
def test_it_is_marked_as_ours_are(key, typed, words, correct):
    send(exercise := red_five(key), "check", answer=typed)
    assert QUESTION in text(exercise)
    assert words in text(exercise)
    assert exercise.correct is correct


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((12, "How many?"), {}, "The question comes first"),
        (("Which?", "red"), {}, "The answer must be a number"),
        (("How many?", "1,326"), {}, "could be 1.326 or 1326"),
        (("How many?", 2), {"slips": [3]}, "a hint for each wrong answer"),
        (("How many?", 2), {"slips": {"4/2": "No."}}, "One of the slips is the right answer"),
    ],
)
def test_a_teachers_slip_is_named(arguments, options, cause):
    with pytest.raises(CribbageError, match=cause):
        Exercise(*arguments, **options)


def test_an_answer_comes_back_and_is_marked_against_a_corrected_key(file_log):
    send(red_five("1/2"), "check", answer="1/26")
    assert red_five().correct
    assert not Exercise("Another question?", "1/26").correct


def tried(answer, key):
    return exercise_entry(own_name(QUESTION), answer) | {"question": QUESTION, "right": key}


def test_the_report_marks_it_again_and_says_when_the_keys_differ():
    work = {"A": tried("2/52", "1/26"), "B": tried("1/13", "1/26"), "C": tried("1/2", "1/2")}
    report = marked({f"{name}.jsonl": hand_in(name, entry) for name, entry in work.items()})
    assert [student.correct for student in report.students] == [1, 0, 1]
    assert "1/26 for A and B; 1/2 for C" in report.problems[0].message
    assert "<red>" not in report._repr_html_()

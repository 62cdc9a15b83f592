"""A worksheet's answers, on their way from a learner's log to the teacher."""

import pytest

from cribedu.panels.progress import file_name


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("अनिल", "अनिल"),
        ("மாணவர் 1", "மாணவர்-1"),
        ("E\u0301le\u0300ve 2", "E\u0301le\u0300ve-2"),
        ("../Student: 3?", "Student-3"),
    ],
)
def test_a_hand_ins_file_name_keeps_every_letter_and_mark(name, stem):
    assert file_name(name) == f"cribedu-{stem}.jsonl"

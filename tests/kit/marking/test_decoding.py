"""Made-up class lists in each encoding. docs/classroom.md quotes how many are read rightly."""

from random import Random

import pytest

from cribedu.kit.marking.files import decode

ACCENTED = (
    "José Zoë André Søren Björn François Inés Jürgen Seán João Agnès Åsa Héloïse Élodie "
    "Müller García Núñez Lefèvre O’Brien Gonçalves Ångström Weiß Côté Schäfer"
)
PLAIN = "Sam Alex Maria Priya Wei Omar Lucy Anna Smith Jones Patel Chen Brown Khan"
LINE_ENDS = ["\r", "\n", "\r\n"]
LISTS = 200


def class_list(seed, line_end):
    """Bare names, a table with IDs, or a sheet of answers. At least one name has an accent."""
    rng = Random(seed)
    share = rng.choice([0, 0.1, 0.3, 0.8])
    words = [
        rng.choice((ACCENTED if rng.random() < share else PLAIN).split())
        for _ in range(2 * rng.choice([3, 10, 30]))
    ]
    words[rng.randrange(len(words))] = rng.choice(ACCENTED.split())
    names = [f"{first} {last}" for first, last in zip(words[::2], words[1::2], strict=True)]
    with_ids = (f"{name},{n},s{n}@example.org" for n, name in enumerate(names, 1000))
    answers = (f"{name},{n},AC {n + 1}D 2H 10S,9C,hand,{n}" for name in names for n in (1, 2, 3))
    forms = (
        names,
        ["Name,ID,Email", *with_ids],
        ["student,question,hand,starter,mode,answer", *answers],
    )
    return "".join(line + line_end for line in forms[seed % 3])


def share_read_rightly(encoding, line_end):
    texts = (class_list(seed, line_end) for seed in range(LISTS))
    return sum(decode(text.encode(encoding)).text == text for text in texts) / LISTS


@pytest.mark.parametrize("line_end", LINE_ENDS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_is_always_read_rightly(encoding, line_end):
    assert share_read_rightly(encoding, line_end) == 1


@pytest.mark.parametrize(
    ("encoding", "line_end", "least"),
    [
        ("cp1252", "\r\n", 0.9),
        ("cp1252", "\n", 0.9),
        ("mac-roman", "\r", 0.95),
        ("mac-roman", "\n", 0.7),
        ("mac-roman", "\r\n", 0.7),
    ],
)
def test_an_old_encoding_is_usually_read_rightly_and_always_called_a_guess(
    encoding, line_end, least
):
    assert share_read_rightly(encoding, line_end) >= least
    assert all(decode(class_list(seed, line_end).encode(encoding)).guess for seed in range(LISTS))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "É",
        "♠♥♦♣" * 9,
        "Student 1\n" * 100_000 + "Élève 2",
        "GIF89a Élève",
        "Élève\x1b[0m\x01\x02",
        "Student 1\x1b[0m\x01\x02",
        '<meta charset="cp1252">Élève',
        "# coding: cp1252\nÉlève",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_utf_8_is_read_as_utf_8_however_odd(text):
    assert decode(text.encode()).text == text

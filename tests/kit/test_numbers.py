"""Numbers and calculations, as students write them."""

from contextlib import suppress
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribedu as cb
from cribedu.kit.numbers import read_points, read_whole, readings
from cribedu.notation import CribbageError


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("4!", "24"),
        ("(2 + 2)!", "24"),
        ("20!/(15!5!)", "15504"),
        ("5²", "25"),
        ("2¹⁰", "1024"),
        ("10⁻²", "1/100"),
        ("-5²", "-25"),
        ("2^3^2", "512"),
        ("3½", "7/2"),
        ("4⅔", "14/3"),
        ("4 ⅔", "14/3"),
        ("4 2/3", "14/3"),
        ("½", "1/2"),
        ("¹⁄₃", "1/3"),
        ("33⅓%", "1/3"),
        ("20C4", "4845"),
        ("²⁰C₄", "4845"),
        ("₂₀C₄", "4845"),
        ("20 choose 4", "4845"),
        ("48C5 / 52C5", f"{comb(48, 5)}/{comb(52, 5)}"),
        ("5P2", "20"),
        ("4 C(13, 4)", "2860"),
        ("math.comb(200,199)", "200"),
        ("3.7√25", "37/2"),
        ("√16 + 9", "13"),
        ("2(3+1)", "8"),
        ("(1/2)(1/3)", "1/6"),
        ("2x3x4", "24"),
        ("50% × 8", "4"),
        ("8 - 2 - 1", "5"),
        ("8 / 2 / 2", "2"),
        ("1/3 = 0.333", "1/3"),
        ("0.33 ≈ 2/6 = 1/3", "1/3"),
        ("13/18 = 72%", "13/18"),
        ("p = 1 in 4", "1/4"),
        ("4 pts", "4"),
        ("4 + 4 = 8 points.", "8"),
        ("Four!", "4"),
        ("−０．５", "-1/2"),
        ("523 540 / 12 994 800", "523540/12994800"),
        ("10**200*10**200/10", str(10**399)),
        (1 / (0.52 - 0.5) ** 2, "2500"),
        (str(3.1**2 / 0.02**2), "24025"),
        ("√2 × √2", "2"),
        (np.int64(7), "7"),
        (np.float64(1.234), "1.234"),
    ],
)
def test_what_a_number_means(typed, means):
    assert readings(typed) == {Fraction(means)}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("6/2(1+2)", "two ways"),
        ("1/2√25", "two ways"),
        ("4 + 2 = 7", "not equal"),
        ("1/3 = 0.35", "not equal"),
        *(
            (typed, "Cannot work out")
            for typed in ("5₂", "①", "4 # 5", "4!!", "2 3", "4 5/3", "0b11", "0,125 * 8", "=1-1")
        ),
        pytest.param("(" * 200, "Cannot work out", id="brackets"),
        pytest.param(10**5000, "too big", id="huge"),
    ],
)
def test_what_is_doubtful_is_refused(typed, cause):
    with pytest.raises(cb.CribbageError, match=cause):
        readings(typed)


def test_no_symbol_is_dropped_in_silence():
    harmless = set()
    for symbol in map(chr, range(0x21, 0x3000)):
        for typed in (f"53{symbol}", f"5{symbol}3", f"{symbol}53"):
            with suppress(cb.CribbageError):
                if 53 in readings(typed) and not (symbol.isspace() or symbol.isdecimal()):
                    harmless.add(typed)
    assert harmless == {"53.", "+53", "'53", "53¹"}


@given(st.text(alphabet="0129.,/()!%²½√+-*^= cpxe", max_size=14))
def test_any_text_gives_numbers_or_our_error(text):
    with suppress(cb.CribbageError):
        assert readings(text)


@pytest.mark.parametrize(
    ("typed", "points"),
    [
        (12.0, 12),
        ("12,0", 12),
        ("12 pts.", 12),
        ("Twenty-one", 21),
        ("1,2E+01", 12),
        ("１２", 12),
        ("4+2+6", 12),
    ],
)
def test_points_as_people_write_them(typed, points):
    assert read_points(typed) == points


@pytest.mark.parametrize(
    "typed",
    [
        "12,000",
        "12.000",
        "2,000",
        "1.000",
        "6/2",
        "800%",
        "15-2",
        "6 (8)",
        -2,
        2.5,
        True,
        "",
        10_000,
    ],
)
def test_what_is_not_plainly_points_is_refused(typed):
    with pytest.raises(cb.CribbageError, match="not a number of points"):
        read_points(typed)


@pytest.mark.parametrize(
    ("typed", "options", "number"),
    [
        (" 007 ", {}, 7),
        ("9" * 30, {}, 10**30 - 1),
        ("-5", {"least": -5}, -5),
        ("121", {"most": 121}, 121),
        ("1.500", {"grouped": True}, 1500),
        ("1 234 567", {"grouped": True}, 1_234_567),
    ],
)
def test_a_setting_is_a_whole_number_in_digits(typed, options, number):
    assert read_whole(typed, "The seed", **options) == number


@pytest.mark.parametrize(
    ("typed", "options", "refusal"),
    [
        *((typed, {}, "a whole number, not") for typed in ("", "-1", "1.5", "1,500", "2+2", "5²")),
        pytest.param("9" * 5000, {}, "a whole number, not", id="huge"),
        ("1,50", {"grouped": True}, "a whole number, not '1,50'"),
        ("0", {"least": 1}, "1 or more"),
        ("1001", {"most": 1000}, "1,000 or less"),
    ],
)
def test_a_setting_that_is_refused_is_named(typed, options, refusal):
    with pytest.raises(CribbageError, match=f"The seed must be {refusal}"):
        read_whole(typed, "The seed", **options)

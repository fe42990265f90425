import contextlib
import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbeta as eb
from exactbeta import Exact

UNIFORM = eb.beta(1, 1)
SPELLINGS = {
    "1/4": [
        "0.25",
        " .25\n",
        "+0.250",
        "1 / 4",
        "25%",
        "25 %",
        "2.5E-1",
        "0,25",
        "¼",
        "2.5 x 10^-1",
        "0.5/2",
        "０.２５",
    ],
    "-1/1000000": ["-1e-6", "\N{MINUS SIGN}1e\N{MINUS SIGN}6", "-10^-6", "-10**(-6)", "-0.000_001"],
    "1234567": ["1,234,567", "1 234 567", "1\N{NO-BREAK SPACE}234\N{NO-BREAK SPACE}567", "1'234'567", "1_234_567."],
    "1/10": [
        0.1,
        np.float32(0.1),
        np.float16(0.1),
        np.array(0.1),
        Decimal("0.1"),
        mpmath.mpf(0.1),
        sympy.Float("0.1", 50),
    ],
    "1/3": [1 / 3, Fraction(1, 3), sympy.Rational(1, 3), np.longdouble(1) / 3, sympy.Rational(1, 3).evalf(40)],
    "3333333333/10000000000": [0.3333333333],
    "3/10": [0.1 + 0.2, 0.7 - 0.4, np.float32(0.1) * 3, mpmath.mpf(0.1) * 3],
    "1/7": [0.142857142857143, np.float32(1 / 7)],
    "3/50": [1 - 0.94],
    "99998/99999": [np.linspace(0, 1, 100_000)[-2]],
    "500000000000001/1000000000000000": [0.500000000000001],
    "9999999999999999/10000000000000000": [1 - 2**-53],
    "1000000000000001": [1e15 + 1],
    "3141592653589793/1000000000000000": [math.pi],
    "7": [7, 7.0, 0.07 * 100, np.uint8(7), sympy.Integer(7), Exact(7), "007", "7e0"],
}


@pytest.mark.parametrize(("typed", "value"), [(typed, value) for value, ways in SPELLINGS.items() for typed in ways])
def test_spellings(typed, value):
    assert Exact(typed).fraction() == Fraction(value)


@pytest.mark.parametrize(
    "typed",
    [
        *["", " ", "1 2", "1 1/2", "1½", "10²", "1/0", "1//2", "--1", "1e", "e5", "%", ".", "1.2.3", "0x10", "nan"],
        *["sqrt(2)", "__import__('os')", "a", None, True, b"1", 1j, [1], math.nan, Decimal("snan"), mpmath.nan],
        *[sympy.I, sympy.nan, sympy.zoo, sympy.sqrt(-2), sympy.true],
    ],
    ids=repr,
)
def test_what_is_not_a_number_is_refused_by_name(typed):
    with pytest.raises(eb.InvalidInput, match=r"^b"):
        eb.beta(1, typed)


def test_a_lone_comma_before_three_digits_is_read_only_as_a_count():
    with pytest.raises(eb.InvalidInput, match="ambiguous"):
        Exact("1,000")
    with pytest.raises(eb.InvalidInput, match="ambiguous"):
        eb.infer(UNIFORM, heads="1.000", tails=1)
    assert eb.infer(UNIFORM, heads="1,000", tails=1).heads == 1000


def test_text_longer_than_pythons_limit_on_integers():
    assert Exact("1" * 5000).fraction() == (10**5000 - 1) // 9


def test_a_users_own_theta_and_floats_in_formulas():
    assert Exact(0.1 * sympy.Symbol("theta")).expr == eb.theta / 10


@settings(max_examples=400)
@given(st.text("0123456789.,/eE+-%_ ^*'x½\N{MINUS SIGN}", max_size=12) | st.text(max_size=6))
def test_any_text_is_read_as_python_reads_it_or_refused(text):
    with contextlib.suppress(eb.InvalidInput, eb.TooLarge):
        value = Exact(text)
        with contextlib.suppress(ValueError):
            assert Fraction(text) == value.fraction()


@settings(max_examples=300)
@given(st.floats(allow_nan=False))
def test_a_float_moves_by_less_than_its_fifteenth_digit_and_never_onto_one(x):
    assert math.isclose(Exact(x), x, rel_tol=5.2e-15) and (Exact(x) == 1) == (x == 1)


FLIPS = [1, 0, 0, 1, 1]


@pytest.mark.parametrize(
    "flips",
    [
        *["HTTHH", "htthh", "H, T, T, H, H\n", "\N{BYTE ORDER MARK}1\r\n0\r\n0\r\n1\r\n1\r\n", "H;t\tT hH,", "10011"],
        *[FLIPS, tuple(map(bool, FLIPS)), list(map(float, FLIPS)), list("HTThh"), list(np.array(FLIPS))],
        *[np.array(FLIPS, kind) for kind in (bool, np.int8, float, object, str)],
        *[pd.Series(FLIPS, dtype=kind) for kind in ("int64", "Int64", "boolean", "category")],
        *[pd.Series(list("HTTHH")), np.array([FLIPS]).T, iter(FLIPS), (flip for flip in FLIPS)],
    ],
    ids=lambda flips: type(flips).__name__,
)
def test_flips(flips):
    result = eb.infer(UNIFORM, flips)
    assert (result.heads, result.tails) == (3, 2) and type(result.heads) is int


@pytest.mark.parametrize(
    "flips",
    [
        *["HTXH", "H,,T", [1, 0, 2], [1, 0, None], [1, 0, math.nan], [1, 0, 0.5], ["H", "T", ""], [1, 0, [1]]],
        *[np.array([1, 0, -1]), np.array([1, 0, np.nan]), np.ma.array([1, 0, 1], mask=[0, 0, 1])],
        *[pd.Series([1, 0, None], dtype=kind) for kind in ("Int64", "boolean", "float64", object)],
    ],
    ids=lambda flips: type(flips).__name__,
)
def test_a_foreign_flip_is_refused_with_its_position(flips):
    with pytest.raises(eb.InvalidInput, match="position 2 "):
        eb.infer(UNIFORM, flips)


def test_the_position_counts_from_the_start_of_a_long_array():
    flips = np.ones(200_000, np.int8)
    flips[150_000] = 3
    with pytest.raises(eb.InvalidInput, match="position 150000 "):
        eb.infer(UNIFORM, flips)


@pytest.mark.parametrize("flips", [10, "10H", {0, 1}, {"H": 3}, b"HT", np.array(1)], ids=repr)
def test_what_is_not_a_sequence_of_flips(flips):
    with pytest.raises(eb.InvalidInput):
        eb.infer(UNIFORM, flips)


@settings(max_examples=200)
@given(st.text("HTht10, \n;x", max_size=12))
def test_any_text_of_flips_is_counted_whole_or_refused(text):
    with contextlib.suppress(eb.InvalidInput):
        result = eb.infer(UNIFORM, text)
        assert result.heads == sum(letter in "Hh1" for letter in text)
        assert result.heads + result.tails == sum(letter.isalnum() for letter in text)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"heads": 12, "trials": 10}, "heads=12 is more than trials=10"),
        ({"heads": -1, "tails": 1}, "heads=-1"),
        ({"heads": 2.5, "tails": 1}, "heads=2.5 is not a whole number"),
        ({"heads": 1, "tails": math.inf}, "tails=inf"),
        ({"heads": 1, "tails": 1, "trials": 3}, "don't add up"),
        ({"heads": 1}, "tails or trials"),
        ({"flips": "HT", "heads": 1}, "both"),
    ],
)
def test_bad_counts(data, message):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.infer(UNIFORM, **data)


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"a": [1, 1, 1], "b": [0, 0, 1]}),
        pd.get_dummies(pd.Series(list("HHT"))),
        np.ones((1, 3)),
        [[1, 0], [0, 1]],
        *["1,0\n0,1\n1,1", "H; T\r\nT; H\r\n\r\n", "1\t0\t1\n0\t0\t1\n"],
        np.zeros(3, [("a", int), ("b", int)]),
    ],
    ids=lambda table: type(table).__name__,
)
def test_a_table_is_not_one_coin(table):
    with pytest.raises(eb.InvalidInput, match="infer_each"):
        eb.infer(UNIFORM, table)


@pytest.mark.parametrize(
    ("flips", "success"),
    [
        (["Heads", "tails", " head"], None),
        ("heads tails HEADS", None),
        ("Heads, Tails,\r\nHeads\r\n", None),
        (pd.DataFrame({"a": [1, 0, 1]}), None),
        (["PASS", "FAIL", " pass "], "Pass"),
        (pd.Series(["PASS", "FAIL", "pass"], dtype="category"), "PASS"),
        (iter(["sick", "not sick", "sick"]), "sick"),
        ("WLW", "w"),
        ("W L\nW", "W"),
        ("win loss win", "win"),
        ("pass fail pass", "pass"),
        ("pass, no show; pass\n", "pass"),
        ("\N{BYTE ORDER MARK}yes\r\nno\r\nyes\r\n", "YES"),
        ([2, 1, 2.0], 2),
        (np.array([0, 1, 0]), 0),
        ([True, False, True], "true"),
        ("THT", "t"),
        ("1 -1 1", 1),
        ("101", True),
        ("HTH", "heads"),
        ("WLW,", "W"),
        (["1.0", "2.0", "1"], 1),
        (np.float32([0.1, 0.2, 0.1]), np.float32(0.1)),
        (["\N{BYTE ORDER MARK}r\u00e9ussi\n", '"raté"', "re\u0301ussi"], "réussi"),
        (sympy.Matrix([1, 0, 1]), None),
        (np.array([b"H", b"T", b"H"]), None),
    ],
)
def test_labels(flips, success):
    assert eb.infer(UNIFORM, flips, success=success).posterior == eb.beta(3, 2)


@pytest.mark.parametrize(
    ("flips", "success", "message"),
    [
        (["FAIL", "PASS"], None, "'FAIL', 'PASS'.*success="),
        ("pass fail", None, "'pass', 'fail'.*success="),
        ("WLWW", None, "'W', 'L'.*success="),
        ("1 heads 0 tails", None, "may be counts"),
        (["a", "b", "A", "c"], "a", "'c' at position 3"),
        (["a", None, "b"], "a", "None at position 1"),
        (pd.Series(["a", pd.NA], dtype="string"), "a", "position 1"),
        ("a,,b", "a", "position 1"),
        (["a", "b"], "c", "neither"),
        ("sick\nnot sick", "sick", "ambiguous"),
        (["a"], ["a"], "not a label"),
        ("10 1 10 1", 1, "ambiguous"),
        ("WLWW", "win", "ambiguous"),
        ("WLD", "W", "'D' at position 2"),
        ("HHH", 1, "may or may not"),
        (["PASS", "PASS"], "passed", "may or may not"),
        (np.array(["PASS", "PASS", np.nan]), "PASS", "position 2"),
        ("W\tL\t\tW", "W", "position 2"),
    ],
)
def test_labels_that_are_refused(flips, success, message):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.infer(UNIFORM, flips, success=success)


def test_all_flips_may_be_tails():
    for flips, success in [("LL LL", "W"), ("no no no no", "yes"), (["FAIL"] * 4, "PASS"), ("0000", 1)]:
        assert eb.infer(UNIFORM, flips, success=success).posterior == eb.beta(1, 5)


def test_a_count_is_no_probability_so_noise_may_move_it_onto_one():
    one, heads = 1 / 49 * 49, UNIFORM.predictive(49)
    assert Exact(one) < 1 == eb.infer(UNIFORM, heads=one, trials=49).heads
    assert heads.pmf(one) == Fraction(1, 50) and heads.cdf([one]) == [0.04]


def test_success_goes_with_flips_everywhere():
    assert eb.bayes_factor(UNIFORM, eb.point(0.5), "WW", success="W") == Fraction(4, 3)
    assert eb.compare_models({1: eb.point(0.25)}, "LL", success="W").evidence == {1: Fraction(9, 16)}
    with pytest.raises(eb.InvalidInput, match="no flips"):
        eb.infer(UNIFORM, heads=1, tails=1, success="W")


def test_haldanes_prior_is_explained():
    with pytest.raises(eb.InvalidInput, match=r"Haldane.*beta\(heads, tails\)"):
        eb.beta(0, 0)

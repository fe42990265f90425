import decimal
import math
import numbers
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

import exactbeta as eb
from exactbeta import Exact
from exactbeta.exact.inspection import closed_form
from tests.oracle import close, mp

a, b = sympy.symbols("a b", positive=True)
fractions = st.fractions(min_value=-1000, max_value=1000, max_denominator=10**6)


def evidence(prior, heads, tails):
    return eb.infer(prior, heads=heads, tails=tails).evidence


def disguised(value):
    """The same rational, in a form that only exact arithmetic can see through."""
    hidden = evidence(eb.beta(1, 1), 100, 100) * 201 * math.comb(200, 100)
    return hidden * value


@given(fractions, fractions.filter(bool), st.integers(-4, 4))
def test_arithmetic_agrees_with_fractions(x, y, n):
    for make in (Exact, disguised):
        p, q = make(x), make(y)
        got = [p + q, p - y, x - q, p * q, x / q, q**n, abs(p), -p]
        assert [g.fraction() for g in got] == [x + y, x - y, x - y, x * y, x / y, y**n, abs(x), -x]
        assert (p < q, p <= y, x > q, p == q, p != y) == (x < y, x <= y, x > y, x == y, x != y)
        assert (hash(p), math.floor(p), math.ceil(p), int(p)) == (hash(x), math.floor(x), math.ceil(x), int(x))
        assert (round(p), round(p, 2), float(p), bool(p)) == (round(x), round(x, 2), float(x), bool(x))


@settings(max_examples=200)
@given(fractions.filter(bool), st.integers(1, 30))
def test_digits_are_correctly_rounded(x, n):
    expected = decimal.Context(prec=n).divide(Decimal(x.numerator), Decimal(x.denominator))
    assert Exact(x).digits(n) == disguised(x).digits(n) == expected
    assert len(Exact(x).digits(n).as_tuple().digits) == n


@pytest.mark.parametrize(("value", "n", "expected"), [("1/8", 2, "0.12"), ("3/8", 2, "0.38"), ("-0.995", 2, "-1.0")])
def test_ties_go_to_even(value, n, expected):
    assert disguised(Fraction(value)).digits(n) == Decimal(expected)


def test_a_value_beside_a_tie_goes_to_its_own_side():
    tiny = Exact(10) ** -(10**9)
    assert (Exact("1/8") + tiny).digits(2) == Decimal("0.13")
    assert (Exact("3/8") - tiny).digits(2) == Decimal("0.37")
    assert float(1 + Exact(2) ** -53 + tiny) == 1 + 2**-52
    assert float(disguised(1 + Fraction(1, 2**53))) == 1


def test_floats_at_the_ends_of_their_range():
    assert float(Exact(2) ** -1074 * disguised(Fraction(3, 2))) == 2 * 5e-324
    assert float(Exact(10) ** -(10**9)) == 0
    assert float(-(Exact(10) ** (10**9))) == -math.inf


def test_digits_ignore_the_decimal_context():
    with decimal.localcontext(prec=3, Emin=-5, traps=[decimal.Inexact, decimal.Underflow]):
        assert str((Exact("1e-30") / 3).digits(10)) == "3.333333333E-31"


@pytest.mark.parametrize("spec", [".3e", "E", ".0f", "f", "+012.4f", ",.2f", ".1%", "g", ".3g", "#.5g", ">14.2e", ".4"])
@pytest.mark.parametrize("value", [0.0, 0.5, 0.375, -1234567.125, 2.0**-30, 2.0**70])
def test_format_is_that_of_a_float(value, spec):
    assert format(Exact(Fraction(value)), spec) == format(value, spec)


@pytest.mark.parametrize("spec", [".20e", ".25f", ".20g", ",.18f", "30.17e", "*=+32.17E", "030.18f"])
@pytest.mark.parametrize("value", [0.375, 1234567.125, 2.0**-17, 2.0**-30, 2.0**70])
def test_format_to_more_digits_than_a_float_has(value, spec):
    assert format(Exact(Fraction(value)), spec) == format(value, spec)


def test_format_below_the_range_of_a_float():
    assert f"{evidence(eb.beta(1, 1), 493, 589):.3e}" == "5.206e-326"  # SciPy's tracker, number 17558


def test_elementary_functions():
    assert close(Exact(2) ** 0.5, mp.sqrt(2))
    assert close(Exact(3).log(), mp.log(3))
    assert close(2 ** Exact(sympy.pi), 2**mp.pi)
    assert close((1 - Exact(10) ** -(10**6)).log() * Exact(10) ** (10**6), -1)
    assert Exact("9/4") ** 0.5 == Fraction(3, 2)
    assert Exact(0).log() == -math.inf


@pytest.mark.parametrize("call", [lambda: Exact(-1).log(), lambda: Exact(-8) ** 0.5, lambda: Exact("inf") * 0])
def test_results_that_are_not_real_are_refused(call):
    with pytest.raises(eb.InvalidInput):
        call()


def test_division_by_a_hidden_zero():
    with pytest.raises(ZeroDivisionError):
        1 / (disguised(1) - 1)
    with pytest.raises(ZeroDivisionError):
        Exact(math.inf) / 0


def test_infinity():
    pole = eb.beta(0.5, 0.5).pdf(0)
    assert pole == math.inf and pole > 10**400 and -pole < 0 and 1 / pole == 0
    assert (float(pole), pole.digits(3), pole.expr, f"{pole:.2f}") == (math.inf, Decimal("inf"), sympy.oo, "inf")
    with pytest.raises(eb.NoClosedForm):
        pole.fraction()


def test_other_libraries_numbers_on_the_left():
    x = Exact("1/3")
    results = [sympy.Rational(1, 6) + x, np.float64(1.5) * x, np.int64(1) - x - x / 2, Fraction(1, 6) / x]
    assert all(type(result) is Exact and result == Fraction(1, 2) for result in results)
    assert (a * x).expr == a / 3
    np.testing.assert_array_equal(np.array([3.0, 6.0]) * x, [1, 2])
    assert (x + np.zeros(2)).dtype == np.float64


def test_numpy_and_scipy_functions_get_floats():
    x = Exact("1/4")
    assert np.isclose(x, 0.25) and np.sqrt(x) == 0.5 and special.betaln(Exact(1), Exact(1)) == 0
    np.testing.assert_allclose((x, x + 1), np.linspace(x, x + 1, 2))
    assert list(range(Exact(2))) == [0, 1] and np.array([x], object)[0] is x


def test_arrays_beside_a_number_below_the_range_of_floats():
    tiny = Exact("1e-400")
    assert (tiny * np.array([1e300, 0])).tolist() == [1e-100, 0] and (np.zeros(2) < tiny).all()


def test_comparison_with_floats_and_approx():
    assert Exact("1/10") == 0.1 == Exact("1/10") and Exact("1/3") == 1 / 3
    assert Exact("1/3") == pytest.approx(0.3333333) == Exact("1/3")
    assert Exact("1/3") != pytest.approx(0.34) and Exact(1) != math.nan and Exact(1) != "1"
    assert isinstance(Exact(1), numbers.Real)


def test_equal_values_written_differently():
    n, jeffreys = 10**9, eb.beta(0.5, 0.5)
    first = eb.infer(jeffreys, heads=n, tails=n)
    assert first.evidence * evidence(first.posterior, 3, 1) == evidence(jeffreys, n + 3, n + 1)
    assert evidence(eb.point(0.5), n, n) == Exact("1/4") ** n
    assert Exact(6).log() == Exact(2).log() + Exact(3).log()
    assert Exact(sympy.beta(a, b)) == sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b)
    assert Exact((a + 1) ** 2) == a**2 + 2 * a + 1 != Exact(a**2 + 1)


def test_what_cannot_be_proved_is_not_guessed():
    with pytest.raises(eb.Undecided):
        assert eb.beta(0.5, 0.5).cdf("1/4") == Fraction(1, 3)
    with pytest.raises(eb.Undecided):
        assert Exact(a) < b


def test_formulas():
    formula = evidence(eb.beta(a, b), 10, 30)
    assert formula.subs({a: 3, b: 3}) == formula.subs(a, 3).subs(b="3") == Fraction(2, 63272047839)
    assert sympy.sympify(formula) == formula.expr
    for conversion in (float, Exact.fraction, lambda x: x.digits(5)):
        with pytest.raises(eb.NoClosedForm, match="a, b"):
            conversion(formula)


def test_binomials_with_any_top():
    for top in (Fraction(1, 3), Fraction(-5, 2), -2, 2, 7):
        assert Exact(sympy.binomial(sympy.Symbol("x"), 3)).subs(x=top) == Fraction(top * (top - 1) * (top - 2), 6)


def test_sympy_can_evaluate_the_tail_of_large_shapes():
    """mpmath, which sympy would ask, does not converge here. The value is from Arb's tracker, number 359."""
    assert str(sympy.N(2 * closed_form(eb.beta(100_000, 100_000).cdf(0.4999)), 12)) == "0.928730162704"


def test_expr():
    assert evidence(eb.beta(3, 3), 1, 3).expr == sympy.Rational(5, 84)
    assert evidence(eb.beta(3, 3), 10**9, 10**9).expr.has(sympy.beta)
    with pytest.raises(eb.NoClosedForm):
        sympy.sympify(eb.beta(13, 33).median())


@pytest.mark.parametrize("flips", [4, 20_000, 10**7, 10**18])
def test_showing_a_value_is_short(prior, flips):
    result = eb.infer(prior, heads=flips // 4, tails=flips // 2)
    for value in (result.evidence, result.posterior.mean(), result.posterior.cdf(0.3), result.evidence * a):
        assert 0 < len(str(value)) < (3000 if value.is_symbolic else 160)
        assert sympy.latex(value) in value._repr_latex_()


def test_text():
    assert str(Exact("5/84")) == repr(Exact("5/84")) == "5/84"
    assert str(eb.beta(0.5, 0.5).pdf(0.5)) == "2/pi ≈ 0.6366197724"
    assert r"\alpha" in sympy.latex(evidence(eb.beta(sympy.Symbol("alpha"), 2), 10, 30))


def test_a_long_sum_needs_no_recursion():
    total = sum(Exact(k).log() for k in range(1, 10_001))
    assert close(pickle.loads(pickle.dumps(total)), mp.loggamma(10_001))
    harmonic = sum(Exact(1) / k for k in range(1, 15_001))
    assert harmonic.fraction() == Fraction(*map(int, sympy.harmonic(15_000).as_numer_denom()))


def test_repeated_squaring_stays_unevaluated():
    x = Exact("2/3")
    for _ in range(50):
        x *= x
    assert close(x.log(), 2**50 * mp.log(mp.mpf(2) / 3))


def test_a_small_negative_number_keeps_its_sign():
    for spec in ("+.1f", ".1f", "z.1f", ".0%", ".400f"):
        assert format(Exact("-1e-500"), spec) == format(-0.0, spec)


def test_places_are_whole():
    with pytest.raises(eb.InvalidInput, match=r"places=2\.5"):
        round(Exact("1/3"), 2.5)


def test_a_root_of_high_degree_is_shown_without_being_factored():
    assert str(eb.beta(1, "0.999999").ppf(0.05)).endswith(f"≈ {1 - 0.95 ** (1 / 0.999999):#.10g}")


def test_a_fraction_of_millions_of_digits_hashes_as_its_float():
    tail = eb.beta(10**6, 3 * 10**6).cdf("1/4")
    assert hash(tail) == hash(float(tail))


def test_digits_that_a_tail_cannot_reach_are_refused():
    with pytest.raises(eb.TooLarge, match="ask for fewer"):
        eb.beta(10**6 + 0.5, 3 * 10**6).cdf("0.2501").digits(10**5)

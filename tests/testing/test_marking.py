"""Answers as students hand them in."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbeta as eb
from exactbeta import theta
from exactbeta.testing import assert_density, assert_equal

a, b, z, N, alpha, beta = sympy.symbols("a b z N alpha beta")
POSTERIOR, EVIDENCE = eb.beta(4, 6), eb.infer(eb.beta(3, 3), "HTTT").evidence
GENERAL = eb.infer(eb.beta(a, b), heads=z, trials=N)
TRIANGLE = eb.piecewise({(0, 0.5): theta, (0.5, 1): 1 - theta})
RIGHT = [
    (
        POSTERIOR,
        [
            "504*theta^3*(1-theta)^5",
            "504 θ³ (1 − θ)⁵",
            "504θ**3(1–θ)**5",
            "504 THETA^3 [1 - THETA]^{5}",
            r"$\frac{9!}{3!\,5!}\theta^{3}\left(1-\theta\right)^{5}$",
            r"\[ p(\theta \mid D) = \dfrac{\vartheta^3 \cdot (1-\vartheta)^5}{\mathrm{B}(4, 6)} \]",
            "Γ(10)/(Γ(4)Γ(6)) × θ^3 (1-θ)^5",
            "θ^(4-1) (1-θ)^(6-1) / Beta(4,6)",
            "Beta(4, 6)",
            "\N{BYTE ORDER MARK}θ|D ~ beta(3+1, 3+3)\r\n",
            r"\text{Beta}(4; 6)",
        ],
    ),
    (POSTERIOR.density, ["Beta(4, 6)", "6 C(9, 3) θ³(1-θ)⁵"]),
    (
        EVIDENCE,
        ["5/84", "B(4,6)/B(3,3)", "P(D) = 30·3!·5!/9!", r"\frac{5}{84}", r"5/{9 \choose 3}", r"5 \div \binom{9}{3}"],
    ),
    (GENERAL.evidence, ["B(a+z, b+N-z)/B(a,b)", "gamma(a+z)gamma(b+N-z)gamma(a+b)/(gamma(a+b+N)gamma(a)gamma(b))"]),
    (GENERAL.posterior, ["Beta(a + z, b + N − z)", "θᵃ⁺ᶻ⁻¹(1-θ)ᵇ⁺ᴺ⁻ᶻ⁻¹/B(a+z,b+N-z)"]),
    (eb.beta(a, b).std(), ["sqrt(ab/(a+b+1))/(a+b)", r"\frac{\sqrt{ab}}{(a+b)\sqrt{a+b+1}}"]),
    (eb.beta(alpha, beta).var(), ["αβ/((α+β)²(α+β+1))", r"\frac{\alpha\beta}{(\alpha+\beta)^2(\alpha+\beta+1)}"]),
    ("θ ~ Beta(4, 6)", ["504θ^3(1-θ)^5", "(Beta(4,6))"]),
    (sympy.sqrt(3) * sympy.log(2), [r"\sqrt3 \cdot \ln2", "Ln(2) sqrt3"]),
    (beta * (alpha + 1), [r"\beta(\alpha + 1)"]),
    (eb.beta(0.5, 0.5), ["1/(π√(θ(1-θ)))", "θ^-0.5 (1-θ)^-½ / B(0.5, 0.5)"]),
    (eb.beta(1, 1).interval(0.9), ["(0.05, 0.95)", "[5%, 95%]", "1/20, 19/20", (0.05, "0.95")]),
    (
        TRIANGLE,
        ["2 - 4 abs(θ - 1/2)", sympy.Piecewise((4 * theta, theta < 0.5), (4 - 4 * theta, theta > 0.5), (0, True))],
    ),
    (eb.beta(1, 1).cdf(0.25), ["0,25", "25 %", "2^-2", r"2.5 \times 10^{-1}", "ln(e)/4"]),
]


@pytest.mark.parametrize(("answer", "expected"), [(x, expected) for expected, xs in RIGHT for x in xs], ids=repr)
def test_a_right_answer_passes_in_any_notation(answer, expected):
    assert assert_equal(answer, expected) is None


@pytest.mark.parametrize(
    ("answer", "expected", "message"),
    [
        ("C(4,1) B(4,6)/B(3,3)", EVIDENCE, "is 4 times the expected value"),
        ("84/5", EVIDENCE, "is the reciprocal"),
        ("504 θ^5 (1-θ)^3", POSTERIOR, "is right with θ and 1 − θ swapped"),
        ("Beta(6, 4)", POSTERIOR, "is right with θ and 1 − θ swapped"),
        ("504 p^3 (1-p)^5", POSTERIOR, "uses p where θ was expected"),
        ("θ^(a+z-1) (1-θ)^(b+N-z-1)", GENERAL.posterior, "is right apart from its constant"),
        ("(a + z)/(a + b + n)", GENERAL.posterior.mean(), "uses n where N was expected"),
        ("(0.05, 0.9)", eb.beta(1, 1).interval(0.9), "in item 2 of 2, not equal"),
        ("0.05", eb.beta(1, 1).interval(0.9), "number of items"),
        ("2", eb.beta(1, 1).truncate(0, 0.5), "not equal"),
        ("sqrt(0.15)", POSTERIOR.median(), "not equal"),
        ("Beta(6, 4)", "Beta(4, 6)", "swapped"),
    ],
    ids=range(12),
)
def test_a_failure_says_what_a_marker_would_notice(answer, expected, message):
    with pytest.raises(AssertionError, match=message):
        assert_equal(answer, expected)


def test_a_kernel_passes_up_to_a_positive_constant():
    for kernel, expected in [
        ("θ^3 (1-θ)^5", POSTERIOR),
        ("C(N, z) θ^(a+z-1) (1-θ)^(b+N-z-1)", GENERAL.posterior),
        ("1 - abs(2θ - 1)", TRIANGLE),
        ("7", eb.beta(1, 1)),
    ]:
        assert_equal(kernel, expected, up_to_constant=True)
    for kernel in ("0", "-θ^3 (1-θ)^5", "θ^3 (1-θ)^4", "c θ^3 (1-θ)^5", "p^3 (1-p)^5"):
        with pytest.raises(AssertionError):
            assert_equal(kernel, POSTERIOR, up_to_constant=True)
    for kernel, expected in [("exp(p)", eb.beta(1, 1)), ("1", GENERAL.evidence), ("1", eb.beta(1, 1).truncate(0, 0.5))]:
        with pytest.raises(AssertionError):
            assert_equal(kernel, expected, up_to_constant=True)


@pytest.mark.parametrize(
    ("answer", "position"),
    [
        ("504 θ^3 (1-θ", 12),
        ("1/2θ", 3),
        ("Γ(10)/Γ(4)Γ(6)", 10),
        ("θ 2", 2),
        (r"1\frac{1}{2}", 1),
        ("√2θ", 2),
        ("(1-θ]", 4),
        ("3!!", 2),
        ("B(4)", 0),
        ("2 + banana", 4),
        (r"\input{x}", 0),
        ("__import__('os')", 0),
        ("[1][0]", 3),
        ("1/2 = 5/84", 4),
        ("", 0),
        ("θ(1-θ) = 6θ(1-θ)", 7),
        ("C(4,1)*B(4,6) = 5/84", 14),
        ("log_2(8)", 0),
        ("4C1", 1),
        ("(N choose z)", 3),
        ("e^-2θ", 4),
        ("e/(2e-1)", 3),
        (r"\sqrt[3]{θ}", 0),
        ("0.5 Beta(1,2) + 0.5 Beta(2,1)", 4),
    ],
)
def test_an_unreadable_answer_is_refused_with_its_position(answer, position):
    with pytest.raises(eb.InvalidInput, match=f"position {position} "):
        assert_equal(answer, POSTERIOR)


@pytest.mark.parametrize(
    "answer",
    [
        "9^9^9^9^9",
        "9^9^9",
        "θ^10^30",
        "(10^9)!",
        "Γ(1e12)",
        "exp(exp(99))",
        "((9!)!)!",
        "(" * 999 + "1",
        "θ+" * 9999,
        "-" * 999 + "θ",
    ],
    ids=range(10),
)
def test_what_is_too_large_is_refused(answer):
    with pytest.raises(eb.TooLarge):
        assert_equal(answer, 1)


PIECES = [
    *"0129θabe+-*/^!(),{}[]√² .",
    "B(",
    "C(",
    "Γ(",
    "log",
    r"\frac",
    r"\binom",
    "10^9",
    "0.5",
    "=",
    "\\",
    "%",
    "π",
]
formulas = st.recursive(
    st.sampled_from(["0", "1", "2", "99", "0.5", "θ", "a", "π", "1e9"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from([*"+-*/^", ""]), inner)
        | st.builds(str.format, st.sampled_from(["({})!", "Γ({})", "log({})", "√({})", "exp({})", "-{}"]), inner)
        | st.builds(str.format, st.sampled_from(["B({}, {})", "C({}, {})"]), inner, inner)
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=10) | formulas)
def test_any_text_is_marked_or_refused(text):
    for expected in (POSTERIOR, EVIDENCE):
        with pytest.raises((AssertionError, eb.InvalidInput, eb.TooLarge)):
            assert_equal(text, expected)
    with pytest.raises((AssertionError, eb.InvalidInput, eb.TooLarge)):
        assert_density(f"({text}) θ^8/97")


@pytest.mark.parametrize("text", ["1 + c(2θ-1)", "(1+cθ)/(1+c/2)", "2θ + c - abs(c)"])
def test_a_symbol_that_is_no_shape_or_weight_has_no_usual_range(text):
    with pytest.raises(AssertionError):
        assert_density(text)


def test_a_kernel_is_compared_inside_its_stated_range():
    x = sympy.Symbol("x")
    assert_equal(1 - 3 * theta, abs(1 - 3 * theta), up_to_constant=True, where=[3 * theta < 1])
    assert_equal(2 * (x - 1), abs(x - 1), up_to_constant=True, where=[x > 2])


@pytest.mark.parametrize("text", ["2,772 θ^5 (1-θ)^5", "0,5 θ", "e^-2θ^2", "e^2θ²", "2^-aθ^2", "0.(3)", "0.1(6) θ"])
def test_what_readers_take_in_two_ways_is_refused(text):
    with pytest.raises(eb.InvalidInput, match="position"):
        assert_equal(text, eb.beta(6, 6))


def test_a_density_is_not_negative_at_a_single_point():
    half = sympy.Rational(1, 2)
    for case in (sympy.Eq(theta, half), theta <= 0):
        with pytest.raises(AssertionError, match="it is negative, -5"):
            assert_density(sympy.Piecewise((-5, case), (1, True)))
    with pytest.raises(AssertionError):
        assert_density(2 * sympy.Heaviside(theta - half, -3))
    assert_density(2 * sympy.Heaviside(theta - half))


def test_an_atom_that_may_have_no_mass_refutes_nothing():
    w = sympy.Symbol("w")
    with pytest.raises(AssertionError, match="could not decide"):
        assert_equal(1, eb.mixture([(w, eb.point("1/2")), (1, eb.beta(1, 1))]), where=[sympy.Eq(w, 0)])


def test_a_density_that_cannot_be_read_is_undecided():
    with pytest.raises(AssertionError, match="could not decide"):
        assert_density(sympy.Limit(theta, theta, 0))


def test_the_point_at_which_kernels_are_compared_narrows_no_other_symbol():
    c = sympy.Symbol("c")
    kernel = 1 + abs(sympy.beta(c - theta, 1, evaluate=False))
    with pytest.raises(AssertionError):
        assert_equal(sympy.Piecewise((1 + theta, 3 * c < 1), (1, True)) * kernel, kernel, up_to_constant=True)


def test_a_power_of_e_is_above_1_only_for_a_positive_exponent():
    with pytest.raises(AssertionError, match="it is negative"):
        assert_density("1 + 100(2θ-1)e^(-2)")
    with pytest.raises(AssertionError):
        assert_equal("(e^(-a)-1) θ", theta, up_to_constant=True, where=[sympy.Symbol("a") > 0])
    assert_density("1 + (2θ-1)e^(-2)")


GAMMA = sympy.Symbol("gamma")
TWO_READINGS = [
    (r"\theta~(1-\theta)", 1 - theta), ("½ = 0.7", "0.7"), ("p_hat", a), ("1/12", "Beta(2, 3)"),
    ("γ(a)", sympy.gamma(a)),
    ("gamma*gamma(b)", GAMMA * sympy.gamma(b)), ("gamma(1 - θ) + gamma", theta), ("5!.3!/9!", "1/504"),
    ("(2/3%)", "1/150"), ("1.5x10^3 θ", theta), ("2e-1", eb.Exact(2 * sympy.E - 1)), ("1+2e", "2e+1"),
    ("e^-2(1-θ)", theta), ("θⁿ²", theta), ("3³√8", 6), (r"1{\frac{1}{2}}", "3/2"), ("sin π/2", 1), ("1{,}125", 1125),
    ("θ^1 000", 0), ("θ^1½", theta), ("3! 000", 0), ("1.5 e-3", "0.0015"), ("1.5e -3", 1), ("E(θ)^2", "E(θ^2)"),
    ("Φ(0)", 0), ("lg(100)", 2), (r"\ln{2}^2", 1), ("2^{3}!", 64), ("2x3", 6), ("(1/2)x(1/3)", "1/6"),
    ("1,000", (1, 0)), ("√4!", 2), ("mu", sympy.Symbol("m") * sympy.Symbol("u")),
]  # fmt: skip


@pytest.mark.parametrize(("answer", "expected"), TWO_READINGS)
def test_text_with_two_readings_is_neither_passed_nor_failed(answer, expected):
    with pytest.raises(eb.InvalidInput):
        assert_equal(answer, expected)


def test_a_kernel_is_not_refuted_where_it_divides_by_zero():
    n, k = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("k")
    with pytest.raises(AssertionError, match="could not decide"):
        assert_equal(sympy.Sum(k / (n - 1), (k, 1, n - 1)), n / 2, up_to_constant=True)


def test_a_single_point_that_moves_refutes_no_density():
    with pytest.raises(AssertionError, match="could not decide"):
        assert_equal(sympy.Piecewise((2 * theta, sympy.Ne(theta, a)), (0, True)), eb.beta(2, 1))


def test_names_and_numbers_are_read_whole():
    p_hat, n1x = sympy.symbols("p_hat n1x")
    assert_equal("2 p_hat n1x", 2 * p_hat * n1x)
    assert_equal("γ(1 - θ)", GAMMA - GAMMA * theta)
    assert_equal("0{,}125 θ", theta / 8)
    assert_equal(r"\vartheta φ", sympy.Symbol("vartheta") * sympy.Symbol("varphi"))
    assert_equal("abs(n - 1)", "n - 1", where=[sympy.Symbol("n", integer=True, positive=True) < 10])
    assert_equal("3*E", 3 * sympy.E)
    assert_equal("Beta(2, 3)", sympy.Integral(theta * (1 - theta) ** 2, (theta, 0, 1)))
    assert_equal("12 θ (1 - θ)^2", "Beta(2, 3)")


@pytest.mark.parametrize(("answer", "expected"), [("θ ~ Beta(2, 3)", "1/12"), ("log(0)^0", 1), ("1^(1/(1-1))", 1)])
def test_what_is_no_number_does_not_pass_for_one(answer, expected):
    with pytest.raises(AssertionError):
        assert_equal(answer, expected)

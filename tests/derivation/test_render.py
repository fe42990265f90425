"""Text, LaTeX and Markdown show the same steps, as a textbook writes them, and users' text stays text."""

import math
import re

import pytest
import sympy
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st
from sympy import Rational

import exactbeta as eb
from exactbeta import Derivation, Step, theta
from exactbeta.typeset import plain

a, b, x, alpha, beta = sympy.symbols("a b x alpha beta")
z, N = sympy.symbols("z N", integer=True, nonnegative=True)
COMMANDS = set(
    """alpha approx begin beta binom cdots displaystyle dots end frac Gamma int le left mathbf mathrm mid pi prime quad
    right sqrt sum text theta thinspace times ast ge delta""".split()  # noqa: SIM905
)


def squeezed(text):
    return re.sub(r"\s|\\,|\\thinspace", "", text)


def test_the_theorem_reads_like_a_textbook():
    tex = squeezed(eb.derive(eb.infer(eb.beta(alpha, beta), heads=z, trials=N)).latex())
    assert r"P(D\mid\theta)&=\theta^{z}(1-\theta)^{N-z}" in tex
    assert r"&=\frac{B(\alpha+z,\beta+N-z)}{B(\alpha,\beta)}" in tex
    assert r"\Gamma(\alpha+\beta+N)" in tex


def test_the_main_job_is_four_short_parts_and_a_sentence():
    worked = eb.derive(eb.infer(eb.beta(3, 3), heads=10, tails=30))
    *paragraphs, conclusion = str(worked).split("\n\n")
    assert [text.splitlines()[0] for text in paragraphs] == ["Prior", "Likelihood", "Evidence", "Posterior"]
    assert conclusion == "So the posterior is beta(13, 33), and P(D) = 2/63272047839 ≈ 3.161 × 10⁻¹¹."
    assert len(worked) == 10 and str(worked).count("P(D) =") == 2


@pytest.mark.parametrize("flips", ["H", "HT", "", "TTTHH"])
def test_all_three_show_the_same_steps_with_nothing_idle(prior, flips):
    worked = eb.derive(eb.infer(prior, heads=flips.count("H"), tails=flips.count("T")))
    tex, markdown, lines = worked.latex(), worked.markdown(), [step for step in worked if not step.labels]
    assert not re.search(r"(?<![\d./+-])(?<![+-] )1 \\(times|cdot)|(\\theta|\))\^\{[01]\}|\+ -", tex)
    assert not re.search(r"(?<!\d)[01]!|/B\(1, 1\)(?! I)", str(worked))
    assert tex.count("&=") == markdown.count("&=") == len(lines)
    assert set(re.findall(r"\\([a-zA-Z]+)", markdown)) <= COMMANDS
    assert markdown.isascii() and not re.search(r"\\[,;!]|\n[-+]", markdown)
    assert all(step.reason in str(worked) for step in worked.steps)
    assert worked._repr_markdown_() == markdown


def test_numbers_are_spelled_one_way():
    decimals = eb.derive(eb.infer(eb.beta(3.5, 18.25), heads=6, trials=9))
    assert "beta(3.5, 18.25)" in decimals.title and not re.search(r"\d/[24]\b", str(decimals))
    fractions = eb.derive(eb.infer(eb.beta("1/3", 2.5), heads=6, trials=9))
    assert "beta(1/3, 5/2)" in fractions.title and not re.search(r"\d\.5\b", str(fractions))
    assert "(1/2)^250" in str(eb.derive(eb.infer(eb.point("1/2"), heads=140, tails=110)))


@pytest.mark.parametrize("symbol", ["p", "pi", "π", sympy.Symbol("p"), "p_1"])
def test_another_letter_takes_the_place_of_theta(prior, symbol):
    result = eb.infer(prior, "HHT")
    for options in ({}, {"brief": True}, {"quantity": "sf", "at": 0.3}):
        worked = eb.derive(result, symbol=symbol, **options)
        assert not re.search("θ|theta", str(worked) + worked.latex(document=True) + worked.markdown())
        assert "refuted" not in worked.check()


def test_a_posterior_keeps_its_condition():
    result = eb.infer(eb.beta(3, 3), "HTTT")
    assert "Var[θ|D] = 6/275" in str(eb.derive(result.posterior, "var"))
    assert "P(K=1|D) = 24/55" in str(eb.derive(result.posterior.predictive(2), at=1))
    assert "|D" not in str(eb.derive(eb.beta(4, 6), "var"))


def test_a_part_and_a_proportion_of_ones_own():
    f = sympy.Function("f")(theta)
    steps = [Step(f, 2 * theta, "Say.", True, part="Start"), Step(f, theta, "So.", proportional=True, part="Start")]
    worked = Derivation([*steps, Step(f, theta * 2, "W" * 70, part="Start")], conclusion="Done.")
    lines = ["Start", "f(θ) = 2 θ [Say.]", "∝ θ [So.]", "W" * 70, "f(θ) = 2 θ", "", "Done."]
    assert [" ".join(line.split()) for line in str(worked).splitlines()] == lines


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (30 * (1 - theta) ** 2 * theta**3, "30 θ^3 (1 - θ)^2"),
        (a - (b - x) * a, "a - a (b - x)"),
        (-(a + b) / x, "(-a - b)/x"),
        (a / (b * x), "a/(b x)"),
        ((a / b) ** x, "(a/b)^x"),
        ((a**b) ** x, "(a^b)^x"),
        ((-2) ** a, "(-2)^a"),
        (1 / theta, "θ^(-1)"),
        (x ** Rational(-1, 2), "1/√x"),
        (2 * 3**a, "2 × 3^a"),
        (sympy.factorial(a + 1), "(a + 1)!"),
        (sympy.Mul(a, -1, evaluate=False), "a × (-1)"),
        (sympy.Mul(-1, a + b, evaluate=False), "-(a + b)"),
        (sympy.Add(a, sympy.Mul(-1, b - x, evaluate=False), evaluate=False), "a - (b - x)"),
        (sympy.Sum(a + x, (x, 0, b)) ** 2, "(Σ_(x=0)^b (a + x))^2"),
        (sympy.Integer(10**5000 + 7), "1000000000…0000000007 (5001 digits)"),
    ],
    ids=range(16),
)
def test_brackets_and_order(expr, text):
    assert plain(expr) == text


leaves = st.sampled_from([a, theta, 1 - theta, *map(Rational, ["2", "-3", "-1", "1/2", "-2/3", "7/10"])])
formulas = st.recursive(
    leaves,
    lambda inner: (
        st.builds(
            lambda kind, args: kind(*args, evaluate=False),
            st.sampled_from([sympy.Add, sympy.Mul]),
            st.lists(inner, min_size=2, max_size=3),
        )
        | st.builds(lambda base, exponent: sympy.Pow(base, exponent, evaluate=False), inner, leaves)
    ),
    max_leaves=7,
)


@settings(max_examples=300)
@given(formulas)
def test_what_is_printed_reads_back_as_the_same_value(expr):
    point = {"a": 1.37, "theta": 0.29}

    def value(node):
        if node.is_Atom:
            return point[node.name] if node.is_Symbol else float(node)
        return {sympy.Add: sum, sympy.Mul: math.prod, sympy.Pow: lambda x: pow(*x)}[node.func]([*map(value, node.args)])

    code = re.sub(r"(?<=[\w)]) (?=[\w(√])", "*", plain(expr)).replace("×", "*").replace("^", "**").replace("θ", "theta")
    code = re.sub(r"√([\w.]+)", r"√(\1)", code).replace("√", "root")
    try:
        expected = value(expr)
    except (ZeroDivisionError, OverflowError):
        reject()
    assume(not isinstance(expected, complex))
    assert eval(code, {**point, "root": lambda x: x**0.5}) == pytest.approx(expected, rel=1e-9)


def test_users_text_stays_text():
    nasty = r"<script>alert(1)</script> $x$ \input{secret} 50% [a](b) *c* #1"
    worked = Derivation([Step(sympy.Symbol(nasty), sympy.Function(nasty)(x), nasty)], title=nasty)
    assert r"\input" not in worked.latex(document=True)
    assert not re.search(r"(?<!\\)[%#]", worked.latex(document=True))
    assert "<script" not in worked.markdown()
    assert not re.search(r"(?<!\\)(\\input|\$x|\]\(|\*c)", worked.markdown())
    assert nasty in str(worked)


def test_a_decimal_follows_the_value_even_below_the_range_of_a_float():
    worked = eb.derive(eb.infer(eb.point("1/10"), heads=10**6, tails=0))
    assert r"\approx 1.000 \times 10^{-1000000}" in worked.latex()

"""The summary of an inference, against SciPy and closed forms."""

import re
from fractions import Fraction
from math import comb
from xml.etree import ElementTree

import pytest
import sympy
from scipy import optimize, stats

import exactbeta as eb
from exactbeta.model.numerals import brief, decimal, equation, interval_ends, number_name


def cells(result, **options):
    return {label: rest for label, *rest in result.summary(**options).rows}


def numbers(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?(?:e-\d+)?", text)]


def shortest_interval(law, mass):
    tail = optimize.brentq(lambda p: law.pdf(law.ppf(p)) - law.pdf(law.ppf(p + mass)), 1e-9, 1 - mass - 1e-9)
    return [law.ppf(tail), law.ppf(tail + mass)]


MAIN = eb.infer(eb.beta(3, 3), heads=10, tails=30)


def test_the_main_job():
    assert "beta(13, 33)" in str(MAIN)
    assert f"P(D) = {Fraction(30, 45 * comb(44, 12))} ≈ 3.161e-11" in str(MAIN)
    assert cells(MAIN)["mean"] == cells(MAIN)["P(heads next)"] == ["1/2 = 0.5", "13/46 ≈ 0.2826"]
    assert cells(MAIN)["mode"] == ["1/2 = 0.5", "3/11 ≈ 0.2727"]


@pytest.mark.parametrize(("mass", "label"), [(0.95, "95% HDI"), ("89%", "89% HDI"), ("199/200", "99.5% HDI")])
def test_the_spread_and_the_hdi_agree_with_scipy(mass, label):
    table = cells(MAIN, mass=mass, digits=9)
    for column, law in enumerate([stats.beta(3, 3), stats.beta(13, 33)]):
        assert table["standard deviation"][column] == f"{law.std():#.9g}"
        assert numbers(table[label][column]) == pytest.approx(shortest_interval(law, float(eb.Exact(mass))), rel=1e-8)


@pytest.mark.parametrize(("heads", "tails"), [(0, 0), (10, 30), (7, 0), (3 * 10**17, 7 * 10**17)])
def test_every_prior_has_a_short_summary(prior, heads, tails):
    result = eb.infer(prior, heads=heads, tails=tails)
    table = cells(result)
    assert len(str(result)) < 3000
    assert table["mean"][1].endswith(brief(result.posterior.mean()))
    assert "-" not in table.get("95% HDI", table.get("95% HDR"))
    assert "P(D)" in str(result)


def test_every_prior_can_meet_symbolic_counts(prior):
    z, n = sympy.symbols("z N")
    assert str(eb.infer(prior, heads=z, trials=n)).startswith("Inference from z heads and (N - z) tails")


def test_symbolic_cells_are_formulas():
    a, b, z, n = sympy.symbols("a b z n")
    table = cells(eb.infer(eb.beta(a, b), heads=z, trials=n))
    assert sympy.sympify(table["mean"][1]) == (a + z) / (a + b + n)
    assert table["95% HDI"] == ["-", "-"]


def test_jeffreys_has_no_mode_and_a_region_in_two_pieces():
    table = cells(eb.infer(eb.beta(0.5, 0.5), "HT"))
    edge = stats.arcsine.ppf(0.475)
    assert table["mode"][0] == "-"
    assert table["95% HDR"][0] == f"[0, {edge:.4f}] and [{1 - edge:.4f}, 1]"


def test_runs_of_atoms_are_shortened():
    grid = eb.discrete({Fraction(i, 1000): 1 for i in range(1000)})
    assert cells(eb.infer(grid, ""))["95% HDI"][0] == "{0.02500, ..., 0.9740} (950 points)"
    comb_like = eb.discrete({Fraction(i, 1000): 1 + 999 * (i % 2) for i in range(1000)})
    assert cells(eb.infer(comb_like, ""))["95% HDR"][0].endswith("(476 pieces)")
    few = eb.discrete({0.1: 40, 0.25: 40, 0.5: 1, 0.9: 19})
    assert cells(eb.infer(few, ""))["95% HDR"][0] == "{0.1, 1/4} and {0.9}"


@pytest.mark.parametrize(
    "build",
    [
        lambda: eb.mixture([(1, eb.beta(1 + i, 1000 - i)) for i in range(1000)]),
        lambda: eb.beta("1e300", "1e300"),
    ],
)
def test_a_slow_search_is_left_to_the_user(build):
    result = eb.infer(build(), "HT")
    assert cells(result)["mean"][0] == "1/2 = 0.5"
    assert cells(result)["95% HDI"] == ["-", "-"]
    assert ".hdr()" in str(result)


def test_the_ends_of_a_narrow_hdi_differ():
    lo, hi = numbers(cells(eb.infer(eb.beta(1, 1), heads=5 * 10**17, trials=10**18))["95% HDI"][1])
    assert hi - lo == pytest.approx(2 * stats.norm.isf(0.025) * 0.5e-9, rel=0.02)


def test_a_long_evidence_keeps_its_closed_form():
    value = Fraction(1, 2001 * comb(2000, 1000)) * 10**604
    assert f"P(D) = B(1001, 1001) ≈ {float(value):.3f}e-604" in str(eb.infer(eb.beta(1, 1), heads=1000, tails=1000))


def test_jupyter_shows_the_same_cells():
    result = eb.infer(eb.beta(sympy.Symbol("<a>$"), 1), "HT")
    page = ElementTree.fromstring(result._repr_html_())
    assert [tuple("".join(cell.itertext()) for cell in row) for row in page.find("table/tbody")] == list(
        result.summary().rows
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mass": 95}, "mass=95"),
        ({"mass": 0}, "mass=0"),
        ({"digits": 0}, "digits=0"),
        ({"digits": 2.5}, "digits=2.5"),
        ({"digits": 10**5 + 1}, "digits=100,001"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(eb.ExactBetaError, match=message):
        MAIN.summary(**options)


def test_short_text_for_numbers_does_not_mislead():
    tiny = eb.Exact("1e-30")
    assert decimal(1 - tiny) == "1 - 1.000e-30"
    assert decimal(1 + tiny) == "1.000"
    assert decimal(tiny, 1) == "1e-30"
    assert number_name(10 + tiny) == "10.0000"
    assert brief(eb.Exact("1/8")) == "1/8 = 0.125"
    assert brief(eb.Exact("1/8"), 2) == "1/8 ≈ 0.12"
    assert interval_ends(1 - 3 * tiny, 1 - tiny) == ("1 - 3.000e-30", "1 - 1.000e-30")
    assert equation("p", (tiny**10**6) ** 10**12) == "p ≈ exp(-6.908e+19)"


def test_a_density_prints_with_a_constant_of_any_length():
    posterior = eb.infer(eb.beta(1, 1), heads=832, trials=2841, sensitivity=0.96, specificity=0.985).posterior
    assert min(len(str(posterior.density)), len(sympy.latex(posterior.density))) > 4300
    heights = [float(posterior.density.subs(eb.theta, sympy.Rational(k, 500))) for k in range(110, 190)]
    assert sum(heights) / 500 == pytest.approx(1, rel=1e-9)

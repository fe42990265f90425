"""Documents compile with amsmath and amssymb alone, with no line or page overfull."""

import os
import re
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy

import exactbeta as eb
from exactbeta import Derivation, Step, theta
from exactbeta.derivation import latex_document
from tests.priors import PRIORS

pytestmark = pytest.mark.skipif(
    not shutil.which("pdflatex") and os.environ.get("EXACTBETA_REQUIRE_TEX") != "1", reason="pdflatex is not installed"
)
alpha, beta, w = sympy.symbols("alpha beta w", positive=True)
z, N = sympy.symbols("z N", integer=True, nonnegative=True)


@pytest.fixture
def pages(tmp_path):
    """Compile a document, and count its pages."""

    def run(source):
        (tmp_path / "worked.tex").write_text(source, encoding="ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "worked.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
        log = (tmp_path / "worked.log").read_text(errors="replace")
        assert done.returncode == 0, log[-2000:]
        assert not re.findall(r"^(?:Overfull|Missing character).*", log, re.MULTILINE)
        return int(re.search(r"Output written on .*?\((\d+) page", log)[1])

    return run


def test_every_kind_of_prior(prior, pages):
    data = [{"heads": 10, "tails": 30}, {"heads": 4 * 10**8, "tails": 6 * 10**8}, {"heads": z, "trials": N}]
    inferences = [eb.derive(eb.infer(prior, **counts)) for counts in data]
    assert pages(latex_document([*inferences, eb.derive(prior, "var"), eb.derive(prior.predictive(N))])) < 30


def test_symbols(pages):
    prior = eb.beta(alpha, beta)
    priors = [prior, prior.truncate(0.1, 0.6), eb.mixture([(w, eb.point("1/2")), (1 - w, prior)])]
    worked = [eb.derive(eb.infer(each, heads=z, trials=N)) for each in priors]
    assert pages(latex_document([*worked, eb.derive(prior, "mode")])) < 10


@pytest.mark.parametrize(
    "prior",
    [PRIORS["jeffreys"], lambda: eb.discrete({Fraction(i, 1000): 1 + i * i % 7 for i in range(1000)})],
    ids=["jeffreys", "grid"],
)
def test_a_million_flips_fit_two_pages(prior, pages):
    assert pages(eb.derive(eb.infer(prior(), heads=400_000, tails=600_000)).latex(document=True)) <= 2


ONE_PAGE = {
    "main job": lambda: eb.infer(eb.beta(3, 3), heads=10, tails=30),
    "mixture": lambda: eb.infer(eb.mixture([(0.3, eb.beta(2, 8)), (0.7, eb.beta(8.5, 2))]), heads=10, tails=30),
    "grid": lambda: eb.infer(eb.discrete({Fraction(i, 10): 1 for i in range(11)}), heads=3, tails=9),
    "Bayes factor": lambda: eb.compare_models({"a": eb.beta(3.5, 8.5), "b": eb.beta(8.5, 3.5)}, heads=6, trials=9),
}


@pytest.mark.parametrize("name", ONE_PAGE)
def test_an_exercise_fits_one_page(name, pages):
    assert pages(eb.derive(ONE_PAGE[name]()).latex(document=True)) == 1


def test_fragments_fit_a_plain_article(prior, pages):
    result, pair = eb.infer(prior, heads=10, tails=30), (prior, eb.beta(4, 6))
    models = eb.compare_models({"mine & 50%": prior, "W" * 40: eb.point(0.5)}, heads=10, tails=30)
    worked = [eb.derive(result), eb.derive(result, brief=True), eb.derive(result, "sf", at=0.3), eb.derive(pair)]
    worked += [eb.derive(models, name) for name in ("bayes_factor", "probabilities")]
    tables = [result.summary(digits=30), result.table(), models, eb.infer_running(prior, "HT" * 25).summary()]
    body = "".join(each.latex() for each in (*worked, *tables))
    assert pages(rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}") < 30


def test_awkward_text_and_long_formulas(pages):
    names = [
        "50% & $5_a^b #1 {x} ~ \\end{document} <|> [y]",
        "naïve Łódź 硬币 🎲 θ≤½",
        "W" * 200,
        "a_b_c^d^e'",
        "_",
        "",
        "\a\n\n",
    ]
    steps = [Step(sympy.Symbol(name), sympy.Symbol(name) ** 2 + sympy.Function(name)(w), name) for name in names]
    formulas = [
        sympy.expand((1 + theta) ** 14 * (1 + w)),
        sympy.expand((1 - theta) ** 300),
        sympy.rf(alpha + beta, 15) / sympy.rf(alpha, 15),
        sympy.Rational(3**800, 2**1300),
        sympy.Integer(7) ** 20000,
        theta ** sympy.expand((alpha + beta + z) ** 3),
        sympy.Piecewise(*((theta**k, theta < sympy.Rational(k, 50)) for k in range(1, 50)), (0, True)),
        sympy.Limit(sympy.sin(w) / w, w, 0) + sympy.Float("1.5e-30") * sympy.I + sympy.Abs(w - 1),
    ]
    steps += [Step(formula, formula, "A long formula.") for formula in formulas]
    models = {names[0]: eb.beta(1, 1), names[1]: eb.point(0.5)}
    comparison = eb.derive(eb.compare_models(models, "HHT"), "bayes_factor")
    assert pages(latex_document([Derivation(steps, title=" ".join(names)), comparison, Derivation([]), *names])) < 15


def test_censored_counts_and_imperfect_tests(pages):
    data = [{"heads": range(3), "trials": 10}, {"heads": 23, "trials": 150, "sensitivity": 0.96, "specificity": 0.89}]
    results = [eb.infer(eb.beta(2, 3), **each) for each in data]
    worked = [eb.derive(result, brief=brief) for result in results for brief in (False, True)]
    assert pages(latex_document([*worked, *(result.summary() for result in results)])) <= 3

"""A formula knows where it holds: putting numbers in gives what asking with them gives, or is refused."""

import pickle
from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import Rational, Sum, Symbol

import exactbeta as eb
from exactbeta import Exact, theta

U = eb.beta(1, 1)
a, b, k, n, w, x, z, N = sympy.symbols("a b k n w x z N")
USUAL = {"a": 3, "b": 2, "w": Fraction(1, 3), "z": 2, "N": 5, "x": Fraction(2, 5), "k": 2, "n": 4}
UNUSUAL = {
    "a": [Fraction(1, 2), 1, 0, -1],
    "b": [Fraction(1, 2), 1],
    "w": [0, 1, 2, -1],
    "z": [0, 5, 6, -1, Fraction(3, 2)],
    "N": [2, 1],
    "x": [0, 1, 2, -1, Fraction(1, 2)],
    "k": [0, 4, 5, -2, Fraction(3, 2)],
    "n": [0, 1, -1, Fraction(1, 2)],
}
SUBJECTS = {
    "beta": lambda v: eb.beta(v["a"], v["b"]),
    "power": lambda v: eb.beta(v["a"], 1),
    "uniform": lambda v: U,
    "point": lambda v: eb.point(v["w"]),
    "fair": lambda v: eb.point("1/2"),
    "discrete": lambda v: eb.discrete({0: v["w"], "1/2": 1 - v["w"]}),
    "piecewise": lambda v: eb.piecewise({(0, 0.5): v["w"] * theta, (0.75, 1): 1}),
    "truncated": lambda v: eb.beta(v["a"], 2).truncate(0.25, 0.5),
    "mixture": lambda v: eb.mixture([(v["w"], eb.point(0.5)), (1 - v["w"], eb.beta(v["a"], 2))]),
    "by mode": lambda v: eb.beta_from_mode(v["w"], concentration=v["a"]),
}
QUESTIONS = {
    **{name: lambda d, v, name=name: getattr(d, name)() for name in ["mean", "var", "std", "mode", "median"]},
    **{
        name: lambda d, v, name=name: getattr(d, name)(v["x"])
        for name in ["pdf", "logpdf", "pmf", "cdf", "sf", "ppf", "isf"]
    },
    "prob": lambda d, v: d.prob("1/4", v["x"]),
    "moment": lambda d, v: d.moment(v["k"]),
    "lowest": lambda d, v: d.ppf(0),
    "support": lambda d, v: d.support()[1],
    "weight": lambda d, v: d.components[0][0],
    "evidence": lambda d, v: eb.infer(d, heads=v["k"], trials=v["n"]).evidence,
    "bayes factor": lambda d, v: eb.bayes_factor(U, d, heads=v["k"], trials=v["n"]),
    "model": lambda d, v: eb.compare_models({0: d, 1: U}, heads=v["k"], trials=v["n"]).probabilities[0],
    "heads mean": lambda d, v: d.predictive(v["n"]).mean(),
    **{
        f"heads {name}": lambda d, v, name=name: getattr(d.predictive(v["n"]), name)(v["k"])
        for name in ["pmf", "cdf", "sf"]
    },
}


def outcome(work, *args):
    try:
        return work(*args)
    except eb.ExactBetaError:
        return None


@pytest.mark.parametrize("updated", [False, True], ids=["prior", "posterior"])
@pytest.mark.parametrize("subject", SUBJECTS)
def test_substituting_gives_what_asking_gives(subject, updated):
    class Used(dict):
        def __missing__(self, name):
            return self.setdefault(name, Symbol(name))

    def ask(question, v):
        prior = SUBJECTS[subject](v)
        return question(eb.infer(prior, heads=v["z"], trials=v["N"]).posterior if updated else prior, v)

    def in_two_goes(formula, values):
        first, *rest = values.items()
        return ((2 * formula).subs([first]) + 1).subs(rest) / 2 - Fraction(1, 2)

    compared = 0
    for name, question in QUESTIONS.items():
        used = Used()
        if (formula := outcome(ask, question, used)) is None or not used:
            continue
        usual = {symbol: USUAL[symbol] for symbol in used}
        if (subject, name) not in [("discrete", "lowest"), ("discrete", "support")]:  # a head rules out the atom at 0
            assert formula.subs(usual) == ask(question, usual), name
        for values in ({**usual, symbol: value} for symbol in used for value in UNUSUAL[symbol]):
            asked = outcome(ask, question, values)
            for put in (outcome(formula.subs, values), outcome(in_two_goes, formula, values)):
                assert put is None or (asked is not None and put == asked), (name, values)
                compared += put is not None
    assert compared > 30


@pytest.mark.parametrize(
    ("formula", "values", "expected"),
    [
        (lambda: eb.beta(a, 1).mode(), {"a": 0.5}, 0),
        (lambda: 1 - eb.beta(a, b).mode().subs(b=1), {"a": 0.5}, 1),
        (lambda: U.pdf(x) + 1, {"x": 2}, 1),
        (lambda: eb.beta(a, 2).pdf(x), {"a": 0.5, "x": 0}, float("inf")),
        (lambda: 3 * eb.beta(2, 2).cdf(x), {"x": 2}, 3),
        (lambda: eb.beta(2, 3).pdf(Symbol("θ")), {Symbol("θ"): 0.5}, Fraction(3, 2)),
        (lambda: eb.beta(Symbol("α"), 1).mean(), {"alpha": 3}, Fraction(3, 4)),
        (lambda: 1 - eb.infer(U, heads=k, trials=10).posterior.predictive(n).cdf(2), {k: 3, n: 5}, Fraction(22, 91)),
        (lambda: 1 - U.predictive(n).cdf(k), {k: 499_999, n: 999_999}, Fraction(1, 2)),
        (lambda: eb.point(eb.beta(a, 1).mode()).mean(), {a: 0.5}, 0),
        (lambda: Exact(Sum(k * n, (k, 1, N))).subs(n=k), {k: 2, N: 3}, 12),
    ],
)
def test_other_cases_are_answered(formula, values, expected):
    assert formula().subs(values) == pickle.loads(pickle.dumps(formula())).subs(values) == expected


MEAN = eb.infer(U, heads=z, trials=N).posterior.mean()


@pytest.mark.parametrize(
    ("formula", "values", "message"),
    [
        (lambda: MEAN, {"z": 12, "N": 10}, "with z=12, N=10: tails=-2 is negative"),
        (lambda: MEAN - MEAN, {"z": 12, "N": 10}, "tails"),
        (lambda: pickle.loads(pickle.dumps(MEAN.subs(N=10))), {"z": 12}, "tails"),
        (lambda: MEAN.subs(z=2 * k).log(), {"k": 6, "N": 10}, "tails"),
        (lambda: MEAN, {"z": 1.5, "N": 10}, "heads=3/2 is not a whole number"),
        (lambda: eb.beta(MEAN, 1).var(), {"z": 12, "N": 10}, "tails"),
        (lambda: eb.infer(eb.infer(U, heads=z, trials=N).posterior, "TTT").posterior.b, {"z": 3, "N": 2}, "tails"),
        (lambda: Exact(x) / x, {"x": 0}, "division by zero"),
        (lambda: (Exact(x) ** 0.5) ** 2, {"x": -1}, "not a real number"),
        (lambda: abs(Exact(Symbol("p", positive=True))), {"p": -1}, "assumptions"),
    ],
)
def test_values_out_of_range_are_refused(formula, values, message):
    with pytest.raises(eb.InvalidInput, match=message):
        formula().subs(values)


def test_a_sweep_checks_each_update_of_a_chain():
    mean = eb.infer(eb.infer(U, heads=z, trials=N).posterior, "TTT").posterior.lambdify("mean")
    assert list(mean(z=[0.5, 2], N=3)) == pytest.approx([1.5 / 8, 3 / 8], rel=1e-14)
    with pytest.raises(eb.InvalidInput, match="tails=-1"):
        mean(z=[2, 4], N=3)


def test_a_lambdified_function_takes_a_greek_letter_by_name():
    assert eb.beta(Symbol("α"), 1).lambdify("mean")(alpha=3) == 0.75


def test_a_formula_shows_its_ordinary_case_and_lists_its_conditions():
    mode = eb.beta(a, b).mode()
    assert mode.expr == (a - 1) / (a + b - 2) and set(mode.conditions) == {a > 0, a > 1, b > 0, b > 1}
    assert str(eb.beta(a, 1).mode()) == "1 where a > 1" and Exact(1).conditions == ()
    with pytest.raises(eb.NoClosedForm):
        float(eb.beta(a, 1).mode())


def test_theta_is_the_plain_symbol():
    assert theta == Symbol("theta")
    assert sympy.integrate(eb.beta(4, 6).truncate(0, 0.5).density, (Symbol("theta"), 0, 1)) == 1


ARGUMENTS = [-3, -1, Rational(-1, 2), 0, Rational(1, 2), 1, 2, 4]
FORMS = {
    "sum": lambda p, q: Sum(k**2 + 1, (k, p, q)),
    "betainc": lambda p, q: sympy.betainc(2, 2, p, q),
    "regularised": lambda p, q: sympy.betainc_regularized(2, 3, p, q),
    "binomial": sympy.binomial,
    "rising": sympy.rf,
    "falling": sympy.ff,
    "beta": sympy.beta,
    "power": sympy.Pow,
    "log": lambda p, q: sympy.log(p + 4, q + 4),
}


@pytest.mark.parametrize("name", FORMS)
def test_exact_agrees_with_sympy_or_refuses(name):
    formula, agreed = Exact(FORMS[name](a, b)), 0
    for p, q in product(ARGUMENTS, repeat=2):
        if (ours := outcome(formula.subs, {a: p, b: q})) is not None:
            theirs = sympy.N(FORMS[name](sympy.S(p), sympy.S(q)).doit())
            assert float(ours) == pytest.approx(float(theirs), rel=1e-12, abs=1e-14), (p, q)
            agreed += 1
    assert agreed >= 9


def test_a_rounded_coefficient_is_marked():
    assert str(eb.infer(U, heads=150, tails=150).evidence * w).startswith("≈ ")

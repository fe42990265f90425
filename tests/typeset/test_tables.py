"""Tables hold the right numbers in every form, and users' text stays text."""

import math
import pickle
import re
from fractions import Fraction

import pytest
import sympy
from scipy import stats

import exactbeta as eb

NASTY = r"<script> $x$ \input{secret} 50% a|b *c* [a](b) & #1"


def test_the_bayes_table_of_a_grid():
    weights = {Fraction(1, 4): Fraction(1, 3), Fraction(1, 2): Fraction(2, 3), Fraction(1): 0}
    frame = eb.infer(eb.discrete(weights), heads=3, tails=9).table().to_pandas()
    products = [w * x**3 * (1 - x) ** 9 for x, w in weights.items()]
    assert list(frame.columns) == ["prior", "likelihood", "product", "posterior"] and list(frame.index) == [*weights]
    assert frame["product"].tolist() == [*map(float, products)]
    assert frame["posterior"].tolist() == [float(x / sum(products)) for x in products]


def test_every_bayes_table_adds_up(prior):
    result = eb.infer(prior, heads=4, tails=7)
    sums = result.table().to_pandas().sum()
    assert [sums["prior"], sums["posterior"], sums["product"] / float(result.evidence)] == pytest.approx([1] * 3, 1e-14)


def test_a_posterior_survives_likelihoods_below_the_range_of_a_float():
    table = eb.infer(eb.discrete({0.4: 1, 0.6: 1}), heads=5001, tails=5000).table()
    assert table.to_pandas()["posterior"].tolist() == [0.4, 0.6] and "e-3100" in str(table)


def test_a_summary_as_floats_and_with_equal_tails():
    frame = eb.infer(eb.beta(0.5, 0.5), heads=10, tails=30).summary(0.9, interval="equal").to_pandas()
    assert all(frame.dtypes == "float64")
    ends = frame["posterior"][["90% equal-tailed lower", "90% equal-tailed upper"]]
    assert ends.tolist() == pytest.approx(stats.beta(10.5, 30.5).interval(0.9), rel=1e-12)
    assert math.isnan(frame["prior"]["mode"]) and frame["posterior"]["mean"] == 10.5 / 41
    with pytest.raises(eb.InvalidInput, match='"hdi" or "equal"'):
        eb.infer(eb.beta(1, 1), "H").summary(interval="wide")


@pytest.mark.parametrize("name", [NASTY, sympy.Symbol(NASTY)], ids=["name", "symbol"])
def test_users_text_stays_text(name):
    prior = eb.beta(1, 1) if isinstance(name, str) else eb.mixture([(name, eb.point(0.5)), (1, eb.beta(name, 1))])
    models = {NASTY: prior, "other": eb.point(0.5)}
    tables = [
        eb.compare_models(models, "HT").table(),
        eb.infer_each(models, "HT").summary(),
        eb.infer(prior, "H").table(),
    ]
    for table in tables:
        assert r"\input" not in table.latex() and not re.search(r"(?<!\\)[%#]", table.latex())
        assert not re.search(r"<script|(?<!\\)(\\input|\$x\$|\]\(|\*c)", table.markdown())
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.markdown().splitlines() if row[:1] == "|"}) == 1
        assert "<script" not in table._repr_html_() and pickle.loads(pickle.dumps(table)).latex() == table.latex()
    assert r"\input" not in eb.latex_document([NASTY])


def test_a_narrow_column_breaks_no_short_number():
    models = {"tail-biased": eb.beta(3.5, 8.5), "head-biased": eb.beta(8.5, 3.5)}
    assert not re.search(r"\d\\allowbreak \d", eb.compare_models(models, heads=6, trials=9).latex())


def test_numbers_show_as_people_read_them():
    tail, greater = eb.beta(18, 92).cdf(0.2), eb.prob_greater(eb.beta(30, 50), eb.beta(20, 60))
    assert repr(tail) == f"≈ {stats.beta(18, 92).cdf(0.2):#.10g}" and re.fullmatch(r"≈ 0\.\d{10}", repr(greater))
    assert repr(round(tail, 3)) == "0.849" and round(tail, 3).fraction() == Fraction(849, 1000)
    assert repr(round(eb.Exact("3/8"), 3) + 1) == "11/8" and repr(round(eb.Exact(1234), -2)) == "1200"

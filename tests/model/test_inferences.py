"""Several inferences at once are the single ones, under the right names."""

import io
import pickle
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import exactbeta as eb
from exactbeta.model import progress_bar

UNIFORM = eb.beta(1, 1)


def shapes(inferences):
    return {name: (each.posterior.a, each.posterior.b) for name, each in inferences.items()}


def test_rows_are_matched_by_name_or_else_by_position():
    heads, trials = pd.Series({"x": 1, "y": 5}), pd.Series({"y": 10, "x": 3})
    assert shapes(eb.infer_each(UNIFORM, heads=heads, trials=trials)) == {"x": (2, 3), "y": (6, 6)}
    assert shapes(eb.infer_each(UNIFORM, heads=np.array([1, 5]), trials=10)) == {0: (2, 10), 1: (6, 6)}
    assert shapes(eb.infer_each(UNIFORM, heads=[1, 5], tails={"x": 0, "y": "2"})) == {"x": (2, 1), "y": (6, 3)}


def test_columns_of_flips_and_several_priors():
    frame = pd.DataFrame({"a": ["pass", "FAIL"], "b": ["pass", "pass"]})
    assert shapes(eb.infer_each(UNIFORM, frame, success="pass")) == {"a": (2, 2), "b": (3, 1)}
    assert shapes(eb.infer_each(UNIFORM, {"a": "HHT", "b": [0]})) == {"a": (3, 2), "b": (1, 2)}
    once = iter([1, 0, 0])
    assert shapes(eb.infer_each({"flat": UNIFORM, "firm": eb.beta(5, 5)}, once)) == {"flat": (2, 3), "firm": (6, 7)}


@pytest.mark.parametrize(
    ("flips", "success"),
    [
        ("H, t T", None),
        ("heads tails tails", None),
        (iter([1, 0, 0]), None),
        (np.array([1.0, 0, 0]), None),
        ("WLL", "w"),
    ],
    ids=range(5),
)
def test_flip_by_flip(flips, success):
    assert shapes(eb.infer_running(UNIFORM, flips, success=success)) == {1: (2, 1), 2: (2, 2), 3: (2, 3)}


def test_the_summary_has_a_row_for_each():
    inferences = eb.infer_each(UNIFORM, heads={("a", 1): 3, 7: 0}, trials=10)
    frame = inferences.summary(interval="equal").to_pandas()
    assert list(frame.index) == [("a", 1), 7] and all(frame.dtypes == "float64")
    assert frame["mean"].tolist() == [4 / 12, 1 / 12] and frame["P(D)"].iloc[1] == float(Fraction(1, 11))
    assert frame["95% equal-tailed upper"].tolist() == pytest.approx(stats.beta([4, 1], [8, 11]).ppf(0.975), rel=1e-12)
    assert pickle.loads(pickle.dumps(inferences)) == inferences
    with pytest.raises(TypeError):
        inferences[7] = None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eb.infer(UNIFORM, heads=[1, 2], trials=3), "use infer_each"),
        (lambda: eb.infer_each(UNIFORM, "HT"), "for one inference, use infer"),
        (lambda: eb.infer_each(UNIFORM, heads={"x": 1, "y": 4}, trials=3), "for 'y': heads=4 is more than trials=3"),
        (lambda: eb.infer_each(UNIFORM, heads=[1, 2], trials=[3]), "trials has 1 entries and heads has 2"),
        (lambda: eb.infer_each(UNIFORM, heads={"x": 1}, trials={"y": 3}), "only one of heads and trials has 'y'"),
        (lambda: eb.infer_each(UNIFORM, heads=pd.Series([1, 2], ["x", "x"]), trials=3), "'x' twice"),
        (lambda: eb.infer_each(UNIFORM, pd.DataFrame({"a": [1, None]})), "for 'a': flips has nan at position 1"),
        (lambda: eb.infer_each(UNIFORM, heads=[], trials=3), "heads is empty"),
        (lambda: eb.infer_running(UNIFORM, ""), "flips is empty"),
        (lambda: eb.infer_running(UNIFORM, iter(int, 1)), "past the limit"),
    ],
    ids=range(10),
)
def test_errors(call, message):
    with pytest.raises(eb.ExactBetaError, match=message):
        call()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_at_a_terminal(is_terminal, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress_bar, "PATIENCE", 0)
    eb.infer_running(UNIFORM, "HT").summary()
    assert ("inferences" in stream.getvalue()) == is_terminal


def test_a_run_takes_the_accuracy_of_a_test():
    run = eb.infer_running(UNIFORM, "HT", sensitivity="9/10", specificity="4/5")
    # A head has chance 1/5 + 7θ/10, whose mean is 11/20 and whose mean square is 103/300.
    assert [each.evidence for each in run.values()] == [Fraction(11, 20), Fraction(11, 20) - Fraction(103, 300)]

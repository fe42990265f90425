"""Arrays, Series and matrices: exact elements stay exact, and floats find the same points as scalars."""

import array
from collections import deque
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal

import exactbeta as eb
from exactbeta import Exact, theta

THIRD = Exact("1/3")
TENTHS = eb.discrete({Fraction(k, 10): 1 for k in range(11)})
GRIDS = {
    "linspace": np.linspace(0, 1, 11),
    "sums": np.r_[0, np.cumsum([0.1] * 9), 1],
    "float32": np.linspace(0, 1, 11, dtype=np.float32),
    "float32 products": np.arange(11, dtype=np.float32) * np.float32(0.1),
}


@pytest.mark.parametrize("name", GRIDS)
def test_noise_does_not_move_a_point(name):
    grid, k = GRIDS[name], np.arange(11)
    assert eb.discrete(dict.fromkeys(grid, 1)) == TENTHS
    assert [TENTHS.cdf(x) for x in grid] == [Fraction(i + 1, 11) for i in range(11)]
    assert_allclose(TENTHS.pmf(grid), 1 / 11, rtol=1e-15)
    assert_allclose(TENTHS.cdf(grid), (k + 1) / 11, rtol=1e-15)
    assert_allclose(TENTHS.prob(grid[:-1], grid[1:]), 2 / 11, rtol=1e-14)
    assert_allclose(eb.difference(TENTHS, eb.point(0)).pmf(grid), 1 / 11, rtol=1e-15)
    assert_array_equal(eb.point(sympy.Symbol("c")).lambdify("cdf")(grid, c=k / 10), 1)
    assert_array_equal(eb.point(sympy.Symbol("c")).lambdify("cdf")(k / 10, c=grid), 1)
    steps = eb.piecewise({(Fraction(i, 10), Fraction(i + 1, 10)): i + 1 for i in range(10)})
    assert_allclose(steps.pdf(grid[:-1]), k[1:] / 5.5, rtol=1e-13)


@pytest.mark.parametrize("name", GRIDS)
def test_noise_does_not_move_a_level_or_a_count(name):
    grid, heads = GRIDS[name], eb.beta(1, 1).predictive(9)
    assert_array_equal(eb.discrete({Fraction(i, 10): 1 for i in range(10)}).ppf(grid[1:]), np.arange(10) / 10)
    assert_array_equal(heads.ppf(grid[1:]), np.arange(10))
    assert_array_equal(heads.isf(grid[:-1]), np.arange(10)[::-1])
    assert_allclose(eb.beta(1, 1).predictive(99).pmf(grid * 7 * 10), 0.01, rtol=1e-13)


@pytest.mark.parametrize("steps", [30, 100, 1000])
def test_what_is_left_of_one_finds_its_point(steps):
    points = [Fraction(k, steps) for k in range(steps, 0, -1)]
    grid = eb.discrete(dict.fromkeys(points, 1))
    for falling in (np.linspace(1, 0, steps + 1)[:-1], 1 - np.arange(steps) / steps):
        assert [Exact(x).fraction() for x in falling] == points
        assert_allclose(grid.pmf(falling), 1 / steps, rtol=1e-14)
    assert Exact(1 - 0.99999) == Fraction(1, 10**5) and Exact(1 - np.float32(0.95)) == Fraction(1, 20)
    assert Exact(1.0000000000001e-5) == Fraction("1.0000000000001e-5") and Exact(2.0**-53) > 0


def test_computed_counts_and_coefficients():
    assert [eb.infer(eb.beta(1, 1), heads=k / 100 * 100, trials=100).heads for k in range(101)] == [*range(101)]
    triangle = eb.piecewise({(0.2, 0.5): (theta - 0.2) / 0.3, (0.5, 0.8): (0.8 - theta) / 0.3})
    assert triangle.var() == Fraction(3, 200) and Exact(Fraction(0.1 + 0.2)) > Fraction(3, 10)


@pytest.mark.parametrize(
    "box", [lambda x: np.array(x, object), pd.Series, pd.DataFrame], ids=["array", "Series", "frame"]
)
def test_exact_elements_stay_exact(box):
    values = box([Exact("1/7"), Fraction(1, 3)])
    in_place = values.copy()
    in_place /= THIRD
    for result in (values / THIRD, in_place, np.divide(values, THIRD), 1 / (THIRD / values)):
        assert [Exact(x).fraction() for x in np.ravel(result)] == [Fraction(3, 7), 1]
    tiny = Exact(10) ** -30
    assert np.ravel(values == THIRD).tolist() == np.ravel(values > THIRD - tiny).tolist() == [False, True]


def test_a_value_put_into_a_column_stays_exact():
    tiny = THIRD**50
    column = pd.Series([Exact(1), Exact(0)])
    for result in (column.clip(upper=tiny), column.where(column < 1, tiny), np.append(column.to_numpy(), tiny)[::-1]):
        assert result[0].fraction() == Fraction(1, 3**50)


def test_shares_of_a_column_of_evidences():
    column = pd.Series([eb.infer(eb.beta(s, s), heads=10, tails=30).evidence for s in (1, 3)])
    assert [share.fraction() for share in column / column.sum()] == [Fraction(903, 1895), Fraction(992, 1895)]


@pytest.mark.parametrize("box", [np.array, pd.Series])
def test_comparisons_with_floats_and_ints_are_those_of_scalars(box):
    nearly = 1 - Exact(10) ** -30
    assert list(nearly < box([1, 0])) == list(box([1.0, 0.0]) > nearly) == [True, False]
    assert list(Exact("3/10") == box([0.1 + 0.2, 0.4])) == [True, False] and (THIRD * box([3.0]))[0] == 1.0


def test_a_comparison_keeps_the_mask():
    assert (Exact("2/5") == np.ma.array([0.4, 0.4], mask=[0, 1])).tolist() == [True, None]


def test_a_list_may_mix_types_and_miss_points():
    assert_allclose(TENTHS.pmf([np.float32(0.3), 1]), 1 / 11, rtol=1e-15)
    assert np.isnan(TENTHS.cdf([0.1, None, pd.NA])).tolist() == [False, True, True]


def test_a_matrix_stays_exact():
    expected = sympy.Matrix([sympy.Rational(1, 3), sympy.Rational(2, 3)])
    assert sympy.Matrix([1, 2]) * THIRD == THIRD * sympy.Matrix([1, 2]) == sympy.Matrix([1, 2]) / Exact(3) == expected


class Column:
    """Like a polars Series, it converts to an array and has no `ndim`."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values, dtype)


@pytest.mark.parametrize("box", [Column, deque, lambda x: array.array("d", x), pd.Index])
def test_anything_that_numpy_takes_is_an_array(box):
    d = eb.beta(2, 1)
    assert_allclose([d.cdf(box([0.5, 0.25])), d.ppf(box([0.25, 1]))], [[0.25, 0.0625], [0.5, 1]], rtol=1e-14)


@pytest.mark.parametrize(
    "subject", [eb.beta(2, 3), eb.beta(2, 3).predictive(4), eb.difference(TENTHS, TENTHS)], ids=str
)
@pytest.mark.parametrize("points", [[0.5, 0.25], [1, 0]])
def test_a_masked_point_has_no_answer(subject, points):
    for question in (subject.cdf, subject.ppf):
        masked = np.ma.array(points, mask=[0, 1])
        for given in (masked, [masked], ([masked],), [points[0], np.ma.masked]):
            assert np.isnan(question(given)).ravel().tolist() == [False, True]
    with pytest.raises(eb.InvalidInput, match="masked"):
        subject.cdf(np.ma.masked)
    with pytest.raises(eb.InvalidInput, match="do not broadcast"):
        subject.prob([0, 0], [1, 1, 1])

"""Pictures of plans draw the plan's own numbers."""

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats

import exactbeta as eb
from exactbeta import rules

UNIFORM = eb.beta(1, 1)
SIMON = eb.design(UNIFORM, [17, 37], success={37: rules.at_least(11)}, futility={17: rules.at_most(3)})


@pytest.fixture(autouse=True)
def closed():
    yield
    pyplot.close("all")


def test_boundaries():
    bars = {bar.get_label(): bar.get_segments()[0].tolist() for bar in eb.plot(SIMON).collections}
    assert bars == {"stop for success": [[37, 10.5], [37, 37.5]], "stop for futility": [[17, -0.5], [17, 3.5]]}
    two = eb.plot(eb.design((UNIFORM, UNIFORM), [2, 3], success=lambda x, y: x.a > y.a))
    np.testing.assert_array_equal(two.patches[0].get_data().baseline, [0.5, 1.5, 2.5, np.nan])


def test_a_power_curve():
    truths = np.linspace(0.6, 0, 7)
    lines = {line.get_label(): line for line in eb.plot(SIMON.under(truths)).lines}
    np.testing.assert_allclose(lines["futility"].get_ydata(), stats.binom.cdf(3, 17, truths[::-1]), rtol=1e-12)
    with pytest.raises(eb.InvalidInput, match="row of truths"):
        eb.plot(SIMON.under(0.2))


def test_the_saw_tooth():
    ax = eb.plot(eb.sample_size(UNIFORM, rules.at_least(1), 0.5, 0.9))
    np.testing.assert_allclose(ax.lines[0].get_ydata(), 1 - 0.5 ** np.arange(1, 9))
    assert [text.get_text() for text in ax.get_legend().texts] == [
        "target, 0.900",
        "first reached at 4",
        "steady from 4",
    ]

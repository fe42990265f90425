"""The limits, from both sides, and the promises that hold across the whole package."""

import copy
import decimal
import gc
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from fractions import Fraction

import flint
import mpmath
import pytest
import sympy

import exactbeta as eb
from exactbeta import Exact, theta
from exactbeta.exact import graph
from exactbeta.exact.kernels import logit_series

UNIFORM = eb.beta(1, 1)
i, j = sympy.symbols("i j", integer=True)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()


def test_counts():
    assert eb.infer(UNIFORM, heads=10**18, tails=0).evidence.fraction() == Fraction(1, 10**18 + 1)
    for count in (10**18 + 1, "1e19", 1e300, 10**5000):
        with pytest.raises(eb.TooLarge, match="10\\^18"):
            eb.infer(UNIFORM, heads=count, tails=0)


def test_digits():
    assert str(Exact("1/3").digits(10**5)) == "0." + "3" * 10**5
    with pytest.raises(eb.TooLarge, match="100,000"):
        Exact("1/3").digits(10**5 + 1)
    with pytest.raises(eb.InvalidInput):
        Exact("1/3").digits(0)


def test_typed_exponents():
    assert Exact("1e-10000").fraction() == Fraction(1, 10**10000)
    for typed in ("1e-10001", "1e" + "9" * 5000, decimal.Decimal("1e10001")):
        with pytest.raises(eb.TooLarge, match="10,000"):
            Exact(typed)


def test_components():
    assert eb.discrete((Fraction(k, 10**5), 1) for k in range(1, 10**5 + 1)).mean() == Fraction(10**5 + 1, 2 * 10**5)
    with pytest.raises(eb.TooLarge, match="100,000"):
        eb.discrete((0.5, 1) for _ in range(10**12))


def test_degree():
    assert eb.piecewise({(0, 1): (1 + theta) ** 1000}).pdf(0) == Fraction(1001, 2**1001 - 1)
    for height in (theta**1001, (1 + theta) ** 10**9, (1 + theta) ** 600 * (2 + theta) ** 600):
        with pytest.raises(eb.TooLarge, match="1,000"):
            eb.piecewise({(0, 1): height})


def test_arms():
    assert eb.prob_best([UNIFORM] * 100)[0] == 0.01
    with pytest.raises(eb.TooLarge, match="100"):
        eb.prob_best([UNIFORM] * 101)


@pytest.mark.parametrize("shapes", [(1, 1), (0.5, 0.5), (0.7, 1.3), (2.95, 10.82), ("1/3", "1/3"), (1e12 + 0.5, 3e12)])
def test_the_limit_on_fractions_is_judged_to_within_a_third(shapes):
    def evidence():
        return eb.infer(eb.beta(*shapes), heads=30_000, tails=50_000).evidence

    bits = evidence().fraction().denominator.bit_length()
    assert 2 / 3 < graph.size(evidence()._value) / bits < 4 / 3


def test_fractions(prior):
    with pytest.raises((eb.TooLarge, eb.NoClosedForm)):
        eb.infer(prior, heads=10**9, tails=10**9).evidence.fraction()


@pytest.mark.parametrize(
    "call",
    [
        lambda: eb.beta(2.5, 3).median().digits(20_000),
        lambda: eb.beta(3e14 + 0.5, 7e14).cdf(0.3).digits(1000),
        lambda: eb.prob_greater(eb.beta(2.5, 3), eb.beta(0.5, 0.5)).digits(1000),
        lambda: eb.beta("1e-20", 2).median().digits(5),
        lambda: eb.beta("1e41", "2e41").hdi(),
        lambda: eb.beta("1e301", 2).ppf(0.1),
        lambda: eb.beta("1e-301", 2).sf(0.1).digits(5),
        lambda: Exact(sympy.Sum(theta**i * j, (i, 0, 200), (j, 0, 200))).subs(theta=0.5),
    ],
)
def test_what_would_take_too_long_is_refused(call):
    with pytest.raises(eb.TooLarge):
        call()


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in kilobytes on Linux")
def test_ten_million_flips_take_under_a_gigabyte():
    (kilobytes,) = python(
        "import resource, exactbeta as eb\n"
        "eb.infer(eb.beta(0.7, 1.3), heads=3 * 10**6, trials=10**7).evidence.fraction()\n"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    assert int(kilobytes) < 10**6


def test_import_is_light():
    loaded = python("import sys, exactbeta; print(*sys.modules)")
    assert "exactbeta" in loaded and not {"matplotlib", "scipy.stats"} & set(loaded)


def answers(heads):
    result = eb.infer(eb.mixture([(1, eb.beta(0.5, 0.5)), (1, eb.beta(20, 20))]), heads=heads, tails=70)
    d = result.posterior
    return [result.evidence, d.median(), *d.hdi(), d.predictive(50).cdf(9), eb.prob_greater(d, eb.beta(2.5, 3))]


def digits(values):
    return [value.digits(15 + 5 * i) for i, value in enumerate(values)]


def test_no_global_effects():
    def state():
        return flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec, sys.get_int_max_str_digits(), repr(decimal.getcontext())

    before = state()
    digits(answers(11))
    with pytest.raises(eb.TooLarge):
        eb.beta(3e14 + 0.5, 7e14).cdf(0.3).digits(1000)
    assert state() == before


def test_threads():
    expected = [digits(answers(heads)) for heads in (12, 14)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda heads: digits(answers(heads)), [12, 14] * 4)) == expected * 4


@contextmanager
def meanwhile(work):
    """Repeat the work in another thread, which takes its turn very often."""
    done, interval, settings = threading.Event(), sys.getswitchinterval(), (flint.ctx.prec, flint.ctx.cap)

    def repeat():
        while not done.wait(1e-4):
            work()

    thread = threading.Thread(target=repeat)
    sys.setswitchinterval(2e-4)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        sys.setswitchinterval(interval)
        flint.ctx.prec, flint.ctx.cap = settings


def exceedance(k):
    """P(X > 8Y) as an integral, for X ~ beta(a, 1) and Y ~ beta(b, 1), and its value a/(a + b)/8^b."""
    a, b = Fraction(2 * k + 1, 2), Fraction(7, 3)
    return eb.ratio(eb.beta(a, 1), eb.beta(b, 1)).sf(8), a / (a + b) / 128


@pytest.mark.parametrize(("setting", "value"), [("cap", 4), ("cap", 300), ("prec", 12)])
def test_a_thread_that_changes_flints_settings_changes_no_digit(setting, value):
    answered = 0
    with meanwhile(lambda: setattr(flint.ctx, setting, value)):
        for k in range(1, 7):
            chance, expected = exceedance(k)
            with suppress(eb.Undecided, eb.TooLarge):
                assert chance.digits(20) == decimal.Context(20).divide(*expected.as_integer_ratio())
                answered += 1
    assert answered or setting == "prec"


def test_a_series_that_is_cut_short_is_never_used(monkeypatch):
    def lowering(*args):
        flint.ctx.cap = 4
        return cumulants(*args)

    cumulants = logit_series.cumulants
    monkeypatch.setattr(logit_series, "cumulants", lowering)
    with pytest.raises(eb.Undecided, match="cap"):
        exceedance(8)[0].digits(20)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_while_another_thread_computes():
    def child():
        sys.exit((eb.beta(2.5, 2.5).cdf(0.5).digits(3), flint.ctx.prec) != (decimal.Decimal("0.500"), before))

    def compute():
        with graph.precision(999):
            inside.set()
            forked.wait(20)

    inside, forked, before = threading.Event(), threading.Event(), flint.ctx.prec
    thread, process = threading.Thread(target=compute), multiprocessing.get_context("fork").Process(target=child)
    thread.start()
    inside.wait(20)
    process.start()
    forked.set()
    process.join(20)
    process.kill()
    thread.join()
    assert process.exitcode == 0


@pytest.mark.parametrize(
    "question",
    [
        lambda k: eb.beta(2.5 + k, 4).ppf(0.3),
        lambda k: eb.beta(2.5 + k, 40).hdi()[0],
        lambda k: eb.beta(2.5 + k, 4).truncate(0.1, 0.99).hdi(0.5)[0],
        lambda k: eb.prob_greater(eb.beta(2.5 + k, 4.5), eb.beta(3.5, 4.5)),
        lambda k: eb.beta(2.5 + k, 4).predictive(300).cdf(150),
    ],
)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # it may strike in a finaliser
def test_an_interrupted_answer_can_be_asked_again(question):
    def interrupt_after(calls):
        def profile(frame, event, _):
            if event == "call" and next(left, None) is None:
                raise KeyboardInterrupt

        left = iter(range(calls))
        return profile

    for k, calls in enumerate([*range(1, 40, 2), 60, 100, 200, 400]):
        expected = question(k).digits(40)
        gc.collect(1)
        answer = question(k)
        with suppress(KeyboardInterrupt):
            sys.setprofile(interrupt_after(calls))
            answer.digits(40)
        sys.setprofile(None)
        flint.ctx.default()
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(answer.digits, 40).result(timeout=20) == expected


def test_equal_distributions_and_formulas_hash_alike():
    w = sympy.Symbol("w")
    assert len({UNIFORM, eb.mixture([(w, UNIFORM), (1 - w, UNIFORM)]), eb.mixture([(w, UNIFORM), (1, UNIFORM)])}) == 1
    assert len({Exact((w + 1) ** 2 - w**2 - 2 * w), 1}) == 1


def test_pickling_across_processes():
    values = answers(13)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(digits, values).result() == digits(values)


def test_objects_can_be_pickled_and_not_changed(prior):
    result = eb.infer(prior, "HTT")
    subjects = [
        result.posterior,
        result,
        result.evidence,
        eb.difference(prior, UNIFORM),
        eb.compare_models({1: prior}, "H"),
    ]
    for subject in subjects:
        assert pickle.loads(pickle.dumps(subject)) == subject == copy.deepcopy(subject)
        with pytest.raises(AttributeError):
            subject.anything = 1
    assert pickle.loads(pickle.dumps(prior.predictive(5))).cdf(2) == prior.predictive(5).cdf(2)

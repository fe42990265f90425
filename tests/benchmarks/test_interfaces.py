"""Pictures, summaries and the command line, beside a plain SciPy and matplotlib script."""

import io
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import optimize, special, stats

import exactbeta as eb
from tests.priors import PRIORS

SIZES = {"40": 40, "10^9": 10**9}
LARGE = {
    "1,000 atoms": lambda: eb.discrete({Fraction(i, 999): 1 for i in range(1000)}),
    "1,000 betas": lambda: eb.mixture([(1, eb.beta(1 + i, 1000 - i)) for i in range(1000)]),
}
KINDS = {name: PRIORS[name] for name in ("jeffreys", "truncated", "nested")} | LARGE
SCRIPT = """
import sys
from scipy import special, stats
z, f = map(int, sys.argv[1:3])
law = stats.beta(3.0 + z, 3.0 + f)
print(law.mean(), law.std(), law.interval(0.95), special.beta(3 + z, 3 + f) / special.beta(3, 3))
if sys.argv[3:]:
    import numpy as np
    from matplotlib import pyplot
    x = np.linspace(0, 1, 1001)
    figure, axes = pyplot.subplots(3, figsize=(7, 8))
    for ax, y in zip(axes, (stats.beta.pdf(x, 3, 3), x**z * (1 - x) ** f, law.pdf(x))):
        ax.plot(x, y)
    figure.savefig(sys.argv[3], dpi=150)
"""


def data(flips):
    def draw(chance):
        heads = round(flips * chance.uniform(0.2, 0.4))
        return heads, flips - heads + chance.randrange(1 + flips // 4)

    return draw


def updated(z, f, prior=PRIORS["beta"]):
    return eb.infer(prior(), heads=z, tails=f)


def save(axes):
    figure = np.ravel(axes)[0].figure
    figure.savefig(io.BytesIO())
    pyplot.close(figure)


def float_hdi(law):
    tail = optimize.fmin(lambda p: law.ppf(p + 0.95) - law.ppf(p), 0.025, disp=False)[0]
    return law.ppf([tail, tail + 0.95])


def float_summary(z, f):
    laws = stats.beta(3, 3), stats.beta(3.0 + z, 3.0 + f)
    return str([(law.mean(), law.std(), float_hdi(law)) for law in laws] + [special.betaln(3 + z, 3 + f)])


def float_panels(z, f):
    x, axes, law = np.linspace(0, 1, 1001), pyplot.subplots(3, figsize=(7, 8))[1], stats.beta(3.0 + z, 3.0 + f)
    curves = stats.beta.pdf(x, 3, 3), x**z * (1 - x) ** f, law.pdf(x)
    for ax, title, y in zip(axes, ("Prior", "Likelihood", "Posterior"), curves, strict=True):
        ax.plot(x, y)
        ax.set(title=title, xlabel="θ", ylabel="P")
    axes[2].hlines(0, *float_hdi(law))
    save(axes)


@pytest.mark.parametrize("size", SIZES)
def test_beta(race, size):
    draw, peer = data(SIZES[size]), {"peer": float_summary, "peer_name": "`scipy.stats`, `fmin`"}
    race(f"summary as text, {size} flips", lambda *d: str(updated(*d)), draw, **peer)
    race(f"summary in Jupyter, {size} flips", lambda *d: updated(*d)._repr_html_(), draw, **peer)
    peer = {"peer": float_panels, "peer_name": "SciPy on a fixed grid"}
    race(f"three panels as PNG, {size} flips", lambda *d: save(eb.plot(updated(*d))), draw, **peer)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", KINDS)
def test_other_priors(race, kind, size):
    draw, prior = data(SIZES[size]), KINDS[kind]
    race(f"summary, {kind}, {size} flips", lambda *d: str(updated(*d, prior)), draw)
    race(f"three panels as PNG, {kind}, {size} flips", lambda *d: save(eb.plot(updated(*d, prior))), draw)


@pytest.mark.parametrize("size", SIZES)
def test_predictive(race, size):
    def ours(z, f):
        save(eb.plot(updated(z, f).posterior.predictive(SIZES[size])))

    race(f"picture of predictive({size})", ours, data(40))


@pytest.mark.parametrize("flips", [1000, 200_000])
def test_contrast(race, flips):
    def ours(z, f):
        save(eb.plot(eb.ratio(updated(z + 20, f).posterior, updated(z, f).posterior)))

    def peer(z, f):
        rng, ax = np.random.default_rng(0), pyplot.subplots()[1]
        draws = rng.beta(23 + z, 3 + f, 10**6) / rng.beta(3 + z, 3 + f, 10**6)
        ax.hist(draws, 200, density=True, histtype="step")
        ax.hlines(0, *np.quantile(draws, [0.025, 0.975]))
        save(ax)

    race(f"picture of a ratio, {flips:,} an arm", ours, data(flips), peer=peer, peer_name="histogram of 10^6 draws")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("files", [False, True])
def test_cold_start(race, tmp_path, size, files):
    def python(*arguments):
        root = Path(eb.__file__).parents[1]
        subprocess.run([sys.executable, *map(str, arguments)], cwd=root, check=True, capture_output=True)

    def ours(z, f):
        outputs = ["--plot", tmp_path / "a.png", "--latex", tmp_path / "a.tex"] * files
        python("-m", "exactbeta", "--prior", 3, 3, "--heads", z, "--tails", f, *outputs)

    def peer(z, f):
        python("-c", SCRIPT, z, f, *[tmp_path / "b.png"] * files)

    job = f"command line{' with --plot and --latex' * files}, {size} flips"
    race(job, ours, data(SIZES[size]), peer=peer, peer_name="a SciPy script")

"""Benchmarks: `pytest tests/benchmarks` prints the tables. They report times and never assert on them."""

import gc
import random
import statistics
import time

import pytest

from tests.priors import PRIORS

SIZES = {"10": 10, "10^3": 10**3, "10^6": 10**6, "10^9": 10**9}
RACES, SWEEPS = [], []


def median_time(function, draw, seconds=0.6):
    """Every round gets new inputs, so no answer comes from a cache."""
    times, chance, deadline = [], random.Random(0), time.perf_counter() + seconds
    while (
        not times
        or (time.perf_counter() < deadline and len(times) < 200)
        or (len(times) < 3 and sum(times) < 5 * seconds)
    ):
        inputs = draw(chance)
        start = time.perf_counter()
        function(*inputs)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def duration(seconds):
    unit, scale = next((u, s) for u, s in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= s or s == 1e-6)
    return f"{float(f'{seconds / scale:.3g}'):g} {unit}"


def speedup(ours, peer):
    return f"{float(f'{peer / ours:.2g}'):,g}x"


@pytest.fixture
def race(request):
    """race(job, ours, draw, peer=..., peer_name=..., goal=...) times `ours(*draw(random))` beside the peer."""

    def run(job, ours, draw=lambda chance: (), *, peer=None, peer_name="", goal=""):
        gc.collect()
        mine, theirs = median_time(ours, draw), peer and median_time(peer, draw)
        against = [duration(theirs), speedup(mine, theirs)] if peer else ["", ""]
        RACES.append([request.module.__name__.rpartition("test_")[2], job, duration(mine), peer_name, *against, goal])

    return run


@pytest.fixture
def sweep():
    """sweep(job, ours, peer) times `ours(prior, heads, tails)` for every kind of prior at every size.

    The peer takes the posterior shapes of the beta prior, and gives floats with no proof.
    """

    def run(job, ours, peer=None):
        cells, worst = [], (0, "")
        for label, size in SIZES.items():

            def draw(chance, size=size):
                heads = round(size * chance.uniform(0.25, 0.45))
                return heads, size - heads + chance.randrange(3)

            times = {
                name: median_time(lambda *d, make=make: ours(make(), *d), draw, 0.03) for name, make in PRIORS.items()
            }
            theirs = peer and median_time(lambda z, f: peer(z + 3, f + 3), draw, 0.03)
            cells.append(duration(times["beta"]) + (f" ({speedup(times['beta'], theirs)})" if peer else ""))
            worst = max(worst, *((seconds, f"{name}, {label}") for name, seconds in times.items()))
        SWEEPS.append((worst[0], [job, *cells, f"{duration(worst[0])} ({worst[1]})"]))

    return run


def pytest_terminal_summary(terminalreporter):
    tables = [
        (["group", "job", "exactbeta", "peer", "peer's time", "ratio", "goal"], RACES),
        (["job", *SIZES, "slowest prior and size"], [row for _, row in sorted(SWEEPS, reverse=True)]),
    ]
    for header, rows in tables:
        for row in [header, ["---"] * len(header), *rows] if rows else []:
            terminalreporter.line("| " + " | ".join(row) + " |")
        terminalreporter.line("")

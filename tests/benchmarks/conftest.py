"""Benchmarks: `pytest tests/benchmarks` prints one table. They report times and never assert on them."""

import gc
import random
import time
from dataclasses import dataclass

import pytest

ROWS = []
SECONDS = 0.6  # spent on each side of a race, in at least one round


@dataclass
class Row:
    group: str
    job: str
    ours: float
    peer_name: str
    peer: float | None
    goal: str


def median_time(function, draw):
    """The median time of a call. Every round gets new inputs, so no answer comes from a cache."""
    times, chance, deadline = [], random.Random(0), time.perf_counter() + SECONDS
    while not times or (time.perf_counter() < deadline and len(times) < 200) or (len(times) < 3 and sum(times) < 3):
        inputs = draw(chance)
        if len(times) < 5:
            gc.collect()
        start = time.perf_counter()
        function(*inputs)
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


@pytest.fixture
def race(request):
    """race(job, ours, draw, peer=..., peer_name=..., goal=...) times `ours(*draw(random))` beside the peer."""

    def run(job, ours, draw=lambda chance: (), *, peer=None, peer_name="", goal=""):
        group = request.module.__name__.rpartition("test_")[2]
        ROWS.append(Row(group, job, median_time(ours, draw), peer_name, peer and median_time(peer, draw), goal))

    return run


def duration(seconds):
    unit, scale = next((u, s) for u, s in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= s or s == 1e-6)
    return f"{float(f'{seconds / scale:.3g}'):g} {unit}"


def pytest_terminal_summary(terminalreporter):
    if ROWS:
        terminalreporter.line("| group | job | exactbeta | peer | peer's time | ratio | goal |")
        terminalreporter.line("|---|---|---|---|---|---|---|")
    for row in ROWS:
        peer = f"{duration(row.peer)} | {float(f'{row.peer / row.ours:.3g}'):,g}x" if row.peer else " | "
        terminalreporter.line(
            f"| {row.group} | {row.job} | {duration(row.ours)} | {row.peer_name} | {peer} | {row.goal} |"
        )

"""Modes, regions and moments of quantities other than θ."""

import pytest
from sympy import log

import exactbeta as eb
from exactbeta import theta

SIZES = {"30": 30, "1,000": 1000, "10^6": 10**6}
QUESTIONS = {
    "`difference` `hdi`": lambda x, y: eb.difference(x, y).hdi(),
    "`difference` `mode`": lambda x, y: [eb.difference(x, y).mode()],
    "`ratio` `hdi`": lambda x, y: eb.ratio(x, y).hdi(),
    "`odds_ratio` `interval`": lambda x, y: eb.odds_ratio(x, y).interval(),
    "`odds_ratio` `hdi`": lambda x, y: eb.odds_ratio(x, y).hdi(),
    "`odds_ratio` `mode`": lambda x, y: [eb.odds_ratio(x, y).mode()],
    "log odds ratio `std`": lambda x, y: [eb.odds_ratio(x, y).transform(log(theta)).std()],
    "efficacy `hdi`": lambda x, y: x.transform(1 - theta / (1 - theta)).hdi(),
    "predictive(10^6) `hdi`": lambda x, y: x.predictive(10**6).hdi(),
}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", QUESTIONS)
def test_questions(race, name, size):
    trials = SIZES[size]

    def draw(chance):
        rate = chance.uniform(0.1, 0.7)
        return [round(trials * rate + chance.uniform(-0.5, 0.5) * trials**0.5) for _ in range(2)]

    def ours(*heads):
        arms = (eb.infer(eb.beta("1/2", "1/2"), heads=z, trials=trials).posterior for z in heads)
        return list(map(float, QUESTIONS[name](*arms)))

    race(f"{name}, Jeffreys, {size} an arm", ours, draw, goal="1 s")

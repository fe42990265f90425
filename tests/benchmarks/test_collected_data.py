"""The mean, the interval and the HDI, as certified floats, after an imperfect test or pooled testing."""

import pytest

import exactbeta as eb

BETAS = {"sensitivity": eb.beta(104, 20), "specificity": eb.beta(400, 3)}
JOBS = {
    "50 of 3,330, known accuracy": (50, 3330, {"sensitivity": 0.84, "specificity": 0.995}, "0.3 s"),
    "41,000 of 10^6, known accuracy": (41_000, 10**6, {"sensitivity": 0.85, "specificity": 0.99}, "2 s"),
    "50 of 3,330, betas for the accuracy": (50, 3330, BETAS, "2 s"),
    "21 positive pools of 100, of 50 each": (21, 100, {"chance": 1 - (1 - eb.theta) ** 50}, "0.3 s"),
}


@pytest.mark.parametrize("job", JOBS)
def test_a_survey(race, job):
    heads, trials, how, goal = JOBS[job]

    def summary(more_heads, more_trials):
        posterior = eb.infer(eb.beta(1, 1), heads=heads + more_heads, trials=trials + more_trials, **how).posterior
        return [float(x) for x in (posterior.mean(), *posterior.interval(), *posterior.hdi())]

    race(job, summary, lambda chance: (chance.randint(-3, 3), chance.randint(-9, 9)), goal=goal)

"""The stopping table of a vaccine trial (protocol C4591001), and its type I error.

θ is the share of the cases that are in the vaccine arm, so an efficacy above 30% is θ < 7/17.
"""

import sys

import exactbeta as eb
from exactbeta import rules

sys.stdout.reconfigure(encoding="utf-8")  # for ≈, where the output goes to a file or a pipe

early, final = rules.below("7/17", 0.995), rules.below("7/17", 0.986)
plan = eb.design(
    eb.beta("0.700102", 1),
    [32, 62, 92, 120, 164],
    success={32: early, 62: early, 92: early, 120: early, 164: final},
    futility=dict.fromkeys([32, 62, 92], rules.predicted(final, below=0.05)),
)
print(plan, plan.under("7/17"), sep="\n\n")
print(f"\ntype I error: {plan.under('7/17').success:.1%}")

"""How peeking inflates an A/B test's false positives. Both pages convert 10% of their visitors."""

import exactbeta as eb
from exactbeta import rules

flat = eb.beta(1, 1)
for looks in (1, 2, 5, 10):
    sizes = range(300 // looks, 301, 300 // looks)
    plan = eb.design((flat, flat), sizes, success=rules.above(0, 0.95))
    print(f"{looks:2} look(s) up to 300 a page: the first page wins {plan.under((0.1, 0.1)).success:.1%} of the time")

"""An A/B test with 200,000 visitors an arm. The counts are made up; the answers are the same on every run."""

import exactbeta as eb

jeffreys = eb.beta("1/2", "1/2")
a = eb.infer(jeffreys, heads=6_020, trials=200_000).posterior
b = eb.infer(jeffreys, heads=6_245, trials=200_000).posterior

print(f"P(B > A)                      {eb.prob_greater(b, a):.6f}")
print(f"P(B - A > 0.05 points)        {eb.difference(b, a).sf('0.05%'):.6f}")

lift = eb.ratio(b, a)
lo, hi = lift.interval(0.95)
print(f"Lift, B / A - 1               {lift.mean() - 1:.2%}, with 95% interval {lo - 1:.2%} to {hi - 1:.2%}")

for name, loss in eb.expected_loss({"A": a, "B": b}).items():
    print(f"Expected loss of choosing {name}   {loss:.3e} conversions a visitor")

eb.plot(lift).figure.savefig("conversion_test.png", dpi=150)

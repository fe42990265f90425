"""Is this coin fair? Mendel counted 682 round peas in 925, where his theory says 3/4."""

import sys

import exactbeta as eb

sys.stdout.reconfigure(encoding="utf-8")  # for θ and ≈, where the output goes to a file or a pipe

data = {"heads": 682, "trials": 925}
theory = eb.point("3/4")

comparison = eb.compare_models({"theory": theory, "anything": eb.beta(1, 1)}, **data)
print(comparison, end="\n\n")
eb.plot(comparison).figure.savefig("fair_coin.png", dpi=150)

# A vague alternative wastes its bets on values that the data rule out. One that hugs 3/4 can hardly be told from it.
print("Bayes factor of the theory over an alternative that is centred on 3/4")
for concentration in [4, 40, 400, 4000, 40_000]:
    alternative = eb.beta_from_mean("3/4", concentration=concentration)
    print(f"  {alternative!s:<20}{eb.bayes_factor(theory, alternative, **data):8.3f}")

posterior = eb.infer(eb.beta(1, 1), **data).posterior
lo, hi = posterior.hdi(0.95)
print(f"\nThe 95% HDI is {lo:.4f} to {hi:.4f}.")
print("Is θ within 0.05 of 3/4?", eb.rope_decision(posterior, 0.70, 0.80))

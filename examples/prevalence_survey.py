"""How many people have had the virus? In Santa Clara County, 50 of 3,330 antibody tests were positive."""

import sys

import exactbeta as eb

sys.stdout.reconfigure(encoding="utf-8")  # for θ and ≈, where the output goes to a file or a pipe

flat, survey = eb.beta(1, 1), {"heads": 50, "trials": 3330}

# The test found 103 of 122 known positives, and cleared 399 of 401 known negatives.
sensitivity = eb.infer(flat, heads=103, trials=122).posterior
specificity = eb.infer(flat, heads=399, trials=401).posterior

results = {
    "a perfect test": eb.infer(flat, **survey),
    "known accuracy": eb.infer(flat, **survey, sensitivity="103/122", specificity="399/401"),
    "uncertain accuracy": eb.infer(flat, **survey, sensitivity=sensitivity, specificity=specificity),
}
for assumption, result in results.items():
    lo, hi = result.posterior.interval(0.95)
    print(f"With {assumption}, the prevalence is {result.posterior.mean():.2%} (95% interval {lo:.2%} to {hi:.2%}).")

eb.plot(results["uncertain accuracy"])[0].figure.savefig("prevalence_survey.png", dpi=150)

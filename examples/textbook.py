"""The three data sets of chapter 6 of Kruschke's Doing Bayesian Data Analysis, with a picture of each."""

import sys

import exactbeta as eb

sys.stdout.reconfigure(encoding="utf-8")  # for θ and ≈, where the output goes to a file or a pipe

prior = eb.beta(3, 3)
for heads, tails in [(1, 0), (1, 3), (10, 30)]:
    result = eb.infer(prior, heads=heads, tails=tails)
    print(result, end="\n\n")
    eb.plot(result)[0].figure.savefig(f"textbook_{heads}H_{tails}T.png", dpi=150)

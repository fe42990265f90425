"""Write a sheet of questions and their worked solutions as one LaTeX document, with every step checked.

Run it, then `pdflatex worked_solutions.tex`.
"""

from pathlib import Path

import sympy

import exactbeta as eb
from exactbeta.testing import assert_derivation

a, b, z, N = sympy.symbols("a b z N")
coin = eb.infer(eb.beta(3, 3), heads=10, tails=30)
three_coins = eb.infer(eb.discrete({"1/4": 1, "1/2": 2, "3/4": 1}), "HTTT")
factories = eb.compare_models({"tail-biased": eb.beta(3.5, 8.5), "head-biased": eb.beta(8.5, 3.5)}, heads=6, trials=9)
priors = {"flat": eb.beta(1, 1), "Jeffreys": eb.beta("1/2", "1/2"), "sceptical": eb.beta(30, 30)}

sheet = [
    "1. Show that a beta prior leads to a beta posterior.",
    eb.derive(eb.infer(eb.beta(a, b), heads=z, trials=N), brief=True),
    "2. A coin lands heads 10 times in 40. From a beta(3, 3) prior, find the posterior and the evidence.",
    eb.derive(coin),
    "3. Write its posterior mean as a weighted average.",
    eb.derive(coin, "mean"),
    "4. How much does the prior matter?",
    eb.infer_each(priors, heads=10, tails=30).summary(),
    "5. A bag holds two fair coins, and two that land heads 25% and 75% of the time. One gives HTTT. Which is it?",
    eb.derive(three_coins),
    "6. A coin from one of two factories lands heads 6 times in 9. Which factory do the data favour?",
    eb.derive(factories, "bayes_factor"),
]
solutions = [item for item in sheet if isinstance(item, eb.Derivation)]
for solution in solutions:
    assert_derivation(solution)

Path("worked_solutions.tex").write_text(eb.latex_document(sheet), encoding="utf-8")
print(f"wrote worked_solutions.tex: {len(solutions)} solutions, with every step given or proved")

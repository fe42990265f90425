"""Write the general theorem and the textbook cases as one LaTeX document, with every step checked.

Run it, then `pdflatex worked_solutions.tex`.
"""

import sys
from pathlib import Path

import sympy

import exactbeta as eb
from exactbeta.derivation import latex_document
from exactbeta.testing import assert_derivation

sys.stdout.reconfigure(encoding="utf-8")  # for θ and ≈, where the output goes to a file or a pipe

a, b = sympy.symbols("a b", positive=True)
z, N, n = sympy.symbols("z N n", integer=True, nonnegative=True)
general = eb.beta(a, b)
fair_or_not = eb.compare_models({"any bias": eb.beta(1, 1), "fair": eb.point("1/2")}, heads=9, tails=1)

solutions = [
    eb.derive(eb.infer(general, heads=z, trials=N)),
    eb.derive(general, "var"),
    eb.derive(general, "mode"),
    eb.derive(general.predictive(n)),
    eb.derive(eb.infer(eb.beta(3, 3), heads=1, tails=0)),
    eb.derive(eb.infer(eb.beta(3, 3), heads=1, tails=3)),
    eb.derive(eb.infer(eb.beta(3, 3), heads=10, tails=30)),
    eb.derive(fair_or_not, "bayes_factor"),
]
for solution in solutions:
    assert_derivation(solution)
    print(f"{solution.title}: {len(solution)} steps, each given or proved")

Path("worked_solutions.tex").write_text(latex_document(solutions), encoding="utf-8")
print("wrote worked_solutions.tex")

"""Random statements for the checker, held to mpmath: `python -m tests.statements COUNT [FIRST_SEED]`.

Each is a law as people quote it, with its side conditions forgotten and its letters filled in at random. So it is true
for some assumptions and false for others, often only at an edge.
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import sympy
from sympy import Add, Derivative, Integral, Mul, Piecewise, Pow, Product, Rational, S, Sum, pi

from exactbeta import theta
from exactbeta.derivation.check.checker import judge
from exactbeta.testing.messages import value_at
from tests.values import Exempt, Infinite, Unsure, real, value

HALF = S.Half
NEAR = Fraction(1, 1000)
EDGES = [Fraction(x) for x in (-3, -2, -1, "-1/2", 0, "1/3", "1/2", 1, "3/2", 2, 5)] + [NEAR, NEAR - 1, 1 + NEAR, -NEAR]
SYMBOLS = [
    theta,
    *sympy.symbols("a b"),
    *sympy.symbols("A B", positive=True),
    *sympy.symbols("m n", integer=True, nonnegative=True),
    sympy.Symbol("p", integer=True, positive=True),
    sympy.Symbol("i", integer=True),
    sympy.Symbol("r", real=True),
    sympy.Symbol("u", nonnegative=True),
    sympy.Symbol("v", negative=True),
]
NUMBERS = [S(n) for n in (-2, -1, 0, 1, 1, 2, 3)] + [HALF, -HALF, Rational(1, 3), Rational(3, 2)]
f = sympy.Function("f")


def held(function):
    return lambda *args: function(*map(S, args), evaluate=False)


add, mul, power, B, G, F, C, rf, ff, log, exp, Abs, sin, cos, Min, Max, loggamma, catalan = map(held, [
    Add, Mul, Pow, sympy.beta, sympy.gamma, sympy.factorial, sympy.binomial, sympy.rf, sympy.ff, sympy.log, sympy.exp,
    sympy.Abs, sympy.sin, sympy.cos, sympy.Min, sympy.Max, sympy.loggamma, sympy.catalan,
])  # fmt: skip


def over(above, *below):
    return mul(above, *(power(x, -1) for x in below))


def less(first, second):
    return add(first, mul(-1, second))


def tail(a, b, x):
    return sympy.betainc_regularized(a, b, 0, x)


def cases(*pairs):
    return Piecewise(*pairs, evaluate=False)


def below(x, y, relation=sympy.Lt):
    return relation(x, y, evaluate=False)


def kernel(t, x, y):
    return mul(power(t, x - 1), power(1 - t, y - 1))


# In each law x, y and z are linear formulas, g and h are any formulas, t runs in an integral and k in a sum.
ALGEBRA = [
    lambda g, h, x, **_: (power(mul(g, h), x), mul(power(g, x), power(h, x))),
    lambda g, x, y, **_: (power(power(g, x), y), power(g, x * y)),
    lambda g, x, y, **_: (mul(power(g, x), power(g, y)), power(g, x + y)),
    lambda g, h, x, **_: (power(over(g, h), x), over(power(g, x), power(h, x))),
    lambda g, **_: (power(power(g, 2), HALF), g),
    lambda x, y, **_: (
        power(add(over(1, x), over(1, y)), HALF),
        over(power(x + y, HALF), power(x, HALF), power(y, HALF)),
    ),
    lambda g, h, **_: (log(mul(g, h)), add(log(g), log(h))),
    lambda g, x, **_: (log(power(g, x)), mul(x, log(g))),
    lambda g, x, **_: (exp(mul(x, log(g))), power(g, x)),
    lambda g, x, **_: (power(exp(g), x), exp(mul(g, x))),
    lambda g, **_: (Abs(g), g),
    lambda g, h, **_: (Abs(mul(g, h)), mul(Abs(g), h)),
    lambda x, **_: (power(0, x), S.Zero),
    lambda x, **_: (power(-1, 2 * x), S.One),
    lambda x, y, **_: (Max(x, y), x),
    lambda x, y, **_: (add(Min(x, y), Max(x, y)), x + y),
    lambda x, y, g, h, **_: (cases((g, below(x, y)), (h, True)), g),
    lambda x, y, g, h, **_: (cases((g, below(x, y)), (h, True)), cases((g, below(x, y, sympy.Le)), (h, True))),
    lambda x, y, g, **_: (cases((g, below(x, y))), cases((g, below(x, y)))),
    lambda x, **_: (cases((mul(x, B(x, 1), x), below(0, x)), (Abs(x), True)), x),
    lambda x, **_: (G(x + 1), mul(x, G(x))),
    lambda x, **_: (G(2 * x), over(mul(power(2, 2 * x - 1), G(x), G(x + HALF)), power(pi, HALF))),
    lambda x, **_: (loggamma(x + 1), add(log(x), log(G(x)))),
    lambda x, y, **_: (B(x, y), over(mul(G(x), G(y)), G(x + y))),
    lambda x, y, **_: (rf(x, y), over(G(x + y), G(x))),
    lambda x, y, **_: (rf(x, y + 1), mul(rf(x, y), x + y)),
    lambda x, y, z, **_: (rf(x, y + z), mul(rf(x, y), rf(x + y, z))),
    lambda x, y, **_: (mul(rf(x, y), rf(x + y, -y)), S.One),
    lambda x, **_: (rf(1 - 2 * x, x), over(mul(power(4, x), power(pi, HALF)), G(HALF - x))),
    lambda x, y, **_: (ff(x, y), mul(C(x, y), F(y))),
    lambda x, y, **_: (C(x, y), C(x, x - y)),
    lambda x, **_: (C(x, x), S.One),
    lambda x, **_: (C(x, x + 1), S.Zero),
    lambda x, y, **_: (C(x + 1, y + 1), add(C(x, y), C(x, y + 1))),
    lambda x, y, **_: (mul(y, C(x, y)), mul(x, C(x - 1, y - 1))),
    lambda x, y, z, **_: (mul(C(x, y), C(y, z)), mul(C(x, z), C(x - z, y - z))),
    lambda x, y, **_: (over(1, x + 1, C(x, y)), B(y + 1, x - y + 1)),
    lambda x, **_: (mul(catalan(x), x + 1), C(2 * x, x)),
    lambda x, y, z, **_: (add(tail(x, y, z), tail(y, x, 1 - z)), S.One),
    lambda x, z, **_: (tail(x, 1, z), power(z, x)),
    lambda x, y, z, **_: (tail(x, y, z), add(tail(x + 1, y, z), over(kernel(z, x + 1, y + 1), x, B(x, y)))),
    lambda x, y, s, **_: (Derivative(power(add(s, y), x), s), mul(x, power(add(s, y), x - 1))),
    lambda s, **_: (Derivative(Abs(s), s), S.One),
    lambda s, g, **_: (Derivative(mul(s, g), s), g),
]
SUMS = [
    lambda x, y, k, **_: (Sum(1, (k, x, y)), y - x + 1),
    lambda x, k, **_: (Sum(k, (k, 1, x)), x * (x + 1) / 2),
    lambda x, y, k, **_: (Sum(Abs(k), (k, x, y)), Sum(k, (k, x, y))),
    lambda x, y, z, k, **_: (Sum(mul(C(x, k), power(y, k), power(z, x - k)), (k, 0, x)), power(y + z, x)),
    lambda x, y, k, **_: (Sum(mul(k, C(x, k), power(y, k)), (k, 1, x)), mul(x, y, power(1 + y, x - 1))),
    lambda x, y, k, **_: (Sum(over(power(y, k), F(k), F(x - k)), (k, 0, x)), over(power(1 + y, x), F(x))),
    lambda x, k, **_: (Sum(mul(C(x, k), k**2, power(-x, x - k)), (k, 0, x)), S.Zero),
    lambda x, k, **_: (Sum(mul(C(x, k), power(-1, k)), (k, 0, x)), S.Zero),
    lambda x, y, z, k, **_: (Sum(mul(C(x, k), B(y + k, z + x - k)), (k, 0, x)), B(y, z)),
    lambda x, y, z, k, **_: (Sum(C(k + z, k + z), (k, x, y)), y - x + 1),
    lambda x, y, g, k, **_: (Sum(mul(g, add(f(k), 1)), (k, x, y)), mul(g, add(Sum(f(k), (k, x, y)), y - x + 1))),
    lambda x, y, g, k, **_: (Product(g, (k, x, y)), power(g, y - x + 1)),
    lambda x, y, k, **_: (Product(add(y, k), (k, 0, x - 1)), over(G(x + y), G(y))),
    lambda x, y, k, **_: (Product(less(y, k), (k, 0, x - 1)), mul(C(y, x), F(x))),
    lambda x, y, k, **_: (Product(power(y, k), (k, 1, x)), power(y, x * (x + 1) / 2)),
]
INTEGRALS = [
    lambda x, y, t, **_: (Integral(kernel(t, x, y), (t, 0, 1)), B(x, y)),
    lambda x, y, t, **_: (Integral(over(kernel(t, x, y), t, B(x, y)), (t, 0, 1)), over(x + y - 1, x - 1)),
    lambda x, t, lo, hi, **_: (Integral(power(t, x - 1), (t, lo, hi)), over(less(power(hi, x), power(lo, x)), x)),
    lambda x, t, hi, **_: (Integral(mul(x, power(t, x - 1)), (t, 0, hi)), power(hi, x)),
    lambda x, t, **_: (Integral(mul(x, x + 1, kernel(t, 2, x)), (t, 0, 1)), S.One),
    lambda x, y, t, hi, **_: (Integral(kernel(t, x, y), (t, 0, hi)), mul(B(x, y), tail(x, y, hi))),
    lambda t, lo, hi, **_: (Integral(over(1, t), (t, lo, hi)), less(log(hi), log(lo))),
    lambda x, t, lo, hi, **_: (Integral(power(power(t, 2), x), (t, lo, hi)), Integral(power(t, 2 * x), (t, lo, hi))),
    lambda t, lo, hi, **_: (Integral(Abs(t), (t, lo, hi)), over(hi**2 - lo**2, 2)),
    lambda x, t, **_: (Integral(mul(x, cos(x * pi * t)), (t, 0, 1)), over(sin(x * pi), pi)),
    lambda x, t, **_: (Integral(cos(x * pi * t), (t, 0, 1)), S.Zero),
    lambda x, t, **_: (Integral(exp(x * t), (t, 0, 1)), over(less(exp(x), 1), x)),
    lambda t, hi, **_: (Integral(log(t), (t, 0, hi)), mul(hi, less(log(hi), 1))),
    lambda x, t, **_: (Integral(mul(x, power(1 + t, x - 1)), (t, 0, 1)), less(power(2, x), 1)),
    lambda x, t, hi, **_: (mul(0, Integral(mul(power(t, x), exp(t**2)), (t, 0, hi))), S.Zero),
    lambda x, t, lo, hi, **_: (over(*[Integral(mul(f(t), kernel(t, x, 2)), (t, lo, hi))] * 2), S.One),
    lambda x, t, **_: (
        Integral(mul(less(f(t), f(0)), power(t, x)), (t, 0, 1)),
        less(Integral(mul(f(t), power(t, x)), (t, 0, 1)), over(f(0), x + 1)),
    ),
    lambda x, t, **_: (
        Integral(cases((power(t, x), below(t, HALF)), (0, True)), (t, 0, 1)),
        over(power(HALF, x + 1), x + 1),
    ),
    lambda x, y, t, k, **_: (Sum(Integral(mul(k + x, power(t, k + x - 1)), (t, 0, 1)), (k, 0, y)), y + 1),
]


def statement(chance):
    symbols = chance.sample(SYMBOLS, chance.choice([1, 2, 2, 3]))

    def linear():
        terms = [
            chance.choice([1, 1, 1, -1, 2, HALF]) * chance.choice(symbols)
            for _ in range(chance.choice([0, 1, 1, 1, 1, 2]))
        ]
        return Add(*terms, chance.choice(NUMBERS) if not terms or chance.random() < 0.4 else 0)

    def formula():
        builders = [lambda x, y: x] * 8 + [mul, over, power, B, C, rf, Max]
        builders += [lambda x, y, one=one: one(x) for one in (G, Abs, exp, log, f)]
        return chance.choice(builders)(linear(), linear())

    def end():
        return chance.choice([*symbols, S.Zero, S.One, S.One, HALF, S(-1), S(2)])

    laws = chance.choices([ALGEBRA, SUMS, INTEGRALS], [14, 4, 2])[0]
    letters = {"x": linear(), "y": linear(), "z": linear(), "g": formula(), "h": formula(), "lo": end(), "hi": end()}
    # A bound variable may have assumptions of its own, which say nothing of its limits.
    t = chance.choice([sympy.Symbol("t"), sympy.Symbol("t", positive=True), *[theta] * (theta not in symbols)])
    k = chance.choice([sympy.Symbol("k"), sympy.Symbol("k", integer=True, positive=True)])
    sides = chance.choice(laws)(**letters, s=symbols[0], t=t, k=k)
    other = formula()
    same = chance.choice(
        [*[lambda x: x] * 6, lambda x: mul(x, other), lambda x: add(x, other), lambda x: power(x, HALF)]
    )
    return [same(S(side)) for side in sides]


def points(sides, chance, count):
    """Edges first and foremost, with equal symbols now and then. A plain symbol in a sum's limits is a count."""
    ends = [end for side in sides for each in side.atoms(Sum, Product) for end in each.limits[0][1:]]
    counts = {symbol for end in ends for symbol in end.free_symbols if symbol.name in "ab"}

    def allows(symbol, x):
        number = Rational(x)
        if symbol in counts or symbol == theta:
            return 0 <= x <= 1 if symbol == theta else x >= 0 and x.denominator == 1
        return all(getattr(number, f"is_{fact}") == holds for fact, holds in symbol.assumptions0.items())

    symbols = sorted(sympy.Tuple(*sides).atoms(sympy.Symbol), key=str)  # free_symbols misses some in an empty sum
    allowed = {symbol.name: [x for x in EDGES if allows(symbol, x)] for symbol in symbols}
    for _ in range(count if symbols else 1):
        shared = chance.choice(EDGES) if chance.random() < 0.3 else None
        yield {name: shared if shared in values else chance.choice(values) for name, values in allowed.items()}


def has_gamma_out_of_range(sides, point):
    symbols = sides[0].free_symbols | sides[1].free_symbols
    arguments = [part.args[0] for side in sides for part in side.atoms(sympy.gamma)]
    with suppress(Exempt, Unsure, Infinite, OverflowError):
        return any(real(value(x, point)) < 0 for x in arguments if x.free_symbols <= symbols)
    return False


def agree(sides, point):
    """Whether the sides are finite and equal; None where the point is exempt or the numerics can't tell."""
    found, is_infinite = [], False
    for side in sides:
        try:
            found.append(real(value(side, point)))
        except (Exempt, Unsure, OverflowError):
            return None
        except Infinite:
            is_infinite = True
    has_integral = any(side.has(Integral) for side in sides)
    if has_integral and has_gamma_out_of_range(sides, point):  # its range may be what makes the integral converge
        return None
    if is_infinite:
        return False
    tolerance = 1e-4 if has_integral else 1e-12
    return abs(found[0] - found[1]) <= tolerance * (1 + abs(found[0]) + abs(found[1]))


def examine(seed):
    """The verdict on one statement, how many points bore it out, and a description of any that did not."""
    chance = random.Random(seed)
    try:
        sides = statement(chance)
    except (ValueError, TypeError):  # sympy itself refuses to build it
        return "unbuilt", 0, None
    finding = judge(*sides)
    if finding.verdict == "proved":
        tried = list(points(sides, chance, 8 if any(side.has(Integral) for side in sides) else 30))
        results = [agree(sides, point) for point in tried]
        fault = (
            f"seed {seed}: {sides} is proved, but fails at {tried[results.index(False)]}" if False in results else None
        )
        return "proved", results.count(True), fault
    if finding.verdict == "refuted":
        point = {name: Fraction(int(x.p), int(x.q)) for name, x in finding.point.items()}
        point = {**next(points(sides, chance, 1)), **point}
        if agree(sides, point) and differ_widely(finding):
            return "refuted", 0, f"seed {seed}: {sides} is refuted, but holds at {point}"
    return finding.verdict, 0, None


def differ_widely(finding):
    """Whether the checker's own sides differ by more than these numerics could miss."""
    left, right = (float(value_at(side, finding.point)) for side in finding.sides)
    return abs(left - right) > 1e-3 * (1 + abs(left) + abs(right))


def survey(seeds):
    tally, faults = Counter(), []
    for seed in seeds:
        verdict, confirmed, fault = examine(seed)
        tally.update({verdict: 1, "points": confirmed})
        faults += [fault] if fault else []
    return tally, faults


if __name__ == "__main__":
    count, first = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
    tally, faults = survey(range(first, first + count))
    print(*faults, dict(tally), f"{len(faults)} faults", sep="\n")
    sys.exit(bool(faults))

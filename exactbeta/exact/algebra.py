"""Sums and products of reals.

Short rationals are worked out at once. Anything else is kept as a flat sum or product in which equal parts
cancel, so that 1 - (1 - x) is x itself and keeps its relative accuracy.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, cast

import sympy
from flint import arb, ctx, fmpq, fmpz

from exactbeta.exact.graph import Formulas, Node, Real, ball, precision, ratio, rational_formula, size
from exactbeta.exact.ratios import Ratio, ratio_product, ratio_sum
from exactbeta.exact.special import gamma_ratios, guard_bits, log_beta
from exactbeta.exact.unevaluated import Power, beta_formula
from exactbeta.lazy import lazy

ZERO: fmpq = fmpq(0)
ONE: fmpq = fmpq(1)
HALF: fmpq = fmpq(1, 2)
EAGER_BITS = 2**14  # a rational that outgrows this becomes a node, and arithmetic on it is put off
EAGER_POWER_BITS = 2**11
MANY_BITS = 4000  # past this, exact binary splitting beats working in balls
FLAT = 12  # a longer sum or product is nested, not copied, so that n operations take O(n) time
Parts = dict[Node, fmpq]


class Constant(Node):
    """A rational that is long, or is the base of a power that would be."""

    def __init__(self, value: fmpq) -> None:
        self.value, self.positive = value, value > 0

    def ball(self) -> arb:
        return arb(self.value)

    def size(self) -> float:
        with precision(30):
            return float(arb(max(abs(self.value.p), self.value.q)).log_base(2))

    def ratio(self) -> Ratio:
        return Ratio(self.value.p, self.value.q)

    def formula(self, of: Formulas) -> sympy.Expr:
        return of(self.value)


class Beta(Node):
    """B(a, b) = Γ(a) Γ(b) / Γ(a + b), for a, b > 0."""

    positive = True

    def __init__(self, a: Real, b: Real) -> None:
        self.a, self.b = a, b
        self.depends_on(a, b)

    def ball(self) -> arb:
        a, b = self.a, self.b
        if ctx.prec > MANY_BITS and isinstance(a, fmpq) and isinstance(b, fmpq) and a + b < 100 * ctx.prec:
            return arb.gamma_fmpq(a) * arb.gamma_fmpq(b) / arb.gamma_fmpq(a + b)  # needs no Bernoulli numbers
        with precision(ctx.prec + (0 if self.children else guard_bits(ball(self.a) + ball(self.b)))):
            return log_beta(ball(self.a), ball(self.b)).exp()

    def size(self) -> float | None:
        runs = None if self.children else gamma_ratios.runs_of([self.power(1)])
        return None if runs is None else gamma_ratios.size_of(runs)

    def ratio(self) -> Ratio:
        return gamma_ratios.beta_product([self.power(1)], gamma_ratios.runs_of([self.power(1)]) or [])

    def power(self, exponent: int) -> gamma_ratios.BetaPower:
        assert isinstance(self.a, fmpq) and isinstance(self.b, fmpq)
        return self.a, self.b, exponent

    def formula(self, of: Formulas) -> sympy.Expr:
        multiple = ratio(multiply(self, power(Beta(HALF, HALF), -ONE)), 128)
        return rational_formula(multiple) * sympy.pi if multiple else beta_formula(of(self.a), of(self.b))


def _unordered(parts: Parts) -> Hashable:
    return frozenset([(node, number.p, number.q) for node, number in parts.items()])


class Sum(Node):
    """constant + Σ coefficient · node. With one term and no constant it is a multiple."""

    def __init__(self, constant: fmpq, terms: Parts) -> None:
        self.constant, self.terms = constant, terms
        self.depends_on(*terms)
        self.positive = constant >= 0 and all(node.positive and number > 0 for node, number in terms.items())

    @staticmethod
    def key(data: Any) -> Hashable:
        return data[0].p, data[0].q, _unordered(data[1])

    def ball(self) -> arb:
        return sum((node.enclosure * number for node, number in self.terms.items()), arb(self.constant))

    def size(self) -> float | None:
        sizes = [node.bits + number.height_bits() for node, number in self.terms.items() if node.bits is not None]
        return max(*sizes, self.constant.height_bits()) if len(sizes) == len(self.terms) else None

    def ratio(self) -> Ratio:
        terms = [node.exact.times(Ratio(number.p, number.q)) for node, number in self.terms.items() if node.exact]
        return ratio_sum([*terms, Ratio(self.constant.p, self.constant.q)] if self.constant else terms)

    def formula(self, of: Formulas) -> sympy.Expr:
        return sympy.Add(of(self.constant), *(of(number) * of(node) for node, number in self.terms.items()))


class Product(Node):
    """Π node ** exponent. A node with a fractional exponent is not negative."""

    def __init__(self, factors: Parts) -> None:
        self.factors = factors
        self.depends_on(*factors)
        self.positive = all(node.positive for node in factors)

    @staticmethod
    def key(data: Any) -> Hashable:
        return _unordered(data[0])

    def ball(self) -> arb:
        result = arb(1)
        for node, exponent in self.factors.items():
            base = node.enclosure
            if exponent > 0 and base.contains(0):  # Arb's power of a ball around zero is NaN
                result *= arb(0, (base.abs_upper() ** exponent).abs_upper())
            else:
                result *= base**exponent
        return result

    @lazy
    def _split(self) -> tuple[list[gamma_ratios.BetaPower], list[gamma_ratios.Pochhammer] | None, list[Node]]:
        """Beta functions are taken together, since a ratio of them can be rational where none of them is."""
        betas, others = [], []
        for node, exponent in self.factors.items():
            if isinstance(node, Beta) and not node.children and exponent.q == 1:
                betas.append(node.power(int(exponent.p)))
            else:
                others.append(node)
        return betas, gamma_ratios.runs_of(betas) if betas else [], others

    def operands(self) -> Sequence[Node]:
        return self._split[2]

    def size(self) -> float | None:
        _, runs, others = self._split
        sizes = [node.bits * _float(abs(self.factors[node])) for node in others if node.bits is not None]
        return None if runs is None or len(sizes) < len(others) else gamma_ratios.size_of(runs) + sum(sizes)

    def ratio(self) -> Ratio | None:
        betas, runs, others = self._split
        powers = [(gamma_ratios.beta_product(betas, runs or []), 1)] if betas else []
        for node in others:
            exponent = self.factors[node]
            base = node.exact if node.exact is None or exponent.q == 1 else node.exact.root(int(exponent.q))
            if base is None:
                return None
            powers.append((base, int(exponent.p)))
        return ratio_product(powers)

    def formula(self, of: Formulas) -> sympy.Expr:
        def raised(node: Node, exponent: fmpq) -> sympy.Expr:
            long = abs(exponent.p) > 8 and (size(node) or 1) * _float(abs(fmpq(exponent.p))) > 128
            return Power(of(node), of(exponent)) if long else of(node) ** of(exponent)

        return sympy.Mul(*(raised(node, exponent) for node, exponent in self.factors.items()))


def _float(x: fmpq) -> float:
    return float(min(x, fmpq(2**200)))


def rational(x: fmpq) -> Real:
    return x if x.height_bits() <= EAGER_BITS else Constant(x)


def _gather(parts: Parts, more: Iterable[tuple[Node, fmpq]]) -> None:
    for node, number in more:
        if node not in parts:
            parts[node] = number
        elif combined := parts[node] + number:
            parts[node] = combined
        else:
            del parts[node]


def _sum(constant: fmpq, terms: Parts) -> Real:
    if not terms:
        return rational(constant)
    if constant.height_bits() > EAGER_BITS:
        return add(_sum(ZERO, terms), Constant(constant))
    if not constant and len(terms) == 1:
        ((node, number),) = terms.items()
        if number == 1:
            return node
        if number.height_bits() > EAGER_BITS:
            return multiply(Constant(number), node)
    return Sum(constant, terms)


def total(values: Iterable[Real]) -> Real:
    constant = ZERO
    terms: Parts = {}
    for value in values:
        if not isinstance(value, Node):
            constant += value
            if constant.height_bits() > EAGER_BITS:
                _gather(terms, [(Constant(constant), ONE)])
                constant = ZERO
        elif isinstance(value, Sum) and len(value.terms) <= FLAT:
            constant += value.constant
            _gather(terms, value.terms.items())
        else:
            _gather(terms, [(value, ONE)])
    return _sum(constant, terms)


def add(x: Real, y: Real) -> Real:
    return total((x, y)) if isinstance(x, Node) or isinstance(y, Node) else rational(x + y)


def subtract(x: Real, y: Real) -> Real:
    if not isinstance(y, Node):
        return add(x, -y)
    is_one_term = not (isinstance(x, Node) or isinstance(y, Sum))  # as in a complement, which then needs one node
    return _sum(cast(fmpq, x), {y: -ONE}) if is_one_term else add(x, multiply(-ONE, y))


def _factored(x: Node) -> tuple[fmpq, Parts]:
    number = ONE
    if isinstance(x, Sum) and not x.constant and len(x.terms) == 1:
        ((x, number),) = x.terms.items()
    return number, x.factors if isinstance(x, Product) and len(x.factors) <= FLAT else {x: ONE}


def sole_node(x: Any) -> Any:
    """The node of which x is a rational multiple plus a rational; otherwise x itself."""
    return next(iter(x.terms)) if isinstance(x, Sum) and len(x.terms) == 1 else x


def _product(number: fmpq, factors: Parts) -> Real:
    for node, exponent in list(factors.items()):
        if isinstance(node, Constant) and (short := _short_power(node.value, exponent)) is not None:
            number *= short
            del factors[node]
    if not factors:
        return rational(number)
    alone = len(factors) == 1 and ONE in factors.values()
    return multiply(number, next(iter(factors)) if alone else Product(factors))


def multiply(x: Real, y: Real) -> Real:
    if not isinstance(y, Node):
        if not isinstance(x, Node):
            return rational(x * y)
        x, y = y, x
    assert isinstance(y, Node)
    if isinstance(x, Node):
        (m, mine), (n, theirs) = _factored(x), _factored(y)
        factors = dict(mine)
        _gather(factors, theirs.items())
        return _product(m * n, factors)
    if x == 1 or not x:
        return y if x else x
    if isinstance(y, Sum) and len(y.terms) <= FLAT:
        return _sum(x * y.constant, {node: x * number for node, number in y.terms.items()})
    return _sum(ZERO, {y: x})


def _short_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    bits, n, degree = base.height_bits(), int(exponent.p), int(exponent.q)
    if degree != 1:
        root = Ratio(base.p, base.q).root(degree)
        return root and _short_power(fmpq(*root), fmpq(n))
    if bits == 1:
        return base ** (2 - n % 2) if n else ONE
    return base**n if bits * abs(n) <= (EAGER_BITS if abs(n) <= 2 else EAGER_POWER_BITS) else None


def power(base: Real, exponent: fmpq) -> Real:
    """base ** exponent, where the caller has checked that it is a real number."""
    if not isinstance(base, Node):
        short = _short_power(base, exponent)
        return _product(ONE, {Constant(base): exponent}) if short is None else short
    if exponent == 1 or not exponent:
        return base if exponent else ONE
    number, factors = _factored(base)
    if exponent.q != 1 and not (number > 0 and all(node.positive for node in factors)):
        return Product({base: exponent})
    return multiply(power(number, exponent), _product(ONE, {node: n * exponent for node, n in factors.items()}))


def scaled(mantissa: fmpz | int, base: int, exponent: int) -> Real:
    """mantissa · base ** exponent, at any exponent."""
    if abs(exponent) * base.bit_length() <= EAGER_BITS:
        return rational(mantissa * fmpq(base) ** exponent)
    return multiply(rational(fmpq(mantissa)), power(fmpq(base), fmpq(exponent)))


def dyadic(point: arb) -> Real:
    """The midpoint of a ball, as an exact value."""
    mantissa, exponent = point.mid().man_exp()
    return scaled(mantissa, 2, int(exponent))

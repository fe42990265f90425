"""Real numbers held unevaluated, as a graph that can be read as a ball, a fraction or a formula.

A ball is Arb's midpoint and radius, and always contains the true value. Graphs are walked without
recursion, so a long chain of operations is safe.
"""

import os
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import sympy
from flint import arb, ctx, fmpq

from exactbeta.errors import NoClosedForm
from exactbeta.exact.ratios import MAX_BITS, Ratio, check_size

_lock = threading.RLock()
_holder: "weakref.ref[precision] | None" = None  # the outermost `precision` that is open
_alive: "weakref.WeakValueDictionary[Hashable, Any]" = weakref.WeakValueDictionary()


class precision:
    """Hold FLINT's precision and series length, which all threads share, and restore them afterwards.

    Ctrl-C can strike as a method is entered or a call returns. So only the outermost use takes the lock, and one that
    was cut short gives it back when it is dropped.
    """

    __slots__ = ("__weakref__", "bits", "saved", "thread")

    def __init__(self, bits: int) -> None:
        self.bits, self.thread = bits if bits > 2 else 2, 0

    def __enter__(self) -> None:
        global _holder
        thread, outer = threading.get_ident(), _outermost()
        if outer is None or outer.thread != thread:
            try:
                _lock.acquire()
                _holder = weakref.ref(self, _lock.__exit__)  # type: ignore[arg-type]
            except BaseException:
                with suppress(RuntimeError):  # it was still waiting for the lock
                    _lock.release()
                raise
            self.thread = thread
        self.saved = ctx.prec, ctx.cap
        ctx.prec = self.bits

    def __exit__(self, *_: object) -> None:
        global _holder
        ctx.prec, ctx.cap = self.saved
        if self.thread:
            _holder = None
            _lock.release()


def _outermost() -> precision | None:
    holder = _holder
    return None if holder is None else holder()


def _reset_in_child() -> None:
    """A fork copies only the thread that called it, so one that was computing would never finish in the child."""
    global _lock, _holder
    if outer := _outermost():
        ctx.prec, ctx.cap = outer.saved
    _lock, _holder = threading.RLock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_in_child)


def fingerprint(data: Any) -> Hashable:
    """A key that is equal for data of equal structure, and quick to hash."""
    if type(data) is fmpq:
        return data.p, data.q
    if isinstance(data, tuple):
        return tuple(map(fingerprint, data))
    return getattr(data, "fingerprint", data)


class _Interning(type):
    def __call__(cls, *data: Any) -> Any:
        key = cls, cls.key(data)  # type: ignore[attr-defined]
        found = _alive.get(key)
        if found is None:
            found = super().__call__(*data)
            found.data = data
            _alive[key] = found
        return found


class Interned(metaclass=_Interning):
    """Built twice from the same data it is the same object, so equal structure is a test of identity."""

    data: tuple[Any, ...]
    key = staticmethod(fingerprint)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.data


class Node(Interned):
    """A real number. A subclass says how to get each reading from those of its children."""

    children: Sequence["Node"] = ()
    positive = False  # known from its form to be above zero
    ceiling = 2**20  # the most bits that it is worth working at

    enclosure: arb
    enclosed_at = 0
    sized = expanded = False
    bits: float | None = None
    exact: Ratio | None = None

    def depends_on(self, *values: "Real") -> None:
        self.children = [value for value in values if isinstance(value, Node)]
        for child in self.children:
            if child.ceiling < self.ceiling:
                self.ceiling = child.ceiling

    def ball(self) -> arb:
        """An enclosure at the working precision."""
        raise NotImplementedError

    def size(self) -> float | None:
        """About how many bits the fraction has, or None where the value is not known to be rational."""
        return None

    def operands(self) -> Sequence["Node"]:
        """The children whose fractions `ratio` reads."""
        return self.children

    def ratio(self) -> Ratio | None:
        """The fraction; asked for only where `size` is a number."""
        raise NotImplementedError

    def formula(self, of: "Formulas") -> sympy.Expr:
        raise NoClosedForm("this value has no closed form; ask for .digits(n) or float(x)")


Real: TypeAlias = fmpq | Node
Formulas: TypeAlias = Callable[[Real], sympy.Expr]


def walk(root: Node, below: Callable[[Node], Sequence[Node]], done: Callable[[Node], bool]) -> list[Node]:
    """The root and the nodes under it that are not done, each after those that it needs."""
    order, seen, stack = [], {root}, [(root, iter(below(root)))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen and not done(child):
                seen.add(child)
                stack.append((child, iter(below(child))))
                break
        else:
            order.append(stack.pop()[0])
    return order


def children(node: Node) -> Sequence[Node]:
    return node.children


def ball(value: Real) -> arb:
    """Enclose the value at the working precision. Call this inside `precision`."""
    if not isinstance(value, Node):
        return arb(value)
    bits = ctx.prec
    if value.enclosed_at < bits:
        for node in walk(value, _unless_exact, lambda node: node.enclosed_at >= bits):
            node.enclosure = arb(node.exact.p) / node.exact.q if node.exact else node.ball()
            node.enclosed_at = bits
    return value.enclosure


def _unless_exact(node: Node) -> Sequence[Node]:
    return () if node.exact else node.children


def size(value: Real) -> float | None:
    if not isinstance(value, Node):
        return value.height_bits()
    if not value.sized:
        for node in walk(value, children, lambda node: node.sized):
            node.bits, node.sized = node.size(), True
    return value.bits


def ratio(value: Real, most_bits: float = MAX_BITS) -> Ratio | None:
    """The value as a fraction, or None where it is not known to be one of at most about `most_bits`."""
    if not isinstance(value, Node):
        return Ratio(value.p, value.q)
    if not value.expanded:
        if size(value) is None:
            return None
        order = walk(value, lambda node: node.operands(), lambda node: node.expanded)
        sizes = [node.bits or 0 for node in order]
        # Many parts cost time even where their sum is short, so the total is limited too.
        if max(*sizes, sum(sizes) / 20) > most_bits:
            return None
        for node in order:
            exact = node.ratio() if all(child.exact for child in node.operands()) else None
            check_size(exact.bits() / 2 if exact else 0)
            with _lock:
                node.exact, node.expanded, node.enclosed_at = exact, True, 0
    return value.exact


def full_ratio(value: Real) -> Ratio | None:
    """The value as a fraction, None where it is not known to be one, and `TooLarge` past the limit."""
    exact = ratio(value)
    if isinstance(value, Node) and not value.expanded and value.bits is not None:
        check_size(max(value.bits, MAX_BITS + 1))
    return exact


def rational_formula(exact: Ratio) -> sympy.Rational:
    return sympy.Rational.from_coprime_ints(int(exact.p), int(exact.q)) if exact.q != 1 else sympy.Integer(int(exact.p))


def formula(value: Real, most_bits: float = 4096, opaque: Callable[[Node], sympy.Expr] | None = None) -> sympy.Expr:
    """A sympy expression, in which parts of up to `most_bits` are worked out as fractions.

    `opaque` names a part that has no closed form; without it such a part raises `NoClosedForm`.
    """
    known: dict[Node, sympy.Expr] = {}

    def of(part: Real) -> sympy.Expr:
        return known[part] if isinstance(part, Node) else rational_formula(Ratio(part.p, part.q))

    def short(node: Node) -> bool:
        exact = ratio(node, most_bits)
        if exact and exact.bits() <= most_bits:
            known[node] = rational_formula(exact)
        return node in known

    if isinstance(value, Node) and not short(value):
        for node in walk(value, children, short):
            try:
                known[node] = node.formula(of)
            except NoClosedForm:
                if opaque is None:
                    raise
                known[node] = opaque(node)
    return of(value)

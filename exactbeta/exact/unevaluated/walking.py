"""Walking and rewriting sympy expressions without letting sympy work anything out: Γ(10^9) must stay as it is."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import Application

from exactbeta.errors import Unprovable
from exactbeta.exact.symbols import canonical, theta

T = TypeVar("T")
_UNFLAGGED = sympy.And, sympy.Or, sympy.betainc, sympy.betainc_regularized  # these take no evaluate=False


def parts(*roots: Any) -> Iterator[Any]:
    """Every different subexpression, once."""
    seen, pending = set(), list(roots)
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            pending += node.args
            yield node


def contains(expr: Any, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in parts(expr))


def head_in(table: Mapping[Any, T], node: Any) -> T | None:
    """The table's entry for the node's class, or for the nearest one that it derives from."""
    return next((table[head] for head in type(node).__mro__ if head in table), None)


def plus(terms: Iterable[Any]) -> Any:
    return sympy.Add._from_args([term for term in terms if term is not sympy.S.Zero], True)


def negative(term: Any) -> Any:
    return -term if term.is_Rational else sympy.Mul._from_args([sympy.S.NegativeOne, term], True)


def minus(first: Any, second: Any) -> Any:
    return plus([first, negative(second)])


def factors_of(expr: Any) -> list[Any]:
    return [factor for arg in expr.args for factor in factors_of(arg)] if expr.is_Mul else [expr]


def identity_of(symbol: Any) -> Hashable:
    """Symbols of one name are one variable, whatever their assumptions. α and alpha are one name."""
    return symbol if symbol.is_Dummy else canonical(symbol.name)


def is_theta(symbol: Any) -> bool:
    return identity_of(symbol) == theta.name


def is_plain(node: Any) -> bool:
    """Whether this is a symbol other than θ that has no assumptions."""
    return isinstance(node, sympy.Symbol) and len(node.assumptions0) == 1 and not is_theta(node)


def unified(*exprs: Any) -> tuple[Any, ...]:
    """Symbols of one name are printed alike, so they are made one, with only the assumptions that all of them have."""
    twins: dict[Hashable, list[Any]] = {}
    for part in parts(*exprs):
        if isinstance(part, sympy.Symbol):
            twins.setdefault(identity_of(part), []).append(part)
    chosen = {}
    for name, symbols in twins.items():
        if len(symbols) > 1 or (name == theta.name != symbols[0].name):
            shared = set.intersection(*(set(symbol.assumptions0.items()) for symbol in symbols))
            chosen.update(dict.fromkeys(symbols, sympy.Symbol(str(name), **dict(shared))))
    return tuple(rewritten(expr, lambda part: chosen.get(part, part)) for expr in exprs) if chosen else exprs


def height(node: Any) -> int:
    """The length of a rational in bits; 0 for anything else."""
    return max(abs(node.p), node.q).bit_length() if node.is_Rational else 0


def limited(kind: Any, body: Any, *limits: Any) -> Any:
    """An integral or sum exactly as given. sympy's constructor would fold every `Piecewise` in it into one."""
    node = sympy.Expr.__new__(kind, body, *(sympy.Tuple(*limit) for limit in limits))
    node.is_commutative = True
    return node


def built(kind: Any, args: list[Any]) -> Any:
    """A node with exactly these arguments."""
    if issubclass(kind, ExprWithLimits):
        return limited(kind, *args)
    if issubclass(kind, sympy.Add | sympy.Mul):
        return kind._from_args(args, True)
    if issubclass(kind, sympy.Pow | sympy.Rel | sympy.Contains | Application) and not issubclass(kind, _UNFLAGGED):
        return kind(*args, evaluate=False)
    return kind(*args)


def rebuilt(node: Any, args: list[Any]) -> Any:
    """The node with other arguments."""
    return node if all(new is old for new, old in zip(args, node.args, strict=True)) else built(node.func, args)


def rewritten(expr: Any, rule: Callable[[Any], Any]) -> Any:
    """Apply the rule to every node, from the leaves up. Nodes go by identity, as sympy holds unlike `Subs` equal."""
    done: dict[int, tuple[Any, Any]] = {}  # with the node itself, so that its id is not used again

    def visit(node: Any) -> Any:
        if id(node) not in done:
            done[id(node)] = node, rule(rebuilt(node, [visit(arg) for arg in node.args]))
        return done[id(node)][1]

    return visit(expr)


def replaced(expr: Any, values: Mapping[Any, Any]) -> Any:
    """Put values in for free symbols. The variable of an integral or sum is renamed, so it captures none of them."""
    if expr.is_Symbol or not expr.args:
        return values.get(expr, expr)
    if hasattr(expr, "with_values"):
        return expr.with_values(values)
    if isinstance(expr, ExprWithLimits) and len(expr.args[-1]) == 3:
        body, *inner, (variable, lo, hi) = expr.args
        fresh = sympy.Dummy(variable.name, **variable.assumptions0)
        body = replaced(limited(expr.func, body, *inner) if inner else body, {**values, variable: fresh})
        return limited(expr.func, body, (fresh, replaced(lo, values), replaced(hi, values)))
    if binds(expr) and any(part in values for part in parts(expr)):
        raise Unprovable
    return rebuilt(expr, [replaced(arg, values) for arg in expr.args])


def binds(node: Any) -> bool:
    """Whether the node has a variable of its own."""
    return hasattr(type(node), "variables") or hasattr(type(node), "bound_symbols") or isinstance(node, sympy.Limit)


def bound_variables(binder: Any) -> list[Any]:
    if isinstance(binder, sympy.Derivative):
        return [variable for variable, _ in binder.variable_count]
    return list(getattr(binder, "variables", binder.args[1:2]))


def _is_tangled(subs: Any) -> bool:
    """Whether the order of its substitutions may matter, or sympy may take it for another derivative."""
    names = [identity_of(variable) for variable in subs.variables]
    in_points = {identity_of(part) for part in parts(*subs.point[:-1]) if isinstance(part, sympy.Symbol)}
    if len(set(names)) < len(names) or not in_points.isdisjoint(names[1:]):
        return True
    printed = [part.name for part in parts(*subs.point) if isinstance(part, sympy.Symbol)]
    if any(name in ("E", "I", "pi") or not name.isidentifier() for name in printed):  # sympy knows a point by its text
        return True
    if any(part.is_Symbol and part.name.startswith("_") for part in parts(subs.expr)):  # as it renames a variable
        return True
    return contains(subs.expr, sympy.Derivative) and (len(names) > 1 or contains(subs.expr, sympy.Subs))


def check_binders(expr: Any) -> None:
    """Refuse a bound variable that is not a symbol, and a substitution that could be misread.

    sympy holds ∂f/∂x and ∂f/∂y equal at (0, 0), so this walk tells nodes apart by identity, and comes before any other.
    """
    seen, pending = {}, [expr]
    while pending:
        node = pending.pop()
        if node.args and id(node) not in seen:
            seen[id(node)] = node
            pending += node.args
            if binds(node) and not all(isinstance(variable, sympy.Symbol) for variable in bound_variables(node)):
                raise Unprovable
            if isinstance(node, sympy.Subs) and _is_tangled(node):
                raise Unprovable

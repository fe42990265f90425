"""`Step` and `Derivation`."""

import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import sympy

from exactbeta.derivation.check import checker, read_relations
from exactbeta.derivation.render import pages
from exactbeta.errors import InvalidInput
from exactbeta.exact import read
from exactbeta.exact.unevaluated import built


@dataclass(frozen=True, repr=False)
class Step:
    """The claim lhs = rhs, and its reason in plain words. A step that is `given` defines the name on its left.

    It is claimed only `where` some sympy relations hold, such as `[a > 1]`. Those of a definition hold from there on.

    >>> a, b = sympy.symbols("a b")
    >>> Step(sympy.beta(a + 1, b) / sympy.beta(a, b), a / (a + b), "Use the recurrence.")
    Step(B(a + 1, b)/B(a, b) = a/(a + b), 'Use the recurrence.')
    """

    lhs: sympy.Expr
    rhs: sympy.Expr
    reason: str
    given: bool = False
    where: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        where = read_relations(self.where)
        for name in ("lhs", "rhs"):
            if not isinstance(side := getattr(self, name), sympy.Expr):
                value = read(side, name)
                object.__setattr__(self, name, value.expr)
                where += value.conditions
        object.__setattr__(self, "where", tuple(dict.fromkeys(where)))
        if not isinstance(self.reason, str):
            raise InvalidInput(f"reason={reprlib.repr(self.reason)} is not text; give a plain sentence")

    def __reduce__(self) -> tuple[Any, ...]:
        return Step, (*_as_written(self.lhs, self.rhs), self.reason, self.given, _as_written(*self.where))

    def __copy__(self) -> "Step":
        return self

    def __repr__(self) -> str:
        options = ", given=True" * bool(self.given) + f", where={list(self.where)}" * bool(self.where)
        return f"Step({pages.equation(self)}, {self.reason!r}{options})"


@dataclass
class _AsWritten:
    """Pickles an expression so that it comes back unevaluated, where sympy's own pickling would work it out."""

    expr: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return built, (self.expr.func, _as_written(*self.expr.args))


def _as_written(*exprs: Any) -> list[Any]:
    return [_AsWritten(expr) if expr.args else expr for expr in exprs]


@dataclass(frozen=True, init=False, repr=False)
class Derivation:
    """A sequence of steps. `derive` builds one, and so can you. It prints as text, and shows as maths in Jupyter.

    >>> from exactbeta import theta
    >>> area = sympy.Symbol("A")
    >>> worked = Derivation([
    ...     Step(area, sympy.Integral(theta * (1 - theta), (theta, 0, 1)), "Name the area.", given=True),
    ...     Step(area, sympy.beta(2, 2, evaluate=False), "This is Euler's integral."),
    ...     Step(area, sympy.Rational(1, 5), "A slip."),
    ... ])
    >>> worked.check()
    ('given', 'proved', 'refuted')
    """

    steps: tuple[Step, ...]
    title: str = field(compare=False)

    def __init__(self, steps: Iterable[Step], title: str = "") -> None:
        object.__setattr__(self, "steps", _all_of(Step, steps, "steps"))
        object.__setattr__(self, "title", str(title))

    def __len__(self) -> int:
        return len(self.steps)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def check(self) -> tuple[checker.Verdict, ...]:
        """One verdict for each step: "given", "proved", "refuted" or "undecided".

        A step is given only if it defines a new name. Any other is judged on its two sides, with the earlier
        definitions put in, and never on its reason. Only exact arithmetic proves.
        """
        return tuple(finding.verdict for finding in checker.findings(self.steps))

    def latex(self, document: bool = False) -> str:
        """A fragment to paste into a LaTeX file, or with `document` a whole file. Both need amsmath and amssymb."""
        return latex_document([self]) if document else pages.latex(self.steps)

    def markdown(self) -> str:
        """Markdown with maths that GitHub and Jupyter render."""
        return pages.markdown(self.steps)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def __repr__(self) -> str:
        return pages.text(self.steps)


def latex_document(derivations: Iterable[Derivation]) -> str:
    r"""One LaTeX file with several derivations, each under its title.

    >>> from exactbeta import beta, derive
    >>> latex_document([derive(beta(2, 3), "mean"), derive(beta(2, 3), "var")]).count(r"\section*")
    2
    """
    return pages.document([(each.title, each.steps) for each in _all_of(Derivation, derivations, "derivations")])


def _all_of(kind: type, items: Any, name: str) -> tuple[Any, ...]:
    if not isinstance(items, Iterable):
        raise InvalidInput(f"{name} is a {type(items).__name__}; pass a list of {kind.__name__}s")
    found = tuple(items)
    for i, item in enumerate(found):
        if not isinstance(item, kind):
            raise InvalidInput(f"{name}[{i}] is a {type(item).__name__}; pass a list of {kind.__name__}s")
    return found

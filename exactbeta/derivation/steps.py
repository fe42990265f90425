"""`Step` and `Derivation`."""

import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any

import sympy

from exactbeta.derivation.check import checker, read_relations
from exactbeta.derivation.render import pages, sign_of
from exactbeta.errors import InvalidInput
from exactbeta.exact import read
from exactbeta.exact.unevaluated import built
from exactbeta.typeset import Notation, Table, Tabulated, plain


@dataclass(frozen=True, repr=False)
class Step:
    """The claim lhs = rhs, and its reason in plain words. A step that is `given` defines the name on its left.

    It is claimed only `where` some sympy relations hold, such as `[a > 1]`. Those of a definition hold from there on.
    If `proportional`, the claim is lhs ∝ rhs. Neighbouring steps of one `part` are set under it as a heading.

    >>> a, b = sympy.symbols("a b")
    >>> Step(sympy.beta(a + 1, b) / sympy.beta(a, b), a / (a + b), "Use the recurrence.")
    Step(B(a + 1, b)/B(a, b) = a/(a + b), 'Use the recurrence.')
    """

    lhs: sympy.Expr
    rhs: sympy.Expr
    reason: str
    given: bool = False
    where: tuple[Any, ...] = ()
    _: KW_ONLY
    proportional: bool = False
    part: str = ""
    labels: tuple[str, ...] = ()  # the first column of a table, where this step is another

    def __post_init__(self) -> None:
        where = read_relations(self.where)
        for name in ("lhs", "rhs"):
            if not isinstance(side := getattr(self, name), sympy.Expr):
                value = read(side, name)
                object.__setattr__(self, name, value.expr)
                where += value.conditions
        object.__setattr__(self, "where", tuple(dict.fromkeys(where)))
        for name in ("reason", "part"):
            if not isinstance(words := getattr(self, name), str):
                raise InvalidInput(f"{name}={reprlib.repr(words)} is not text; give plain words")

    def __reduce__(self) -> tuple[Any, ...]:
        setting = partial(Step, proportional=self.proportional, part=self.part, labels=self.labels)
        return setting, (*_as_written(self.lhs, self.rhs), self.reason, self.given, _as_written(*self.where))

    def __copy__(self) -> "Step":
        return self

    def __repr__(self) -> str:
        options = ", given=True" * bool(self.given) + f", where={list(self.where)}" * bool(self.where)
        return f"Step({equation(self)}, {self.reason!r}{options})"


def equation(step: Step) -> str:
    return f"{plain(step.lhs)} {sign_of(step)} {plain(step.rhs)}"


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
    conclusion: str = field(compare=False)
    notation: Notation = field(compare=False)

    def __init__(
        self, steps: Iterable[Step], title: str = "", conclusion: str = "", notation: Notation | None = None
    ) -> None:
        object.__setattr__(self, "steps", _all_of(Step, steps, "steps", "Steps"))
        for name, words in (("title", title), ("conclusion", conclusion)):
            object.__setattr__(self, name, words if isinstance(words, str) else str(words))
        object.__setattr__(self, "notation", notation or Notation())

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
        return latex_document([self]) if document else pages.latex(self)

    def markdown(self) -> str:
        """Markdown with maths that GitHub and Jupyter render."""
        return pages.markdown(self)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def __repr__(self) -> str:
        return pages.text(self)


def latex_document(items: Iterable[Any]) -> str:
    r"""One LaTeX file, from derivations (each under its title), tables, and paragraphs of plain text.

    >>> from exactbeta import beta, derive, infer
    >>> result = infer(beta(2, 3), "HHT")
    >>> latex_document(["Find the posterior.", derive(result), result.summary()]).count(r"\section*")
    1
    """
    kinds = Derivation | Table | Tabulated | str
    return pages.document(
        [
            _fragment(item)
            for item in _all_of(kinds, items, "items", "derivations, text, and tables such as a summary()")
        ]
    )


def _fragment(item: Derivation | Table | Tabulated | str) -> str:
    if isinstance(item, str):
        return pages.paragraphs(item)
    return pages.section(item) if isinstance(item, Derivation) else item.latex()


def _all_of(kind: Any, items: Any, name: str, wanted: str) -> tuple[Any, ...]:
    if not isinstance(items, Iterable) or isinstance(items, str):
        raise InvalidInput(f"{name} is a {type(items).__name__}; pass a list of {wanted}")
    found = tuple(items)
    for i, item in enumerate(found):
        if not isinstance(item, kind):
            raise InvalidInput(f"{name}[{i}] is a {type(item).__name__}; pass a list of {wanted}")
    return found

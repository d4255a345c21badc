"""A model: the response, the terms it is fitted on, and how rows are weighted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from regcli.design import expressions
from regcli.design.expressions import Call, Constant, Expression, Operation, Variable
from regcli.lazy import lazy
from regcli.reading.columns import quoted_if_needed

INTERCEPT = "(Intercept)"
# The parts of a Model, at most one at a time, that make it more than plain least squares.
MODEL_KINDS = "curve", "family", "absorb"


@dataclass(frozen=True)
class Category:
    """A column of labels; or, if `numeric`, a column of numbers used as labels.

    `asked` says that the user wrote C(name), so its labels may look like anything. `reference` is the
    baseline that the user chose. With a `source`, the labels are that expression's values, and it is the
    name.
    """

    name: str
    numeric: bool = field(default=False, compare=False)
    asked: bool = field(default=False, compare=False)
    reference: str | None = field(default=None, compare=False)
    source: Expression | None = field(default=None, compare=False)

    @property
    def number_columns(self) -> list[str]:
        return expressions.variables(self.source)

    @property
    def label_columns(self) -> list[str]:
        return expressions.label_columns(self.source) if self.source else [self.name]


Factor: TypeAlias = Expression | Category


def factor_name(factor: Factor, spell: Callable[[str], str] = str) -> str:
    match factor:
        case Category(_, numeric, source=source) if source:
            return f"{'C' if numeric else 'I'}({expressions.written(source, spell)})"
        case Category(name, numeric):
            return f"C({spell(name)})" if numeric else spell(name)
        case Call("-" | "not", _):
            pass
        case Variable() | Call() | Operation("^", Variable(), Constant()):
            return expressions.written(factor, spell)
    return f"I({expressions.written(factor, spell)})"


def _written_factor(factor: Factor, spell: Callable[[str], str]) -> str:
    """As a formula must have it."""
    if not isinstance(factor, Category):
        return factor_name(factor, spell)
    inner = expressions.written(factor.source, spell) if factor.source else spell(factor.name)
    if factor.reference is not None:
        return f"C({inner}, ref={expressions.in_quotes(factor.reference)})"
    return f"C({inner})" if factor.source else factor_name(factor, spell)


@dataclass(frozen=True, eq=False)
class Term:
    """A product of factors. Their order matters only to the name."""

    factors: tuple[Factor, ...]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._unordered == other._unordered

    def __hash__(self) -> int:
        return hash(self._unordered)

    @lazy
    def _unordered(self) -> frozenset[Factor]:
        return frozenset(self.factors)

    def __mul__(self, other: "Term") -> "Term":
        return Term(tuple(dict.fromkeys(self.factors + other.factors)))

    @lazy
    def categories(self) -> list[Category]:
        return [factor for factor in self.factors if isinstance(factor, Category)]

    @lazy
    def expressions(self) -> "list[Expression]":
        return [factor for factor in self.factors if not isinstance(factor, Category)]

    @lazy
    def variables(self) -> list[str]:
        return list(dict.fromkeys(name for part in self.expressions for name in expressions.variables(part)))

    @lazy
    def is_power(self) -> bool:
        return any(expressions.whole_power(part) > 1 for part in self.expressions)

    @property
    def is_lone_category(self) -> bool:
        return len(self.factors) == 1 and bool(self.categories)

    def contains(self, other: "Term") -> bool:
        return other._unordered < self._unordered

    def builds_on(self, other: "Term") -> bool:
        """Whether the other is this term with fewer factors or lower powers, as x is of x^2 and x:z."""
        own = self._powers
        return (
            all(own.get(base, 0) >= power for base, power in other._powers.items()) and own != other._powers
        )

    @lazy
    def _powers(self) -> dict[Factor, int]:
        powers: dict[Factor, int] = {}
        for factor in self.factors:
            raised = isinstance(factor, Operation) and expressions.whole_power(factor)
            base = factor.left if isinstance(factor, Operation) and raised else factor
            powers[base] = powers.get(base, 0) + (raised or 1)
        return powers

    def name(self, levels: Sequence[str] = ()) -> str:
        """With `levels`, the name of one of the term's columns."""
        labels = dict(zip(self.categories, levels))
        return ":".join(
            factor_name(factor) + (f"[{labels[factor]}]" if factor in labels else "")
            for factor in self.factors
        )


@dataclass(frozen=True)
class CurveModel:
    """Each of the `parameters` stands in the expression with a space before it. `name` is a named curve's."""

    expression: Expression
    parameters: tuple[str, ...]
    name: str | None = None

    def written(self, spell: Callable[[str], str]) -> str:
        return expressions.written(self.expression, lambda name: name[1:] if name[0] == " " else spell(name))

    def pieces(self) -> list[tuple[str, bool]]:
        """As it is written, cut at the parameters, and whether each piece is one."""
        marked = expressions.written(
            self.expression, lambda name: f"\0{name[1:]}\0" if name[0] == " " else name.replace("\0", "")
        )
        return [(text, bool(place % 2)) for place, text in enumerate(marked.split("\0"))]


@dataclass(frozen=True)
class Model:
    """`dates` names the variables that are dates, in days since 1970-01-01.

    With `replicates`, the response stands for each of those columns in turn. If `numbered`, the variable
    "row" is no column, but the number of the row. With a `curve`, the terms are just the columns
    that it needs. A response of labels is 1 where it is the `event`. Fixed effects for the column `absorb`
    take the place of an intercept.
    """

    response: Expression
    terms: tuple[Term, ...]
    intercept: bool = True
    weights: Expression | None = None
    counts: str | None = None
    dates: frozenset[str] = frozenset()
    replicates: tuple[str, ...] = ()
    numbered: bool = False
    curve: CurveModel | None = None
    family: str | None = None
    trials: str | None = None
    offset: Expression | None = None
    event: str | None = None
    absorb: str | None = None

    @property
    def kind(self) -> str | None:
        """None for plain least squares."""
        return next((kind for kind in MODEL_KINDS if getattr(self, kind)), None)

    @property
    def outcome(self) -> str:
        """What a family's fit gives the probability or the mean of."""
        return f"{self.response_name} = {self.event}" if self.event else self.response_name

    @property
    def left_side(self) -> str:
        if self.family == "logistic":
            return f"logit P({self.outcome})"
        return f"log(mean {self.outcome})" if self.family else self.response_name

    def lone_terms(self) -> list[bool]:
        """For each term, whether no other is made of any of its columns."""
        sources = [{*term.variables, *(each.name for each in term.categories)} for term in self.terms]
        return [sum(bool(own & other) for other in sources) == 1 for own in sources]

    def plain(self) -> "Model":
        """The linear model that has the same sums."""
        return replace(self, curve=None, family=None, trials=None, offset=None, event=None, absorb=None)

    @property
    def is_ordered(self) -> bool:
        """Whether the observations follow each other as the rows do."""
        return not (self.counts or self.replicates)

    @lazy
    def response_name(self) -> str:
        return expressions.written(self.response)

    @property
    def response_columns(self) -> list[str]:
        return list(self.replicates or expressions.variables(self.response))

    @lazy
    def variables(self) -> list[str]:
        """The numeric columns that the terms are made of."""
        return list(dict.fromkeys(name for term in self.terms for name in term.variables))

    @lazy
    def categories(self) -> list[Category]:
        return list(dict.fromkeys(category for term in self.terms for category in term.categories))

    @lazy
    def number_columns(self) -> list[str]:
        """The variables, and the numbers that categories are computed from."""
        sources = (name for category in self.categories for name in category.number_columns)
        return list(dict.fromkeys([*self.variables, *sources]))

    @lazy
    def label_columns(self) -> list[str]:
        return list(dict.fromkeys(name for category in self.categories for name in category.label_columns))

    @property
    def columns(self) -> list[str]:
        """All that a prediction needs."""
        return list(dict.fromkeys([*self.number_columns, *self.label_columns]))

    @lazy
    def only_variable(self) -> str | None:
        """The column, if the fit is a line or curve in one."""
        return self.variables[0] if len(self.variables) == 1 and not self.categories else None

    @lazy
    def is_line(self) -> bool:
        return len(self.terms) == 1 and not self.categories and not self.curve

    def formula(self, spell: Callable[[str], str] = quoted_if_needed) -> str:
        if self.curve:
            return f"{expressions.written(self.response, spell)} = {self.curve.written(spell)}"
        products = [":".join(_written_factor(each, spell) for each in term.factors) for term in self.terms]
        if self.offset:
            products.append(f"offset({expressions.written(self.offset, spell)})")
        response = (
            expressions.Quoted(self.response_name, "==", (self.event,)) if self.event else self.response
        )
        left = (
            f"I({expressions.written(response, spell)})"
            if self.event
            else expressions.written(response, spell)
        )
        last = "" if self.intercept else " - 1"
        if self.absorb:
            last = f" | {spell(self.absorb)}"
        return f"{left} ~ {' + '.join(products) or '1'}{last}"

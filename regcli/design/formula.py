"""The parser for `y ~ a + log(b) + a:c`. Nothing in a formula is ever run as Python."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple, Protocol

from regcli import limits
from regcli.design.comparisons import Names
from regcli.design.expressions import (
    Constant,
    Expression,
    Operation,
    Quoted,
    Variable,
    is_condition,
    label_tests,
    raised,
    variables,
    written,
)
from regcli.design.parser import CATEGORY_CALLS, Parser
from regcli.design.terms import Category, Factor, Term
from regcli.errors import UsageError
from regcli.reading.cells.grammar import Kind

_ONE, _ZERO = Term((Constant("1"),)), Term((Constant("0"),))


class FormulaNames(Names, Protocol):
    def others(self, response: Expression) -> Sequence[str]:
        """The columns that "." stands for."""


class Formula(NamedTuple):
    response: Expression
    terms: tuple[Term, ...]
    intercept: bool
    offset: Expression | None = None


def parse_formula(text: str, names: FormulaNames) -> Formula:
    return _FormulaParser(text, names).formula()


def factor_of(name: str, kind: Kind, as_category: bool = False) -> Variable | Category:
    if kind is Kind.TEXT or as_category:
        return Category(name, numeric=kind is Kind.NUMBER, asked=as_category)
    return Variable(name)


def check_terms(terms: Sequence[Term]) -> None:
    if len(terms) > limits.TERMS:
        raise UsageError("terms", limit=limits.TERMS)


class _FormulaParser(Parser):
    def __init__(self, text: str, names: FormulaNames) -> None:
        super().__init__(text, names)
        self._others = names.others
        self._response: Expression = Constant("0")
        self._offsets: list[Expression] = []
        self._references: dict[Category, str] = {}

    def formula(self) -> Formula:
        self._response = self._left_side()
        self.expect("~")
        terms = self._terms()
        self.expect("end")
        if not variables(self._response) and not label_tests(self._response):
            raise UsageError("formula_end", formula=self._text[:200])
        kept = [
            self._referenced(term) for term in terms if term not in (_ONE, _ZERO, Term((self._response,)))
        ]
        return Formula(
            self._response,
            tuple(sorted(kept, key=lambda term: len(term.factors))),
            _ZERO not in terms,
            reduce(partial(Operation, "+"), self._offsets) if self._offsets else None,
        )

    def _left_side(self) -> Expression:
        """Arithmetic, or one test of a label."""
        expression = self._sum()
        return expression if isinstance(expression, Quoted) else self._numeric(expression)

    def _referenced(self, term: Term) -> Term:
        """A baseline that is chosen in one term holds in all."""
        return Term(
            tuple(
                replace(each, reference=self._references.get(each), asked=True)
                if isinstance(each, Category) and each in self._references
                else each
                for each in term.factors
            )
        )

    def _terms(self) -> list[Term]:
        terms: list[Term] = []
        sign = self.take("-")
        while True:
            if self._next.kind == "call" and self._next.text == "offset" and not (sign and sign.kind == "-"):
                self.expect("call")
                self._offsets.append(self.arithmetic())
                self.expect(")")
                more = []
            else:
                more = self._products("*", self._interaction)
            if more in ([_ONE], [_ZERO]):
                removes = (more == [_ONE]) == bool(sign and sign.kind == "-")
                terms = [term for term in terms if term != _ZERO] + ([_ZERO] if removes else [])
            elif sign and sign.kind == "-":
                terms = [term for term in terms if term not in more]
            else:
                terms = _distinct(terms + more)
            if not (sign := self.take("+", "-")):
                return terms

    def _interaction(self) -> list[Term]:
        return self._products(":", self._power)

    def _products(self, operator: str, operand: Callable[[], list[Term]]) -> list[Term]:
        terms = operand()
        while self.take(operator):
            terms = _cross(terms, operand(), margins=operator == "*")
        return terms

    def _power(self) -> list[Term]:
        terms = self._atom()
        if self._next.kind != "^":
            return terms
        if len(terms) == 1 and len(terms[0].factors) == 1 and terms[0].expressions:
            return [Term((self._checked(self._raised(terms[0].expressions[0])),))]
        # (a + b + c)^2 is every interaction of up to two.
        self.expect("^")
        crossed = terms
        for _ in range(1, min(int(float(self.expect("number").text)), len(terms))):
            crossed = _cross(crossed, terms, margins=True)
        return crossed

    def _atom(self) -> list[Term]:
        if self._next.kind == "number" and self._next.text in ("0", "1"):
            return [_ONE if self.expect("number").text == "1" else _ZERO]
        if self.take("."):
            return _distinct([Term((Variable(name),)) for name in self._others(self._response)])
        if self.take("("):
            with self._nested():
                terms = self._terms()
            self.expect(")")
            return terms
        if token := self.take("name", "word"):
            return [Term((factor_of(*self._column(token)),))]
        self._operations = 0
        if self._next.kind != "call":
            self.expect()
        if self._next.text == "poly":
            return self._polynomial()
        return [Term((self._category() if self._next.text in CATEGORY_CALLS else self._computed(),))]

    def _computed(self) -> Factor:
        expression = self._operand()
        if is_condition(expression) and label_tests(expression):
            return Category(written(expression), asked=True, source=expression)
        if not variables(expression):
            self.expect()
        return self._numeric(expression)

    def _polynomial(self) -> list[Term]:
        self.expect("call")
        base = self.arithmetic()
        self.expect(",")
        self._setting("degree")
        order = self.expect("number").text
        if not order.isdecimal() or not 1 <= int(order) <= limits.DEGREE or not variables(base):
            raise UsageError("poly", limit=limits.DEGREE)
        # R needs to be told that the powers are plain.
        if self.take(",") and not (
            self._setting("raw") and self.expect("word").text in ("T", "TRUE", "True")
        ):
            raise UsageError("poly", limit=limits.DEGREE)
        self.expect(")")
        powers = [self._checked(raised(base, power)) for power in range(2, int(order) + 1)]
        return [Term((each,)) for each in (base, *powers)]

    def _category(self) -> Category:
        self.expect("call")
        source = self._any()
        if isinstance(source, Variable):
            category = factor_of(*self._names.find(source.name), as_category=True)
            assert isinstance(category, Category)
        else:
            category = Category(written(source), not is_condition(source), asked=True, source=source)
        if self.take(","):
            if not self._setting("ref"):
                self.expect()
            level = self._level()
            if self._references.setdefault(category, level) != level:
                raise UsageError("two_references", name=category.name)
        self.expect(")")
        return category

    def _setting(self, name: str) -> bool:
        """Passes over "name =", if that comes next."""
        named = self._next.text == name and self._tokens[self._place + 1].kind == "=="
        self._place += 2 * named
        return named

    def _level(self) -> str:
        """In quotes, or else all that comes before the closing bracket."""
        if token := self.take("text"):
            return token.text.strip()
        start = self._next.place
        while self._next.kind not in (")", "end"):
            self.take(self._next.kind)
        return self._text[start : self._next.place].strip()


def _distinct(terms: list[Term]) -> list[Term]:
    terms = list(dict.fromkeys(terms))
    check_terms([term for term in terms if term != _ZERO])
    return terms


def _cross(left: list[Term], right: list[Term], margins: bool) -> list[Term]:
    """As in R, a - 1 within brackets still takes the intercept out of the whole model."""
    origin = [_ZERO] if _ZERO in left or _ZERO in right else []
    left, right = ([term for term in side if term not in (_ONE, _ZERO)] for side in (left, right))
    terms = dict.fromkeys(left + right if margins else [])
    for a in left:
        terms.update(dict.fromkeys(a * b for b in right))
        check_terms(list(terms))
    return (list(terms) or left + right) + origin

"""The parser for `y ~ a + log(b) + a:c`. Nothing in a formula is ever run as Python."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import NamedTuple, Protocol

from regcli import limits
from regcli.design.expressions import (
    FUNCTIONS,
    Call,
    Constant,
    Expression,
    Operation,
    Variable,
    degree,
    variables,
)
from regcli.design.terms import Category, Factor, Term
from regcli.errors import UsageError
from regcli.numerals import UNSIGNED, is_modest
from regcli.words.phrase import shortened

_WIDE = str.maketrans("～〜＋－−＊／＾：（）", "~~+--*/^:()")
_NAME = r"[^\s~+\-*/^:()`]"
_NUMBER = re.compile(rf"{UNSIGNED}(?!{_NAME})", re.ASCII)
_QUOTED = re.compile(r"`((?:[^`]|``)*)`")
_CALLS = (*FUNCTIONS, "I", "C", "factor")
# An expression of this many operations is still well inside Python's recursion limit.
_MOST_OPERATIONS = 150
_ONE, _ZERO = Term((Constant("1"),)), Term((Constant("0"),))


class Names(Protocol):
    """What the names in a formula mean."""

    @property
    def spellings(self) -> Iterable[str]:
        """Names that may be written without back quotes although they hold spaces or operators."""

    def factor(self, name: str, as_category: bool = False) -> Variable | Category: ...

    def others(self, response: Expression) -> Sequence[str]:
        """The columns that "." stands for."""


class Formula(NamedTuple):
    response: Expression
    terms: tuple[Term, ...]
    intercept: bool


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


def parse_formula(text: str, names: Names) -> Formula:
    return _Parser(text, names).formula()


def parse_expression(text: str, names: Names) -> Expression:
    parser = _Parser(text, names)
    expression = parser.expression()
    parser.expect("end")
    return expression


def check_terms(terms: Sequence[Term]) -> None:
    if len(terms) > limits.TERMS:
        raise UsageError("terms", limit=limits.TERMS)


def _tokens(text: str, spellings: Iterable[str]) -> Iterator[_Token]:
    odd = [
        name
        for name in spellings
        if name in text and re.search(r"[^\w.]", name) and re.search(r"[^\W\d]", name)
    ]
    narrow = text.translate(_WIDE)
    place = 0
    while (place := len(text) - len(text[place:].lstrip())) < len(text):
        known = [
            name
            for name in odd
            if text.startswith(name, place) and not re.match(_NAME, narrow[place + len(name) :])
        ]
        word = re.compile(rf"({_NAME}+)(\s*\()?").match(narrow, place)
        if known:
            kind, value = "name", max(known, key=len)
            end = place + len(value)
        elif match := _QUOTED.match(text, place):
            kind, value, end = "name", match[1].replace("``", "`"), match.end()
        elif (match := _NUMBER.match(narrow, place)) and is_modest(match[0]):
            kind, value, end = "number", match[0], match.end()
        elif narrow.startswith("**", place):
            kind, value, end = "^", "**", place + 2
        elif not word:
            kind, value, end = narrow[place], text[place], place + 1
        elif word[2] and word[1] in _CALLS:
            kind, value, end = "call", word[1], word.end()
        else:
            # Brackets after a name that is no function are its unit, as in 温度(℃).
            end = narrow.find(")", place) + 1 or word.end(1) if word[2] else word.end()
            kind, value = "." if word[0] == "." else "name", text[place:end]
        yield _Token(kind, value, place)
        place = end
    yield _Token("end", "", place)


class _Parser:
    def __init__(self, text: str, names: Names) -> None:
        self._text, self._names = text, names
        self._tokens = _tokens(text, names.spellings)
        self._next = next(self._tokens)
        self._depth = self._operations = 0
        self._response: Expression = Constant("0")

    def _take(self, *kinds: str) -> _Token | None:
        if self._next.kind not in kinds:
            return None
        token, self._next = self._next, next(self._tokens, self._next)
        return token

    def expect(self, *kinds: str) -> _Token:
        if token := self._take(*kinds):
            return token
        shown = shortened(self._text, 200)
        if self._next.kind == "end":
            raise UsageError("formula_end", formula=shown)
        raise UsageError("formula", formula=shown, found=self._next.text[:40], place=self._next.place + 1)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise UsageError("nesting", limit=limits.NESTING)
        yield
        self._depth -= 1

    def formula(self) -> Formula:
        self._response = self.expression()
        self.expect("~")
        terms = self._sum()
        self.expect("end")
        if not variables(self._response):
            raise UsageError("formula_end", formula=self._text[:200])
        kept = [term for term in terms if term not in (_ONE, _ZERO, Term((self._response,)))]
        return Formula(
            self._response, tuple(sorted(kept, key=lambda term: len(term.factors))), _ZERO not in terms
        )

    def _sum(self) -> list[Term]:
        terms: list[Term] = []
        sign = self._take("-")
        while True:
            more = self._products("*", self._interaction)
            if more in ([_ONE], [_ZERO]):
                removes = (more == [_ONE]) == bool(sign and sign.kind == "-")
                terms = [term for term in terms if term != _ZERO] + [_ZERO] * removes
            elif sign and sign.kind == "-":
                terms = [term for term in terms if term not in more]
            else:
                terms = _distinct(terms + more)
            if not (sign := self._take("+", "-")):
                return terms

    def _interaction(self) -> list[Term]:
        return self._products(":", self._power)

    def _products(self, operator: str, operand: Callable[[], list[Term]]) -> list[Term]:
        terms = operand()
        while self._take(operator):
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
        if self._take("."):
            return _distinct([Term((Variable(name),)) for name in self._names.others(self._response)])
        if self._take("("):
            with self._nested():
                terms = self._sum()
            self.expect(")")
            return terms
        factor: Factor
        if token := self._take("name"):
            factor = self._names.factor(token.text)
        elif self._next.kind != "call" or self._next.text in ("C", "factor"):
            self.expect("call")
            factor = self._names.factor(self.expect("name").text, as_category=True)
            self.expect(")")
        else:
            self._operations = 0
            factor = self._checked(self._operand())
            if not variables(factor):
                self.expect()
        return [Term((factor,))]

    def expression(self) -> Expression:
        return self._checked(self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._signed)))

    def _chain(self, operators: Sequence[str], operand: Callable[[], Expression]) -> Expression:
        left = operand()
        while token := self._take(*operators):
            self._operations += 1
            if self._operations > _MOST_OPERATIONS:
                raise UsageError("long_expression", limit=_MOST_OPERATIONS)
            left = Operation(token.kind, left, operand())
        return left

    def _signed(self) -> Expression:
        if not self._take("-"):
            return self._raised(self._operand())
        with self._nested():
            return Call("-", self._signed())

    def _raised(self, base: Expression) -> Expression:
        if not self._take("^"):
            return base
        with self._nested():
            return Operation("^", base, self._signed())

    def _operand(self) -> Expression:
        if self._next.text in ("C", "factor") and self._next.kind == "call":
            self.expect()
        token = self.expect("number", "name", "call", "(")
        if token.kind == "number":
            number = Decimal(token.text)
            return Constant(str(int(number)) if number == int(number) and number < 10**15 else token.text)
        if token.kind == "name":
            return Variable(self._names.factor(token.text).name)
        with self._nested():
            inner = self.expression()
        self.expect(")")
        return Call(token.text, inner) if token.text in FUNCTIONS else inner

    @staticmethod
    def _checked(expression: Expression) -> Expression:
        if degree(expression) > limits.DEGREE:
            raise UsageError("degree", limit=limits.DEGREE)
        return expression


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

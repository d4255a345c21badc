"""The parser of arithmetic and conditions. Nothing in them is ever run as Python."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial, reduce
from itertools import pairwise

from regcli import limits
from regcli.design.comparisons import Names, Side, among, compared, is_missing
from regcli.design.expressions import (
    COMPARISONS,
    DATE_PARTS,
    FUNCTIONS,
    PI,
    Call,
    Constant,
    Expression,
    Operation,
    Variable,
    degree,
    is_condition,
    label_tests,
    written,
)
from regcli.design.tokens import KEYWORDS, Token, tokens
from regcli.errors import UsageError
from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import fold
from regcli.words.phrase import shortened

CATEGORY_CALLS = "C", "factor", "as.factor"
_MISSING_CALLS = "missing", "is.na"
_LISTED_CALLS = (*FUNCTIONS, *DATE_PARTS, "poly", "offset", "I", "C")
_CALLS = {*_LISTED_CALLS, *CATEGORY_CALLS, *_MISSING_CALLS, "c"}
# An expression of this many operations is still well inside Python's recursion limit.
_MOST_OPERATIONS = 150
_ARITHMETIC = "+", "-", "*", "/", "^"


class Parser:
    """`errors` is the key of the message for text that cannot be read."""

    def __init__(self, text: str, names: Names, errors: str = "formula") -> None:
        self._text, self._names, self._errors = text, names, errors
        self._tokens = list(tokens(text, names.spellings, _CALLS))
        self._place = self._depth = self._operations = 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._place]

    def take(self, *kinds: str) -> Token | None:
        token = self._next
        keyword = token.kind == "word" and token.text.lower() in KEYWORDS and token.text.lower() in kinds
        if token.kind not in kinds and not keyword:
            return None
        self._place = min(self._place + 1, len(self._tokens) - 1)
        return token._replace(kind=token.text.lower()) if keyword else token

    def expect(self, *kinds: str) -> Token:
        if token := self.take(*kinds):
            return token
        shown = shortened(self._text, 200)
        if self._next.kind == "end":
            raise UsageError(f"{self._errors}_end", formula=shown)
        raise UsageError(self._errors, formula=shown, found=self._next.text[:40], place=self._next.place + 1)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise UsageError("nesting", limit=limits.NESTING)
        yield
        self._depth -= 1

    def whole(self, part: Callable[[], Expression]) -> Expression:
        expression = part()
        self.expect("end")
        return expression

    def arithmetic(self) -> Expression:
        """It has a number for every row that has its columns' numbers."""
        return self._numeric(self._sum())

    def _numeric(self, expression: Expression) -> Expression:
        if tests := label_tests(expression):
            raise UsageError("label_arithmetic", test=written(tests[0]))
        return self._checked(expression)

    def condition(self) -> Expression:
        return self._as_condition(self._any())

    def _as_condition(self, expression: Expression) -> Expression:
        if not is_condition(expression):
            if (
                self._next.kind in ("word", "name", "number", "text")
                and self._next.text.lower() not in KEYWORDS
            ):
                self.expect()
            raise UsageError(
                "not_hypothesis" if self._errors == "hypothesis" else "not_condition",
                text=shortened(written(expression), 60),
            )
        return expression

    def _any(self) -> Expression:
        """A condition, or arithmetic."""
        return self._checked(self._chain(["or"], lambda: self._chain(["and"], self._negation)))

    def _negation(self) -> Expression:
        is_column = self._next.kind == "word" and self._names.has(self._next.text)
        if is_column or not self.take("not"):
            return self._comparison()
        with self._nested():
            return Call("not", self._as_condition(self._negation()))

    def _comparison(self) -> Expression:
        sides, operators = [self._side()], []
        if token := self.take("in", "not"):
            if token.kind == "not":
                self.expect("in")
            test = among(sides[0], self._list(), self._names)
            return Call("not", test) if token.kind == "not" else test
        while token := self.take(*COMPARISONS):
            self._count_operation()
            operators.append(token.kind)
            sides.append(self._side())
        if not operators:
            return sides[0].as_number(self._names)
        tests = [compared(each, *pair, self._names) for each, pair in zip(operators, pairwise(sides))]
        return reduce(partial(Operation, "and"), tests)

    def _list(self) -> list[Side]:
        if not (self._next.text == "c" and self.take("call")):
            self.expect("(")
        items = [self._side()]
        while self.take(","):
            items.append(self._side())
        self.expect(")")
        return items

    def _side(self) -> Side:
        if token := self.take("text"):
            return Side(text=token.text.strip())
        first, start = self._next, self._place
        unknown = first.kind == "word" and first.text != "pi" and not self._names.has(first.text)
        if unknown and "(" not in first.text and self._tokens[start + 1].kind not in _ARITHMETIC:
            return Side(text=self.expect("word").text, bare=True)
        expression = self._sum()
        is_numeral = first.kind == "number" and self._place == start + 1
        return Side(expression, first.text if is_numeral else None, bare=True)

    def _sum(self) -> Expression:
        return self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._signed))

    def _chain(self, operators: Sequence[str], operand: Callable[[], Expression]) -> Expression:
        left = operand()
        while token := self.take(*operators):
            self._count_operation()
            right = operand()
            if token.kind in KEYWORDS:
                left, right = self._as_condition(left), self._as_condition(right)
            left = Operation(token.kind, left, right)
        return left

    def _count_operation(self) -> None:
        self._operations += 1
        if self._operations > _MOST_OPERATIONS:
            raise UsageError("long_expression", limit=_MOST_OPERATIONS)

    def _signed(self) -> Expression:
        if not self.take("-"):
            return self._raised(self._operand())
        with self._nested():
            return Call("-", self._signed())

    def _raised(self, base: Expression) -> Expression:
        if not self.take("^"):
            return base
        with self._nested():
            return Operation("^", base, self._signed())

    def _operand(self) -> Expression:
        if self._next.kind == "call" and self._next.text in (*CATEGORY_CALLS, "poly", "offset", "c"):
            self.expect()
        token = self.expect("number", "name", "word", "call", "(")
        if token.kind == "number":
            number = Decimal(token.text)
            return Constant(str(int(number)) if number == int(number) and number < 10**15 else token.text)
        if token.kind == "word" and token.text == "pi" and not self._names.has("pi"):
            return PI
        if token.kind in ("name", "word"):
            return Variable(self._column(token)[0])
        with self._nested():
            inner = self._any()
        self.expect(")")
        return self._called(token.text, inner)

    def _called(self, function: str, argument: Expression) -> Expression:
        if function in _MISSING_CALLS:
            return is_missing(argument, self._names)
        if function in DATE_PARTS:
            if not isinstance(argument, Variable) or self._names.find(argument.name)[1] is not Kind.DATE:
                raise UsageError("date_part", function=function, text=written(argument))
            return Call(function, argument)
        return Call(function, argument) if function in FUNCTIONS else argument

    def _column(self, token: Token) -> tuple[str, Kind]:
        call = re.match(r"([A-Za-z][\w.]*)\s*\(", token.text) if token.kind == "word" else None
        if call and not self._names.has(token.text):
            # With a column of that name, it is the unit that is wrong.
            stems = {fold(re.split(r"[(（]", spelling)[0]) for spelling in self._names.spellings}
            if fold(call[1]) not in stems:
                raise UsageError("function", name=call[1], functions=list(_LISTED_CALLS))
        return self._names.find(token.text)

    @staticmethod
    def _checked(expression: Expression) -> Expression:
        if degree(expression) > limits.DEGREE:
            raise UsageError("degree", limit=limits.DEGREE)
        return expression


def parse_expression(text: str, names: Names) -> Expression:
    parser = Parser(text, names)
    return parser.whole(parser.arithmetic)

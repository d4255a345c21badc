"""What a comparison means: one of numbers, of dates or of labels, by what stands on its two sides."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from regcli.design.calendar import period
from regcli.design.expressions import Call, Constant, Expression, Operation, Quoted, Variable, variables
from regcli.errors import UsageError
from regcli.numerals import is_modest, is_numeral
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.labels import TRUTHS
from regcli.words.phrase import some

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_EQUALITIES = "==", "!="


class Names(Protocol):
    """What the names in an expression mean."""

    @property
    def spellings(self) -> Iterable[str]:
        """Every way in which one may be written."""

    def has(self, name: str) -> bool: ...

    def find(self, name: str) -> tuple[str, Kind]:
        """Its own name, and what it holds. Raises if there is none."""

    def order(self, name: str) -> Sequence[str]:
        """The levels of a category, if it declares their order."""
        return ()


class Side(NamedTuple):
    """An expression, or some text. A number is both. Text that is `bare` had no quotes."""

    expression: Expression | None = None
    text: str | None = None
    bare: bool = False

    def as_number(self, names: Names) -> Expression:
        if self.expression is not None:
            return self.expression
        text = self.text or ""
        if text.lower() in TRUTHS:
            return Constant(str(int(text.lower() == "true")))
        if self.bare:
            return Variable(names.find(text)[0])
        if not (is_numeral(text) and is_modest(text)):
            raise UsageError("compared_text", text=text)
        size = Constant(text.lstrip("+-"))
        return Call("-", size) if text.startswith("-") else size

    def column(self, names: Names) -> tuple[str, Kind | None]:
        """If it is just a column."""
        return names.find(self.expression.name) if isinstance(self.expression, Variable) else ("", None)


def compared(operator: str, left: Side, right: Side, names: Names) -> Expression:
    if left.text is not None and right.text is None:
        return compared(_MIRRORED.get(operator, operator), right, left, names)
    name, kind = left.column(names)
    other, other_kind = right.column(names)
    text = right.text
    if kind is Kind.TEXT and other_kind is Kind.TEXT:
        return Quoted(name, operator, (), other=other)
    if {kind, other_kind} == {Kind.TEXT, Kind.NUMBER} and operator in _EQUALITIES:
        raise UsageError("compared_columns", name=name, other=other)
    if kind is None or text is None:
        return Operation(operator, left.as_number(names), right.as_number(names))
    if operator in _EQUALITIES and (not text or (right.bare and text == "NA")):
        missing = is_missing(Variable(name), names)
        return missing if operator == "==" else Call("not", missing)
    if kind is Kind.DATE:
        if period(text) is None:
            raise UsageError("compared_date", name=name, text=text)
        return Quoted(name, operator, (text,), is_date=True)
    if operator not in _EQUALITIES and (levels := names.order(name)):
        return _by_declared_order(name, operator, text, levels)
    if _is_about_labels(kind, operator, right):
        return Quoted(name, operator, (text,))
    return Operation(operator, Variable(name), right.as_number(names))


def _by_declared_order(name: str, operator: str, level: str, levels: Sequence[str]) -> Expression:
    if level not in levels:
        raise UsageError("compared_level", name=name, level=level, levels=some(levels))
    place = levels.index(level) + (operator in ("<=", ">"))
    passing = levels[:place] if operator in ("<", "<=") else levels[place:]
    return Quoted(name, "==", tuple(passing)) if passing else Quoted(name, "!=", tuple(levels))


def _is_about_labels(kind: Kind, operator: str, value: Side) -> bool:
    """Only numbers have a size. But quotes ask for the very text, as in code == "007" or x != "ND"."""
    if operator not in _EQUALITIES:
        return kind is not Kind.NUMBER and not value.bare and not is_numeral(value.text or "")
    if kind is Kind.TEXT:
        return True
    if kind is Kind.NUMBER:
        return not value.bare and (value.text or "").lower() not in TRUTHS
    return value.expression is None


def among(left: Side, items: Sequence[Side], names: Names) -> Expression:
    tests = [compared("==", left, item, names) for item in items]
    labels = [test for test in tests if isinstance(test, Quoted) and test.texts and not test.is_date]
    if len(labels) == len(tests) and len({test.name for test in labels}) == 1:
        return Quoted(labels[0].name, "==", tuple(test.texts[0] for test in labels))
    return _any_of(tests)


def _any_of(tests: Sequence[Expression]) -> Expression:
    """In halves, so that a long list makes no deep tree."""
    half = len(tests) // 2
    return Operation("or", _any_of(tests[:half]), _any_of(tests[half:])) if half else tests[0]


def is_missing(argument: Expression, names: Names) -> Expression:
    if isinstance(argument, Variable) and names.find(argument.name)[1] not in (Kind.NUMBER, Kind.DATE):
        return Quoted(argument.name, "==", ("",))
    if not variables(argument):
        raise UsageError("not_condition", text="missing()")
    return Call("missing", argument)

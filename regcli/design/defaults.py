"""Which columns are x and y, where there is no formula."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from regcli.design.columns import find_columns, numeric_columns, without_counter
from regcli.design.expressions import Variable, raised
from regcli.design.formula import factor_of
from regcli.design.options import ModelOptions
from regcli.design.terms import Term
from regcli.errors import DataError, UsageError
from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import Column, fold, matching
from regcli.reading.dataset import ROW_NUMBER, Dataset
from regcli.words.phrase import some

# Such a column says which row it is, or when. "days" and "mg/day" may well be responses.
_NOT_A_RESPONSE = re.compile(
    r"(.*[ _.-])?id|(row|sample|run|obs|case|lot|serial|batch)?[ _.]?(no\.?|index|number)"
    r"|year|yr|month|day|date|week|年度?|月|日|日付|西暦|.*番号"
)
_FEWEST_FOR_GUESS = 3
_COLUMNS_LISTED = 8


def _is_predictor(column: Column) -> bool:
    return not column.row_names and column.kind not in (Kind.EMPTY, Kind.ODD)


class ColumnChoice(NamedTuple):
    """`guessed` are the columns that were taken from among three or more."""

    responses: tuple[str, ...]
    terms: tuple[Term, ...]
    guessed: tuple[str, ...]


def from_columns(data: Dataset, options: ModelOptions, taken: set[str]) -> ColumnChoice:
    """`taken` are the columns that have another part to play."""
    if options.all_columns_but and not options.x:
        taken = {*taken, *options.all_columns_but}
    xs, ys = _named_columns(data, options, taken)
    needed = (not xs) + (not ys)
    free = numeric_columns(data, {*taken, *_names(xs + ys)}, needed)
    if len(free) < needed and options.weights and not options.counts and not options.by:
        free = numeric_columns(data, _names(xs + ys), needed)
    if not xs and len(free) == needed - 1:
        if not _is_bare(data, free + ys, taken):
            raise _too_few(data, options, taken, ys, only_x=True)
        xs, needed = [data.find(ROW_NUMBER.name)], needed - 1
    if len(free) < needed:
        raise _too_few(data, options, taken, ys, only_x=False)
    candidates = without_counter(free, needed) if needed else []
    if len(ys) > 1 and len(candidates) > 1:
        # Beside replicates, a sheet often has their mean and SD.
        raise DataError("replicates_x", columns=some(_names(candidates)), first=candidates[0].name)
    among_many = len(candidates) > needed and len(candidates) + len(xs + ys) >= _FEWEST_FOR_GUESS
    guessed = [] if xs else candidates
    if not ys:
        ys = [free.pop()]
        guessed = [*ys, *guessed[:-1]]
        if among_many:
            _require_likely_response(data, ys[0], candidates)
    terms = _terms(xs or without_counter(free, 1), options.degree)
    return ColumnChoice(tuple(_names(ys)), terms, tuple(_names(guessed)) if among_many else ())


def _names(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def _named_columns(
    data: Dataset, options: ModelOptions, taken: set[str]
) -> tuple[list[Column], list[Column]]:
    """The predictors and the responses, as far as the options or the columns' own names say."""

    def named(name: str, unless: Sequence[Column]) -> list[Column]:
        usable = any(c.kind is not Kind.TEXT and c.name not in taken for c in matching(data.columns, name))
        return [data.find(name)] if usable and data.find(name) not in unless else []

    xs = find_columns(data, options.x)
    ys = find_columns(data, [options.y]) if options.y else named("y", xs)
    if options.family == "logistic" and not (ys or options.trials):
        ys = _labelled_outcome(data, {*taken, *_names(xs)}, needed=not xs)
    if options.all_columns_but is not None and not xs:
        xs = [c for c in data.columns if c not in ys and c.name not in taken and _is_predictor(c)]
    # Beside any other response, x is only a name, as of a diamond's length.
    if not xs and ys and ys == named("y", []):
        xs = named("x", ys)
    for column in ys:
        if column in xs:
            raise UsageError("x_is_y", name=column.name)
    return xs, ys


def _too_few(
    data: Dataset, options: ModelOptions, taken: set[str], ys: Sequence[Column], only_x: bool
) -> DataError:
    """`only_x` says that there is a response, and nothing to fit it on."""
    dates = [column.name for column in data.columns if column.kind is Kind.DATE]
    if dates and only_x:
        return DataError("name_the_date", file=data.name, name=dates[0])
    labels = [column.name for column in data.columns if column.kind is Kind.TEXT and column.name not in taken]
    if labels and options.y and labels[0] != ys[0].name:
        return DataError("name_the_labels", file=data.name, name=labels[0])
    listed = _names(data.columns[:_COLUMNS_LISTED])
    return DataError("lone_column" if only_x else "few_columns", file=data.name, columns=listed)


def _require_likely_response(data: Dataset, response: Column, candidates: Sequence[Column]) -> None:
    if _is_no_response(response.name):
        names = _names(candidates)
        other = next((name for name in reversed(names) if not _is_no_response(name)), names[0])
        raise DataError(
            "unlikely_response", file=data.name, name=response.name, columns=some(names), other=other
        )


def _terms(predictors: Sequence[Column], degree: int) -> tuple[Term, ...]:
    terms = []
    for column in predictors:
        factor = factor_of(column.name, column.kind)
        terms.append(Term((factor,)))
        if isinstance(factor, Variable):
            terms += [Term((raised(factor, power),)) for power in range(2, degree + 1)]
    return tuple(terms)


def _labelled_outcome(data: Dataset, taken: set[str], needed: int) -> list[Column]:
    """Results are as often words as numbers, so beside any words only the `needed` numbers leave no doubt."""
    tested = data.condition.labels if data.condition else ()
    words = [
        c for c in data.columns if c.kind is Kind.TEXT and not c.row_names and c.name not in (*taken, *tested)
    ]
    numbers = without_counter(numeric_columns(data, taken, 0), needed)
    if len(words) > 1 or (words and len(numbers) > needed):
        raise DataError(
            "family.response", columns=some([c.name for c in data.columns if c in (*words, *numbers)])
        )
    return words


def _is_bare(data: Dataset, responses: Sequence[Column], taken: set[str]) -> bool:
    """Whether the table has nothing else that might have been meant as x."""
    tested = data.condition.labels if data.condition else ()
    labels = [
        column.name
        for column in data.columns
        if column.kind is Kind.TEXT and column.name in (*taken, *tested)
    ]
    others = (column for column in data.columns if column not in responses and column.name not in labels)
    return not matching(data.columns, ROW_NUMBER.name) and all(
        column.kind is Kind.EMPTY and not any(column.labels) for column in others
    )


def _is_no_response(name: str) -> bool:
    return bool(_NOT_A_RESPONSE.fullmatch(fold(name)) or re.search("[a-z]I[Dd]$", name))

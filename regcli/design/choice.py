"""From the user's options and a table's columns to a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from regcli.design.columns import counts_column, find_columns, left_out, numeric_columns
from regcli.design.defaults import from_columns
from regcli.design.expressions import Expression, Variable, label_columns, label_tests, variables
from regcli.design.formula import check_terms, parse_formula
from regcli.design.names import ColumnNames
from regcli.design.options import ModelOptions
from regcli.design.parser import parse_expression
from regcli.design.terms import Model
from regcli.errors import DataError, UsageError
from regcli.reading.account import Account
from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import matching
from regcli.reading.dataset import ROW_NUMBER, Dataset
from regcli.words.phrase import Phrase, some


@dataclass(eq=False, repr=False)
class Choice:
    """`left_out` gives the reason for each column that a default choice passed over.

    `guessed` are the columns that it took from among three or more, with the response first if that is one.
    If the rows are `among_samples`, one with a response and no x is a sample, and so is not dropped.
    """

    options: ModelOptions
    model: Model
    by: tuple[str, ...] = ()
    left_out: dict[str, str] = field(default_factory=dict)
    cluster: str | None = None
    guessed: tuple[str, ...] = ()
    among_samples: bool = False
    non_events: Sequence[str] = ()

    @property
    def response_is_guessed(self) -> bool:
        return self.guessed[:1] == (self.model.response_name,) and not self.options.y

    def require_most_rows(self, account: Account, missing: Mapping[str, int]) -> None:
        """A sparse column that nobody asked for must not decide which rows are fitted."""
        gaps = {name: missing[name] for name in self.guessed if missing.get(name)}
        lost = account.missing - sum(count for name, count in missing.items() if name not in gaps)
        if gaps and 2 * lost > account.used + account.missing:
            columns = [Phrase("unused.in_column", name=name, count=count) for name, count in gaps.items()]
            raise DataError(
                "sparse_guess",
                lost=account.missing,
                rows=account.used + account.missing,
                gaps=some(columns),
                columns=some(self.guessed),
            )


class _Names(ColumnNames):
    def __init__(self, data: Dataset, taken: set[str]) -> None:
        super().__init__(data)
        self._taken = taken
        # Whether a formula has asked for all the other columns.
        self.dotted = False

    def others(self, response: Expression) -> Sequence[str]:
        """The numeric columns and, of data in memory, the dates."""
        self.dotted = True
        data, taken = self._data, {*self._taken, *variables(response)}
        numeric = {column.name for column in numeric_columns(data, taken, 1)}
        dated = {c.name for c in data.columns if c.kind is Kind.DATE and not (data.inputs or c.row_names)}
        wanted = numeric | (dated - taken)
        return [column.name for column in data.columns if column.name in wanted]


def choose(data: Dataset, options: ModelOptions) -> Choice:
    by = tuple(column.name for column in find_columns(data, options.by))
    counts = counts_column(data, options.counts)
    weights: Expression | None = None
    if options.weights and (options.weights.isdecimal() or matching(data.columns, options.weights)):
        weights = Variable(data.find(options.weights).name)
    cluster, trials, absorb = (
        name and data.find(name).name for name in (options.cluster, options.trials, options.absorb)
    )
    taken = {*by, *variables(weights), *filter(None, [counts, cluster, trials, absorb])}
    taken |= {column.name for name in options.reserved for column in matching(data.columns, name)}
    names = _Names(data, taken)
    model, guessed = _bare_model(data, options, names, taken)
    if options.weights and not weights:
        weights = _weights_expression(data, options.weights, model)
    model = _with_column_facts(replace(model, weights=weights, counts=counts), data)
    named = (options.formula and not names.dotted) or options.x or (model.curve and not model.curve.name)
    used = {*_numeric_names(model), *taken, *label_columns(model.response), *model.label_columns}
    passed_over = {} if named else left_out(data, used)
    non_events: Sequence[str] = ()
    if options.family:
        from regcli.design.family_choice import with_family

        model, non_events = with_family(model, data, options.family, trials)
    elif model.offset or label_tests(model.response):
        raise UsageError("needs_family")
    if absorb:
        if not model.terms:
            raise UsageError("no_terms")
        model = replace(model, absorb=absorb, intercept=False)
    return Choice(options, model, by, passed_over, cluster, guessed, non_events=non_events)


def _bare_model(
    data: Dataset, options: ModelOptions, names: _Names, taken: set[str]
) -> tuple[Model, tuple[str, ...]]:
    """The response and the terms; and the columns that were guessed."""
    guessed: tuple[str, ...] = ()
    if options.curve:
        from regcli.design.curve_choice import choose_curve

        response, terms, replicates, curve = choose_curve(
            data, options, partial(from_columns, data, taken=taken)
        )
        model = Model(response, terms, options.intercept, replicates=replicates, curve=curve)
    elif options.formula:
        if options.x or options.y or options.degree > 1:
            raise UsageError("formula_and_columns")
        formula = parse_formula(options.formula, names)
        intercept = options.intercept and formula.intercept
        model = Model(formula.response, formula.terms, intercept, offset=formula.offset)
    else:
        responses, terms, guessed = from_columns(data, options, taken)
        replicates = responses if len(responses) > 1 else ()
        model = Model(Variable(",".join(responses)), terms, options.intercept, replicates=replicates)
    check_terms(model.terms)
    if not model.terms and not model.intercept:
        raise UsageError("no_terms")
    return model, guessed


def _weights_expression(data: Dataset, text: str, model: Model) -> Expression:
    """In it, x and y may stand for the model's own columns."""
    aliases = {"x": model.only_variable}
    if not model.replicates:
        aliases["y"] = next(iter(variables(model.response)), None)
    return parse_expression(text, ColumnNames(data, {alias: name for alias, name in aliases.items() if name}))


def _numeric_names(model: Model) -> set[str]:
    return {
        *model.number_columns,
        *model.response_columns,
        *variables(model.weights),
        *variables(model.offset),
    }


def _with_column_facts(model: Model, data: Dataset) -> Model:
    """Which of its variables are dates, and whether one is the number of the row."""
    numeric = _numeric_names(model)
    dates = frozenset(
        column.name for column in data.columns if column.kind is Kind.DATE and column.name in numeric
    )
    uses_row = ROW_NUMBER.name in (*model.columns, *variables(model.offset))
    return replace(model, dates=dates, numbered=uses_row and data.find(ROW_NUMBER.name) is ROW_NUMBER)

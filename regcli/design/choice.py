"""From the user's options and a table's columns to a model."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from regcli.design.expressions import Expression, Variable, label_columns, label_tests, raised, variables
from regcli.design.formula import check_terms, factor_of, parse_formula
from regcli.design.names import ColumnNames
from regcli.design.parser import parse_expression
from regcli.design.terms import Model, Term
from regcli.errors import DataError, UsageError
from regcli.reading.account import Account
from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import Column, fold, matching
from regcli.reading.dataset import ROW_NUMBER, Dataset
from regcli.words.phrase import Phrase, some

# Such a column says which row it is, or when. "days" and "mg/day" may well be responses.
_NOT_A_RESPONSE = re.compile(
    r"(.*[ _.-])?id|(row|sample|run|obs|case|lot|serial|batch)?[ _.]?(no\.?|index|number)"
    r"|year|yr|month|day|date|week|年度?|月|日|日付|西暦|.*番号"
)
_FEWEST_FOR_GUESS = 3


@dataclass(frozen=True)
class ModelOptions:
    """With `all_columns_but`, and no x, every other column is a predictor, and not only the numeric ones.

    `reserved` are columns that the command has another use for.
    """

    y: str | None = None
    x: tuple[str, ...] = ()
    formula: str | None = None
    degree: int = 1
    intercept: bool = True
    weights: str | None = None
    counts: str | None = None
    by: tuple[str, ...] = ()
    cluster: str | None = None
    all_columns_but: tuple[str, ...] | None = None
    curve: str | None = None
    guess: str | None = None
    reserved: tuple[str, ...] = ()
    family: str | None = None
    trials: str | None = None
    absorb: str | None = None

    @property
    def names(self) -> list[str]:
        """The words that may name columns, before any table is there to say so."""
        lists = [
            self.y or "",
            *self.x,
            *self.by,
            self.counts or "",
            self.cluster or "",
            self.trials or "",
            self.absorb or "",
        ]
        names = names_in(lists) + words_in(re.sub(r",[^)]*", "", self.formula or ""))
        return [name for name in names if name != ROW_NUMBER.name]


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


def words_in(text: str) -> list[str]:
    """What may name columns in a formula or a condition.

    A word after = may be a label, and so is left out.
    """
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'|=\s*[^\W\d]\w*|\bin\s*\([^)]*\)", " ", text)
    words = re.findall(r"`([^`]*)`|(?<![\w.])(?!(?:pi|and|or|not)\b)([^\W\d][\w.]*+)(?!\s*\()", unquoted)
    return [quoted or bare for quoted, bare in words]


def names_in(lists: Iterable[str]) -> list[str]:
    return [
        name for text in lists for name in text.split(",") if name.strip() and not name.strip().isdecimal()
    ]


def find_columns(data: Dataset, lists: Iterable[str]) -> list[Column]:
    """The columns in comma-separated lists. A name may itself hold commas."""
    columns = []
    for text in lists:
        pieces = text.split(",")
        while pieces:
            size = next(
                (n for n in range(len(pieces), 1, -1) if matching(data.columns, ",".join(pieces[:n]))), 1
            )
            columns.append(data.find(",".join(pieces[:size])))
            pieces = pieces[size:]
    return list({column.name: column for column in columns}.values())


def numeric_columns(data: Dataset, taken: Iterable[str], needed: int) -> list[Column]:
    """The columns that a default choice may use. One that starts empty counts only if it is needed."""
    taken = {*taken, *(data.condition.pinned if data.condition else ())}
    free = [column for column in data.columns if column.name not in taken and not column.row_names]
    numeric = [column for column in free if column.kind is Kind.NUMBER]
    if len(numeric) < needed:
        numeric = [c for c in free if c in numeric or (c.kind is Kind.EMPTY and any(c.labels))]
    if needed:
        data.passed_over = [
            column
            for column in free
            if column.kind in (Kind.EMPTY, Kind.TEXT) and any(column.labels) and column not in numeric
        ]
    return numeric


def without_counter(columns: Sequence[Column], needed: int) -> list[Column]:
    rest = [column for column in columns if not column.counter]
    return rest if len(rest) >= needed else list(columns)


def left_out(data: Dataset, used: Iterable[str]) -> dict[str, str]:
    used = set(used)
    return {
        column.name: "row_names" if column.row_names else "counter" if column.counter else column.kind.value
        for column in data.columns
        if column.name not in used and (column.kind is not Kind.EMPTY or any(column.labels))
    }


def counts_column(data: Dataset, name: str | None) -> str | None:
    return data.counts or (name and data.find(name).name)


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
    cluster = options.cluster and data.find(options.cluster).name
    trials, absorb = (name and data.find(name).name for name in (options.trials, options.absorb))
    taken = {*by, *variables(weights), *filter(None, [counts, cluster, trials, absorb])}
    taken |= {column.name for name in options.reserved for column in matching(data.columns, name)}
    intercept, names = options.intercept, _Names(data, taken)
    guessed: tuple[str, ...] = ()
    replicates: tuple[str, ...] = ()
    curve = offset = None
    if options.curve:
        from regcli.design.curve_choice import choose_curve

        response, terms, replicates, curve = choose_curve(
            data, options, partial(_from_columns, data, taken=taken)
        )
    elif options.formula:
        if options.x or options.y or options.degree > 1:
            raise UsageError("formula_and_columns")
        formula = parse_formula(options.formula, names)
        response, terms, intercept = formula.response, formula.terms, intercept and formula.intercept
        offset = formula.offset
    else:
        responses, terms, guessed = _from_columns(data, options, taken)
        response, replicates = Variable(",".join(responses)), responses if len(responses) > 1 else ()
    check_terms(terms)
    if not terms and not intercept:
        raise UsageError("no_terms")
    bare = Model(response, terms)
    if options.weights and not weights:
        aliases = {"x": bare.only_variable, "y": next(iter(variables(response)), None)}
        known = {alias: name for alias, name in aliases.items() if name and not (alias == "y" and replicates)}
        weights = parse_expression(options.weights, ColumnNames(data, known))
    numeric = {
        *bare.number_columns,
        *(replicates or variables(response)),
        *variables(weights),
        *variables(offset),
    }
    dates = frozenset(
        column.name for column in data.columns if column.kind is Kind.DATE and column.name in numeric
    )
    used = {*numeric, *taken, *label_columns(response), *bare.label_columns}
    passed = (
        {}
        if (options.formula and not names.dotted) or options.x or (curve and not curve.name)
        else left_out(data, used)
    )
    numbered = (
        ROW_NUMBER.name in (*bare.columns, *variables(offset)) and data.find(ROW_NUMBER.name) is ROW_NUMBER
    )
    model = Model(response, terms, intercept, weights, counts, dates, replicates, numbered, curve)
    non_events: Sequence[str] = ()
    if options.family:
        from regcli.design.family_choice import with_family

        model, non_events = with_family(replace(model, offset=offset), data, options.family, trials)
    elif offset or label_tests(response):
        raise UsageError("needs_family")
    if absorb:
        if not terms:
            raise UsageError("no_terms")
        model = replace(model, absorb=absorb, intercept=False)
    return Choice(options, model, by, passed, cluster, guessed, non_events=non_events)


def _is_predictor(column: Column) -> bool:
    return not column.row_names and column.kind not in (Kind.EMPTY, Kind.ODD)


def _from_columns(
    data: Dataset, options: ModelOptions, taken: set[str]
) -> tuple[tuple[str, ...], tuple[Term, ...], tuple[str, ...]]:
    """The columns of the response, the terms, and the columns that were guessed among three or more."""

    def named(name: str, unless: Sequence[Column]) -> list[Column]:
        usable = [c for c in matching(data.columns, name) if c.kind is not Kind.TEXT and c.name not in taken]
        return [data.find(name)] if usable and data.find(name) not in unless else []

    xs = find_columns(data, options.x)
    ys = find_columns(data, [options.y]) if options.y else named("y", xs)
    if options.family == "logistic" and not (ys or options.trials):
        ys = _labelled_outcome(data, {*taken, *(column.name for column in xs)}, needed=not xs)
    if options.all_columns_but is not None and not xs:
        taken = {*taken, *options.all_columns_but}
        xs = [c for c in data.columns if c not in ys and c.name not in taken and _is_predictor(c)]
    # Beside any other response, x is only a name, as of a diamond's length.
    if not xs and ys and ys == named("y", []):
        xs = named("x", ys)
    for column in ys:
        if column in xs:
            raise UsageError("x_is_y", name=column.name)
    needed = (not xs) + (not ys)
    free = numeric_columns(data, {*taken, *(column.name for column in xs + ys)}, needed)
    if len(free) < needed and options.weights and not options.counts and not options.by:
        free = numeric_columns(data, [column.name for column in xs + ys], needed)
    if not xs and len(free) == needed - 1 and _is_bare(data, free + ys, taken):
        xs, needed = [data.find(ROW_NUMBER.name)], needed - 1
    if len(free) < needed:
        dated = [column.name for column in data.columns if column.kind is Kind.DATE and column not in xs]
        if dated and len(free) == needed - 1 and not xs:
            raise DataError("name_the_date", file=data.name, name=dated[0])
        labels = [
            column.name for column in data.columns if column.kind is Kind.TEXT and column.name not in taken
        ]
        if labels and options.y and labels[0] != ys[0].name:
            raise DataError("name_the_labels", file=data.name, name=labels[0])
        if len(free) == needed - 1 and not xs:
            raise DataError("lone_column", file=data.name, columns=[each.name for each in data.columns[:8]])
        raise DataError("few_columns", file=data.name, columns=[column.name for column in data.columns[:8]])
    candidates = without_counter(free, needed) if needed else []
    if len(ys) > 1 and len(candidates) > 1:
        # Beside replicates, a sheet often has their mean and SD.
        raise DataError(
            "replicates_x", columns=some([column.name for column in candidates]), first=candidates[0].name
        )
    among_many = len(candidates) > needed and len(candidates) + len(xs + ys) >= _FEWEST_FOR_GUESS
    guessed = [] if xs else candidates[: len(candidates) - (not ys)]
    if not ys:
        ys = [free.pop()]
        guessed = [*ys, *guessed]
        if among_many and _is_no_response(ys[0].name):
            listed = some([column.name for column in candidates])
            raise DataError(
                "unlikely_response",
                file=data.name,
                name=ys[0].name,
                columns=listed,
                other=next(
                    (c for c in reversed(candidates) if not _is_no_response(c.name)), candidates[0]
                ).name,
            )
    terms = []
    for column in xs or without_counter(free, 1):
        factor = factor_of(column.name, column.kind)
        terms.append(Term((factor,)))
        if isinstance(factor, Variable):
            terms += [Term((raised(factor, power),)) for power in range(2, options.degree + 1)]
    responses = tuple(column.name for column in ys)
    return responses, tuple(terms), tuple(column.name for column in guessed if among_many)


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

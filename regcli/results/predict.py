"""What predict returns: values with confidence and prediction intervals, at points or for rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import Arrow, Floats
from regcli.design.expressions import Variable, inverse, variables
from regcli.design.rows import Rows
from regcli.errors import DataError, UsageError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.model_sums import Source
from regcli.estimate.points import points_chunk, written_point
from regcli.estimate.prediction import Bands, Predictor, weight_columns
from regcli.reading.account import Account
from regcli.reading.chunk import Chunk
from regcli.reading.columns import matching
from regcli.reading.dataset import Dataset
from regcli.reading.options import ReadOptions
from regcli.report.page import CsvRows
from regcli.results.notices import fit_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.results.rows import RowResult, RowTable
from regcli.results.spec import SpecQuestion, SpecSearch, Stretch, searches_of
from regcli.words.phrase import Phrase


@dataclass(frozen=True, kw_only=True)
class Prediction(Record):
    """The `original` values are on the scale of the response's own column, for a fit such as log(y)."""

    fitted: float | None
    conf_low: float | None
    conf_high: float | None
    pred_low: float | None
    pred_high: float | None
    extrapolated: bool
    original_fitted: float | None = None
    original_conf_low: float | None = None
    original_conf_high: float | None = None
    original_pred_low: float | None = None
    original_pred_high: float | None = None
    at: dict[str, str]


class PredictionsDetail(NamedTuple):
    """`rows` are the points, for the working. `searches` are the outcomes of a `question` about limits."""

    fitted: FittedModel
    rows: Rows | None = None
    question: SpecQuestion | None = None
    searches: Sequence[SpecSearch] = ()


@dataclass(frozen=True, kw_only=True)
class Predictions(Result[PredictionsDetail]):
    """Predictions at points. `result["fitted"]` is a column as a NumPy array."""

    command = "predict"

    response: str
    level: float
    predictions: RecordList[Prediction]
    in_spec: RecordList[Stretch] | None = None
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    @property
    def coordinates(self) -> list[str]:
        """The names that every point has."""
        return [name for name in self.predictions[0].at if all(name in each.at for each in self.predictions)]

    def records(self) -> CsvRows:
        if self.in_spec is not None:
            fixed = list(dict.fromkeys(name for each in self.detail.searches for name in each.fixed))
            yield [*fixed, "from", "to", "extrapolated"]
            yield from (
                [*map(each.at.get, fixed), each.start, each.to, each.extrapolated] for each in self.in_spec
            )
            return
        keys = [key for key in self.predictions[0].entries() if key != "at"]
        yield [*self.coordinates, *keys]
        for each in self.predictions:
            yield [*(each.at[name] for name in self.coordinates), *(getattr(each, key) for key in keys)]

    def to_arrow(self) -> Arrow:
        from regcli.results.columns import with_numbers

        return with_numbers(super().to_arrow(), self.detail.fitted.model.variables)

    def __getitem__(self, name: str) -> Any:
        return self.to_arrow()[name].to_numpy()


@dataclass(frozen=True, kw_only=True)
class RowPredictions(RowResult[None]):
    """Predictions for the rows of a table. The account is that of the fit."""

    command = "predict"

    account: Account
    missing_values: dict[str, int]
    predictions: RowTable
    notices: RecordList[Notice]

    @property
    def row_table(self) -> RowTable:
        return self.predictions


def _column_names(fitted: FittedModel) -> list[str]:
    original = [f"original_{key}" for key in Bands._fields] if inverse(fitted.model.response) else []
    return [*Bands._fields, "extrapolated", *original]


def _columns(predictor: Predictor, rows: Rows) -> list[Any]:
    bands = predictor.predict(rows)
    return [*bands, predictor.extrapolated(rows), *(predictor.original(bands) or ())]


def _notices(fitted: FittedModel, outside: int, added: Sequence[Phrase] = ()) -> RecordList[Notice]:
    model, notices = fitted.model, fit_notices(fitted)
    if fitted.covariance.kind and not model.family:
        notices.append(Phrase("notice.robust_intervals", kind=fitted.covariance.kind.upper()))
    if not isinstance(model.response, Variable) and not model.family:
        key = "notice.original_scale" if inverse(model.response) else "notice.scale"
        notices.append(Phrase(key, response=model.response_name, name=variables(model.response)[0]))
    if fitted.sums.source is not Source.ROWS:
        notices.append(Phrase("notice.no_range"))
    notices += added
    return notices_of([*notices, Phrase("notice.extrapolated", count=outside)] if outside else notices)


def per_unit(fitted: FittedModel, given: Sequence[str]) -> list[Phrase]:
    lacking = [name for name in weight_columns(fitted.model) if name not in given]
    if not lacking or not fitted.model.family:
        return []
    if len(lacking) < len(variables(fitted.model.offset)):
        raise UsageError("family.offset", names=lacking)
    return [Phrase("notice.no_offset", names=lacking)]


def at_points(
    fitted: FittedModel,
    points: Sequence[Mapping[str, str]],
    level: float,
    options: ReadOptions,
    question: SpecQuestion | None = None,
    steps: bool = False,
) -> Predictions:
    """A point that lacks a variable says only where to ask the `question`."""
    if question and fitted.model.family and not question.of_mean:
        raise UsageError("family.spec")
    exposures = [name for name in weight_columns(fitted.model) if any(name in point for point in points)]
    needed = weight_columns(fitted.model)
    if fitted.model.family:
        needed = exposures
    elif question and question.of_mean:
        needed = []
    for name in needed:
        if lacking := [point for point in points if name not in point]:
            raise UsageError("at_weight", name=name, example=written_point({**lacking[0], name: "..."}))
    whole = [point for point in points if all(name in point for name in fitted.model.columns)]
    rows, predictions = (
        _predictions(fitted, whole, level, options) if whole else (None, RecordList[Prediction]())
    )
    searches = searches_of(fitted, points, question, level, options) if question else []
    weightless = sum(each.pred_low is None and each.conf_low is not None for each in predictions)
    notices = [Phrase("notice.no_weight", count=weightless)] if weightless and not fitted.model.family else []
    notices += per_unit(fitted, exposures)
    return Predictions(
        response=fitted.model.response_name,
        level=level,
        predictions=predictions,
        in_spec=RecordList(each for search in searches for each in search.stretches) if question else None,
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        notices=_notices(fitted, sum(each.extrapolated for each in predictions), notices),
    ).backed_by(PredictionsDetail(fitted, rows if steps else None, question, searches), fitted.inputs)


def _predictions(
    fitted: FittedModel, points: Sequence[Mapping[str, str]], level: float, options: ReadOptions
) -> tuple[Rows, RecordList[Prediction]]:
    weighted = all(name in point for point in points for name in weight_columns(fitted.model))
    predictor = Predictor(fitted, level, weighted, options)
    rows = predictor.rows(points_chunk(points, predictor, options))
    if len(rows.missing):
        raise UsageError("at_missing", point=written_point(points[rows.missing[0]]))
    by_point = zip(*(column.tolist() for column in _columns(predictor, rows)))
    return rows, RecordList(
        Prediction(**dict(zip(_column_names(fitted), values)), at=dict(point))
        for values, point in zip(by_point, points)
    )


def for_rows(fitted: FittedModel, new: Dataset, level: float) -> RowPredictions:
    given = [name for name in weight_columns(fitted.model) if matching(new.columns, name)]
    lacking = [name for name in weight_columns(fitted.model) if name not in given]
    if lacking and not fitted.model.family:
        raise DataError("new_weight", file=new.name, name=lacking[0])
    predictor = Predictor(fitted, level, not lacking, new.options, new.typed)
    request = predictor.design.request()
    if not request.numbers and not request.labels:
        request = request._replace(labels=(new.columns[0].name,))

    def compute(chunk: Chunk) -> list[Floats]:
        rows = predictor.rows(chunk)
        return [_for_every_row(rows, column) for column in _columns(predictor, rows)]

    # The first pass settles which rows are data, and finds any error before there is output.
    new.keep_pipes()
    outside = sum(new.map(request, lambda chunk: int(predictor.extrapolated(predictor.rows(chunk)).sum())))
    return RowPredictions(
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        predictions=RowTable(new, request, _column_names(fitted), compute),
        notices=_notices(fitted, outside, [*new.notices(), *per_unit(fitted, given)]),
    ).backed_by(None, [*new.locations, *fitted.inputs])


def _for_every_row(rows: Rows, column: Any) -> Any:
    if column.dtype == bool:
        return np.nan_to_num(rows.spread(column.astype(float)), nan=-1).astype(np.int8)
    return rows.spread(column)

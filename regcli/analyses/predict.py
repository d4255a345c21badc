"""regcli predict: values at new points, with confidence and prediction intervals."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from regcli.analyses.fit_blocks import equation
from regcli.analyses.job import Job
from regcli.analyses.notices import account_keys, fit_notices, usage
from regcli.analyses.predict_points import parse_points, points_chunk
from regcli.analyses.row_stream import row_stream
from regcli.errors import DataError, UsageError
from regcli.model.choice import ModelOptions, choose
from regcli.model.expressions import Variable, inverse, variables, written
from regcli.model.fitted import Fitted
from regcli.model.prediction import Prediction, Predictor
from regcli.model.saved import load
from regcli.model.summarise import summarise
from regcli.model.terms import Model
from regcli.reading.chunk import Chunk
from regcli.reading.columns import Column, matching
from regcli.reading.source import Source
from regcli.report.blocks import Block, Marked, Table
from regcli.report.report import Report, records_of
from regcli.words.phrase import Phrase, percent


def analyse(job: Job, at: Sequence[str] = (), new: str | None = None, saved: str | None = None) -> Report:
    if (at and new) or not (at or new or saved) or (saved and job.files and (at or new)):
        raise UsageError("predict_points")
    if new == "-" and not saved and job.files in ((), ("-",)):
        raise UsageError("stdin_twice")
    notices: list[Phrase] = []
    left_out: Mapping[str, str] = {}
    columns: Sequence[Column] = []
    if saved:
        if job.model != ModelOptions(level=job.model.level):
            raise UsageError("model_and_options")
        summary = load(saved)
    else:
        source = job.open()
        choice = choose(source, job.model)
        summary, _ = summarise(source, choice)
        notices, left_out, columns = source.notices(), choice.left_out, source.columns
    if summary.by:
        raise DataError("grouped_model", file=saved)
    fitted = Fitted(summary).require_answer()
    notices += fit_notices(fitted)
    if at:
        return _at_points(job, fitted, parse_points(at, summary.model, columns), notices, left_out)
    return _new_rows(job, fitted, job.open([new] if new else [], [*summary.model.variables]), notices)


def _predictor(job: Job, fitted: Fitted, weighted: bool, notices: list[Phrase]) -> Predictor:
    model = fitted.model
    if model.weights and not weighted:
        notices.append(Phrase("notice.unit_weight", weights=written(model.weights)))
    if not isinstance(model.response, Variable):
        key = "notice.original_scale" if inverse(model.response) else "notice.scale"
        notices.append(Phrase(key, response=model.response_name, name=variables(model.response)[0]))
    return Predictor(fitted, job.model.level, job.reading, weighted)


def _original(model: Model, found: Prediction) -> Prediction | None:
    """On the scale of the response's own column."""
    back = inverse(model.response)
    if back is None:
        return None
    with np.errstate(all="ignore"):
        fitted, *ends = map(back, found)
    for low in (0, 2):
        # An interval that spans a pole, as one for 1/y may, has no image.
        sound = (np.fmin(*ends[low : low + 2]) <= fitted) & (fitted <= np.fmax(*ends[low : low + 2]))
        ends[low : low + 2] = np.where(sound, np.sort(ends[low : low + 2], axis=0), np.nan)
    return Prediction(fitted, *ends)


def _new_rows(job: Job, fitted: Fitted, source: Source, notices: list[Phrase]) -> Report:
    weighted = all(matching(source.columns, name) for name in variables(fitted.model.weights))
    predictor = _predictor(job, fitted, weighted, notices)
    outside: list[int] = []

    def compute(chunk: Chunk) -> list[Any]:
        rows = predictor.rows(chunk)
        found, flags = predictor.predict(rows), predictor.extrapolated(rows)
        outside.append(int(flags.sum()))
        marks = np.nan_to_num(rows.spread(flags.astype(float)), nan=-1).astype(np.int8)
        return [*map(rows.spread, found), marks, *map(rows.spread, _original(fitted.model, found) or ())]

    def all_notices() -> list[Phrase]:
        return [
            *notices,
            *source.notices(),
            *[Phrase("notice.extrapolated", count=sum(outside))] * any(outside),
        ]

    names = [*Prediction._fields, "extrapolated"]
    if inverse(fitted.model.response):
        names += [f"original_{key}" for key in Prediction._fields]
    request = predictor.design.request()
    if not request.numbers and not request.labels:
        request = request._replace(labels=(source.columns[0].name,))
    rows = row_stream(source, request, "predictions", names, compute)
    return Report(Phrase("title.predict"), all_notices, lambda: account_keys(fitted.summary), rows=rows)


def _at_points(
    job: Job, fitted: Fitted, points: list[dict[str, str]], notices: list[Phrase], left_out: Mapping[str, str]
) -> Report:
    model = fitted.model
    weighted = all(name in point for point in points for name in variables(model.weights))
    predictor = _predictor(job, fitted, weighted, notices)
    rows = predictor.rows(points_chunk(points, predictor, job.reading))
    if len(rows.missing):
        raise UsageError(
            "at_missing", point=", ".join(f"{n}={v}" for n, v in points[rows.missing[0]].items())
        )
    found, outside = predictor.predict(rows), predictor.extrapolated(rows).tolist()
    original = _original(model, found)
    items = [
        {key: float(values[row]) for key, values in found._asdict().items()}
        | {"extrapolated": flag}
        | {
            f"original_{key}": float(values[row])
            for key, values in (original._asdict() if original else {}).items()
        }
        for row, flag in enumerate(outside)
    ]
    if any(outside):
        notices.append(Phrase("notice.extrapolated", count=sum(outside)))
    names = [name for name in points[0] if all(name in point for point in points)]

    def table(name: str, values: Prediction) -> Table:
        marked = [Marked(value, "!" * flag) for value, flag in zip(values.fitted.tolist(), outside)]
        columns: list[Sequence[object]] = [
            *([point[name] for point in points] for name in names),
            marked,
            *(v.tolist() for v in values[1:]),
        ]
        title = Phrase("predict.title", name=name, level=percent(job.model.level))
        headers = [*names, *(Phrase(f"predict.{key}") for key in Prediction._fields)]
        return Table(
            title, headers, columns, Phrase("predict.legend" + ".outside" * any(outside)), labels=len(names)
        )

    def blocks() -> Iterator[Block]:
        yield table(model.response_name, found)
        if original:
            yield table(variables(model.response)[0], original)
        yield equation(fitted)
        yield usage(fitted.summary, left_out)

    predictions = [{**item, "at": point} for item, point in zip(items, points)]
    document = {"response": model.response_name, "level": job.model.level, "predictions": predictions}
    document |= account_keys(fitted.summary)
    given: list[dict[str, object]] = [{name: point[name] for name in names} for point in points]
    return Report(
        Phrase("title.predict"),
        lambda: notices,
        lambda: document,
        lambda: records_of([point | item for point, item in zip(given, items)]),
        blocks,
    )

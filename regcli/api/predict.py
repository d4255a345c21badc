"""regcli.predict"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.data import as_inputs, open_inputs, open_memory, read_options
from regcli.api.keywords import Column, Data, ModelPredictKeywords, Names, Path, Points
from regcli.api.models import from_sums, level_of, open_model, require_no_model
from regcli.api.saved import named_fit
from regcli.errors import DataError, UsageError
from regcli.estimate.estimator import Ability, estimator_of
from regcli.estimate.fitted import FittedModel
from regcli.estimate.leverage import can_hide_extrapolation, measure_leverage
from regcli.estimate.points import for_each_group, parse_points
from regcli.numerals import is_numeral
from regcli.reading.dataset import Dataset
from regcli.reading.formats.typed_cells import label_of
from regcli.reading.options import Mentioned, ReadOptions
from regcli.results.fit import ModelResult
from regcli.results.predict import Predictions, RowPredictions, at_points, for_rows
from regcli.results.spec import SpecQuestion
from regcli.words.calls import Option


@command
def predict(
    data: Data = None,
    y: Column = None,
    *,
    at: Points | None = None,
    new: Data = None,
    model: "Path | ModelResult | Any" = None,
    by: Names | None = None,
    **keywords: Unpack[ModelPredictKeywords],
) -> Predictions | RowPredictions:
    """Values with confidence and prediction intervals, `at` some points or for the rows of `new`.

        predict("parts.csv", formula="size ~ speed", at={"speed": 52})
        predict(model="size.json", new=frame)
        predict("stability.csv", spec=(95, None), mean=True)

    The fit comes from `data`, or is a `model`: a fit, or the path of a saved one. `spec` asks for the x at
    which the prediction band, or with `mean` the confidence band, is within those limits.
    """
    if isinstance(data, ModelResult) and model is None:
        data, model = None, data
    points, spec = arguments.several(at), arguments.LIMITS.optional("spec", keywords.get("spec"))
    stated = model is not None or keywords.get("sums") is not None
    if stated and new is None and not points and not spec:
        data, new = None, data
    if bool(points or spec) == (new is not None) or (model is not None and data is not None):
        raise UsageError("predict_points")
    if keywords.get("mean") and not spec:
        raise UsageError("mean_alone")
    level, reading, steps = level_of(keywords, model), read_options(keywords), bool(keywords.get("steps"))
    if steps and (spec or new is not None):
        raise UsageError("unable", wanted=Option("--steps"), cause=Option("--spec" if spec else "--new"))
    if stated:
        fitted = _given_fit(model, data, y, by, keywords)
        reading = _with_meanings(reading, fitted.origin.data.options) if fitted.origin else reading
    else:
        if all("-" in (entry.path for entry in as_inputs(each) or ()) for each in (data, new)):
            raise UsageError("stdin_twice")
        problem = open_model(data, y, keywords, by)
        if by or can_hide_extrapolation(problem.choice.model):
            problem.data.keep_columns()
        fitted = problem.fit()
        measure_leverage(fitted)
        # These choose among the rows of the first table.
        reading = replace(reading, lines=None, exclude=(), where=())
    if new is not None:
        return for_rows(fitted, _open_new(new, fitted, reading), level)
    if reading.where:
        raise UsageError("unable", wanted=Option("--where"), cause=Option("--model"))
    if steps:
        abilities = Ability.SINGLE, Ability.SPLIT, Ability.EQUAL_VARIANCES
        estimator_of(fitted.sums, fitted.sandwich).require(Option("--steps"), *abilities)
    mark, numeric = reading.decimal or ".", fitted.model.number_columns
    given = [point for each in points for point in _as_text(each, mark, numeric)]
    columns = fitted.origin.data.columns if fitted.origin else ()
    parsed = for_each_group(parse_points(given, fitted.sums, columns, free=bool(spec)) or [{}], fitted.sums)
    question = spec and SpecQuestion(*spec, of_mean=bool(keywords.get("mean")))
    return at_points(fitted, parsed, level, reading, question, steps)


def _given_fit(
    model: Any, data: Data, y: Column, by: Names | None, keywords: ModelPredictKeywords
) -> FittedModel:
    if (sums := keywords.get("sums")) is not None:
        if model is not None:
            raise UsageError("unable", wanted=Option("--sums"), cause=Option("--model"))
        require_no_model(y, keywords, Option("--sums"), by)
        fitted = from_sums(sums, data, None, {}, None)
    else:
        require_no_model(y, keywords, Option("--model"), by)
        fitted = model.detail.fitted if isinstance(model, ModelResult) else named_fit(model)[0].solved()
    if not fitted.sums.has_means:
        raise UsageError("sums_means")
    # The fit's file may be gone by now, and a prediction needs only the sums.
    with suppress(DataError):
        measure_leverage(fitted)
    return fitted


def _with_meanings(own: ReadOptions, fit: ReadOptions) -> ReadOptions:
    """New cells mean what the fit's did, though their file may be laid out in another way."""
    return replace(
        own,
        na=own.na or fit.na,
        decimal=own.decimal or fit.decimal,
        date_order=own.date_order or fit.date_order,
    )


def _open_new(new: Data, fitted: FittedModel, reading: ReadOptions) -> Dataset:
    model = fitted.model
    needed = [*fitted.sums.by, *model.columns]
    inputs = as_inputs(new)
    # Words that name no file are the levels of a model's only column.
    if inputs and len(needed) == 1 and isinstance(new, list | tuple) and isinstance(new[0], str):
        inputs = inputs if any(os.path.exists(entry.path) for entry in inputs) else None
    if inputs:
        return open_inputs(inputs, reading, False, Mentioned(model.number_columns, every=True))
    if (
        getattr(new, "ndim", 0) == 1
        and hasattr(new, "iloc")
        and needed
        and all(name in new.index for name in needed)
    ):
        # One row of a frame.
        new = new.to_dict()
    if isinstance(new, Mapping):
        # A single value goes for every row.
        rows = max((len(cells) for cells in new.values() if arguments.is_several(cells)), default=1)
        new = {name: cells if arguments.is_several(cells) else [cells] * rows for name, cells in new.items()}
    elif not arguments.is_several(new) and not hasattr(new, "__arrow_c_stream__"):
        new = [new]
    meanings = _with_meanings(
        ReadOptions(lines=reading.lines, exclude=reading.exclude, where=reading.where), reading
    )
    return open_memory(new, {}, meanings, unnamed=needed[0] if len(needed) == 1 else "x").data


def _as_text(point: Any, mark: str, numeric: Sequence[str]) -> Sequence[str | Mapping[str, str]]:
    """A name may be given several values, one for each of several points."""
    if not isinstance(point, Mapping):
        return [_cell(point, mark, bool(numeric))]
    values = {str(name): arguments.several(value) or [None] for name, value in point.items()}
    lengths = {len(each) for each in values.values()} - {1}
    if len(lengths) > 1:
        raise UsageError("lengths", lengths=sorted(lengths))
    return [
        {name: _cell(each[row % len(each)], mark, name in numeric) for name, each in values.items()}
        for row in range(max(lengths, default=1))
    ]


def _cell(value: Any, mark: str, numeric: bool) -> str:
    text = label_of(int(value) if numeric and isinstance(value, bool | np.bool_) else value)
    return text.replace(".", mark) if is_numeral(text) and not isinstance(value, str) else text

"""What plot returns: a fit, and the points of its curve."""

import math
import os
from dataclasses import dataclass
from typing import TypeAlias

from regcli.errors import UsageError
from regcli.estimate.drawing import Diagram
from regcli.estimate.fitted import FittedModel
from regcli.report.page import CsvRows
from regcli.results.curves import CurveFit, curve_fit
from regcli.results.families import FamilyFit, family_fit
from regcli.results.fit import Fit, single_fit
from regcli.results.groups import GroupedFit, grouped_fit
from regcli.results.model import FitDetail, ModelResult, setting_of
from regcli.results.records import Record, RecordList
from regcli.words.phrase import Phrase


@dataclass(frozen=True, kw_only=True)
class CurvePoint(Record):
    group: str | None = None
    x: float
    fitted: float | None
    conf_low: float | None
    conf_high: float | None
    pred_low: float | None
    pred_high: float | None


class _Picture(ModelResult):
    command = "plot"
    curve: RecordList[CurvePoint]

    @property
    def title(self) -> Phrase:
        return Phrase("chart.scatter")

    def records(self) -> CsvRows:
        return self.curve.records()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the picture, as .png, .svg or .pdf."""
        if not os.fspath(path).lower().endswith((".png", ".svg", ".pdf")):
            raise UsageError("picture_extension", file=os.fspath(path))
        self.write(path)


@dataclass(frozen=True, kw_only=True)
class Plot(_Picture, Fit):
    curve: RecordList[CurvePoint]


@dataclass(frozen=True, kw_only=True)
class GroupedPlot(_Picture, GroupedFit):
    curve: RecordList[CurvePoint]


@dataclass(frozen=True, kw_only=True)
class CurvePlot(_Picture, CurveFit):
    curve: RecordList[CurvePoint]


@dataclass(frozen=True, kw_only=True)
class FamilyPlot(_Picture, FamilyFit):
    curve: RecordList[CurvePoint]


AnyPlot: TypeAlias = Plot | FamilyPlot | CurvePlot | GroupedPlot


def plot_of(fitted: FittedModel, diagram: Diagram, level: float) -> AnyPlot:
    detail = FitDetail(fitted, fitted.inference(level), diagram=diagram)
    setting = setting_of(fitted, level)
    if fitted.sums.by:
        return grouped_fit(GroupedPlot, detail, setting, curve=_curve_points(diagram))
    if fitted.model.curve:
        return curve_fit(CurvePlot, detail, setting, curve=_curve_points(diagram))
    if fitted.model.family:
        return family_fit(FamilyPlot, detail, setting, curve=_curve_points(diagram))
    return single_fit(Plot, detail, setting, curve=_curve_points(diagram))


def _curve_points(diagram: Diagram) -> RecordList[CurvePoint]:
    points = RecordList[CurvePoint]()
    across = diagram.frame.across
    for series, curve, fit, _ in diagram.traces if across or diagram.frame.variable else diagram.traces[:1]:
        name = " ".join(series.name) if isinstance(series.name, list) and len(diagram.traces) > 1 else None
        names = fit.levels[across] if across else [name] * len(curve.x)
        no_band = (curve.x * math.nan,) * 2
        columns = curve.x, curve.y, *(curve.confidence or no_band), *(curve.prediction or no_band)
        for group, x, fitted, conf_low, conf_high, pred_low, pred_high in zip(
            names, *(column.tolist() for column in columns)
        ):
            points.append(
                CurvePoint(
                    group=group,
                    x=x,
                    fitted=fitted,
                    conf_low=conf_low,
                    conf_high=conf_high,
                    pred_low=pred_low,
                    pred_high=pred_high,
                )
            )
    return points

"""Exact, streaming regression and correlation tables. Each command is a function.

>>> import regcli
>>> regcli.fit([1, 2, 3, 4, 5], [1, 3, 2, 5, 4]).slope
0.8
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regcli.api.agree import agree as agree
    from regcli.api.calibrate import calibrate as calibrate
    from regcli.api.corr import corr as corr
    from regcli.api.describe import describe as describe
    from regcli.api.diagnose import diagnose as diagnose
    from regcli.api.fit import fit as fit
    from regcli.api.merge import load as load
    from regcli.api.merge import merge as merge
    from regcli.api.plot import plot as plot
    from regcli.api.predict import predict as predict
    from regcli.api.residuals import residuals as residuals
    from regcli.api.select import select as select
    from regcli.api.table import correlation_table as correlation_table
    from regcli.errors import DataError as DataError
    from regcli.errors import UsageError as UsageError
    from regcli.results.absorbed import AbsorbedFit as AbsorbedFit
    from regcli.results.agree import Agreement as Agreement
    from regcli.results.calibrate import Calibration as Calibration
    from regcli.results.corr import Correlations as Correlations
    from regcli.results.curves import CurveFit as CurveFit
    from regcli.results.describe import Description as Description
    from regcli.results.diagnose import Diagnosis as Diagnosis
    from regcli.results.families import FamilyFit as FamilyFit
    from regcli.results.family_diagnosis import FamilyDiagnosis as FamilyDiagnosis
    from regcli.results.fit import Fit as Fit
    from regcli.results.groups import GroupedFit as GroupedFit
    from regcli.results.part import Part as Part
    from regcli.results.plot import CurvePlot as CurvePlot
    from regcli.results.plot import FamilyPlot as FamilyPlot
    from regcli.results.plot import GroupedPlot as GroupedPlot
    from regcli.results.plot import Plot as Plot
    from regcli.results.predict import Predictions as Predictions
    from regcli.results.predict import RowPredictions as RowPredictions
    from regcli.results.residuals import Residuals as Residuals
    from regcli.results.select import Selection as Selection
    from regcli.results.table import CorrelationTable as CorrelationTable

__version__ = "0.5.0"

# Each name loads on first use, so that `regcli --help` does not pay for NumPy, nor one command for another.
_EXPORTS = {
    "api.agree": ["agree"],
    "api.calibrate": ["calibrate"],
    "api.corr": ["corr"],
    "api.describe": ["describe"],
    "api.diagnose": ["diagnose"],
    "api.fit": ["fit"],
    "api.merge": ["load", "merge"],
    "api.plot": ["plot"],
    "api.predict": ["predict"],
    "api.residuals": ["residuals"],
    "api.select": ["select"],
    "api.table": ["correlation_table"],
    "errors": ["DataError", "UsageError"],
    "results.absorbed": ["AbsorbedFit"],
    "results.agree": ["Agreement"],
    "results.calibrate": ["Calibration"],
    "results.corr": ["Correlations"],
    "results.curves": ["CurveFit"],
    "results.describe": ["Description"],
    "results.diagnose": ["Diagnosis"],
    "results.families": ["FamilyFit"],
    "results.family_diagnosis": ["FamilyDiagnosis"],
    "results.fit": ["Fit"],
    "results.groups": ["GroupedFit"],
    "results.part": ["Part"],
    "results.plot": ["CurvePlot", "FamilyPlot", "GroupedPlot", "Plot"],
    "results.predict": ["Predictions", "RowPredictions"],
    "results.residuals": ["Residuals"],
    "results.select": ["Selection"],
    "results.table": ["CorrelationTable"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'regcli' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"regcli.{_MODULES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

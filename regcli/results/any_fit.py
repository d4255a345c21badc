"""The result that a fitted model gives. Each kind is loaded only if it is wanted."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from regcli.results.fit import Fit, single_fit
from regcli.results.model import FitDetail, FitSetting
from regcli.results.records import RecordList, notices_of
from regcli.words.phrase import Phrase

if TYPE_CHECKING:
    from regcli.results.curves import CurveFit
    from regcli.results.families import FamilyFit
    from regcli.results.groups import GroupedFit

SomeFit: TypeAlias = "Fit | CurveFit | FamilyFit | GroupedFit"


def result_of(detail: FitDetail, setting: FitSetting) -> SomeFit:
    if detail.fitted.sums.by:
        from regcli.results import groups

        if detail.fitted.sandwich and not detail.fitted.model.kind:
            untested = notices_of([Phrase("notice.robust_comparison")])
            setting = replace(setting, notices=RecordList([*setting.notices, *untested]))
        return groups.grouped_fit(groups.GroupedFit, detail, setting)
    if detail.fitted.model.curve:
        from regcli.results import curves

        return curves.curve_fit(curves.CurveFit, detail, setting)
    if detail.fitted.model.family:
        from regcli.results import families

        return families.family_fit(families.FamilyFit, detail, setting)
    if detail.fitted.model.absorb:
        from regcli.results.absorbed import absorbed_fit

        return absorbed_fit(detail, setting)
    return single_fit(Fit, detail, setting)

"""A fit with fixed effects."""

import math
from dataclasses import dataclass

from regcli.estimate.absorption import AbsorbedFitted
from regcli.results.fit import Fit, single_fit
from regcli.results.model import FitDetail, FitSetting


@dataclass(frozen=True, kw_only=True)
class AbsorbedFit(Fit):
    """`anova` splits the variation within the levels of `absorb`.

    `r_squared` counts what the levels explain too.
    """

    absorb: str
    levels: int
    singletons: int
    within_r_squared: float | None

    @property
    def intercept(self) -> None:
        """Each level has its own."""


def absorbed_fit(detail: FitDetail, setting: FitSetting) -> AbsorbedFit:
    fitted = detail.fitted
    assert isinstance(fitted, AbsorbedFitted)
    estimates, (levels, singletons, total, _) = fitted.estimates, fitted.absorbed
    unexplained = float(estimates.ss_residual[0]) / total if total else math.nan
    df = int(estimates.df_residual[0])
    return single_fit(
        AbsorbedFit,
        detail,
        setting,
        absorb=fitted.model.absorb,
        levels=levels,
        singletons=singletons,
        within_r_squared=float(estimates.r_squared[0]),
        r=math.sqrt(max(1 - unexplained, 0)),
        r_squared=1 - unexplained,
        adj_r_squared=1 - unexplained * (int(estimates.n[0]) - 1) / df if df else math.nan,
    )

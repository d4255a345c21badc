"""The range of a chart's axis, and round ticks on it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np

from regcli.arrays import Floats
from regcli.days import SECONDS_PER_DAY
from regcli.report.blocks import Chart, Curve, Series

# Days since 1970 that Python can write as dates.
_FIRST_DAY, _LAST_DAY = -700_000, 2_000_000
_MARGIN = 0.03


@dataclass(frozen=True)
class Scale:
    """On one that is `log`, the numbers are logarithms. With `levels`, they are places among those."""

    low: float
    high: float
    dates: bool = False
    log: bool = False
    levels: Sequence[str] = ()
    zone: float = 0
    blank: float | None = None

    @classmethod
    def around(cls, columns: Iterable[Floats], dates: bool = False, log: bool = False) -> "Scale":
        values = np.concatenate(list(columns))
        values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = max((high - low) * _MARGIN, abs(high) * 1e-14) if high > low else abs(high) * 0.1 or 1
        return cls(low - margin, high + margin, dates and _FIRST_DAY < low <= high < _LAST_DAY, log)

    def place(self, values: "Floats | float", cells: int) -> Floats:
        """Positions from 0 to `cells`."""
        return (np.asarray(values) - self.low) / (self.high - self.low) * cells

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.levels:
            return list(zip(map(float, range(len(self.levels))), self.levels))
        if self.zone:
            local = Scale(self.low + self.zone, self.high + self.zone, self.dates)
            return [(value - self.zone, label) for value, label in local.ticks(most)]
        if self.blank is not None:
            clear = self.blank + (self.high - self.blank) / 8
            return [(self.blank, "0"), *(tick for tick in self._log_ticks(most) if tick[0] > clear)]
        if self.log:
            return self._log_ticks(most)
        rough = (self.high - self.low) / max(most, 1)
        power = 10.0 ** math.floor(math.log10(rough))
        steps = [power * multiple for multiple in (1, 2, 5, 10)]
        if self.dates and rough < 1:
            steps = [minutes / 1440 for minutes in (1 / 60, 1 / 6, 1, 5, 15, 60, 180, 360, 720, 1440)]
        step = next(step for step in steps if step >= rough)
        values = [
            index * step for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]
        return [(value, self._label(value, step)) for value in values]

    def _log_ticks(self, most: int) -> list[tuple[float, str]]:
        if self.high - self.low < 0.8:
            plain = Scale(10**self.low, 10**self.high).ticks(most)
            return [(math.log10(value), label) for value, label in plain]
        decades = range(math.floor(self.low), math.floor(self.high) + 1)
        multiples = (1, 2, 5) if 3 * (self.high - self.low) <= most or self.high - self.low < 2 else (1,)
        step = 1 if len(multiples) > 1 else math.ceil((self.high - self.low) / max(most, 1))
        ticks = [
            (decade + math.log10(each), each, decade)
            for decade in decades
            if decade % step == 0
            for each in multiples
        ]
        return [
            (place, f"{each * 10.0**decade:g}" if -5 < decade < 6 else f"{each}e{decade}")
            for place, each, decade in ticks
            if self.low <= place <= self.high
        ]

    def _label(self, value: float, step: float) -> str:
        if self.dates:
            moment = datetime(1970, 1, 1) + timedelta(seconds=round(value * SECONDS_PER_DAY))
            if step >= 1:
                return moment.strftime("%Y-%m-%d")
            return moment.strftime("%m-%d %H:%M" if step >= 1 / 1440 else "%H:%M:%S")
        places = -math.floor(math.log10(step) + 1e-9)
        if -8 < places < 7 or not value:
            return f"{value + 0.0:.{max(places, 0) if value or places < 7 else 0}f}"
        return f"{value:.{min(max(math.floor(math.log10(abs(value)) + 1e-9) + places, 0), 16)}e}"


def chart_scales(chart: Chart) -> tuple[Scale, Scale]:
    """They hold every point and the fitted curves; bands may run off the edge."""
    parts: list[Series | Curve] = [*chart.series, *chart.curves, *chart.guides]
    y = Scale.around((part.y for part in parts), log=chart.y_log)
    if chart.x_levels:
        return Scale(-0.5, len(chart.x_levels) - 0.5, levels=chart.x_levels), y
    x = Scale.around((part.x for part in parts), chart.x_dates, chart.x_log)
    return replace(x, zone=chart.x_zone, blank=chart.x_blank), y

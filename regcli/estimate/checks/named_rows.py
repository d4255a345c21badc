"""Findings that name rows: outliers, and rows on which too much of the fit rests."""

import numpy as np

from regcli.arrays import Mask
from regcli.core.departures import FULL_LEVERAGE
from regcli.estimate.checks.conclusion import Conclusion
from regcli.estimate.checks.faults import Examination, Faults
from regcli.estimate.checks.sample import MOST_EXTREMES, Sample
from regcli.estimate.checks.suggestions import Suggestions
from regcli.estimate.fitted import FittedModel
from regcli.words.calls import Option
from regcli.words.phrase import Phrase, Probability, first_of

_LINES_SHOWN = 8


class NamedRows:
    """`sample` is `every_row` without any mere repeats."""

    def __init__(self, fitted: FittedModel, sample: Sample, every_row: Sample) -> None:
        self._fitted = fitted
        self._model = fitted.model
        self._suggestions = Suggestions(fitted)
        self._sample, self._every_row = sample, every_row

    def _lines(self, rows: Mask) -> list[int | str]:
        every = self._every_row
        if len(every) > len(self._sample):
            flagged = set(self._sample.keys()[rows].tolist())
            rows = np.array([key in flagged for key in every.keys().tolist()])
        return every.line_names(rows, self._fitted.require_origin().data)

    def _about_rows(self, key: str, rows: Mask, excluded: bool = True, **values: object) -> Conclusion | None:
        if not (lines := self._lines(rows)):
            return None
        # Of a large table, only the most extreme rows are at hand.
        every = self._sample.drawn.all() or np.count_nonzero(rows & ~self._sample.drawn) < MOST_EXTREMES
        text = Phrase(
            key if every else "finding.outliers.many",
            count=len(lines),
            lines=first_of(lines[:_LINES_SHOWN], len(lines)),
            **values,
        )
        # A line of a folded table holds other rows too, which --exclude would take with it.
        if not excluded or set(lines) & set(
            self._lines(~rows & np.isin(self._sample.lines, self._sample.lines[rows]))
        ):
            return Conclusion(text, None, lines)
        remedy = (
            self._suggestions.excluding(lines)
            if every
            else self._suggestions.call("residuals", Option("--influence"))
        )
        return Conclusion(text, remedy, lines)

    def outliers(self, rows: Mask, partners: Mask) -> Conclusion | None:
        if partners.any():
            return self._about_rows("finding.outliers.among", rows | partners, excluded=False)
        return self._about_rows("finding.outliers", rows)

    def far(self, rows: Mask) -> Conclusion | None:
        return self._about_rows("finding.influence", rows)

    def decisive(self, examination: Examination, faults: Faults) -> Conclusion | None:
        if (
            faults.outliers.any()
            or self._model.curve
            or not (self._model.intercept and self._sample.variables)
        ):
            return None
        if (decisive := examination.decisive(self._sample.response * self._sample.roots)) is None:
            return None
        rows, p_value = decisive
        return self._about_rows("finding.leverage.decisive", rows, p=Probability(p_value))

    def unchecked(self) -> Conclusion | None:
        """A level with only a row or two of its own is no surprise, and its wide interval shows."""
        sample = self._sample
        alone = sample.leverage > FULL_LEVERAGE
        for codes in sample.levels.values():
            alone &= np.bincount(codes)[codes] > 1 + len(sample.variables)
        enough = self._fitted.estimates.df_residual[0] >= 3 and bool(sample.variables)
        return self._about_rows("finding.leverage", alone, excluded=False) if enough else None

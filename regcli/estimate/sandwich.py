"""Standard errors that allow the variance to differ between rows. They take a second pass."""

import numpy as np

from regcli.arrays import Floats
from regcli.core.covariance import Sandwich
from regcli.core.influence import robust_squares
from regcli.design.rows import Rows
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel


class SandwichSums:
    def __init__(self, kind: str, fitted: FittedModel) -> None:
        self._kind, self._estimates = kind, fitted.estimates
        self._evaluator = Evaluator(fitted, fitted.require_origin().design, coordinates=True)
        sd, size = fitted.estimates.residual_sd, len(fitted.names)
        self._scale = np.where(sd > 0, sd, 1)
        self._middle = np.zeros((len(sd), size, size))

    def add(self, rows: Rows) -> Floats:
        groups, estimates = self._evaluator.groups(rows), self._estimates
        middle = np.zeros(self._middle.shape)
        for part, outputs in self._evaluator.slices(rows):
            group = groups if isinstance(groups, int) else groups[part]
            if rows.weights is not None:
                outputs *= np.sqrt(rows.weights[part])
            residuals, basis = outputs[1] / self._scale[group], outputs[2:]
            leverage = np.einsum("kr,kr->r", basis, basis)
            squares = robust_squares(
                self._kind, residuals, leverage, estimates.n[group], estimates.df_residual[group]
            )
            weighted = basis * (squares if rows.counts is None else squares * rows.counts[part])
            if isinstance(group, int):
                middle[0] += weighted @ basis.T
            else:
                np.add.at(middle, group, np.einsum("ar,br->rab", weighted, basis))
        return middle

    def merge(self, part: Floats) -> None:
        self._middle += part

    def value(self) -> Sandwich:
        return Sandwich(self._kind, self._middle)

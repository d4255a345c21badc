"""Standard errors that allow the variance to differ between rows. They take a second pass."""

import numpy as np

from regcli.arrays import Floats
from regcli.core.influence import robust_squares
from regcli.model.design import Design
from regcli.model.fitted import Fitted, Projector
from regcli.reading.chunk import Chunk
from regcli.reading.source import Source


def robust_errors(source: Source, design: Design, fitted: Fitted, kind: str, again: bool) -> Floats:
    """The sandwich is summed in orthonormal coordinates, where doubles are enough."""
    projector, fit = Projector(fitted, design, coordinates=True), fitted.fit
    scale = np.where(fit.residual_sd > 0, fit.residual_sd, 1)
    size = len(fitted.names)

    def work(chunk: Chunk) -> Floats:
        rows = design.rows(chunk)
        groups = projector.groups(rows)
        meat = np.zeros((len(scale), size, size))
        for part, outputs in projector.slices(rows):
            group = groups if isinstance(groups, int) else groups[part]
            if rows.weights is not None:
                outputs *= np.sqrt(rows.weights[part])
            basis = outputs[2:]
            leverage = np.einsum("kr,kr->r", basis, basis)
            squares = robust_squares(
                kind, outputs[1] / scale[group], leverage, fit.n[group], fit.df_residual[group]
            )
            weighted = basis * (squares if rows.counts is None else squares * rows.counts[part])
            if isinstance(group, int):
                meat[0] += weighted @ basis.T
            else:
                np.add.at(meat, group, np.einsum("ar,br->rab", weighted, basis))
        return meat

    meat = sum(source.scan(design.request(), work, again))
    loadings, units = projector.projection.estimate_loadings()
    variances = np.maximum((meat @ loadings * loadings).sum(axis=1), 0)
    return np.where(np.isnan(fit.std_errors), np.nan, np.sqrt(variances) * units * scale[:, None])

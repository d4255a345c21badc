"""A fit applied to rows: fitted values, residuals and orthonormal coordinates.

Each is a combination of the design columns in which nearly everything may cancel, as it does for a
timestamp or a high degree. So the coefficients are cut into slices whose products with the limbs are
exact, and the cancellation happens before anything is rounded.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from regcli.arrays import BigInts, Floats, Ints
from regcli.core.exact import LIMB_BITS
from regcli.core.rounding import bit_lengths, exponent, ratio
from regcli.core.solution import Solution
from regcli.core.sums import Codes, ColumnSet, centred_squares
from regcli.lazy import lazy

_SLICE_BITS = 22
# Outputs are scaled to a typical size of 1. Coefficients are exact to 2^-22, and rounded below that.
_FRACTION_BITS = _SLICE_BITS + 62
_NOISE = 2.0**-50


def _orthogonal_axes(fit: Solution) -> tuple[BigInts, BigInts]:
    """Combinations of the columns, and their sums of squares."""
    axes = np.delete(np.arange(fit.kept.shape[1]), list(fit.levels))
    return fit.factors.rows[:, axes] * fit.kept[:, axes, None].astype(object), fit.factors.pivots[:, axes]


def _repeats(fit: Solution) -> tuple[BigInts, BigInts]:
    """Likewise, of a fit with no groups. A column with no spread has none."""
    matrix, lost = fit.products.matrix, np.flatnonzero(~fit.kept[0])
    spreads = matrix[:, lost, lost]
    if fit.intercept:
        spreads = fit.products.clean(centred_squares(matrix, lost.tolist()))
    return fit.factors.rows[:, lost] * (spreads != 0)[:, :, None].astype(object), spreads


class Projection:
    """Outputs are the fitted value, the residual and, with `coordinates`, the row in an orthonormal basis.

    The squared length of those coordinates, times the row's weight, is its leverage. Those along the
    levels of a category that was taken first are left out, since each row has only one.

    With `repeats`, the coordinates are instead how far a row is from repeating earlier columns, for each
    column that does so in the fit. They are scaled as if by that column's own spread.
    """

    def __init__(self, fit: Solution, coordinates: bool, repeats: bool = False) -> None:
        self._fit = fit
        products, factors = fit.products, fit.factors
        residual = factors.rows[:, -1:].copy()
        fitted = -residual
        fitted[:, :, -1] = 0
        residual[factors.pivots[:, -1] == 0] = 0
        # Where the fit is perfect, resolve fitted values far below the size of the response.
        spread = np.where(
            factors.pivots[:, -1:] == 0, products.matrix[:, -1:, -1] >> 60, factors.pivots[:, -1:]
        )
        rows, squares = [fitted, residual], [spread, spread]
        if coordinates:
            axes, self._axis_squares = _repeats(fit) if repeats else _orthogonal_axes(fit)
            rows.append(axes)
            squares.append(self._axis_squares)
        self._rows = np.concatenate(rows, axis=1)
        # 2^-gain is the typical size of an output in the scaled units of `products`.
        sizes = np.hstack(squares)
        self._gains = (products.precision - bit_lengths(sizes) + bit_lengths(fit.total_weight)[:, None]) // 2
        self._gains[sizes == 0] = 0
        response = products.scales[-1]
        self._response_bits = exponent(response)
        self._response = response / Fraction(2) ** self._response_bits
        self._slices: dict[tuple[bytes, Fraction], Floats] = {}

    @property
    def outputs(self) -> int:
        return self._rows.shape[1]

    @lazy
    def _output_scales(self) -> Floats:
        """What turns each scaled output into its own units: (outputs, groups)."""
        products = self._fit.products
        scales = np.ldexp(1.0, self._response_bits - self._gains[:, :2].astype(int))
        if self.outputs > 2:
            squares = self._axis_squares << np.maximum(2 * self._gains[:, 2:], 0)
            whole = 1 << products.precision + np.maximum(-2 * self._gains[:, 2:], 0)
            scales = np.hstack([scales, np.nan_to_num(np.sqrt(ratio(whole, squares, 1 / products.weight)))])
        return scales.T

    def apply(
        self, column_sets: Sequence[ColumnSet], columns: Sequence[Ints], groups: Codes | None = None
    ) -> Floats:
        """The outputs, a row of the result each.

        `columns` gives, for each class of each column_set, its column in the fit, or -1 for none.
        """
        rows = column_sets[0].values.rows
        plain, coded, depths = [], [], 0
        for column_set, index in zip(column_sets, columns):
            for place, limb in enumerate(column_set.values.limbs):
                slices = self._cut(index, column_set.values.unit * (1 << place * LIMB_BITS))
                depths = max(depths, len(slices))
                if groups or column_set.codes:
                    cells = (groups.rows * len(index) if groups else 0) + (
                        column_set.codes.rows if column_set.codes else 0
                    )
                    coded.append((slices, limb, cells))
                else:
                    plain.append((slices, limb))
        limbs = np.array([limb for _, limb in plain]).reshape(-1, rows)
        zeros = np.zeros((self.outputs, 1))
        total = np.zeros((self.outputs, rows))
        for depth in reversed(range(depths)):
            weights = [slices[depth] if depth < len(slices) else zeros for slices, _ in plain]
            part = np.hstack(weights) @ limbs if plain else np.zeros_like(total)
            for slices, limb, cells in coded:
                if depth < len(slices):
                    part += slices[depth].take(cells, axis=1) * limb
            total += part
        total[:2][np.abs(total[:2]) < _NOISE] = 0
        total *= self._output_scales.take(groups.rows, axis=1) if groups else self._output_scales
        return total

    def _cut(self, columns: Ints, place_value: Fraction) -> Floats:
        """A limb's coefficients as (slices, outputs, groups · classes), the smallest slice first."""
        key = columns.tobytes(), place_value
        if key not in self._slices:
            products = self._fit.products
            whole: BigInts = np.zeros((*self._gains.shape, len(columns)), object)
            for code in np.flatnonzero(columns >= 0):
                factor = place_value / products.scales[columns[code]]
                for part, scale in ((slice(2), factor * self._response), (slice(2, None), factor)):
                    whole[:, part, code] = (
                        self._rows[:, part, columns[code]] * scale.numerator // scale.denominator
                    )
            shifts = products.precision - _FRACTION_BITS - self._gains
            whole = (whole >> shifts[:, :, None]).swapaxes(0, 1).reshape(self.outputs, -1)
            slices: list[Floats] = []
            width, place = _FRACTION_BITS - _SLICE_BITS, -_FRACTION_BITS
            while not slices or whole.any():
                rest = whole + (1 << width - 1) >> width
                slices.append((whole - (rest << width)).astype(float) * 2.0**place)
                whole, place, width = rest, place + width, _SLICE_BITS
            self._slices[key] = np.array(slices)
        return self._slices[key]

"""Years divided into cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from .._base.arrays import Array
from .._base.year_arrays import MAX_STEPS, check_span, is_closed, known_ends, stretches
from .._ensemble.blurring import Geometry

N_CELLS = 192
# The ridge strength that a range adds if it is one standard deviation wide, or wider.
VAGUENESS = 1.5
# This share of the cells is spread evenly over the years. The rest follow the documents.
EVEN_CELLS = 0.2
RANGES_AT_ONCE = 4096


@dataclass(frozen=True)
class Timeline(Geometry, stored_as="timeline"):
    """The corpus's period, in cells of whole steps that are narrowest where documents are dense."""

    edges: Array
    scale: float  # the standard deviation of the corpus's years, which is the unit of every blur
    step: float = 1  # the smallest unit of time, in years
    blur: float = 0.12
    even_share: float = 0.2
    # In `smooth_shares`, this broad blur takes over in years that have no documents near them.
    gap_blur: float = 0.5
    gap_weight: float = 0.01

    @classmethod
    def covering(cls, ranges: Array, weights: Array, step: float = 1) -> Self:
        ends = known_ends(ranges)
        check_span(ends, step)
        ends = ends / step
        # The extremes are clipped, so that one mistyped year does not set the scale.
        clipped = np.clip(ends, *np.quantile(ends, [0.005, 0.995])).ravel()
        scale = max(float(np.cov(clipped, aweights=np.repeat(weights, 2), ddof=0)) ** 0.5, 1.0)
        step_edges = np.arange(round(ends.min()), round(ends.max()) + 2) - 0.5
        shares = _share_of_cells(ends, weights, scale, step_edges)
        cuts = np.searchsorted(np.cumsum(shares), np.arange(1, N_CELLS) / N_CELLS) + 1
        return cls(step * step_edges[np.unique([0, *cuts, len(shares)])], step * scale, step)

    @property
    def years(self) -> Array:
        first, end = np.rint(self.edges[[0, -1]] / self.step + 0.5).astype(int)
        return np.arange(first, end) * self.step

    @cached_property
    def widths(self) -> Array:
        return np.diff(self.edges)

    @property
    def centers(self) -> Array:
        return self.edges[:-1] + self.widths / 2

    @cached_property
    def positions(self) -> Array:
        """The centres, in standard deviations from their mean."""
        return ((self.centers - self.centers.mean()) / self.scale).astype(np.float32)

    @cached_property
    def even(self) -> Array:
        return (self.widths / self.widths.sum()).astype(np.float32)

    def allowed(self, ranges: Array) -> Array:
        """The share of each cell that lies in each range."""
        starts, ends = stretches(ranges, self.step).T[:, :, None]
        overlaps = np.minimum(ends, self.edges[1:]) - np.maximum(starts, self.edges[:-1])
        return (np.maximum(overlaps, 0) / self.widths).astype(np.float32)

    def targets(self, ranges: Array) -> sparse.csr_array:
        """Each range as a distribution over the cells.

        A closed range is spread evenly over its years. An open one follows the closed ones.
        """
        pieces = np.array_split(ranges, 1 + len(ranges) // RANGES_AT_ONCE)
        allowed = sparse.vstack([sparse.csr_array(self.allowed(piece)) for piece in pieces])
        even, closed = _normalized(allowed.multiply(self.widths)), is_closed(ranges)
        if closed.all():
            return even
        usual = (closed @ even) @ self.blur_matrix(self.blur) + self.even
        likely = _normalized(allowed.multiply(usual))
        return _normalized(even.multiply(closed[:, None]) + likely.multiply(~closed[:, None]))

    def vagueness(self, ranges: Array) -> Array:
        """How much less each range is to be trusted than the narrowest one."""
        widths = np.minimum(np.ptp(ranges, axis=1) / self.scale, 1)
        return VAGUENESS * (widths - widths.min())

    def distances_from(self, curves: Array) -> Array:
        return np.abs(self.positions - (curves @ self.positions)[:, None])

    def _spread(self, blur: float) -> Array:
        return np.diff(ndtr((self.edges - self.centers[:, None]) / self.scale / blur))

    def smooth_shares(self, part: Array, whole: Array, years: Array) -> Array:
        """For each year, the share that some documents have of all. Both are summed by cell."""
        blur = self.blur_matrix(self.blur).astype(float)
        blur += self.gap_weight * self.blur_matrix(self.gap_blur) + 1e-12
        return np.interp(years, self.centers, np.minimum(part @ blur / (whole @ blur), 1))

    def _check_loaded(self) -> None:
        if not len(self.widths) or not self.widths.min() > self.step / 2 > 0:
            raise ValueError("its years are out of order")
        if not self.widths.sum() <= 30 * MAX_STEPS * self.step or len(self.widths) > 10 * N_CELLS:
            raise ValueError("its years span too long")


def _share_of_cells(ends: Array, weights: Array, scale: float, step_edges: Array) -> Array:
    """How the cells should be shared among the years."""
    # Precisely dated documents count most, since narrow cells can tell only those apart.
    sharpness = weights / (np.ptp(ends, axis=1) + 0.1 * scale)
    # Each document is smeared over a tenth of a standard deviation on either side.
    offsets = np.linspace(-0.1, 0.1, 21) * scale
    weights = np.repeat(sharpness[:, None], len(offsets), axis=1)
    counts, _ = np.histogram(ends.mean(axis=1)[:, None] + offsets, step_edges, weights=weights)
    return (1 - EVEN_CELLS) * counts / counts.sum() + EVEN_CELLS / len(counts)


def _normalized(matrix: sparse.sparray) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix.multiply(1 / matrix.sum(axis=1)[:, None]), dtype=np.float32)
    scaled.eliminate_zeros()
    return scaled

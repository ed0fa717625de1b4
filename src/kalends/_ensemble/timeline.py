"""Years divided into cells, and distributions over those cells."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from .._base.arrays import Array
from .._base.years import is_closed, known_ends
from .._native import core
from .._results.distributions import HALF_YEARS, DateDistributions
from .._storage import Stored

N_CELLS = 192
MAX_SPAN = 20_000
# How far the cells run on past the documents, in standard deviations of their years. The second
# margin is added at an end where some range is open.
MARGIN, OPEN_MARGIN = 0.25, 0.5
# The ridge strength that a range adds if it is one standard deviation wide, or wider.
VAGUENESS = 1.5
# This share of the cells is spread evenly over the years. The rest follow the documents.
EVEN_CELLS = 0.2
RANGES_AT_ONCE = 4096


@dataclass(frozen=True)
class Timeline(Stored, stored_as="timeline"):
    """Each cell is a run of whole years. Cells are narrowest where the documents are densest."""

    edges: Array
    scale: float  # the standard deviation of the corpus's years, which is the unit of every blur
    # The corpus's own distribution is smoothed by this blur, and mixed with an even one.
    blur: float = 0.12
    even_share: float = 0.2
    # In `smooth_shares`, this broad blur takes over in years that have no documents near them.
    gap_blur: float = 0.5
    gap_weight: float = 0.01

    @classmethod
    def covering(cls, ranges: Array) -> Self:
        ends = known_ends(ranges)
        if np.ptp(ends) > MAX_SPAN or np.abs(ends).max() > 1e9:
            raise ValueError(
                f"The years run from {ends.min():.0f} to {ends.max():.0f}; the limit is a span "
                f"of {MAX_SPAN:,}. Give years, not full dates, and NaN for what is unknown."
            )
        # The extremes are clipped, so that one mistyped year does not set the scale.
        scale = max(float(np.clip(ends, *np.quantile(ends, [0.005, 0.995])).std()), 1.0)
        before, after = scale * (MARGIN + OPEN_MARGIN * np.any(np.isinf(ranges), axis=0))
        year_edges = np.arange(round(ends.min() - before), round(ends.max() + after) + 2) - 0.5
        shares = _share_of_cells(ends, scale, year_edges)
        cuts = np.searchsorted(np.cumsum(shares), np.arange(1, N_CELLS) / N_CELLS)
        return cls(year_edges[np.unique([0, *cuts, len(shares)])], scale)

    @property
    def years(self) -> Array:
        return np.arange(round(self.edges[0] + 0.5), round(self.edges[-1] + 0.5))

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
        """The distribution that favours no year."""
        return (self.widths / self.widths.sum()).astype(np.float32)

    @property
    def scale_share(self) -> float:
        """The share of the whole timeline that one standard deviation covers."""
        return self.scale / float(self.widths.sum())

    def allowed(self, ranges: Array) -> Array:
        """The share of each cell that lies in each range."""
        starts, ends = (ranges + HALF_YEARS).T[:, :, None]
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

    def blur_matrix(self, blur: float) -> Array:
        """The matrix that spreads each cell's mass by a normal distribution of this width."""
        if blur not in self._blur_matrices:
            masses = np.diff(ndtr((self.edges - self.centers[:, None]) / self.scale / blur))
            masses[masses < 1e-9] = 0  # Denormal numbers would slow every product.
            masses /= masses.sum(axis=1, keepdims=True)
            self._blur_matrices[blur] = masses.astype(np.float32)
        return self._blur_matrices[blur]

    @cached_property
    def _blur_matrices(self) -> dict[float, Array]:
        return {}

    def background(self, prior: Array) -> Array:
        """What is known of a date before the text is read."""
        smooth = prior @ self.blur_matrix(self.blur)
        return (1 - self.even_share) * smooth + self.even_share * self.even

    def smooth_shares(self, part: Array, whole: Array) -> Array:
        """For each year, the share that some documents have of all. Both are summed by cell."""
        blur = self.blur_matrix(self.blur).astype(float)
        blur += self.gap_weight * self.blur_matrix(self.gap_blur) + 1e-12
        return np.interp(self.years, self.centers, np.minimum(part @ blur / (whole @ blur), 1))

    def _check_loaded(self) -> None:
        if not len(self.widths) or not self.widths.min() >= 1:
            raise ValueError("its years are out of order")
        if not self.widths.sum() <= 3 * MAX_SPAN or len(self.widths) > 10 * N_CELLS:
            raise ValueError("its years span too long")


@dataclass(frozen=True, eq=False)
class CellDistributions(DateDistributions):
    """Each text's probability of each cell, spread evenly over the cell's years."""

    timeline: Timeline
    masses: Array

    @property
    def grid(self) -> Array:
        return self.timeline.years

    def __len__(self) -> int:
        return len(self.masses)

    def __getitem__(self, rows: Array) -> Self:
        return replace(self, masses=self.masses[rows])

    def below(self, points: Array) -> Array:
        return core.mass_below(self.masses, self.timeline.edges, points)

    def quantiles(self, shares: Array, limits: Array) -> Array:
        first, last = self.below(limits + HALF_YEARS).T[:, :, None]
        return core.quantiles(self.masses, self.timeline.edges, first + (last - first) * shares)

    def by_year(self, limits: Array) -> Array:
        widths, (earliest, latest) = self.timeline.widths, limits.T[:, :, None]
        shares = np.repeat(self.masses / widths, np.rint(widths).astype(int), axis=1)
        shares *= (self.grid > earliest - 1) & (self.grid < latest + 1)
        return shares

    def spreads(self) -> Array:
        """The logarithm of each distribution's interquartile range."""
        shares = np.full((len(self), 2), [0.25, 0.75])
        first, third = core.quantiles(self.masses, self.timeline.edges, shares).T
        return np.log(third - first)


def _share_of_cells(ends: Array, scale: float, year_edges: Array) -> Array:
    """How the cells should be shared among the years."""
    # Precisely dated documents count most, since narrow cells can tell only those apart.
    sharpness = 1 / (np.ptp(ends, axis=1) + 0.1 * scale)
    # Each document is smeared over a tenth of a standard deviation on either side.
    offsets = np.linspace(-0.1, 0.1, 21) * scale
    weights = np.repeat(sharpness[:, None], len(offsets), axis=1)
    counts, _ = np.histogram(ends.mean(axis=1)[:, None] + offsets, year_edges, weights=weights)
    return (1 - EVEN_CELLS) * counts / counts.sum() + EVEN_CELLS / len(counts)


def _normalized(matrix: sparse.sparray) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix.multiply(1 / matrix.sum(axis=1)[:, None]), dtype=np.float32)
    scaled.eliminate_zeros()
    return scaled

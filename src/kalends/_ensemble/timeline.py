"""Years as cells. Year y is the stretch from y - 1/2 to y + 1/2."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from .._base.arrays import Array
from .._native import core
from .._storage import Fields
from .evidence import Evidence
from .pool import Cells

N_CELLS = 192
MAX_SPAN = 20_000
# Widths and margins are in standard deviations of the corpus's years.
BLURS = (0.008, 0.03, 0.12, 0.5)
MARGIN = 0.25
# The ridge strength that a range of one standard deviation or more adds.
VAGUENESS = 1.5
# This share of the cells, and of the prior, is spread evenly; the rest follows the documents.
EVEN_SHARE = 0.2
# The log-linear rule that a corpus too small to learn from is left with, for each blur.
RIDGE_RULE, VOTE_RULE = (0.1, 0.3, 0.6, 0.6), (0.0, 0.1, 0.2, 0.2)


@dataclass(frozen=True)
class Timeline(Fields):
    """Cells are whole years, and narrowest where the documents are densest."""

    edges: Array
    scale: float

    @classmethod
    def covering(cls, ranges: Array) -> Self:
        ends = np.where(np.isfinite(ranges), ranges, ranges[:, ::-1])
        if np.ptp(ends) > MAX_SPAN or np.abs(ends).max() > 1e9:
            raise ValueError(
                f"The years run from {ends.min():.0f} to {ends.max():.0f}; the limit is a span "
                f"of {MAX_SPAN:,}. Give years, not full dates, and NaN for what is unknown."
            )
        # One mistyped year must not set the scale.
        scale = max(float(np.clip(ends, *np.quantile(ends, [0.005, 0.995])).std()), 1.0)
        margin: Any = MARGIN * scale + scale * np.isinf(ranges).any(axis=0) / 2
        years = np.arange(round(ends.min() - margin[0]), round(ends.max() + margin[1]) + 2) - 0.5
        # Precisely dated documents are the ones that narrow cells can tell apart.
        sharpness = 1 / (ends[:, 1] - ends[:, 0] + 0.1 * scale)
        spread = ends.mean(axis=1)[:, None] + np.linspace(-0.1, 0.1, 21) * scale
        counts = np.histogram(spread, years, weights=np.repeat(sharpness[:, None], 21, 1))[0]
        shares = (1 - EVEN_SHARE) * counts / counts.sum() + EVEN_SHARE / len(counts)
        cuts = np.searchsorted(np.cumsum(shares), np.arange(1, N_CELLS) / N_CELLS)
        return cls(years[np.unique([0, *cuts, len(counts)])], scale)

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
    def even(self) -> Array:
        """The distribution that favours no year."""
        return (self.widths / self.widths.sum()).astype(np.float32)

    @cached_property
    def places(self) -> Array:
        """The centres, in standard deviations from their mean."""
        return ((self.centers - self.centers.mean()) / self.scale).astype(np.float32)

    def allowed(self, ranges: Array) -> Array:
        """The share of each cell that lies in each range."""
        # Many documents have the same range. As complex numbers, ranges sort quickly.
        pairs = np.ascontiguousarray(ranges, float).view(complex)[:, 0]
        pairs, places = np.unique(pairs, return_inverse=True)
        ends = np.minimum(pairs.imag[:, None] + 0.5, self.edges[1:])
        starts = np.maximum(pairs.real[:, None] - 0.5, self.edges[:-1])
        return (np.maximum(ends - starts, 0) / self.widths).astype(np.float32)[places]

    def targets(self, ranges: Array) -> sparse.csr_array:
        """Each range as a distribution: even if closed, and like the closed ones if open."""
        closed: Any = np.isfinite(ranges).all(axis=1)
        pieces = np.array_split(ranges, 1 + len(ranges) // 4096)
        allowed = sparse.vstack([sparse.csr_array(self.allowed(piece)) for piece in pieces])
        even = _normalized(allowed.multiply(self.widths))
        if closed.all():
            return even
        usual = (closed @ even) @ self.blurs[2] + self.even
        likely = _normalized(allowed.multiply(usual))
        return _normalized(even.multiply(closed[:, None]) + likely.multiply(~closed[:, None]))

    def vagueness(self, ranges: Array) -> Array:
        """How much less than the best each range says."""
        widths = np.minimum((ranges[:, 1] - ranges[:, 0]) / self.scale, 1)
        return VAGUENESS * (widths - widths.min())

    @cached_property
    def blurs(self) -> Array:
        """For each width, the matrix that spreads each cell's mass over the cells."""
        gaps = (self.edges - self.centers[:, None]) / self.scale
        masses = np.diff(ndtr(gaps / np.array(BLURS)[:, None, None]))
        masses[masses < 1e-9] = 0
        return (masses / masses.sum(axis=2, keepdims=True)).astype(np.float32)

    def background(self, prior: Array) -> Array:
        """What is known of a date without the text."""
        return (1 - EVEN_SHARE) * (prior @ self.blurs[2]) + EVEN_SHARE * self.even

    def describe(self, evidence: Evidence) -> Cells:
        prior, vote, n_blurs = evidence.prior, evidence.vote, len(BLURS)
        background, even = self.background(prior), self.even
        ridges = [each + (1 - each.sum(axis=1, keepdims=True)) * prior for each in evidence.ridges]
        n_curves = n_blurs * (len(ridges) + 1)
        features = np.empty((len(vote), n_curves + n_blurs + 3, len(even)), np.float32)
        curves = features[:, :n_curves]
        for place, source in enumerate([*ridges, vote]):
            blurred = curves[:, n_blurs * place : n_blurs * (place + 1)]
            np.matmul(source, self.blurs, out=blurred.swapaxes(0, 1))
        densities = curves[:, :n_blurs] / even
        peaks = np.abs(densities).max(axis=2, keepdims=True)
        np.multiply(densities, 3 / (peaks + 1e-9), out=features[:, n_curves:-3])
        curves *= (1 / (0.3 * background))[:, None]
        np.arcsinh(curves, out=curves)
        features[:, -3] = np.log(prior @ self.blurs[0] / background + 0.05)
        features[:, -2] = np.log(background / even)
        places = self.places
        features[:, -1] = np.abs(places - (ridges[0] @ places)[:, None])
        scatter = np.einsum("ij,ij->i", vote, np.abs(places - (vote @ places)[:, None]))
        per_scale = self.scale / float(self.edges[-1] - self.edges[0])
        agreement = [
            np.log(vote**2 @ (per_scale / even) + 0.01),
            np.log(scatter + 0.01),
            np.arcsinh(densities[:, :2].max(axis=2) * per_scale),
        ]
        offsets = np.log(background, out=np.empty_like(vote))
        return Cells(features, offsets, np.column_stack([evidence.familiarity, *agreement]))

    @staticmethod
    def rule(evidence: Evidence) -> Array:
        ridges = np.tile(RIDGE_RULE, len(evidence.ridges)) / len(evidence.ridges)
        return np.concatenate([ridges, VOTE_RULE, np.zeros(len(BLURS) + 3)])

    def below(self, masses: Array, points: Array) -> Array:
        """Each row's probability of a date before each of its points."""
        return core.mass_below(masses, self.edges, points)

    def quantiles(self, masses: Array, shares: Array) -> Array:
        """The inverse of `below`."""
        return core.quantiles(masses, self.edges, shares)

    def spread(self, masses: Array) -> Array:
        """The logarithm of each row's interquartile range."""
        quartiles = self.quantiles(masses, np.full((len(masses), 2), [0.25, 0.75]))
        return np.log(quartiles[:, 1] - quartiles[:, 0])

    def by_year(self, masses: Array) -> Array:
        return np.repeat(masses / self.widths, np.rint(self.widths).astype(int), axis=1)

    def _check_loaded(self) -> None:
        if not 1 <= len(self.widths) <= N_CELLS or self.widths.min() < 1:
            raise ValueError("its years are out of order")
        if not self.widths.sum() <= 3 * MAX_SPAN:
            raise ValueError("its years span too long")


def _normalized(matrix: Any) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix.multiply(1 / matrix.sum(axis=1)[:, None]), dtype=np.float32)
    scaled.eliminate_zeros()
    return scaled

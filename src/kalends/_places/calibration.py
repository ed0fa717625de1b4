"""Learn from held-out documents how large a region must be, and what error to expect."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from .._base.arrays import Array
from .._results.place_cells import PlaceCells, denser_shares
from .._results.places import Regions
from .._scoring.errors import mean
from .._storage import Stored

# The probabilities at which coverage is measured. They lie closest together near 0 and 1.
SHARES = np.concatenate([[0], expit(np.linspace(-6, 12, 145)), [1]])
# This many imaginary documents need no change. They keep a small corpus from asking for much.
PRIOR_COUNT = 5
# Errors are compared with their expectation in up to so many bands of so many documents each.
MOST_BANDS, LEAST_IN_BAND = 8, 100


@dataclass(frozen=True)
class RegionCalibration(Stored, stored_as="region_calibration"):
    """How often the densest cells that have each share of the probability hold the true place."""

    shares: Array
    coverages: Array

    @classmethod
    def learn(cls, cells: PlaceCells, probabilities: Array, truth: Array, weights: Array) -> Self:
        """`truth` has the cell of each held-out document, or -1 if it lies outside them all."""
        rows = np.arange(len(truth))
        before, own = denser_shares(cells, probabilities)[rows, truth], probabilities[rows, truth]
        # The cell in which a share runs out counts in part. If it counted whole, the many texts
        # that are sure of one cell would excuse too small a region for those that are not.
        held = ((SHARES[:, None] - before) / (own + 1e-12)).clip(0, 1)
        held[-1] = 1
        total = weights.sum()
        n_held = held @ (weights * (truth >= 0)) + PRIOR_COUNT * SHARES
        # As in conformal prediction, the next document may be further out than all of these.
        return cls(SHARES.copy(), n_held / (total + PRIOR_COUNT) * total / (total + 1))

    def regions(
        self, cells: PlaceCells, probabilities: Array, best: Array, counted: Array, level: float
    ) -> Regions:
        """A region has the best cell, and each cell that lies more than half within the share."""
        share = np.interp(level, self.coverages, self.shares)
        # A text without evidence, or one that the corpus has many times, has a distribution that
        # was counted from known places. That is never too wide.
        shares = np.where(counted, max(share, level), share)[:, None]
        members = denser_shares(cells, probabilities) + probabilities / 2 <= shares
        members[np.arange(len(best)), best] = True
        everywhere = bool(level > self.coverages[-1])
        return Regions(cells, members | everywhere, everywhere)

    def _check_loaded(self) -> None:
        if self.shares.ndim != 1 or self.shares.shape != self.coverages.shape:
            raise ValueError("its calibration is incomplete")


@dataclass(frozen=True)
class ErrorCalibration(Stored, stored_as="place_error_calibration"):
    """The mean real error of the texts whose probabilities imply an error of each size."""

    implied: Array
    real: Array

    @classmethod
    def learn(cls, implied: Array, errors: Array, weights: Array) -> Self:
        n_bands = int(np.clip(weights.sum() // LEAST_IN_BAND, 1, MOST_BANDS))
        sizes, real = [0.0], [0.0]
        for band in np.array_split(np.argsort(implied, kind="stable"), n_bands):
            sizes.append(mean(implied[band], weights[band]))
            total = weights[band] @ errors[band] + PRIOR_COUNT * sizes[-1]
            real.append(total / (weights[band].sum() + PRIOR_COUNT))
        return cls(np.array(sizes), np.maximum.accumulate(real))

    def expected(self, implied: Array, lacking: Array) -> Array:
        beyond = np.maximum(implied - self.implied[-1], 0)
        return np.where(lacking, implied, np.interp(implied, self.implied, self.real) + beyond)

    def _check_loaded(self) -> None:
        if self.implied.ndim != 1 or self.implied.shape != self.real.shape:
            raise ValueError("its calibration is incomplete")

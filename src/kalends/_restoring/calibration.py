"""Adjust the probabilities to a corpus, by gaps that are cut from its own texts."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp

from .._base.arrays import Array
from .._storage import Stored

# How far corpora differ in each of the two numbers. A few gaps then move them only a little.
SPREADS = np.array([0.07, 0.25])


@dataclass(frozen=True)
class Calibration(Stored, stored_as="restoring_calibration"):
    sharpness: float = 1.0  # multiplies the log odds between readings
    doubt: float = 0.0  # is added to the log odds that the right reading was not found

    @classmethod
    def learn(cls, trials: list[tuple[Array, float, int | None]]) -> "Calibration":
        """From each gap's `Networks.log_odds`, and which reading was right, if any."""
        doubts = np.array([doubt for _, doubt, _ in trials])
        missed = np.array([right is None for *_, right in trials], bool)
        hits = [(odds, right) for odds, _, right in trials if right is not None]
        table = np.full((len(hits), max((len(odds) for odds, _ in hits), default=1)), -1e3)
        for row, (odds, _) in zip(table, hits, strict=True):
            row[: len(odds)] = odds
        of_right = sum(odds[right] for odds, right in hits)

        def loss(steps: Array) -> float:
            sharpness, doubt = (1, 0) + steps * SPREADS
            among_found = sharpness * of_right - logsumexp(sharpness * table, axis=1).sum()
            found = log_expit(np.where(missed, 1, -1) * (doubts + doubt)).sum()
            return float(steps @ steps / 2 - among_found - found)

        return cls(*((1, 0) + minimize(loss, np.zeros(2), tol=1e-3).x * SPREADS).tolist())

    def probabilities(self, odds: Array, doubt: float, n_proposed: int = 0) -> Array:
        """A proposed reading is taken for one that was not found, and has part of their share."""
        odds, doubt = self.sharpness * odds, doubt + self.doubt
        odds -= np.logaddexp.reduce(odds[n_proposed:])
        odds[:n_proposed] += log_expit(doubt - odds[:n_proposed])
        return np.exp(odds + log_expit(-doubt))

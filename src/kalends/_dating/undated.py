"""Date a text together with the undated documents that are most like it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .._base.arrays import Array
from .._ensemble.ensemble import Answers
from .._ensemble.evidence import closeness
from .._storage import Stored
from .timeline import CellDistributions


@dataclass(frozen=True)
class UndatedEstimates(Stored, stored_as="undated_estimates"):
    """The distributions of the undated documents that were given to `fit`.

    Texts from a new archive are more like each other than like any dated document. Their errors
    are partly independent, so mixing in the distributions of a text's neighbours there helps.
    """

    # Zero for a document without evidence. None once they are outdated by leaving documents out.
    masses: Array | None
    n_neighbors: int = 10
    most_share: float = 0.5
    # The share grows from nothing to its most while the three nearest undated documents come to be
    # so many times as similar as the three nearest dated ones.
    ratios: tuple[float, ...] = (1, 1.6)

    def apply(
        self, found: CellDistributions, answers: Answers, estimate: Callable[[Array], Array]
    ) -> CellDistributions:
        """`estimate` gives the masses of some of the undated documents, if they are not stored."""
        rows, similarities = answers.unlabelled_neighbors, answers.unlabelled_similarities
        ratios = np.exp(closeness(similarities) - answers.profiles["closeness"]) * ~answers.lacking
        rows, masses = rows[:, : self.n_neighbors], self.masses
        if masses is None:
            needed = np.union1d(rows[ratios > self.ratios[0]], [0])
            rows, masses = needed.searchsorted(rows).clip(max=len(needed) - 1), estimate(needed)
        mixed = np.zeros_like(found.masses)
        for rank in range(rows.shape[1]):
            mixed += similarities[:, [rank]] * masses[rows[:, rank]]
        totals = mixed.sum(axis=1, keepdims=True)
        shares = np.interp(ratios, self.ratios, [0, self.most_share])[:, None] * (totals > 0)
        mixed /= np.maximum(totals, 1e-30)
        return replace(found, masses=found.masses + shares * (mixed - found.masses))

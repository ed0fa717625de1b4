"""Date a text together with the undated documents that are most like it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._ensemble.ensemble import Answers
from .._ensemble.evidence import closeness
from .._ensemble.neighbors import Neighbors
from .._storage import Stored

# An undated document's estimate is taken to rest on so many of its nearest dated ones.
N_RELIED_ON = 10


@dataclass(frozen=True)
class UndatedEstimates(Stored, stored_as="undated_estimates"):
    """The network's probabilities for the undated documents that were given to `fit`.

    Texts from a new archive are more like each other than like any dated document. Their errors
    are partly independent, so mixing in the distributions of a text's neighbours there helps.
    """

    # Zero for a document without evidence. None once they are outdated by leaving documents out.
    masses: Array | None
    nearest: Array  # each one's nearest dated entry
    n_neighbors: int = 10
    most_share: float = 0.5
    # The share grows from nothing to its most while the three nearest undated documents come to be
    # so many times as similar as the three nearest dated ones.
    ratios: tuple[float, ...] = (1, 1.6)

    def mix(self, answers: Answers, answer_undated: Callable[[Array], Answers]) -> Array:
        """`answer_undated` is given the rows of some undated documents, if they are not stored."""
        rows, similarities = answers.unlabelled_neighbors, answers.unlabelled_similarities
        ratios = np.exp(closeness(similarities) - answers.profiles["closeness"]) * ~answers.lacking
        rows, masses = rows[:, : self.n_neighbors], self.masses
        if masses is None:
            needed = np.union1d(rows[ratios > self.ratios[0]], [0])
            masses = masses_of(answer_undated(needed))
            rows = needed.searchsorted(rows).clip(max=len(needed) - 1)
        mixed = np.zeros_like(answers.probabilities)
        for rank in range(rows.shape[1]):
            mixed += similarities[:, [rank]] * masses[rows[:, rank]]
        totals = mixed.sum(axis=1, keepdims=True)
        shares = np.interp(ratios, self.ratios, [0, self.most_share])[:, None] * (totals > 0)
        return (1 - shares) * answers.probabilities + shares * mixed / np.maximum(totals, 1e-30)


def masses_of(undated: Answers) -> Array:
    return (undated.probabilities * ~undated.lacking[:, None]).astype(np.float32)


def without_own_fold(held_out: Answers, own: Array, relied_on: Array) -> Answers:
    """Drop the undated neighbours that were themselves dated from a held-out document's fold.

    `own` has each held-out document's fold, and `relied_on` a row of folds for each undated one.
    """
    rows, similarities = held_out.unlabelled_neighbors, held_out.unlabelled_similarities
    leaks = (relied_on[rows] == own[:, None, None]).any(axis=2)
    kept = Neighbors.best_of(similarities * ~leaks, rows)
    return held_out._replace(
        unlabelled_neighbors=kept.rows, unlabelled_similarities=kept.similarities
    )

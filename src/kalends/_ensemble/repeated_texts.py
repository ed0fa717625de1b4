"""Date a text that the corpus has many times, with different dates."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._storage import Stored
from .ensemble import Answers, Ensemble


@dataclass(frozen=True)
class Repeats(Stored, stored_as="repeats"):
    """A bare formula that was written in 200 different years says only that it was written in one.

    The network has too few such cases to learn from, and would pick a narrow peak among them. So
    those dates themselves are mixed in, the more so the more of them there are.
    """

    # Between these similarities to the nearest document, a text comes to count as that document.
    similarities: tuple[float, ...] = (0.5, 0.9)
    # With this many further dates, they get half of the probability.
    half_count: float = 3

    def mix(self, masses: Array, answers: Answers, ensemble: Ensemble) -> Array:
        """The same for any cells, such as those of places."""
        dates = ensemble.corpus.targets.matrix[answers.neighbors[:, 0]].toarray()
        return masses + self.shares(answers, ensemble)[:, None] * (dates - masses)

    def shares(self, answers: Answers, ensemble: Ensemble) -> Array:
        """How much of each text's probability goes to the labels of its nearest document."""
        n_further = ensemble.n_labels(answers.neighbors[:, 0]) - 1
        shares = n_further / (n_further + self.half_count)
        return shares * np.interp(answers.similarities[:, 0], self.similarities, [0, 1])

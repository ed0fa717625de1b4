"""The probability that a text comes from a time, place or archive that the corpus lacks.

One such text is hard to notice, since its familiarity is only a little lower than usual. In a batch
the difference adds up, and what the batch shows then holds for each of its texts.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit, ndtri

from .._base.arrays import Array
from .._results.shifts import Shift
from .._storage import Stored
from .ensemble import Answers

# A batch comes to count as different between these many standard errors. It is reported from the
# middle on, which chance reaches for about one batch in sixty.
STANDARD_ERRORS = 1.6, 2.6
# A large batch differs measurably for harmless reasons. So its standard error is never less than
# that of so many texts.
MOST_COUNTED = 150


@dataclass(frozen=True)
class Novelty(Stored, stored_as="novelty"):
    """A share of the texts are novel, and their familiarity is lower by `distance`."""

    share: float = 0.05
    distance: float = 1.5
    belief: float = 0  # that the batch differs, from 0 to 1

    def given_batch(self, known: Answers, in_question: Answers) -> Self:
        """`known` are the answers for the corpus's own documents, when held out."""
        held_out, batch = (each.familiarity[~each.lacking] for each in (known, in_question))
        if not len(held_out) or not len(batch):
            return self
        ascending = np.sort(held_out)
        ranks = ascending.searchsorted(batch) + ascending.searchsorted(batch, "right") + 1
        scores = ndtri(ranks / (2 * len(held_out) + 2))
        error = np.sqrt(1 / min(len(batch), MOST_COUNTED) + 1 / len(held_out))
        belief = float(np.interp(-scores.mean() / error, STANDARD_ERRORS, (0, 1)))
        # The mean and the variance tell a few distant texts from many that differ a little.
        lower = max(-scores.mean(), error)
        distance = lower + max(scores.var() - 1, 0) / lower
        share = min(lower / distance, 0.95)
        return replace(
            self,
            share=float(self.share + belief * (share - self.share)),
            distance=float(self.distance + belief * (distance - self.distance)),
            belief=belief,
        )

    def describe(self, consequence: str) -> list[Shift]:
        description = (
            "The texts in question are less like the known documents than those are like each "
            f"other, so the error on the known ones is too low for them. {consequence} A few known "
            "documents of their own kind would help most."
        )
        return [Shift("wording", description)] if self.belief > 0.5 else []

    def probabilities(self, familiarity: Array) -> Array:
        return expit(logit(self.share) - self.distance * (familiarity + self.distance / 2))

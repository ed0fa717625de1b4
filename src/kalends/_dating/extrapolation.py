"""Test the undated texts against the dated ones, and allow for how they differ."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.special import betaincinv

from .._base.arrays import Array
from .._ensemble.covariate_coding import is_supported
from .._ensemble.ensemble import Answers
from .._ensemble.novelty import Novelty
from .._results.covariates import Covariates
from .._results.shifts import Shift
from .._results.units import Unit
from .._storage import Stored
from .._text.keys import text_keys
from .cell_distributions import CellDistributions
from .timeline import Timeline

# A shift is reported if it opens an end of the usual interval for most of the novel texts, or
# takes a covariate from this share of the documents.
REPORTED_SHARE = 0.1
# A usual text lies beyond an end about as often as it lies with each of so many outermost works.
N_OUTERMOST = 3
# The undated documents are given the benefit of this much doubt about their covariates.
CONFIDENCE = 0.99


@dataclass(frozen=True)
class Extrapolation(Stored, stored_as="extrapolation"):
    """The probability that a text lies before the corpus's period, or after it.

    Such a text is novel, but so is one from another archive, and its estimate need not lie at the
    period's end. So every end that a novel text's estimate is not far from is in doubt.
    """

    timeline: Timeline
    by_chance: Array  # for each cell and end, how often a usual text of that cell lies beyond it
    novelty: Novelty = field(default_factory=Novelty)
    batch_distances: Array = field(default_factory=lambda: np.zeros(2))
    # The share of the novel texts that lie beyond an end, by their estimates' distance from it in
    # standard deviations of the corpus's years.
    distances: tuple[float, ...] = (0.5, 2, 2.9)
    shares: tuple[float, ...] = (0.75, 0.25, 0.01)

    @classmethod
    def learn(
        cls, timeline: Timeline, totals: Array, n_works: int, held_out: Answers, batch: Answers
    ) -> Self:
        prior = totals / totals.sum()
        before = prior.cumsum() - prior / 2
        nearness = np.exp(-np.column_stack([before, 1 - before]) * n_works / N_OUTERMOST)
        # Of n + 1 works of one kind, each is the earliest with probability 1 / (n + 1).
        alone = cls(timeline, nearness / (prior @ nearness + 1e-300) / (n_works + 1))
        novelty = alone.novelty.given_batch(held_out, batch)
        weights = novelty.probabilities(batch.familiarity) * ~batch.lacking
        distances = weights @ alone._distances(batch) / (weights.sum() or 1)
        return replace(alone, novelty=novelty, batch_distances=distances)

    def without_batch(self) -> "Extrapolation":
        return replace(self, novelty=Novelty())

    def probabilities(self, answers: Answers) -> Array:
        """A row for each text: before the period, and after it."""
        own = self._distances(answers)
        distances = own + self.novelty.belief / 2 * (self.batch_distances - own)
        outside = self.novelty.probabilities(answers.familiarity)[:, None] * self._shares(distances)
        outside += (1 - outside) * (answers.probabilities @ self.by_chance).clip(max=0.5)
        return outside / (outside.sum(axis=1, keepdims=True) / max(self.shares)).clip(1)

    def describe(self, unit: Unit, span: tuple[float, float]) -> list[Shift]:
        shifts = self.novelty.describe("Their intervals and expected errors are larger for that.")
        words = ("earlier", "later") if unit.is_time else ("lower", "higher")
        sides = zip(
            ("earlier", "later"), words, span, self._shares(self.batch_distances), strict=True
        )
        return shifts + [
            Shift(
                subject,
                f"They may be {word} than any known document ({unit.label(end)}), and no "
                "estimate can be. That end of their intervals is left open, and their real errors "
                "may be far above the expected ones.",
            )
            for subject, word, end, share in sides
            if shifts and share > REPORTED_SHARE
        ]

    def _distances(self, answers: Answers) -> Array:
        found = CellDistributions(self.timeline, answers.probabilities)
        return np.abs(found.medians()[:, None] - found.period) / self.timeline.scale

    def _shares(self, distances: Array) -> Array:
        return np.interp(distances, self.distances, self.shares)


def thin_covariates(
    known: Covariates, texts: list[str], undated: Covariates
) -> tuple[Covariates, list[Shift]]:
    """Hide each column from as many known documents as it is of no use for among the undated.

    Otherwise the held-out tests would credit the undated documents with a help that they lack.
    """
    if unknown := set(undated.names).difference(known.names):
        raise ValueError(f"undated_covariates has {min(unknown)!r}, which covariates lacks.")
    draws, shifts = text_keys(texts) / 2.0**64, []
    for name in known.names if undated.names and len(undated) else ():
        usual = is_supported(known, name).mean()
        n_supported = is_supported(known, name, undated).sum()
        most = betaincinv(n_supported + 1, len(undated) - n_supported + 1e-9, CONFIDENCE)
        known = known.hiding(name, draws * usual > most)
        if most < (1 - REPORTED_SHARE) * usual:
            description = (
                f"Of the {len(undated):,} texts in question, {n_supported:,} have a value of "
                f"{name!r} like a known document's. It is not used for the others, and the error "
                "on the known documents allows for that."
            )
            shifts.append(Shift(name, description))
    return known, shifts

"""Test the undated texts against the dated ones, and allow for how they differ."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.special import betaincinv

from .._base.arrays import Array
from .._ensemble.covariates import is_supported
from .._ensemble.ensemble import Answers
from .._ensemble.novelty import Novelty
from .._results.covariates import Covariates
from .._results.shifts import Shift
from .._results.units import Unit
from .._storage import Stored
from .._text.keys import text_keys
from .timeline import CellDistributions, Timeline

# A shift is reported if it opens an end of the usual interval for most of the novel texts.
REPORTED_SHARE = 0.2
# The undated documents are given the benefit of this much doubt about their covariates.
CONFIDENCE = 0.99


@dataclass(frozen=True)
class Extrapolation(Stored, stored_as="extrapolation"):
    """The probability that a text lies before the corpus's period, or after it.

    Such a text is novel, and so is one from another archive. But it also leans to one end of the
    period: its estimate is nearer to that end than those of the dated documents are.
    """

    timeline: Timeline
    usual_nearness: Array  # of the dated documents to each end
    n_works: int
    novelty: Novelty = field(default_factory=Novelty)
    batch_leanings: Array = field(default_factory=lambda: np.zeros(2))
    batch_size: float = 0
    # Between these leanings, a novel text comes to lie beyond that end.
    leanings: tuple[float, ...] = (1.05, 1.55)
    shares: tuple[float, ...] = (0.01, 0.9)
    # A text that leans less than this share as far as its batch does comes to lie within.
    least_leaning: float = 0.3
    # Nearness falls by a factor of e with each such share of the years' standard deviation.
    reach: float = 0.5

    @classmethod
    def learn(cls, timeline: Timeline, n_works: int, held_out: Answers, batch: Answers) -> Self:
        held_out, batch = (each.take(~each.lacking) for each in (held_out, batch))
        # One imaginary document at each end keeps a corpus of a few from having no nearness at all.
        nearness = cls(timeline, np.ones(2), n_works)._leanings(held_out)
        alone = cls(timeline, (nearness.sum(axis=0) + 1) / (len(nearness) + 2), n_works)
        novelty = Novelty.of_batch(held_out.familiarity, batch.familiarity)
        weights = novelty.belief * novelty.probabilities(batch.familiarity)
        leanings = weights @ alone._leanings(batch) / (weights.sum() or 1)
        return replace(
            alone, novelty=novelty, batch_leanings=leanings, batch_size=float(weights.sum())
        )

    def without_batch(self) -> "Extrapolation":
        return replace(self, novelty=Novelty(), batch_size=0)

    def probabilities(self, answers: Answers) -> Array:
        """A row for each text: before the period, and after it."""
        own = self._leanings(answers)
        shared = (own + self.batch_size * self.batch_leanings) / (1 + self.batch_size)
        outside = self.novelty.probabilities(answers.familiarity)[:, None] * self._sides(shared)
        outside *= (own / (self.least_leaning * shared + 1e-300)).clip(max=1)
        # Of n + 1 works of one kind, each is the earliest with probability 1 / (n + 1).
        outside += (1 - outside) * (own / (self.n_works + 1)).clip(max=0.5)
        return outside / (outside.sum(axis=1, keepdims=True) / max(self.shares)).clip(1)

    def describe(self, unit: Unit, span: tuple[float, float]) -> list[Shift]:
        if not self.novelty.is_noticed:
            return []
        shifts = [
            Shift(
                "wording",
                "The texts in question are less like the known documents than those are like each "
                "other, so the error on the known ones is too low for them. Their intervals and "
                "expected errors allow for that. A few known documents of their own kind would "
                "help most.",
            )
        ]
        words = ("earlier", "later") if unit.is_time else ("lower", "higher")
        sides = zip(
            ("earlier", "later"), words, span, self._sides(self.batch_leanings), strict=True
        )
        return shifts + [
            Shift(
                subject,
                f"They may be {word} than any known document ({unit.label(end)}), which no "
                "estimate can be. That end of their intervals is left open.",
            )
            for subject, word, end, share in sides
            if share > REPORTED_SHARE
        ]

    def _leanings(self, answers: Answers) -> Array:
        found = CellDistributions(self.timeline, answers.probabilities)
        distances = np.abs(found.medians()[:, None] - found.period) / self.timeline.scale
        return np.exp(-distances / self.reach) / self.usual_nearness

    def _sides(self, leanings: Array) -> Array:
        return np.interp(leanings, self.leanings, self.shares)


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
        if most < usual:
            known = known.hiding(name, draws * usual > most)
            description = (
                f"Only {n_supported:,} of the {len(undated):,} texts in question have a value of "
                f"{name!r} like a known document's. It is not used for the others, and the error "
                "on the known documents allows for that."
            )
            shifts.append(Shift(name, description))
    return known, shifts

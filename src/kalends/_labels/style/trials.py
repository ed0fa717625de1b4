"""Scores of texts whose truth is known, at any length, for calibration to learn from.

Held-out works give real trials. They are too few in many corpora, and there are none where each
author has one work. So simulated trials are added, which count as much as a few real works. Their
constants were measured on English novels, by learning from one book and testing on the others.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..._base.arrays import Array
from .learning import HeldOutScores, StyleLearner
from .scorer import Scores, centred

SIMULATED_WORKS = 8
# The share of a work's lead over other authors that its author's next work keeps, by the number of
# words learnt from. A short stretch is more taken up with one subject.
CARRIED_OVER = {1000: 0.2, 3000: 0.34, 10_000: 0.47}
# The standard deviation of the logarithm of that lead, between works, and the share of works that
# keep none of it because their authors write differently in them.
LEAD_SPREAD, UNRECOGNISABLE = 0.55, 0.05
# How far whole works' scores scatter, against that of pieces of 500 words within a work: the first
# number plus the second divided by the number of labels.
WORK_SCATTER, SCATTER_WORDS = (0.48, 1.2), 500
# Strangers' scores scatter at least by this share of the lead, divided by the square root of the
# number of labels.
STRANGER_SPREAD = 1.2
# The mean oddness of a stranger's text, and the standard deviation of any text's, as shares of the
# usual distance from a label.
STRANGER_ODDNESS, ODDNESS_SPREAD = 0.2, 0.3
# A label's lead grows with the words learnt from, and its square is half grown at so many.
HALF_KNOWN_WORDS = 2500
# With no piece to hold out, the scatter of pieces and the lead are taken to be these.
USUAL_SCATTER, USUAL_LEAD = 1.5e-3, 1e-3
# Beside a work of so many characters, a label's other works are scraps if together they have less
# than this share of its length, and fewer than so many characters. The last was measured on the
# English novels, where a second work of 1,200 words is enough to test by.
LONG_WORK, SCRAP_SHARE, MOST_SCRAPS = 10_000, 0.25, 7000
MOST_TRIALS, MOST_SCORES = 2000, 100_000


class Trials(NamedTuple):
    values: Array  # NaN for a label that was left out
    n_words: Array  # infinite for a simulated work
    oddness: Array
    codes: Array
    weights: Array


@dataclass(frozen=True)
class TrialMaker:
    known: Trials
    strangers: Trials
    scatter: Array  # samples of how a piece of SCATTER_WORDS differs from its whole work
    piece_words: float
    lead: float
    strengths: Array  # each label's own lead, as a share of that one
    random: np.random.Generator

    @classmethod
    def of(cls, learner: StyleLearner, held_out: HeldOutScores, works: Array) -> Self:
        random, codes, n_labels = np.random.default_rng(0), learner.codes, len(held_out.measured)
        size = min(MOST_TRIALS, max(MOST_SCORES // n_labels, 200))
        scatter = _scatter(held_out.pieces, learner.owners, codes, random)

        lead = _lead(held_out, codes[learner.owners])
        distance = learner.scorer.centres.typical_distance
        rest = max(1 - 1 / n_labels, 0.5)  # what centring leaves of a lead
        work_scale = WORK_SCATTER[0] + WORK_SCATTER[1] / n_labels
        stranger_scale = max(
            work_scale, STRANGER_SPREAD * lead / n_labels**0.5 / (scatter.std() or 1)
        )

        def simulated(scale: float, lead: float) -> Trials:
            values = random.choice(scatter, size) * scale
            labels = np.arange(size) % n_labels
            # Scores add up to zero, so with few labels the scatter already moves the lead.
            spread = np.sqrt(max(LEAD_SPREAD**2 - values.var() / (lead or 1) ** 2, 0))
            leads = lead * random.lognormal(-(spread**2) / 2, spread, size)
            leads *= random.random(size) > UNRECOGNISABLE
            values[np.arange(size), labels] += leads / rest
            return Trials(
                centred(values),
                np.full(size, np.inf),
                random.normal(0, ODDNESS_SPREAD, size) * distance,
                labels,
                np.full(size, SIMULATED_WORKS / size),
            )

        def with_real(made_up: Trials, scores: Scores, usable: Array, units: Array) -> Trials:
            """Each unit counts once, however many texts it has."""
            if not len(rows := np.flatnonzero(usable & (scores.n_words > 0))):
                return made_up
            weights = 1 / np.bincount(units[rows])[units[rows]]
            rows = random.choice(rows, size, p=weights / weights.sum())
            real = Trials(
                *scores.take(rows),
                learner.oddness[rows],
                codes[rows],
                np.full(size, weights.sum() / size),
            )
            return Trials(*map(np.concatenate, zip(made_up, real, strict=True)))

        known = simulated(work_scale, lead)
        known = with_real(
            known, held_out.documents, held_out.measured[codes], units_of(works, codes)
        )
        strangers = simulated(stranger_scale, lead=0)
        if n_labels > 2:
            strangers = with_real(strangers, learner.without_labels(), codes >= 0, codes)
        oddness = random.normal(STRANGER_ODDNESS, ODDNESS_SPREAD, len(strangers.codes)) * distance
        n_words = np.bincount(codes[learner.owners], held_out.pieces.n_words).clip(1)
        strengths = np.sqrt(n_words / (n_words + HALF_KNOWN_WORDS))
        strengths = np.where(held_out.measured, 1, strengths / strengths.mean())
        piece_words = float(np.quantile(held_out.pieces.n_words, 0.75))
        return cls(
            known,
            strangers._replace(oddness=oddness),
            scatter,
            piece_words,
            lead,
            strengths,
            random,
        )

    def at_length(self, trials: Trials, n_words: float) -> Trials:
        """Add the scatter of a text of this length. Shorter trials stay as they are."""
        variances = _variance(n_words) - _variance(trials.n_words)
        added = (
            self.random.choice(self.scatter, len(variances)) * np.sqrt(variances.clip(0))[:, None]
        )
        has_pieces = n_words >= 1.5 * self.piece_words
        return trials._replace(values=trials.values + added, oddness=trials.oddness * has_pieces)


def units_of(works: Array, codes: Array) -> Array:
    """A number for each text, which the texts with the same work and the same label share."""
    return np.unique(works.astype(np.int64) * len(codes) + codes, return_inverse=True)[1]


def join_scraps(works: Array, codes: Array, lengths: Array) -> Array:
    """Count a label's scraps as parts of its one long work. `lengths` are in characters.

    Held out, that work would be judged by the scraps alone, and style would seem to tell nothing.
    """
    units = units_of(works, codes)
    work_lengths = np.bincount(units, lengths)[units]
    order = np.argsort(-work_lengths, kind="stable")
    longest = order[np.unique(codes[order], return_index=True)[1]]
    most = work_lengths[longest]
    rest = np.bincount(codes, lengths) - most
    has_scraps = (most >= LONG_WORK) & (rest < np.minimum(SCRAP_SHARE * most, MOST_SCRAPS))
    return np.where(has_scraps[codes], works[longest][codes], works)


def _variance(n_words: Array | float) -> Array:
    """Of a text's scores, against that of a piece of SCATTER_WORDS."""
    return np.asarray(SCATTER_WORDS / np.maximum(n_words, 1))


def _lead(held_out: HeldOutScores, codes: Array) -> float:
    """The mean score that a new work gets for its own label."""
    means, n_words = held_out.pieces.pooled(codes, len(held_out.measured))
    shares = np.interp(np.log1p(n_words), np.log(list(CARRIED_OVER)), list(CARRIED_OVER.values()))
    leads = means.diagonal() * np.where(held_out.measured, 1, shares)
    return max(float(np.nanmean(leads)), 0) if np.isfinite(leads).any() else USUAL_LEAD


def _scatter(pieces: Scores, owners: Array, codes: Array, random: np.random.Generator) -> Array:
    """A piece is compared with the rest of its text or, if it is a whole text, of its label."""
    units = np.where(np.bincount(owners)[owners] > 1, owners, len(codes) + codes[owners])
    sizes = np.bincount(units)[units]
    differences = np.nan_to_num(pieces.values - pieces.pooled(units, units.max() + 1).values[units])
    scales = np.sqrt(sizes / (sizes - 1).clip(1) / _variance(pieces.n_words))
    samples = (differences * scales[:, None])[sizes > 1]
    if not samples.any():
        samples = random.normal(0, USUAL_SCATTER, (100, samples.shape[1]))
    return np.concatenate([samples, -samples])

"""Turn readings into log-odds: among the known labels, and of a label against its look-alikes.

Both are logistic regressions, whose coefficients and settings `benchmarks/style_settings.py` chose
on novels in four languages. What they measure is relative to the corpus's own `Standards`.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._base.arrays import Array
from ..._ensemble.logistic import fit_softmax
from ..._storage import Stored
from .scorer import Reading
from .standards import Standards, contrasted_words
from .trials import Trials

# The coefficients of `label_measures` and `look_alike_measures`. Only the first are fitted again to
# the corpus's held-out works, each of which counts for little because it gives many trials.
LABEL_COEFFICIENTS = 7.73, 0.71
LOOK_ALIKE_COEFFICIENTS = 3.08, -0.65, -1.75, -3.38, -0.54, 2.87, -4.32
# The standard deviations of the prior on the first, as shares of them.
LABEL_LEEWAY = 0.17, 0.43


@dataclass(frozen=True)
class StyleCalibration(Stored, stored_as="style_calibration"):
    standards: Standards
    learnt_words: Array  # 0 for a label that has lost all its documents
    label_coefficients: Array
    look_alike_coefficients: Array
    # The standard deviation that is assumed of whole works' scores for many other labels. It is
    # larger with few, and its square is doubled with so many labels or so few words.
    work_deviation: float = 6e-3
    few_labels: int = 3
    few_words: int = 1000
    # A label known from so few words is only half as much favoured or ruled out by its score.
    few_learnt_words: int = 100
    # The impostors' variance is found as if there were so many more, who scatter as is usual.
    assumed_impostors: int = 3
    # The evidence against a look-alike is halved with so few words in the text, or of the label.
    halving_words: int = 300
    halving_learnt_words: int = 3000

    @classmethod
    def learn(cls, standards: Standards, learnt_words: Array, known: Trials) -> Self:
        priors = np.array(LABEL_COEFFICIENTS), np.array(LOOK_ALIKE_COEFFICIENTS)
        assumed = cls(standards, learnt_words.clip(1), *priors)
        weights = known.weights / np.sqrt(standards.n_works.clip(1))[known.codes]
        measures = assumed.label_measures(known.reading)
        # Only tested labels compete, since no trial could show that another is undervalued.
        tested = np.bincount(known.codes, known.weights, len(learnt_words)).clip(max=1)
        precision = (priors[0] * LABEL_LEEWAY).clip(0.01) ** -2
        found = fit_softmax(measures, known.codes, weights, priors[0], precision, 0, tested)
        return replace(assumed, label_coefficients=found)

    def with_words(self, learnt_words: Array) -> Self:
        """With a row for each text, only `label_odds` can be asked."""
        standards = self.standards.with_words(self.learnt_words, learnt_words)
        return replace(self, standards=standards, learnt_words=learnt_words)

    def label_odds(self, reading: Reading) -> Array:
        return np.tensordot(self.label_coefficients, self.label_measures(reading), 1)

    def known_odds(self, reading: Reading, codes: Array, learnt: Array) -> Array:
        """That each text is no stranger's who merely looks like the label in `codes`.

        `learnt` has the labels' words, in a row for each text if some were held out.
        """
        return self.look_alike_measures(reading, codes, learnt) @ self.look_alike_coefficients

    def label_measures(self, reading: Reading) -> Array:
        """The evidence as it counts if short texts vary as in novels, and if they vary little."""
        n_words, variance = reading.n_words[:, None], 1 + self.few_labels / reading.scores.shape[1]
        evidence = self.standards.evidence(reading) / self.work_deviation / variance
        evidence *= self.learnt_words / (self.learnt_words + self.few_learnt_words)
        return np.stack([evidence * n_words / (n_words + few) for few in (self.few_words, 100)])

    def look_alike_measures(self, reading: Reading, codes: Array, learnt: Array) -> Array:
        standards, rows, n_words = self.standards, np.arange(len(codes)), reading.n_words.clip(1)
        learnt = np.broadcast_to(learnt, reading.scores.shape)
        leads, variances, n = standards.against_impostors(reading, codes, learnt > 0)
        usual = (
            self.work_deviation**2
            * (1 + self.few_words / n_words)
            * (1 + self.few_labels / (n + 1))
        )
        squares = n * variances + self.assumed_impostors * usual
        deviations = np.sqrt(squares / ((n - 1).clip(0) + self.assumed_impostors))
        distances = np.where(learnt > 0, reading.distances / standards.own_distances, np.inf)
        beyond = np.nan_to_num(distances.min(axis=1) - 1).clip(-1, 2)
        tested = (standards.n_works / (standards.n_works + 2))[codes]
        measures = [
            leads / deviations,  # how far the label stands out from its impostors
            np.ones(len(codes)),
            np.log(n + 2),  # the best of many impostors stands out by chance
            # The text is further from every label than that label's works are.
            beyond * n_words / (n_words + self.few_words),
            # A long work that stands out little is no accident.
            np.log(n_words / 2000).clip(-2, 0.5),
            tested * (leads / standards.own_leads[codes]).clip(0, 1.2),  # beside its works' leads
            tested,
        ]
        doubt = 1 + self.halving_words / n_words
        doubt += self.halving_learnt_words / contrasted_words(learnt)[rows, codes].clip(1)
        return np.column_stack(measures) / doubt[:, None]

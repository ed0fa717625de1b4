"""Fit the model of style, and read the known texts with their works held out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._base.arrays import Array
from .log_odds import StyleCalibration
from .scorer import Pooling, Profiles, Reading, Scorer
from .standards import Standards
from .style_learner import StyleLearner
from .trials import Samples, Trials, Works, fit_folds


@dataclass(frozen=True)
class StyleTest:
    """The model without each fold of some works."""

    learner: StyleLearner
    works: Works
    by_fold: dict[int, Profiles]
    n_jobs: int | None

    @classmethod
    def of(cls, learner: StyleLearner, works: Works, n_jobs: int | None) -> Self:
        by_fold = fit_folds(learner, works.folds[learner.pieces.owners], n_jobs)
        return cls(learner, works, by_fold, n_jobs)

    def calibrate(self) -> tuple[Scorer, StyleCalibration, Trials, Trials]:
        """The whole model, and its trials on known labels' works and on strangers'."""
        samples, profiles = Samples.draw(self.learner, self.works), self.learner.profiles()
        known = samples.as_known(self.works, self.by_fold)
        standards, strangers = Standards.learn(
            self.learner.distances(profiles),
            profiles.n_words,
            known,
            samples.as_strangers(self.n_jobs),
        )
        calibration = StyleCalibration.learn(standards, profiles.n_words, known)
        scorer = self.learner.scorer(profiles)
        tempered = scorer.profiles.tempered(standards.n_works.clip(1))
        return replace(scorer, profiles=tempered), calibration, known, strangers

    def read(self, texts: list[str], rows: Array) -> Reading:
        """Some of the known texts, each without its fold. It gives no distances."""
        learner, owners = self.learner, self.learner.pieces.owners
        pooling = Pooling.of(owners, np.arange(len(owners)), learner.n_words, len(texts))
        scores, n_words = np.zeros((len(rows), len(self.works.testable))), pooling.n_words[rows]
        gave_pieces = np.isin(rows, owners)
        for fold, profiles in self.by_fold.items():
            in_fold = self.works.folds[rows] == fold
            similarities = pooling.means[rows[in_fold]] @ learner.gram
            scores[in_fold] = similarities @ profiles.directions
            if len(unread := np.flatnonzero(in_fold & ~gave_pieces)):
                found = learner.scorer(profiles).read(
                    [texts[row] for row in rows[unread]], self.n_jobs
                )
                scores[unread], n_words[unread] = found.scores, found.n_words
        return Reading(scores, np.full_like(scores, np.nan), n_words)

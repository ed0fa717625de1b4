"""From the evidence of style and of wording to what is believed of a text."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._ensemble.ensemble import Answers
from .._storage import Stored
from .blend import Blend
from .style.known import KnownPieces
from .style.log_odds import StyleCalibration
from .style.scorer import Reading, Scorer
from .verifier import Judged, Verifier


@dataclass(frozen=True)
class LabelModel(Stored, stored_as="label_model"):
    scorer: Scorer
    known: KnownPieces
    calibration: StyleCalibration
    blend: Blend
    verifier: Verifier
    least_familiar: float = -0.5  # in standard deviations of the corpus's own texts

    def judge(
        self, reading: Reading, wording: Answers, lengths: Array, learnt_words: Array | None = None
    ) -> Judged:
        """For new texts and held-out ones alike. A label without `learnt_words` is ruled out."""
        learnt = self.calibration.learnt_words if learnt_words is None else learnt_words
        found = self._blended(self.calibration.label_odds(reading), wording, lengths, learnt)
        by_style = self.calibration.known_odds(reading, found.argmax(axis=1), learnt)
        known_odds = self.blend.known(by_style, wording.support, lengths)
        # The impostors are no test of a text that is unlike them all, such as one of another genre.
        known_odds += (wording.familiarity - self.least_familiar).clip(max=0)
        return Judged(found, known_odds, reading.n_words)

    def probabilities(
        self, reading: Reading, wording: Answers, lengths: Array, learnt_words: Array
    ) -> Array:
        """Of the labels, for texts that were each read without some of the known words."""
        style_odds = self.calibration.with_words(learnt_words).label_odds(reading)
        return self._blended(style_odds, wording, lengths, learnt_words)

    def keeping(self, witnesses: Array, n_works: Array) -> Self:
        """With only some documents in the ridge. The labels have so many works among those."""
        known = self.known.keeping(witnesses)
        profiles = self.scorer.profiles.keeping(known)
        calibration = self.calibration.with_words(np.maximum(profiles.n_words, n_works > 0))
        standards = calibration.standards.keeping(n_works)
        testable = self.verifier.testable * (n_works > 1)
        return replace(
            self,
            scorer=replace(self.scorer, profiles=profiles.tempered(standards.n_works.clip(1))),
            known=known,
            calibration=replace(calibration, standards=standards),
            verifier=replace(self.verifier, standards=standards, testable=testable),
        )

    def _blended(self, style_odds: Array, wording: Answers, lengths: Array, learnt: Array) -> Array:
        found = self.blend.probabilities(style_odds, wording.probabilities, lengths)
        found[wording.lacking] = wording.probabilities[wording.lacking]
        found = found.clip(1e-300) * (learnt > 0)
        return found / found.sum(axis=1, keepdims=True).clip(1e-300)

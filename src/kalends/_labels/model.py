"""From the evidence of style and of wording to what is believed of a text."""

from dataclasses import dataclass

from .._base.arrays import Array
from .._ensemble.ensemble import Answers
from .._storage import Stored
from .blend import Blend
from .style.calibration import StyleCalibration
from .style.scorer import Reading, Scorer
from .verification import Judged, Verifier


@dataclass(frozen=True)
class LabelModel(Stored, stored_as="label_model"):
    scorer: Scorer
    calibration: StyleCalibration
    blend: Blend
    verifier: Verifier
    least_familiar: float = -1.0  # in standard deviations of the corpus's own texts

    def judge(
        self, reading: Reading, wording: Answers, lengths: Array, learnt_words: Array | None = None
    ) -> Judged:
        """For new texts and held-out ones alike. A label without `learnt_words` is ruled out."""
        style_odds = self.calibration.label_odds(reading)
        found = self.blend.probabilities(style_odds, wording.probabilities, lengths)
        found[wording.lacking] = wording.probabilities[wording.lacking]
        if learnt_words is not None:
            found = found.clip(1e-30) * (learnt_words > 0)
            found /= found.sum(axis=1, keepdims=True).clip(1e-300)
        by_style = self.calibration.known_odds(reading, found.argmax(axis=1), learnt_words)
        known_odds = self.blend.known(by_style, wording.support, lengths)
        # The impostors are no test of a text that is unlike them all, such as one of another genre.
        known_odds += (wording.familiarity - self.least_familiar).clip(max=0)
        return Judged(found, known_odds, reading.n_words)

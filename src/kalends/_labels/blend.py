"""Weigh the evidence of style against that of wording, which includes the subject."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax, softmax

from .._base.arrays import Array
from .._storage import Stored
from .style.logistic import fit_softmax

# Until held-out works say otherwise, the two weigh the same for works of so many words. Longer
# works show more of their writers' habits, and have subjects of their own.
EVEN_WORDS = 400
# The precision of the Gaussian prior around those starting weights.
PRECISION = 10.0
# This share of the documents are shorter than any that the evidence of wording is fully trusted on.
SHORT_SHARE = 0.01
# If wording alone errs often enough to tell, and style does not take this share off its loss, style
# is left out. The loss is the sum of the held-out documents' log losses.
TELLING_LOSS, LEAST_GAIN = 50, 0.05


@dataclass(frozen=True)
class Blend(Stored, stored_as="blend"):
    style: float
    wording: float
    # The evidence of wording is calibrated on whole documents. It fades out for texts that have
    # fewer characters than this, and the evidence of style takes its place.
    least_length: float
    floor: float = 1e-9

    @classmethod
    def starting(cls, lengths: Array, work_words: float) -> Self:
        wording = EVEN_WORDS / (EVEN_WORDS + work_words)
        return cls(1 - wording, wording, float(np.quantile(lengths, SHORT_SHARE)))

    def fitted(self, style_odds: Array, by_wording: Array, codes: Array, weights: Array) -> "Blend":
        """The weights that best predict the labels of held-out documents."""
        features = np.stack([style_odds, np.log(by_wording + self.floor)])
        start = np.array([self.style, self.wording])
        style, wording = fit_softmax(features, codes, weights, start, PRECISION, [0, 0]).tolist()
        alone, joint = (
            -weights @ log_softmax(np.tensordot(each, features, 1), 1)[np.arange(len(codes)), codes]
            for each in ([0, 1], [style, wording])
        )
        if alone > TELLING_LOSS and alone - joint < LEAST_GAIN * alone:
            style, wording = 0, 1
        return Blend(style, wording, self.least_length)

    def weights(self, lengths: Array) -> tuple[Array, Array]:
        """Of style and of wording, for texts with so many characters."""
        trust = (lengths / self.least_length).clip(max=1)
        return 1 + trust * (self.style - 1), trust * self.wording

    def wording_shares(self, style_odds: Array, by_wording: Array, lengths: Array) -> Array:
        """How much of the spread of each text's log-odds comes from its wording."""
        style, wording = self.weights(lengths)
        spreads = wording * np.log(by_wording + self.floor).std(axis=1)
        return spreads / (spreads + style * style_odds.std(axis=1)).clip(1e-12)

    def probabilities(self, style_odds: Array, by_wording: Array, lengths: Array) -> Array:
        style, wording = (each[:, None] for each in self.weights(lengths))
        return softmax(style * style_odds + wording * np.log(by_wording + self.floor), axis=1)
